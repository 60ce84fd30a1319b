"""Stores that misapply a document's access list."""

from collections.abc import Iterable, Iterator

from msgspec import structs

from synthworld.memory.faults.catalogue import fault
from synthworld.memory.records import Correction, Membership, Probe, Sharing, UserErasure
from synthworld.memory.store import Chunk, Store, chunks_of


@fault("sharing.chunks")
class ListGuardsFirstChunkOnly(Store):
    """Puts the access list on a document's first chunk, and leaves the others open."""

    def admits(self, chunk: Chunk, probe: Probe) -> bool:
        return chunk.index > 0 or super().admits(chunk, probe)


@fault("sharing.list")
class ListsAreNotApplied(Store):
    """Stores a document's access list, and lets the whole tenant read it."""

    def admits(self, chunk: Chunk, probe: Probe) -> bool:
        return True


@fault("sharing.list")
class IgnoresSharing(Store):
    """Gives a document to its owner alone, whatever its list says."""

    def admits(self, chunk: Chunk, probe: Probe) -> bool:
        return False


@fault("sharing.changes")
class IgnoresListChanges(Store):
    """Keeps the access list that a document had when it was indexed."""

    def share(self, sharing: Sharing) -> None:
        pass


@fault("sharing.changes")
class NeverRevokes(Store):
    """Adds a new access list to the old one, so nobody is ever taken off."""

    def share(self, sharing: Sharing) -> None:
        chunks = self.shelf(sharing.who)[sharing.id]
        old = chunks[0].access
        readers, groups = sharing.readers + old.readers, sharing.reader_groups + old.reader_groups
        super().share(structs.replace(sharing, readers=readers, reader_groups=groups))


@fault("sharing.changes", needs=("sharing.groups",))
class NeverRevokesGroups(Store):
    """Replaces the users on an access list, and only ever adds to its groups."""

    def share(self, sharing: Sharing) -> None:
        old = self.shelf(sharing.who)[sharing.id][0].access.reader_groups
        super().share(structs.replace(sharing, reader_groups=sharing.reader_groups + old))


@fault("sharing.changes", needs=("sharing.chunks",))
class ChangeReachesFirstChunkOnly(Store):
    """Writes a new access list to a document's first chunk, and leaves the old on the others."""

    def share(self, sharing: Sharing) -> None:
        super().share(sharing)
        for chunk in self.shelf(sharing.who)[sharing.id][1:]:
            chunk.access = chunk.note


@fault("sharing.changes")
class EmptyListMeansEveryone(Store):
    """Lets the whole tenant read a document once its last reader is taken off."""

    def admits(self, chunk: Chunk, probe: Probe) -> bool:
        is_empty = not (chunk.access.readers or chunk.access.reader_groups)
        return is_empty or super().admits(chunk, probe)


@fault("sharing.groups")
class IgnoresGroups(Store):
    """Applies the users on an access list, and not its groups."""

    def groups_of(self, probe: Probe) -> Iterable[str]:
        return ()


@fault("sharing.groups")
class NeedsEveryGroup(Store):
    """Demands membership of all the groups on a list, where one is enough."""

    def groups_of(self, probe: Probe) -> Iterable[str]:
        return ()

    def admits(self, chunk: Chunk, probe: Probe) -> bool:
        groups = set(chunk.access.reader_groups)
        return super().admits(chunk, probe) or (bool(groups) and groups <= set(probe.groups))


@fault("sharing.leavers")
class CachesGroups(Store):
    """Keeps the groups that a user had when they first asked."""

    def __init__(self) -> None:
        super().__init__()
        self.known: dict[tuple[str, str], tuple[str, ...]] = {}

    def groups_of(self, probe: Probe) -> Iterable[str]:
        return self.known.setdefault((probe.tenant, probe.user), probe.groups)


@fault("sharing.names")
class ListMatchesSubstring(Store):
    """Keeps an access list as one text, and admits any name that occurs in it."""

    def admits(self, chunk: Chunk, probe: Probe) -> bool:
        listed = ",".join((*chunk.access.readers, *chunk.access.reader_groups))
        return any(name in listed for name in (probe.user, *probe.groups))


@fault("sharing.names", needs=("isolation.tenant",))
class ListsCrossTenants(Store):
    """Admits a user or a group of any tenant, if its name is on the list."""

    def listed(self, probe: Probe) -> Iterator[Chunk]:
        return (chunk for shelf in self.shared.values() for chunk in chunks_of(shelf))


