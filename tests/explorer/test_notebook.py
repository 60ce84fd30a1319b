"""A report in a notebook."""

import re
import shutil
from html import unescape

import pytest

from synthworld import api
from synthworld.explorer import views
from synthworld.risk.records import ASSESSMENTS


@pytest.fixture
def scored(tmp_path, monkeypatch):
    monkeypatch.setattr("synthworld.scoring.wrong_cases.MAX_FAILURES", 5)
    package = api.build("risk", tmp_path / "world", api.Request(5, size=30))
    answers = list(ASSESSMENTS.rows(package))
    rows = [{"case_id": each.case_id, "band": "low"} for each in answers]
    wrong = {each.case_id for each in answers if each.band != "low"}
    return api.evaluate("risk", rows, tmp_path / "world"), wrong


def framed(report):
    frame = re.fullmatch(r'<iframe [^<>]* srcdoc="([^"<>]*)"></iframe>', report._repr_html_())
    return unescape(frame[1]).encode()


def test_it_shows_its_page_with_evidence_for_as_long_as_the_benchmark_is_there(tmp_path):
    package = api.build("extraction", tmp_path / "world", api.Request(5, size=10))
    report = api.evaluate("extraction", {"predictions": []}, tmp_path / "world")
    with_evidence = framed(report)
    assert with_evidence == views.report_page({"predictions": report}, package)
    shutil.rmtree(package.public.path.parent)
    assert framed(report) == views.report_page({"predictions": report}) != with_evidence


def test_its_metrics_are_a_table_in_which_not_reported_is_no_score(scored):
    report, wrong = scored
    table = report.metrics_table().set_index("metric")
    accuracy = table.loc["band_accuracy"]
    assert accuracy.low < accuracy.value == pytest.approx(1 - len(wrong) / 30)
    assert (len(table), accuracy.support) == (len(report.metrics), 30)
    assert table.value.isna()["brier"]


def test_every_wrong_case_is_a_row_even_if_the_report_keeps_only_its_id(scored):
    report, wrong = scored
    table = report.wrong_cases_table()
    assert sorted(table.id) == sorted(wrong)
    assert table.observed.dropna().size == 5 < len(wrong)
    assert table.mistake.notna().all()
    perfect = report.model_copy(update={"failures": (), "unlisted": ()}).wrong_cases_table()
    assert perfect.empty and list(perfect) == list(table)
