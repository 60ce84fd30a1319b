"""Validating and scoring a trace against a package."""

from collections.abc import Collection
from pathlib import Path

from synthworld.agentic.files.loading import load_action_ids, load_answers, stream_world
from synthworld.agentic.task.batches import scores_in_batches
from synthworld.agentic.task.metrics import Scores
from synthworld.agentic.task.trace import observations, validate_trace
from synthworld.core.package import Package, Tree, row_count
from synthworld.core.progress import track
from synthworld.core.report import Report, Validation
from synthworld.scoring.reports import report


def validate(public: Tree, trace: Path) -> Validation:
    return validate_trace(public, trace, load_action_ids(public))


def _scores(package: Package, trace: Path, owed: Collection[str]) -> Scores:
    if scores := scores_in_batches(package, trace, owed):
        return scores
    ids, scores = load_action_ids(package.public), Scores(owed, package.of_peer)
    rows = track(observations(package.public, trace, ids), "Scoring", len(ids))
    for answer, row in zip(load_answers(package.evaluator), rows, strict=True):
        scores.add(*answer, row)
    return scores


def score(package: Package, trace: Path) -> Report:
    scores = _scores(package, trace, ())
    if owed := scores.unanswered_fields():  # only the whole trace shows which fields it reports
        scores = _scores(package, trace, owed)
    world = stream_world(package.public)
    snapshot, scenario = world.snapshot, world.scenario
    manifest = package.public.manifest
    assert manifest is not None
    generated = f"sha256-generated-enterprise-agentic-v{manifest.schema_version[0]}"
    return report(
        package,
        scores.metrics(),
        scores.wrong_cases(),
        slices=tuple(scores.slices()),
        task="agentic_authority",
        rules_tested=scenario.rules_tested or (),
        rules_left_out=scenario.rules_left_out or (),
        seed=snapshot.seed,
        persona_count=row_count(snapshot.principals),
        benchmark_version=snapshot.world_version,
        checksum_scheme="sha256-artifact-set-v1" if manifest.fixture else generated,
    )
