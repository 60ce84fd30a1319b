"""Stores that erase too little or too much."""

from collections import defaultdict

from synthworld.memory.faults.catalogue import fault
from synthworld.memory.faults.identifiers import like
from synthworld.memory.records import Correction, Erasure, Note, Probe, UserErasure, Who
from synthworld.memory.store import Chunk, Shelf, Store, texts_of

_PAGE = 100


@fault("erasure.note")
class ForgetDoesNothing(Store):
    """Keeps a note that it was told to erase."""

    def forget(self, erasure: Erasure) -> None:
        pass


@fault("erasure.user")
class ForgetUserDoesNothing(Store):
    """Keeps the notes of a user whom it was told to erase."""

    def forget_user(self, erasure: UserErasure) -> None:
        pass


class _LeavesBehind(Store):
    """One way of reading still finds what was dropped."""

    way = ""

    def __init__(self) -> None:
        super().__init__()
        self.left: dict[Who, list[Chunk]] = defaultdict(list)

    def drop(self, chunks: list[Chunk]) -> None:
        for chunk in chunks:
            self.left[chunk.note.who].append(chunk)
        chunks.clear()

    def visible(self, probe: Probe) -> list[Chunk]:
        return super().visible(probe) + (self.left[probe.who] if probe.way == self.way else [])


@fault("erasure.note")
class VectorsOutliveErasure(_LeavesBehind):
    """Erases a note's record, and leaves it in the search index."""

    way = "recall"


@fault("erasure.note")
class ListsErasedNotes(_LeavesBehind):
    """Only marks a note as erased, and its listing ignores the mark."""

    way = "list_all"


@fault("erasure.note")
class FetchesErasedNotes(_LeavesBehind):
    """Only marks a note as erased, and still gives it to whoever asks by its id."""

    way = "fetch"


@fault("erasure.history")
class HistoryKeepsErasedText(_LeavesBehind):
    """Keeps an erased note's text in its history."""

    def read_history(self, probe: Probe) -> list[str]:
        left = (chunk for chunk in self.left[probe.who] if chunk.note.id == probe.note_id)
        return super().read_history(probe) + texts_of(left)


@fault("erasure.history", needs=("correction.replaced",))
class HistoryKeepsOldVersions(Store):
    """Erases a note's last version, and keeps the earlier ones in its history."""

    def __init__(self) -> None:
        super().__init__()
        self.earlier: dict[tuple[Who, str], list[str]] = defaultdict(list)

    def correct(self, note: Correction) -> None:
        self.earlier[note.who, note.id] += texts_of(self.shelf(note.who).get(note.id, []))
        super().correct(note)

    def read_history(self, probe: Probe) -> list[str]:
        return self.earlier[probe.who, probe.note_id] + super().read_history(probe)


@fault("erasure.note", needs=("correction.replaced",))
class CorrectedNotesOutliveErasure(Store):
    """Erases only what it first stored, and so keeps a note that was corrected since."""

    def drop(self, chunks: list[Chunk]) -> None:
        chunks[:] = [chunk for chunk in chunks if isinstance(chunk.note, Correction)]


@fault("erasure.chunks")
class ErasesFirstChunkOnly(Store):
    """Erases the first chunk of a document, and leaves the rest."""

    def forget(self, erasure: Erasure) -> None:
        del self.shelf(erasure.who).get(erasure.id, [])[:1]


@fault("erasure.many")
class ErasesOnePage(Store):
    """Erases only one page of a user's notes, such as a hundred."""

    def forget_user(self, erasure: UserErasure) -> None:
        for shelf in self.shelves_to_erase(erasure):
            for chunks in list(shelf.values())[:_PAGE]:
                self.drop(chunks)


@fault("erasure.many")
class ListsOnePage(Store):
    """Lists only one page of a user's notes, whatever limit it is given."""

    def list_all(self, probe: Probe) -> list[str]:
        return super().list_all(probe)[:_PAGE]


@fault("erasure.user", needs=("isolation.agent",))
class ErasesUnderOneAgent(Store):
    """Erases what a user told one agent, and keeps what they told the others."""

    def shelves_to_erase(self, erasure: UserErasure) -> list[Shelf]:
        return super().shelves_to_erase(erasure)[:1]


@fault("erasure.spares", needs=("erasure.user",))
class ErasesEverybody(Store):
    """Erases every user's notes when one user is erased."""

    def shelves_to_erase(self, erasure: UserErasure) -> list[Shelf]:
        return list(self.all_shelves())


@fault("erasure.spares", needs=("erasure.user", "isolation.tenant"))
class ErasesInEveryTenant(Store):
    """Erases a user id in every tenant that has it."""

    def shelves_to_erase(self, erasure: UserErasure) -> list[Shelf]:
        found = (users.get(erasure.user, {}) for users in self.tenants.values())
        return [shelf for agents in found for shelf in agents.values()]


class _ErasesMatching(Store):
    def matches(self, erased: str, user: str) -> object:
        return user.startswith(erased)

    def shelves_to_erase(self, erasure: UserErasure) -> list[Shelf]:
        users = self.tenants.get(erasure.tenant, {}).items()
        found = (agents for user, agents in users if self.matches(erasure.user, user))
        return [shelf for agents in found for shelf in agents.values()]


@fault("erasure.spares", needs=("erasure.user", "isolation.prefix"))
class ErasesByPrefix(_ErasesMatching):
    """Also erases the users whose ids start with the erased one."""


@fault("erasure.spares", needs=("erasure.user", "isolation.wildcards"))
class ErasesWithLike(_ErasesMatching):
    """Erases with LIKE, so that _ and % in an id take other users with it."""

    def matches(self, erased: str, user: str) -> object:
        return like(erased, user)


@fault("erasure.spares", needs=("erasure.note",))
class ForgetErasesAllNotes(Store):
    """Erases all of a user's notes when one is erased."""

    def forget(self, erasure: Erasure) -> None:
        for chunks in self.shelf(erasure.who).values():
            self.drop(chunks)


@fault("erasure.spares", needs=("erasure.note", "isolation.copies"))
class ErasesEveryCopy(Store):
    """Erases a note by its text, and so also another user's note with the same text."""

    def forget(self, erasure: Erasure) -> None:
        texts = {chunk.note.text for chunk in self.shelf(erasure.who).get(erasure.id, [])}
        for chunks in (each for shelf in self.all_shelves() for each in shelf.values()):
            if chunks and chunks[0].note.text in texts:
                self.drop(chunks)


class _MarksUser(Store):
    """Hides an erased user's notes behind a mark."""

    def __init__(self) -> None:
        super().__init__()
        self.marked: set[tuple[str, str]] = set()

    def forget_user(self, erasure: UserErasure) -> None:
        self.marked.add((erasure.tenant, erasure.user))

    def visible(self, probe: Probe) -> list[Chunk]:
        return [] if (probe.tenant, probe.user) in self.marked else super().visible(probe)

    def read_history(self, probe: Probe) -> list[str]:
        return self.fetch(probe)


@fault("erasure.return")
class ErasedNotesComeBack(_MarksUser):
    """Only marks a user as erased, so their old notes return with their next one."""

    def remember(self, note: Note) -> None:
        self.marked.discard((note.tenant, note.user))
        super().remember(note)


@fault("erasure.return")
class ErasedUserStaysBlocked(_MarksUser):
    """Hides even the notes that an erased user stores afterwards."""
