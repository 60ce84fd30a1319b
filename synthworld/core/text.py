"""Plain text for terminals and logs."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from datetime import MAXYEAR, MINYEAR, UTC, datetime
from itertools import chain, islice

from synthworld.core.report import (
    ANY_FIELD,
    Audit,
    Failure,
    Finding,
    Pattern,
    Report,
    Suggestion,
    Suspect,
)


def printable(text: str) -> str:
    """Users' text with control characters spelled out, so that it cannot drive a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def short(id: str) -> str:
    """Enough of a UUID to find it. Other ids are names already."""
    return id[:8] if len(id) == 36 and id.count("-") == 4 else id


def in_utc(time: datetime) -> datetime:
    """A "forever" in the first or last year keeps its offset, since it may have no UTC form."""
    return time.astimezone(UTC) if MINYEAR < time.year < MAXYEAR else time


def table(rows: Iterable[Sequence[object]]) -> str:
    """Left-aligned columns, two spaces apart."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def wrong_cases(
    report: Report, shown: int = 5, title: str = "Wrong cases", field: str | None = None
) -> str:
    """All of them are wrong in `field`, so those whose details are about it come first."""
    detailed = sorted(report.failures, key=lambda case: case.field != field)
    bare = (
        f"  {id}: {field or group.field or ANY_FIELD} is wrong"
        + (f" (the case tests {group.rule})" if group.rule else "")
        for group in report.unlisted
        for id in group.ids
    )
    lines = chain((wrong_case(case, field) for case in detailed), bare)
    return "\n".join([f"{title}: {report.failure_count:,}", *islice(lines, shown)])


def wrong_case(case: Failure, field: str | None = None) -> str:
    also = "" if field in (None, case.field) else f"{field} is wrong, and "
    observed = "missing" if case.observed is None else _brief(case.observed)
    expected = "absent" if case.expected is None else _brief(case.expected)
    answer = f"{case.field or ANY_FIELD} was {observed}, but should be {expected}"
    return f"  {case.id}: {also}{answer}: {case.why}".removesuffix(": ")


def _brief(value: object) -> str:
    """A span by its text, and a list with each id in it cut short."""
    if isinstance(value, dict) and value.keys() >= {"start", "end", "text"}:
        return f"“{' '.join(str(value['text']).split())}”"
    if not isinstance(value, list | tuple):
        return str(value)
    return f"[{', '.join(short(_brief(each)) for each in value)}]"


def label(name: str, scope: str | None, family: str | None = None) -> str:
    """A metric as people see it named: `family/name [scope]`."""
    return (f"{family}/" if family else "") + name + (f" [{scope}]" if scope else "")


def diagnosis(report: Report, shown: int | None = None, of_some: bool = False) -> str:
    """The first faults and patterns. With `of_some`, the report holds only some of its cases."""
    suspects, lines = report.suspects or (), []
    if report.suspects == ():
        lines.append("No catalogued fault accounts for the errors.")
    for rank, suspect in enumerate(suspects[:shown]):
        is_likely = suspect.is_exact or suspect is report.main_suspect
        title = ("Further fault" if rank else "Likeliest fault") if is_likely else "Possible fault"
        name = f"like {suspect.fault}, with another limit" if suspect.kind_only else suspect.fault
        lines += [f"{title}: {name} (rule {suspect.rule})", f"  {suspect.description}"]
        lines.append(f"  {accounts(report, suspect, of_some)} {against(suspect)}".rstrip())
        if suspect.caveat:
            lines.append(f"  {suspect.caveat}")
    if shown and suspects[shown:]:
        lines.append(f"Further faults: {', '.join(each.fault for each in suspects[shown:])}")
    if report.patterns:
        lines.append("What wrong cases share:")
    for pattern in report.patterns[:shown]:
        share = f"{accounts(report, pattern, of_some)} {against(pattern)}".strip()
        lines += [f"  {pattern.description}", f"    {share}"]
    return "\n".join(filter(None, [*lines, "" if of_some else left_undiagnosed(report)]))


def accounts(report: Report, finding: Finding, of_some: bool = False) -> str:
    """In wrong cases, unless the report does not say which they are."""
    if not (count := report.accounted_for(finding)):
        return f"It accounts for {counted(finding.error_count, 'wrong answer')}."
    if of_some:
        return f"It accounts for {min(count, len(finding.ids)):,} of these cases."
    return f"It accounts for {count:,} of the {counted(report.failure_count, 'wrong case')}."


def against(finding: Finding) -> str:
    """The evidence against a finding, if there is any."""
    if isinstance(finding, Suspect) and finding.contradicted:
        times = counted(finding.contradicted, "time")
        return f"The system was right {times} where this fault would make it wrong."
    if isinstance(finding, Pattern) and finding.support > finding.wrong:
        times = counted(finding.support - finding.wrong, "time")
        return f"The system was right {times} in the same circumstances."
    return ""


def left_undiagnosed(report: Report) -> str:
    """Says so, if the diagnosis passed over some wrong cases, or took a sample of many."""
    ids, total = len(report.wrong_ids), report.failure_count
    examined = [each.examined for each in report.findings if each.examined]
    stored = [each.errors for each in report.suspects or () if not each.cases]
    if examined and examined[0] < ids:
        some = f"{examined[0]:,}" if ids == total else "some"
    elif stored and stored[0] < total:
        some = "some"
    else:
        return ""
    return (
        f"The diagnosis looked at only {some} of the {total:,} wrong cases, "
        "so what it found may account for more."
    )


def coverage(report: Report) -> str:
    """Which rules the package leaves out, and which revisions the run did, and any notes."""
    said = [f"Protocol revision {each} was not tested." for each in report.revisions_not_tested]
    if names := ", ".join(report.methods_lacking):
        said.append(f"The system has no {names}, so the cases that need those were not tested.")
    if names := ", ".join(report.rules_not_tested):
        said.append(f"Rules that were not tested at all: {names}.")
    if names := ", ".join(report.rules_left_out):
        count = len(report.rules_tested)
        said.append(f"This package leaves out {names}. Rules that it tests: {count}.")
    return " ".join([*said, *report.notes])


def without_flags(suggested: Suggestion) -> str:
    return shlex.join(word for rule in suggested.without for word in ("--without", rule))


def suggestion(report: Report, shown: int | None = None) -> str:
    """The first few of the rules that it leaves untested are told in words."""
    if not (suggested := report.suggestion):
        return ""
    rules = list(suggested.untested.items())
    untested = table((f"  {rule}", demand) for rule, demand in rules[:shown])
    if shown and rules[shown:]:
        untested += f"\n  and {', '.join(rule for rule, _ in rules[shown:])}"
    return (
        "The system seems to lack some rules. If it should have them, that is a bug to mend.\n"
        "If it is not meant to have them, build its package with:\n"
        f"  {without_flags(suggested)}\n"
        f"Of its {suggested.errors:,} errors, {suggested.remaining:,} would remain. "
        f"That leaves untested:\n{untested}"
    )


def likely_cause(report: Report) -> str:
    """What `explain` says of a report that was made with a diagnosis."""
    if not report.failure_count:
        found = "No decision is wrong."
    elif report.suspects is None:
        note = "These are missing answers, or fields besides the decisions."
        found = paragraphs(wrong_cases(report), note)
    else:
        found = diagnosis(report)
    return paragraphs(found, coverage(report), suggestion(report))


def audit_text(audit: Audit) -> str:
    parts = []
    if audit.faults:
        rows = [
            (f.fault, f.rule, f.wrong, "caught" if f.caught else "MISSED") for f in audit.faults
        ]
        parts.append(table([("Fault", "Rule", "Wrong answers", ""), *rows]))
        parts.append(f"Catches {sum(f.caught for f in audit.faults)} of {len(rows)} faults.")
    if audit.shortcuts:
        best = max(audit.shortcuts, key=lambda shortcut: shortcut.score - shortcut.limit)
        guess = "" if best.baseline is None else f", guessing {best.baseline:.3f}"
        parts.append(
            f"Best of {len(audit.shortcuts)} shortcuts: {best.name} scores {best.score:.3f}"
            f" (limit {best.limit:.3f}{guess})."
        )
    if audit.learners:
        scores = [
            (e.name, f"{e.score:.3f}", f"{e.held_out:.3f}", e.measure) for e in audit.learners
        ]
        parts.append(table([("Learner", "Here", "On held-out training data", "Measure"), *scores]))
    return "\n\n".join([*parts, *audit.notes])


def score_rows(headline: Sequence[str], reports: Mapping[str, Report]) -> list[list[str]]:
    """A header of systems, then a row for each headline metric."""
    rows: dict[str, dict[str, str]] = {}
    for name in headline:
        for system, report in reports.items():
            for metric in (metric for metric in report.metrics if metric.name == name):
                rows.setdefault(label(name, metric.scope), {})[system] = metric.shown
    cells = [[name, *(row.get(system, "") for system in reports)] for name, row in rows.items()]
    return [["metric", *reports], *cells]
