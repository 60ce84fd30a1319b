from itertools import combinations

import pyarrow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from synthworld.scoring import pairs
from synthworld.scoring.calibration import calibration_bins
from synthworld.scoring.clusters import Overlap
from synthworld.scoring.partition import Partition
from synthworld.scoring.roster import Clustering, Roster, numbered

IDS = "abcdefgh"
SCORES = st.sampled_from([0.0, 0.2, 0.5, 0.7, 0.95, 1.0])


def of(scored, people):
    true = Clustering(Roster(people), numbered(people.values()))
    return pairs.Scored.of(Roster(reversed(people)), scored), true


@settings(derandomize=True, max_examples=80)
@given(
    st.fixed_dictionaries(dict.fromkeys(IDS, st.integers(0, 2))),
    st.dictionaries(st.sampled_from(list(combinations(IDS, 2))), SCORES),
)
def test_each_point_of_the_curve_scores_the_clusters_at_its_threshold(true, scores):
    scored, true = of([(*pair, p) for pair, p in scores.items()], true)
    points = {point.threshold: point for point in pairs.curve(scored, true)}
    for threshold in set(scores.values()):
        right, predicted, wanted = Overlap.of(pairs.components(scored, threshold), true).pair_counts
        point = points[min(each for each in points if each >= threshold)]
        assert point[1:] == (right / predicted, right / wanted, 2 * right / (predicted + wanted))


def test_a_worked_example():
    true = {"a": 1, "b": 1, "c": 1, "d": 2, "e": 2, "f": 3}
    scored = [("a", "b", 0.9), ("b", "c", 0.8), ("c", "f", 0.6), ("d", "f", 0.1)]
    found = pairs.judged(*of(scored, true), 0.5)
    assert {metric.name: metric.value for metric in found.metrics} == pytest.approx(
        {
            "link_precision": 2 / 3,
            "link_recall": 2 / 4,
            "link_f1": 4 / 7,
            "blocking_recall": 2 / 4,
            "best_pairwise_f1": 6 / 7,
            "brier_score": (0.01 + 0.04 + 0.36 + 0.01) / 4,
            "calibration_error": (0.1 + 0.2 + 0.6 + 0.1) / 4,
        }
    )
    assert found.keys["best_threshold"] == 0.8
    assert [point["threshold"] for point in found.keys["curve"]] == [0.1, 0.6, 0.8, 0.9]


def test_a_long_curve_is_thinned_and_one_cluster_of_all_is_counted_without_its_pairs():
    count = 20_000
    true = {str(number): number // 1234 for number in range(count)}
    chain = [(str(at), str(at + 1), 1 - at / count) for at in range(count - 1)]
    found = pairs.judged(*of(chain, true), 0.5).keys
    assert pairs.MAX_POINTS - 10 < len(found["curve"]) <= pairs.MAX_POINTS + 2
    assert found["curve"][0]["recall"] == 1
    assert found["best_threshold"] in [point["threshold"] for point in found["curve"]]


@pytest.mark.parametrize(
    ("right", "wrong", "best"),
    [(0.87448391, 0.2, 0.8), (0.99999971, 0.9999994, 0.9999997), (3.5e-9, 0.0, 3e-9)],
)
def test_the_best_threshold_is_short_and_still_the_best(right, wrong, best):
    scored = [("a", "b", 1.0), ("b", "c", right), ("c", "d", wrong)]
    true = {"a": 1, "b": 1, "c": 1, "d": 2}
    assert pairs.judged(*of(scored, true), 0.5).keys["best_threshold"] == best


def test_a_pair_at_the_threshold_is_a_link_and_the_last_point_can_be_the_best():
    scored = [("a", "b", 0.9), ("b", "c", 0.75), ("a", "c", 0.2)]
    found = pairs.judged(*of(scored, dict.fromkeys("abc", 1)), 0.75)
    assert found.metrics[1].name == "link_recall" and found.metrics[1].value == 2 / 3
    assert (found.keys["best_threshold"], found.keys["notes"]) == (0.7, [])
    assert [point["threshold"] for point in found.keys["curve"]] == [0.7, 0.9]


def test_without_pairs_the_best_f1_is_0_and_the_errors_are_undefined():
    found = pairs.judged(*of([], {"a": 1, "b": 1}), 0.5).metrics[-3:]
    assert [(each.name, each.value, each.highest, each.lower_is_better) for each in found] == [
        ("best_pairwise_f1", 0, 1, False),
        ("brier_score", None, 1, True),
        ("calibration_error", None, 1, True),
    ]


def test_calibration_has_a_bin_for_each_tenth():
    outcomes = [(0.0, False), (0.095, True), (0.85, True), (0.9, False), (1.0, True)]
    bins = [(b["predicted"], b["observed"], b["count"]) for b in calibration_bins(outcomes)]
    assert bins == [(0.0475, 0.5, 2), (0.85, 1, 1), (0.95, 0.5, 2)]


def test_a_clustering_can_be_compared_with_plain_labels():
    _, clustering = of([], {"a": 1, "b": 1, "c": 1})
    labels = {"c": "x", "b": "x", "a": "y"}
    assert Overlap.of(clustering, labels).pair_counts == (1, 3, 1)
    assert Overlap.of(labels, clustering).pair_counts == (1, 1, 3)


def test_a_partition_counts_the_records_of_each_cluster():
    partition = Partition("ab")
    partition.add("c")
    partition.join("a", "b")
    partition.join("c", "a")
    assert partition.sizes[partition.find("c")] == 3


def test_the_columns_of_a_long_parquet_file_are_found_at_its_end(tmp_path):
    table = pyarrow.table({"note": ["x" * 200_000], "unique_id_l": ["a"]})
    parquet.write_table(table, tmp_path / "p", compression="none", write_statistics=False)
    assert pairs.holds_pairs(tmp_path / "p")
