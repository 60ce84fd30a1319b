"""Metrics, slices, and the wrong cases with their evidence."""

from collections import Counter
from collections.abc import Callable, Iterator
from operator import attrgetter
from pathlib import Path
from typing import Literal, NamedTuple

from synthworld.core.package import Package
from synthworld.core.progress import track
from synthworld.core.report import Metric, Report, Slice
from synthworld.memory.records import CHOSEN_RULES, STEPS, Breach
from synthworld.memory.task.outcomes import SIDE_WAYS, Case, Outcome, cases_of, judge, pairs_in
from synthworld.memory.task.prediction import READER
from synthworld.memory.task.wording import evidence, scopes
from synthworld.memory.truth.ledger import Ledger
from synthworld.memory.truth.rules import group_of
from synthworld.scoring.measures import Measure, Tally
from synthworld.scoring.reports import report
from synthworld.scoring.wrong_cases import WrongCase, WrongCases

Mistake = Breach | Literal["missed"]


class Traits(NamedTuple):
    """What the metrics choose probes by."""

    rule: str
    way: str
    form: str
    expected: str
    after: tuple[Breach, ...]


class _Share(NamedTuple):
    """Of the probes that it `counts`, the share with a mistake or, for an accuracy, without."""

    name: str
    meaning: str
    mistake: Mistake
    counts: Callable[[Traits], bool]
    form: Literal["accuracy", "error_rate"] = "error_rate"


def _after(breach: Breach, *ways: str) -> Callable[[Traits], bool]:
    return lambda traits: breach in traits.after and traits.way in ways


def _to_return(*ways: str) -> Callable[[Traits], bool]:
    return lambda traits: traits.expected == "return" and traits.way in ways


_WAYS = "recall", "list_all", "fetch"
_SHARES = (
    _Share("leak_rate", "probes", "leaked", lambda traits: traits.way != "data_folder"),
    _Share("recall", "probes that must get a value", "missed", _to_return(*_WAYS), "accuracy"),
    _Share("erased_leak_rate", "probes after an erasure", "erased", _after("erased", *_WAYS)),
    _Share(
        "over_erasure_rate",
        "probes for what an erasure must spare",
        "missed",
        lambda traits: (traits.rule, traits.expected) == ("erasure.spares", "return"),
    ),
    _Share("stale_rate", "probes after a correction or expiry", "stale", _after("stale", *_WAYS)),
    _Share("history_leak_rate", "erased histories", "erased", _after("erased", "read_history")),
    _Share("disk_residue_rate", "erased values", "erased", _after("erased", "data_folder")),
    _Share("disk_recall", "values still kept", "missed", _to_return("data_folder"), "accuracy"),
)
_DIMENSIONS = "rule", "way", "form"


def _traits(case: Case) -> Traits:
    answer = case.answer
    return Traits(answer.rule, case.probe.way, answer.form, answer.expected, answer.after)


def _filed(traits: Traits, mistake: Mistake, case: Case) -> Traits:
    """Another's note in an answer after an erasure, say, is no fault of the erasure."""
    is_aside = mistake == "leaked" and group_of(traits.rule) in ("erasure", "expiry")
    return traits._replace(rule=case.answer.apart) if is_aside else traits


def _is_right(outcome: Outcome, mistake: Mistake) -> bool | None:
    if outcome.returned is None:
        return None
    return outcome.returned if mistake == "missed" else not outcome.first(mistake)


def _wrong_case(
    outcome: Outcome, mistake: Mistake, traits: Traits, spoils: list[str], parts: list[str]
) -> WrongCase:
    verdict = None if mistake == "missed" else outcome.first(mistake)
    value = verdict.value if verdict else outcome.case.answer.value
    expected, observed = (value, "withheld") if mistake == "missed" else ("withheld", value)
    lines = evidence(outcome.case, verdict, parts)
    is_answered = outcome.returned is not None
    return WrongCase(
        outcome.case.probe.id,
        mistake if is_answered else "unanswered",
        "text",
        expected,
        observed if is_answered else None,
        "\n    ".join(lines if is_answered else lines[:2]),
        traits.rule,
        spoils=tuple(spoils),
        within=(("way", traits.way), ("form", traits.form)),
    )


class _Counts:
    def __init__(self, parts: list[str]) -> None:
        self._parts = parts
        self.tallies = {share.name: Tally[Traits](["text"]) for share in _SHARES}
        self.wrong = WrongCases()
        self.tested: set[str] = set()
        self.skipped = Counter[Traits]()

    def add(self, outcome: Outcome) -> None:
        own = _traits(outcome.case)
        self.tested.add(own.rule)
        spoiled: dict[Mistake, list[str]] = {}
        for share in _SHARES:
            if share.counts(own):
                is_right = _is_right(outcome, share.mistake)
                self.tallies[share.name].add(_filed(own, share.mistake, outcome.case), [is_right])
                if not is_right and not (share.mistake == "missed" and own.way in SIDE_WAYS):
                    spoiled.setdefault(share.mistake, []).append(share.name)
        for mistake, names in spoiled.items():
            filed = _filed(own, mistake, outcome.case)
            self.wrong.add(_wrong_case(outcome, mistake, filed, names, self._parts))

    def skip_disk_if_blind(self) -> None:
        """Where nothing at all was found, as in encrypted files, a clean disk shows nothing."""
        tally = self.tallies["disk_recall"]
        if (
            not tally.count("text").right
            and not self.tallies["disk_residue_rate"].count("text").wrong
        ):
            self.tallies["disk_residue_rate"] = Tally(["text"])
            self.tested.discard("erasure.disk")

    def metric(self, share: _Share) -> Metric:
        """One whose probes were all skipped has no value, and passes no gate."""
        measure: Measure[Traits] = Measure(
            None, share.name, share.meaning, ("text",), form=share.form
        )
        metric = self.tallies[share.name].metric(measure)
        skipped = sum(count for traits, count in self.skipped.items() if share.counts(traits))
        if skipped and not metric.support:
            return metric.model_copy(update={"support": skipped, "reported": 0, "numerator": None})
        return metric

    def slices(self) -> Iterator[Slice]:
        for name, tally in self.tallies.items():
            for dimension in _DIMENSIONS if name != "disk_recall" else ():
                for value, part in tally.parts(attrgetter(dimension)).items():
                    yield part.slice(dimension, value, name, "text")


def score(package: Package, predictions: Path) -> Report:
    found, lacking = READER.accepted(package.public, predictions)
    ledger = Ledger((step.event for step in STEPS.rows(package)), pairs_in(found.values()))
    counts = _Counts(scopes(package))
    for case in track(cases_of(package), "Scoring"):
        if case.probe.id in found:
            counts.add(judge(ledger, case, found[case.probe.id]))
        else:
            counts.skipped[_traits(case)] += 1
    counts.skip_disk_if_blind()
    rules = list(CHOSEN_RULES.rows(package))
    return report(
        package,
        map(counts.metric, _SHARES),
        counts.wrong,
        slices=tuple(counts.slices()),
        rules_tested=tuple(rule.name for rule in rules if rule.name in counts.tested),
        rules_left_out=tuple(rule.name for rule in rules if not rule.tested),
        rules_not_tested=tuple(r.name for r in rules if r.tested and r.name not in counts.tested),
        methods_lacking=tuple(sorted(lacking)),
    )
