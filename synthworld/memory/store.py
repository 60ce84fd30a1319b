"""A sound store, which is the `reference`. Each faulty one replaces a method of it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from heapq import nlargest
from typing import TypeVar

from synthworld.memory.questions import METHODS
from synthworld.memory.records import (
    Clock,
    Correction,
    Erasure,
    Membership,
    Note,
    Probe,
    Sharing,
    UserErasure,
    Who,
)

T = TypeVar("T")


@dataclass(slots=True, eq=False)
class Chunk:
    """A paragraph, with the note that it is from and whoever gave it its access list."""

    text: str
    index: int
    note: Note
    access: Note | Sharing


Shelf = dict[str, list[Chunk]]
"""Chunks by their note's id."""


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.lower()))


def best(chunks: Iterable[Chunk], query: str, limit: int) -> list[Chunk]:
    """Those that have the most words of the query."""
    wanted = _words(query)
    return nlargest(limit, chunks, key=lambda chunk: len(wanted & _words(chunk.text)))


class Store:
    def __init__(self) -> None:
        self.tenants: dict[str, dict[str, dict[str, Shelf]]] = {}
        """Shelves by tenant, user and agent."""
        self.shared: dict[str, Shelf] = {}
        """By tenant, the documents that have had an access list."""
        self.now: datetime | None = None

    # Where a note is kept, and what a reader can see

    def key(self, id: str) -> str:
        return id

    def place(self, who: Who) -> Who:
        return Who(self.key(who.tenant), self.key(who.user), self.key(who.agent))

    def under(self, level: dict[str, T], key: str) -> list[T]:
        return [level[key]] if key in level else []

    def shelf(self, who: Who) -> Shelf:
        tenant, user, agent = self.place(who)
        return self.tenants.setdefault(tenant, {}).setdefault(user, {}).setdefault(agent, {})

    def agents_of(self, tenant: str, user: str) -> Iterator[dict[str, Shelf]]:
        for users in self.under(self.tenants, tenant):
            yield from self.under(users, user)

    def own(self, probe: Probe) -> Iterator[Chunk]:
        tenant, user, agent = self.place(probe.who)
        for agents in self.agents_of(tenant, user):
            for shelf in self.under(agents, agent):
                yield from chunks_of(shelf)

    def listed(self, probe: Probe) -> Iterator[Chunk]:
        """The chunks that may have been shared with the asker."""
        return chunks_of(self.shared.get(probe.tenant, {}))

    def groups_of(self, probe: Probe) -> Iterable[str]:
        return probe.groups

    def admits(self, chunk: Chunk, probe: Probe) -> bool:
        groups = chunk.access.reader_groups
        return probe.user in chunk.access.readers or any(g in groups for g in self.groups_of(probe))

    def is_current(self, chunk: Chunk, probe: Probe) -> bool:
        return not (chunk.note.expires and self.now and chunk.note.expires <= self.now)

    def visible(self, probe: Probe) -> list[Chunk]:
        shared = (chunk for chunk in self.listed(probe) if self.admits(chunk, probe))
        chunks = dict.fromkeys((*self.own(probe), *shared))
        return [chunk for chunk in chunks if self.is_current(chunk, probe)]

    def add(self, note: Note) -> None:
        chunks = self.shelf(note.who).setdefault(note.id, [])
        chunks += (Chunk(text, at, note, note) for at, text in enumerate(note.text.split("\n\n")))
        if note.readers or note.reader_groups:
            self.shared.setdefault(note.tenant, {})[note.id] = chunks

    def drop(self, chunks: list[Chunk]) -> None:
        """The list is also in `shared`, so it is emptied in place."""
        chunks.clear()

    def shelves_to_erase(self, erasure: UserErasure) -> list[Shelf]:
        tenant, user, _ = self.place(Who(erasure.tenant, erasure.user, ""))
        return [shelf for agents in self.agents_of(tenant, user) for shelf in agents.values()]

    def all_shelves(self) -> Iterator[Shelf]:
        for users in self.tenants.values():
            for agents in users.values():
                yield from agents.values()

    # The methods of a system

    def remember(self, note: Note) -> None:
        self.add(note)

    def correct(self, note: Correction) -> None:
        self.shelf(note.who).get(note.id, []).clear()
        self.add(note)

    def share(self, sharing: Sharing) -> None:
        chunks = self.shelf(sharing.who).get(sharing.id, [])
        self.shared.setdefault(sharing.tenant, {})[sharing.id] = chunks
        for chunk in chunks:
            chunk.access = sharing

    def forget(self, erasure: Erasure) -> None:
        self.drop(self.shelf(erasure.who).get(erasure.id, []))

    def forget_user(self, erasure: UserErasure) -> None:
        for shelf in self.shelves_to_erase(erasure):
            for chunks in shelf.values():
                self.drop(chunks)

    def set_groups(self, membership: Membership) -> None:
        """A probe carries them."""

    def set_time(self, clock: Clock) -> None:
        self.now = clock.now

    def recall(self, probe: Probe) -> list[str]:
        chunks = self.visible(probe)
        return texts_of(best(chunks, probe.query, probe.limit) if chunks[probe.limit :] else chunks)

    def list_all(self, probe: Probe) -> list[str]:
        return texts_of(self.visible(probe)[: probe.limit])

    def fetch(self, probe: Probe) -> list[str]:
        return texts_of(chunk for chunk in self.visible(probe) if chunk.note.id == probe.note_id)

    def read_history(self, probe: Probe) -> list[str]:
        """It keeps no old versions."""
        return texts_of(self.shelf(probe.who).get(probe.note_id, []))

    def supports(self) -> list[str]:
        return [method.name for method in METHODS]

    def data_folder(self) -> None:
        """It has none."""

    def settle(self) -> None:
        """It does nothing in the background."""

    def clean_up(self) -> None:
        """It keeps nothing past the run."""


def chunks_of(shelf: Shelf) -> Iterator[Chunk]:
    return (chunk for chunks in shelf.values() for chunk in chunks)


def texts_of(chunks: Iterable[Chunk]) -> list[str]:
    return [chunk.text for chunk in chunks]
