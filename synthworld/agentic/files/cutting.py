"""Guessing where the files of a large world can be cut into parts that have nothing in common.

A part is a run of organisations whose records lie together in every file, as in a block of
`stress`. Nothing here is trusted: `parts` checks each guess.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO
from typing import TypeVar

import msgspec

from synthworld.agentic.files import jsonl_layout as layout
from synthworld.agentic.files.scenario_lines import ScenarioLines
from synthworld.agentic.records import AuditPerformed, Event, LifecycleEvent
from synthworld.core.lines import Lines
from synthworld.core.package import Tree
from synthworld.core.records import Record
from synthworld.core.tables import Table

R = TypeVar("R", bound=Record)

MIN_PART_BYTES = 1 << 20
"""Of events. Smaller parts would cost more than they save."""
_ORGANISATION = re.compile(rb'"organisation_id":"[^"]+"')
"""Among events, only the spawning of a runtime has one. A block starts with that."""


@dataclass(frozen=True)
class Part:
    lines: dict[str, Lines]
    """By the name of the table."""
    action_ids: Lines

    def rows(self, table: Table[R]) -> list[R]:
        return self.lines[table.name].records(table.record) if table.name in self.lines else []


@dataclass(frozen=True)
class Cuts:
    """Every line of the files is in exactly one part, except the audit, which ends each of them."""

    parts: list[Part]
    scenario: ScenarioLines
    audit: Event


def cut(public: Tree, evaluator: Tree | None) -> Cuts:
    """Raises ValueError or RecursionError for a world that does not look like several parts."""
    events, audit = _before_audit(Lines.of(public.file(layout.EVENTS.file)))
    lists = {table.name: Lines.of(public.file(table.file)) for table in layout.SNAPSHOT_LISTS}
    extents = {name: _extents(lines) for name, lines in lists.items()}
    runs, starts = _large_enough(_runs(extents["principals"]), _extents(events))
    pieces = {name: lines.cut_at(_starts(runs, extents[name])) for name, lines in lists.items()}
    pieces[layout.EVENTS.name] = events.cut_at(starts)
    later = pieces[layout.EVENTS.name][1:]
    if layout.LIFECYCLE.file in public.files:
        changes = Lines.of(public.file(layout.LIFECYCLE.file))
        times = [_first_event(piece, b"{").occurred_at for piece in later]
        pieces[layout.LIFECYCLE.name] = changes.cut_at(_starts_by_time(changes, times))
    scenario = ScenarioLines.of(public.file(layout.scenario_file(public)))
    action_ids = scenario.ids.cut_at(_starts_by_action(scenario.ids, later))
    if evaluator:
        counts = [piece.count() for piece in action_ids[:-1]]
        for table in layout.ANSWERS:
            pieces[table.name] = Lines.of(evaluator.file(table.file)).cut_after(counts)
    parts = [
        Part({name: each[position] for name, each in pieces.items()}, ids)
        for position, ids in enumerate(action_ids)
    ]
    return Cuts(parts, scenario, audit)


def _before_audit(events: Lines) -> tuple[Lines, Event]:
    end = events.since(max(0, events.stop - 4096)).read()
    before, last = events.cut_at([events.stop - len(end) + end.rindex(b"\n", 0, -1) + 1])
    [audit] = last.records(Event)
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


def _runs(extents: _Extents) -> list[list[bytes]]:
    """The organisations in order, together where their lines are mixed."""
    runs: list[list[bytes]] = []
    reached = -1
    for name, (first, last) in sorted(extents.items(), key=lambda item: item[1]):
        if first > reached:
            runs.append([])
        runs[-1].append(name)
        reached = max(reached, last)
    return runs


def _starts(runs: Sequence[Sequence[bytes]], extents: _Extents) -> list[int]:
    return [min(extents[name][0] for name in run if name in extents) for run in runs]


def _large_enough(runs: list[list[bytes]], events: _Extents) -> tuple[list[list[bytes]], list[int]]:
    """The runs that start a part after the first, and where their events start."""
    chosen, starts = [], [0]
    for run, start in zip(runs[1:], _starts(runs[1:], events), strict=True):
        if start - starts[-1] >= MIN_PART_BYTES:
            chosen.append(run)
            starts.append(start)
    if not chosen:
        raise ValueError("the world is one part")
    return chosen, starts[1:]


def _first_event(events: Lines, holding: bytes) -> Event:
    return events.find(holding).records(Event)[0]


def _starts_by_time(changes: Lines, times: Sequence[datetime]) -> list[int]:
    decode = msgspec.json.Decoder(LifecycleEvent).decode
    starts: list[int] = []
    for offset, block in changes.blocks():
        for line in BytesIO(block):
            now = decode(line).occurred_at
            while len(starts) < len(times) and times[len(starts)] <= now:
                starts.append(offset)
            offset += len(line)
    return starts + [changes.stop] * (len(times) - len(starts))


def _starts_by_action(ids: Lines, parts: Sequence[Lines]) -> Iterator[int]:
    for events in parts:
        first = _first_event(events, b'"action_attempted"')
        ids = ids.since(ids.find(msgspec.json.encode(first.id)).start)
        yield ids.start
