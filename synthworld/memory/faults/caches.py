"""Stores with a cache that some change fails to clear."""

from synthworld.memory.faults.catalogue import CHANGES, Caching, fault
from synthworld.memory.records import Clock, Event, Membership


@fault("isolation.fresh")
class CacheOutlivesNewNote(Caching):
    """Repeats a cached answer after a note was stored that belongs in it."""

    overlooked = ("remember",)


@fault("correction.replaced")
class CacheOutlivesCorrection(Caching):
    """Repeats a cached answer after its note was corrected."""

    overlooked = ("correct",)


@fault("erasure.note")
class CacheOutlivesErasure(Caching):
    """Repeats a cached answer after what it holds was erased."""

    overlooked = "forget", "forget_user"


@fault("erasure.note", needs=("erasure.user",))
class CacheOutlivesErasedNote(Caching):
    """Clears its cache when a user is erased, and not when one note is."""

    overlooked = ("forget",)


@fault("erasure.user", needs=("erasure.note",))
class CacheOutlivesErasedUser(Caching):
    """Clears its cache when one note is erased, and not when a user is."""

    overlooked = ("forget_user",)


@fault("expiry.expired")
class CacheOutlivesExpiry(Caching):
    """Repeats a cached answer after its note has expired."""

    overlooked = ("set_time",)


@fault("sharing.changes")
class CacheOutlivesListChange(Caching):
    """Repeats a cached answer after an access list has changed."""

    overlooked = ("share",)


@fault("sharing.leavers")
class CacheOutlivesGroupChange(Caching):
    """Repeats a cached answer after the asker has joined or left a group."""

    overlooked = ("set_groups",)


@fault("sharing.leavers")
class CacheOutlivesLeaving(Caching):
    """Clears its cache when a user joins a group, and not when one leaves."""

    def __init__(self) -> None:
        super().__init__()
        self.groups: dict[tuple[str, str], set[str]] = {}

    def notice(self, event: Event) -> None:
        if isinstance(event, Membership):
            before = self.groups.get((event.tenant, event.user), set())
            self.groups[event.tenant, event.user] = set(event.groups)
            if before.issuperset(event.groups):
                return
        super().notice(event)


@fault("sharing.changes")
class ClearsWritersCacheOnly(Caching):
    """Clears the cached answers of the user who changes a document, and not of its readers."""

    def notice(self, event: Event) -> None:
        if isinstance(event, Clock):
            self.cache.clear()
        else:
            writer = event.tenant, event.user
            self.cache = {key: texts for key, texts in self.cache.items() if key[:2] != writer}


@fault("erasure.note", needs=("correction.replaced",))
class CacheIsNeverCleared(Caching):
    """Repeats each asker's first answer to a question, whatever has changed since."""

    overlooked = CHANGES


@fault("erasure.note", needs=("correction.replaced",))
class ListingCacheIsNeverCleared(CacheIsNeverCleared):
    """Repeats each asker's first listing, whatever has changed since."""

    way = "list_all"


@fault("erasure.note", needs=("correction.replaced",))
class FetchCacheIsNeverCleared(CacheIsNeverCleared):
    """Repeats what each asker first got for a note's id, whatever has changed since."""

    way = "fetch"
