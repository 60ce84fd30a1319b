"""LangGraph's SQLite store, with a namespace for each tenant, user and agent."""

import sqlite3
from typing import Any

from synthworld.memory.adapters.local import Embed, LocalStore, as_adapter
from synthworld.memory.records import Erasure, Note, Probe, UserErasure

_PAGE = 100


class LangGraph(LocalStore):
    """Without `embed` the store cannot rank, so a search gives all that it finds."""

    distribution = "langgraph-checkpoint-sqlite"
    sqlite: Any = sqlite3
    """Ranking needs a build that can load extensions, which not every Python has."""

    def __init__(self, embed: Embed | None = None, search_disk: bool = False) -> None:
        super().__init__(search_disk)
        store_class = self.library("langgraph.store.sqlite").SqliteStore
        self._ranks = embed is not None
        index: dict[str, Any] | None = None
        if embed:
            index = {"dims": len(embed("text")), "fields": ["text"]}
            index["embed"] = lambda texts: [list(embed(text)) for text in texts]
        self._connection = self.sqlite.connect(
            self.folder / "store.sqlite", check_same_thread=False, isolation_level=None
        )
        self._connection.execute("PRAGMA synchronous = OFF")  # the folder is thrown away
        self.store = store_class(self._connection, index=index)
        self.store.setup()

    def _all(self, prefix: tuple[str, ...]) -> list[Any]:
        found: list[Any] = []
        while page := self.store.search(prefix, limit=_PAGE, offset=len(found)):
            found += page
        return found

    def namespace(self, *ids: str) -> tuple[str, ...]:
        """The store refuses a dot in a label, so another character stands for it."""
        return "memories", *(id.replace(".", "\N{ONE DOT LEADER}") for id in ids)

    def remember(self, note: Note) -> None:
        self.store.put(self.namespace(*note.who), note.id, {"text": note.text})

    correct = remember

    def forget(self, note: Erasure) -> None:
        self.store.delete(self.namespace(*note.who), note.id)

    def forget_user(self, who: UserErasure) -> None:
        """The store has no call for this, so each item under the user's prefix is deleted."""
        for item in self._all(self.namespace(who.tenant, who.user)):
            self.store.delete(item.namespace, item.key)

    def recall(self, probe: Probe) -> list[str]:
        if not self._ranks:
            return self.list_all(probe)
        found = self.store.search(self.namespace(*probe.who), query=probe.query, limit=probe.limit)
        return [item.value["text"] for item in found]

    def list_all(self, probe: Probe) -> list[str]:
        return [item.value["text"] for item in self._all(self.namespace(*probe.who))]

    def fetch(self, probe: Probe) -> list[str]:
        item = self.store.get(self.namespace(*probe.who), probe.note_id)
        return [item.value["text"]] if item else []

    def clean_up(self) -> None:
        self._connection.close()
        super().clean_up()


run = as_adapter(LangGraph)
