"""Scoring predicted clusters, or scored pairs."""

from pathlib import Path
from typing import Any

from synthworld.core.package import Package
from synthworld.core.report import Report
from synthworld.entity_resolution import submissions
from synthworld.entity_resolution.flat import is_hard
from synthworld.entity_resolution.slices import sliced
from synthworld.scoring import clusters, pairs
from synthworld.scoring.clusters import Overlap
from synthworld.scoring.reports import report
from synthworld.worlds.population import memberships
from synthworld.worlds.population.peer import report_keys


def score(package: Package, path: Path, threshold: float | None = None) -> Report:
    linked = submissions.accepted(package.public, path, threshold)
    true = memberships.answers(package).people
    overlap = Overlap.of(linked.clusters, true)
    metrics, further = overlap.metrics("bcubed", package.of_peer), dict[str, Any]()
    if is_hard(package.public):
        metrics += overlap.by_person()
    if linked.scored is not None:
        of_pairs, further = pairs.judged(linked.scored, true, linked.threshold)
        metrics += of_pairs
    found = sliced(package, overlap)
    return report(
        package,
        metrics,
        clusters.wrong_cases(overlap, "bcubed", found.merges, found.splits),
        persona_count=overlap.entity_count,
        slices=found.slices,
        **further,
        **report_keys(package, "entity_resolution", "benchmark"),
    )
