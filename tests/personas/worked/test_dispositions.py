import msgspec
import pytest

from synthworld.ambiguity.truth import disposition
from synthworld.worlds.population.identity import IdentityRecord
from tests.personas.worked.support import Benchmark, failures, metrics, record, slices

CASES = [
    *[("stale", "merge", "merge")] * 2,
    ("stale", "merge", "separate"),
    *[("alias", "merge", "insufficient")] * 2,
    *[("twins", "separate", "separate")] * 3,
    *[("twins", "separate", "merge")] * 4,
    *[("sparse", "insufficient", "merge")] * 2,
    *[("sparse", "insufficient", "separate")] * 3,
    ("sparse", "insufficient", "insufficient"),
]
"""The scenario, the true disposition and the predicted one of the pairs l0 r0 to l17 r17."""


def pair(number):
    return {"left_record_id": f"l{number}", "right_record_id": f"r{number}"}


SAID = [pair(number) | {"disposition": said} for number, (*_, said) in enumerate(CASES)]


def made(folder, version="1.0.0"):
    numbers = range(len(CASES))
    public = {
        "schema_version": version,
        "corpus": {"identity_records": [record(f"{side}{n}") for n in numbers for side in "lr"]},
        "pairs_to_decide": list(map(pair, numbers)),
    }
    pairs = [
        pair(number)
        | {"disposition": true, "same_entity": true == "merge"}
        | ({"scenario": scenario} if version == "1.0.0" else {})
        for number, (scenario, true, _) in enumerate(CASES)
    ]
    answers = {"schema_version": version, "pairs": pairs}
    return Benchmark("ambiguity-dispositions", folder, public, answers)


def test_totals(tmp_path):
    report = made(tmp_path).score({"pairs": SAID})
    assert (report.task, report.scoring_version) == ("ambiguity_evidence_disposition", "1.0.0")
    assert metrics(report) == {
        "coverage": (15 / 18, 18),
        "decided_precision": (5 / 15, 15),
        "decided_recall": (5 / 12, 12),
        "accuracy": (6 / 18, 18),
        "false_merge_rate": (4 / 7, 7),
        "false_split_rate": (1 / 5, 5),
        "unwarranted_decision_rate": (5 / 6, 6),
    }
    assert [each.lower_is_better for each in report.metrics] == [False] * 4 + [True] * 3
    assert {k: v for k, v in report.model_extra.items() if "scenarios" not in k} == {
        "public_schema_version": "1.0.0",
        "submission_schema_version": "1.0.0",
        "disposition_truth_schema_version": "1.0.0",
        "pair_count": 18,
        "decided_count": 15,
        "abstained_count": 3,
        "decidable_count": 12,
        "correct_decided_count": 5,
        "false_merges": 4,
        "false_splits": 1,
        "unwarranted_decisions": 5,
        "coverage": 15 / 18,
        "decided_precision": 5 / 15,
        "decided_recall": 5 / 12,
    }


def test_scenarios_and_failures(tmp_path):
    report = made(tmp_path).score(SAID)
    assert [tuple(each.values()) for each in report.scenarios] == [
        (True, "alias", "merge", 2, 0, {"insufficient": 2}, True),
        (
            True,
            "sparse",
            "insufficient",
            6,
            1,
            {"insufficient": 1, "merge": 2, "separate": 3},
            False,
        ),
        (True, "stale", "merge", 3, 2, {"merge": 2, "separate": 1}, False),
        (True, "twins", "separate", 7, 3, {"merge": 4, "separate": 3}, False),
    ]
    assert report.low_support_scenarios == ["alias"]
    assert slices(report) == [
        ("scenario", name, "wrong", *counts)
        for name, *counts in (("alias", 2, 2), ("sparse", 5, 6), ("stale", 1, 3), ("twins", 4, 7))
    ]
    assert report.failure_count == len(report.failures) == 12
    split, merged = failures(report)[::3][:2]
    assert split[:4] == ("l2 r2", "stale", "merge", "separate")
    assert merged[:4] == ("l8 r8", "twins", "separate", "merge")
    assert split[4].endswith("are one person") and merged[4].endswith("are two people")


def test_the_second_pack_has_a_floor_and_no_scenarios(tmp_path):
    report = made(tmp_path, "2.1.0").score(SAID)
    assert (report.task, report.pack_floor) == ("ambiguity_v2_evidence_disposition", 0.1098)
    assert report.public_schema_version == report.disposition_truth_schema_version == "2.1.0"
    assert report.slices == () and "scenarios" not in report.model_extra
    assert report.failures[0].why.endswith("in truth they are one person")


def test_a_pair_without_a_scenario_counts_in_the_totals_only(tmp_path):
    benchmark = made(tmp_path)
    del benchmark.answers["pairs"][0]["scenario"]
    report = benchmark.score(SAID)
    assert (report.pair_count, sum(each["support"] for each in report.scenarios)) == (18, 17)


def test_a_pair_may_be_given_either_way_round(tmp_path):
    turned = SAID[0] | {"left_record_id": "r0", "right_record_id": "l0"}
    assert made(tmp_path).score([turned, *SAID[1:]]).correct_decided_count == 5


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"disposition": "maybe"}, "pairs[0]: disposition: "),
        ({"left_record_id": "l1"}, "pairs[0]: l1 and r0 are not to be decided"),
        ({"left_record_id": "q"}, "pairs[0]: record 'q' is not"),
        ({"right_record_id": "q"}, "pairs[0]: record 'q' is not"),
        (pair(1), "pairs[1]: pair ('l1', 'r1') is given twice"),
    ],
)
def test_bad_predictions(change, problem, tmp_path):
    issue, missing = made(tmp_path).issues([SAID[0] | change, *SAID[1:]])
    assert issue.startswith(problem) and missing.startswith("1 of the 18 pairs have no prediction")


def test_answers_must_be_one_for_each_public_pair(tmp_path):
    benchmark = made(tmp_path)
    asked, answered = benchmark.public["pairs_to_decide"], benchmark.answers["pairs"]
    asked.append(asked[0])
    assert benchmark.refusal([]).cause == "does not answer exactly the public pairs"
    answered.append(answered[0])
    assert benchmark.refusal([]).cause == "has a pair twice"
    asked[:] = answered[:] = []
    assert benchmark.refusal([]).cause == "does not answer exactly the public pairs"


AMY = {"date_of_birth": "1990-01-02", "email": "a@example.com", "phone": "+1-212-555-0100"}
TWO = {"employer": "Acme", "username": "amy"}


@pytest.mark.parametrize(
    ("name", "fields", "expected"),
    [
        ("AMÝ Lee", {"email": "A@example.com", "phone": "+12125550100"}, "merge"),
        ("A. Cox", TWO, "merge"),
        ("Amy Cox", TWO | {"email": "b@example.com"}, "merge"),
        ("Amy Cox", TWO | {"phone": "+1-212-555-0101"}, "merge"),
        ("Amy Cox", TWO | {"phone": "+1-212-555-0101", "email": "b@example.com"}, "separate"),
        ("Ann Cox", AMY, "separate"),
        ("B. Cox", AMY, "separate"),
        ("Amy Cox", TWO | {"date_of_birth": "1990-02-01"}, "insufficient"),
        ("Amy Cox", {"employer": "Acme", "username": "cox"}, "insufficient"),
    ],
)
def test_the_published_rule(name, fields, expected):
    one, other = (
        msgspec.convert(each, IdentityRecord)
        for each in (record("a", "Amy Cox", **AMY, **TWO), record("b", name, **fields))
    )
    assert disposition(one, other) == disposition(other, one) == expected
