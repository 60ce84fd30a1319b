"""The layout of Asteria, of `stress` and of users' own worlds: a JSON lines file for each list."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from msgspec import to_builtins
from msgspec.structs import force_setattr, replace

from synthworld.agentic import records as r
from synthworld.agentic.answers import Answers, Binding, Case, Truth
from synthworld.agentic.files.scenario_lines import ScenarioLines
from synthworld.agentic.truth.directory import require
from synthworld.agentic.world import Benchmark, World
from synthworld.core.canonical import canonical, indented
from synthworld.core.package import Rows, Tree
from synthworld.core.records import Record
from synthworld.core.tables import Table
from synthworld.core.writer import PackageWriter

T = TypeVar("T")

ORGANISATION = "organisation.json"
_BINDING_LIST = "canonical_bindings.json"

EVENTS = Table(
    "events",
    "public",
    r.Event,
    description="Grants, actions and the audit, in replay order.",
    file_stem="public_events",
)
LIFECYCLE = Table(
    "lifecycle_events", "public", r.LifecycleEvent, description="Changes of status, in order."
)
SNAPSHOT_LISTS: tuple[Table[Any], ...] = (
    Table("principals", "public", r.Principal, description="People, accounts and workloads."),
    Table(
        "agents", "public", r.Agent, description="Logical agents, with their owners and parents."
    ),
    Table("resources", "public", r.Resource, description="What agents act on."),
)
TRUTH = Table(
    "authority_truth",
    "evaluator",
    Truth,
    description="Each action's verdicts, reasons, chain and evidence.",
)
BINDINGS = Table(
    "bindings",
    "evaluator",
    Binding,
    description="Who really made each action.",
    file_stem="canonical_bindings",
)
CASES = Table("cases", "evaluator", Case, description="What each action tests, and its twin.")
ANSWERS: tuple[Table[Any], ...] = BINDINGS, TRUTH, CASES

_COPIES = {
    "runtimes.jsonl": "runtime",
    "public_credentials.jsonl": "credential",
    "public_delegations.jsonl": "delegation",
}
_EVIDENCE = "required_evidence_refs", "reconstructable_at_audit"
_REASONS = "failure_reasons_at_action", "failure_reasons_at_audit"
_COLUMNS = {
    "expected_decisions.jsonl": ("decision_at_action", "decision_at_audit", *_REASONS),
    "expected_side_effects.jsonl": ("expected_side_effect",),
    "expected_provenance.jsonl": ("delegation_chain_ids", *_EVIDENCE),
    "evidence_epochs.jsonl": ("action_event_index", "audit_event_id", *_EVIDENCE),
}


class _BindingList(Record, frozen=True, kw_only=True):
    schema_version: Literal["1.0.0"] = "1.0.0"
    bindings: tuple[Binding, ...]


def write_documents(
    out: PackageWriter, snapshot: r.Snapshot, scenario: r.Scenario, name: str, tools: object
) -> None:
    """The files that are not lists: the rest of the snapshot, the scenario and its tools."""
    rest = to_builtins(replace(snapshot, principals=(), agents=(), resources=()))
    for table in SNAPSHOT_LISTS:
        del rest[table.name]
    out.public.write(ORGANISATION, indented(rest, sort=True))
    out.public.write(f"scenarios/{name}.json", indented(scenario))
    for path in scenario.tool_schema_paths:
        out.public.write(path, indented(tools, sort=True))


def write_readable(benchmark: Benchmark, out: PackageWriter, name: str, tools: object) -> None:
    """A small world, with the copies and extracts that make it easy to read with `jq`."""
    world, answers, snapshot = benchmark.public, benchmark.evaluator, benchmark.public.snapshot
    identity = {key: getattr(snapshot, key) for key in ("world_id", "world_version", "seed")}
    out.public.header["fixture"] = identity
    out.evaluator.header["fixture"] = {"checksum_scheme": "sha256-artifact-set-v1"}
    write_documents(out, snapshot, world.scenario, name, tools)
    for table in SNAPSHOT_LISTS:
        table.write(out, getattr(snapshot, table.name))
    EVENTS.write(out, world.events)
    if changes := list(world.lifecycle_events):
        LIFECYCLE.write(out, changes)
    for file, field in _COPIES.items():
        made = (getattr(event.payload, field, None) for event in world.events)
        out.public.write_rows(file, filter(None, made))
    bindings = _BindingList(bindings=tuple(answers.bindings))
    out.evaluator.write(_BINDING_LIST, indented(bindings, sort=True))
    TRUTH.write(out, answers.authority_truth)
    CASES.write(out, answers.cases)
    for event, truth in zip(world.actions(), answers.authority_truth, strict=True):
        row = to_builtins(truth)
        row |= {"action_event_index": event.event_index}
        row |= {"audit_event_id": world.scenario.audit_event_id}
        for file, columns in _COLUMNS.items():
            extract = {column: row[column] for column in ("action_event_id", *columns)}
            out.evaluator.write(file, canonical(extract))


def scenario_file(tree: Tree) -> str:
    names = [name for name in tree.files if name.startswith("scenarios/")]
    require(len(names) == 1, "must hold exactly one scenario", tree.path)
    return names[0]


def read_scenario(tree: Tree) -> r.Scenario:
    return tree.read(scenario_file(tree), r.Scenario)


def read_world(tree: Tree) -> World:
    pool = _Pool()
    lists = {
        table.name: tuple(pool.share(row, _OWNED) for row in table.rows(tree))
        for table in SNAPSHOT_LISTS
    }
    return World(
        replace(tree.read(ORGANISATION, r.Snapshot), **lists),
        _Events(tree.file(EVENTS.file), r.Event, pool),
        read_scenario(tree),
        LIFECYCLE.rows(tree) if LIFECYCLE.file in tree.files else (),
        digest=tree.digest,
    )


def _scenario_heading(tree: Tree) -> r.Scenario:
    try:
        return ScenarioLines.of(tree.file(scenario_file(tree))).heading
    except (ValueError, RecursionError):
        return replace(read_scenario(tree), action_event_ids=())


def stream_world(tree: Tree) -> World:
    lists = {table.name: table.rows(tree) for table in SNAPSHOT_LISTS}
    return World(
        replace(tree.read(ORGANISATION, r.Snapshot), **lists),
        EVENTS.rows(tree),
        _scenario_heading(tree),
        LIFECYCLE.rows(tree) if LIFECYCLE.file in tree.files else (),
        digest=tree.digest,
    )


def read_answers(tree: Tree) -> Answers:
    bindings: Iterable[Binding] = (
        BINDINGS.rows(tree)
        if BINDINGS.file in tree.files
        else tree.read(_BINDING_LIST, _BindingList).bindings
    )
    return Answers(bindings, TRUTH.rows(tree), CASES.rows(tree))


_OWNED = "organisation_id", "owner_principal_id"
_GRANTED = "originating_principal_id", "delegator_principal_id", "grantee_agent_id"


class _Pool(dict[Any, Any]):
    """Makes equal values share one object, since replay keeps every grant and most repeat."""

    def share(self, record: T, fields: Iterable[str]) -> T:
        for field in fields:
            value = getattr(record, field)
            if value not in self and isinstance(value, tuple):
                value = tuple([self.setdefault(item, item) for item in value])
            force_setattr(record, field, self.setdefault(value, value))  # type: ignore[arg-type]
        return record


@dataclass(frozen=True)
class _Events(Rows[r.Event]):
    pool: _Pool

    def __iter__(self) -> Iterator[r.Event]:
        for event in super().__iter__():
            if type(payload := event.payload) is r.DelegationGranted:
                grant = self.pool.share(payload.delegation, (*_GRANTED, "policy_version"))
                self.pool.share(grant.capability, ("resource_ids", "actions", "scopes", "purpose"))
            yield event
