"""Guessing where the files of a large world can be cut into parts that have nothing in common.

A part is a run of organisations whose records lie together in every file, as in a block of
`stress`. Nothing here is trusted: `parts` checks each guess.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import TypeVar

import msgspec

from synthworld.agentic.files import jsonl_layout as layout
from synthworld.agentic.files.scenario_lines import ScenarioLines
from synthworld.agentic.records import AuditPerformed, Event, LifecycleEvent
from synthworld.core.lines import Cutter, Lines
from synthworld.core.package import Tree
from synthworld.core.records import Record
from synthworld.core.tables import Table

R = TypeVar("R", bound=Record)

MIN_PART_BYTES = 1 << 16
"""Of principals. Smaller parts would cost more than they save."""
_EVENTS = layout.EVENTS.name
_ORGANISATION = re.compile(rb'"organisation_id":"[^"]+"')
"""Among events, only the spawning of a runtime has one. A block starts with that."""


class NotInParts(Exception):
    """The world must be taken whole. Whatever its parts gave so far is void."""


@contextmanager
def or_whole() -> Iterator[None]:
    """A file that is not as expected is no error here. Reading it whole shows whether it is one."""
    try:
        yield
    except (ValueError, RecursionError):
        raise NotInParts from None


@dataclass(frozen=True)
class Part:
    lines: dict[str, Lines]
    """By the name of the table."""
    action_ids: Lines

    def rows(self, table: Table[R]) -> list[R]:
        return self.lines[table.name].records(table.record) if table.name in self.lines else []


class Cuts:
    """Every line of the files is in exactly one part, except the audit, which ends each of them.

    The long files are cut while the parts are iterated, so that work can start at once. Either
    step raises NotInParts for a world that does not look like several parts.
    """

    @or_whole()
    def __init__(self, public: Tree, evaluator: Tree | None = None) -> None:
        files = {table.name: public.file(table.file) for table in layout.SNAPSHOT_LISTS}
        self._extents = {name: _extents(Lines.of(path)) for name, path in files.items()}
        self._runs = _runs(self._extents["principals"])
        if len(self._runs) < 2:
            raise ValueError("the world is one part")
        if layout.LIFECYCLE.file in public.files:
            files[layout.LIFECYCLE.name] = public.file(layout.LIFECYCLE.file)
        self._answers = [table.name for table in layout.ANSWERS if evaluator]
        if evaluator:
            files |= {table.name: evaluator.file(table.file) for table in layout.ANSWERS}
        self._lines = {name: Lines.of(path) for name, path in files.items()}
        self._lines[_EVENTS], self.audit = _before_audit(public.file(layout.EVENTS.file))
        self.scenario = ScenarioLines.of(public.file(layout.scenario_file(public)))

    def __len__(self) -> int:
        return len(self._runs)

    def __iter__(self) -> Iterator[Part]:
        files = {name: Cutter(lines) for name, lines in self._lines.items()}
        ids = Cutter(self.scenario.ids)
        for run in self._runs[1:]:
            yield self._part_before(run, files, ids)
        yield Part({name: file.rest for name, file in files.items()}, ids.rest)

    @or_whole()
    def _part_before(self, run: set[bytes], files: dict[str, Cutter], ids: Cutter) -> Part:
        lines = {
            name: files[name].up_to(min(extents[each][0] for each in run if each in extents))
            for name, extents in self._extents.items()
        }
        events = files[_EVENTS]
        lines[_EVENTS] = events.up_to(_first_of(run, events.rest))
        if changes := files.get(layout.LIFECYCLE.name):
            start = _first_event(events.rest, b"{").occurred_at
            lines[layout.LIFECYCLE.name] = changes.up_to(_first_since(start, changes.rest))
        action = _first_event(events.rest, b'"action_attempted"')
        action_ids = ids.up_to(ids.rest.find(msgspec.json.encode(action.id)).start)
        actions = action_ids.count()
        return Part(lines | {name: files[name].take(actions) for name in self._answers}, action_ids)


def _before_audit(path: Path) -> tuple[Lines, Event]:
    size = path.stat().st_size
    end, events = Lines(path, max(0, size - 4096), size), Cutter(Lines.of(path))
    before = events.up_to(end.start + end.read().rindex(b"\n", 0, -1) + 1)
    [audit] = events.rest.records(Event)
    if type(audit.payload) is not AuditPerformed:
        raise ValueError("the audit is not the last event")
    return before, audit


_Extents = dict[bytes, tuple[int, int]]
"""The offsets of the first and the last line of each organisation."""


def _extents(lines: Lines) -> _Extents:
    found: _Extents = {}
    for offset, block in lines.blocks():
        for name in set(_ORGANISATION.findall(block)):
            first = offset + block.rfind(b"\n", 0, block.find(name)) + 1
            last = offset + block.rfind(b"\n", 0, block.rfind(name)) + 1
            found[name] = found[name][0] if name in found else first, last
    return found


def _runs(extents: _Extents) -> list[set[bytes]]:
    """The organisations in order, together where their lines are mixed or few."""
    runs: list[set[bytes]] = []
    reached = -1
    for name, (first, last) in sorted(extents.items(), key=lambda item: item[1]):
        if first > reached:
            runs.append(set())
            reached = first + MIN_PART_BYTES
        runs[-1].add(name)
        reached = max(reached, last)
    return runs


def _first_of(run: set[bytes], events: Lines) -> int:
    for offset, block in events.blocks():
        for found in _ORGANISATION.finditer(block):
            if found[0] in run:
                return offset + block.rfind(b"\n", 0, found.start()) + 1
    raise ValueError("these organisations have no runtime")


def _first_event(events: Lines, holding: bytes) -> Event:
    return events.find(holding).records(Event)[0]


def _first_since(time: datetime, changes: Lines) -> int:
    decode = msgspec.json.Decoder(LifecycleEvent).decode
    for offset, block in changes.blocks():
        lines = BytesIO(block).readlines()
        earlier = bisect_left(lines, time, key=lambda line: decode(line).occurred_at)
        if earlier < len(lines):
            return offset + sum(map(len, lines[:earlier]))
    return changes.stop
