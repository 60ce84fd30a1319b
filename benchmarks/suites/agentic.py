"""Agent authority. 0.18's rate is its best over `smoke`, `standard` and `longitudinal`, since it
makes no larger tier. `evaluate` scores a `reference` trace on a package that 0.18 generated.

On `stress`, the floor is the time that one core takes to hash each line of the files that a command
reads and writes, and to decode it with untyped msgspec and no garbage collection.
"""

import random
import shutil
from collections import defaultdict

from benchmarks.floor import SIZES, flat_memory, floor, near_floor
from benchmarks.timing import OUT, Row, faster, scaling, within

GENERATE = "generate-enterprise-agentic", "--profile", "generated", "--seed", 20270102, "--tier"
EVALUATE = "evaluate", "generated-enterprise-agentic", "--benchmark-root"
SHUFFLED = 200_000


def both(bench, *arguments):
    ours = bench.time(bench.ours, *arguments, repeats=9)
    return ours, bench.time(bench.peer, *arguments, repeats=3)


def rows(bench):
    yield faster("`--help`", *both(bench, "--help"), "0.18", 6)
    rates = []
    for tier, actions, target in ("smoke", 7, 4), ("standard", 23, 8), ("longitudinal", 31, 2):
        ours, peer = both(bench, *GENERATE, tier, "--output", OUT)
        rates.append(actions / peer.seconds)
        yield faster(f"Generate `{tier}`", ours, peer, "0.18", target)
    for tier, target in ("smoke", 2), ("standard", 10):
        root, trace = bench.path(), bench.path(".jsonl")
        bench.time(bench.peer, *GENERATE, tier, "--output", root)
        bench.time(bench.ours, "run", "reference", "--public-package", root, "--output", trace)
        timings = both(bench, *EVALUATE, root, "--predictions", trace)
        yield faster(f"`evaluate` on 0.18's `{tier}`", *timings, "0.18", target)
    yield from adversarial(bench)
    timing = bench.time(bench.ours, *GENERATE, "stress", "--actions", 200_000, "--output", OUT)
    ratio = 200_000 / timing.seconds / max(rates)
    other, result = f"0.18: {max(rates):.1f} actions a second", f"{ratio:,.0f}× the rate"
    yield Row("Generate 200,000 actions", timing, other, result, "2,000×", ratio >= 2000)
    yield from stress(bench)


def adversarial(bench):
    root, trace = bench.path(), bench.path(".jsonl")
    yield Row(
        "Generate `adversarial`", bench.time(bench.ours, *GENERATE, "adversarial", "--output", root)
    )
    bench.time(bench.ours, "run", "combined", "--public-package", root, "--output", trace)
    scoring = bench.ours, *EVALUATE, root, "--predictions", trace
    yield Row("`evaluate` on it", bench.time(*scoring, repeats=3))
    yield Row("`evaluate --summary`, with diagnosis", bench.time(*scoring, "--summary", repeats=3))


def stress(bench, sizes=SIZES):
    timings = defaultdict(dict)
    for actions in sizes:
        root, trace = bench.path(), bench.path(".jsonl")
        generate = *GENERATE, "stress", "--actions", actions, "--output", root
        timings["Generate"][actions] = bench.time(bench.ours, *generate)
        run = "run", "reference", "--public-package", root, "--output", trace
        for job, arguments, files in (
            ("`run reference`", run, (root / "public", trace)),
            ("`verify`", ("verify", root), (root,)),
            ("`evaluate`", (*EVALUATE, root, "--predictions", trace), (root, trace)),
        ):
            timing = timings[job][actions] = bench.time_together(bench.ours, *arguments)
            yield near_floor(job, actions, timing, floor(bench, *files), 2.5)
        if actions == SHUFFLED:
            yield shuffled(bench, root, trace)
        shutil.rmtree(root)
        trace.unlink()
    largest = max(sizes)
    for job, by_size in timings.items():
        yield within(f"{job}, {largest:,} actions", by_size[largest], 1000)
        yield scaling(f"{job}, ten times the size", by_size[largest], by_size[largest // 10])
        if job != "Generate":
            yield from flat_memory(job, by_size)


def shuffled(bench, root, trace):
    lines = trace.read_bytes().splitlines(keepends=True)
    random.Random(0).shuffle(lines)
    trace.write_bytes(b"".join(lines))
    timing = bench.time(bench.ours, *EVALUATE, root, "--predictions", trace)
    return Row(f"`evaluate`, {len(lines):,} actions in a shuffled trace", timing)
