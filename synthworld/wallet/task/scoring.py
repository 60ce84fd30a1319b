"""Scoring either task. Cases, answers and a submission in the same order are never held whole."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from synthworld.core.errors import SynthWorldError
from synthworld.core.package import Package, Tree
from synthworld.core.progress import track
from synthworld.core.report import Report, Suggestion, Validation
from synthworld.core.tables import Table
from synthworld.scoring.measures import Measure, Tally, mark, spoiled
from synthworld.scoring.reports import report
from synthworld.scoring.submissions import Reader, Submission
from synthworld.scoring.wrong_cases import WrongCase, WrongCases
from synthworld.wallet import records
from synthworld.wallet.config import left_out
from synthworld.wallet.records import Answer
from synthworld.wallet.task.predictions import Outcome, Selection, Verification
from synthworld.wallet.truth import rules
from synthworld.wallet.truth.rules import RULEBOOK, RULES, rule_text

T = TypeVar("T")

LEFT_TO_CALLER = "left_to_caller"


class Attempt(NamedTuple):
    case: Any
    answer: Answer
    outcome: Outcome

    @property
    def is_callers(self) -> bool:
        """Whether it was accepted for want of a check that the system leaves to its caller."""
        is_let_in = (self.answer.expected, self.outcome.decision) == ("deny", "allow")
        return is_let_in and _is_named(self.answer.rule, self.outcome.left_to_caller)


@lru_cache(maxsize=1024)
def _is_named(rule: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(rule, each) for each in patterns)


class Traits(NamedTuple):
    rule: str
    expected: str


def _rate(name: str, meaning: str, field: str, expected: str, form: Any = "error_rate") -> Any:
    return Measure[Traits](None, name, meaning, (field,), lambda t: t.expected == expected, form)


@dataclass(frozen=True)
class Scoring:
    """`detail` names what is scored besides the decision."""

    record: type[Verification] | type[Selection]
    cases: Table[Any]
    answers: Table[Answer]
    rules: tuple[str, ...]
    detail: str
    measures: tuple[Measure[Traits], ...]

    def validate(self, public: Tree, predictions: Path) -> Validation:
        def gather(public: Tree, submission: Submission[Any]) -> None:
            for _ in submission.answers(case.id for case in self.cases.rows(public)):
                pass

        return Reader(self.record, gather).validate(public, predictions)

    def reading(
        self, package: Package, predictions: Path, use: Callable[[Iterator[Attempt]], T]
    ) -> T:
        """What `use` makes of the attempts. It need not take them all."""

        def gather(public: Tree, submission: Submission[Any]) -> T:
            rows = submission.answers(answer.id for answer in self.answers.rows(package))
            made = use(self._attempts(package, rows))
            for _ in rows:
                pass
            return made

        return Reader(self.record, gather).accepted(package.public, predictions)

    def _attempts(self, package: Package, rows: Iterator[tuple[str, Any]]) -> Iterator[Attempt]:
        early: dict[str, Any] = {}
        pairs = zip(self.cases.rows(package), self.answers.rows(package), strict=True)
        for case, answer in track(pairs, "Scoring"):
            while answer.id not in early:
                if (row := next(rows, None)) is None:
                    return  # the reader names the cases that are missing
                early[row[0]] = row[1]
            yield Attempt(case, answer, early.pop(answer.id).outcome(case, answer))

    def score(self, package: Package, predictions: Path) -> Report:
        tally, wrong = self.reading(package, predictions, self._counted)
        by_rule = tally.parts(lambda traits: traits.rule)
        slices = [
            part.slice("rule", rule, measure.name, *measure.fields)
            for measure in self.measures
            for rule, part in tally.parts(partial(_rule_if, measure)).items()
        ]
        return report(
            package,
            map(tally.metric, self.measures),
            wrong,
            slices=tuple(slices),
            rules_tested=tuple(rule for rule in self.rules if rule in by_rule),
            rules_left_out=tuple(rule for rule in left_out(package) if rule in self.rules),
        )

    def _counted(self, attempts: Iterable[Attempt]) -> tuple[Tally[Traits], WrongCases]:
        """A system that gives only decisions is not blamed, case by case, for giving no more."""
        tally = Tally[Traits](("decision", self.detail))
        wrong, wrongly_decided = WrongCases(), WrongCases()
        for attempt in attempts:
            _, answer, outcome = attempt
            traits = Traits(answer.rule, answer.expected)
            marks = {"decision": mark(answer.expected, outcome.decision)}
            if answer.expected == "allow":
                marks[self.detail] = outcome.is_exact
            tally.add(traits, (marks["decision"], marks.get(self.detail)))
            if fields := [field for field, is_right in marks.items() if not is_right]:
                case = _wrong_case(attempt, fields[0], spoiled(self.measures, traits, set(fields)))
                wrong.add(case)
                if case.field == "decision":
                    wrongly_decided.add(case)
        return tally, wrong if tally.reported(self.detail) else wrongly_decided

    def suggest(self, package: Package, predictions: Path) -> Suggestion | None:
        """The rules that are left to the caller, or none of whose flawed cases was refused."""
        flawed, errors = Tally[str](["decision"]), Counter[str]()

        def note(attempts: Iterable[Attempt]) -> None:
            for _, answer, outcome in attempts:
                if answer.expected == "deny":
                    flawed.add(answer.rule, [mark("deny", outcome.decision)])
                if outcome.decision != answer.expected or outcome.is_exact is False:
                    errors[answer.rule] += 1

        self.reading(package, predictions, note)
        counts = {rule: part.count("decision") for rule, part in flawed.parts(str).items()}
        lacks = [rule for rule, each in counts.items() if each.wrong == each.total]
        if not lacks or len(lacks) == len(counts):
            return None
        before = left_out(package)
        without = RULEBOOK.with_dependents({*lacks, *before})
        return Suggestion(
            without=tuple(RULEBOOK.shortened(without)),
            untested={rule: RULES[rule].text for rule in without if rule not in before},
            errors=errors.total(),
            remaining=sum(count for rule, count in errors.items() if rule not in without),
        )

    def explain(self, package: Package, id: str) -> list[str]:
        for answer in self.answers.rows(package):
            if answer.id == id:
                failed = f"It breaks {', '.join(answer.broken)}." if answer.broken else ""
                claims = f"Claims: {answer.claims}" if answer.expected == "allow" else ""
                twin = f"Its twin is {answer.twin}." if answer.twin else ""
                lines = f"{answer.expected}: {answer.variation}.", rule_text(answer.rule)
                return list(filter(None, (*lines, failed, claims, twin)))
        raise SynthWorldError(f"has no case {id!r}", package.public.path.parent, "give a whole id")


def _rule_if(measure: Measure[Traits], traits: Traits) -> str | None:
    return traits.rule if measure.among(traits) else None


def _wrong_case(attempt: Attempt, field: str, spoils: tuple[str, ...]) -> WrongCase:
    _, answer, outcome = attempt
    kind, why = answer.rule, f"{answer.variation}. {outcome.remark}".strip()
    if attempt.is_callers:
        kind, why = LEFT_TO_CALLER, f"{why} That check is left to the caller."
    values: tuple[str, str | None] = answer.expected, outcome.decision
    if field != "decision":
        values = "the due claims", None if outcome.is_exact is None else "other claims"
    return WrongCase(answer.id, kind, field, *values, why, answer.rule, None, spoils)


VERIFICATION = Scoring(
    Verification,
    records.PRESENTATIONS,
    records.VERDICTS,
    tuple(rules.VERIFICATION),
    "claims",
    (
        _rate("false_allow_rate", "presentations that must be rejected", "decision", "deny"),
        _rate("false_deny_rate", "valid presentations", "decision", "allow"),
        _rate("claims_accuracy", "valid presentations", "claims", "allow", "accuracy"),
    ),
)
DISCLOSURE = Scoring(
    Selection,
    records.REQUESTS,
    records.SELECTIONS,
    tuple(rules.DISCLOSURE),
    "vp_token",
    (
        _rate("false_allow_rate", "requests that nothing answers", "decision", "deny"),
        _rate("false_deny_rate", "requests that can be answered", "decision", "allow"),
        _rate("over_disclosure_rate", "requests that can be answered", "vp_token", "allow"),
    ),
)
