from datetime import date

import pytest

from synthworld.risk.records import Case, ObservedBreach
from synthworld.risk.truth import assess, band_of
from tests.personas.worked.support import Benchmark, failures, metrics, slices

BANDS = "none", "low", "moderate", "high", "critical"
TRUE = {"a": (0, 0, "none"), "b": (1, 16, "low"), "c": (1, 16, "low"), "d": (4, 64, "high")}
"""Each case's breaches, of 15 points and 1 for the email address, and its score and band."""


def row(case, band, score=None, shares=None):
    pairs = shares and list(zip(BANDS, shares, strict=True))
    return {"case_id": case, "band": band, "score": score, "band_probabilities": pairs}


SAID = [
    row("a", "none", 0, (1, 0, 0, 0, 0)),
    row("b", "low", 20, (0, 0.5, 0.5, 0, 0)),
    row("c", "critical", 100, (0, 0.09, 0, 0, 0.91)),
    row("d", "low", 24, (0, 0.85, 0, 0.15, 0)),
]


def made(folder, true=TRUE):
    breach = {"source_record_id": "s", "severity": "high", "exposed_data": ["email"]}
    seen = breach | {"occurred_on": "2020-01-01"}
    factor = breach | {"severity_points": 15, "data_points": 1, "points": 16}
    cases = [{"id": case, "breaches": [seen] * count} for case, (count, *_) in true.items()]
    answers = [
        {"case_id": case, "score": score, "band": band, "factors": [factor] * count}
        for case, (count, score, band) in true.items()
    ]
    return Benchmark("risk", folder, {"cases": cases}, {"cases": answers})


def test_the_report(tmp_path):
    report = made(tmp_path).score({"cases": SAID})
    assert (report.task, report.persona_count) == ("risk_calibration", 4)
    assert metrics(report) == {
        "band_accuracy": (2 / 4, 4),
        "macro_f1": ((1 + 1 / 2 + 0 + 0) / 4, 4),
        "mean_band_distance": ((3 + 2) / 4, 4),
        "mean_absolute_error": ((4 + 84 + 40) / 4, 4),
        "brier": ((2 * 0.5**2 + 2 * 0.91**2 + 2 * 0.85**2) / 4, 4),
    }
    assert [each.lower_is_better for each in report.metrics] == [False, False, True, True, True]
    assert slices(report) == [
        ("true_band", "none", "misband", 0, 1),
        ("true_band", "low", "misband", 1, 2),
        ("true_band", "high", "misband", 1, 1),
    ]
    assert report.failure_count == 3
    assert failures(report) == [
        ("b", "wrong_score", 16, 20, "its breaches score 16, and the band “low” is from 1 to 24"),
        (
            "c",
            "misband",
            "low",
            "critical",
            "its breaches score 16, and the band “low” is from 1 to 24",
        ),
        (
            "d",
            "misband",
            "high",
            "low",
            "its breaches score 64, and the band “high” is from 50 to 74",
        ),
    ]
    assert report.confusion == [[1, 0, 0, 0, 0], [0, 1, 0, 0, 1], [0] * 5, [0, 1, 0, 0, 0], [0] * 5]


def test_calibration_has_a_bin_for_each_tenth_that_is_used(tmp_path):
    bins = [(0.09 / 14, 1 / 14, 14), (0.15, 1, 1), (0.5, 0.5, 2), (0.85, 0, 1), (0.955, 0.5, 2)]
    assert made(tmp_path).score(SAID).calibration == [
        {"synthetic": True, "predicted": pytest.approx(given), "observed": hit, "count": count}
        for given, hit, count in bins
    ]


def test_a_tenth_starts_its_bin(tmp_path):
    said = [row("a", "none", shares=(0.1, 0.095, 0, 0, 0.805))]
    report = made(tmp_path, {"a": TRUE["a"]}).score(said)
    assert [each["count"] for each in report.calibration] == [3, 1, 1]


