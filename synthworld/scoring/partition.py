"""Joining records into clusters, one pair at a time."""

from array import array
from collections.abc import Iterable
from typing import Any, Generic, TypeVar

R = TypeVar("R", str, int)


class Partition(Generic[R]):
    """Records in clusters, at first one for each. A cluster is named by one of its records."""

    def __init__(self, records: Iterable[R] = ()) -> None:
        self._parents: Any = {record: record for record in records}
        self.sizes: Any = dict.fromkeys(self._parents, 1)
        """Of each cluster. One that was joined to another keeps its last size."""

    @staticmethod
    def of_positions(count: int) -> "Partition[int]":
        """Of the records 0, 1 and so on, in a tenth of the memory. It has no `add` or `labels`."""
        partition = Partition[int]()
        partition._parents, partition.sizes = array("i", range(count)), array("i", [1]) * count
        return partition

    def add(self, record: R) -> None:
        self._parents[record], self.sizes[record] = record, 1

    def find(self, record: R) -> R:
        parents = self._parents
        while (parent := parents[record]) != record:
            parents[record] = parents[parent]
            record = parents[record]
        return record

    def join(self, one: R, other: R) -> tuple[R, R] | None:
        """The larger cluster, which now holds both, and the smaller. None if they were one."""
        kept, lost = self.find(one), self.find(other)
        if kept == lost:
            return None
        if self.sizes[kept] < self.sizes[lost]:
            kept, lost = lost, kept
        self._parents[lost] = kept
        self.sizes[kept] += self.sizes[lost]
        return kept, lost

    def labels(self) -> dict[R, R]:
        return {record: self.find(record) for record in self._parents}