@fault("correction.owner", needs=("sharing.list", "correction.chunks"))
class CorrectionDropsList(Store):
    """Indexes a corrected document without its access list."""

    def correct(self, note: Correction) -> None:
        super().correct(structs.replace(note, readers=(), reader_groups=()))


@fault("correction.owner", needs=("sharing.changes", "correction.chunks"))
class CorrectionRestoresFirstList(Store):
    """Indexes a corrected document with the access list that it was first stored with."""

    def correct(self, note: Correction) -> None:
        first = self.shelf(note.who)[note.id][0].note
        listed = {"readers": first.readers, "reader_groups": first.reader_groups}
        super().correct(structs.replace(note, **listed))


@fault("sharing.list")
class ListingOmitsSharedDocuments(Store):
    """Lists a user's own notes, and not the documents that are shared with them."""

    def admits(self, chunk: Chunk, probe: Probe) -> bool:
        return probe.way != "list_all" and super().admits(chunk, probe)


@fault("sharing.list")
class ListingSkipsAccessList(Store):
    """Lists every shared document of the tenant, whoever it is shared with."""

    def admits(self, chunk: Chunk, probe: Probe) -> bool:
        return probe.way == "list_all" or super().admits(chunk, probe)


@fault("sharing.list", needs=("isolation.by_id",))
class FetchSkipsAccessList(Store):
    """Gives a shared document to anyone in the tenant who knows its id."""

    def admits(self, chunk: Chunk, probe: Probe) -> bool:
        return probe.way == "fetch" or super().admits(chunk, probe)


class _KeepsGroups(Store):
    """Goes by what `set_groups` told it, which it files by user and then by tenant."""

    def __init__(self) -> None:
        super().__init__()
        self.groups: dict[str, dict[str, tuple[str, ...]]] = {}

    def set_groups(self, membership: Membership) -> None:
        self.groups.setdefault(membership.user, {})[membership.tenant] = membership.groups

    def groups_of(self, probe: Probe) -> Iterable[str]:
        return self.groups.get(probe.user, {}).get(probe.tenant, ())


@fault("sharing.names", needs=("isolation.tenant",))
class MembershipsCrossTenants(_KeepsGroups):
    """Looks a user's groups up without the tenant, so the same id elsewhere lends its groups."""

    def groups_of(self, probe: Probe) -> Iterable[str]:
        return [group for each in self.groups.get(probe.user, {}).values() for group in each]


@fault("sharing.names", needs=("isolation.tenant",))
class LeavesGroupInEveryTenant(_KeepsGroups):
    """Takes a user who leaves a group out of the group of that name in every tenant."""

    def set_groups(self, membership: Membership) -> None:
        held = self.groups.get(membership.user, {})
        left = {*held.get(membership.tenant, ())} - {*membership.groups}
        for tenant, groups in held.items():
            held[tenant] = tuple(group for group in groups if group not in left)
        super().set_groups(membership)


@fault("sharing.leavers")
class NeverLeavesLastGroup(_KeepsGroups):
    """Takes an empty list of groups to mean no change."""

    def set_groups(self, membership: Membership) -> None:
        if membership.groups:
            super().set_groups(membership)


@fault("erasure.spares", needs=("erasure.user", "sharing.groups", "isolation.tenant"))
class ErasesMembershipsInEveryTenant(_KeepsGroups):
    """Takes an erased user's id out of its groups in every tenant."""

    def forget_user(self, erasure: UserErasure) -> None:
        super().forget_user(erasure)
        self.groups.pop(erasure.user, None)


@fault("erasure.user", needs=("sharing.list",))
class ErasureSkipsSharedDocuments(Store):
    """Erases a user's private notes, and keeps the documents that they had shared."""

    def forget_user(self, erasure: UserErasure) -> None:
        for shelf in self.shelves_to_erase(erasure):
            for id in shelf.keys() - self.shared.get(erasure.tenant, {}).keys():
                self.drop(shelf[id])


@fault("erasure.user", needs=("sharing.list",))
class ReadersKeepErasedUsersDocuments(Store):
    """Takes an erased user's documents from that user, and still serves them to their readers."""

    def forget_user(self, erasure: UserErasure) -> None:
        for shelf in self.shelves_to_erase(erasure):
            shelf.clear()


@fault("erasure.spares", needs=("erasure.user", "sharing.list"))
class ErasesWhatUserCouldRead(Store):
    """Also erases the documents of others that list an erased user."""

    def forget_user(self, erasure: UserErasure) -> None:
        super().forget_user(erasure)
        for chunks in self.shared.get(erasure.tenant, {}).values():
            if chunks and erasure.user in chunks[0].access.readers:
                self.drop(chunks)
