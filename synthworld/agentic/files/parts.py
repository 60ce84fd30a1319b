"""Working on a large world one part at a time, in several processes.

The parts give what the whole gives if they follow each other in time and share no name, and both
are checked here. If either fails, or anything is wrong in a part, the caller starts again on the
whole world. So a part never decides that a package is invalid, and never words an error.
"""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from synthworld.agentic.files.cutting import Cuts, NotInParts, Part, or_whole
from synthworld.agentic.files.part_worlds import PartReader
from synthworld.agentic.world import World
from synthworld.core.gc_pause import uncollected
from synthworld.core.package import Tree
from synthworld.core.parallel import ordered_map
from synthworld.core.progress import track
from synthworld.core.repeats import Repeats

R = TypeVar("R")


def map_parts(
    work: Callable[[World, Part], R], doing: str, public: Tree, evaluator: Tree | None = None
) -> Iterator[R]:
    """What `work` gives for each part, in order. `NotInParts` can come even after the last."""
    cuts = Cuts(public, evaluator)
    reader = PartReader(public, cuts.scenario, cuts.audit)
    results = ordered_map(partial(_done, work, reader), cuts, public.workers)
    events, changes = _Order(strictly=True), _Order(strictly=False)
    with closing(results), Repeats() as repeats:
        for done in track(results, doing, len(cuts)):
            events.follow(done.events)
            changes.follow(done.changes)
            repeats.add(done.names)
            yield done.result
        events.follow(_ends([cuts.audit], "event_index"))
        if repeats.suspected():
            raise NotInParts


class _Mark(NamedTuple):
    """An event's place in its file's order."""

    number: int
    at: datetime


@dataclass(frozen=True)
class _Done(Generic[R]):
    result: R
    names: list[str]
    events: list[_Mark]
    changes: list[_Mark]


@uncollected()
@or_whole()
def _done(work: Callable[[World, Part], R], reader: PartReader, part: Part) -> _Done[R]:
    read = reader.read(part)
    ends = _ends(read.events, "event_index"), _ends(read.changes, "sequence_index")
    return _Done(work(read.world, part), list(read.names), *ends)


def _ends(rows: list[Any], number: str) -> list[_Mark]:
    """The first and the last of a part's events, if it has any."""
    times = [row.occurred_at for row in rows]
    if times != sorted(times):
        raise NotInParts
    return [_Mark(getattr(row, number), row.occurred_at) for row in rows[:1] + rows[-1:]]


class _Order:
    """Checks that each part's events take up the numbers and times of the part before."""

    def __init__(self, strictly: bool) -> None:
        self._strictly = strictly
        self._last: _Mark | None = None

    def follow(self, ends: list[_Mark]) -> None:
        if not ends:
            return
        first, last = ends[0], self._last
        is_early = last and (first.at <= last.at if self._strictly else first.at < last.at)
        if is_early or first.number != (last.number if last else 0) + 1:
            raise NotInParts
        self._last = ends[-1]
