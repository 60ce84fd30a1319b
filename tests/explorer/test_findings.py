"""How pages and summaries tell a diagnosis, and how they order and count systems."""

import re

import pytest

from synthworld import api, registry
from synthworld.core import text
from synthworld.core.report import INEXACT, Failure, Pattern, Suspect
from synthworld.explorer import report, views
from synthworld.scoring.diagnosis.marked import Side
from synthworld.scoring.diagnosis.patterns import plainly
from synthworld.scoring.summary import summary
from tests.explorer.test_report import text_of

AGENTIC = registry.task("agentic")[1]


@pytest.fixture
def told(site):
    """The page and the summary of a report with a wrong case for each letter of `ids`."""

    def both(ids, *suspects, patterns=()):
        failures = tuple(Failure(id=id, expected="deny", observed="allow", why="") for id in ids)
        changes = {"failures": failures, "unlisted": (), "failure_count": len(ids)}
        changes |= {"suspects": suspects, "patterns": patterns}
        scores = next(iter(site("smoke").reports.values())).model_copy(update=changes)
        return text_of(views.report_page({"mine": scores})), summary(scores, AGENTIC)

    return both


def suspect(ids, explained, errors, **fields):
    about = {"fault": "naps", "rule": "r", "description": "Naps.", "contradicted": 0} | fields
    return Suspect(cases={"answer": tuple(ids)}, explained=explained, errors=errors, **about)


def test_several_errors_in_one_case_count_as_one_wrong_case(told):
    page, printed = told("abcd", suspect("abc", 6, 7))
    assert "accounts for 3 wrong cases" in page and "3 of the 4 wrong cases" in printed


def test_wrong_cases_that_only_share_an_id_are_not_accounted_for(told):
    page, printed = told("aaab", suspect("a", 2, 4))
    assert "2 of these 3 wrong cases" in page and "2 of the 4 wrong cases" in printed


def test_cases_that_were_passed_over_are_not_called_a_sample(told):
    for shown in told("abcd", suspect("ab", 2, 3, examined=3)):
        assert "looked at only 3 of the 4 wrong cases" in shown and "sample" not in shown


def test_the_evidence_against_a_finding_is_a_sentence(told):
    pattern = Pattern(description="Wrongly allowed.", cases={"answer": ("d",)}, wrong=1, support=21)
    for shown in told("abcd", suspect("abc", 3, 4, contradicted=1), patterns=(pattern,)):
        assert "right 1 time where this fault would make it wrong" in shown
        assert "right 20 times in the same circumstances" in shown


@pytest.mark.parametrize(
    ("found", "on_page", "in_summary"),
    [
        (suspect("abc", 3, 4), "Its likeliest bug", "Likeliest fault"),
        (suspect("abc", 3, 4, caveat=INEXACT), f"3 wrong cases. {INEXACT}", "Likeliest fault"),
        (suspect("a", 1, 4), "A likely bug behind some", "Wrong cases"),
        (suspect("a", 1, 4, caveat=INEXACT), None, "Wrong cases"),
        (suspect("ab", 2, 3, caveat=INEXACT), None, "Wrong cases"),
    ],
)
def test_only_a_fault_behind_most_errors_leads(told, found, on_page, in_summary):
    page, printed = told("abcd", found)
    opening = page.partition("Gave the wrong answer")[0]
    assert on_page in opening if on_page else "Naps" not in page.partition("Main scores")[0]
    assert printed.splitlines()[2].startswith(in_summary)
    assert ("Possible fault: naps" in printed) is (on_page is None)


def test_denying_everything_in_a_fabric_is_not_taken_for_a_bug(site):
    world, task = site("identity-fabric"), registry.task("identity-fabric")[1]
    assert "deny-all" in world.reports
    scores = api.score(task, world.package, world.predictions["deny-all"], diagnose=True)
    assert scores.suspects == ()
    assert any(each.description.startswith("Missed that someone") for each in scores.patterns)


@pytest.mark.parametrize(
    ("side", "words"),
    [
        (Side("decision", "deny"), "Wrongly allowed"),
        (Side("final_decision", "allow"), "Wrongly denied in the final decision"),
        (Side("ssd_violation", True), "Wrongly said no to “ssd violation”"),
        (Side("match", "no_match"), "Got the match wrong when the right answer was “no match”"),
        (Side("claims", None), "Got the claims wrong"),
    ],
)
def test_a_pattern_begins_in_plain_words(side, words):
    assert plainly(side) == words


def test_an_example_leaves_no_bracket_open():
    case = Failure(id="a", field="state", expected="live", observed="gone", why="it shows\nDay 3.")
    assert text.wrong_case(case) == "  a: state was gone, but should be live: it shows\nDay 3."


def test_systems_are_in_one_order_and_an_f1_decides_it(site):
    world = site("extraction")
    low, high = sorted(world.reports, key=lambda name: world.reports[name].metric("exact_f1").value)
    more_wrong = world.reports[high].model_copy(update={"failure_count": 10_000})
    reports = {high: more_wrong, low: world.reports[low]}
    [section] = report.sections(reports, None)
    assert list(section.systems) == list(section.headline[0].metrics) == [low, high]
    assert "with the lowest exact F1 comes first" in text_of(views.report_page(reports))


def test_a_metric_without_cases_is_no_main_score(site):
    scores = site("identity-fabric").reports["deny-all"]
    page = text_of(views.report_page({"mine": scores}))
    assert "undefined" not in page and "nothing to measure There are no" in page
    assert "nothing to measure" not in page.partition("Where the errors are")[0]
    assert "undefined" not in summary(scores, registry.task("identity-fabric")[1])


def test_a_page_gives_the_size_of_the_test_and_says_where_counts_overlap(site):
    page = text_of(site("authorization").report.read_bytes())
    assert re.search(r"\d+ wrong cases in a test of 300 cases", page)
    assert "(a case may test several)" in page


def test_claim_paths_and_forms_are_written_for_people(site):
    wallet, redaction = (site(name).public.read_text("utf-8") for name in ("wallet", "redaction"))
    assert "qualifications.*." in wallet and ".None" not in wallet
    assert "HR note" in redaction and "Hr note" not in redaction
