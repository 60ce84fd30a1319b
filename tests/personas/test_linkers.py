"""Splink, recordlinkage and er-evaluation themselves, on seeds that nothing was tuned to."""

import json
import os
import subprocess

import pandas
import pytest

from examples import linkers
from synthworld import api, registry
from synthworld.entity_resolution.adapters import splink
from tests.personas.helpers import ran, root
from tests.support import missing

pytestmark = pytest.mark.slow

NAME = "entity-resolution"
TASK = registry.task(NAME)[1]
SEEDS = range(8200, 8200 + int(os.environ.get("SYNTHWORLD_TEST_SEEDS", "1")))


def f1(report):
    return report.metric("pairwise_f1").value


@pytest.fixture
def environment():
    if not linkers.PYTHON.exists():
        missing("the environment of recordlinkage and er-evaluation")


@pytest.mark.parametrize("seed", SEEDS)
def test_splink_beats_the_simple_rules_and_households_beats_splink(seed, tmp_path):
    package = api.build(NAME, tmp_path / "p", api.Request(seed, "hard", 4000))
    scores = {name: f1(ran(NAME, name, package, tmp_path)) for name in ("splink", *TASK.baselines)}
    best, real = scores.pop("households"), scores.pop("splink")
    assert max(0.75, max(scores.values()) + 0.1) <= real <= min(0.92, best - 0.03)


@pytest.mark.parametrize("tier", ["hard", "link-only"])
def test_splinks_predictions_score_unchanged_as_its_own_clusters_do(tier, tmp_path):
    package = api.build(NAME, tmp_path / "p", api.Request(8300, tier, 500))
    linker = splink.trained(package.public)
    predicted = linker.inference.predict()
    predicted.to_parquet(str(tmp_path / "pairs.parquet"))
    predicted.to_csv(str(tmp_path / "pairs.csv"))
    clustered = linker.clustering.cluster_pairwise_predictions_at_threshold(predicted, 0.9)
    wanted = api.evaluate(NAME, clustered.as_pandas_dataframe(), root(package)).metrics
    for given in (
        predicted.as_pandas_dataframe(),
        tmp_path / "pairs.parquet",
        tmp_path / "pairs.csv",
    ):
        report = api.evaluate(NAME, given, root(package), threshold=0.9)
        assert report.metrics[: len(wanted)] == wanted and f1(report) > 0.5


@pytest.mark.usefixtures("environment")
@pytest.mark.parametrize("tier", ["hard", "link-only"])
def test_recordlinkage_gives_scored_pairs(tier, tmp_path):
    package = api.build(NAME, tmp_path / "p", api.Request(8302, tier, 500))
    written = linkers.run_recordlinkage(package.public.path, tmp_path / "pairs.json")
    report = api.evaluate(NAME, written, root(package))
    assert report.system_version == "0.16"
    assert f1(report) > f1(ran(NAME, "two-clean-fields", package, tmp_path))
    assert f1(api.evaluate(NAME, written, root(package), threshold=0)) < f1(report)


@pytest.mark.usefixtures("environment")
def test_cluster_metrics_agree_with_er_evaluation(tmp_path):
    package = api.build(NAME, tmp_path / "p", api.Request(8303, "hard", 500))
    report = ran(NAME, "two-clean-fields", package, tmp_path)
    clusters = json.loads((tmp_path / "two-clean-fields").read_text())["clusters"]
    rows = [(id, number) for number, ids in enumerate(clusters) for id in ids]
    pandas.DataFrame(rows, columns=["unique_id", "cluster_id"]).to_csv(tmp_path / "c.csv")
    command = linkers.PYTHON, linkers.ER_EVALUATION, root(package), tmp_path / "c.csv"
    theirs = json.loads(subprocess.check_output(command))
    assert len(theirs) == 9
    assert {name: report.metric(name).value for name in theirs} == pytest.approx(theirs, rel=1e-12)
