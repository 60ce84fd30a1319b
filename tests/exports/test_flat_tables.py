"""What every task's flat table promises, and scoring against a golden by its name."""

import json
from contextlib import suppress

import msgspec
import pandas as pd
import pyarrow.parquet as pq
import pytest
from synthworld_assets.exports.tables import configs_of

from synthworld import api, registry
from synthworld.core.errors import SynthWorldError
from synthworld_assets import exports

FLAT = {task.name: (f, task) for f in registry.families() for task in f.tasks if task.flat}


def rows_of(task, package):
    return msgspec.to_builtins(list(task.flat.rows(package)))


def test_no_two_configs_or_goldens_have_one_name():
    families = registry.families()
    configs = [name for family in families for name in configs_of(family)]
    assert len(set(configs)) == len(FLAT) + sum(len(family.tables()) for family in families)
    goldens = [name.replace("-", "_") for family in families for name in family.goldens]
    assert len(set(goldens)) == len(goldens)


@pytest.mark.parametrize("name", FLAT)
def test_the_splits_are_three_worlds_and_the_answers_are_no_predictions(name, golden_packages):
    family, task = FLAT[name]
    assert family.splits.keys() == {"train", "validation", "test"}
    packages = [golden_packages[golden] for golden in family.splits.values()]
    assert len({package.public.origin.seed for package in packages}) == 3
    rows = rows_of(task, golden_packages[family.splits["validation"]])
    assert rows
    with suppress(SynthWorldError):  # being refused is as good as being wrong
        assert api.evaluate(name, rows, "validation").failure_count
    if task.flat.example:
        exec(task.flat.example, example := {})
        report = api.evaluate(name, [row | example["predict"](row) for row in rows], "validation")
        assert report.artifact_checksums == golden_packages[family.splits["validation"]].checksums


@pytest.fixture(scope="module")
def predicted(golden_packages):
    rows = rows_of(FLAT["risk"][1], golden_packages["risk-validation"])
    return [row | {"band": "none" if at < 10 else row["true_band"]} for at, row in enumerate(rows)]


def as_dataset(rows):
    from datasets import Dataset

    return Dataset.from_list(rows)


@pytest.mark.parametrize("form", [list, pd.DataFrame, as_dataset])
@pytest.mark.parametrize("golden", ["validation", "risk-validation", "risk_validation"])
def test_predictions_beside_the_table_are_scored_by_any_name(form, golden, predicted):
    wrong = {row["case_id"] for row in predicted if row["band"] != row["true_band"]}
    report = api.evaluate("risk", form(predicted), golden)
    assert {case.id for case in report.failures} == wrong != set()


def test_a_package_goes_before_a_split_of_its_name_but_a_folder_does_not(
    predicted, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "validation").mkdir()
    assert api.validate("risk", predicted, "validation").valid
    (tmp_path / "validation").rmdir()
    api.build("risk", "validation", api.Request(1, size=10))
    assert not api.validate("risk", predicted, "validation").valid
    assert api.validate("risk", predicted, api.Source(golden="validation")).valid


@pytest.mark.parametrize("name", ["dev", "risk-v2", "extraction-v1"])
def test_an_unknown_golden_or_split_lists_the_known_ones(name, predicted):
    with pytest.raises(SynthWorldError, match="unknown golden or split") as refused:
        api.evaluate("risk", predicted, name)
    assert "train, validation, test, risk-v1, risk-train, risk-validation" in refused.value.remedy


def test_all_splits_at_once_are_refused_with_their_names(predicted):
    with pytest.raises(SynthWorldError, match="give one of them: train, test"):
        api.evaluate("risk", dict.fromkeys(["train", "test"], as_dataset(predicted)), "test")


def test_the_command_scores_a_parquet_file_against_a_golden(predicted, cli, tmp_path):
    pd.DataFrame(predicted).to_parquet(file := tmp_path / "mine.parquet")
    evaluate = "evaluate", "risk", "--predictions", file, "--golden"
    assert 0 < json.loads(cli(*evaluate, "validation").out)["failure_count"] <= 10
    assert "choose from train, validation, test" in cli(*evaluate, "dev").err
    assert "not clear which benchmark" in cli(*evaluate, "test", "--seed", 1).err


def test_a_users_packages_are_splits_by_their_names_and_a_keyed_one_has_no_flat_table(tmp_path):
    api.build("risk", tmp_path / "train", api.Request(1, size=10))
    api.build("risk", tmp_path / "blind", api.Request(2, size=10), key=b"k" * 32)
    contents = exports.own_contents([tmp_path / "train", tmp_path / "blind"])
    (flat,) = (t for t in exports.write_tables(tmp_path / "out", contents) if t.config == "risk")
    assert (flat.split, flat.visibility) == ("train", "evaluator")
    assert pq.read_table(tmp_path / "out" / flat.path)["true_band"].length() == 10
