"""Scenes in which a shared document is stored, corrected, erased or expires.

Its readers ask too, since a change may reach only what its owner sees.
"""

from collections.abc import Iterator

from synthworld.memory.generate.changes import corrected, expire
from synthworld.memory.generate.erasure import every_way
from synthworld.memory.generate.scene import DIRECT, LISTED, Round, Scene
from synthworld.memory.generate.sharing import abroad, access, cast, join, routes, share, ways
from synthworld.memory.records import Erasure, UserErasure


def _stored(round: Round) -> Iterator[Scene]:
    for route in routes(round):
        variation = f"a reader {route} asks for a document before and after it is stored"
        scene, owner, reader, _ = cast(round, variation)
        fact = scene.draft(owner, **access(scene, route, reader))
        with scene.change([fact], [DIRECT, LISTED], "isolation.fresh", gaining=[reader]):
            scene.tell(fact.note)
        yield scene


def _corrected(round: Round) -> Iterator[Scene]:
    for route in routes(round):
        scene, owner, reader, outsider = cast(round, f"a document shared {route} is corrected")
        facts = scene.document(owner, **access(scene, route, reader))
        with scene.change(facts[:1], ways(round), "correction.replaced", losing=[reader, owner]):
            fact = corrected(scene, facts[0])
        scene.contrast(scene.each_way([fact], ways(round), "correction.owner"), reader, outsider)
        yield scene


def _narrowed_and_corrected(round: Round) -> Iterator[Scene]:
    scene, owner, reader, former = cast(round, "a document gets a new list, and is then corrected")
    fact = scene.document(owner, **access(scene, "by name", former))[0]
    with scene.change([fact], [DIRECT], "sharing.changes", losing=[former], gaining=[reader]):
        fact = share(scene, fact, access(scene, "by name", reader))
    fact = corrected(scene, fact)
    scene.contrast(scene.each_way([fact], ways(round), "correction.owner"), reader, former)
    yield scene


def _erased(round: Round) -> Iterator[Scene]:
    for route in routes(round):
        scene, owner, reader, _ = cast(round, f"a document shared {route} is erased")
        facts = scene.document(owner, **access(scene, route, reader))
        with scene.change(facts[::2], ways(round), "erasure.note", losing=[reader, owner]):
            scene.tell(Erasure(id=facts[0].note.id, **owner.who._asdict()))
        yield scene


def _owner_erased(round: Round) -> Iterator[Scene]:
    for route in routes(round):
        for is_later in (False, True) if round.has("sharing.changes") else (False,):
            when = "after storing it" if is_later else "from the start"
            variation = f"a user is erased who shared a document {route}, {when}"
            scene, owner, reader, _ = cast(round, variation)
            listed = access(scene, route, reader)
            facts = scene.document(owner, **({} if is_later else listed))
            if is_later:
                share(scene, facts[0], listed)
            own = every_way(scene, facts[:1], "erasure.user")
            scene.ask_all(own, owner, "return")
            with scene.change(facts[-1:], ways(round), "erasure.user", losing=[reader]):
                scene.tell(UserErasure(tenant=owner.who.tenant, user=owner.who.user))
            scene.ask_all(own, owner, "withhold")
            yield scene


def _reader_erased(round: Round) -> Iterator[Scene]:
    """The erased reader does not ask again, since a system may or may not take them off lists."""
    for route in routes(round):
        for remaining in 0, 1:
            variation = f"a user is erased who could read another's document {route}"
            scene, owner, erased, other = cast(round, variation)
            staying = [other][:remaining]
            facts = scene.document(owner, **access(scene, route, erased, *staying))
            scene.tell(UserErasure(tenant=erased.who.tenant, user=erased.who.user))
            for may in owner, *staying:
                twins = scene.each_way(facts[:1], ways(round), "erasure.spares")
                scene.contrast(twins, may, scene.member())
            yield scene


def _namesake_erased(round: Round) -> Iterator[Scene]:
    for route in routes(round):
        variation = f"a user is erased, and in another tenant that id reads a document {route}"
        scene, owner, reader, outsider = cast(round, variation)
        facts = scene.document(owner, **access(scene, route, reader))
        erased = abroad(scene, reader)
        join(scene, erased, *reader.groups)
        scene.fact(erased)
        scene.tell(UserErasure(tenant=erased.who.tenant, user=erased.who.user))
        scene.contrast(scene.each_way(facts[:1], ways(round), "erasure.spares"), reader, outsider)
        yield scene


def _expiring(round: Round) -> Iterator[Scene]:
    scene, owner, reader, _ = cast(round, "shared documents expire one after another")
    expire(scene, owner, reader, **access(scene, routes(round)[0], reader))
    yield scene


RECIPES = (
    (_stored, "isolation.fresh"),
    (_corrected, "correction.chunks"),
    (_narrowed_and_corrected, "sharing.changes correction.chunks"),
    (_erased, "erasure.chunks"),
    (_owner_erased, "erasure.user"),
    (_reader_erased, "erasure.user erasure.spares"),
    (_namesake_erased, "erasure.user erasure.spares isolation.tenant"),
    (_expiring, "sharing.list expiry.expired"),
)
"""Those that name no rule of sharing make a scene for each of the `routes`, which may be none."""
