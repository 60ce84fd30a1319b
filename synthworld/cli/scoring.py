"""Commands that check, score and explain a submission."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from synthworld import api, registry
from synthworld.cli import options as o
from synthworld.core import text
from synthworld.core.errors import SynthWorldError, UsageError
from synthworld.core.package import Package
from synthworld.scoring.summary import summary as summary_of

TaskName = Annotated[
    str, Argument(metavar="TASK", help="As a rule, the name of the benchmark's family.")
]
Public = Annotated[Path | None, Option(help="The public file or folder, in place of a root.")]
Answers = Annotated[Path | None, Option(help="The answers that go with --public.")]
PersonaCount = Annotated[int | None, Option(help="With --seed, for a benchmark made on the spot.")]
Golden = Annotated[str | None, Option(help="A golden or a split, in place of a root.")]
_EXPLAINED = "patterns", "rules_tested", "rules_left_out", "suggestion"


def validate(
    task: TaskName,
    predictions: o.Predictions,
    benchmark_root: o.BenchmarkRoot = None,
    golden: Golden = None,
    public: Public = None,
    seed: o.Seed = None,
    persona_count: PersonaCount = None,
    json: o.Json = False,
    labels: o.Labels = None,
    label_map: o.LabelMap = None,
    offsets: o.Offsets = None,
) -> None:
    source = api.Source(benchmark_root, public, None, seed, persona_count, golden)
    result = api.validate(
        task, predictions, source, labels=labels, label_map=label_map, offsets=offsets
    )
    if json:
        o.say_json(result)
    else:
        for issue in result.issues:
            o.say(f"{issue.severity}: {issue}")
        verdict = "valid" if result.valid else "INVALID; mend the errors above"
        o.say(f"{predictions}: {result.row_count:,} rows, {verdict}")
    raise Exit(0 if result.valid else 1)


def evaluate(
    task: TaskName,
    predictions: o.Predictions,
    benchmark_root: o.BenchmarkRoot = None,
    golden: Golden = None,
    public: Public = None,
    answers: Answers = None,
    seed: o.Seed = None,
    persona_count: PersonaCount = None,
    summary: Annotated[
        bool, Option("--summary", help="Print what went wrong and the scores, not JSON.")
    ] = False,
    diagnose: Annotated[bool, Option("--diagnose", help="Add a diagnosis to the JSON.")] = False,
    threshold: Annotated[
        float | None, Option(help="From which probability a scored pair is a link.  [default: 0.5]")
    ] = None,
    labels: o.Labels = None,
    label_map: o.LabelMap = None,
    offsets: o.Offsets = None,
    workers: o.Workers = o.WORKERS,
) -> None:
    source = api.Source(benchmark_root, public, answers, seed, persona_count, golden)
    report = api.evaluate(
        task,
        predictions,
        source,
        diagnose=summary or diagnose,
        workers=workers,
        threshold=threshold,
        labels=labels,
        label_map=label_map,
        offsets=offsets,
    )
    if summary:
        o.say(summary_of(report, registry.task(task)[1]))
    else:
        o.say_json(report)
        for note in report.notes:
            print(text.printable(note), file=sys.stderr)


def explain(
    root: Annotated[Path | None, Argument(metavar="[DIR]", help="As --benchmark-root.")] = None,
    benchmark_root: o.BenchmarkRoot = None,
    case: Annotated[str | None, Option(help="The id of a case to explain.")] = None,
    predictions: Annotated[Path | None, Option(help="A submission to diagnose.")] = None,
    json: o.Json = False,
) -> None:
    root = None if root and benchmark_root else root or benchmark_root
    if root is None or not (case or predictions):
        raise UsageError("explain needs one package, and --case or --predictions")
    package = api.verify(root, workers=o.WORKERS)
    lines, report = _explanation(package, case) if case else [], None
    if predictions:
        task = api.task_of(package, predictions)
        if task.diagnose is None:
            remedy = "`evaluate --summary` lists its wrong cases"
            raise SynthWorldError(f"the task {task.name} has no explanations", root, remedy)
        report = api.score(task, package, predictions, diagnose=True)
    if json:
        told = {name: report and getattr(report, name) for name in _EXPLAINED}
        o.say_json({"explanation": lines, "suspects": report and (report.suspects or ()), **told})
        return
    if report:
        main = next(metric for metric in report.metrics if metric.name == task.headline[0])
        silent = f"No row gives the answer that {main.name} counts."
        lines.append(silent if main.reported == 0 else text.likely_cause(report))
    o.say("\n".join(lines))


def _explanation(package: Package, case: str) -> list[str]:
    """From the first of the family's tasks that knows the case."""
    family = registry.family_of(package.public)
    none = f"the family {family.name} has no explanations"
    refusal = SynthWorldError(none, package.public.path.parent)
    for explain_case in filter(None, (task.explain for task in family.tasks)):
        try:
            return explain_case(package, case)
        except SynthWorldError as unknown_case:
            refusal = unknown_case
    raise refusal
