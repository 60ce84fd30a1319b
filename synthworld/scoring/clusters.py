"""Comparing predicted clusters with the truth, without listing any pair."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from math import fsum

from synthworld.core.report import Metric
from synthworld.scoring import measures
from synthworld.scoring.wrong_cases import WrongCase

MAX_SHOWN = 8
"""Of a wrong cluster's groups, and of each group's records."""

Labels = Mapping[str, Hashable]
"""Each record's cluster or entity."""
Within = dict[tuple[str, Hashable], set[tuple[str, str]]]
"""The slices that count a cluster's "false_merge", or an entity's "false_split"."""


class Partition:
    """Records in clusters, at first one for each. A cluster is named by one of its records."""

    def __init__(self, records: Iterable[str] = ()) -> None:
        self._parents = {record: record for record in records}
        self.sizes = dict.fromkeys(self._parents, 1)
        """Of each cluster. One that was joined to another keeps its last size."""

    def add(self, record: str) -> None:
        self._parents[record], self.sizes[record] = record, 1

    def find(self, record: str) -> str:
        parents = self._parents
        while (parent := parents[record]) != record:
            parents[record] = parents[parent]
            record = parents[record]
        return record

    def join(self, one: str, other: str) -> tuple[str, str] | None:
        """The larger cluster, which now holds both, and the smaller. None if they were one."""
        kept, lost = self.find(one), self.find(other)
        if kept == lost:
            return None
        if self.sizes[kept] < self.sizes[lost]:
            kept, lost = lost, kept
        self._parents[lost] = kept
        self.sizes[kept] += self.sizes[lost]
        return kept, lost

    def labels(self) -> dict[str, str]:
        return {record: self.find(record) for record in self._parents}


def pairs(sizes: Iterable[int]) -> int:
    return sum(size * (size - 1) for size in sizes) // 2


@dataclass(frozen=True)
class Overlap:
    """The sizes of the predicted clusters, of the true entities, and of what they share."""

    clusters: Counter[Hashable]
    entities: Counter[Hashable]
    shared: Counter[tuple[Hashable, Hashable]]

    @classmethod
    def of(cls, predicted: Labels, true: Labels) -> "Overlap":
        """Over the records of `true`."""
        clusters = [predicted[record] for record in true]
        shared = Counter(zip(clusters, true.values(), strict=True))
        return cls(Counter(clusters), Counter(true.values()), shared)

    @property
    def pair_counts(self) -> tuple[int, int, int]:
        """The right, the predicted and the true pairs."""
        return (
            pairs(self.shared.values()),
            pairs(self.clusters.values()),
            pairs(self.entities.values()),
        )

    @property
    def bcubed_sums(self) -> tuple[float, float]:
        """Precision and recall, summed over the records. Neither can be 0."""
        cells = self.shared.items()
        return (
            fsum(size * size / self.clusters[cluster] for (cluster, _), size in cells),
            fsum(size * size / self.entities[entity] for (_, entity), size in cells),
        )

    def metrics(self, bcubed: str, of_peer: bool = False) -> list[Metric]:
        """`bcubed` is how the task spells that family of metrics."""
        count, (precise, recalled) = self.entities.total(), self.bcubed_sums
        p, r = precise / count, recalled / count
        return [
            *measures.precision_recall_f1("pairwise", *self.pair_counts, of_peer=of_peer),
            *(
                Metric(
                    name=f"{bcubed}_{name}",
                    value=total / count,
                    support=count,
                    numerator=total,
                    highest=1,
                )
                for name, total in (("precision", precise), ("recall", recalled))
            ),
            Metric(name=f"{bcubed}_f1", value=2 * p * r / (p + r), support=count, highest=1),
        ]


def wrong_cases(
    predicted: Labels, true: Labels, overlap: Overlap, bcubed: str, within: Within | None = None
) -> Iterator[WrongCase]:
    """Each cluster that mixes people, and each person who is split."""

    def slices(kind: str, label: Hashable) -> tuple[tuple[str, str], ...]:
        return tuple(sorted((within or {}).get((kind, label), ())))

    def spoils(side: str) -> tuple[str, ...]:
        return tuple(f"{stem}_{name}" for stem in ("pairwise", bcubed) for name in (side, "f1"))

    merged = _mixed(Counter(cluster for cluster, _ in overlap.shared))
    split = _mixed(Counter(entity for _, entity in overlap.shared))
    for groups, count in _groups(merged, predicted, true):
        together = [[record for group in groups for record in group]]
        why = f"one cluster holds records of {count:,} people"
        case = WrongCase(groups[0][0], "false_merge", "clusters", groups, together, why)
        counted = slices("false_merge", predicted[case.id])
        yield case._replace(spoils=spoils("precision"), within=counted)
    for groups, count in _groups(split, true, predicted):
        together = [[record for group in groups for record in group]]
        why = f"one person's records are in {count:,} clusters"
        case = WrongCase(groups[0][0], "false_split", "clusters", together, groups, why)
        yield case._replace(spoils=spoils("recall"), within=slices("false_split", true[case.id]))


def _mixed(parts: Counter[Hashable]) -> list[Hashable]:
    return [label for label, count in parts.items() if count > 1]


def _groups(
    labels: list[Hashable], outer: Labels, inner: Labels
) -> Iterator[tuple[list[list[str]], int]]:
    """The records of these `labels` of `outer`, grouped by `inner`, and the group count."""
    found: dict[Hashable, dict[Hashable, list[str]]]
    found = {label: defaultdict(list) for label in labels}
    for record, label in outer.items():
        if label in found:
            found[label][inner[record]].append(record)
    for groups in found.values():
        ordered = sorted(sorted(group)[:MAX_SHOWN] for group in groups.values())
        yield ordered[:MAX_SHOWN], len(groups)
