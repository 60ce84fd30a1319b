"""Passing or failing a report against thresholds. Whatever cannot be shown to pass fails."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from typing import Annotated, NamedTuple, Self

from pydantic import Field, StringConstraints, ValidationError, model_validator

from synthworld.core.canonical import canonical
from synthworld.core.errors import SynthWorldError, unknown
from synthworld.core.family import Task
from synthworld.core.inputs import listed, problems, read_json, read_settings, validated
from synthworld.core.records import OneOrSeveral, Plain
from synthworld.core.report import Metric, Report, Slice
from synthworld.core.rules import AND
from synthworld.core.text import label
from synthworld.scoring.gate_cases import GateCases, gate_cases, is_counted, together

_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_Key = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, to_lower=True)]
_Digest = Annotated[
    str, StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"^\s*[0-9a-fA-F]{64}\s*$")
]
_Number = Annotated[float, Field(strict=True)]
_DIGITS = 12
"""A loss is rounded to these, since in floats 0.8 - 0.7 would exceed a tolerance of 0.1."""


class Gate(Plain):
    """One metric's bounds. `tolerance` is how much worse than a baseline's it may be.

    With `rules`, which may hold wildcards, only the cases that test those rules count.
    """

    metric: _Key
    min: _Number | None = None
    max: _Number | None = None
    min_support: int = Field(default=1, ge=1, strict=True)
    family: _Key | None = None
    scope: _Name | None = None
    rules: tuple[_Key, ...] = Field(default=(), min_length=1)
    tolerance: _Number = Field(default=0.0, ge=0)

    @model_validator(mode="after")
    def _satisfiable(self) -> Self:
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("min is above max")
        return self

    @property
    def patterns(self) -> list[str]:
        """A combination in `rules` stands for each of its parts."""
        return [part.strip() for rule in self.rules for part in rule.split(AND)]

    @property
    def name(self) -> str:
        return label(self.metric, ", ".join(filter(None, (self.scope, *self.rules))), self.family)


class Pin(Plain):
    """What a report must be about. Each field that is given must match."""

    public_sha256: _Digest | None = None
    evaluator_sha256: _Digest | None = None
    task: _Name | None = None
    scoring_version: _Name | None = None
    system: _Name | None = None
    system_version: _Name | None = None
    policy_sha256: _Digest | None = None
    predictions_sha256: _Digest | None = None


class Gates(Plain):
    """A gates file."""

    gate: OneOrSeveral[Gate]
    pin: Pin = Field(default_factory=Pin)


@dataclass(frozen=True)
class Outcome:
    name: str
    passed: bool
    detail: str
    cases: GateCases | None = None


def read_gates(path: Path) -> Gates:
    return validated(Gates, read_settings(path), path)


def read_report(path: Path) -> Report:
    """Strictly, so that neither `true` nor `"1"` can pass for a score."""
    remedy = "give the JSON that `synthworld evaluate` prints without --summary, saved as UTF-8"
    try:
        return Report.model_validate_json(canonical(read_json(path)), strict=True)
    except ValidationError as error:
        cause = f"is not a report:\n  {listed(problems(error))}"
        raise SynthWorldError(cause, path, remedy) from None
    except SynthWorldError as error:
        raise SynthWorldError(error.cause, error.place, remedy, line=error.line) from None


def _is_of_peer(report: Report) -> bool:
    """A report of SynthWorld 0.18 lists no failures, nor says which metrics are better low."""
    return "failures" not in report.model_fields_set


def default_gates(task: Task, report: Report) -> Gates:
    """Each headline metric must be perfect, unless the benchmark has no case for it, it has no
    best value, or it is optional and not reported.

    A precision has no support when nothing is found, but then its recall fails.
    """
    waived = {*task.descriptive} | {
        metric.name
        for metric in report.metrics
        if metric.scope is None
        and (not metric.support or (metric.reported == 0 and metric.name in task.optional))
    }
    names = [name for name in task.headline if name not in waived]
    return perfect(report, names or task.headline[:1])


def perfect(report: Report, names: Sequence[str]) -> Gates:
    """Gates that demand the best value of each of these proportions."""
    lowest = {metric.name for metric in report.metrics if metric.lower_is_better}
    gates = (Gate(metric=n, max=0) if n in lowest else Gate(metric=n, min=1) for n in names)
    return Gates(gate=tuple(gates))


def benchmark_difference(one: Report, other: Report) -> str | None:
    """Why the scores of two reports cannot be compared, if they cannot."""
    if one.task != other.task:
        return f"is of the task {one.task}, not {other.task}"
    if one.artifact_checksums != other.artifact_checksums:
        return "is of another benchmark: the checksums differ"
    if one.scoring_version != other.scoring_version:
        return f"has the scoring version {one.scoring_version}, not {other.scoring_version}"
    return None


def judge(report: Report, gates: Gates, baseline: Report | None = None) -> list[Outcome]:
    """An outcome for each pin, for the baseline, and for each metric that a gate selects."""
    outcomes = list(_pins(report, gates.pin))
    if baseline:
        difference = benchmark_difference(baseline, report)
        outcomes.append(Outcome("baseline", not difference, difference or "is of this benchmark"))
        baseline = None if difference else baseline
    for gate in gates.gate:
        for scoped in _in_each_scope(gate, report, baseline):
            outcome = _judged(scoped, report, baseline)
            metrics = [each for each in _named(scoped, report) if each.scope == scoped.scope]
            if not outcome.passed and len(metrics) == 1:
                cases = gate_cases(report, metrics[0], scoped.patterns, baseline)
                outcome = replace(outcome, cases=cases)
            outcomes.append(outcome)
    return outcomes


def behind(report: Report, outcomes: Sequence[Outcome]) -> Report:
    """The report with only the cases that failed a gate, if any did."""
    parts = [each.cases for each in outcomes if each.cases]
    return together(report, parts) if parts else report


def cases_first(report: Report, outcomes: Sequence[Outcome]) -> Report:
    """The whole report, starting with the cases that failed a gate."""
    ids = {failure.id for failure in behind(report, outcomes).failures}
    failures = sorted(report.failures, key=lambda failure: failure.id not in ids)
    return report.model_copy(update={"failures": tuple(failures)}) if ids else report


def _pins(report: Report, pin: Pin) -> Iterator[Outcome]:
    digests = {f"{tree}_sha256": digest for tree, digest in report.artifact_checksums}
    for name, wanted in pin.model_dump(exclude_none=True).items():
        actual = digests.get(name, getattr(report, name, None))
        if name == "task" and wanted == report.task_name:
            actual = wanted
        mismatch = f"is {actual or 'missing'}, not the pinned {wanted}"
        yield Outcome(f"pin {name}", actual == wanted, wanted if actual == wanted else mismatch)


def _named(gate: Gate, report: Report) -> list[Metric]:
    named = (metric for metric in report.metrics if metric.name.lower() == gate.metric)
    return [metric for metric in named if gate.family in (None, str(metric.family).lower())]


def _in_each_scope(gate: Gate, report: Report, baseline: Report | None) -> list[Gate]:
    """A gate without a scope takes the unscoped metric or, if there is none, every scope."""
    metrics = _named(gate, report) + (_named(gate, baseline) if baseline else [])
    scopes = dict.fromkeys(metric.scope for metric in metrics)
    if gate.scope or not scopes or None in scopes:
        return [gate]
    return [gate.model_copy(update={"scope": scope}) for scope in scopes]


class _Unusable(Exception):
    """Why a gate cannot be judged, which fails it."""


def _usable(gate: Gate, report: Report) -> tuple[Metric, float]:
    named = _named(gate, report)
    found = [metric for metric in named if metric.scope == gate.scope]
    if not found:
        raise _Unusable(f"is missing; {_choices(gate, report, named)}")
    if len(found) > 1:
        families = ", ".join(str(metric.family) for metric in found)
        raise _Unusable(f"appears {len(found)} times, in the families {families}")
    metric = found[0]
    if metric.of_world:
        raise _Unusable("cannot fail a system: it describes the benchmark")
    if report.hides_unanswered:
        raise _Unusable("was scored before unanswered cases counted as wrong; `evaluate` again")
    if metric.reported == 0:
        raise _Unusable("was not reported by the system")
    if gate.rules:
        metric = _on_rules(metric, gate.patterns, report)
    _require_in_range(gate, metric)
    if metric.value is None:
        raise _Unusable(f"is null, with support {metric.support}")
    if metric.optimistic:
        raise _Unusable("may be too good, since some cases are unanswered; answer them all")
    answered = metric.support - metric.unanswered
    if answered < gate.min_support:
        has = f"{answered} answered cases of" if metric.unanswered else "support"
        raise _Unusable(f"has {has} {metric.support}, below min_support {gate.min_support}")
    return metric, metric.value


def _require_in_range(gate: Gate, metric: Metric) -> None:
    """`max = 5`, meant as a percentage, could never fail."""
    for key, bound in gate.model_dump(include={"min", "max", "tolerance"}).items():
        if metric.ceiling and bound is not None and not 0 <= bound <= metric.ceiling:
            hint = "; write 5% as 0.05" if metric.ceiling == 1 else ""
            raise _Unusable(f"lies between 0 and {metric.ceiling:g}, but {key} is {bound:g}{hint}")


def _by_rule(metric: Metric, report: Report) -> list[Slice]:
    return [s for s in report.slices if (s.dimension, s.outcome) == ("rule", metric.name)]


def _rules_of(slices: Iterable[Slice]) -> set[str]:
    return {part for each in slices for part in each.value.split(AND)}


def _matching(rules: Iterable[str], patterns: Sequence[str]) -> str:
    return ", ".join(sorted(rule for rule in rules if is_counted(rule, patterns)))


def _on_rules(metric: Metric, patterns: Sequence[str], report: Report) -> Metric:
    slices = _by_rule(metric, report)
    if not slices:
        raise _Unusable("is not counted by rule in this report")
    rules = _rules_of(slices)
    for pattern in patterns:
        if _matching(rules, [pattern]):
            continue
        if left_out := _matching(report.rules_left_out, [pattern]):
            remedy = "take it out of `rules`, or build the package with it"
            raise _Unusable(f"names {left_out}, which this package leaves out; {remedy}")
        choices = unknown("rule", pattern, sorted(rules)).remedy
        raise _Unusable(f"has no case of the rule {pattern}; {choices}")
    chosen = [each for each in slices if is_counted(each.value, patterns)]
    if not chosen:
        near = _rules_of(each for each in slices if _matching(_rules_of([each]), patterns))
        others = ", ".join(sorted(rule for rule in near if not is_counted(rule, patterns)))
        raise _Unusable(f"has no case of these rules alone; add {others} to `rules`")
    support, wrong = sum(each.support for each in chosen), sum(each.count for each in chosen)
    return Metric.proportion(
        metric.name,
        wrong if metric.lower_is_better else support - wrong,
        support,
        unanswered=sum(each.unanswered for each in chosen),
        lower_is_better=metric.lower_is_better,
    )


def _not_counted(gate: Gate, metric: Metric, report: Report) -> str:
    """A note on the rules that a gate matches, and of which it counts no case."""
    slices, note = _by_rule(metric, report), ""
    counted = _rules_of(each for each in slices if is_counted(each.value, gate.patterns))
    if combined := _matching(_rules_of(slices) - counted, gate.patterns):
        note += f"; no case of {combined} counts, since each also tests a rule outside the gate"
    if left_out := _matching(report.rules_left_out, gate.patterns):
        note += f"; this package leaves out {left_out}"
    return note


def _choices(gate: Gate, report: Report, named: list[Metric]) -> str:
    if named:
        return f"its scopes are {', '.join(metric.scope or 'none' for metric in named)}"
    if families := {str(m.family) for m in report.metrics if m.name.lower() == gate.metric}:
        return f"its family is {' or '.join(sorted(families))}"
    names = dict.fromkeys(metric.name for metric in report.metrics)
    return str(unknown("metric", gate.metric, names).remedy)


class _Check(NamedTuple):
    passed: bool
    text: str
    can_fail: bool


def _judged(gate: Gate, report: Report, baseline: Report | None) -> Outcome:
    try:
        metric, value = _usable(gate, report)
        better_low = _is_better_low(gate, metric, report)
        checks = list(_bounds(gate, metric, value))
        if baseline:
            checks.append(_regression(gate, value, baseline, better_low))
        if not checks:
            raise _Unusable("has no min, no max and no baseline to be held to")
        if not any(check.can_fail for check in checks):
            raise _Unusable(f"cannot fail: every possible value is {_verdicts(checks)}")
        _refuse_gain_from_silence(gate, metric, report)
    except _Unusable as flaw:
        return Outcome(gate.name, False, str(flaw))
    failed = [check for check in checks if not check.passed]
    unanswered = f", of which {metric.unanswered} unanswered" if metric.unanswered else ""
    detail = f"{value:.7g} is {_verdicts(failed or checks)} (support {metric.support}{unanswered})"
    return Outcome(gate.name, not failed, detail + _not_counted(gate, metric, report))


def _verdicts(checks: Sequence[_Check]) -> str:
    return " and ".join(check.text for check in checks)


def _bounds(gate: Gate, metric: Metric, value: float) -> Iterator[_Check]:
    if gate.min is not None:
        text = f"{'at least' if value >= gate.min else 'below'} {gate.min}"
        yield _Check(value >= gate.min, text, metric.ceiling is None or gate.min > 0)
    if gate.max is not None:
        text = f"{'at most' if value <= gate.max else 'above'} {gate.max}"
        yield _Check(value <= gate.max, text, gate.max != metric.ceiling)


def _refuse_gain_from_silence(gate: Gate, metric: Metric, report: Report) -> None:
    """A bound on how good a value may be is easier to keep by leaving cases unanswered."""
    bound, best = (gate.min, 0) if metric.lower_is_better else (gate.max, metric.ceiling)
    if bound not in (None, best) and any(m.unanswered and m.reported for m in report.metrics):
        raise _Unusable(f"is bounded on its better side, by {bound}, and some cases are unanswered")


def _is_better_low(gate: Gate, metric: Metric, report: Report) -> bool | None:
    """Where the report does not say, a lone bound does. None if nothing says."""
    if metric.lower_is_better or not _is_of_peer(report):
        return metric.lower_is_better
    return None if (gate.min is None) == (gate.max is None) else gate.min is None


def _regression(gate: Gate, value: float, baseline: Report, better_low: bool | None) -> _Check:
    try:
        metric, before = _usable(gate, baseline)
    except _Unusable as flaw:
        raise _Unusable(f"in the baseline, it {flaw}") from None

    def loss(new: float) -> float:
        rise = round(new - before, _DIGITS)
        if better_low is None:
            return abs(rise)
        return rise if better_low else -rise

    worst = max(loss(0), loss(metric.ceiling)) if metric.ceiling else inf
    can_fail = worst > gate.tolerance
    target = f"the baseline's {before:.7g}"
    if loss(value) <= 0 and (can_fail or not gate.tolerance):
        return _Check(True, f"no worse than {target}", can_fail)
    if loss(value) <= gate.tolerance:
        return _Check(True, f"within {gate.tolerance} of {target}", can_fail)
    if better_low is None:
        advice = "give only min or only max, to say which way is better"
        return _Check(False, f"not {target}; {advice}", can_fail)
    return _Check(False, f"worse than {target}", can_fail)
