"""What every task must give for a readable report, and the summary that is made of it."""

import pytest

from synthworld import registry
from synthworld.core.glossary import Glossary
from synthworld.core.report import Failure
from synthworld.core.rules import AND
from synthworld.scoring.mistakes import counted_by, mistakes, size
from synthworld.scoring.summary import summary
from synthworld.scoring.wrong_cases import batches
from tests.explorer.sites import TASKS


@pytest.fixture(params=TASKS, ids=lambda pair: pair[1])
def scored(request, site):
    """A task, and the reports of some of its baselines."""
    name, task = request.param
    reports = [each for each in site(name).reports.values() if each.task_name == task]
    assert any(report.failure_count for report in reports)
    return registry.task(task)[1], reports


def test_the_task_its_metrics_and_its_rules_are_told_in_words(scored):
    task, reports = scored
    assert task.description.endswith(".")
    for report in reports:
        assert [m.name for m in report.metrics if not task.glossary.explain(m)] == []
        rules = {rule for batch in batches(report) for rule in (batch.rule or "").split(AND)}
        assert [rule for rule in rules if rule and not task.glossary.meaning(rule)] == []


def test_each_slice_with_errors_finds_its_cases(scored):
    for report in scored[1]:
        found = counted_by(report.slices, batches(report))
        assert [each for each in report.slices if each.count and each not in found] == []


@pytest.mark.parametrize(
    "name", ["smoke", "authorization", "identity-fabric", "relationship", "risk"]
)
def test_a_slice_of_cases_finds_just_as_many_as_it_counts(site, name):
    for report in site(name).reports.values():
        found = counted_by(report.slices, batches(report))
        assert [size(found.get(each, ())) for each in report.slices] == [
            each.count for each in report.slices
        ]


def test_a_summary_opens_with_the_task_and_the_largest_mistake(scored):
    task, reports = scored
    worst = max(reports, key=lambda report: report.failure_count)
    sizes = [size(each.batches) for each in mistakes(worst, task.glossary)]
    assert sizes == sorted(sizes, reverse=True) and sum(sizes) == worst.failure_count
    lines = summary(worst, task).splitlines()
    assert task.description in lines[0] and len(lines) < 100
    start = 2 + (worst.main_suspect is not None) * (lines[2:].index("") + 1)
    assert f"Wrong cases: {worst.failure_count:,} in a test of " in lines[start]
    assert lines[start + 1].split()[0] == f"{sizes[0]:,}" and "_" not in lines[start + 1]
    assert sum("not reported" in line for line in lines) <= 1


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ({"kind": "missed", "observed": None}, "Missed it"),
        ({"spoils": ("false_allow_rate",), "observed": "allow"}, "Allowed it"),
        ({"spoils": ("false_allow_rate",), "observed": None}, "Gave no final decision"),
        ({"within": (("outcome", "late"),), "observed": "deny"}, "Denied it late"),
        ({"observed": "maybe"}, "Gave the wrong final decision"),
    ],
)
def test_a_missing_answer_is_never_told_as_a_wrong_one(case, words):
    said = {"missed": "Missed it", "false_allow_rate": "Allowed it", "late": "Denied it late"}
    failure = Failure(id="a", field="final_decision", expected="deny", why="", **case)
    assert Glossary(mistakes=said).mistake(failure) == words
