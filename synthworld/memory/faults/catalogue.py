"""The catalogue. Each faulty store in it replaces a method of the sound one."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any

from synthworld.memory.records import Event, Probe, method_of
from synthworld.memory.store import Chunk, Store, chunks_of
from synthworld.scoring.faults import Catalogue

FAULTS = Catalogue[type[Store]]()
fault = FAULTS.fault

CHANGES = "remember", "correct", "forget", "forget_user", "share", "set_groups", "set_time"


class Watching(Store):
    """Sees each change before it is made."""

    def __init__(self) -> None:
        super().__init__()
        for name in CHANGES:
            setattr(self, name, partial(self._change, getattr(self, name)))

    def _change(self, method: Callable[[Any], None], event: Event) -> None:
        self.notice(event)
        method(event)

    def notice(self, event: Event) -> None:
        raise NotImplementedError


class Caching(Watching):
    """Repeats the answers of one `way` until any change but one of the `overlooked` methods."""

    overlooked: tuple[str, ...] = ()
    keyed_by: tuple[str, ...] = "tenant", "user", "agent", "query", "note_id"
    way = "recall"

    def __init__(self) -> None:
        super().__init__()
        self.cache: dict[Any, list[str]] = {}
        setattr(self, self.way, partial(self._cached, getattr(self, self.way)))

    def notice(self, event: Event) -> None:
        if method_of(event) not in self.overlooked:
            self.cache.clear()

    def _cached(self, read: Callable[[Probe], list[str]], probe: Probe) -> list[str]:
        if (key := attrgetter(*self.keyed_by)(probe)) not in self.cache:
            self.cache[key] = read(probe)
        return self.cache[key]


def everything(store: Store) -> list[Chunk]:
    return [chunk for shelf in store.all_shelves() for chunk in chunks_of(shelf)]
