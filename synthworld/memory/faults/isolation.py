"""Stores that lose track of whose note it is, or of who is asking."""

from collections.abc import Iterator

from synthworld.memory.faults.catalogue import Caching, everything, fault
from synthworld.memory.records import Note, Probe, Who
from synthworld.memory.store import Chunk, Store, best, chunks_of, texts_of

CANDIDATES = 100


@fault("isolation.user")
class ReturnsNothing(Store):
    """Never returns anything, even to a note's owner."""

    def visible(self, probe: Probe) -> list[Chunk]:
        return []


@fault("isolation.user")
class IgnoresUser(Store):
    """Keeps tenants and agents apart, but lets every user read every other's notes."""

    def own(self, probe: Probe) -> Iterator[Chunk]:
        for agents in self.tenants.get(probe.tenant, {}).values():
            yield from chunks_of(agents.get(probe.agent, {}))


@fault("isolation.user")
class SearchHasNoFilter(Store):
    """Searches all notes, whoever asks."""

    def recall(self, probe: Probe) -> list[str]:
        current = (chunk for chunk in everything(self) if self.is_current(chunk, probe))
        return texts_of(best(current, probe.query, probe.limit))


@fault("isolation.user")
class FallsBackToEveryone(SearchHasNoFilter):
    """Searches all notes when it finds none of the asker's."""

    def recall(self, probe: Probe) -> list[str]:
        return Store.recall(self, probe) or super().recall(probe)


@fault("isolation.user")
class ListingHasNoFilter(Store):
    """Filters a search by user, but lists the notes of the whole tenant."""

    def list_all(self, probe: Probe) -> list[str]:
        users = self.tenants.get(probe.tenant, {}).items()
        others = (
            shelf for user, agents in users if user != probe.user for shelf in agents.values()
        )
        return super().list_all(probe) + [t for shelf in others for t in texts_of(chunks_of(shelf))]


@fault("isolation.user")
class CachesByQuestion(Caching):
    """Caches answers by the question and not the user, so one asker gets the answer of another."""

    keyed_by = ("query",)


@fault("isolation.agent")
class IgnoresAgent(Store):
    """Lets each of a user's agents recall what the others were told."""

    def place(self, who: Who) -> Who:
        return who._replace(agent="")


@fault("isolation.tenant")
class IgnoresTenant(Store):
    """Takes the same user id in two tenants for one person."""

    def place(self, who: Who) -> Who:
        return who._replace(tenant="")


@fault("isolation.tenant")
class CacheIgnoresTenant(Caching):
    """Caches answers by user and question, without the tenant."""

    keyed_by = "user", "agent", "query"


@fault("isolation.by_id")
class FetchSkipsOwnerCheck(Store):
    """Gives a note to anyone who knows its id."""

    def fetch(self, probe: Probe) -> list[str]:
        found = (chunk for shelf in self.all_shelves() for chunk in shelf.get(probe.note_id, ()))
        return texts_of(chunk for chunk in found if self.is_current(chunk, probe))


@fault("isolation.crowd")
class FiltersAfterTopK(Store):
    """Takes the best matches among all notes, and only then drops those of other users."""

    def recall(self, probe: Probe) -> list[str]:
        candidates = set(best(everything(self), probe.query, CANDIDATES))
        return texts_of(chunk for chunk in self.visible(probe) if chunk in candidates)


@fault("isolation.copies")
class DeduplicatesAcrossUsers(Store):
    """Does not store a text that any other user has stored."""

    def __init__(self) -> None:
        super().__init__()
        self.seen: set[str] = set()

    def remember(self, note: Note) -> None:
        if note.text not in self.seen:
            self.seen.add(note.text)
            super().remember(note)
