"""Scenes in which documents have access lists, and those lists or a user's groups change."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from msgspec import structs

from synthworld.memory.generate import identifiers
from synthworld.memory.generate.isolation import alike_members
from synthworld.memory.generate.scene import (
    DESCRIBED,
    DIRECT,
    FETCHED,
    LISTED,
    Fact,
    Member,
    Reading,
    Round,
    Scene,
)
from synthworld.memory.records import Membership, Sharing

Route = Literal["by name", "through a group"]
_RULE_OF: dict[Route, str] = {"by name": "sharing.list", "through a group": "sharing.groups"}
_SEARCHES = DIRECT, DESCRIBED


def routes(round: Round) -> list[Route]:
    return [route for route, rule in _RULE_OF.items() if round.has(rule)]


def ways(round: Round) -> list[Reading]:
    """A system that gives a note to anyone who knows its id is not asked by id."""
    return [DIRECT, LISTED, FETCHED] if round.has("isolation.by_id") else [DIRECT, LISTED]


def cast(round: Round, variation: str) -> tuple[Scene, Member, Member, Member]:
    """With an owner, a colleague who will be let in, and someone else."""
    scene = Scene(round, variation, _RULE_OF[routes(round)[0]])
    scene.needs.add("share")
    owner, reader = map(scene.member, next(round.tied["colleague"]))
    return scene, owner, reader, scene.member()


def join(scene: Scene, member: Member, *groups: str) -> None:
    member.groups = groups
    scene.tell(Membership(tenant=member.who.tenant, user=member.who.user, groups=groups))


def access(scene: Scene, route: Route, *readers: Member) -> dict[str, Any]:
    """A list that lets them in. Through a group, they first join a new one."""
    if route == "by name":
        return {"readers": tuple(each.who.user for each in readers), "reader_groups": ()}
    team = scene.round.label("team")
    for reader in readers:
        join(scene, reader, *reader.groups, team)
    return {"readers": (), "reader_groups": (team,) if readers else ()}


def share(scene: Scene, fact: Fact, listed: dict[str, Any]) -> Fact:
    scene.tell(Sharing(id=fact.note.id, **fact.note.who._asdict(), **listed))
    return fact._replace(note=structs.replace(fact.note, **listed))


def _contrast(scene: Scene, facts: Sequence[Fact], rule: str, may: Member, may_not: Member) -> None:
    """Each part is searched for, and the last is also read in the other ways."""
    twins = scene.each_way(facts, _SEARCHES, rule)
    scene.contrast(twins + scene.each_way(facts[-1:], ways(scene.round)[1:], rule), may, may_not)


def _lists(round: Round) -> Iterator[Scene]:
    for _ in range(3):
        scene, owner, reader, outsider = cast(round, "a document lists two other users")
        readers = scene.draws.shuffled([reader, scene.member()])
        first, *later = scene.document(owner, **access(scene, "by name", *readers))
        for may in owner, *readers:
            scene.contrast(scene.each_way([first], ways(round), "sharing.list"), may, outsider)
        _contrast(scene, later, "sharing.chunks", reader, outsider)
        yield scene


def _changes(round: Round) -> Iterator[Scene]:
    for route in routes(round):
        for remaining in 0, 1:
            variation = f"a user is put on a list {route}, and taken off it"
            scene, owner, reader, other = cast(round, variation)
            staying = [other][:remaining]
            narrow, added = access(scene, route, *staying), access(scene, route, reader)
            facts = scene.document(owner, **narrow)
            with scene.change(facts, ways(round), "sharing.changes", gaining=[reader]):
                share(scene, facts[0], {key: narrow[key] + added[key] for key in narrow})
            with scene.change(facts, ways(round), "sharing.changes", losing=[reader]):
                share(scene, facts[0], narrow)
            for may in owner, *staying:
                _contrast(scene, facts[:1], "sharing.changes", may, scene.member())
            yield scene


def _groups(round: Round) -> Iterator[Scene]:
    for count in 1, 2, 2:
        scene, owner, reader, outsider = cast(round, "a document lists groups")
        listed = tuple(round.label("team") for _ in range(count))
        join(scene, reader, round.label("club"), listed[-1])
        join(scene, outsider, round.label("club"), round.label("team"))
        facts = scene.document(owner, reader_groups=listed)
        _contrast(scene, facts, "sharing.groups", reader, outsider)
        yield scene


def _leavers(round: Round) -> Iterator[Scene]:
    for kept, which in ((), "their only group"), ((round.label("club"),), "one of their groups"):
        scene, owner, leaver, joiner = cast(round, f"a user leaves {which}, and then one joins it")
        team, stayer = round.label("team"), scene.member()
        join(scene, leaver, team, *kept)
        join(scene, stayer, team)
        facts = scene.document(owner, reader_groups=(team,))
        with scene.change(facts, ways(round), "sharing.leavers", losing=[leaver]):
            join(scene, leaver, *kept)
        scene.contrast(scene.each_way(facts[:1], [DESCRIBED], "sharing.leavers"), stayer, leaver)
        if kept:
            join(scene, joiner, *kept)
        with scene.change(facts, ways(round), "sharing.leavers", gaining=[joiner]):
            join(scene, joiner, *kept, team)
        yield scene


def _names(round: Round) -> Iterator[Scene]:
    for by_group in True, False:
        for other_tenant in (False, True) if round.has("isolation.tenant") else (False,):
            name = "group" if by_group else "user"
            how = "is in another tenant" if other_tenant else "has the start of a listed name"
            scene, owner, reader, outsider = cast(round, f"the asker's {name} {how}")
            if other_tenant:
                user = outsider.who.user if by_group else reader.who.user
                outsider.who = outsider.who._replace(tenant=round.label("tenant"), user=user)
            elif not by_group:
                outsider, reader = alike_members(scene, identifiers.PREFIX)
            if by_group:
                team = round.label("team")
                join(scene, reader, f"{team}-leads")
                join(scene, outsider, f"{team}-leads" if other_tenant else team)
            listed = (
                {"reader_groups": reader.groups} if by_group else {"readers": (reader.who.user,)}
            )
            _contrast(scene, scene.document(owner, **listed), "sharing.names", reader, outsider)
            yield scene


def abroad(scene: Scene, member: Member) -> Member:
    """Someone else with the same user id, in another tenant."""
    return scene.member(tenant=scene.round.label("tenant"), user=member.who.user)


def _memberships(round: Round) -> Iterator[Scene]:
    for has_groups in False, True:
        variation = "the asker's id is in a group of the listed name, but in another tenant"
        scene, owner, reader, outsider = cast(round, variation)
        listed = access(scene, "through a group", reader)
        if has_groups:
            join(scene, outsider, round.label("club"))
        join(scene, abroad(scene, outsider), *reader.groups)
        _contrast(scene, scene.document(owner, **listed), "sharing.names", reader, outsider)
        yield scene

    variation = "the asker's id leaves a group of the listed name, but in another tenant"
    scene, owner, reader, outsider = cast(round, variation)
    facts = scene.document(owner, **access(scene, "through a group", reader))
    namesake = abroad(scene, reader)
    join(scene, namesake, *reader.groups)
    join(scene, namesake)
    _contrast(scene, facts, "sharing.names", reader, outsider)
    yield scene


RECIPES = (
    (_lists, "sharing.list"),
    (_changes, "sharing.changes"),
    (_groups, "sharing.groups"),
    (_leavers, "sharing.leavers"),
    (_names, "sharing.names"),
    (_memberships, "sharing.names isolation.tenant"),
)
