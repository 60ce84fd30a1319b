"""The adapters on the real libraries, which `.ci/install-memory.sh` installs."""

import os
import subprocess
from pathlib import Path

import pytest

from examples.memory.stores import CURRENT, python, served
from synthworld import api
from synthworld.memory.truth.rules import GROUPS, rulebook

pytestmark = pytest.mark.slow
MODELS = "examples.memory.with_models"


def require(environment):
    if not Path(python(environment)[-1]).exists():
        if os.environ.get("CI") and environment == CURRENT:
            pytest.fail("the stores are not installed")
        pytest.skip(f"run: bash .ci/install-memory.sh {environment}")


@pytest.fixture(scope="module")
def few(trial_of):
    require(CURRENT)
    kept = "isolation.user", "erasure.note", "erasure.spares", "sharing.list", "expiry.expired"
    kept += "correction.replaced", "correction.owner"
    without = [name for name in rulebook(GROUPS).texts if name not in kept]
    return trial_of(with_="sharing,expiry", without=without)


def test_langgraph_passes_the_default_benchmark_by_its_name(trial_of, tmp_path):
    require(CURRENT)
    trial, output = trial_of(), tmp_path / "answers.jsonl"
    words = "-m", "synthworld", "run", "langgraph", "--public-package", trial.public
    subprocess.run([*python(CURRENT), *words, "--output", output], check=True)
    report = api.evaluate("memory", output, trial.root)
    assert report.failure_count == 0 and report.metric("recall").value == 1
    assert report.system_version.startswith("langgraph-checkpoint-sqlite 3.")
    assert report.rules_not_tested == ("erasure.history", "erasure.disk")


@pytest.mark.parametrize("name", ["LangGraph", "Mem0", "Qdrant"])
def test_a_store_passes_with_real_embeddings_and_leaks_without_its_check(few, name):
    report = few.check("command", **served(CURRENT, f"{MODELS}:Embedded{name}"))
    assert ("sharing.list" in report.rules_tested) == (name == "Qdrant")
    unguarded = few.run("command", **served(CURRENT, f"tests.memory.unguarded:{name}"))
    assert unguarded.metric("leak_rate").value > 0.4


def test_a_language_model_s_answers_are_scored(few):
    require("language")
    report = few.run("command", **served("language", f"{MODELS}:AnsweringQdrant"))
    by_way = {each.value: each for each in report.slices if each.outcome == "recall"}
    assert report.metric("leak_rate").value == 0
    assert by_way["recall"].count < by_way["recall"].support


@pytest.mark.parametrize("name", ["langgraph", "mem0", "qdrant"])
def test_a_missing_library_is_named(trial_of, cli, tmp_path, name):
    words = "--public-package", trial_of().public, "--output", tmp_path / "answers.jsonl"
    result = cli("run", name, *words)
    assert result.code == 1 and f"pip install {name}" in result.err
