"""Scoring predicted clusters of the ambiguous records."""

from pathlib import Path

from synthworld.ambiguity import peer
from synthworld.core.package import Package
from synthworld.core.report import Report
from synthworld.scoring import clusters
from synthworld.scoring.reports import report
from synthworld.worlds.population import memberships
from synthworld.worlds.population.assignments import READER


def score(package: Package, path: Path) -> Report:
    predicted, true = READER.accepted(package.public, path), memberships.entities(package)
    overlap = clusters.Overlap.of(predicted, true)
    metrics = overlap.metrics("b_cubed", package.of_peer)
    wrong = clusters.wrong_cases(overlap, "b_cubed")
    return report(package, metrics, wrong, **peer.membership_keys(package, overlap, metrics))
