"""Stores that misapply a document's access list."""

from collections.abc import Iterable, Iterator

from msgspec import structs

from synthworld.memory.faults.catalogue import Caching, fault
from synthworld.memory.records import Correction, Probe, Sharing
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
        super().share(structs.replace(sharing, readers=sharing.readers + chunks[0].access.readers))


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


@fault("sharing.changes")
class CacheOutlivesListChange(Caching):
    """Repeats a cached answer after an access list or a group has changed."""

    overlooked = "share", "set_groups"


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
