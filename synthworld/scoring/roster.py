"""Keeping what is known of each record by its position, so that its id is held only once."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy
from numpy.typing import NDArray

Numbers = NDArray[numpy.int64]


def numbered(labels: Iterable[Hashable], first: dict[Hashable, int] | None = None) -> Numbers:
    """For each label, the position at which it first occurs. `first` is filled with those."""
    first = {} if first is None else first
    return numpy.fromiter(map(first.setdefault, labels, count()), numpy.int64)


class Roster:
    """The ids of a benchmark's records, in order."""

    def __init__(self, ids: Iterable[str]) -> None:
        self.ids = list(ids)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def position(self) -> dict[str, int]:
        return dict(zip(self.ids, count()))

    def shared(self, id: str) -> str:
        """An equal id that takes no further memory, if it is one of these."""
        at = self.position.get(id)
        return id if at is None else self.ids[at]

    def positions(self, ids: Iterable[str]) -> Numbers:
        """Raises KeyError for an id that is not here."""
        return numpy.fromiter(map(self.position.__getitem__, ids), numpy.int64)


@dataclass(frozen=True, eq=False)
class Clustering(Mapping[str, int]):
    """Each record's cluster, as a number below the count of records."""

    roster: Roster
    numbers: Numbers

    def __getitem__(self, record: str) -> int:
        return self.numbers.item(self.roster.position[record])

    def __iter__(self) -> Iterator[str]:
        return iter(self.roster.ids)

    def __len__(self) -> int:
        return len(self.roster)

    def in_order_of(self, roster: Roster) -> Numbers:
        """As `numbered` gives them, for a roster of the same records."""
        numbers = self.numbers
        if roster is not self.roster:
            numbers = numbers[self.roster.positions(roster.ids)]
        first = numpy.full(len(numbers), len(numbers))
        numpy.minimum.at(first, numbers, numpy.arange(len(numbers)))
        return first[numbers]
