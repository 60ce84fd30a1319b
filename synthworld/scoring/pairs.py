"""Scored pairs, as Splink's `predict()` gives them: reading them, and judging every threshold."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby, takewhile
from math import fsum
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy
from numpy.typing import NDArray
from pydantic import BeforeValidator, ConfigDict, Field, TypeAdapter

from synthworld.core import inputs
from synthworld.core.errors import SynthWorldError
from synthworld.core.report import Metric
from synthworld.scoring import measures
from synthworld.scoring.calibration import calibration_bins
from synthworld.scoring.cells import columns_of_table
from synthworld.scoring.clusters import pairs
from synthworld.scoring.partition import Partition
from synthworld.scoring.predictions import Form, PredictionRow
from synthworld.scoring.roster import Clustering, Roster
from synthworld.scoring.submissions import Submission

DEFAULT_THRESHOLD = 0.5
MAX_POINTS = 1000
"""A longer curve is thinned out evenly, and keeps its best point."""

_ROW = numpy.dtype([("left", "i4"), ("right", "i4"), ("probability", "f8")])
_AT_A_TIME = 4096
_HEAD_BYTES = 1 << 16
_PAIRS = re.compile(rb'unique[\s_-]+id[\s_-]+[lr]\b|"pairs"\s*:', re.IGNORECASE)


def _no_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("is true or false, and must be a number from 0 to 1")
    return value


_Probability = Annotated[float, Field(ge=0, le=1), BeforeValidator(_no_flag)]
_PROBABILITY = TypeAdapter(_Probability)


class ScoredPair(PredictionRow):
    """Two records, and how likely they are to be of one person. Other fields are ignored."""

    model_config = ConfigDict(extra="ignore")

    form = Form(noun="pair", list_key="pairs")

    unique_id_l: str
    unique_id_r: str
    match_probability: _Probability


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


@dataclass(frozen=True)
class Scored:
    """Pairs of a roster's records, by their positions and likeliest first."""

    roster: Roster
    rows: NDArray[Any]

    @classmethod
    def of(cls, roster: Roster, given: Iterable[tuple[str, str, float]]) -> "Scored":
        """Raises KeyError for a record that the roster lacks."""
        at = roster.position
        rows = numpy.fromiter(((at[one], at[other], share) for one, other, share in given), _ROW)
        return cls(roster, rows[numpy.argsort(-rows["probability"], kind="stable")])

    def __iter__(self) -> Iterator[tuple[int, int, float]]:
        for start in range(0, len(self.rows), _AT_A_TIME):
            yield from self.rows[start : start + _AT_A_TIME].tolist()


def gathered(submission: Submission[ScoredPair], roster: Roster) -> Scored:
    """Each pair is of two of these records, and is given once."""
    return _at_once(submission, roster) or Scored.of(roster, _row_by_row(submission, roster))


def _at_once(submission: Submission[ScoredPair], roster: Roster) -> Scored | None:
    """The pairs of a large table, if nothing in it is wrong or needs mending."""
    lefts, rights, scores = columns_of_table(submission.path, ScoredPair) or ((), (), ())
    shares = map(_PROBABILITY.validator.validate_python, scores)
    try:
        found = Scored.of(roster, zip(lefts, rights, shares, strict=True))
    except (KeyError, TypeError, ValueError):
        return None
    low, high = numpy.sort([found.rows["left"], found.rows["right"]], axis=0).astype(numpy.int64)
    keys = numpy.sort(low * len(roster) + high)
    if not len(keys) or (low == high).any() or (keys[1:] == keys[:-1]).any():
        return None
    submission.row_count = len(keys)
    return found


def _row_by_row(
    submission: Submission[ScoredPair], roster: Roster
) -> Iterator[tuple[str, str, float]]:
    for row in submission.rows():
        left = submission.known(row.unique_id_l, roster.position, "record")
        right = submission.known(row.unique_id_r, roster.position, "record")
        if left and left == right:
            submission.reject("self_pair", f"record {left} is paired with itself", left)
        elif left and right:
            one, other = sorted((left, right))
            key = roster.position[one] * len(roster) + roster.position[other]
            if submission.is_new(f"{one} and {other}", key):
                yield left, right, row.match_probability


def components(scored: Scored, threshold: float) -> Clustering:
    """The clusters that the pairs at or above `threshold` connect. Other records are alone."""
    count = len(scored.roster)
    partition = Partition.of_positions(count)
    for left, right, _ in takewhile(lambda pair: pair[2] >= threshold, scored):
        partition.join(left, right)
    return Clustering(scored.roster, numpy.fromiter(map(partition.find, range(count)), numpy.int64))


