"""Pairing the tokens of a redacted text with those of the original.

Runs of three tokens that occur once in both texts are paired first, wherever they have moved, and
the pairs are extended over ordinary text. That leaves short gaps, each with a value and whatever
replaced it, in which the best pairing is then found exactly. So the time is linear in the text.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from synthworld.redaction.task.tokens import MASK, Tokens, is_mask

UNPAIRED = -1
MIN_GLUED = 6
"""Characters that a new word must share with an old one, since fewer often agree by chance."""

_MAX_CELLS = 10_000
"""A larger gap, which only a thorough rewriting leaves, is paired in halves."""
_IN_A_ROW = 3
"""What a pair is worth besides, if it directly follows another."""

Gap = tuple[range, range]
"""Unpaired tokens of the original, and those that stand in their place."""


class Piece(NamedTuple):
    """The characters of an old word that a new word keeps, and whether it has `more` besides."""

    start: int
    end: int
    more: bool = False


def piece(old: str, new: str) -> Piece | None:
    if old == new:
        return Piece(0, len(old))
    for bare in new, new.strip("x"):
        if bare and old.startswith(bare):
            return Piece(0, len(bare))
        if bare and old.endswith(bare):
            return Piece(len(old) - len(bare), len(old))
        if len(bare) > 2 and bare in old:
            return Piece(old.index(bare), old.index(bare) + len(bare))
    if len(old) < MIN_GLUED:
        return None
    if old in new:
        return Piece(0, len(old), more=True)
    if new.isalpha():  # names and places share their beginnings and endings
        return None
    if new.startswith(old[:MIN_GLUED]):
        return Piece(0, _shared_start(old, new), more=True)
    if new.endswith(old[-MIN_GLUED:]):
        return Piece(len(old) - _shared_start(old[::-1], new[::-1]), len(old), more=True)
    return None


def _shared_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


class Alignment:
    """`personal` has for each old token the number of its value, from 1, or 0 if it is in none."""

    def __init__(self, old: Tokens, new: Tokens, personal: list[int]) -> None:
        self.old, self.new, self.personal = old, new, personal
        self.target = [UNPAIRED] * len(old)
        """For each old token, the new one that keeps all or a piece of it."""
        self.source = [UNPAIRED] * len(new)
        for most in 1, 1, len(old):  # in the end, runs that are equally frequent pair in order
            for gap in self._gaps():
                if most == 1 or len(gap[0]) * len(gap[1]) > _MAX_CELLS:
                    self._anchor(*gap, most)
        self._mask_worth = 1
        for from_the_end in False, True:
            for gap in self._gaps(from_the_end):
                self._fill(*gap)
        self._mask_worth = 0  # a mask may have taken a word of which a piece is left beside it
        for gap in self._gaps():
            self._fill(*gap)

    def _pair(self, old: int, new: int) -> None:
        self.target[old], self.source[new] = new, old

    def _gaps(self, from_the_end: bool = False) -> Iterator[Gap]:
        """Each run of unpaired old tokens, with the unpaired new ones after its left neighbour.

        `from_the_end` gives those before its right neighbour, where text has moved and they differ.
        """
        at, size = 0, len(self.old)
        while at < size:
            first = at
            while at < size and self.target[at] == UNPAIRED:
                at += 1
            if at > first:
                start = self.target[first - 1] + 1 if first else 0
                stop = self.target[at] if at < size else len(self.new)
                after = range(start, self._free_until(start, 1))
                if not from_the_end:
                    yield range(first, at), after
                elif after.stop != stop:
                    yield range(first, at), range(self._free_until(stop - 1, -1) + 1, stop)
            at += 1

    def _free_until(self, at: int, step: int) -> int:
        while 0 <= at < len(self.source) and self.source[at] == UNPAIRED:
            at += step
        return at

    def _anchor(self, olds: range, news: range, most: int) -> None:
        if len(olds) > 2 and len(news) > 2:
            there = _runs(self.new, news)
            for run, places in _runs(self.old, olds).items():
                if len(places) <= most and len(places) == len(there.get(run, ())):
                    for old, new in zip(places, there[run], strict=True):
                        if self.target[old] == UNPAIRED and self._is_telling(old, most):
                            self._extend(old, new, 1)
                            self._extend(old - 1, new - 1, -1)

    def _is_telling(self, old: int, most: int) -> bool:
        """A surrogate or a piece of one value can equal another, so values are the last resort."""
        words = sum(map(self.old.is_word, (old - 1, old, old + 1)))
        if any(self.personal[old - 1 : old + 2]):
            return most > 1 and words > 1
        return words > 0

    def _extend(self, old: int, new: int, step: int) -> None:
        while 0 <= old < len(self.target) and 0 <= new < len(self.source):
            is_free = self.target[old] == self.source[new] == UNPAIRED
            if self.personal[old] or not is_free or self.old.keys[old] != self.new.keys[new]:
                return
            self._pair(old, new)
            old, new = old + step, new + step

    def _fill(self, olds: range, news: range) -> None:
        if self.old.keys[olds.start : olds.stop] == self.new.keys[news.start : news.stop]:
            for old, new in zip(olds, news, strict=True):
                self._pair(old, new)
        elif len(olds) * len(news) > _MAX_CELLS and len(olds) > 1:
            self._fill(olds[: len(olds) // 2], news[: len(news) // 2])
            self._fill(olds[len(olds) // 2 :], news[len(news) // 2 :])
        elif any(key != MASK for key in self.new.keys[news.start : news.stop]):
            for old, new in self._best_pairs(olds, news):
                key = self.new.keys[new]
                if key == self.old.keys[old] or not is_mask(key):
                    self._pair(old, new)

    def _best_pairs(self, olds: range, news: range) -> Iterator[tuple[int, int]]:
        """The pairs, in order on both sides, that are worth most together.

        A path is its worth, its last pair and the path before that. `best` holds the best one up
        to each new token, and `ending` the best one that ends in a pair with that token. A pair
        still follows another directly if a value between them was deleted, or lies under one mask.
        """
        nothing: _Path = (0, olds.start - 1, news.start - 1, None)
        best, ending = [nothing] * (len(news) + 1), {0: nothing}
        masks = [is_mask(self.new.keys[new]) for new in news]
        for old in olds:
            row = [nothing]
            row_ending = {
                column: path
                for column, path in ending.items()
                if self.personal[old] or (column and masks[column - 1])
            }
            for column, new in enumerate(news):
                path = max(row[column], best[column + 1], key=_worth_of)
                if worth := self._worth(old, new, masks[column]):
                    before = best[column]
                    if column in ending and ending[column][0] + _IN_A_ROW >= before[0]:
                        before = ending[column]
                        if column and masks[column - 1]:
                            worth += _IN_A_ROW - self._continues_a_value(old)
                        else:
                            worth += _IN_A_ROW - (before[1] < old - 1)
                    paired: _Path = before[0] + worth, old, new, before
                    carried = row_ending.get(column + 1, nothing)
                    row_ending[column + 1] = max(carried, paired, key=_worth_of)
                    path = max(path, paired, key=_worth_of)
                row.append(path)
            best, ending = row, row_ending
        last = ending.get(len(news), nothing)
        path = last if last[3] and last[0] + _IN_A_ROW > best[-1][0] else best[-1]
        while path[3]:
            yield path[1], path[2]
            path = path[3]

    def _continues_a_value(self, old: int) -> bool:
        """A mask more often covers a whole value than stops inside one."""
        return old > 0 and self.personal[old] == self.personal[old - 1] != 0

    def _worth(self, old: int, new: int, is_a_mask: bool) -> int:
        """Where nothing else tells, a word is taken for the ordinary one and not for the value."""
        is_word, is_ordinary = self.old.is_word(old), not self.personal[old]
        if self.old.keys[old] == self.new.keys[new]:
            same_case = self.old.written[old] == self.new.written[new]
            return (8 + 2 * same_case if is_word else 5) + is_ordinary
        if is_a_mask:
            return self._mask_worth * (1 if is_ordinary else 2) if is_word else 0
        if is_word and self.new.is_word(new) and piece(self.old.keys[old], self.new.keys[new]):
            return 3 + (self.new.written[new] in self.old.written[old])
        return 0


_Path = tuple[int, int, int, "_Path | None"]


def _worth_of(path: _Path) -> int:
    return path[0]


def _runs(tokens: Tokens, among: range) -> dict[tuple[str, str, str], list[int]]:
    """For each run of three tokens, where its middle one is."""
    keys, places = tokens.keys[among.start : among.stop], defaultdict(list)
    for place, run in enumerate(zip(keys, keys[1:], keys[2:], strict=False), among.start + 1):
        places[run].append(place)
    return places
