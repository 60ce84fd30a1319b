"""Comparing marked spans with the true ones."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import compress
from typing import Any

from synthworld.core.report import Metric
from synthworld.scoring import measures
from synthworld.scoring.spans.reading import Marked

Found = tuple[str, int, int]
"""A span's label, start and end."""

UNMAPPED = "unmapped"
WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*")
"""A run of letters and digits, with their accents."""


def labelled(
    marked: Iterable[Marked], true: Sequence[Found], chosen: Collection[str]
) -> set[Found]:
    """The marked spans under one label each, without those of labels that are not scored.

    A span that is right for several labels takes that of a true span which it overlaps. `true` is
    in order, and has the spans of all labels.
    """
    ends, found = [end for _, _, end in true], set()
    for start, end, labels in marked:
        if labels is None:
            found.add((UNMAPPED, start, end))
            continue
        if len(labels) > 1:
            near = true[bisect_right(ends, start) : bisect_right(ends, end) + 1]
            met = [label for label, first, _ in near if first < end and label in labels]
            labels = tuple(met) or labels
        for label in labels:
            if label in chosen:
                found.add((label, start, end))
                break
    return found


def covered(length: int, ranges: Iterable[tuple[int, int]]) -> bytearray:
    """A 1 for each character that lies in one of the ranges. They may overlap at no extra cost."""
    flags, done = bytearray(length), 0
    for start, end in sorted(ranges):
        start, end = max(start, done), min(end, length)
        if start < end:
            flags[start:end] = b"\1" * (end - start)
            done = end
    return flags


def flags_of(text: str, flags: bytearray, start: int, end: int) -> list[int]:
    """Those of the letters and digits in a range."""
    return list(compress(flags[start:end], map(str.isalnum, text[start:end])))


class ExactCounts:
    """Spans that agree in label, start and end, which SemEval calls strict matches."""

    def __init__(self) -> None:
        self._true: list[str] = []
        self._given: list[str] = []
        self._right: list[str] = []

    def add(self, true: Collection[Found], given: set[Found]) -> None:
        """The spans of one text."""
        self._true += [span[0] for span in true]
        self._given += [span[0] for span in given]
        self._right += [span[0] for span in true if span in given]

    def metrics(self, *, of_peer: bool = False) -> list[Metric]:
        counts = len(self._right), len(self._given), len(self._true)
        return measures.precision_recall_f1("exact", *counts, of_peer=of_peer)

    def by_label(self) -> list[dict[str, Any]]:
        true, given, right = map(Counter, (self._true, self._given, self._right))
        return [
            {
                "synthetic": True,
                "label": label,
                "true": true[label],
                "given": given[label],
                "precision": right[label] / given[label] if given[label] else None,
                "recall": right[label] / true[label] if true[label] else None,
                "f1": measures.f1(right[label], given[label], true[label]),
            }
            for label in sorted(true | given)
        ]


class Coverage:
    """How much the spans cover together, whatever their labels and wherever they are cut.

    Only letters and digits count, so the spaces between pieces need not be marked.
    """

    def __init__(self) -> None:
        self._values = self._whole = self._marked = self._inside = 0

    def add(self, text: str, true: Collection[Found], given: Collection[Found]) -> None:
        marked = covered(len(text), (span[1:] for span in given))
        for _, start, end in true:
            flags = flags_of(text, marked, start, end)
            self._values += 1
            self._whole += all(flags)
            self._inside += sum(flags)
        self._marked += sum(map(str.isalnum, compress(text, marked)))

    def metrics(self) -> list[Metric]:
        precision = Metric.proportion("coverage_precision", self._inside, self._marked)
        recall = Metric.proportion("coverage_recall", self._whole, self._values)
        p, r = precision.value or 0, recall.value
        f1 = r and 2 * p * r / (p + r)
        return [
            precision,
            recall,
            Metric(name="coverage_f1", value=f1, support=self._values, highest=1),
        ]
