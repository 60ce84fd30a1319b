"""The one report type, and the smaller results of `validate` and `audit`."""

import re
from collections.abc import Iterable
from math import sqrt
from pkgutil import resolve_name
from typing import Any, Literal

from pydantic import ConfigDict, Field

from synthworld.core.records import Model

ANY_FIELD = "answer"
"""Stands for the field of an answer that has only one."""
INEXACT = "The fit is not exact, so the mistake may be only of this kind."
_NOTEBOOK = "synthworld.explorer.notebook"
"""It stands on the families and the pages, so it is imported only when a report is shown."""
_Z = 1.959963984540054
_NAME_OF_A_SHARE = re.compile(r"(^|_)(accuracy|coverage|f1|integrity|precision|rate|recall)$")


class Metric(Model):
    """`value` lies between 0 and `highest`, and is null when it is undefined.

    `reported` counts the rows that gave the field, and `unanswered` the part of `support` that has
    no answer. An `optimistic` value is better than wrong answers in their place might have made it.
    One that is `of_world` describes the benchmark, and no submission changes it. `field` is
    the part of an answer that it judges, where that is a single one.
    """

    name: str
    value: float | None
    support: int
    family: str | None = None
    support_meaning: str | None = None
    numerator: int | float | None = None
    reported: int | None = None
    interval: tuple[float, float] | None = None
    scope: str | None = None
    lower_is_better: bool = False
    highest: float | None = None
    unanswered: int = 0
    optimistic: bool = False
    of_world: bool = False
    field: str | None = None

    @classmethod
    def proportion(cls, name: str, numerator: int, support: int, **fields: Any) -> "Metric":
        """`numerator` out of `support`, with its 95% Wilson interval."""
        value = numerator / support if support else None
        measured = support and fields.get("reported") != 0
        interval = wilson(numerator, support) if measured else None
        return cls(
            name=name,
            value=value,
            support=support,
            numerator=numerator,
            interval=interval,
            highest=1,
            **fields,
        )

    @property
    def ceiling(self) -> float | None:
        """`highest`, which stored reports and outside families may leave to be inferred."""
        is_share = self.numerator is not None or _NAME_OF_A_SHARE.search(self.name)
        return self.highest or (1 if is_share else None)

    @property
    def has_no_cases(self) -> bool:
        return self.value is None and not self.support

    @property
    def shown(self) -> str:
        """The value for people, who must never read an unreported field as a score of 0."""
        if self.reported == 0:
            return "not reported"
        return "undefined" if self.value is None else f"{self.value:.4f}"


def wilson(successes: int, trials: int) -> tuple[float, float]:
    centre = (successes + _Z * _Z / 2) / (trials + _Z * _Z)
    half = _Z * sqrt(successes * (trials - successes) / trials + _Z * _Z / 4) / (trials + _Z * _Z)
    return round(abs(centre - half), 6), round(centre + half, 6)


class Slice(Model):
    """Of `support` cases whose `dimension` is `value`, `count` had the bad `outcome`."""

    dimension: str
    value: str
    outcome: str
    count: int
    support: int
    unanswered: int = 0


class Failure(Model):
    """One wrong case. `field` is the prediction's field that was wrong, or the worst of several.

    It tests `rule`, and `spoils` the metrics of these names, in `scope` where they have one.
    `within` has the dimension and value of slices that count it, besides those of its kind, rule
    and scope.
    """

    id: str
    kind: str | None = None
    field: str | None = None
    expected: Any
    observed: Any
    why: str
    rule: str | None = None
    scope: str | None = None
    spoils: tuple[str, ...] = ()
    within: tuple[tuple[str, str], ...] = ()

    @property
    def is_blank(self) -> bool:
        return self.observed is None


class Unlisted(Model):
    """The ids of further wrong cases that are alike, whose details a report leaves out."""

    kind: str | None
    field: str | None
    rule: str | None = None
    scope: str | None = None
    spoils: tuple[str, ...] = ()
    within: tuple[tuple[str, str], ...] = ()
    is_blank: bool = False
    ids: tuple[str, ...]


