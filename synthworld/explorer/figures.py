"""The figures that a family can put on a report page. `templates/figures.html` draws each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, ClassVar, NamedTuple

from msgspec import Meta

from synthworld.core.records import Record

_CONTEXT = 140
"""Characters of an excerpt on either side of its spans."""


@dataclass(frozen=True)
class Excerpt:
    """Text around a span, cut where the truth or the system starts or stops marking."""

    macro: ClassVar[str] = "excerpt"
    runs: list[tuple[str, bool, bool]]
    """Text, whether it is in the true span, and whether it is in the system's."""

    @classmethod
    def of(cls, text: str, true: range, said: range) -> "Excerpt":
        cuts = sorted({end for span in (true, said) if span for end in (span.start, span.stop)})
        cuts = [max(0, cuts[0] - _CONTEXT), *cuts, cuts[-1] + _CONTEXT]
        runs = [(text[a:b], a in true, a in said) for a, b in pairwise(cuts) if text[a:b]]
        if cuts[0] > 0:
            runs.insert(0, ("…", False, False))
        if cuts[-1] < len(text):
            runs.append(("…", False, False))
        return cls(runs)


@dataclass(frozen=True)
class Records:
    """Records side by side. A cell is its text, and "shared" or "conflict" where it is either."""

    macro: ClassVar[str] = "records"
    headings: list[str]
    rows: dict[str, list[tuple[object, str]]]
    has_more: bool

    @property
    def is_marked(self) -> bool:
        return any(mark for row in self.rows.values() for _, mark in row)

    @classmethod
    def of(
        cls,
        headings: list[str],
        records: Sequence[Mapping[str, object]],
        has_more: bool = False,
        sides: Sequence[int] = (),
        meant: Sequence[Mapping[str, object]] = (),
    ) -> "Records":
        """A record is compared with those of other `sides`. By default each is on its own.

        Where values are written in several ways, what each record has `meant` is compared.
        """
        sides, meant = sides or range(len(records)), meant or records

        def cell(name: str, own: int) -> tuple[object, str]:
            shown, value = records[own].get(name, ""), meant[own].get(name)
            opposite = (each for at, each in enumerate(meant) if sides[at] != sides[own])
            others = [each[name] for each in opposite if each.get(name)]
            if not (value and others):
                return shown, ""
            return shown, "shared" if value in others else "conflict"

        names = dict.fromkeys(name for record in records for name in record)
        rows = {name: [cell(name, at) for at in range(len(records))] for name in names}
        return cls(headings, rows, has_more)


class Bin(Record, frozen=True, kw_only=True):
    """Of `count` outcomes that were given about the probability `predicted`, the true share."""

    predicted: float
    observed: float
    count: Annotated[int, Meta(ge=1)]


@dataclass(frozen=True)
class Calibration:
    macro: ClassVar[str] = "calibration"
    bins: Sequence[Bin]


@dataclass(frozen=True)
class Confusion:
    """Counts of cases, with a row for each true label and a column for each given one."""

    macro: ClassVar[str] = "confusion"
    title: str
    labels: Sequence[str]
    counts: Sequence[Sequence[int]]


class Point(Record, frozen=True, kw_only=True):
    threshold: float
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Curve:
    """Precision against recall, with a dot at the threshold `marked`."""

    macro: ClassVar[str] = "curve"
    points: Sequence[Point]
    marked: float | None


class Chart(NamedTuple):
    """One system's figures, under a title and a caption that all systems share."""

    title: str
    caption: str
    figures: Sequence[Calibration | Confusion | Curve]
