"""Entity resolution, and the memberships of ambiguous records."""

import pytest

from synthworld.scoring.clusters import Overlap
from tests.personas.worked.support import (
    Benchmark,
    failures,
    memberships,
    metrics,
    record,
    slices,
)

RECORDS, ENTITIES = "abcdefgh", "xxxyyyzw"
SAID = [["a", "b"], ["c", "d", "e", "f"], ["g"], ["h"]]
"""Of its 7 pairs, ab, de, df and ef are among the 6 true ones."""

PRECISION = (1 + 1 + 1 / 4 + 3 * 3 / 4 + 1 + 1) / 8
RECALL = (2 * 2 / 3 + 1 / 3 + 3 + 1 + 1) / 8
BOTH = 2 / (1 / PRECISION + 1 / RECALL)


def made(folder, records=RECORDS, entities=ENTITIES, task="entity-resolution"):
    answers = {"record_memberships": memberships(records, entities), "adversarial_cases": []}
    return Benchmark(task, folder, {"identity_records": list(map(record, records))}, answers)


def case(pack, records, entities):
    return {"pack": pack, "record_ids": list(records), "entity_ids": list(entities)}


def test_metrics_and_failures(tmp_path):
    report = made(tmp_path).score({"clusters": SAID})
    assert (report.task, report.persona_count) == ("entity_resolution", 4)
    assert metrics(report) == {
        "pairwise_precision": (4 / 7, 7),
        "pairwise_recall": (4 / 6, 6),
        "pairwise_f1": (8 / 13, 6),
        "bcubed_precision": (PRECISION, 8),
        "bcubed_recall": (RECALL, 8),
        "bcubed_f1": (BOTH, 8),
    }
    assert report.failure_count == 2
    assert failures(report) == [
        (
            "c",
            "false_merge",
            [["c"], [*"def"]],
            [[*"cdef"]],
            "one cluster holds records of 2 people",
        ),
        (
            "a",
            "false_split",
            [[*"abc"]],
            [[*"ab"], ["c"]],
            "one person's records are in 2 clusters",
        ),
    ]


def test_slices_sum_the_cases_of_a_pack_and_count_noisy_records_left_alone(tmp_path):
    benchmark = made(tmp_path)
    benchmark.answers["adversarial_cases"] = [
        case("twins", "abcde", "xy"),
        case("twins", "cfg", "xyz"),
        case("maiden_name", "ach", "wx"),
    ]
    noise = {"a": ["typo"], "c": ["typo", "ocr"], "d": ["stale"], "g": ["initial"]}
    for each in benchmark.answers["record_memberships"]:
        each["noise"] = noise.get(each["record_id"], [])
    report = benchmark.score(SAID)
    assert slices(report) == [
        ("adversarial_pack", "twins", "false_merge", 2 + 1, 6 + 3),
        ("adversarial_pack", "twins", "false_split", 2, 4),
        ("adversarial_pack", "maiden_name", "false_merge", 0, 2),
        ("adversarial_pack", "maiden_name", "false_split", 1, 1),
        ("noise", "ocr", "isolated", 1, 1),
        ("noise", "stale", "isolated", 0, 1),
        ("noise", "typo", "isolated", 1, 2),
    ]
    assert [[value for _, value in each.within] for each in report.failures] == [
        ["twins"],
        ["twins", "maiden_name", "ocr", "typo", "isolated"],
    ]


def test_each_person_counts_the_same():
    """As above, with a second record of the last person. Only the last two clusters are exact."""
    said, true = (dict(zip("abcdefghi", each, strict=True)) for each in ("112222344", "xxxyyyzww"))
    precision, recall = (3 / 4 + 3 / 4 + 1 + 1) / 4, (5 / 9 + 1 + 1 + 1) / 4
    found = Overlap.of(said, true).by_person()
    assert [each.value for each in found] == pytest.approx(
        [2 / 4, 2 / 4, 2 / 4, precision, recall, 2 / (1 / precision + 1 / recall)]
    )
    assert {(each.support, each.highest) for each in found} == {(4, 1)}


def test_a_person_of_two_records_can_be_cut_in_two(tmp_path):
    benchmark = made(tmp_path, "ab", "xx")
    benchmark.answers["record_memberships"][0]["noise"] = ["typo"]
    assert slices(benchmark.score([["a"], ["b"]])) == [("noise", "typo", "isolated", 1, 1)]


@pytest.mark.parametrize(
    ("entities", "said", "values"),
    [
        ("xxy", ["a", "b", "c"], [None, 0, None]),
        ("xyz", ["ab", "c"], [0, None, None]),
        ("xxy", ["ac", "b"], [0, 0, 0]),
    ],
)
def test_f1_is_null_only_without_a_predicted_or_a_true_pair(entities, said, values, tmp_path):
    report = made(tmp_path, "abc", entities).score(list(map(list, said)))
    assert [each.value for each in report.metrics[:3]] == values


