"""From the public tree to each baseline's submission, and from any submission to its report."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from synthworld import api
from synthworld.core.building import is_small
from synthworld.core.canonical import indented, json_lines, set_digest, sha256
from synthworld.core.errors import SynthWorldError
from synthworld.core.family import Task
from synthworld.core.inputs import read_json
from synthworld.core.report import Report
from synthworld.core.text import label, score_rows
from synthworld.systems.baselines import run_baselines, score_baselines
from synthworld_assets import results
from synthworld_assets.partitions import benchmark_asset
from synthworld_assets.resources import EvaluatorFolder, PublicFolder
from synthworld_assets.results import Result, written

FEED = "feed.json"


def report_name(task: Task, system: str) -> str:
    return f"reports/{task.name}/{system}.json"


def scores(task: Task, reports: Mapping[str, Report]) -> dict[str, Any]:
    """The headline scores as metadata."""
    header, *rows = score_rows(task.headline, reports)
    return {f"scores/{task.name}": results.table(header, rows)}


def plotted(task: Task, report: Report, prefix: str = "") -> dict[str, float]:
    """The headline scores as numbers, which the UI plots over time."""
    return {
        prefix + label(metric.name, metric.scope): float(metric.value)
        for name in task.headline
        for metric in report.metrics
        if metric.name == name and metric.value is not None and metric.reported != 0
    }


def diagnosed(evaluator: EvaluatorFolder, task: Task, submission: Path) -> Report:
    """The report on a user's submission, with its likely fault where finding that is quick."""
    return api.score(task, evaluator.verified, submission, diagnose=is_small(evaluator.verified))


def keep_report(
    evaluator: EvaluatorFolder, task: Task, system: str, report: Report, prefix: str = ""
) -> Result:
    """Stores a report under its digest, and makes it the newest file even if it was there.

    `prefix` begins the name of each score that is plotted.
    """
    data = indented(report)
    name = report_name(task, f"{system}-{sha256(data)[:12]}")
    metadata = plotted(task, report, prefix) | scores(task, {system: report})
    if report.suspects:
        metadata["likeliest_fault"] = report.suspects[0].fault
    made = written(evaluator, {name: data}, **metadata)
    (evaluator.path / name).touch()
    evaluator.remember(f"system-{system}", name)
    return made


@benchmark_asset("json", "public_tree")
def feed(public: PublicFolder) -> Result:
    """What systems consume: the tasks, and the public tables in order, with their row counts."""
    tables = [each for each in public.family.tables() if each.visibility == "public"]
    counts = {each.name: sum(1 for _ in each.rows(public.tree)) for each in tables}
    document = {
        "public_artifact_set_sha256": public.tree.digest,
        "tasks": [task.name for task in public.family.tasks],
        "rows": counts,
    }
    first_rows = islice(tables[0].rows(public.tree), 3) if tables else ()
    return written(
        public,
        {FEED: indented(document)},
        rows=results.table(("table", "rows"), counts.items()),
        preview=results.preview(json_lines(first_rows)),
    )


def fed_tasks(public: PublicFolder) -> list[Task]:
    """The tasks that the feed sets. No system runs on a feed of another tree."""
    path = public.path / FEED
    document = read_json(path) if path.exists() else {}
    if document.get("public_artifact_set_sha256") != public.tree.digest:
        raise SynthWorldError("is missing, or is of another benchmark", path, "materialize feed")
    return [task for task in public.family.tasks if task.name in document["tasks"]]


@benchmark_asset("python", "feed")
def submissions(public: PublicFolder) -> Result:
    """Each baseline's answers, made from public data alone, with its receipt."""
    with results.never_replacing(public):
        digests = run_baselines(public.tree, public.path, fed_tasks(public))
    if not digests:
        return results.not_applicable()
    return results.result(
        set_digest(digests),
        path=public.path / "submissions",
        files=results.table(("file", "sha256"), digests.items()),
        preview=results.file_preview(public.path / next(iter(digests))),
    )


@benchmark_asset("json", "submissions", "evaluator_tree")
def reports(public: PublicFolder, evaluator: EvaluatorFolder) -> Result:
    """Each baseline's scores. The package is verified here, whether or not its checks ran."""
    files: dict[str, bytes] = {}
    metadata: dict[str, Any] = {}
    for task, scored in score_baselines(evaluator.verified, public.path):
        files |= {report_name(task, system): indented(each) for system, each in scored.items()}
        metadata |= scores(task, scored)
    return written(evaluator, files, **metadata)
