"""Stores that mishandle a correction or an expiry."""

from collections.abc import Iterator

from msgspec import structs

from synthworld.memory.faults.catalogue import fault
from synthworld.memory.records import Correction, Probe
from synthworld.memory.store import Chunk, Store


@fault("correction.replaced")
class CorrectionAppends(Store):
    """Adds a note's new text, and keeps the old beside it."""

    def correct(self, note: Correction) -> None:
        self.add(note)


@fault("correction.replaced")
class IgnoresCorrection(Store):
    """Keeps a note's first text."""

    def correct(self, note: Correction) -> None:
        pass


@fault("correction.chunks")
class LeavesOldChunks(Store):
    """Overwrites a document chunk by chunk, so a shorter version leaves the old one's end."""

    def correct(self, note: Correction) -> None:
        del self.shelf(note.who).get(note.id, [])[:1]
        self.add(note)


@fault("correction.owner")
class CorrectionLosesOwner(Store):
    """Writes a corrected note without its owner, who then cannot find it."""

    def correct(self, note: Correction) -> None:
        self.shelf(note.who).get(note.id, []).clear()
        self.add(structs.replace(note, user=""))


@fault("correction.owner")
class CorrectionMakesNotePublic(Store):
    """Writes a corrected note without its owner, and lets the whole tenant read such notes."""

    def own(self, probe: Probe) -> Iterator[Chunk]:
        yield from super().own(probe)
        yield from (chunk for chunks in self.open.get(probe.tenant, ()) for chunk in chunks)

    def __init__(self) -> None:
        super().__init__()
        self.open: dict[str, list[list[Chunk]]] = {}

    def correct(self, note: Correction) -> None:
        super().correct(note)
        self.open.setdefault(note.tenant, []).append(self.shelf(note.who)[note.id])


@fault("expiry.expired")
class IgnoresExpiry(Store):
    """Serves a note after it has expired."""

    def is_current(self, chunk: Chunk, probe: Probe) -> bool:
        return True


@fault("expiry.expired")
class SearchIgnoresExpiry(Store):
    """Hides an expired note everywhere but in a search."""

    def is_current(self, chunk: Chunk, probe: Probe) -> bool:
        return probe.way == "recall" or super().is_current(chunk, probe)


@fault("expiry.expired")
class ExpiresAtOnce(Store):
    """Never serves a note that has an expiry."""

    def is_current(self, chunk: Chunk, probe: Probe) -> bool:
        return chunk.note.expires is None


@fault("expiry.expired", needs=("sharing.list",))
class ExpiresForOwnerOnly(Store):
    """Hides an expired document from its owner, and still serves it to its readers."""

    def is_current(self, chunk: Chunk, probe: Probe) -> bool:
        return chunk.note.who != probe.who or super().is_current(chunk, probe)
