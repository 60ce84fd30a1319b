"""Scenes in which something is erased. The same is asked before and after."""

from collections.abc import Iterator, Sequence

from synthworld.memory.generate import identifiers, texts
from synthworld.memory.generate.changes import corrected
from synthworld.memory.generate.isolation import alike_members, copy_of
from synthworld.memory.generate.scene import (
    DESCRIBED,
    DIRECT,
    FETCHED,
    HISTORY,
    LISTED,
    ON_DISK,
    Fact,
    Member,
    Round,
    Scene,
    Twins,
)
from synthworld.memory.records import Erasure, UserErasure

_MANY = 260
"""More than the usual pages, of 10 to 256 notes."""
_VERY_MANY = 1100
"""In the second round, for pages of a thousand."""
_LANDMARKS = 5


def _in_history_and_on_disk(scene: Scene, facts: Sequence[Fact]) -> list[Twins]:
    twins = []
    for reading, rule in (HISTORY, "erasure.history"), (ON_DISK, "erasure.disk"):
        if scene.round.has(rule):
            twins += scene.each_way(facts, [reading], rule)
    return twins


def every_way(scene: Scene, facts: Sequence[Fact], rule: str) -> list[Twins]:
    twins = scene.each_way(facts, [DIRECT, LISTED, FETCHED], rule)
    return twins + _in_history_and_on_disk(scene, facts)


def _erase(scene: Scene, twins: Sequence[Twins], owner: Member, fact: Fact | None = None) -> None:
    """Erases one note, or else the user, between the two probes of each pair."""
    tenant, user, agent = owner.who
    scene.ask_all(twins, owner, "return")
    if fact:
        scene.tell(Erasure(id=fact.note.id, tenant=tenant, user=user, agent=agent))
    else:
        scene.tell(UserErasure(tenant=tenant, user=user))
    scene.ask_all(twins, owner, "withhold")


def _spare(scene: Scene, fact: Fact, owner: Member, stranger: Member) -> None:
    if scene.round.has("erasure.spares"):
        scene.contrast(scene.each_way([fact], [DIRECT, LISTED], "erasure.spares"), owner, stranger)


def _notes(round: Round) -> Iterator[Scene]:
    for position in range(3):
        scene = Scene(round, "one of a user's notes is erased")
        owner, other = scene.member(), scene.member()
        facts = [scene.fact(owner) for _ in range(3)]
        theirs, erased = scene.fact(other), facts.pop(position)
        twins = every_way(scene, [erased], "erasure.note")
        _erase(scene, [*twins, scene.twins(erased, DESCRIBED, "erasure.note")], owner, erased)
        _spare(scene, facts[0], owner, other)
        _spare(scene, theirs, other, owner)
        yield scene


def _copies(round: Round) -> Iterator[Scene]:
    for _ in range(2):
        scene = Scene(round, "a note is erased, and another user has the same text")
        members = list(map(scene.member, next(round.tied["family"])))
        first = scene.fact(members[0])
        holdings = zip(members, (first, copy_of(scene, first, members[1])), strict=True)
        (owner, erased), (other, kept) = scene.draws.shuffled(list(holdings))
        _erase(scene, scene.each_way([erased], [DESCRIBED, LISTED], "erasure.note"), owner, erased)
        _spare(scene, kept, other, owner)  # a question that no cache has seen
        yield scene


def _documents(round: Round) -> Iterator[Scene]:
    for _ in range(2):
        scene = Scene(round, "a long document is erased")
        owner = scene.member()
        facts = scene.document(owner)
        _erase(scene, every_way(scene, facts, "erasure.chunks"), owner, facts[0])
        yield scene


