"""Scored pairs, as Splink's `predict()` gives them: reading them, and judging every threshold."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import groupby
from math import fsum
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, ConfigDict, Field, TypeAdapter

from synthworld.core import inputs
from synthworld.core.errors import SynthWorldError
from synthworld.core.report import Metric
from synthworld.scoring import measures
from synthworld.scoring.calibration import calibration_bins
from synthworld.scoring.cells import columns_of_table
from synthworld.scoring.clusters import Labels, pairs
from synthworld.scoring.partition import Partition
from synthworld.scoring.predictions import Form, PredictionRow
from synthworld.scoring.submissions import Submission

DEFAULT_THRESHOLD = 0.5
MAX_POINTS = 1000
"""A longer curve is thinned out evenly, and keeps its best point."""

Pair = tuple[str, str, float]
"""Two records, and the probability that they are of one person."""

_Probability = Annotated[float, Field(ge=0, le=1)]
_PROBABILITIES = TypeAdapter(list[_Probability])
_HEAD_BYTES = 1 << 16
_PAIRS = re.compile(rb'unique[\s_-]+id[\s_-]+[lr]\b|"pairs"\s*:', re.IGNORECASE)


def _no_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("is true or false, and must be a number from 0 to 1")
    return value


class ScoredPair(PredictionRow):
    """Two records, and how likely they are to be of one person. Other fields are ignored."""

    model_config = ConfigDict(extra="ignore")

    form = Form(noun="pair", list_key="pairs")

    unique_id_l: str
    unique_id_r: str
    match_probability: Annotated[_Probability, BeforeValidator(_no_flag)]


def holds_pairs(path: Path) -> bool:
    """By the names in its first rows. What cannot be read is left to a reader to refuse."""
    try:
        with inputs.unpacked(path) as plain, plain.open("rb") as file:
            head = file.read(_HEAD_BYTES)
            if head.startswith(inputs.PARQUET):  # which names its columns at the end
                file.seek(-8, 2)
                footer = int.from_bytes(file.read(4), "little")
                file.seek(max(0, file.tell() - 4 - footer))
                head = file.read(_HEAD_BYTES)
    except (SynthWorldError, OSError):
        return False
    return bool(_PAIRS.search(head))


def gathered(submission: Submission[ScoredPair], ids: Iterable[str]) -> list[Pair]:
    """The pairs, likeliest first. Each is of two of these records, and is given once."""
    known = {id: id for id in ids}  # so that all pairs share one copy of each id
    found = _at_once(submission, known) or _row_by_row(submission, known)
    return sorted(found, key=itemgetter(2), reverse=True)


def _at_once(submission: Submission[ScoredPair], known: dict[str, str]) -> list[Pair] | None:
    """The pairs of a large table, if nothing in it is wrong or needs mending."""
    lefts, rights, scores = columns_of_table(submission.path, ScoredPair) or ((), (), ())
    try:
        ends = map(known.__getitem__, lefts), map(known.__getitem__, rights)
        found = list(zip(*ends, _PROBABILITIES.validate_python(scores), strict=True))
    except (KeyError, TypeError, ValueError):
        return None
    distinct = {(a, b) if a < b else (b, a) for a, b, _ in found if a != b}
    if len(distinct) < len(found) or bool in map(type, scores):
        return None
    submission.row_count = len(found)
    return found


def _row_by_row(submission: Submission[ScoredPair], known: dict[str, str]) -> Iterator[Pair]:
    for row in submission.rows():
        left = submission.known(row.unique_id_l, known, "record")
        right = submission.known(row.unique_id_r, known, "record")
        if left and left == right:
            submission.reject("self_pair", f"record {left} is paired with itself", left)
        elif left and right and submission.is_new(" and ".join(sorted((left, right)))):
            yield known[left], known[right], row.match_probability


def components(scored: Iterable[Pair], ids: Iterable[str], threshold: float) -> Labels:
    """The clusters that the pairs at or above `threshold` connect. Other records are alone."""
    partition = Partition(ids)
    for left, right, probability in scored:
        if probability >= threshold:
            partition.join(left, right)
    return partition.labels()


class Point(NamedTuple):
    """The pairwise scores of the clusters at one threshold."""

    threshold: float
    precision: float
    recall: float
    f1: float


def curve(scored: Sequence[Pair], true: Labels) -> Iterator[Point]:
    """A point wherever the clusters change, from the highest threshold down.

    Each cluster counts its records by person, and the smaller of two is added to the larger. So no
    cluster's pairs are ever listed.
    """
    partition, people = Partition(true), dict[str, dict[Hashable, int]]()
    right, predicted, wanted = 0, 0, pairs(Counter(true.values()).values())
    for threshold, equals in groupby(scored, key=itemgetter(2)):
        before = predicted
        for left, other, _ in equals:
            if joined := partition.join(left, other):
                kept, lost = joined
                held = people.setdefault(kept, {true[kept]: 1})
                for person, count in (people.pop(lost, None) or {true[lost]: 1}).items():
                    right += count * held.get(person, 0)
                    held[person] = count + held.get(person, 0)
                added = partition.sizes[lost]
                predicted += added * (partition.sizes[kept] - added)
        if predicted > before:
            recall = right / wanted if wanted else 0.0
            yield Point(threshold, right / predicted, recall, measures.f1(right, predicted, wanted))


class Judged(NamedTuple):
    """What scored pairs add to a report: metrics, and further keys."""

    metrics: list[Metric]
    keys: dict[str, Any]


def judged(scored: Sequence[Pair], true: Labels, threshold: float) -> Judged:
    """`scored` is likeliest first. The `link_` metrics take the pairs as they are, unconnected."""
    wanted = pairs(Counter(true.values()).values())
    outcomes = [(probability, true[left] == true[right]) for left, right, probability in scored]
    links = [is_match for probability, is_match in outcomes if probability >= threshold]
    points = list(curve(scored, true))
    reached = [point.f1 for point in points if point.threshold >= threshold]
    best = _best(points)
    shown = {*points[:: len(points) // MAX_POINTS + 1], *points[-1:], *filter(None, [best])}
    bins = calibration_bins(outcomes)
    errors = {
        "brier_score": fsum((probability - is_match) ** 2 for probability, is_match in outcomes),
        "calibration_error": fsum(abs(b["predicted"] - b["observed"]) * b["count"] for b in bins),
    }
    metrics = [
        *measures.precision_recall_f1("link", sum(links), len(links), wanted),
        Metric.proportion("blocking_recall", sum(is_match for _, is_match in outcomes), wanted),
        Metric(name="best_pairwise_f1", value=best.f1 if best else 0, support=wanted, highest=1),
        *(_mean_error(name, total, len(scored)) for name, total in errors.items()),
    ]
    keys = {
        "threshold": threshold,
        "best_threshold": best.threshold if best else None,
        "curve": [{"synthetic": True, **point._asdict()} for point in sorted(shown)],
        "calibration": bins,
        "notes": [_advice(best, threshold)] if best and reached[-1:] != [best.f1] else [],
    }
    return Judged(metrics, keys)


def _best(points: list[Point]) -> Point | None:
    """Gives that point the shortest threshold that makes the same clusters, which can be typed."""
    if not points:
        return None
    at = max(range(len(points)), key=lambda at: points[at].f1)
    exact, floor = points[at].threshold, points[at + 1].threshold if points[at + 1 :] else 0
    digits = f"{Decimal(repr(exact)):f}"
    cuts = (float(digits[:end]) for end in range(1, len(digits)))
    points[at] = points[at]._replace(threshold=next((cut for cut in cuts if cut > floor), exact))
    return points[at]


def _advice(best: Point, threshold: float) -> str:
    used = f"Pairs were linked from a probability of {threshold}."
    return f"{used} With --threshold {best.threshold}, pairwise F1 would be {best.f1:.4f}."


def _mean_error(name: str, total: float, count: int) -> Metric:
    value = total / count if count else None
    return Metric(name=name, value=value, support=count, highest=1, lower_is_better=True)
