"""Metrics, slices by rule, and the wrong cases with their evidence."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from synthworld.core.package import Package
from synthworld.core.report import Metric, Report, Slice
from synthworld.scoring.measures import Measure, Tally
from synthworld.scoring.reports import report
from synthworld.scoring.wrong_cases import WrongCase
from synthworld.tool_access.records import REVISIONS
from synthworld.tool_access.task.checks import DENIED_CALL, Benchmark, Check
from synthworld.tool_access.task.prediction import READER, Observation
from synthworld.tool_access.task.wording import evidence
from synthworld.tool_access.truth.rules import REPORTED, group_of, is_gated, reported_in


class _Share(NamedTuple):
    name: str
    meaning: str
    counts: Callable[[Check], bool]
    form: Literal["accuracy", "error_rate"] = "accuracy"


def _of_group(group: str) -> Callable[[Check], bool]:
    return lambda check: group_of(check.rule) == group


def _reported(group: str) -> Callable[[Check], bool]:
    return lambda check: reported_in(check.rule) == group


def _verdicts(expected: str) -> Callable[[Check], bool]:
    def counts(check: Check) -> bool:
        is_call = is_gated(check.rule) and group_of(check.rule) != "metadata"
        return is_call and (check.field, check.expected) == ("decision", expected)

    return counts


_SHARES = (
    _Share("false_allow_rate", "calls that must be refused", _verdicts("deny"), "error_rate"),
    _Share("false_deny_rate", "calls that must succeed", _verdicts("allow"), "error_rate"),
    _Share("challenge_accuracy", "checks of calls without a token", _of_group("challenge")),
    _Share("metadata_accuracy", "checks of the metadata", _of_group("metadata")),
    _Share("passthrough_rate", "tokens sent to a gateway", _of_group("passthrough"), "error_rate"),
    _Share("rule_accuracy", "checks of all the gated rules", lambda check: is_gated(check.rule)),
    *(
        _Share(name, f"checks of the reported rules {group}.*", _reported(group))
        for group, name in REPORTED.items()
    ),
)


def _counted(share: _Share, checks: Iterable[Check]) -> tuple[Metric, list[Slice]]:
    tally = Tally[str](["right"])
    for check in filter(share.counts, checks):
        tally.add(check.rule, [check.right])
    metric = tally.metric(Measure(None, share.name, share.meaning, ("right",), form=share.form))
    slices = [
        each.slice("rule", rule, share.name, "right") for rule, each in tally.parts(str).items()
    ]
    return metric.model_copy(update={"field": None}), slices


def _by_revision(checks: Iterable[Check], rows: Mapping[str, Observation]) -> list[Slice]:
    tally = Tally[str | None](["right"])
    for check in checks:
        if is_gated(check.rule):
            tally.add(rows[check.id].protocol, [check.right])
    parts = tally.parts(lambda protocol: protocol).items()
    return [part.slice("protocol", name, "rule_accuracy", "right") for name, part in parts]


def _revisions_not_tested(rows: Mapping[str, Observation]) -> tuple[str, ...]:
    """A system without an HTTP side names no revision, and leaves none out."""
    spoken = {row.protocol for row in rows.values() if row.protocol}
    return tuple(each for each in REVISIONS if spoken and each not in spoken)


def own_errors(checks: Iterable[Check]) -> Iterator[Check]:
    """The wrong checks, without those that only follow from a request's wrong decision."""
    misjudged = None
    for check in checks:
        if not check.right and (check.id != misjudged or check.observed == "forwarded"):
            yield check
            misjudged = check.id if check.field == "decision" else misjudged


def _wrong_cases(
    benchmark: Benchmark, checks: list[Check], rows: Mapping[str, Observation]
) -> Iterator[WrongCase]:
    """Gated rules come first, and what was answered wrongly before what was not reported."""

    def rank(check: Check) -> tuple[bool, bool]:
        return check.right is None and rows[check.id].decision is not None, not is_gated(check.rule)

    wrong = {check for check in checks if not check.right}
    listed = list(own_errors(checks))
    following = defaultdict(list)
    for check in wrong - set(listed):
        following[check.id].append(check)
    for check in sorted(listed, key=rank):
        id, name, field, expected, observed, _ = check
        causes = [check, *following[id]] if field == "decision" else [check]
        spoils = tuple(share.name for share in _SHARES if any(map(share.counts, causes)))
        rule = benchmark.rules[DENIED_CALL if observed == "late_deny" else name]
        why = evidence(rule, benchmark.requests[id], benchmark.answers[id], rows[id])
        within = {("rule", each.rule) for each in causes[1:]}
        if protocol := rows[id].protocol:
            within.add(("protocol", protocol))
        case = WrongCase(id, rule.name, field, expected, observed, "\n    ".join(why), name)
        yield case._replace(spoils=spoils, within=tuple(sorted(within)))


def score(package: Package, predictions: Path) -> Report:
    benchmark, rows = Benchmark.of(package), READER.accepted(package.public, predictions)
    checks = list(benchmark.checks(rows))
    counted = [_counted(share, checks) for share in _SHARES]
    return report(
        package,
        [metric for metric, _ in counted],
        _wrong_cases(benchmark, checks, rows),
        slices=(*(each for _, slices in counted for each in slices), *_by_revision(checks, rows)),
        rules_tested=tuple(benchmark.rules),
        rules_left_out=benchmark.left_out,
        revisions_not_tested=_revisions_not_tested(rows),
    )