class Finding(Model):
    """One part of a diagnosis. `cases` has the ids that it accounts for, by the wrong field.

    `examined` counts the ids with errors that the diagnosis looked at, which may be a sample.
    """

    description: str
    examined: int | None = None
    cases: dict[str, tuple[str, ...]] = Field(default_factory=dict)

    @property
    def ids(self) -> set[str]:
        return {id for ids in self.cases.values() for id in ids}

    @property
    def error_count(self) -> int:
        return len(self.ids)


class Suspect(Finding):
    """A catalogued fault that accounts for `explained` of a system's `errors`.

    No error is counted for two suspects. `contradicted` counts the errors that the fault would
    cause and the system did not make. With `kind_only`, the limit that the fault states does not
    fit. `caveat` says what the cases leave open.
    """

    fault: str
    rule: str
    explained: int
    errors: int
    contradicted: int
    kind_only: bool = False
    caveat: str | None = None

    @property
    def error_count(self) -> int:
        return self.explained

    @property
    def is_exact(self) -> bool:
        return not (self.kind_only or INEXACT in (self.caveat or ""))


class Pattern(Finding):
    """What some wrong cases share: of the `support` cases that fit it, `wrong` are wrong."""

    wrong: int
    support: int

    @property
    def error_count(self) -> int:
        return max(self.wrong, len(self.ids))


class Suggestion(Model):
    """The `--without` list that fits a system, and the text of each rule that it leaves `untested`.

    Of the system's `errors`, the lack of those rules does not explain `remaining`.
    """

    without: tuple[str, ...]
    untested: dict[str, str]
    errors: int
    remaining: int


class Report(Model):
    """Scores of one submission on one benchmark. There is no overall score, by design.

    `task` is the name that SynthWorld 0.18 gives, and `task_name` the one that commands take.
    Each of the `failure_count` wrong cases is in `failures` or in `unlisted`. `suspects` is null
    when no diagnosis was asked for or no decision is wrong, and empty when no known fault fits.
    `patterns` describe errors that the suspects leave. `revisions_not_tested` are those of a
    protocol in which no case was sent. `notes` say what was amiss in a submission that was scored.
    A system with `methods_lacking` skipped the cases that need them, and `rules_not_tested` are the
    package's rules of which no case was left.
    """

    model_config = ConfigDict(extra="allow")  # a task may add its format's further keys

    schema_version: str = "1.0.0"
    scoring_version: str
    task: str
    task_name: str | None = None
    seed: int
    persona_count: int | None = None
    benchmark_version: str
    checksum_scheme: str
    artifact_checksums: tuple[tuple[str, str], ...]
    system: str | None = None
    system_version: str | None = None
    policy_sha256: str | None = None
    predictions_sha256: str | None = None
    checks: tuple[str, ...] = ()
    rules_tested: tuple[str, ...] = ()
    rules_left_out: tuple[str, ...] = ()
    revisions_not_tested: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    rules_not_tested: tuple[str, ...] = ()
    methods_lacking: tuple[str, ...] = ()
    metrics: tuple[Metric, ...]
    slices: tuple[Slice, ...] = ()
    failure_count: int = 0
    failures: tuple[Failure, ...] = ()
    unlisted: tuple[Unlisted, ...] = ()
    suspects: tuple[Suspect, ...] | None = None
    patterns: tuple[Pattern, ...] = ()
    suggestion: Suggestion | None = None

    @property
    def hides_unanswered(self) -> bool:
        """Whether version 0.1.0 made it from a submission with gaps, which it let pass."""
        return any(
            "unanswered" not in metric.model_fields_set
            and metric.name.endswith("accuracy")
            and 0 < (metric.reported or 0) < metric.support
            for metric in self.metrics
        )

    @property
    def names_every_failure(self) -> bool:
        """Not so for a report of SynthWorld 0.18, nor for a long one of version 0.1.0."""
        named = len(self.failures) + sum(len(each.ids) for each in self.unlisted)
        counts_all = "failures" in self.model_fields_set and not self.hides_unanswered
        return counts_all and named >= self.failure_count

    @property
    def findings(self) -> tuple[Finding, ...]:
        return *(self.suspects or ()), *self.patterns

    @property
    def main_suspect(self) -> Suspect | None:
        """The fault behind most of the diagnosed errors. An inexact one must fit most of all."""
        for each in self.suspects or ():
            errors = each.errors if each.is_exact else max(each.errors, self.failure_count)
            if 2 * each.explained > errors:
                return each
        return None

    @property
    def first_suspect(self) -> Suspect | None:
        """The fault to name if only one is: the main one, or else the largest that is exact."""
        exact = (each for each in self.suspects or () if each.is_exact)
        return self.main_suspect or max(exact, key=lambda each: each.explained, default=None)

    def accounted_for(self, finding: Finding) -> int:
        """How many wrong cases a finding accounts for.

        A diagnosis counts errors, of which a case may have several, and names ids, which several
        cases may share. So each of the two is an upper bound.
        """
        wanted = finding.ids
        further = (id for alike in self.unlisted for id in alike.ids)
        named = sum(id in wanted for id in (*(case.id for case in self.failures), *further))
        return min(named, finding.error_count)

    @property
    def wrong_ids(self) -> set[str]:
        """Several wrong cases may have one id, such as the spans of a page."""
        further = (id for alike in self.unlisted for id in alike.ids)
        return {*(failure.id for failure in self.failures), *further}

    def metric(self, name: str, scope: str | None = None) -> Metric:
        return {(metric.name, metric.scope): metric for metric in self.metrics}[name, scope]

    def metrics_table(self) -> Any:
        """A pandas data frame with a row for each metric."""
        return resolve_name(f"{_NOTEBOOK}:metrics_table")(self)

    def wrong_cases_table(self) -> Any:
        """A pandas data frame with a row for each of the `failure_count` wrong cases."""
        return resolve_name(f"{_NOTEBOOK}:wrong_cases_table")(self)

    def _repr_html_(self) -> str:
        return str(resolve_name(f"{_NOTEBOOK}:as_html")(self))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(resolve_name(f"{_NOTEBOOK}:as_text")(self))