def test_what_is_not_given_is_not_reported(tmp_path):
    report = made(tmp_path).score("case_id,band\na,none\nb,none\nc,none\nd,none", "p.csv")
    assert [each.shown for each in report.metrics[2:]] == ["1.2500", "not reported", "not reported"]
    assert [each.value for each in report.metrics[3:]] == [None, None]
    assert report.calibration == []


def test_a_table_may_have_decimal_commas(tmp_path):
    header = "case_id;band;score;p_none;p_low;p_moderate;p_high;p_critical"
    report = made(tmp_path, {"a": TRUE["a"]}).score(f"{header}\na;low;3;0,5;0,5;0;0;0", "p.csv")
    assert [each.value for each in report.metrics] == [0, 0, 1, 3, 0.5]


def test_a_column_of_all_probabilities_is_never_passed_over(tmp_path):
    table = "case_id,band,band_probabilities\na,none,unreadable"
    assert made(tmp_path).issues(table, "p.csv")[0].startswith("line 2: band_probabilities: ")


@pytest.mark.parametrize(
    ("first", "problem"),
    [
        (row("a", "none", 101), "cases[0]: score: "),
        (row("a", "none", -1), "cases[0]: score: "),
        (row("a", "none", 0, (1.5, 0, 0, 0, 0)), "cases[0]: band_probabilities.0.1: "),
        (row("a", "none", 0, (1, 0.5, -0.5, 0, 0)), "cases[0]: band_probabilities.2.1: "),
        (
            row("a", "none", 0, (0.9997, 0, 0, 0, 0)),
            "cases[0]: band_probabilities: must sum to 1",
        ),
        (SAID[0] | {"band_probabilities": {"low": 1}}, "cases[0]: band_probabilities: must name"),
        (SAID[0] | {"score": None}, "score: must be given for all cases or none, and case a lacks"),
        (SAID[0] | {"band_probabilities": None}, "band_probabilities: must be given for all cases"),
        (1, "cases[0]: not a JSON object"),
        (SAID[1], "cases[1]: case b is given twice"),
        (SAID[0] | {"case_id": "q"}, "cases[0]: case 'q' is not in this benchmark"),
    ],
)
def test_bad_predictions(first, problem, tmp_path):
    found = made(tmp_path).issues([first, *SAID[1:]])
    assert found[0].startswith(problem)
    lacks_a_row = not isinstance(first, dict) or first["case_id"] != "a"
    assert found[-1].startswith("1 of the 4 cases have no prediction") == lacks_a_row


def test_probabilities_may_be_rounded(tmp_path):
    assert made(tmp_path).issues([row("a", "none", 0, (0.9999995, 0, 0, 0, 0)), *SAID[1:]]) == []


def test_answers_must_follow_from_the_public_cases(tmp_path):
    assert "case b is not what" in made(tmp_path, {"b": (1, 17, "low")}).refusal([]).cause
    assert made(tmp_path, {}).refusal([]).cause == "has no cases"
    benchmark = made(tmp_path)
    benchmark.answers["cases"].pop()
    assert benchmark.refusal([]).cause == "has no answer for 1 cases"


def points(severity, *classes, times=1):
    breach = ObservedBreach(
        source_record_id="s", occurred_on=date.min, severity=severity, exposed_data=classes
    )
    return assess(Case(id="a", breaches=(breach,) * times)).score


def test_the_published_formula():
    assert list(map(points, ("low", "medium", "high", "critical"))) == [5, 10, 15, 20]
    assert points("low", "email", "username", "employer", "education") == 5 + 4
    costly = "phone", "address", "date_of_birth", "national_id", "password"
    assert [points("low", each) - 5 for each in costly] == [3, 4, 5, 10, 10]
    assert points("critical", times=6) == 100
    edges = 0, 1, 24, 25, 49, 50, 74, 75, 100
    assert list(map(band_of, edges)) == ["none", *(band for band in BANDS[1:] for _ in "ab")]
