"""Joining records into clusters, one pair at a time."""

from collections.abc import Iterable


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
