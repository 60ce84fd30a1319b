import html
import re
from contextlib import suppress
from urllib.parse import unquote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synthworld import api, registry
from synthworld.core.errors import SynthWorldError
from synthworld.core.inputs import validated
from synthworld.core.report import Failure, Report
from synthworld.explorer import report, views
from synthworld.scoring import comparison
from synthworld.scoring.gate_cases import GateCases
from synthworld.scoring.gates import Outcome
from synthworld.scoring.summary import summary
from synthworld.worlds.population.identity import IDENTITIES
from tests.explorer.sites import SCORED_FAMILIES, embedded
from tests.scoring.documents import report_of


def text_of(page):
    body = page.decode().partition("<body>")[2].partition('<script type="module">')[0]
    return " ".join(html.unescape(re.sub("<[^>]+>", "", body)).split())


@pytest.mark.parametrize("name", ["longitudinal", *SCORED_FAMILIES])
def test_every_metric_is_shown_and_every_link_finds_its_case(site, name):
    world = site(name)
    page = world.report.read_bytes()
    text = text_of(page)
    for metric in (metric for each in world.reports.values() for metric in each.metrics):
        assert metric.shown in text or (metric.has_no_cases and "nothing to measure" in text)
    links = re.findall(r'href="evaluator%20page.html#case=([^"]+)"', page.decode())
    held = {n["source_id"] for n in embedded(world.evaluator, "synthworld-projection")["nodes"]}
    assert links and set(map(unquote_plus, links)) <= held
    anchors = set(re.findall(r'href="#([^"]+)"', page.decode()))
    assert anchors <= set(re.findall(r' id="([^"]+)"', page.decode()))


def test_an_unreported_field_never_reads_as_zero(site):
    text = text_of(site("smoke").report.read_bytes())
    assert re.search(r"Principal resolution accuracy [^.]+\. ?not reported not reported", text)


def test_the_heat_map_counts_the_wrong_decisions_of_each_kind(site):
    world = site("longitudinal")
    [section] = report.sections(world.reports, world.package)
    assert section.heat_maps[0].wrong == max(each.wrong for each in section.heat_maps)
    wanted = "case_kind", "authorization_decision_accuracy"
    first = next(each for each in section.heat_maps if each[:2] == wanted)
    errors = [sum(cell.wrong for cell in row) for row in first.rows.values()]
    assert errors == sorted(errors, reverse=True)
    for column, scores in enumerate(world.reports.values()):
        for kind, cells in first.rows.items():
            wrong = [f for f in scores.failures if (f.kind, f.field) == (kind, "decision")]
            cases = [case for _, _, case in world.answers if case.kind == kind]
            assert cells[column][:2] == (len(wrong), len(cases))


def test_reports_of_synthworld_0_18_have_their_slices_summed(interop):
    reports = comparison.read_reports(sorted((interop / "agentic/pilot/reports").iterdir()))
    [section] = report.sections(reports, None)
    first = next(m for m in section.heat_maps if m.outcome == "authorization_decision_accuracy")
    assert first.wrong == 3 + 1 + 2
    assert "not listed" in text_of(views.report_page(reports))


def test_a_missed_span_is_marked_on_its_page(site):
    world = site("extraction")
    missed = [f for f in world.reports["regex"].failures if f.kind == "missed"]
    marks = re.findall(r'<mark class="true ">(.*?)</mark>', world.report.read_text("utf-8"))
    assert missed[0].expected["text"] in map(html.unescape, marks)


@pytest.mark.parametrize("field", ["name", "full_address"])
def test_a_false_merge_shows_the_pair_that_caused_it_and_marks_conflicts(site, field, tmp_path):
    package = site("entity-resolution").package
    rows = []
    for record in IDENTITIES.rows(package):
        values = {"name": record.display_name} | {a.kind: a.value for a in record.attributes}
        rows.append({"record_id": record.id, "cluster_id": values.get(field, record.id)})
    scores = report_of(rows, "entity-resolution", package, tmp_path)
    [section] = report.sections({"mine": scores}, package)
    cards = section.systems["mine"].cards
    merges = [card.note.figure for card in cards if card.failure.kind == "false_merge"]
    assert merges and all({"Person 1", "Person 2"} & set(each.headings) for each in merges)
    assert all("shared" in dict(each.rows[field]).values() for each in merges)
    assert any("conflict" in dict(each.rows.get("date_of_birth", ())).values() for each in merges)


