"""Reading a part of a large world as an ordinary small `World`, which ends with the audit."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar

from msgspec.structs import replace

from synthworld.agentic.files import jsonl_layout as layout
from synthworld.agentic.files.cutting import Part
from synthworld.agentic.files.scenario_lines import ScenarioLines
from synthworld.agentic.records import AuditPerformed, Event, LifecycleEvent, Snapshot
from synthworld.agentic.truth.directory import Directory
from synthworld.agentic.truth.independence import names_in, subject_of
from synthworld.agentic.world import World, has_own_rules
from synthworld.core.package import Tree

T = TypeVar("T")


@dataclass(frozen=True)
class PartWorld:
    world: World
    events: list[Event]
    """Without the audit."""
    changes: list[LifecycleEvent]
    names: set[str]


@dataclass(frozen=True)
class PartReader:
    """It can be sent to another process before its first use."""

    public: Tree
    scenario: ScenarioLines
    audit: Event

    @cached_property
    def _common(self) -> "_Common":
        return _Common(self.public)

    def read(self, part: Part) -> PartWorld:
        """Raises ValueError or RecursionError for lines that make no world."""
        common = self._common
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
        return PartWorld(world, events, changes, names)


class _Common:
    """What organisation.json holds for all parts, checked once. Each part takes what it names."""

    def __init__(self, public: Tree) -> None:
        whole = public.read(layout.ORGANISATION, Snapshot)
        if not has_own_rules(whole):
            raise ValueError("only our own rules are known to keep parts apart")
        self._whole = replace(whole, principals=(), agents=(), resources=())
        self._directory = Directory(self._whole)
        self._evidence: defaultdict[str, list[str]] = defaultdict(list)
        for label in whole.initial_evidence_refs:
            self._evidence[subject_of(label)].append(label)
        self._names = {*self._directory.organisations, *self._directory.policies, *self._evidence}

    def snapshot(self, lists: dict[str, Any], names: set[str]) -> Snapshot:
        known, named = self._directory, names & self._names
        departments = {each.department_id for each in lists["principals"]}
        return replace(
            self._whole,
            organisations=_picked(known.organisations, named),
            departments=_picked(known.departments, departments),
            policies=_picked(known.policies, named),
            initial_evidence_refs=tuple(chain.from_iterable(_picked(self._evidence, named))),
            **lists,
        )


def _picked(index: dict[str, T], names: set[str]) -> tuple[T, ...]:
    return tuple(index[name] for name in sorted(filter(index.__contains__, names)))
