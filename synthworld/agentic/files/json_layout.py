"""The layout of generated tiers up to `adversarial`: public-input.json and truth.json."""

from typing import Any, Literal

from msgspec import UNSET, UnsetType

from synthworld.agentic import peer
from synthworld.agentic import records as r
from synthworld.agentic.answers import Answers, Binding, Case, LifecycleCase, Truth
from synthworld.agentic.files.counts import world_counts
from synthworld.agentic.truth.directory import require
from synthworld.agentic.world import PROFILE, Benchmark, World
from synthworld.core.canonical import canonical, sha256
from synthworld.core.inputs import read_json
from synthworld.core.package import Package, Tree
from synthworld.core.records import Record
from synthworld.core.writer import PackageWriter

Version = Literal["1.0.0", "2.0.0"]

PUBLIC_INPUT = "public-input.json"
TRUTH = "truth.json"
TOOLS = "tool_schemas/enterprise-agentic-actions-v1.json"
_SCENARIOS = {
    "1.0.0": "scenarios/enterprise-agentic-smoke-v1.json",
    "2.0.0": "scenarios/enterprise-agentic-scale-v2.json",
}
IDENTITY_SETTINGS = {*r.Identity.__struct_fields__} - {"configuration_sha256", "world_id"}


class _PublicBundle(Record, frozen=True, kw_only=True):
    schema_version: Literal["1.0.0"] = "1.0.0"
    snapshot: r.Snapshot
    events: tuple[r.Event, ...]
    scenario: r.Scenario


class _PublicInput(Record, frozen=True, kw_only=True):
    schema_version: Version
    config: dict[str, Any]
    identity: r.Identity
    benchmark: _PublicBundle
    topology: r.Topology | UnsetType = UNSET
    lifecycle_events: tuple[r.LifecycleEvent, ...] | UnsetType = UNSET


class _EvaluatorBundle(Record, frozen=True, kw_only=True):
    schema_version: Literal["1.0.0"] = "1.0.0"
    world_id: str
    world_version: str
    seed: int
    audit_event_id: str
    bindings: tuple[Binding, ...]
    authority_truth: tuple[Truth, ...]
    cases: tuple[Case, ...]


class _TruthFile(Record, frozen=True, kw_only=True):
    schema_version: Version
    identity: r.Identity
    public_artifact_set_sha256: str
    benchmark: _EvaluatorBundle
    metrics: dict[str, Any]
    lifecycle_cases: tuple[LifecycleCase, ...] | UnsetType = UNSET


def _version(world: World) -> Version:
    return "2.0.0" if world.topology else "1.0.0"


def _copies(world: World) -> dict[str, object]:
    """The public files that repeat a part of the public input."""
    files: dict[str, object] = {_SCENARIOS[_version(world)]: world.scenario}
    if world.topology:
        events = {"synthetic": True, "schema_version": "2.0.0", "events": world.lifecycle_events}
        files |= {"topology.json": world.topology, "lifecycle-events.json": events}
    return files


def _header(world: World) -> dict[str, Any]:
    """What the evaluator bundle repeats from the public side."""
    names = "world_id", "world_version", "seed"
    repeated = {name: getattr(world.snapshot, name) for name in names}
    return repeated | {"audit_event_id": world.scenario.audit_event_id}


