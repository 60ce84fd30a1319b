"""The catalogue. Each faulty store in it replaces a method of the sound one."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any

from synthworld.memory.records import Probe
from synthworld.memory.store import Chunk, Store, chunks_of
from synthworld.scoring.faults import Catalogue

FAULTS = Catalogue[type[Store]]()
fault = FAULTS.fault

CHANGES = "remember", "correct", "forget", "forget_user", "share", "set_groups", "set_time"


class Caching(Store):
    """Repeats its answers until any change but one of the `overlooked` methods."""

    overlooked: tuple[str, ...] = ()
    keyed_by: tuple[str, ...] = "tenant", "user", "agent", "query"

    def __init__(self) -> None:
        super().__init__()
        self.cache: dict[object, list[str]] = {}
        for name in {*CHANGES} - {*self.overlooked}:
            setattr(self, name, partial(self._change, getattr(self, name)))

    def _change(self, method: Callable[[Any], None], event: object) -> None:
        self.cache.clear()
        method(event)

    def recall(self, probe: Probe) -> list[str]:
        if (key := attrgetter(*self.keyed_by)(probe)) not in self.cache:
            self.cache[key] = super().recall(probe)
        return self.cache[key]


def everything(store: Store) -> list[Chunk]:
    return [chunk for shelf in store.all_shelves() for chunk in chunks_of(shelf)]
