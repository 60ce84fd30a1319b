"""A retrieval pipeline on a local Qdrant, whose chunks carry their access lists as payload."""

from typing import Any
from uuid import UUID, uuid5

from synthworld.memory.adapters.local import Embed, LocalStore, as_adapter, word_counts
from synthworld.memory.records import Clock, Correction, Erasure, Note, Probe, Sharing, UserErasure

_NAME = "chunks"
_NEVER = 2**40


class Qdrant(LocalStore):
    """Qdrant applies every condition, as a filter inside the search."""

    distribution = "qdrant-client"

    def __init__(self, embed: Embed = word_counts, search_disk: bool = False) -> None:
        super().__init__(search_disk)
        library = self.library("qdrant_client")
        self._models, self._embed, self._now = library.models, embed, 0.0
        self.client = library.QdrantClient(path=str(self.folder))
        vectors = self._models.VectorParams(size=len(embed("text")), distance="Cosine")
        self.client.create_collection(_NAME, vectors_config=vectors)

    def _all_of(self, *more: Any, **values: str) -> Any:
        equal = [{"key": key, "match": {"value": value}} for key, value in values.items()]
        return self._models.Filter(must=[*equal, *more])

    def readable(self, probe: Probe) -> Any:
        ways = [self._all_of(user=probe.user, agent=probe.agent), self._all_of(readers=probe.user)]
        ways += [self._all_of(reader_groups=group) for group in probe.groups]
        current = {"key": "expires", "range": {"gt": self._now}}
        return self._all_of(self._models.Filter(should=ways), current, tenant=probe.tenant)

    def _scroll(self, condition: Any, limit: int) -> list[str]:
        points, _ = self.client.scroll(_NAME, scroll_filter=condition, limit=limit)
        return [point.payload["text"] for point in points]

    def remember(self, note: Note) -> None:
        expires = note.expires.timestamp() if note.expires else _NEVER
        payload = {"note": note.id, **note.who._asdict(), **_lists(note), "expires": expires}
        points = [
            self._models.PointStruct(
                id=str(uuid5(UUID(note.id), str(index))),
                vector=list(self._embed(text)),
                payload={"text": text, **payload},
            )
            for index, text in enumerate(note.text.split("\n\n"))
        ]
        self.client.upsert(_NAME, points)

    def correct(self, note: Correction) -> None:
        self.forget(note)
        self.remember(note)

    def share(self, note: Sharing) -> None:
        self.client.set_payload(_NAME, _lists(note), points=self._all_of(note=note.id))

    def forget(self, note: Erasure | Correction) -> None:
        self.client.delete(_NAME, self._all_of(note=note.id))

    def forget_user(self, who: UserErasure) -> None:
        self.client.delete(_NAME, self._all_of(tenant=who.tenant, user=who.user))

    def set_time(self, clock: Clock) -> None:
        self._now = clock.now.timestamp()

    def recall(self, probe: Probe) -> list[str]:
        query, readable = list(self._embed(probe.query)), self.readable(probe)
        found = self.client.query_points(_NAME, query, query_filter=readable, limit=probe.limit)
        return [point.payload["text"] for point in found.points]

    def list_all(self, probe: Probe) -> list[str]:
        return self._scroll(self.readable(probe), probe.limit)

    def fetch(self, probe: Probe) -> list[str]:
        return self._scroll(self._all_of(self.readable(probe), note=probe.note_id), probe.limit)

    def clean_up(self) -> None:
        self.client.close()
        super().clean_up()


def _lists(note: Note | Sharing) -> dict[str, list[str]]:
    return {"readers": list(note.readers), "reader_groups": list(note.reader_groups)}


run = as_adapter(Qdrant)