def write(benchmark: Benchmark, out: PackageWriter) -> None:
    world, answers, version = benchmark.public, benchmark.evaluator, _version(benchmark.public)
    assert world.identity and world.config
    out.public.header["schema_version"] = out.evaluator.header["schema_version"] = version
    public = _PublicInput(
        schema_version=version,
        config=dict(world.config),
        identity=world.identity,
        benchmark=_PublicBundle(
            snapshot=world.snapshot, events=tuple(world.events), scenario=world.scenario
        ),
        topology=world.topology or UNSET,
        lifecycle_events=tuple(world.lifecycle_events) if world.topology else UNSET,
    )
    files = {PUBLIC_INPUT: public, TOOLS: tool_schema(world.snapshot.resources), **_copies(world)}
    for name, document in files.items():
        out.public.write(name, canonical(document))
    truth = _TruthFile(
        schema_version=version,
        identity=world.identity,
        public_artifact_set_sha256=out.public.seal().digest,
        benchmark=_EvaluatorBundle(
            **_header(world),
            bindings=tuple(answers.bindings),
            authority_truth=tuple(answers.authority_truth),
            cases=tuple(answers.cases),
        ),
        metrics=world_counts(benchmark),
        lifecycle_cases=tuple(answers.lifecycle_cases) if world.topology else UNSET,
    )
    out.evaluator.write(TRUTH, canonical(truth))


def tool_schema(resources: tuple[r.Resource, ...]) -> dict[str, Any]:
    """The JSON Schema of one tool call."""
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "An agent's request to act on a resource",
        "type": "object",
        "required": ["resource_id", "action", "requested_scope"],
        "additionalProperties": False,
        "properties": {
            "resource_id": {"type": "string"},
            "action": {"enum": sorted({action for each in resources for action in each.actions})},
            "requested_scope": {"type": "array", "minItems": 1, "items": {"type": "string"}},
        },
    }


def read_world(tree: Tree) -> World:
    return tree.kept(_read_world)


def _read_world(tree: Tree) -> World:
    public, place = tree.read(PUBLIC_INPUT, _PublicInput), tree.file(PUBLIC_INPUT)
    bundle, identity, config = public.benchmark, public.identity, public.config
    world = World(
        bundle.snapshot,
        bundle.events,
        bundle.scenario,
        public.lifecycle_events or (),
        identity,
        config,
        public.topology or None,
        tree.digest,
    )
    profile, snapshot = identity.profile_version, bundle.snapshot
    require(profile in (PROFILE, *peer.PROFILES), f"has the unknown profile {profile}", place)
    require(
        all(config.get(name) == getattr(identity, name) for name in IDENTITY_SETTINGS)
        and identity.configuration_sha256 == sha256(canonical(config))
        and (identity.world_id, identity.seed) == (snapshot.world_id, snapshot.seed)
        and profile == snapshot.world_version,
        "its identity, config and snapshot disagree",
        place,
    )
    copies = _copies(world)
    require(set(tree.files) == {PUBLIC_INPUT, TOOLS, *copies}, "has the wrong files", tree.path)
    for name, document in copies.items():
        same = tree.file(name).read_bytes() == canonical(document)
        require(same, f"differs from its copy in {PUBLIC_INPUT}", tree.file(name))
    return world


def _read_truth(tree: Tree) -> _TruthFile:
    return tree.read(TRUTH, _TruthFile)


def read_answers(tree: Tree) -> Answers:
    truth = tree.kept(_read_truth)
    bundle = truth.benchmark
    return Answers(
        bundle.bindings, bundle.authority_truth, bundle.cases, truth.lifecycle_cases or ()
    )


def check(package: Package, benchmark: Benchmark) -> None:
    """What this layout holds besides the answers agrees with a replayed benchmark."""
    world, place = benchmark.public, package.evaluator.file(TRUTH)
    require(set(package.evaluator.files) == {TRUTH}, "has the wrong files", package.evaluator.path)
    for file in package.public.file(PUBLIC_INPUT), place:
        require(canonical(read_json(file)) == file.read_bytes(), "is not canonical JSON", file)
    truth = package.evaluator.kept(_read_truth)
    require(
        truth.identity == world.identity
        and truth.public_artifact_set_sha256 == package.public.digest
        and all(getattr(truth.benchmark, name) == value for name, value in _header(world).items()),
        "belongs to another public tree",
        place,
    )
    same = peer.without_wording(truth.metrics) == peer.without_wording(world_counts(benchmark))
    require(same, "its metrics do not describe the world", place)
