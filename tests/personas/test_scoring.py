"""Our metrics beside those of outside libraries."""

import json

import bcubed
import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from sklearn import metrics as sklearn

from synthworld.extraction.task import relaxed_matches
from synthworld.risk.records import ASSESSMENTS, BANDS
from synthworld.scoring.clusters import Overlap
from tests.personas.helpers import ran


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=30))
def test_cluster_metrics_agree_with_scikit_learn_and_bcubed(labels):
    predicted, true = (dict(enumerate(side)) for side in zip(*labels, strict=True))
    ours = [metric.value for metric in Overlap.of(predicted, true).metrics("bcubed")]
    columns = list(true.values()), list(predicted.values())
    (_, false), (missed, right) = sklearn.cluster.pair_confusion_matrix(*columns).tolist()
    assert ours[0] == (right / (right + false) if right + false else None)
    assert ours[1] == (right / (right + missed) if right + missed else None)
    sets = [{record: {label} for record, label in side.items()} for side in (predicted, true)]
    both = bcubed.precision(*sets), bcubed.recall(*sets)
    assert ours[3:] == pytest.approx([*both, bcubed.fscore(*both)])


@given(
    st.lists(st.tuples(st.sampled_from([0, 0, 1]), st.integers(1, 3)), min_size=1, max_size=6),
    st.sets(st.tuples(st.integers(0, 12), st.integers(1, 6)), min_size=1, max_size=12),
)
def test_relaxed_matching_is_a_maximum_matching(layout, guesses):
    true, end = [], 0
    for gap, length in layout:
        true.append(("email", end + gap, end := end + gap + length))
    predicted = [("email", start, start + length) for start, length in guesses]
    covered = [[set(range(*span[1:])) for span in side] for side in (true, predicted)]
    close = numpy.array([[2 * len(a & b) >= len(a | b) for b in covered[1]] for a in covered[0]])
    assert (
        relaxed_matches(true, predicted)
        == (maximum_bipartite_matching(csr_array(close)) >= 0).sum()
    )


def test_risk_metrics_agree_with_scikit_learn(built, tmp_path):
    report = ran("risk", "severity-only", built("risk"), tmp_path)
    said, true = (
        json.loads((tmp_path / "severity-only").read_text())["cases"],
        list(ASSESSMENTS.rows(built("risk"))),
    )
    ranks = [BANDS.index(each.band) for each in true], [BANDS.index(each["band"]) for each in said]
    shares = [[share for _, share in each["band_probabilities"]] for each in said]
    assert [each.value for each in report.metrics] == pytest.approx(
        [
            sklearn.accuracy_score(*ranks),
            sklearn.f1_score(*ranks, average="macro"),
            sklearn.mean_absolute_error(*ranks),
            sklearn.mean_absolute_error(
                [each.score for each in true], [each["score"] for each in said]
            ),
            sklearn.brier_score_loss(ranks[0], shares),
        ]
    )
    assert report.confusion == sklearn.confusion_matrix(*ranks).tolist()
    assert sum(each["observed"] * each["count"] for each in report.calibration) == pytest.approx(
        200
    )
