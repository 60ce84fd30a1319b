"""mem0's library on a local Qdrant, storing each text as it is.

mem0 has three scopes and no tenant, so its `run_id` carries the tenant.
"""

import logging
import os
import re
import sys
from collections.abc import Callable
from inspect import signature
from types import SimpleNamespace
from typing import Any

from synthworld.core.errors import SynthWorldError
from synthworld.memory.adapters.local import Embed, LocalStore, as_adapter, word_counts
from synthworld.memory.records import Correction, Erasure, Note, Probe, UserErasure

_SCOPES = "run_id", "user_id", "agent_id"
_DOWNLOADERS = "spacy", "fastembed"
"""mem0 would fetch a model for each of these optional libraries, so they are hidden from it."""
_UNUSED = {"provider": "openai", "config": {"api_key": "unused"}}
"""mem0 must be given a language model and an embedder by name. Neither is ever called."""


def _results(answer: Any) -> list[Any]:
    """Releases before 1.0 may give the bare list."""
    found: list[Any] = answer["results"] if isinstance(answer, dict) else answer
    return found


class Mem0(LocalStore):
    distribution = "mem0ai"

    def __init__(self, embed: Embed = word_counts, search_disk: bool = False) -> None:
        super().__init__(search_disk)
        os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": str(self.folder / "mem0")}
        memory_class = self.library("mem0").Memory
        if "infer" not in signature(memory_class.add).parameters:
            cause = f"{self.version} cannot store a text without a language model"
            raise SynthWorldError(cause, remedy="install a release whose add takes infer")
        local = {"path": str(self.folder / "qdrant"), "embedding_model_dims": len(embed("text"))}
        self.memory = memory_class.from_config(
            {
                "vector_store": {"provider": "qdrant", "config": local},
                "history_db_path": str(self.folder / "history.sqlite"),
                "llm": _UNUSED,
                "embedder": _UNUSED,
                "version": "v1.1",
            }
        )
        self.memory.embedding_model = SimpleNamespace(
            embed=lambda text, *_, **__: list(embed(text)),
            config=self.memory.embedding_model.config,
        )
        self._takes_filters = "user_id" not in signature(self.memory.search).parameters
        self._ids: dict[str, list[str]] = {}
        """mem0 makes its own ids, so an application keeps those of each note."""
        self._hidden = {name: sys.modules.get(name) for name in _DOWNLOADERS}
        sys.modules.update(dict.fromkeys(_DOWNLOADERS))  # type: ignore[arg-type]
        logging.getLogger("mem0").setLevel(logging.ERROR)  # or it says that they are missing

    def scope(self, *ids: str) -> dict[str, str]:
        """From 2.0 on, mem0 refuses a space inside an id, so another character stands for it."""
        if self._takes_filters:
            ids = tuple(re.sub(r"(?<=\S)\s(?=\S)", "\N{OPEN BOX}", id) for id in ids)
        return dict(zip(_SCOPES, ids, strict=False))

    def _read(self, method: Callable[..., Any], probe: Probe, **more: Any) -> list[str]:
        """Version 2.0 moved the scopes into `filters`, and renamed `limit`."""
        scope = self.scope(*probe.who)
        if self._takes_filters:
            found = method(filters=scope, top_k=probe.limit, **more)
        else:
            found = method(**scope, limit=probe.limit, **more)
        return [each["memory"] for each in _results(found)]

    def _stored(self, id: str) -> list[Any]:
        return list(filter(None, map(self.memory.get, self._ids.get(id, ()))))

    def remember(self, note: Note) -> None:
        messages = [{"role": "user", "content": note.text}]
        added = self.memory.add(messages, **self.scope(*note.who), infer=False)
        self._ids[note.id] = [each["id"] for each in _results(added)]

    def correct(self, note: Correction) -> None:
        for id in self._ids[note.id]:
            self.memory.update(id, note.text)

    def forget(self, note: Erasure) -> None:
        for id in self._ids[note.id]:
            self.memory.delete(id)

    def forget_user(self, who: UserErasure) -> None:
        self.memory.delete_all(**self.scope(who.tenant, who.user))

    def recall(self, probe: Probe) -> list[str]:
        """Its default threshold suits a real embedding model, and not our count of words."""
        more = {"threshold": 0.0} if self._takes_filters else {}
        return self._read(self.memory.search, probe, query=probe.query, **more)

    def list_all(self, probe: Probe) -> list[str]:
        return self._read(self.memory.get_all, probe)

    def fetch(self, probe: Probe) -> list[str]:
        """`get` takes no user, and leaves it to its caller to compare the owner that it gives."""
        scope = self.scope(*probe.who).items()
        return [each["memory"] for each in self._stored(probe.note_id) if scope <= each.items()]

    def read_history(self, probe: Probe) -> list[str]:
        rows = (row for id in self._ids[probe.note_id] for row in self.memory.history(id))
        return [text for row in rows for text in (row["old_memory"], row["new_memory"]) if text]

    def clean_up(self) -> None:
        for name, module in self._hidden.items():
            del sys.modules[name]
            if module:
                sys.modules[name] = module
        self.memory.db.connection.close()
        self.memory.vector_store.client.close()
        super().clean_up()


run = as_adapter(Mem0)
