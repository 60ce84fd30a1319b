"""What is kept by position must not rest on two files' having one order."""

import pytest

from synthworld import api, registry
from synthworld.core.errors import SynthWorldError
from tests.personas.helpers import ran, rewritten


def rotated(rows):
    return rows[7:] + rows[:7]


@pytest.mark.parametrize("family", ["entity-resolution", "extraction", "risk", "ambiguity"])
def test_the_order_of_a_table_changes_no_score(family, built, tmp_path):
    package, found = built(family), registry.family(family)
    for task in found.tasks:
        system, folder = next(iter(task.baselines)), tmp_path / task.name
        usual = ran(task.name, system, package, folder)
        assert usual.failure_count
        for table in (table for table in found.tables() if table.sorted_by and not table.read):
            changed = rewritten(package, table, rotated, tmp_path)
            found.check(changed)
            report = api.score(task, changed, folder / system)
            assert report.metrics == usual.metrics and report.slices == usual.slices
            assert report.failure_count == usual.failure_count


@pytest.mark.parametrize(
    ("family", "cause"),
    [
        ("entity-resolution", "one membership for each"),
        ("extraction", "comes twice"),
        ("risk", "not what the formula gives"),
    ],
)
def test_a_case_that_both_sides_have_twice_is_refused(family, cause, built, tmp_path):
    package, found = built(family), registry.family(family)
    for table in found.tables()[:2]:
        package = rewritten(package, table, lambda rows: [*rows, rows[0]], tmp_path)
    with pytest.raises(SynthWorldError, match=cause):
        found.check(package)