@pytest.mark.parametrize(
    ("name", "field", "evidence"),
    [
        ("identity-fabric", "effective_member", r"is in group .*, which is in group"),
        ("authorization", "ssd_violation", r"▶ .* holds .* and .*, which must not be held"),
        ("authorization", "final_decision", r"▶ (By |Binding|Lifecycle)"),
        ("risk", "band", r"breach \(\d+\) of .* points.*the band “\w+” is from \d+ to"),
        ("relationship", "kind", r"“.+” names “.+”"),
    ],
)
def test_a_case_shows_the_evidence_for_its_own_field(site, name, field, evidence):
    world = site(name)
    [section] = report.sections(world.reports, world.package)
    cards = [card for system in section.systems.values() for card in system.cards]
    own = [card for card in cards if card.failure.field == field and card.failure.expected]
    assert own and all(re.search(evidence, " ".join(card.note.why)) for card in own[:20])


def test_a_diagnosis_of_a_sample_says_so(site, monkeypatch):
    world, task = site("authorization"), registry.task("authorization")[1]
    for most, is_sample in (40, True), (1000, False):
        monkeypatch.setattr("synthworld.authorization.faults.MAX_DIAGNOSED_ERRORS", most)
        scores = api.score(task, world.package, world.predictions["naive"], diagnose=True)
        for shown in text_of(views.report_page({"naive": scores})), summary(scores, task):
            assert ("The diagnosis looked at only 40 of the" in shown) is is_sample


def test_calibration_is_plotted_without_the_package(site):
    scores = site("risk").reports["severity-only"]
    page = views.report_page({"mine": scores}).decode()
    plot = re.search(r'<svg class="plot".*?</svg>', page, re.DOTALL)[0]
    points = re.findall(r'<circle cx="([\d.]+)" cy="([\d.]+)"', plot)
    assert len(points) == len(scores.calibration) > 2
    for (x, y), each in zip(points, scores.calibration, strict=True):
        wanted = each["predicted"], each["observed"]
        assert (float(x) / 200, 1 - float(y) / 200) == pytest.approx(wanted, abs=1e-3)


def test_markup_in_a_report_stays_text(site):
    markup = "<img src=x onerror=alert(1)>"
    failure = Failure(id=markup, kind=markup, expected=[markup], observed={"a": markup}, why=markup)
    scores = next(iter(site("smoke").reports.values())).model_copy(update={"failures": (failure,)})
    gate = Outcome(markup, False, markup, GateCases(scores, markup, True))
    page = views.report_page({markup: scores}, explorer="javascript:x", failed_gates=[gate])
    assert b"<img" not in page and b'href="javascript:' not in page
    assert text_of(page).count(markup) > 5


@pytest.mark.parametrize("name", ["smoke", "extraction", "entity-resolution", "risk", "ambiguity"])
@given(data=st.data())
@settings(max_examples=15)
def test_an_edited_report_gives_a_page_or_a_clear_error(site, name, data):
    world = site(name)
    document = next(iter(world.reports.values())).model_dump(mode="json")
    document["failures"] = document["failures"][:1]
    holder = data.draw(
        st.sampled_from([*document["failures"], *document.get("calibration", [])[:1]])
    )
    odd = st.sampled_from([None, 0, "", "a b", [], [[]], [["x"], []], {}, {"start": "1"}])
    holder[data.draw(st.sampled_from(sorted(holder)))] = data.draw(odd)
    with suppress(SynthWorldError):
        edited = validated(Report, document, "report")
        assert b"</html>" in views.report_page({"mine": edited}, world.package)


@pytest.mark.parametrize("task", ["extraction", "entity-resolution", "relationship", "risk"])
def test_loose_files_of_synthworld_0_18_get_both_pages(interop, task):
    folder = interop / "personas" / task
    source = api.Source(public=folder / "public.json", answers=folder / "answers.json")
    with api.load(task, source) as package:
        predictions = {"mine": folder / "predictions-a.json"}
        scores = {"mine": api.score(registry.task(task)[1], package, predictions["mine"])}
        assert b'class="case"' in views.report_page(scores, package)
        assert embedded(views.explorer_for(package, reports=scores), "synthworld-systems")
