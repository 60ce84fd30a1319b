"""The report of a task in which each answer is right, missing, or one of a few named mistakes."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from synthworld.core.package import Package
from synthworld.core.report import Metric, Report, Slice
from synthworld.scoring.measures import Measure, Tally
from synthworld.scoring.reports import report
from synthworld.scoring.wrong_cases import WrongCase, WrongCases

UNANSWERED = "unanswered"


class Outcome(NamedTuple):
    """How a case went. Few of these differ, so counting them takes no memory to speak of.

    `truth` is the sort of answer that is true, such as "removed" or "nobody's". `mistake` is None
    for a right answer, and otherwise `UNANSWERED` or the kind of the wrong case.
    """

    rule: str
    truth: str
    mistake: str | None


class Share(NamedTuple):
    """A metric of the cases with one of these `truths`, which `meaning` describes.

    With `mistakes`, only those count against it. An unanswered case always does.
    """

    name: str
    meaning: str
    truths: Collection[str]
    mistakes: Collection[str] = ()
    form: Literal["accuracy", "error_rate"] = "error_rate"

    def mark(self, outcome: Outcome) -> bool | None:
        if outcome.mistake == UNANSWERED:
            return None
        return outcome.mistake not in self.mistakes if self.mistakes else outcome.mistake is None

    def is_spoiled_by(self, outcome: Outcome) -> bool:
        return outcome.truth in self.truths and not self.mark(outcome)


class Scorecard:
    """Gives each share as a metric with a slice for each rule, so that gates can choose rules."""

    def __init__(self, shares: Sequence[Share]) -> None:
        self._shares = shares
        self._counts: dict[Outcome, int] = {}
        self._wrong = WrongCases()

    def add(self, outcome: Outcome) -> None:
        self._counts[outcome] = self._counts.get(outcome, 0) + 1

    def add_wrong(self, outcome: Outcome, case: WrongCase) -> None:
        """The case gets its kind, its rule and the shares that it spoils from the outcome."""
        self.add(outcome)
        spoiled = (share.name for share in self._shares if share.is_spoiled_by(outcome))
        kind = None if outcome.mistake == UNANSWERED else outcome.mistake
        self._wrong.add(
            case._replace(kind=kind, rule=outcome.rule, spoils=(*spoiled, *case.spoils))
        )

    def report(self, package: Package, more: Iterable[Metric] = (), **fields: Any) -> Report:
        metrics: list[Metric] = []
        slices: list[Slice] = []
        for share in self._shares:
            tally = Tally[str](["right"])
            for outcome, times in self._counts.items():
                if outcome.truth in share.truths:
                    tally.add(outcome.rule, [share.mark(outcome)], times)
            measure = Measure[str](None, share.name, share.meaning, ("right",), form=share.form)
            metrics.append(tally.metric(measure).model_copy(update={"field": None}))
            for rule, part in tally.parts(str).items():
                slices.append(part.slice("rule", rule, share.name, "right"))
        return report(package, [*metrics, *more], self._wrong, slices=tuple(slices), **fields)
