"""Working on a large world one part at a time, in several processes.

Each part is an ordinary small `World` that ends with the audit. The parts give what the whole
gives if they follow each other in time and share no name, and both are checked here. If either
fails, or anything is wrong in a part, the caller starts again on the whole world. So a part never
decides that a package is invalid, and never words an error.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from synthworld.agentic.files import jsonl_layout as layout
from synthworld.agentic.files.cutting import Part, cut
from synthworld.agentic.files.scenario_lines import ScenarioLines
from synthworld.agentic.records import AuditPerformed, Event, Snapshot
from synthworld.agentic.truth.directory import Directory
from synthworld.agentic.truth.independence import names_in, subject_of
from synthworld.agentic.world import World, has_own_rules
from synthworld.core.gc_pause import uncollected
from synthworld.core.package import Tree
from synthworld.core.parallel import ordered_map
from synthworld.core.progress import track
from synthworld.core.repeats import Repeats

R = TypeVar("R")


class NotInParts(Exception):
    """The world must be taken whole. Whatever its parts gave so far is void."""


def map_parts(
    work: Callable[[World, Part], R], doing: str, public: Tree, evaluator: Tree | None = None
) -> Iterator[R]:
    """What `work` gives for each part, in order. `NotInParts` can come even after the last."""
    try:
        cuts = cut(public, evaluator)
    except (ValueError, RecursionError):
        raise NotInParts from None
    worker = _Worker(work, public, cuts.scenario, cuts.audit)
    events, changes = _Order(strictly=True), _Order(strictly=False)
    with closing(ordered_map(worker, cuts.parts, public.workers)) as results, Repeats() as repeats:
        for done in track(results, doing, len(cuts.parts)):
            if done is None:
                raise NotInParts
            events.follow(done.events)
            changes.follow(done.changes)
            repeats.add(done.names)
            yield done.result
        events.follow([_Mark(cuts.audit.event_index, cuts.audit.occurred_at)])
        repeats.add([cuts.audit.id])
        if repeats.suspected():
            raise NotInParts


class _Mark(NamedTuple):
    """An event's place in its file's order."""

    number: int
    at: datetime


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


def _ends(rows: list[Any], number: str) -> list[_Mark]:
    """The first and the last of a part's events, if it has any."""
    times = [row.occurred_at for row in rows]
    if times != sorted(times):
        raise ValueError("the events are out of order")
    return [_Mark(getattr(row, number), row.occurred_at) for row in rows[:1] + rows[-1:]]


@dataclass(frozen=True)
class _Done(Generic[R]):
    result: R
    names: list[str]
    events: list[_Mark]
    changes: list[_Mark]


class _Common:
    """What organisation.json holds for all parts, checked once. Each part takes what it names."""

    def __init__(self, public: Tree) -> None:
        whole = public.read(layout.ORGANISATION, Snapshot)
        self._whole = replace(whole, principals=(), agents=(), resources=())
        if not has_own_rules(whole):
            raise ValueError("only our own rules are known to keep parts apart")
        self._directory = Directory(self._whole)
        self._evidence: defaultdict[str, list[str]] = defaultdict(list)
        for label in whole.initial_evidence_refs:
            self._evidence[subject_of(label)].append(label)

    def snapshot(self, lists: dict[str, Any], names: set[str]) -> Snapshot:
        known, departments = self._directory, {each.department_id for each in lists["principals"]}
        return replace(
            self._whole,
            organisations=_named(known.organisations, names),
            departments=_named(known.departments, departments),
            policies=_named(known.policies, names),
            initial_evidence_refs=tuple(chain.from_iterable(_named(self._evidence, names))),
            **lists,
        )


def _named(index: dict[str, R], names: set[str]) -> tuple[R, ...]:
    return tuple(index[name] for name in sorted(filter(index.__contains__, names)))


@dataclass(frozen=True)
class _Worker(Generic[R]):
    work: Callable[[World, Part], R]
    public: Tree
    scenario: ScenarioLines
    audit: Event

    @cached_property
    def common(self) -> _Common:
        return _Common(self.public)

    @uncollected()
    def __call__(self, part: Part) -> _Done[R] | None:
        try:
            return self._done(part)
        except (ValueError, RecursionError):
            return None

    def _done(self, part: Part) -> _Done[R]:
        common = self.common
        lists = {table.name: tuple(part.rows(table)) for table in layout.SNAPSHOT_LISTS}
        events, changes = part.rows(layout.EVENTS), part.rows(layout.LIFECYCLE)
        if not events or AuditPerformed in {type(event.payload) for event in events}:
            raise ValueError("the only audit must come after all parts")
        names = names_in(chain.from_iterable(lists.values()), events, changes)
        world = World(
            common.snapshot(lists, names),
            [*events, replace(self.audit, event_index=events[-1].event_index + 1)],
            replace(self.scenario.heading, action_event_ids=self.scenario.ids_in(part.action_ids)),
            changes,
            earlier=(events[0].event_index - 1, changes[0].sequence_index - 1 if changes else 0),
        )
        ends = _ends(events, "event_index"), _ends(changes, "sequence_index")
        return _Done(self.work(world, part), list(names), *ends)
