"""A report in plain text: the task, what went wrong most, where, and the scores."""

from collections import Counter
from collections.abc import Iterator, Sequence

from synthworld.core import text
from synthworld.core.family import Task
from synthworld.core.glossary import Glossary
from synthworld.core.report import Metric, Report, Slice
from synthworld.scoring.mistakes import Mistake, extent, mistakes, size
from synthworld.scoring.wrong_cases import group_of

MISTAKES, FINDINGS = 4, 3
MAPS, SLICES = 3, 4
MAX_METRICS = 25
"""A task with more has only its headline printed."""


def summary(report: Report, task: Task) -> str:
    found = ["\n".join(_what_went_wrong(report, task)), text.diagnosis(report, FINDINGS)]
    return text.paragraphs(
        f"{task.heading}. {task.description}".rstrip(),
        *(reversed(found) if report.main_suspect else found),
        "\n".join(_where(report, task)),
        "\n".join(_scores(report, task)),
        text.coverage(report),
        text.suggestion(report, FINDINGS),
    )


def _what_went_wrong(report: Report, task: Task) -> Iterator[str]:
    glossary, tested = task.glossary, extent(report, task)
    found = mistakes(report, glossary)
    total = f"Wrong cases: {report.failure_count:,}{tested and ' in a test of '}{tested}"
    yield total + (". The commonest mistakes:" if found else "")
    width = len(f"{report.failure_count:,}")
    for mistake in found[:MISTAKES]:
        yield f"  {size(mistake.batches):{width},}  {mistake.words}"
        for line in _details(mistake, report, glossary):
            yield f"  {'':{width}}    {line}"
    if rest := found[MISTAKES:]:
        count = sum(size(each.batches) for each in rest)
        yield f"  {count:{width},}  Other mistakes, of {len(rest)} kinds"


def _details(mistake: Mistake, report: Report, glossary: Glossary) -> Iterator[str]:
    for code, batches in mistake.parts:
        name = code if mistake.dimension == "rule" else glossary.heading(code)
        yield f"{size(batches):,}  {name}: {glossary.meaning(code)}".removesuffix(": ")
    if mistake.parts_overlap:
        yield "A case may count in several of these."
    alike = set(map(group_of, mistake.parts[0].batches if mistake.parts else mistake.batches))
    examples = (each for each in report.failures if group_of(each) in alike)
    if example := next(examples, None):
        first, *further = text.wrong_case(example).strip().split("\n")
        yield f"For example, {first}"
        yield from (f"  {line.strip()}" for line in further)


def _where(report: Report, task: Task) -> Iterator[str]:
    """Of each dimension, the main outcome with the most errors, and its worst slices."""
    glossary, errors = task.glossary, Counter[tuple[str, str]]()
    for each in report.slices:
        errors[each.dimension, each.outcome] += each.count
    chosen: dict[str, str] = {}
    minor = {metric.name for metric in report.metrics}.difference(task.headline)
    for dimension, outcome in sorted(+errors, key=lambda key: (key[1] in minor, -errors[key])):
        chosen.setdefault(dimension, outcome)
    for key in list(chosen.items())[:MAPS]:
        own = [each for each in report.slices if (each.dimension, each.outcome) == key]
        yield f"{glossary.counting(*key)}. {glossary.meaning(key[0])}".rstrip()
        yield text.table(_slice_row(each, glossary) for each in _worst(own))


def _worst(slices: Sequence[Slice]) -> list[Slice]:
    return sorted((each for each in slices if each.count), key=lambda each: -each.count)[:SLICES]


def _slice_row(counted: Slice, glossary: Glossary) -> tuple[str, str]:
    name = counted.value if counted.dimension == "rule" else glossary.label(counted.value)
    return f"  {counted.count:,} of {counted.support:,}", name


def _scores(report: Report, task: Task) -> Iterator[str]:
    pooled = {metric.name for metric in report.metrics if metric.scope is None}
    overall = [each for each in report.metrics if each.scope is None or each.name not in pooled]
    if len(overall) > MAX_METRICS:
        overall = [metric for metric in overall if metric.name in task.headline]
    silent = [metric.name for metric in overall if metric.reported == 0]
    reported = sorted((m for m in overall if m.reported != 0), key=lambda m: task.rank(m.name))
    shown = [metric for metric in reported if not metric.has_no_cases]
    if shown:
        rows = [("Metric", "Value", "Support", "95% interval"), *map(_metric_row, shown)]
        header, *lines = text.table(rows).split("\n")
        yield header
        for metric, line in zip(shown, lines, strict=True):
            yield line
            if metric.name in task.headline and (meaning := task.glossary.explain(metric)):
                yield f"  {meaning}"
    if empty := [metric.name for metric in reported if metric.has_no_cases]:
        yield f"These have no cases to measure: {', '.join(dict.fromkeys(empty))}."
    if further := len(report.metrics) - len(reported) - len(silent):
        yield f"Without --summary, the JSON has {further:,} more."
    if silent:
        yield f"These are not reported: {', '.join(dict.fromkeys(silent))}."


def _metric_row(metric: Metric) -> tuple[str, str, int, str]:
    interval = "{:.3f} to {:.3f}".format(*metric.interval) if metric.interval else ""
    return text.label(metric.name, metric.scope), metric.shown, metric.support, interval