class Issue(Model):
    severity: Literal["error", "warning"] = "error"
    code: str
    message: str
    line: int | None = None
    event_id: str | None = None

    def __str__(self) -> str:
        line = "" if self.line is None else f"line {self.line}: "
        return f"{line}{self.message} [{self.code}]"


class Validation(Model):
    """Every problem of a submission that can be found without the answers."""

    model_config = ConfigDict(extra="allow")

    schema_version: str = "1.0.0"
    valid: bool
    row_count: int
    issues: tuple[Issue, ...]

    @classmethod
    def of(cls, issues: Iterable[Issue], row_count: int, **fields: Any) -> "Validation":
        found = tuple(issues)
        valid = all(issue.severity != "error" for issue in found)
        return cls(valid=valid, row_count=row_count, issues=found, **fields)


class FaultResult(Model):
    """How many wrong answers a catalogued faulty system gives on a package."""

    fault: str
    rule: str
    description: str
    wrong: int
    caught: bool


class Shortcut(Model):
    """A trick that ignores the task, with its `score` and the most that a fair package allows."""

    name: str
    score: float
    limit: float
    baseline: float | None = None


class Learner(Model):
    """Trained elsewhere, it gets `score` on a package, and `held_out` on more of its own data."""

    name: str
    measure: str
    score: float
    held_out: float


class Audit(Model):
    """A package's strength: the faults that it catches, and how far tricks get."""

    schema_version: str = "1.0.0"
    family: str
    faults: tuple[FaultResult, ...] = ()
    shortcuts: tuple[Shortcut, ...] = ()
    learners: tuple[Learner, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def weaknesses(self) -> list[str]:
        missed = [f"misses the fault {fault.fault}" for fault in self.faults if not fault.caught]
        return missed + [
            f"the shortcut {shortcut.name} scores {shortcut.score:.3f}, over {shortcut.limit:.3f}"
            for shortcut in self.shortcuts
            if shortcut.score > shortcut.limit
        ]
