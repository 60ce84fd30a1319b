"""An agent package as tables of records."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from synthworld.agentic.files import jsonl_layout as layout
from synthworld.agentic.files.loading import load_answers, stream_world
from synthworld.agentic.records import Snapshot
from synthworld.core.package import Package, Tree
from synthworld.core.tables import Table, lists_in


def _in_either_layout(load: Callable[[Tree], object], table: Table[Any]) -> Table[Any]:
    """The table as a list of what `load` gives, since a package may hold it in a JSON file."""
    return replace(table, read=lambda tree: getattr(load(tree), table.name))


def _snapshot(public: Tree) -> Snapshot:
    return stream_world(public).snapshot


def tables() -> tuple[Table[Any], ...]:
    units = {
        "organisations": "The units of isolation.",
        "departments": "Departments of the organisations.",
    }
    return (
        _in_either_layout(stream_world, layout.EVENTS),
        _in_either_layout(stream_world, layout.LIFECYCLE),
        *lists_in(Snapshot, _snapshot, units),
        *(_in_either_layout(_snapshot, table) for table in layout.SNAPSHOT_LISTS),
        *lists_in(Snapshot, _snapshot, {"policies": "The policy versions that exist."}),
        _in_either_layout(load_answers, layout.TRUTH),
        _in_either_layout(load_answers, layout.BINDINGS),
        _in_either_layout(load_answers, layout.CASES),
    )


def secrets(package: Package) -> list[str]:
    """Field names of the truth, and the reasons that no event type or config key shares."""
    fields = ["decision_at_action", "failure_reasons_at", "expected_side_effect", "twin_id"]
    reasons = ["capability_exceeded", "credential_invalid", "no_active_delegation"]
    return [*fields, *reasons, "tenant_mismatch", "originator_left", "agent_offboarded"]
