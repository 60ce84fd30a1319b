"""Every family that has a size, at two sizes: `build`, `verify`, and for each task `run` of its
first baseline and `evaluate`, added up. Memory is that of the hungriest step. Start-up, and the
regeneration that only small packages get, weigh more on the smaller size.
"""

import shutil

from benchmarks.timing import Timing, scaling
from synthworld import registry

SIZES = {
    "core-world": 500_000,
    "exposure": 200_000,
    "extraction": 150_000,
    "entity-resolution": 200_000,
    "relationship": 150_000,
    "risk": 250_000,
    "ambiguity": 1_000_000,
    "identity-fabric": 100_000,
    "broker-removal": 42_000,
    "displacement": 200_000,
}
"""`agentic`, `enterprise-access` and `authorization` have such rows in their own tables."""


def whole_job(bench, name, size):
    root, ours = bench.path(), bench.ours
    steps = [bench.time(ours, "build", name, "--size", size, "--output", root)]
    steps.append(bench.time(ours, "verify", root))
    for task in registry.family(name).tasks:
        file, system = bench.path(task.suffix), next(iter(task.baselines))
        run = "run", system, "--task", task.name, "--public-package", root, "--output", file
        evaluate = "evaluate", task.name, "--benchmark-root", root, "--predictions", file
        steps += [bench.time(ours, *run), bench.time(ours, *evaluate)]
    shutil.rmtree(root)
    return Timing(sum(step.seconds for step in steps), max(step.megabytes for step in steps))


def rows(bench):
    for name, size in SIZES.items():
        large, tenth = whole_job(bench, name, size), whole_job(bench, name, size // 10)
        yield scaling(f"`{name}`, size {size:,}", large, tenth)
