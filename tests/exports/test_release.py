import json

import pyarrow.parquet as pq
import yaml

from synthworld import api
from synthworld.agentic.files.loading import load_world
from synthworld.agentic.records import Event
from synthworld.core.outputs import digests
from synthworld_assets import exports
from synthworld_assets.exports import tables


def manifest(folder):
    return json.loads((folder / "manifest.json").read_text())


def test_an_outside_family_is_exported_the_same_twice(cli, lock, tmp_path):
    for name in "one", "two":
        done = cli("export", "--output", tmp_path / name, "--lock", lock, "--family", "parity")
    assert "Wrote release v1, 1 packages and 2 tables" in done.out
    assert digests(tmp_path / "one") == digests(tmp_path / "two")
    _, front, card = (tmp_path / "one/README.md").read_text().split("---\n", 2)
    defaults = {each["config_name"]: "default" in each for each in yaml.safe_load(front)["configs"]}
    assert defaults == {"parity-numbers": True, "parity-evaluator-answers": False}
    assert "| accuracy | **arithmetic** 1.0000 |" in card
    assert "| `is_even` | bool |" in (tmp_path / "one/data-dictionary.md").read_text()
    assert "already exists" in cli("export", "--output", tmp_path / "one").err


def test_a_users_package_is_copied_and_its_rows_turn_back(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "BATCH_ROWS", 7)
    package = api.build("agentic", tmp_path / "my world", api.Request(3, "longitudinal"))
    assert cli("export", "--package", tmp_path / "my world", "--output", tmp_path / "out").code == 0
    assert digests(tmp_path / "out/packages/my_world") == digests(tmp_path / "my world")
    (events,) = (tmp_path / "out/data/agentic-events").iterdir()
    rows = pq.read_table(events).to_pylist()
    assert list(exports.to_records(Event, rows)) == list(load_world(package.public).events)
    assert "license: other" in (tmp_path / "out/README.md").read_text()


def test_a_keyed_packages_answers_stay_out_unless_asked_for(toy, cli, tmp_path):
    api.build("parity", tmp_path / "blind", key=b"k" * 32)
    export = "export", "--package", tmp_path / "blind", "--output"
    assert "public data only" in cli(*export, tmp_path / "plain").out
    assert not any("evaluator" in name for name in digests(tmp_path / "plain"))
    assert cli(*export, tmp_path / "whole", "--include-evaluator").code == 0
    assert cli("verify", tmp_path / "whole/packages/blind").code == 0


def test_an_altered_package_or_two_of_one_name_leave_no_output(toy, cli, tmp_path):
    one, two = tmp_path / "a/w", tmp_path / "b/w"
    api.build("parity", one, api.Request(1))
    api.build("parity", two, api.Request(2))
    output = "--output", tmp_path / "out"
    assert "are named w" in cli("export", "--package", one, "--package", two, *output).err
    assert "inside the package" in cli("export", "--package", one, "--output", one / "r").err
    (one / "evaluator/answers.jsonl").write_text("")
    assert "was altered" in cli("export", "--package", one, *output).err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b"]
