"""The `memory` family. A million events are as many lines of the stream, of which two thirds are
probes. Scoring includes verifying the package. The matcher is timed inside one process, on the
default benchmark's own texts, repeated.
"""

import subprocess
from time import process_time

from benchmarks.timing import GROWTH, OUT, Row, within
from examples.memory.stores import CURRENT, ROOT, python
from synthworld import api
from synthworld.memory.records import STEPS, Note
from synthworld.memory.values import fragments

MILLION, MEGABYTES, SECONDS = 1_000_000, 1000, 20


def matching(package):
    notes = (step.event for step in STEPS.rows(package) if isinstance(step.event, Note))
    text, seconds = "\n".join(note.text for note in notes), []
    for megabytes in 4, 40:
        long = (text * (megabytes * MILLION // len(text) + 1))[: megabytes * MILLION]
        start = process_time()
        fragments(long)
        seconds.append(process_time() - start)
    ratio = seconds[1] / seconds[0]
    ours, tenth = f"{seconds[1]:.2f} s of CPU", f"a tenth of the size: {seconds[0]:.2f} s"
    result = f"{ratio:.1f}× the time"
    job = "Find the values in 40 MB of text"
    return Row(job, ours, tenth, result, f"at most {GROWTH}×", ratio <= GROWTH)


def rows(bench):
    subprocess.run(["bash", ".ci/install-memory.sh"], cwd=ROOT, check=True)
    default = api.build("memory", bench.path())
    run = "-m", "synthworld", "run", "langgraph", "--public-package", default.public.path
    took = bench.time(*python(CURRENT), *run, "--output", OUT, repeats=3)
    job = "`run langgraph` on the default benchmark"
    yield Row(job, took, target=f"under {SECONDS} s", met=took.seconds < SECONDS)
    yield matching(default)

    root, answers = bench.path(), bench.path(".jsonl")
    built = bench.time(bench.ours, "build", "memory", "--size", MILLION, "--output", root)
    yield within("Build a million events", built, MEGABYTES)
    run = "run", "reference", "--public-package", root / "public", "--output", answers
    yield Row("Run `reference` on them", bench.time(bench.ours, *run))
    score = "evaluate", "memory", "--benchmark-root", root, "--predictions", answers
    yield within("Score its answers", bench.time(bench.ours, *score), MEGABYTES)