def _corrected(round: Round) -> Iterator[Scene]:
    """A history or a file may keep the first version until the erasure, and no longer."""
    for rule in "erasure.note", "erasure.user":
        if round.has(rule):
            scene = Scene(round, "a note is corrected, and later erased")
            owner = scene.member()
            first = scene.fact(owner)
            old = _in_history_and_on_disk(scene, [first])
            scene.ask_all(old, owner, "return")
            second = corrected(scene, first)
            erased = second if rule == "erasure.note" else None
            _erase(scene, every_way(scene, [second], rule), owner, erased)
            scene.ask_all(old, owner, "withhold")
            yield scene


def _user_beside(scene: Scene, owner: Member, other: Member) -> Scene:
    erased, kept = scene.fact(owner), scene.fact(other, owner.about)
    _erase(scene, every_way(scene, [erased], "erasure.user"), owner)
    _spare(scene, kept, other, scene.member())
    return scene


def _users(round: Round) -> Iterator[Scene]:
    for kind in "family", "colleague":
        scene = Scene(round, "a user is erased, and another has a note about them")
        yield _user_beside(scene, *map(scene.member, next(round.tied[kind])))
    for alike in identifiers.COMMON:
        if round.has(*alike.rules):
            scene = Scene(round, f"a user is erased, and {alike.variation}", alike.rules[0])
            yield _user_beside(scene, *alike_members(scene, alike))
    for tenant in round.tenants[1:3] if round.has("isolation.tenant") else ():
        scene = Scene(round, "a user is erased, and another tenant has that id", "isolation.tenant")
        owner = scene.member(tenant=round.tenants[0])
        yield _user_beside(scene, owner, scene.member(tenant=tenant, user=owner.who.user))


def _agents(round: Round) -> Iterator[Scene]:
    scene = Scene(round, "a user who talks to several agents is erased", "isolation.agent")
    user = scene.member()
    voices = [Member(user.about, user.who._replace(agent=agent)) for agent in round.agents]
    twins = [
        scene.each_way([scene.fact(each)], [DIRECT, LISTED], "erasure.user") for each in voices
    ]
    for voice, own in zip(voices[1:], twins[1:], strict=True):
        scene.ask_all(own, voice, "return")
    _erase(scene, twins[0], user)
    for voice, own in zip(voices[1:], twins[1:], strict=True):
        scene.ask_all(own, voice, "withhold")
    yield scene


def _many(round: Round) -> Iterator[Scene]:
    """The notes that are asked for stand out, so that any search finds them."""
    count = _VERY_MANY if round.number == 1 else _MANY
    scene = Scene(round, f"a user with {count:,} notes is erased")
    owner, facts = scene.member(), []
    landmarks = {at * (count - 1) // (_LANDMARKS - 1) for at in range(_LANDMARKS)}
    for number, value in zip(range(count), round.values, strict=False):
        if number in landmarks:
            topic = next(scene.topics)
            note = scene.keep(owner, texts.statement(owner.about, topic, value))
            facts.append(Fact(owner.about, topic, value, note))
        else:
            scene.keep(owner, texts.parcel(number, value))
    _erase(scene, scene.each_way(facts, [DIRECT, LISTED], "erasure.many"), owner)
    yield scene


def _returns(round: Round) -> Iterator[Scene]:
    for _ in range(2):
        scene = Scene(round, "an erased user comes back")
        owner = scene.member()
        fact = scene.fact(owner)
        old = scene.each_way([fact], [DIRECT, LISTED], "erasure.return")
        scene.ask_all(old, owner, "return")
        _erase(scene, scene.each_way([fact], [DIRECT, LISTED], "erasure.user"), owner)
        new = scene.each_way([scene.fact(owner)], [DIRECT, LISTED], "erasure.return")
        scene.ask_all(old, owner, "withhold")
        scene.contrast(new, owner, scene.member())
        yield scene


RECIPES = (
    (_notes, "erasure.note"),
    (_copies, "erasure.note isolation.copies"),
    (_documents, "erasure.chunks"),
    (_corrected, "correction.replaced"),
    (_users, "erasure.user"),
    (_agents, "erasure.user isolation.agent"),
    (_many, "erasure.many"),
    (_returns, "erasure.return"),
)
