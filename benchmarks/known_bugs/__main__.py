"""`python -m benchmarks.known_bugs [FAMILY ...]`: runs pairs, and rewrites docs/known-bugs.md."""

import subprocess
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.known_bugs import families
from benchmarks.known_bugs.bug import Bug, Setup
from synthworld import registry
from synthworld.core.report import Failure, Report
from synthworld.scoring.gate_output import escaped, markdown_table
from synthworld.systems.fixture import Trial, cached

ROOT = Path(__file__).parents[2]
COLUMNS = (
    "Bug",
    "Case that shows it",
    "Metric",
    "With the bug",
    "Fixed",
    "Still wrong after the fix",
)
INTRODUCTION = """# Known bugs

A benchmark earns trust when it fails software with a known bug, and passes the fix. Each row is a
publicly reported bug or unsafe default of real, unmodified software. Both sides ran on the family's
default benchmark, none of whose cases is made for one bug.

`make known-bugs` installs each release in an environment of its own, runs it, and writes this page.
`python -m benchmarks.known_bugs FAMILY` rewrites one table. It fails unless the metric is imperfect
with the bug and perfect with the fix, on each rule that the row names. The last column names the
other rules that the fixed side breaks, among those that are gated by default and that it does not
leave to its caller.

To add a row, add a `Bug` to the family's module in `benchmarks/known_bugs/families/`.
"""


def spoiling(report: Report, metrics: set[str]) -> list[Failure]:
    return [failure for failure in report.failures if metrics & set(failure.spoils)]


def errors(bug: Bug, report: Report) -> dict[str, tuple[int, int]]:
    """The wrong cases and all the cases of the bug's metric, for each of its rules."""
    metric = report.metric(bug.metric)
    if not bug.rules:
        wrong = metric.numerator if metric.lower_is_better else metric.support - metric.numerator
        return {"all": (wrong, metric.support)}
    counted = (each for each in report.slices if each.outcome == bug.metric)
    by_rule = {each.value: (each.count, each.support) for each in counted}
    return {rule: by_rule[rule] for rule in bug.rules}


def score(bug: Bug, setup: Setup, report: Report) -> str:
    wrong, support = map(sum, zip(*errors(bug, report).values(), strict=True))
    count = wrong if report.metric(bug.metric).lower_is_better else support - wrong
    return f"{setup.label}: {count / support:.3f} ({count} of {support})"


def row(bug: Bug, trial: Trial, gated: set[str]) -> list[str]:
    faulty, fixed = (trial.run(each.system, **each.options) for each in (bug.faulty, bug.fixed))
    scores = score(bug, bug.faulty, faulty), score(bug, bug.fixed, fixed)
    before, after = ([wrong for wrong, _ in errors(bug, each).values()] for each in (faulty, fixed))
    if not all(before) or any(after):
        sys.exit(f"{bug.text}: {bug.metric} does not show it. {'; '.join(scores)}")
    cases = spoiling(faulty, {bug.metric})
    case = next(each for each in cases if not bug.rules or each.rule in bug.rules)
    repository, _, number = bug.report.split("/")[-3:]
    own = (each for each in spoiling(fixed, gated) if each.kind != "left_to_caller")
    others = sorted({f"`{failure.rule}`" for failure in own})
    rules = ", ".join(f"`{rule}`" for rule in bug.rules)
    return [
        f"{bug.text} ([{repository} {number}]({bug.report}))",
        f"`{case.id[:8]}`, `{case.rule}`: {escaped(case.why.splitlines()[0])}",
        f"`{bug.metric}` on {rules}" if rules else f"`{bug.metric}`",
        *scores,
        ", ".join(others) or "Nothing",
    ]


def rows(name: str, scratch: Path) -> Iterator[list[str]]:
    module = import_module(f"{families.__name__}.{name.replace('-', '_')}")
    subprocess.run(module.INSTALL, cwd=ROOT, check=True)
    trial = Trial(cached(scratch, name), lambda: Path(mkdtemp(dir=scratch)))
    for bug in module.BUGS:
        cells = row(bug, trial, set(registry.task(name)[1].headline))
        print(" | ".join(cells), flush=True)
        yield cells


def main() -> None:
    page = ROOT / "docs" / "known-bugs.md"
    _, *stored = page.read_text(encoding="utf-8").split("\n## ")
    sections = {text.partition("\n")[0]: text for text in stored}
    names = [found.name.replace("_", "-") for found in iter_modules(families.__path__)]
    for name in sys.argv[1:] or names:
        with TemporaryDirectory() as scratch:
            table = markdown_table(COLUMNS, list(rows(name, Path(scratch))))
        sections[name] = f"{name}\n\n{table}\n"
    ordered = [sections[name] for name in names if name in sections]
    page.write_text("\n## ".join([INTRODUCTION, *ordered]), encoding="utf-8")


main()
