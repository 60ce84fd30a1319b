"""The `hard` tier of `entity-resolution`. Both sides score a CSV file of clusters, in which a tenth
of the records are cut off and a tenth of the people are merged. er-evaluation 2.3.0 runs its
`metrics_table`, whose nine default metrics we report too. We also verify the package, count the
slices and list the wrong cases. The pairs chain each record to the next of its person, and to the
next of all, so that the lowest threshold makes one cluster of everybody.
"""

import subprocess
from collections.abc import Hashable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path

from benchmarks.timing import OUT, Bench, Row, Timing, faster, scaling, within
from examples import linkers
from synthworld.core.package import open_package
from synthworld.worlds.population.linking import clusters_of
from synthworld.worlds.population.memberships import entities

PEOPLE = 1_000_000
PEOPLE_FOR_A_MILLION_RECORDS = 392_000


def _build(bench: Bench, people: int, output: object = OUT) -> Timing:
    command = "build", "entity-resolution", "--tier", "hard", "--size", people, "--output", output
    return bench.time(bench.ours, *command)


def _clusters(true: Mapping[str, Hashable]) -> Iterator[str]:
    yield "unique_id,cluster_id\n"
    people: dict[Hashable, int] = {}
    for at, (record, entity) in enumerate(true.items()):
        person = people.setdefault(entity, len(people))
        merged = person - 1 if person % 20 == 1 else person
        yield f"{record},{merged if at % 10 else len(true) + at}\n"


def _pairs(true: Mapping[str, Hashable]) -> Iterator[str]:
    yield "unique_id_l,unique_id_r,match_probability\n"
    links = [pair for records in clusters_of(true.items()) for pair in pairwise(records)]
    links += [(one, other) for one, other in pairwise(true) if true[one] != true[other]]
    for at, (one, other) in enumerate(links):
        yield f"{one},{other},{1 - at / len(links)}\n"


def _files(bench: Bench, people: int) -> tuple[Path, Path, Path]:
    root, clusters, pairs = bench.path(), bench.path(".csv"), bench.path(".csv")
    _build(bench, people, root)
    true = entities(open_package(root))
    clusters.write_text("".join(_clusters(true)))
    pairs.write_text("".join(_pairs(true)))
    return root, clusters, pairs


def _evaluate(bench: Bench, root: Path, predictions: Path) -> Timing:
    files = "--benchmark-root", root, "--predictions", predictions
    return bench.time(bench.ours, "evaluate", "entity-resolution", *files)


def rows(bench: Bench) -> Iterator[Row]:
    subprocess.run(["bash", ".ci/install-linkers.sh"], cwd=linkers.ROOT, check=True)
    yield within("`build`, a million people", _build(bench, PEOPLE), 1000)

    root, clusters, pairs = _files(bench, PEOPLE_FOR_A_MILLION_RECORDS)
    ours = _evaluate(bench, root, clusters)
    theirs = bench.time(linkers.PYTHON, linkers.ER_EVALUATION, root, clusters)
    yield faster("`evaluate`, a million records", ours, theirs, "er-evaluation", 5)

    small, _, few_pairs = _files(bench, PEOPLE_FOR_A_MILLION_RECORDS // 10)
    large, tenth = _evaluate(bench, root, pairs), _evaluate(bench, small, few_pairs)
    yield scaling("The same, as 1.6 million scored pairs", large, tenth)
    yield within("The same, memory", large, 1000)
