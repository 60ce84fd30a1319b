"""The release of every golden, as a visitor of the Hub uses it."""

import os
import re
import subprocess
import sys
import zipfile
from contextlib import redirect_stderr
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import yaml
from synthworld_assets.exports.manifest import MANIFEST, read_manifest
from synthworld_assets.exports.tables import configs_of

from synthworld import registry
from synthworld.agentic.files.loading import load_world
from synthworld_assets import exports
from tests.exports import loopback
from tests.exports.standin import REPO, StandIn
from tests.lineage.support import ROOT, environment

pytestmark = pytest.mark.slow
UV = Path(sys.executable).with_name("uv")
FLAT = [task.name for family in registry.families() for task in family.tasks if task.flat]


@pytest.fixture(scope="module")
def folder(golden_packages, tmp_path_factory):
    contents = [
        exports.Contents(name, package.public, package.evaluator, golden=True)
        for name, package in golden_packages.items()
    ]
    output = tmp_path_factory.mktemp("whole") / "release"
    exports.export(output, contents, exports.Lock(), REPO)
    return output


@pytest.fixture(scope="module")
def release(folder):
    return read_manifest(folder / MANIFEST)


@pytest.fixture(scope="module")
def published(folder, tmp_path_factory):
    """The variables of a process whose Hub is a stand-in that holds the release."""
    with StandIn() as hub, pytest.MonkeyPatch.context() as patch:
        variables = hub.variables(tmp_path_factory.mktemp("hf"))
        for name, value in variables.items():
            patch.setenv(name, value)
        loopback.read_hub_settings(patch.setattr)
        exports.Publisher(folder, exports.Hub(REPO), exports.Lock()).publish()
        patch.undo()
        hub.repos[REPO].commit({})  # so that only the tag has the files
        yield variables
        hub.shutdown()


def run(*command, cwd=ROOT, **variables):
    env = environment(**variables)
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def card_of(folder):
    _, front, body = (folder / "README.md").read_text().split("---\n", 2)
    return yaml.safe_load(front), body


def table_of(released):
    return configs_of(registry.family(released.family))[released.config]


def test_the_card_is_short_and_names_every_table_and_task(folder, release):
    front, body = card_of(folder)
    assert len(body.splitlines()) <= 250
    assert "token-classification" in front["task_categories"] and "en" in front["language"]
    files = {each["config_name"]: each["data_files"] for each in front["configs"]}
    named = {(config, file["split"], file["path"]) for config in files for file in files[config]}
    assert named == {(table.config, table.split, table.path) for table in release.tables}
    assert list(files)[: len(FLAT)] == FLAT
    for config in FLAT:
        assert [file["split"] for file in files[config]][:3] == ["train", "validation", "test"]
    for task in (task for family in registry.families() for task in family.tasks):
        assert not task.baselines or f"**{next(iter(task.baselines))}** " in body
    dictionary = (folder / "data-dictionary.md").read_text()
    assert set(re.findall(r"^### `(.+)`$", dictionary, re.M)) == files.keys()


def test_every_file_holds_its_tables_rows(folder, release, golden_packages):
    for each in release.tables:
        table, package = table_of(each), registry.family(each.family).golden(each.split)
        stored = exports.to_records(table.record, pq.read_table(folder / each.path).to_pylist())
        assert list(stored) == list(table.rows(golden_packages[package])), each.path


def loaded(folder, source, tag, configs, variables):
    command = sys.executable, "-m", "tests.exports.load_release", folder, source, tag, *configs
    return sorted(run(*command, **variables).split())


def test_datasets_loads_every_kind_of_record_from_the_folder(folder, release, hub, tmp_path):
    configs = {table_of(each).record: each.config for each in release.tables}.values()
    expected = sorted(each.path for each in release.tables if each.config in configs)
    assert loaded(folder, folder, "", configs, hub.variables(tmp_path)) == expected


def test_configs_load_from_the_hub_by_tag_and_streaming(folder, release, published):
    configs = [*FLAT, "agentic-events", "risk-evaluator-assessments"]
    expected = sorted(2 * [each.path for each in release.tables if each.config in configs])
    assert loaded(folder, REPO, release.tag, configs, published) == expected


OFFLINE = "import datasets; datasets.config.USE_PARQUET_EXPORT = False\n"
"""The stand-in has no dataset viewer to ask."""


def test_the_card_runs_as_written_in_an_empty_environment(folder, published, tmp_path):
    run(UV, "venv", "-q", "--python", sys.executable, venv := tmp_path / "venv")
    variables = published | {
        "PATH": f"{venv / 'bin'}{os.pathsep}{os.defpath}",
        "VIRTUAL_ENV": venv,
        "PYTHONPATH": "",
        "UV_CONSTRAINT": ROOT / "constraints.txt",
    }
    pip = f'pip() {{ "{UV}" pip "$@"; }}\n'  # the same arguments, in a tenth of the time
    starts = {"sh": (["sh", "-ec"], pip), "python": ([venv / "bin/python", "-c"], OFFLINE)}
    _, scored, summary = (
        run(*starts[language][0], starts[language][1] + code, cwd=tmp_path, **variables)
        for language, code in re.findall(r"```(sh|python)\n(.*?)```", card_of(folder)[1], re.S)
    )
    assert re.search(r"exact_recall +0\.\d*[1-9]", scored)
    assert "0.5455" in summary


def test_the_card_of_a_release_with_no_repository_runs_in_its_folder(hub, tmp_path):
    lock, _ = exports.freeze(tmp_path / "lock.json", ["risk"])
    exports.export_goldens(folder := tmp_path / "release", lock, ["risk"])
    _, example, commands = re.findall(r"```(?:sh|python)\n(.*?)```", card_of(folder)[1], re.S)
    variables = hub.variables(tmp_path) | {"PATH": f"{UV.parent}{os.pathsep}{os.defpath}"}
    scored = run(sys.executable, "-c", OFFLINE + example, cwd=folder, **variables)
    assert re.search(r"band_accuracy +0\.\d*[1-9]", scored)
    assert "band_accuracy" in run("sh", "-ec", commands, cwd=folder, **variables)
    assert exports.verify_release(folder, lock)


def test_the_wheel_holds_what_a_built_one_does(folder, tmp_path):
    def contents(wheel):
        with zipfile.ZipFile(wheel) as archive:
            own = "/WHEEL", "/RECORD", "/METADATA"  # the last is as old as the installation
            return {name: name.endswith(own) or archive.read(name) for name in archive.namelist()}

    run(UV, "build", "--wheel", "--out-dir", tmp_path, ROOT)
    (built,) = tmp_path.glob("*.whl")
    assert contents(folder / built.name) == contents(built)


def test_croissant_validates_and_reads(folder, release, golden_packages, hub):
    with redirect_stderr(sys.__stderr__):  # absl's log handler would later close pytest's stream
        import mlcroissant

    dataset = mlcroissant.Dataset(folder / "croissant.json")
    assert not dataset.metadata.issues.errors
    smallest = sorted(release.tables, key=lambda table: -table.rows)
    for table in {table_of(each).record: each for each in smallest}.values():
        first = next(iter(dataset.records(f"{table.config}-{table.split}")))
        assert first[f"{table.config}-{table.split}/synthetic"] is True

    name = "agentic-events-smoke/payload"
    scopes = f"{name}/attempt.requested_scope"
    read = [record[name][scopes] for record in dataset.records("agentic-events-smoke")]
    actions = load_world(golden_packages["smoke"].public).actions()
    expected = [[scope.encode() for scope in each.attempt.requested_scope] for each in actions]
    assert [each for each in read if each] == expected
