"""Every family that has a size, but `agentic`, at a million cases and at a tenth of that: `build`,
`verify`, and for each task `run` of its first baseline and `evaluate`, added up. Memory is that of
the hungriest step. Start-up, and the regeneration that only small packages get, weigh more on the
smaller size. `displacement` has a row for each task, which reach a million at different sizes.
`tool-access` and `memory` are at their largest sizes, which have fewer.

`python -m benchmarks.suites.families NAME ...` prints the rows of some families.
"""

import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import GROWTH, Bench, Row, Timing
from synthworld import registry

MEGABYTES = 1000


@dataclass(frozen=True)
class Job:
    """Its cases are the lines of some `files`. Without a `task`, all of the family's are run."""

    family: str
    size: int
    noun: str = "cases"
    files: tuple[str, ...] = ()
    task: str | None = None
    options: tuple[str, ...] = ()


JOBS = (
    Job("core-world", 1_000_000, "people", ("personas",)),
    Job("exposure", 1_000_000, "people", ("personas",)),
    Job("extraction", 205_000, "pages", ("pages",)),
    Job("entity-resolution", 392_000, "records", ("record_memberships",), None, ("--tier", "hard")),
    Job("relationship", 770_000, "edges and controls", ("relationships", "unilateral_controls")),
    Job("risk", 1_000_000, "cases", ("cases",)),
    Job("ambiguity", 2_000_000, "pairs", ("dispositions",)),
    Job("authorization", 1_000_000, "cells", ("cells",)),
    Job("identity-fabric", 83_000, "rows", ("evaluator/*/*", "accumulation")),
    Job("tool-access", 20_000, "requests", ("requests",)),
    Job("memory", 1_000_000, "probes", ("answers",)),
    Job("broker-removal", 42_000, "visits", ("visits",)),
    Job("displacement", 2_250_000, "reports", ("reports",), "displacement"),
    Job("displacement", 580_000, "registrations", ("registrations",), "displacement-duplicates"),
    Job("redaction", 55_000, "values", ("spans",)),
    Job("wallet", 916_000, "presentations and requests", ("verdicts", "selections")),
)


def lines_in(path):
    with path.open("rb") as lines:
        return sum(1 for _ in lines)


def whole_job(bench, job):
    """Its timing, and the number of its cases."""
    root, ours = bench.path(), bench.ours
    build = "build", job.family, "--size", job.size, *job.options, "--output", root
    steps = [bench.time(ours, *build), bench.time(ours, "verify", root)]
    for task in registry.family(job.family).tasks:
        if job.task in (None, task.name):
            file, system = root.with_name(task.name + task.suffix), next(iter(task.baselines))
            run = "run", system, "--task", task.name, "--public-package", root, "--output", file
            evaluate = "evaluate", task.name, "--benchmark-root", root, "--predictions", file
            steps += [bench.time(ours, *run), bench.time(ours, *evaluate)]
            file.unlink()
    cases = sum(lines_in(path) for name in job.files for path in root.rglob(f"{name}.jsonl"))
    shutil.rmtree(root)
    return Timing(sum(step.seconds for step in steps), max(step.megabytes for step in steps)), cases


def row(bench, job):
    large, cases = whole_job(bench, job)
    tenth, fewer = whole_job(bench, replace(job, size=job.size // 10))
    ratio = large.seconds / tenth.seconds
    return Row(
        f"`{job.task or job.family}`, size {job.size:,}: {cases:,} {job.noun}",
        large,
        f"{fewer:,} {job.noun}: {tenth}",
        f"{ratio:.1f}× the time",
        f"at most {GROWTH}×, under {MEGABYTES:,} MB",
        ratio <= GROWTH and large.megabytes < MEGABYTES,
    )


def rows(bench, names=()):
    return (row(bench, job) for job in JOBS if job.family in names or not names)


if __name__ == "__main__":
    if strange := set(sys.argv[1:]) - {job.family for job in JOBS}:
        sys.exit(f"There is no row for {', '.join(sorted(strange))}.")
    with TemporaryDirectory() as scratch:
        for each in rows(Bench(Path(scratch), Path(sys.executable)), sys.argv[1:]):
            verdict = "met" if each.met else "missed"
            print(each.job, each.ours, each.other, each.result, verdict, sep=" | ", flush=True)
