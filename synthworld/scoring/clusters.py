"""Comparing predicted clusters with the truth, without listing any pair."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import groupby, islice, pairwise
from math import fsum
from operator import itemgetter

import numpy
from numpy.typing import NDArray

from synthworld.core.report import Metric
from synthworld.scoring import measures
from synthworld.scoring.roster import Clustering, Numbers, numbered
from synthworld.scoring.wrong_cases import WrongCase

MAX_SHOWN = 8
"""Of a wrong cluster's groups, and of each group's records."""

Labels = Mapping[str, Hashable]
"""Each record's cluster or entity."""
Flags = NDArray[numpy.bool_]
Within = Mapping[tuple[str, str], Flags]
"""Which records each slice counts as wrong, by its dimension and value. There are at most 63."""


def pairs(sizes: Iterable[int]) -> int:
    return sum(size * (size - 1) for size in sizes) // 2


def _sizes(keys: Numbers, *further: Numbers) -> Numbers:
    """For each position, how many have the same numbers."""
    for each in further:
        _, keys = numpy.unique(keys * (each.max(initial=0) + 1) + each, return_inverse=True)
    return numpy.bincount(keys)[keys]


@dataclass(frozen=True)
class Overlap:
    """For each record, its predicted `cluster` and its true `entity`, and the sizes of both.

    `shared` is how many records the two have in common, the record included.
    """

    records: list[str]
    cluster: Numbers
    entity: Numbers
    given: Numbers
    true: Numbers
    shared: Numbers

    @classmethod
    def of(cls, predicted: Labels, true: Labels) -> "Overlap":
        """Over the records of `true`, in their order."""
        if isinstance(predicted, Clustering) and isinstance(true, Clustering):
            cluster, entity = predicted.in_order_of(true.roster), true.in_order_of(true.roster)
        else:
            cluster, entity = numbered(map(predicted.__getitem__, true)), numbered(true.values())
        sizes = _sizes(cluster), _sizes(entity), _sizes(cluster, entity)
        return cls(list(true), cluster, entity, *sizes)

    def within(self, positions: Numbers, groups: Numbers) -> "Overlap":
        """Of the records at these positions, as if those of each group were all that there are."""
        cluster, entity = self.cluster[positions], self.entity[positions]
        sizes = _sizes(groups, cluster), _sizes(groups, entity), _sizes(groups, cluster, entity)
        return Overlap([], cluster, entity, *sizes)

    @property
    def cluster_count(self) -> int:
        return int(numpy.count_nonzero(numpy.bincount(self.cluster)))

    @property
    def entity_count(self) -> int:
        return int(numpy.count_nonzero(numpy.bincount(self.entity)))

    @property
    def pair_counts(self) -> tuple[int, int, int]:
        """The right, the predicted and the true pairs."""
        right, given, true = (int((n - 1).sum()) // 2 for n in (self.shared, self.given, self.true))
        return right, given, true

    @property
    def bcubed_sums(self) -> tuple[float, float]:
        """Precision and recall, summed over the records. Neither can be 0."""
        return _total(self.shared / self.given), _total(self.shared / self.true)

    def metrics(self, bcubed: str, of_peer: bool = False) -> list[Metric]:
        """`bcubed` is how the task spells that family of metrics."""
        return [
            *measures.precision_recall_f1("pairwise", *self.pair_counts, of_peer=of_peer),
            *_means(bcubed, *self.bcubed_sums, len(self.records)),
        ]

    def by_person(self) -> list[Metric]:
        """The metrics in which each person counts the same, as `er-evaluation` defines them."""
        weights = self.shared / self.true
        exact = round(_total(((self.shared == self.given) & (weights == 1)) / self.true))
        sums = _total(weights / self.given), _total(weights / self.true)
        return [
            *measures.precision_recall_f1("cluster", exact, self.cluster_count, self.entity_count),
            *_means("person_bcubed", *sums, self.entity_count),
        ]


def _total(values: NDArray[numpy.floating]) -> float:
    """Unlike numpy's sum, this is the same on every processor."""
    return fsum(values.data)


def _means(prefix: str, precise: float, recalled: float, support: int) -> list[Metric]:
    p, r = precise / support, recalled / support
    return [
        Metric(name=f"{prefix}_precision", value=p, support=support, numerator=precise, highest=1),
        Metric(name=f"{prefix}_recall", value=r, support=support, numerator=recalled, highest=1),
        Metric(name=f"{prefix}_f1", value=2 * p * r / (p + r), support=support, highest=1),
    ]


def wrong_cases(
    overlap: Overlap, bcubed: str, merges: Within | None = None, splits: Within | None = None
) -> Iterator[WrongCase]:
    """Each cluster that mixes people, and each person who is split, with the slices of each."""

    def spoils(side: str) -> tuple[str, ...]:
        return tuple(f"{stem}_{name}" for stem in ("pairwise", bcubed) for name in (side, "f1"))

    records, cluster, entity = overlap.records, overlap.cluster, overlap.entity
    spoilt, is_wrong = spoils("precision"), overlap.shared < overlap.given
    for groups, size, within in _mixed(records, is_wrong, cluster, entity, merges or {}):
        together = [[record for group in groups for record in group]]
        values = groups, together, f"one cluster holds records of {size:,} people"
        yield WrongCase(
            groups[0][0], "false_merge", "clusters", *values, spoils=spoilt, within=within
        )
    spoilt, is_wrong = spoils("recall"), overlap.shared < overlap.true
    for groups, size, within in _mixed(records, is_wrong, entity, cluster, splits or {}):
        together = [[record for group in groups for record in group]]
        values = together, groups, f"one person's records are in {size:,} clusters"
        yield WrongCase(
            groups[0][0], "false_split", "clusters", *values, spoils=spoilt, within=within
        )


def _mixed(
    records: list[str], is_wrong: Flags, outer: Numbers, inner: Numbers, within: Within
) -> Iterator[tuple[list[list[str]], int, tuple[tuple[str, str], ...]]]:
    """For each wrong `outer` label: its records by `inner`, the count of those, and its slices."""
    wrong = numpy.flatnonzero(is_wrong)
    wrong = wrong[numpy.lexsort((inner[wrong], outer[wrong]))]
    starts = numpy.flatnonzero(numpy.diff(outer[wrong], prepend=-1))
    bits = numpy.zeros(len(wrong), numpy.int64)
    for bit, flags in enumerate(within.values()):
        bits |= flags[wrong].astype(numpy.int64) << bit

    @cache
    def slices(mask: int) -> tuple[tuple[str, str], ...]:
        return tuple(each for bit, each in enumerate(within) if mask >> bit & 1)

    members = zip(inner[wrong].tolist(), map(records.__getitem__, wrong.tolist()), strict=True)
    masks = numpy.bitwise_or.reduceat(bits, starts).tolist()
    for (start, end), mask in zip(pairwise([*starts.tolist(), len(wrong)]), masks, strict=True):
        parts = groupby(islice(members, end - start), itemgetter(0))
        groups = sorted([sorted(map(itemgetter(1), part))[:MAX_SHOWN] for _, part in parts])
        yield groups[:MAX_SHOWN], len(groups), slices(mask)
