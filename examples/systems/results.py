"""`python -m examples.systems.results` rewrites the first table of docs/results.md."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from subprocess import check_output
from tempfile import TemporaryDirectory, mkdtemp

from examples import linkers
from examples.mcp import servers
from examples.memory import stores
from examples.systems.cerbos_server import cerbos
from examples.wallet import libraries
from synthworld import api, registry
from synthworld.core.family import Family, Task
from synthworld.core.report import Metric, Report
from synthworld.scoring.gate_output import markdown_table
from synthworld.systems.fixture import Trial

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs" / "results.md"
REDACTORS = "\n## Redactors\n"
"""Opens the last section, which `examples.redactors.results` writes."""
COLUMNS = 4
INTRODUCTION = """# Results

Real systems and baselines (in italics) on the golden benchmarks.
`python -m examples.systems.results` writes this page. It needs the extras and the programs that
the scripts in `.ci/` install. With the names of families after it, it rewrites only their rows.

Each bold row names a golden, the start of its public digest, and the metrics below it. Brackets
hold the 95% Wilson interval, where a metric is a proportion. It treats cases as independent,
which twins and pairs are not, and it says nothing about real traffic.

Cedar, OPA, Casbin and Cerbos run policies that we wrote, so a score shows that an engine can
express these rules, and that it agrees with our truth. [Casbin's misses](systems.md#engines) are
the rules that its matchers cannot state. Cerbos is asked through AuthZEN.

Most false allows of the SD-JWT libraries are checks that they
[leave to their caller](wallet-rules.md#real-libraries), and are no bugs of theirs.

The memory stores rank with `all-MiniLM-L6-v2`. Only the Qdrant pipeline has access lists and
expiry, so the others skip those cases. Each of their failures is
[traced to its cause](memory-rules.md#what-real-stores-get-wrong).
"""


def cell(metric: Metric) -> str:
    if metric.reported == 0 or metric.value is None:
        return metric.shown
    interval = " [{:.3f}, {:.3f}]".format(*metric.interval) if metric.interval else ""
    return f"{metric.value:.3f}{interval}"


def headline(report: Report, task: Task) -> list[Metric]:
    """A metric that exists only in scopes is shown for the last of them."""
    scoped = {metric.name: metric for metric in report.metrics}
    unscoped = {metric.name: metric for metric in report.metrics if metric.scope is None}
    return [(scoped | unscoped)[name] for name in task.headline[:COLUMNS]]


def reports(trial: Trial, task: Task, cerbos_url: str) -> Iterator[tuple[str, Report]]:
    for name in task.adapters:
        if name == "authzen":
            cerbos_version = check_output(["cerbos", "--version"], text=True).split()[0]
            yield f"cerbos {cerbos_version}", trial.run(name, task=task.name, url=cerbos_url)
        elif name == "mcp":
            for label, options in servers.STOCK.items():
                yield label, trial.run(name, **options)
        elif name in stores.STOCK:
            for label, options in stores.STOCK[name].items():
                yield label, trial.run("command", **options)
        elif name == "recordlinkage":
            with TemporaryDirectory() as scratch:
                pairs = linkers.run_recordlinkage(
                    trial.package.public.path, Path(scratch, "p.json")
                )
                report = api.score(task, trial.package, pairs)
            yield f"{name} {report.system_version}", report
        else:
            report = trial.run(name, task=task.name, **libraries.CURRENT.get(name, {}))
            known = report.system_version or ""
            yield known if name in known else f"{name} {known}".strip(), report
    for name in task.baselines:
        yield f"*{name}*", trial.run(name, task=task.name)


def rows(family: Family, golden: str, scratch: str, cerbos_url: str) -> Iterator[list[str]]:
    request = api.Request(settings=family.goldens[golden])
    package = api.build(family.name, Path(scratch, golden), request)
    trial = Trial(package, lambda: Path(mkdtemp(dir=scratch)))
    for task in family.tasks:
        scores = {name: headline(report, task) for name, report in reports(trial, task, cerbos_url)}
        title = golden if len(family.tasks) == 1 else f"{golden}, {task.name}"
        metrics = next(iter(scores.values()))
        names = (f"{each.name} at {each.scope}" if each.scope else each.name for each in metrics)
        yield [f"**{title}** `{package.public.digest[:8]}`", *(f"**{name}**" for name in names)]
        yield from ([name, *map(cell, metrics)] for name, metrics in scores.items())


def stored_rows(family: Family) -> Iterator[list[str]]:
    """The page's rows under this family's goldens."""
    golden = ""
    for line in PAGE.read_text(encoding="utf-8").partition(REDACTORS)[0].splitlines():
        if line.startswith("| **"):
            golden = line.split("**")[1].partition(",")[0]
        if golden in family.goldens and line.startswith("| "):
            yield [cell.strip() for cell in line.strip("|").split("|")]


def main() -> None:
    os.environ["PATH"] += f"{os.pathsep}{ROOT / '.tools' / 'bin'}"
    chosen = [registry.family(name).name for name in sys.argv[1:]] or registry.family_names()
    lines: list[list[str]] = []
    with TemporaryDirectory() as scratch, cerbos() as url:
        for family in registry.families():
            if family.name not in chosen:
                lines += stored_rows(family)
            elif family.tasks and family.name != "redaction":  # that has a section of its own
                for golden in reversed(family.test_goldens):
                    lines += rows(family, golden, scratch, url)
    table = markdown_table(["System", "Scores", *[""] * (COLUMNS - 1)], lines)
    _, heading, redactors = PAGE.read_text(encoding="utf-8").partition(REDACTORS)
    PAGE.write_text(f"{INTRODUCTION}\n{table}\n{heading}{redactors}", encoding="utf-8")


if __name__ == "__main__":
    main()
