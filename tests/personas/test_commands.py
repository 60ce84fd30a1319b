import json
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from synthworld import personas
from synthworld.cli.peer import world as commands
from synthworld.core.config import DEFAULT_SEED
from synthworld.personas import documents

DOCUMENTS = {
    "generate": "World",
    "generate-corpus": "ExposureCorpus",
    "generate-extraction": "ExtractionCorpus",
    "generate-public-extraction": "PublicExtractionCorpus",
    "generate-extraction-answers": "ExtractionAnswers",
    "generate-connection-benchmark": "ConnectionBenchmark",
    "generate-public-connections": "PublicConnectionCorpus",
    "generate-risk-public": "PublicRiskCorpus",
    "generate-risk-answer": "RiskAnswers",
}
EXAMPLE = Path(__file__).parents[2] / "examples" / "evaluate_all.py"


@pytest.fixture
def written(cli, tmp_path):
    def write(command, *flags):
        path = tmp_path / "new" / f"{command}{''.join(map(str, flags))}.json"
        assert cli(command, "--output", path, *flags).code == 0
        return path

    return write


@pytest.mark.parametrize("command", DOCUMENTS)
def test_a_command_writes_its_document_and_never_replaces_another(command, written, cli):
    path = written(command, "--seed", -3)
    assert (
        msgspec.json.decode(path.read_bytes(), type=getattr(personas, DOCUMENTS[command])).seed
        == -3
    )
    objects = []
    json.loads(path.read_bytes(), object_pairs_hook=objects.append)
    assert {pairs[0] for pairs in objects} == {("synthetic", True)}
    assert cli(command, "--output", path, "--seed", -3).code == 0
    assert "already exists" in cli(command, "--output", path).err


@pytest.mark.parametrize(
    "command", ["metrics", "corpus-metrics", "connection-metrics", "risk-metrics"]
)
@pytest.mark.parametrize("flags", [(), ("--seed", 9, "--persona-count", 100)])
def test_self_checks_find_the_data_sound(command, flags, cli):
    found = json.loads(cli(command, *flags).out)
    rates = {k: v for k, v in found.items() if k.endswith(("_rate", "_integrity", "_coverage"))}
    if flags:
        assert rates.pop("frozen_artifact_integrity", None) is None
    assert rates and rates == dict.fromkeys(rates, 1.0)


@pytest.mark.parametrize(
    ("command", "count"), [("metrics", 1), ("connection-metrics", 2), ("metrics", 10**9)]
)
def test_a_count_out_of_range_is_refused(command, count, cli):
    result = cli(command, "--persona-count", count)
    assert result.code == 1 and "the persona count must be from" in result.err


def test_entity_resolution_says_that_it_ignores_the_count(cli, tmp_path):
    ids = [each.id for each in documents.generate_resolution_benchmark(3).public.identity_records]
    (path := tmp_path / "p.json").write_text(json.dumps([ids]))
    command = "evaluate", "entity-resolution", "--predictions", path, "--seed", 3
    plain, counted = cli(*command), cli(*command, "--persona-count", 10)
    assert (plain.code, plain.err, plain.out) == (0, "", counted.out)
    assert "--persona-count is ignored" in counted.err


@pytest.mark.parametrize(("family", "setting"), [("risk", "[noise]"), ("exposure", "tier = 'x'")])
def test_a_setting_of_another_family_is_refused(family, setting, cli, tmp_path):
    (config := tmp_path / "config.toml").write_text(setting)
    result = cli("build", family, "--config", config, "--output", tmp_path / "p")
    assert result.code == 1 and "is not a known field" in result.err


def test_the_default_seed_is_the_shared_one():
    assert commands.SEED == DEFAULT_SEED


def test_the_example_writes_predictions_that_files_and_seeds_score_alike(cli, written, tmp_path):
    subprocess.run(
        [sys.executable, EXAMPLE, "--predictions-dir", tmp_path], check=True, capture_output=True
    )

    def metrics(task, *flags):
        path = tmp_path / f"{task}.{'jsonl' if task == 'agentic' else 'json'}"
        result = cli("evaluate", task, "--predictions", path, *flags)
        assert result.code == 0, result.err
        return {each["name"]: each["value"] for each in json.loads(result.out)["metrics"]}

    assert 0.5 < metrics("agentic")["authorization_decision_accuracy"] < 1
    assert metrics("relationship", "--seed", DEFAULT_SEED, "--persona-count", 10)["edge_f1"] > 0
    for task, public, answers in (
        ("extraction", "generate-public-extraction", "generate-extraction-answers"),
        ("entity-resolution", "generate-connection-benchmark", "generate-connection-benchmark"),
        ("risk", "generate-risk-public", "generate-risk-answer"),
    ):
        from_files = metrics(task, "--public", written(public), "--answers", written(answers))
        from_seed = metrics(task)
        assert from_seed == metrics(task, "--persona-count", 10)
        shared = {name: from_seed[name] for name in from_seed if not name.startswith("coverage_")}
        assert from_files == shared  # the files of SynthWorld 0.18 get no coverage metrics


def test_files_that_do_not_belong_together_are_refused(cli, written, tmp_path):
    public, answers = written("generate-risk-public"), written("generate-risk-answer")
    (empty := tmp_path / "empty.json").write_text("[]")
    (seedless := tmp_path / "seedless.json").write_text('{"cases": []}')
    (future := tmp_path / "future.json").write_text('{"schema_version": "7.0.0"}')
    for flags, message in (
        (("--public", public), "half of the benchmark is missing"),
        (
            ("--public", answers, "--answers", public),
            "cases: Object contains unknown field `case_id`",
        ),
        (("--public", seedless, "--answers", answers), "has no whole number as its seed"),
        (("--public", future, "--answers", answers), "unknown schema_version '7.0.0'"),
        (("--public", empty, "--answers", answers), "does not hold a JSON object"),
        (("--public", written("generate"), "--answers", answers), "has no 'cases'"),
        (
            ("--public", public, "--answers", written("generate-risk-answer", "--seed", 1)),
            "has the seed 1",
        ),
        (
            (
                "--public",
                public,
                "--answers",
                written("generate-risk-answer", "--persona-count", 9),
            ),
            "is not what the formula",
        ),
    ):
        result = cli("evaluate", "risk", "--predictions", empty, *flags)
        assert result.code == 1 and message in result.err
    assert (
        "no prediction" in cli("validate", "risk", "--predictions", empty, "--public", public).out
    )
