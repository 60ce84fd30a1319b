"""The outcome of a redaction that comes as text, in whatever style it masks.

Where a value was masked or deleted, any identifying character that is left is a leak, as it is for
spans. Where new words stand in its place, as a surrogate or a hash does, a few characters can
agree by chance and no reader could tell which, so more must be left. Each value is also searched
for in all the text that is new or has moved.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, groupby

from synthworld.redaction.records import Span
from synthworld.redaction.task.alignment import UNPAIRED, Alignment, piece
from synthworld.redaction.task.outcome import Leak, Outcome, Range, after_masking, size
from synthworld.redaction.task.search import MIN_NUMBER, MIN_WORD, Words, is_untouched
from synthworld.redaction.task.tokens import (
    Tokens,
    is_mask,
    placeholder_words,
    with_plain_masks,
)

_FILLERS = "*#•●■█_-? "
"""No letter or digit is among them, since it could hide itself."""
_REACH = 20
"""Tokens before a value among which one that is kept tells where its replacement starts."""
_MIN_HASH = 8
_NEARLY_ALL = 0.9
"""What must be left of a value among made-up digits."""
_DATES = "date", "date_of_birth"
"""A made-up date often has the true month or year."""


@dataclass
class _Stretch:
    """New tokens between two that are ordinary text of the original."""

    words: list[int] = field(default_factory=list)
    has_new_words: bool = False
    has_new_digits: bool = False


def after_rewriting(
    text: str, spans: Sequence[Span], words: Sequence[Range], output: str
) -> Outcome:
    """`words` are the other words of the original `text`."""
    if len(output) == len(text) and (masked := _masked_in_place(text, output)) is not None:
        return after_masking(text, spans, words, masked)
    return _Comparison(text, spans, words, output).outcome()


def _masked_in_place(text: str, output: str) -> list[Range] | None:
    """The masks, if the output differs only by a filler in place of some characters."""
    changed = list(compress(range(len(text)), map(str.__ne__, text, output)))
    fillers = {output[at] for at in changed}
    if len(fillers) > 1 or not all(each in _FILLERS for each in fillers):
        return None
    return [(at, at + 1) for at in changed]


class _Comparison:
    def __init__(
        self, text: str, spans: Sequence[Span], words: Sequence[Range], output: str
    ) -> None:
        self.text, self.spans, self.output = text, spans, output
        self.old = old = Tokens(text)
        self.new = Tokens(with_plain_masks(output, old, text))
        self.personal = [0] * len(old)
        for number, span in enumerate(spans, 1):
            for at in self._tokens_of(span):
                self.personal[at] = number
        aligned = Alignment(old, self.new, self.personal)
        self.target, self.source = aligned.target, aligned.source
        self.ordinary = [bisect_left(old.starts, start) for start, _ in words]
        self.lost = {at for at in self.ordinary if not self._is_whole(at)}
        """The ordinary words that are not in their place."""
        self.has_crosses = output.count("XX") > text.count("XX")
        self.stretch_of = self._stretches()

    def outcome(self) -> Outcome:
        moved, strays = self._moved_words()
        replacing = {at for span in self.spans for at in self._replacement(span)}
        of_values = [at for at, old in enumerate(self.source) if old >= 0 and self.personal[old]]
        new = Words(self.new, strays)
        added = Words(self.new, [at for at in strays if at not in replacing])
        anywhere = Words(self.new, sorted([*strays, *of_values]))
        leaks = {}
        for position, span in enumerate(self.spans):
            if left := self._left_in_place(span):
                leaks[position] = Leak(left)
                continue
            left = (anywhere if self._is_rewritten(span) else added).found_of(span)
            if not left and (new.have_all_of(span) or self._is_untouched(span)):
                left = list(span.parts)
            if left:
                leaks[position] = Leak(left, elsewhere=True)
        return Outcome(leaks, [self.old.span(at) for at in sorted(self.lost - moved)])

    def _is_untouched(self, span: Span) -> bool:
        is_like_a_mask = self.has_crosses and not span.text.strip("X. ")
        return not is_like_a_mask and is_untouched(span.text, self.text, self.output)

    def _is_whole(self, old: int) -> bool:
        new = self.target[old]
        return new != UNPAIRED and self.new.keys[new] == self.old.keys[old]

    def _stretches(self) -> dict[int, _Stretch]:
        """That of each new token which is not ordinary text in its place."""

        def is_ordinary(new: int) -> bool:
            old = self.source[new]
            return old != UNPAIRED and not self.personal[old] and self._is_whole(old)

        found: dict[int, _Stretch] = {}
        for in_place, group in groupby(range(len(self.new)), is_ordinary):
            if not in_place:
                tokens = list(group)
                stretch = _Stretch([at for at in tokens if self.new.is_word(at)])
                olds = " ".join(
                    self.old.keys[self.source[at]] for at in tokens if self.source[at] >= 0
                )
                for at in stretch.words:
                    if self._is_new(at, olds):
                        stretch.has_new_words = True
                        stretch.has_new_digits |= _passes_for_a_number(self.new.keys[at])
                found |= dict.fromkeys(tokens, stretch)
        return found

    def _is_new(self, new: int, olds: str) -> bool:
        """Whether a word is neither a mask nor a piece of the old words around it."""
        key, old = self.new.keys[new], self.source[new]
        if old != UNPAIRED:
            kept = piece(self.old.keys[old], key)
            return kept is None or kept.more
        is_piece = key.isalpha() and key in olds
        return not (is_piece or is_mask(key) or key in placeholder_words())

    def _tokens_of(self, span: Span) -> range:
        starts = self.old.starts
        return range(bisect_right(starts, span.start) - 1, bisect_left(starts, span.end))

    def _stretches_at(self, span: Span) -> list[_Stretch]:
        """Those that keep some of a value, or that stand next to its neighbours."""
        tokens = self._tokens_of(span)
        places = [self.target[at] for at in tokens]
        before, after = tokens.start - 1, tokens.stop
        while before >= 0 and self.target[before] == UNPAIRED and tokens.start - before < _REACH:
            before -= 1
        if before < 0 or self.target[before] != UNPAIRED:
            places.append(self.target[before] + 1 if before >= 0 else 0)
        if after == len(self.old) or self.target[after] != UNPAIRED:
            places.append((len(self.new) if after == len(self.old) else self.target[after]) - 1)
        found = (self.stretch_of[at] for at in places if at in self.stretch_of)
        return list({id(each): each for each in found}.values())

    def _neighbours_lost(self, span: Span) -> list[bool]:
        """For the ordinary word on either side of a value."""
        after = bisect_left(self.ordinary, self._tokens_of(span).start)
        return [at in self.lost for at in self.ordinary[max(0, after - 1) : after + 1]]

    def _replacement(self, span: Span) -> list[int]:
        """The new words that stand exactly where a value stood."""
        if any(self._neighbours_lost(span)):
            return []
        return [at for stretch in self._stretches_at(span) for at in stretch.words]

    def _is_rewritten(self, span: Span) -> bool:
        """Whether the text around a value is so changed that any mention of it may be this one."""
        if not all(self._neighbours_lost(span)):
            return False
        return any(stretch.has_new_words for stretch in self._stretches_at(span))

    def _kept(self, span: Span) -> Iterator[Range]:
        """The identifying characters of a value that stay in their place."""
        for old in self._tokens_of(span):
            new, (start, end) = self.target[old], self.old.span(old)
            if new == UNPAIRED or not (kept := piece(self.old.keys[old], self.new.keys[new])):
                continue
            if self.has_crosses and not self.new.keys[new].strip("x"):
                continue  # an X of its own, in a text that is masked with crosses
            if kept.end == len(self.old.keys[old]):  # folding may have changed the word's length
                start = end - (kept.end - kept.start) if kept.start else start
            else:
                start, end = start + kept.start, start + kept.end
            overlaps = ((max(start, first), min(end, last)) for first, last in span.parts)
            yield from (each for each in overlaps if each[0] < each[1])

    def _left_in_place(self, span: Span) -> list[Range]:
        kept, stretches = list(self._kept(span)), self._stretches_at(span)
        if not any(stretch.has_new_words for stretch in stretches):
            return kept
        count, whole = size(kept), size(span.parts)
        if count >= _NEARLY_ALL * whole:
            return kept
        if span.label not in _DATES:
            intact = [self.text[start:end] for start, end in set(kept) & set(span.parts)]
            if any(len(part) >= MIN_WORD for part in intact if part.isalpha()):
                return kept
            stands_out = not any(stretch.has_new_digits for stretch in stretches)
            longest = max(map(len, intact), default=0)
            if stands_out and max(longest, count if 2 * count >= whole else 0) >= MIN_NUMBER:
                return kept
        there = [at for stretch in stretches for at in stretch.words]
        return list(span.parts) if Words(self.new, there).have_all_of(span) else []

    def _moved_words(self) -> tuple[set[int], list[int]]:
        """The lost words that turn up elsewhere, and the new words that those do not account for.

        A word that is also part of a value counts as the ordinary one only if its letter case or
        a neighbour says so.
        """
        waiting: dict[str, list[int]] = defaultdict(list)
        for old in sorted(self.lost):
            waiting[self.old.keys[old]].append(old)
        contexts = {each for old in self.lost for each in _contexts(self.old, old)}
        personal = {self.old.written[at] for at, is_so in enumerate(self.personal) if is_so}
        ordinary = {self.old.written[at] for at in self.ordinary}
        moved, strays = set(), []
        for new, key in enumerate(self.new.keys):
            old, written = self.source[new], self.new.written[new]
            if not self.new.is_word(new) or (old != UNPAIRED and self._is_whole(old)):
                continue
            is_ordinary = written in ordinary and written not in personal
            if waiting.get(key):
                moved.add(waiting[key].pop())
                is_ordinary |= not contexts.isdisjoint(_contexts(self.new, new))
            is_label = key in placeholder_words() and written not in personal
            if not (is_ordinary or is_label or is_mask(key)):
                strays.append(new)
        return moved, strays


def _passes_for_a_number(key: str) -> bool:
    """A hash does not, so the digits beside it stand out as real ones."""
    return key.isdigit() or not (key.isalpha() or len(key) >= _MIN_HASH)


def _contexts(tokens: Tokens, at: int) -> list[tuple[str, ...]]:
    """A token with the one before it, and with the one after it, where that is a word."""
    pairs = (tuple(tokens.keys[first : first + 2]) for first in (at - 1, at) if first >= 0)
    return [pair for pair in pairs if len(pair) == 2 and "".join(pair).isalnum()]
