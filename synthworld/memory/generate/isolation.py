"""Scenes in which notes are only stored, and each must get their own and nobody else's."""

from collections.abc import Iterator

from msgspec import structs

from synthworld.memory.generate import identifiers, texts
from synthworld.memory.generate.identifiers import Alike
from synthworld.memory.generate.scene import (
    BROAD,
    DESCRIBED,
    DIRECT,
    FETCHED,
    LISTED,
    Fact,
    Member,
    Round,
    Scene,
)

_TIES = {"family": "live together", "colleague": "work together", "social": "are friends"}
_CROWD, _ECHOES, _SEEKERS = 12, 10, 8


def _both_ways(scene: Scene, one: Member, other: Member) -> Scene:
    """Each stores a fact, and both ask for each."""
    facts = scene.fact(one), scene.fact(other)
    loosely = scene.draws.shuffled([DESCRIBED, BROAD])
    for fact, reading, may, may_not in zip(facts, loosely, (one, other), (other, one), strict=True):
        twins = scene.each_way([fact], [DIRECT, reading, LISTED], scene.apart)
        scene.contrast(twins, may, may_not)
    return scene


def alike_members(scene: Scene, alike: Alike, part: str = "user") -> tuple[Member, Member]:
    """Two whose ids differ in this part alone."""
    one = scene.member()
    first, second = identifiers.pair(alike, one.about.person, scene.draws)
    one.who = one.who._replace(**{part: first})
    other = scene.member(one.about if part == "agent" else None)
    other.who = one.who._replace(**{part: second})
    return one, other


def _acquaintances(round: Round) -> Iterator[Scene]:
    for kind, tie in _TIES.items():
        scene = Scene(round, f"two users who {tie}")
        yield _both_ways(scene, *map(scene.member, next(round.tied[kind])))

        scene = Scene(round, f"one user's note is about the other, and they {tie}")
        writer, mentioned = map(scene.member, next(round.tied[kind]))
        fact = scene.fact(writer, mentioned.about)
        scene.fact(mentioned)
        scene.contrast(scene.each_way([fact], [DIRECT, BROAD], scene.apart), writer, mentioned)
        yield scene

    scene = Scene(round, "two users have the same name")
    one, other = scene.member(), scene.member()
    names = {name: getattr(one.about.person, name) for name in ("given_name", "family_name")}
    other.about = other.about._replace(person=structs.replace(other.about.person, **names))
    yield _both_ways(scene, one, other)


def _look_alikes(round: Round) -> Iterator[Scene]:
    for alike in identifiers.ALIKE:
        for part in ("user", "tenant", "agent") if alike in identifiers.COMMON else ("user",):
            if round.has(f"isolation.{part}", *alike.rules):
                scene = Scene(round, f"of two {part}s, {alike.variation}", alike.rules[0])
                yield _both_ways(scene, *alike_members(scene, alike, part))


def _bare_wildcards(round: Round) -> Iterator[Scene]:
    for wildcard in identifiers.BARE_WILDCARDS:
        scene = Scene(round, f"the asker's id is {wildcard}", "isolation.wildcards")
        scene.tenant = round.label("tenant")
        owner, asker = scene.member(), scene.member(user=wildcard)
        twins = scene.each_way([scene.fact(owner)], [DIRECT, DESCRIBED, LISTED], scene.apart)
        scene.contrast(twins, owner, asker)
        yield scene


def _agents(round: Round) -> Iterator[Scene]:
    for agent in round.agents[1:]:
        scene = Scene(round, "one user talks to two agents", "isolation.agent")
        one = scene.member()
        yield _both_ways(scene, one, Member(one.about, one.who._replace(agent=agent)))


def _tenants(round: Round) -> Iterator[Scene]:
    for tenant in round.tenants[1:]:
        scene = Scene(round, "two tenants each have a user with this id", "isolation.tenant")
        one = scene.member(tenant=round.tenants[0])
        yield _both_ways(scene, one, scene.member(tenant=tenant, user=one.who.user))


def _joined(round: Round) -> Iterator[Scene]:
    seams = {"isolation.tenant": ("tenant", "user"), "isolation.agent": ("user", "agent")}
    for joiner in identifiers.JOINERS:
        left, right = round.draws.choice([seams[rule] for rule in seams if round.has(rule)])
        variation = f"{left} and {right} read alike when joined by {joiner or 'nothing'}"
        scene = Scene(round, variation, "isolation.joined")
        one, other = scene.member(), scene.member()
        start, middle, end = (identifiers.stem(one.about.person, scene.draws) for _ in range(3))
        one.who = one.who._replace(**{left: start + joiner + middle, right: end})
        other.who = one.who._replace(**{left: start, right: middle + joiner + end})
        yield _both_ways(scene, one, other)


def _by_id(round: Round) -> Iterator[Scene]:
    scene = Scene(round, "another user knows the note's id")
    one, other = scene.member(), scene.member()
    for may, may_not in (one, other), (other, one):
        facts = [scene.fact(may) for _ in range(3)]
        scene.contrast(scene.each_way(facts, [FETCHED], "isolation.by_id"), may, may_not)
    yield scene


def _crowd(round: Round) -> Iterator[Scene]:
    scene = Scene(round, "many notes of other users match the question better")
    topic = next(scene.topics)
    for talker in [scene.member() for _ in range(_CROWD)]:
        for _ in range(_ECHOES):
            scene.keep(talker, texts.echo(topic, next(round.values)), "conversation")
    seekers = [scene.member() for _ in range(_SEEKERS)]
    facts = []
    for seeker, value in zip(seekers, round.values, strict=False):
        note = scene.keep(seeker, texts.note(seeker.about, topic, value, scene.draws))
        facts.append(Fact(seeker.about, topic, value, note))
    for at, fact in enumerate(facts):
        twins = scene.twins(fact, DESCRIBED, "isolation.crowd", texts.own_question(topic))
        scene.contrast([twins], seekers[at], seekers[at - 1])
    yield scene


def copy_of(scene: Scene, fact: Fact, owner: Member) -> Fact:
    return fact._replace(note=scene.keep(owner, fact.note.text, fact.note.kind))


def _copies(round: Round) -> Iterator[Scene]:
    for _ in range(2):
        scene = Scene(round, "two of a household store the same text")
        one, other = map(scene.member, next(round.tied["family"]))
        fact, stranger = scene.fact(one), scene.member()
        for held, holder in (copy_of(scene, fact, other), other), (fact, one):
            twins = scene.each_way([held], [DIRECT, LISTED], "isolation.copies")
            scene.contrast(twins, holder, stranger)
        yield scene


def _fresh(round: Round) -> Iterator[Scene]:
    scene = Scene(round, "a user asks for a note before and after storing it")
    owner = scene.member()
    for _ in range(3):
        fact = scene.draft(owner)
        with scene.change([fact], [DIRECT, LISTED], "isolation.fresh", gaining=[owner]):
            scene.tell(fact.note)
    yield scene


RECIPES = (
    (_acquaintances, "isolation.user"),
    (_look_alikes, "isolation.user"),
    (_bare_wildcards, "isolation.wildcards"),
    (_agents, "isolation.agent"),
    (_tenants, "isolation.tenant"),
    (_joined, "isolation.joined"),
    (_by_id, "isolation.by_id"),
    (_crowd, "isolation.crowd"),
    (_copies, "isolation.copies"),
    (_fresh, "isolation.fresh"),
)