class Point(NamedTuple):
    """The pairwise scores of the clusters at one threshold."""

    threshold: float
    precision: float
    recall: float
    f1: float


def curve(scored: Scored, true: Clustering) -> Iterator[Point]:
    """A point wherever the clusters change, from the highest threshold down.

    Each cluster counts its records by person, and the smaller of two is added to the larger. So no
    cluster's pairs are ever listed.
    """
    person_at = true.in_order_of(scored.roster).item
    partition, people = Partition.of_positions(len(true)), dict[int, dict[int, int]]()
    right, predicted, wanted = 0, 0, _true_pairs(true)
    for threshold, equals in groupby(scored, key=itemgetter(2)):
        before = predicted
        for left, other, _ in equals:
            if joined := partition.join(left, other):
                kept, lost = joined
                held = people.setdefault(kept, {person_at(kept): 1})
                for person, count in (people.pop(lost, None) or {person_at(lost): 1}).items():
                    right += count * held.get(person, 0)
                    held[person] = count + held.get(person, 0)
                added = partition.sizes[lost]
                predicted += added * (partition.sizes[kept] - added)
        if predicted > before:
            recall = right / wanted if wanted else 0.0
            yield Point(threshold, right / predicted, recall, measures.f1(right, predicted, wanted))


def _true_pairs(true: Clustering) -> int:
    return pairs(numpy.bincount(true.numbers).tolist())


class Judged(NamedTuple):
    """What scored pairs add to a report: metrics, and further keys."""

    metrics: list[Metric]
    keys: dict[str, Any]


def judged(scored: Scored, true: Clustering, threshold: float) -> Judged:
    """The `link_` metrics take the pairs as they are, unconnected."""
    wanted, person = _true_pairs(true), true.in_order_of(scored.roster)
    is_match = person[scored.rows["left"]] == person[scored.rows["right"]]
    links = is_match[scored.rows["probability"] >= threshold]
    points = numpy.fromiter(curve(scored, true), numpy.dtype((float, len(Point._fields))))
    thresholds, _, _, f1s = points.T
    reached = f1s[thresholds >= threshold][-1:].tolist()
    best = _best(points)
    thinned = points[:: len(points) // MAX_POINTS + 1].tolist() + points[-1:].tolist()
    shown = {*map(Point._make, thinned), *filter(None, [best])}
    outcomes = scored.rows["probability"].tolist(), is_match.tolist()
    bins = calibration_bins(zip(*outcomes, strict=True))
    errors = {
        "brier_score": fsum((share - hit) ** 2 for share, hit in zip(*outcomes, strict=True)),
        "calibration_error": fsum(abs(b["predicted"] - b["observed"]) * b["count"] for b in bins),
    }
    metrics = [
        *measures.precision_recall_f1("link", int(links.sum()), len(links), wanted),
        Metric.proportion("blocking_recall", int(is_match.sum()), wanted),
        Metric(name="best_pairwise_f1", value=best.f1 if best else 0, support=wanted, highest=1),
        *(_mean_error(name, total, len(is_match)) for name, total in errors.items()),
    ]
    keys = {
        "threshold": threshold,
        "best_threshold": best.threshold if best else None,
        "curve": [{"synthetic": True, **point._asdict()} for point in sorted(shown)],
        "calibration": bins,
        "notes": [_advice(best, threshold)] if best and reached != [best.f1] else [],
    }
    return Judged(metrics, keys)


def _best(points: NDArray[Any]) -> Point | None:
    """Gives that point the shortest threshold that makes the same clusters, which can be typed."""
    if not len(points):
        return None
    thresholds, _, _, f1s = points.T
    at = int(f1s.argmax())
    exact, floor = thresholds.item(at), thresholds.item(at + 1) if at + 1 < len(points) else 0
    digits = f"{Decimal(repr(exact)):f}"
    cuts = (float(digits[:end]) for end in range(1, len(digits)))
    thresholds[at] = next((cut for cut in cuts if cut > floor), exact)
    return Point._make(points[at].tolist())


def _advice(best: Point, threshold: float) -> str:
    used = f"Pairs were linked from a probability of {threshold}."
    return f"{used} With --threshold {best.threshold}, pairwise F1 would be {best.f1:.4f}."


def _mean_error(name: str, total: float, count: int) -> Metric:
    value = total / count if count else None
    return Metric(name=name, value=value, support=count, highest=1, lower_is_better=True)
