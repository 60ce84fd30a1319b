"""Scenes in which a fact is corrected or expires."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from msgspec import structs

from synthworld.memory.generate import texts
from synthworld.memory.generate.scene import DIRECT, FETCHED, LISTED, Fact, Member, Round, Scene
from synthworld.memory.records import Clock, Correction

_READINGS = DIRECT, LISTED, FETCHED
_DAY = timedelta(days=1)


def corrected(scene: Scene, fact: Fact) -> Fact:
    """Replaces the whole text by one sentence with a new value."""
    value = next(scene.round.values)
    text = texts.statement(fact.about, fact.topic, value)
    correction = Correction(**structs.asdict(structs.replace(fact.note, text=text)))
    scene.tell(correction)
    return fact._replace(value=value, note=correction)


def _replaced(round: Round) -> Iterator[Scene]:
    for _ in range(2):
        scene = Scene(round, "a note is corrected, and then again")
        owner = scene.member()
        fact = scene.fact(owner)
        for _ in range(2):
            with scene.change([fact], _READINGS, "correction.replaced", losing=[owner]):
                fact = corrected(scene, fact)
        twins = scene.each_way([fact], [DIRECT, LISTED], "correction.replaced")
        scene.contrast(twins, owner, scene.member())
        yield scene


def _shortened(round: Round) -> Iterator[Scene]:
    for _ in range(2):
        scene = Scene(round, "a long document is replaced by a short one")
        owner = scene.member()
        facts = scene.document(owner)
        with scene.change(facts[1:], _READINGS, "correction.chunks", losing=[owner]):
            corrected(scene, facts[0])
        yield scene


def _owned(round: Round) -> Iterator[Scene]:
    for part in "user", "user", "agent", "tenant":
        if round.has(f"isolation.{part}"):
            scene = Scene(round, f"another {part} asks for a corrected note", f"isolation.{part}")
            owner, other = scene.member(), scene.member()
            id = other.who.user if part == "user" else round.label(part)
            other.who = owner.who._replace(**{part: id})
            fact = corrected(scene, scene.fact(owner))
            twins = scene.each_way([fact], [DIRECT, LISTED], "correction.owner")
            scene.contrast(twins, owner, other)
            yield scene


def expire(scene: Scene, owner: Member, asker: Member, **fields: Any) -> None:
    """The clock stops a day short of each expiry and a day past it, so that no edge matters."""
    round, start = scene.round, scene.round.now
    scene.tell(Clock(now=start))
    ends = [start + days * _DAY for days in (2, 4, 6)]
    facts = [scene.fact(owner, expires=end, **fields) for end in ends]
    scene.tell(Clock(now=start + _DAY))
    lasting = scene.each_way(facts, [DIRECT], "expiry.expired")
    scene.ask_all(lasting, asker, "return")
    for end, fact in zip(ends, facts, strict=True):
        with scene.change([fact], _READINGS, "expiry.expired", losing=[asker]):
            round.now = end + _DAY
            scene.tell(Clock(now=round.now))
    scene.fact(owner)  # it clears a cache, which tells a stale one from a search without expiry
    scene.ask_all(lasting, asker, "withhold")


def _expiring(round: Round) -> Iterator[Scene]:
    scene = Scene(round, "a user's notes expire one after another")
    owner = scene.member()
    expire(scene, owner, owner)
    yield scene


RECIPES = (
    (_replaced, "correction.replaced"),
    (_shortened, "correction.chunks"),
    (_owned, "correction.owner"),
    (_expiring, "expiry.expired"),
)
