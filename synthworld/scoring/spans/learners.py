"""Two learners that show how far a benchmark of spans can be memorised."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from math import log

from synthworld.scoring import measures, shortcuts
from synthworld.scoring.spans.matching import Found

Example = tuple[str, Sequence[Found]]
"""A text and its true spans, in order."""
Value = tuple[str, str]
"""A kind, within which values and their look-alikes are compared, and a text."""

_TOKEN = re.compile(r"[^\W_]+|\S|\n")
_SHAPES = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ123456789", "a" * 26 + "A" * 26 + "0" * 9
)
_WIDTHS = 4, 3, 2, 1
_MAX_TOKENS = 24
"""Of one span."""
_Key = tuple[object, ...]
_Votes = dict[_Key, dict[str, int]]
"""What followed each context, and how often."""


class _Text:
    def __init__(self, text: str) -> None:
        self.tokens = list(_TOKEN.finditer(text))
        written = [token[0] for token in self.tokens]
        self.shapes = [word[0].translate(_SHAPES) for word in written] + [""]
        self.words = ["0" if word.isdigit() else word.lower() for word in written]

    def openings(self, at: int, before: Sequence[str]) -> list[_Key]:
        return [(self.shapes[at], *before[-width:]) for width in _WIDTHS]

    def closings(self, label: str, first: int, at: int) -> list[_Key]:
        """For the place before the token `at`, in a span that starts with the token `first`."""
        after = self.words[at : at + 2]
        is_glued = at < len(self.tokens) and self.tokens[at].start() == self.tokens[at - 1].end()
        shapes = label, self.shapes[at - 1], self.shapes[at], is_glued
        return [(*shapes, *after), (*shapes, *after[:1]), (*shapes, at - first), shapes]


class ContextTagger:
    """Remembers after which words a span starts, and before which it ends.

    Of a value it sees only whether each token starts with a capital, a small letter or a digit.
    """

    def __init__(self, examples: Iterable[Example]) -> None:
        self._opens: _Votes = defaultdict(partial(defaultdict, int))
        self._closes: _Votes = defaultdict(partial(defaultdict, int))
        for text, spans in examples:
            self._learn(_Text(text), {start: (label, end) for label, start, end in spans})

    def _learn(self, text: _Text, starts: dict[int, tuple[str, int]]) -> None:
        at, before = 0, [""]
        while at < len(text.tokens):
            label, end = starts.get(text.tokens[at].start(), ("", 0))
            for key in text.openings(at, before):
                self._opens[key][label] += 1
            before.append(f"<{label}>" if label else text.words[at])
            first, at = at, at + 1
            while label:
                goes_on = at < len(text.tokens) and text.tokens[at].start() < end
                for key in text.closings(label, first, at):
                    self._closes[key]["on" if goes_on else ""] += 1
                if not goes_on:
                    break
                at += 1

    def __call__(self, written: str) -> Iterator[Found]:
        text, at, before = _Text(written), 0, [""]
        while at < len(text.tokens):
            label = _recalled(self._opens, text.openings(at, before))
            before.append(f"<{label}>" if label else text.words[at])
            first, at = at, at + 1
            if label:
                last = min(len(text.tokens), first + _MAX_TOKENS)
                while at < last and _recalled(self._closes, text.closings(label, first, at)):
                    at += 1
                yield label, text.tokens[first].start(), text.tokens[at - 1].end()

    def f1(self, examples: Iterable[Example]) -> float:
        """Of exact spans."""
        right = given = true = 0
        for text, spans in examples:
            found = set(self(text))
            right, given, true = (
                right + len(found & {*spans}),
                given + len(found),
                true + len(spans),
            )
        return measures.f1(right, given, true)


def _recalled(table: _Votes, keys: Iterable[_Key]) -> str:
    """What most often followed the first of these contexts that was seen."""
    for key in keys:
        if votes := table.get(key):
            return max(votes, key=votes.__getitem__)
    return ""


def _features(value: Value) -> set[_Key]:
    kind, text = value
    padded, shape = f"^{text}$", text.translate(_SHAPES)
    grams = (padded[at : at + size] for size in (2, 3, 4) for at in range(len(padded) - size + 1))
    return {(kind, "shape", shape), (kind, "length", len(text)), *((kind, gram) for gram in grams)}


def _balanced(true: Iterable[Value], others: Iterable[Value]) -> Iterator[tuple[Value, bool]]:
    """Each value once, and of each kind as many true ones as others."""
    kinds: dict[str, tuple[list[Value], list[Value]]] = defaultdict(lambda: ([], []))
    for side, values in enumerate((true, others)):
        for value in dict.fromkeys(values):
            kinds[value[0]][side].append(value)
    for some, rest in kinds.values():
        yield from zip(*shortcuts.balanced(some, rest), strict=True)


def by_value_alone(
    learnt: tuple[Iterable[Value], Iterable[Value]], tried: tuple[Iterable[Value], Iterable[Value]]
) -> shortcuts.Guesses:
    """Naive Bayes on letters, shape and length. Each pair is true values and their look-alikes."""
    seen = {True: Counter[_Key](), False: Counter[_Key]()}
    for value, is_true in _balanced(*learnt):
        seen[is_true].update(_features(value))
    cases, right = list(_balanced(*tried)), 0
    for value, is_true in cases:
        odds = sorted((seen[True][each] + 1) / (seen[False][each] + 1) for each in _features(value))
        right += (sum(map(log, odds)) > 0) == is_true
    return shortcuts.Guesses(right, len(cases), 0.5)
