"""Finding the rows of one table that belong to those of another, without holding either."""

from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from itertools import accumulate, chain
from typing import Generic, TypeVar

import msgspec

from synthworld.core.errors import SynthWorldError
from synthworld.core.package import RESTORE, Rows

R = TypeVar("R")


class Alongside(Generic[R]):
    """Rows that are taken by key. Only those that come before their turn are held."""

    def __init__(self, rows: Iterable[R], key: Callable[[R], Hashable]) -> None:
        self._rows, self._key = iter(rows), key
        self._early: dict[Hashable, R] = {}

    def take(self, key: Hashable) -> R | None:
        if key in self._early:
            return self._early.pop(key)
        for row in self._rows:
            if (own := self._key(row)) == key:
                return row
            self._early[own] = row
        return None

    def __getitem__(self, key: Hashable) -> R:
        """Takes a row that must be there."""
        if (row := self.take(key)) is None:
            raise KeyError(key)
        return row

    def count_untaken(self) -> int:
        return sum(1 for _ in chain(self._early, self._rows))


@contextmanager
def by_position(rows: Iterable[R]) -> Iterator[Callable[[int], R]]:
    """Gives any row on demand. Of a file, only where each line starts is held."""
    if not isinstance(rows, Rows):
        yield list(rows).__getitem__
        return
    with rows.path.open("rb", 1 << 20) as lines:
        starts = array("q", accumulate(map(len, lines), initial=0))
    decode: Callable[[bytes], R] = msgspec.json.Decoder(rows.record).decode
    with rows.path.open("rb", 0) as file:

        def row_at(at: int) -> R:
            file.seek(starts[at])
            try:
                return decode(file.read(starts[at + 1] - starts[at]))
            except (ValueError, RecursionError) as error:
                raise SynthWorldError(str(error), rows.path, RESTORE, line=at + 1) from None

        yield row_at
