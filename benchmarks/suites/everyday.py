"""The commands that people repeat all day, beside the released commit be8050f, which this suite
installs from git with the same dependencies. Each version builds its own `adversarial` package of
2,000 actions. Today's has more rules, nearly three times the public bytes and more catalogued
faults. `evaluate` scores Casbin's trace, which has errors, so `--summary` diagnoses it.
"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import OUT, Bench, Row, Timing, faster

RELEASED = "be8050f"
ROOT = Path(__file__).parents[2]
SHAPE = "--tier", "adversarial", "--size", 2000
TARGETS = {"`evaluate --summary`": 3, "`run cedar`": 3, "`run casbin`": 3, "`materialize`": 2}
WITHOUT_DIAGNOSIS = "`evaluate`, which verifies and scores but does not diagnose"


def install_released(folder: Path) -> Path:
    """Its `synthworld` command, in an environment of its own."""
    uv, python = Path(sys.executable).with_name("uv"), folder / "bin" / "python"
    released = f"synthworld[cedar,casbin] @ git+{ROOT.as_uri()}@{RELEASED}"
    options = "--quiet", "--compile-bytecode", "--constraint", ROOT / "constraints.txt"
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, folder], check=True)
    subprocess.run([uv, "pip", "install", *options, "--python", python, released], check=True)
    return python.with_name("synthworld")


def _commands(bench: Bench, program: Path) -> dict[str, tuple[object, ...]]:
    root, trace = bench.path(), bench.path(".jsonl")
    bench.time(program, "build", "agentic", *SHAPE, "--output", root)
    public = "--public-package", root / "public"
    bench.time(program, "run", "casbin", *public, "--output", trace)
    evaluate = program, "evaluate", "agentic", "--benchmark-root", root, "--predictions", trace
    return {
        WITHOUT_DIAGNOSIS: evaluate,
        "`evaluate --summary`": (*evaluate, "--summary"),
        "`run cedar`": (program, "run", "cedar", *public, "--output", OUT),
        "`run casbin`": (program, "run", "casbin", *public, "--output", OUT),
        "`materialize`": (program, "materialize", *SHAPE, "--output", OUT),
    }


def rows(bench: Bench) -> Iterator[Row]:
    versions = [_commands(bench, each) for each in (bench.ours, install_released(bench.path()))]

    def timed(job: str) -> list[Timing]:
        return [bench.time(*commands[job], repeats=3) for commands in versions]

    ours, released = timed(WITHOUT_DIAGNOSIS)
    yield Row(WITHOUT_DIAGNOSIS, ours, f"{RELEASED}: {released}")
    for job, times in TARGETS.items():
        ours, released = timed(job)
        yield faster(job, ours, released, RELEASED, times)
