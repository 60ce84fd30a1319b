"""The further keys of SynthWorld 0.18's two ambiguity reports, which ours repeat."""

from collections import Counter, defaultdict
from typing import Any

from synthworld.ambiguity.records import Disposition
from synthworld.core.package import Package
from synthworld.core.report import Metric
from synthworld.scoring.clusters import Overlap
from synthworld.worlds.population.peer import report_keys, schema_version_of

LOW_SUPPORT = 3
_SECOND_PACK = {
    "task": "ambiguity_v2_evidence_disposition",
    "pack_floor": 0.1098,
    "floor_digest": "f2c68dd5c7f9ed1d49d63af182ce339c",
}
"""What SynthWorld 0.18 publishes about its second pack. Its reports repeat these constants."""
_UNDEFINED = "no predicted pair, or no true one"

Outcomes = Counter[tuple[str | None, Disposition, Disposition]]
"""Pairs by their scenario, their true disposition and the one that was given."""


def _versions(package: Package, task: str, submission_version: str) -> dict[str, Any]:
    return report_keys(package, task) | {
        "scoring_version": "1.0.0",
        "public_schema_version": schema_version_of(package.public),
        "submission_schema_version": submission_version,
    }


def disposition_keys(package: Package, outcomes: Outcomes, metrics: list[Metric]) -> dict[str, Any]:
    coverage, precision, recall, _, merges, splits, unwarranted = metrics
    second = schema_version_of(package.public) == "2.1.0"
    return {
        **_versions(package, "ambiguity_evidence_disposition", "1.0.0"),
        "disposition_truth_schema_version": schema_version_of(package.evaluator),
        "pair_count": coverage.support,
        "decided_count": precision.support,
        "abstained_count": coverage.support - precision.support,
        "decidable_count": recall.support,
        "correct_decided_count": recall.numerator,
        "false_merges": merges.numerator,
        "false_splits": splits.numerator,
        "unwarranted_decisions": unwarranted.numerator,
        **{metric.name: metric.value for metric in (coverage, precision, recall)},
        **(_SECOND_PACK if second else _scenarios(outcomes)),
    }


def _scenarios(outcomes: Outcomes) -> dict[str, Any]:
    answers: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (scenario, true, given), count in outcomes.items():
        if scenario:
            answers[scenario, true][given] += count
    rows = [
        {
            "synthetic": True,
            "scenario": scenario,
            "expected": expected,
            "support": said.total(),
            "correct": said[expected],
            "predicted": dict(sorted(said.items())),
            "low_support": said.total() < LOW_SUPPORT,
        }
        for (scenario, expected), said in sorted(answers.items())
    ]
    low = [row["scenario"] for row in rows if row["low_support"]]
    return {"scenarios": rows, "low_support_scenarios": low}


def membership_keys(package: Package, overlap: Overlap, metrics: list[Metric]) -> dict[str, Any]:
    right, merged, same = overlap.pair_counts
    return {
        **_versions(package, "ambiguity_membership", "0.1.0"),
        "membership_truth_schema_version": schema_version_of(package.evaluator),
        "record_count": len(overlap.records),
        "predicted_cluster_count": overlap.cluster_count,
        "truth_entity_count": overlap.entity_count,
        "true_positive_pair_count": right,
        "predicted_positive_pair_count": merged,
        "truth_positive_pair_count": same,
        "false_merge_pair_count": merged - right,
        "false_split_pair_count": same - right,
        **_fractions(metrics, overlap),
    }


def _fractions(metrics: list[Metric], overlap: Overlap) -> dict[str, Any]:
    """Each metric again, as the object that SynthWorld 0.18 writes for it."""
    right, predicted, true = overlap.pair_counts
    count, (precise, recalled) = len(overlap.records), overlap.bcubed_sums
    p, r = precise / count, recalled / count
    parts = [
        (right, predicted, "pairs in one predicted cluster"),
        (right, true, "pairs of one person"),
        (2 * right, predicted + true, "predicted pairs and true pairs together"),
        (precise, count, "records"),
        (recalled, count, "records"),
        (2 * p * r, p + r, "B-cubed precision and recall together"),
    ]
    return {
        metric.name: {
            "synthetic": True,
            "value": metric.value,
            "numerator": float(numerator),
            "denominator": float(denominator),
            "denominator_meaning": meaning,
            "undefined_reason": _UNDEFINED if metric.value is None else None,
        }
        for metric, (numerator, denominator, meaning) in zip(metrics, parts, strict=True)
    }
