"""Counting right, wrong and missing answers, and turning the counts into metrics and slices.

An unanswered case counts as a wrong one. SynthWorld 0.18 lets it pass in a few metrics. On its
packages those keep its values, and are marked `optimistic` so that no gate rests on them.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from synthworld.core.report import Metric, Slice

T = TypeVar("T", bound=Hashable)

Mark = bool | None
"""Whether an answer is right. None when there is no answer."""


def mark(true: object, given: object) -> Mark:
    return None if given is None else given == true


class Count(NamedTuple):
    right: int
    wrong: int
    unanswered: int

    @property
    def total(self) -> int:
        return self.right + self.wrong + self.unanswered


def _every(traits: object) -> bool:
    return True


@dataclass(frozen=True)
class Measure(Generic[T]):
    """A metric of the cases whose `fields` are all right, `among` those with certain traits.

    An accuracy is the share of these cases that is right, and an error rate the share that is not.
    For a precision, `among` picks the true findings, and any other wrong case is a false finding.
    """

    family: str | None
    name: str
    meaning: str | None
    fields: tuple[str, ...]
    among: Callable[[T], object] = _every
    form: Literal["accuracy", "error_rate", "precision"] = "accuracy"
    peer_forgives: bool = False
    """Whether SynthWorld 0.18 lets an unanswered case pass here."""


def spoiled(measures: Iterable[Measure[T]], traits: T, wrong: Set[str]) -> tuple[str, ...]:
    """The names of the measures that count against a case whose `wrong` fields are these."""
    return tuple(
        measure.name
        for measure in measures
        if not wrong.isdisjoint(measure.fields)
        and bool(measure.among(traits)) != (measure.form == "precision")
    )


class Tally(Generic[T]):
    """Counts cases by their traits and marks. Few combinations occur, so memory stays flat.

    Traits are whatever the measures and slices choose cases by. `of_peer` is for a package of
    SynthWorld 0.18.
    """

    def __init__(self, fields: Sequence[str], *, of_peer: bool = False) -> None:
        self._fields, self._of_peer = fields, of_peer
        self._counts: Counter[tuple[T, tuple[Mark, ...]]] = Counter()

    def add(self, traits: T, marks: Iterable[Mark], times: int = 1) -> None:
        """`marks` are in the order of the fields."""
        self._counts[traits, tuple(marks)] += times

    def extend(self, other: "Tally[T]") -> None:
        self._counts.update(other._counts)

    def parts(self, label: Callable[[T], str | None]) -> dict[str, "Tally[T]"]:
        """The cases of each label, in alphabetical order. Those without one are left out."""
        found: dict[str, Tally[T]] = {}
        for (traits, marks), times in self._counts.items():
            if (value := label(traits)) is not None:
                part = found.setdefault(value, Tally(self._fields, of_peer=self._of_peer))
                part.add(traits, marks, times)
        return dict(sorted(found.items()))

    def count(self, *fields: str, among: Callable[[T], object] = _every) -> Count:
        positions = [self._fields.index(field) for field in fields]
        right = wrong = unanswered = 0
        for (traits, marks), times in self._counts.items():
            if among(traits):
                own = {marks[position] for position in positions}
                if False in own:
                    wrong += times
                elif None in own:
                    unanswered += times
                else:
                    right += times
        return Count(right, wrong, unanswered)

    def reported(self, *fields: str) -> int:
        """How many cases have an answer."""
        count = self.count(*fields)
        return count.right + count.wrong

    def metric(self, measure: Measure[T], scope: str | None = None) -> Metric:
        count = self.count(*measure.fields, among=measure.among)
        reported = self.reported(*measure.fields)
        if measure.form == "precision":
            others = self.count(*measure.fields, among=lambda traits: not measure.among(traits))
            count = Count(count.right, others.wrong, others.unanswered if reported else 0)
        forgiven = count.unanswered if self._of_peer and measure.peer_forgives else 0
        numerator, support = {
            "accuracy": (count.right + forgiven, count.total),
            "error_rate": (count.total - count.right - forgiven, count.total),
            "precision": (count.right, count.total - forgiven),
        }[measure.form]
        return Metric.proportion(
            measure.name,
            numerator,
            support,
            family=measure.family,
            support_meaning=measure.meaning,
            scope=scope,
            lower_is_better=measure.form == "error_rate",
            reported=reported if support or measure.form == "precision" else reported or None,
            unanswered=count.unanswered,
            optimistic=forgiven > 0,
            field=measure.fields[0] if len(measure.fields) == 1 else None,
        )

    def slice(self, dimension: str, value: str, outcome: str, *fields: str) -> Slice:
        count = self.count(*fields)
        return Slice(
            dimension=dimension,
            value=value,
            outcome=outcome,
            count=count.wrong + count.unanswered,
            support=count.total,
            unanswered=count.unanswered,
        )


class ListTally:
    """Counts the items of answers that are lists, such as citations."""

    def __init__(self, *, of_peer: bool = False) -> None:
        self._of_peer = of_peer
        self._reported = self._right = self._given = self._true = 0
        self._true_unanswered = self._stand_ins = 0

    def add(self, true: Set[Any], given: Set[Any] | None) -> None:
        """An unanswered list stands as a wrong one of the true list's length, or of one item."""
        self._true += len(true)
        if given is None:
            self._true_unanswered += len(true)
            self._stand_ins += len(true) or 1
        else:
            self._reported += 1
            self._given += len(given)
            self._right += len(true & given)

    def extend(self, other: "ListTally") -> None:
        for count in "_reported", "_right", "_given", "_true", "_true_unanswered", "_stand_ins":
            setattr(self, count, getattr(self, count) + getattr(other, count))

    def recall(self, name: str, **about: Any) -> Metric:
        about |= {"reported": self._reported, "unanswered": self._true_unanswered}
        return Metric.proportion(name, self._right, self._true, **about)

    def precision(self, name: str, **about: Any) -> Metric:
        """A wrong list can have any length, so with an unanswered one the value is optimistic."""
        unanswered = self._stand_ins if self._reported else 0
        support = self._given if self._of_peer else self._given + unanswered
        about |= {"reported": self._reported, "unanswered": unanswered}
        return Metric.proportion(name, self._right, support, optimistic=unanswered > 0, **about)


def f1(right: int, predicted: int, true: int) -> float:
    """Finding nothing scores 0, even where there is nothing to find."""
    return 2 * right / (predicted + true) if right else 0.0


def precision_recall_f1(
    prefix: str, right: int, predicted: int, true: int, *, of_peer: bool = False
) -> list[Metric]:
    """SynthWorld 0.18 leaves F1 undefined when nothing is predicted."""
    defined = true and (predicted or not of_peer)
    value = f1(right, predicted, true) if defined else None
    return [
        Metric.proportion(f"{prefix}_precision", right, predicted),
        Metric.proportion(f"{prefix}_recall", right, true),
        Metric(name=f"{prefix}_f1", value=value, support=true, highest=1),
    ]


def slices(
    dimension: str,
    outcome: str,
    cases: Iterable[tuple[str, bool]] | Mapping[tuple[str, bool], int],
) -> list[Slice]:
    """From each case's value and whether it had the outcome; in alphabetical order."""
    counts = Counter(cases)
    return [
        Slice(
            dimension=dimension,
            value=value,
            outcome=outcome,
            count=counts[value, True],
            support=counts[value, True] + counts[value, False],
        )
        for value in sorted({value for value, _ in counts})
    ]