def test_a_giant_cluster_is_one_short_failure(tmp_path):
    ids = [f"{person}{n}" for person in "abcdefghi" for n in range(9)]
    (failure,) = made(tmp_path, ids, [each[0] for each in ids]).score([ids]).failures
    assert failure.expected == [[f"{person}{n}" for n in range(8)] for person in "abcdefgh"]
    assert failure.why == "one cluster holds records of 9 people"


def test_many_merges_leave_room_for_the_splits(tmp_path):
    ids = [f"r{n}" for n in range(1100)]
    shifted = ids[1:] + ids[:1]
    benchmark = made(tmp_path, ids, [str(n // 2) for n in range(1100)])
    report = benchmark.score([shifted[n : n + 2] for n in range(0, 1100, 2)])
    assert report.failure_count == 1100
    assert [each.kind for each in report.failures] == ["false_merge"] * 500 + ["false_split"] * 500


def test_the_membership_report(tmp_path):
    report = made(tmp_path, task="ambiguity-memberships").score(SAID)
    assert (report.task, report.scoring_version) == ("ambiguity_membership", "1.0.0")
    assert report.public_schema_version == report.membership_truth_schema_version == "1.0.0"
    assert {name: count for name, count in report if name.endswith("_count")} == {
        "persona_count": None,
        "failure_count": 2,
        "record_count": 8,
        "predicted_cluster_count": 4,
        "truth_entity_count": 4,
        "true_positive_pair_count": 4,
        "predicted_positive_pair_count": 7,
        "truth_positive_pair_count": 6,
        "false_merge_pair_count": 3,
        "false_split_pair_count": 2,
    }
    for name, numerator, denominator in (
        ("pairwise_precision", 4, 7),
        ("pairwise_recall", 4, 6),
        ("pairwise_f1", 8, 13),
        ("b_cubed_precision", 8 * PRECISION, 8),
        ("b_cubed_recall", 8 * RECALL, 8),
        ("b_cubed_f1", 2 * PRECISION * RECALL, PRECISION + RECALL),
    ):
        found = getattr(report, name)
        assert [found[key] for key in ("value", "numerator", "denominator")] == pytest.approx(
            [numerator / denominator, numerator, denominator]
        )
        assert found["synthetic"] is True and found["undefined_reason"] is None


def test_an_undefined_membership_metric_says_why(tmp_path):
    found = made(tmp_path, "ab", "xx", "ambiguity-memberships").score([["a"], ["b"]]).pairwise_f1
    assert (found["value"], found["undefined_reason"]) == (
        None,
        "no predicted pair, or no true one",
    )


def test_one_label_may_be_written_as_a_number_or_padded(tmp_path):
    labels = zip("abc", (1, " 1 ", "-12"), strict=True)
    said = [{"record_id": each, "cluster_id": label} for each, label in labels]
    assert [each.value for each in made(tmp_path, "abc", "xxy").score(said).metrics] == [1] * 6


@pytest.mark.parametrize("label", ["", " NA ", "#N/A", "<NA>", "null", -1, "-1,0", "1.23457E+15"])
def test_a_label_that_would_merge_strangers_by_accident_is_refused(label, tmp_path):
    said = [{"record_id": "a", "cluster_id": label}]
    assert "may mean no cluster" in made(tmp_path, "a", "x").refusal(said).cause


@pytest.mark.parametrize(
    ("said", "problem"),
    [
        ([[], *SAID], "clusters[0]: List should have at least 1 item"),
        ([*SAID, ["a"]], "clusters[4]: record a is given twice"),
        ([*SAID, ["q"]], "clusters[4]: record 'q' is not in this benchmark"),
        (SAID[:3], "1 of the 8 records have no prediction, such as h ["),
        ([], "8 of the 8 records have no prediction, such as a, b, c ["),
    ],
)
def test_bad_predictions(said, problem, tmp_path):
    (issue,) = made(tmp_path).issues(said)
    assert issue.startswith(problem)


@pytest.mark.parametrize(("records", "members"), [("", ""), ("a", "b"), ("aa", "aa")])
def test_memberships_must_match_distinct_records(records, members, tmp_path):
    benchmark = made(tmp_path, records, records)
    benchmark.answers["record_memberships"] = memberships(members, members)
    assert benchmark.refusal([]).cause == "does not have one membership for each public record"


@pytest.mark.parametrize(("records", "entities"), [("ad", "x"), ("aq", "x")])
def test_a_hard_case_must_have_the_people_of_its_records(records, entities, tmp_path):
    benchmark = made(tmp_path)
    benchmark.answers["adversarial_cases"] = [case("twins", records, entities)]
    assert benchmark.refusal(SAID).cause == "a twins case has other people"
