"""Reports and pages account for every wrong case, however many there are."""

import json
import re

import pytest

from synthworld import api
from synthworld.explorer import views
from synthworld.scoring import wrong_cases
from synthworld.scoring.comparison import compare
from synthworld.scoring.gates import Gates, judge
from tests.scoring.documents import answers_of, report_of, saved


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return api.build("agentic", tmp_path_factory.mktemp("many") / "world")


@pytest.fixture
def misattributed(world, tmp_path):
    trace = answers_of("reference", "agentic", world, tmp_path)
    return [row | {"attributed_actor_id": "nobody"} for row in trace]


def marks(page):
    found = re.search(rb'id="synthworld-systems"[^>]*>(.*?)</script>', page, re.S)
    return json.loads(found[1])[0]


@pytest.mark.parametrize("in_memory", [1500, 10_000])
def test_a_report_names_every_wrong_case(world, misattributed, tmp_path, monkeypatch, in_memory):
    monkeypatch.setattr(wrong_cases, "MAX_DETAILED", in_memory)
    report = report_of(misattributed, "agentic", world, tmp_path)
    ids = [f.id for f in report.failures] + [id for each in report.unlisted for id in each.ids]
    assert sorted(ids) == sorted(row["event_id"] for row in misattributed)
    assert len(report.failures) == 1000 and report.names_every_failure
    kinds = {s.value: s.count for s in report.slices if s.outcome == "attribution_integrity"}
    page = views.report_page({"system": report}).decode()
    assert f">{max(kinds.values()):,}</b> of {max(kinds.values()):,}</a>" in page
    assert ">2,000 wrong cases</a>" in page


def test_explorer_marks_every_wrong_case(world, misattributed, tmp_path):
    reports = {"system": report_of(misattributed, "agentic", world, tmp_path)}
    alone = marks(views.explorer_for(world, reports=reports))
    assert len({each["id"] for each in alone["failures"]}) == 2000 and alone["complete"]
    predictions = {"system": saved(misattributed, tmp_path)}
    for given in reports, None:
        page = views.explorer_for(world, reports=given, predictions=predictions)
        assert [each["observed"] for each in marks(page)["failures"]] == ["nobody"] * 2000


def test_a_stored_report_that_lacks_ids_is_not_taken_for_complete(world, misattributed, tmp_path):
    report = report_of(misattributed, "agentic", world, tmp_path)
    reports = {"system": report.model_copy(update={"unlisted": ()})}
    assert not marks(views.explorer_for(world, reports=reports))["complete"]
    assert "2,000 wrong cases, of which its report lists" in views.report_page(reports).decode()


def test_a_pin_takes_either_name_of_a_task(package_of, tmp_path):
    package, task = package_of("ambiguity"), "ambiguity-memberships"
    report = report_of(answers_of("exact-name", task, package, tmp_path), task, package, tmp_path)
    names = {task: True, "ambiguity_membership": True, "ambiguity-dispositions": False}
    for name, fits in names.items():
        gates = Gates(gate=[{"metric": "b_cubed_f1", "min": 0.1}], pin={"task": name})
        assert judge(report, gates)[0].passed is fits
    glance = views.report_page({"system": report}).decode().partition("</table>")[0]
    assert "B-cubed F1" in glance


def test_a_comparison_counts_the_cases_without_details(world, misattributed, tmp_path):
    right = answers_of("reference", "agentic", world, tmp_path)
    reports = [report_of(each, "agentic", world, tmp_path) for each in (misattributed, right)]
    assert len(compare(dict(zip("ab", reports, strict=True))).cases) == 2000


def test_every_wrong_page_of_an_extraction_is_named(tmp_path):
    package = api.build("extraction", tmp_path / "pages")
    report = report_of([], "extraction", package, tmp_path)
    named = len(report.failures) + sum(len(each.ids) for each in report.unlisted)
    assert named == report.failure_count == report.metric("exact_recall").support > 1000
