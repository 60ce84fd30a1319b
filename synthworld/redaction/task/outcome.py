"""What a redaction leaves of a document's values, and what it loses of the other text."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from synthworld.redaction.records import Span
from synthworld.scoring.spans.matching import WORD, covered

Range = tuple[int, int]


class Leak(NamedTuple):
    """The identifying characters that are `left` of a value, in its place or `elsewhere`."""

    left: Sequence[Range]
    elsewhere: bool = False


class Outcome(NamedTuple):
    leaks: dict[int, Leak]
    """By the value's position among the document's spans."""
    lost: list[Range]
    """The other words that are gone or damaged, in order."""


def size(ranges: Iterable[Range]) -> int:
    return sum(end - start for start, end in ranges)


def other_words(text: str, spans: Iterable[Span]) -> list[Range]:
    """The words and numbers that touch no value."""
    personal = covered(len(text), ((span.start, span.end) for span in spans))
    words = (word.span() for word in WORD.finditer(text))
    return [(start, end) for start, end in words if personal.find(1, start, end) < 0]


def after_masking(
    text: str, spans: Sequence[Span], words: Sequence[Range], masked: Iterable[Range]
) -> Outcome:
    """`words` are the text's other words. Any character that is left of a part is a leak."""
    flags = covered(len(text), masked)
    leaks = {}
    for position, span in enumerate(spans):
        if flags.find(0, span.start, span.end) >= 0:
            left = [each for part in span.parts for each in _stretches(flags, 0, *part)]
            if left:
                leaks[position] = Leak(left)
    return Outcome(leaks, [word for word in words if flags.find(1, *word) >= 0])


def _stretches(flags: bytearray, flag: int, start: int, end: int) -> Iterable[Range]:
    while (start := flags.find(flag, start, end)) >= 0:
        stop = flags.find(1 - flag, start, end)
        yield start, end if stop < 0 else stop
        start = end if stop < 0 else stop


def in_a_row(lost: Sequence[Range], words: Sequence[Range]) -> list[list[Range]]:
    """The lost words in groups, with no other word that is kept between those of a group."""
    groups: list[list[Range]] = []
    before = -2
    for word in lost:
        position = bisect_left(words, word)
        if position != before + 1:
            groups.append([])
        groups[-1].append(word)
        before = position
    return groups
