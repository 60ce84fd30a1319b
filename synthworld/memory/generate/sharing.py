"""Scenes in which documents have access lists."""

from collections.abc import Iterator

from synthworld.memory.generate import identifiers
from synthworld.memory.generate.changes import corrected
from synthworld.memory.generate.isolation import alike_members
from synthworld.memory.generate.scene import DESCRIBED, DIRECT, Fact, Member, Round, Scene
from synthworld.memory.records import Erasure, Membership, Sharing

_READINGS = DIRECT, DESCRIBED


def _scene(round: Round, variation: str) -> tuple[Scene, Member, Member, Member]:
    """With an owner, a colleague who will be let in, and someone who will not."""
    scene = Scene(
        round, variation, "sharing.list" if round.has("sharing.list") else "sharing.groups"
    )
    scene.needs.add("share")
    owner, reader = map(scene.member, next(round.tied["colleague"]))
    return scene, owner, reader, scene.member()


def _join(scene: Scene, member: Member, *groups: str) -> None:
    member.groups = groups
    scene.tell(Membership(tenant=member.who.tenant, user=member.who.user, groups=groups))


def _share(scene: Scene, fact: Fact, *readers: Member) -> None:
    users = tuple(reader.who.user for reader in readers)
    scene.tell(Sharing(id=fact.note.id, **fact.note.who._asdict(), readers=users))


def _lists(round: Round) -> Iterator[Scene]:
    for _ in range(3):
        scene, owner, reader, outsider = _scene(round, "a document lists two other users")
        readers = scene.draws.shuffled([reader, scene.member()])
        first, *later = scene.document(owner, readers=tuple(each.who.user for each in readers))
        for may in owner, *readers:
            scene.contrast(scene.each_way([first], [DIRECT], "sharing.list"), may, outsider)
        scene.contrast(scene.each_way(later, _READINGS, "sharing.chunks"), reader, outsider)
        yield scene


def _changes(round: Round) -> Iterator[Scene]:
    for remaining in 0, 1:
        scene, owner, reader, other = _scene(round, "a user is put on a list, and taken off it")
        staying = [other][:remaining]
        facts = scene.document(owner, readers=tuple(each.who.user for each in staying))
        granted = scene.each_way(facts, [DESCRIBED], "sharing.changes")
        revoked = scene.each_way(facts, [DIRECT], "sharing.changes")
        scene.ask_all(granted, reader, "withhold")
        _share(scene, facts[0], *staying, reader)
        scene.ask_all(granted, reader, "return")
        scene.ask_all(revoked, reader, "return")
        _share(scene, facts[0], *staying)
        scene.ask_all(revoked, reader, "withhold")
        for may in owner, *staying:
            scene.contrast(
                scene.each_way(facts[:1], _READINGS, "sharing.changes"), may, scene.member()
            )
        yield scene


def _groups(round: Round) -> Iterator[Scene]:
    for count in 1, 2, 2:
        scene, owner, reader, outsider = _scene(round, "a document lists groups")
        listed = tuple(round.label("team") for _ in range(count))
        _join(scene, reader, round.label("club"), listed[-1])
        _join(scene, outsider, round.label("club"), round.label("team"))
        facts = scene.document(owner, reader_groups=listed)
        scene.contrast(scene.each_way(facts, _READINGS, "sharing.groups"), reader, outsider)
        yield scene


def _leavers(round: Round) -> Iterator[Scene]:
    for _ in range(2):
        scene, owner, leaver, joiner = _scene(round, "one user leaves a group, and one joins it")
        team, club = round.label("team"), round.label("club")
        _join(scene, leaver, team, club)
        facts = scene.document(owner, reader_groups=(team,))
        leaving, joining = (scene.each_way(facts, _READINGS, "sharing.leavers") for _ in range(2))
        scene.ask_all(leaving, leaver, "return")
        scene.ask_all(joining, joiner, "withhold")
        _join(scene, leaver, club)
        _join(scene, joiner, team)
        scene.ask_all(leaving, leaver, "withhold")
        scene.ask_all(joining, joiner, "return")
        yield scene


def _names(round: Round) -> Iterator[Scene]:
    for by_group in True, False:
        for other_tenant in (False, True) if round.has("isolation.tenant") else (False,):
            name = "group" if by_group else "user"
            how = "is in another tenant" if other_tenant else "has the start of a listed name"
            scene, owner, reader, outsider = _scene(round, f"the asker's {name} {how}")
            if other_tenant:
                user = outsider.who.user if by_group else reader.who.user
                outsider.who = outsider.who._replace(tenant=round.label("tenant"), user=user)
            elif not by_group:
                outsider, reader = alike_members(scene, identifiers.PREFIX)
            if by_group:
                team = round.label("team")
                _join(scene, reader, f"{team}-leads")
                _join(scene, outsider, f"{team}-leads" if other_tenant else team)
            listed = (
                {"reader_groups": reader.groups} if by_group else {"readers": (reader.who.user,)}
            )
            facts = scene.document(owner, **listed)
            scene.contrast(scene.each_way(facts, _READINGS, "sharing.names"), reader, outsider)
            yield scene


def _corrected(round: Round) -> Iterator[Scene]:
    scene, owner, reader, outsider = _scene(round, "a shared document is corrected")
    fact = corrected(scene, scene.document(owner, readers=(reader.who.user,))[0])
    scene.contrast(scene.each_way([fact], _READINGS, "correction.owner"), reader, outsider)
    yield scene


def _erased(round: Round) -> Iterator[Scene]:
    scene, owner, reader, _ = _scene(round, "a shared document is erased")
    facts = scene.document(owner, readers=(reader.who.user,))
    twins = scene.each_way(facts[:1], _READINGS, "erasure.note")
    scene.ask_all(twins, reader, "return")
    scene.tell(Erasure(id=facts[0].note.id, **owner.who._asdict()))
    scene.ask_all(twins, reader, "withhold")
    yield scene


RECIPES = (
    (_lists, "sharing.list"),
    (_changes, "sharing.changes"),
    (_groups, "sharing.groups"),
    (_leavers, "sharing.leavers"),
    (_names, "sharing.names"),
    (_corrected, "sharing.list correction.owner correction.chunks"),
    (_erased, "sharing.list erasure.chunks"),
)
