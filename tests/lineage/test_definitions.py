import shutil
import socket
from pathlib import Path
from tempfile import NamedTemporaryFile

import dagster as dg
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synthworld.core.errors import SynthWorldError
from synthworld.core.outputs import digests
from synthworld.core.report import Audit, FaultResult
from synthworld_assets import checks, instance, partitions
from synthworld_assets.cluster import free_port
from synthworld_assets.definitions import build
from synthworld_assets.lineage import lineage
from synthworld_assets.resources import PublicStore

PUBLIC = ["feed", "submissions", "projection", "layout", "public_html", "standard_formats"]


def run(output, partition, *assets, ops=None):
    """Runs some assets, or all, without history."""
    history = dg.DagsterInstance.ephemeral()
    history.add_dynamic_partitions(partitions.PARTITIONS, [partition])
    return (
        lineage(output)
        .resolve_job_def("benchmark")
        .execute_in_process(
            {"ops": ops or {}},
            instance=history,
            partition_key=partition,
            asset_selection=[dg.AssetKey(asset) for asset in assets] or None,
            raise_on_error=False,
        )
    )


def failure(result):
    (event,) = result.get_step_failure_events()
    return str(event.step_failure_data.error)


def test_the_entry_point_loads_and_describes_everything():
    from definitions import defs

    dg.Definitions.validate_loadable(defs)
    for spec in defs.resolve_all_asset_specs():
        assert (
            spec.description and spec.kinds and spec.group_name in ("benchmark", "inbox", "release")
        )


def test_public_assets_have_no_evaluator_ancestor_or_resource():
    graph = build({}).resolve_asset_graph()
    for name in PUBLIC:
        ancestors = dg.AssetSelection.assets(name).upstream().resolve(graph)
        assert {key.to_user_string() for key in ancestors} <= {*PUBLIC, "public_tree", "world"}
        needs = graph.get(dg.AssetKey(name)).assets_def.required_resource_keys
        assert needs - {"io_manager"} == {"public_store"}


def test_scoring_verifies_its_own_inputs(toy, tmp_path):
    assert run(tmp_path, "parity.1", "world", "public_tree", "evaluator_tree").success
    answers = tmp_path / "parity.1/package/evaluator/answers.jsonl"
    answers.write_text(answers.read_text().replace("true}", "false}"))
    assert run(tmp_path, "parity.1", "feed", "submissions").success
    assert "answers.jsonl: was altered" in failure(run(tmp_path, "parity.1", "reports"))


def test_systems_run_only_on_the_feed_of_their_benchmark(toy, tmp_path):
    assert run(tmp_path, "parity.1", "world", "public_tree", "evaluator_tree").success
    assert "materialize feed" in failure(run(tmp_path, "parity.1", "submissions"))


def test_a_config_from_the_launchpad_never_stands_in_for_the_commands(toy, cli, tmp_path):
    assert run(tmp_path, "parity.1", "world", ops={"world": {"config": {"size": 3}}}).success
    refused = cli("materialize", "--family", "parity", "--seed", 1, "--output", tmp_path)
    assert (refused.code, "another version or config made it" in refused.err) == (1, True)


def test_a_config_from_the_launchpad_holds_for_later_runs(toy, tmp_path):
    ops = {"world": {"config": {"settings": {"size": 3}}}}
    assert run(tmp_path, "parity.1.mine", "world", ops=ops).success
    assert run(tmp_path, "parity.1.mine", "world", "public_tree", "evaluator_tree").success
    numbers = tmp_path / "parity.1.mine/package/public/numbers.jsonl"
    assert len(numbers.read_text().splitlines()) == 3


def test_a_setting_left_empty_in_the_launchpad_is_named(toy, tmp_path):
    ops = {"world": {"config": {"settings": {"size": None}}}}
    assert "size: Input should be" in failure(run(tmp_path, "parity.1.mine", "world", ops=ops))


def test_a_config_files_problems_stay_out_of_the_log(toy, tmp_path):
    (config := tmp_path / "config.json").write_text('{"private-name": 1}')
    ops = {"world": {"config": {"config_file": str(config)}}}
    said = failure(run(tmp_path, "parity.1", "world", ops=ops))
    assert "does not give a valid config" in said
    assert "private-name" not in said


def test_the_problems_of_a_file_that_a_setting_names_stay_out_of_the_log(tmp_path):
    (topology := tmp_path / "topology.yaml").write_text("blueprint: {private-name: 1}")
    ops = {"world": {"config": {"settings": {"topology": str(topology)}}}}
    said = failure(run(tmp_path, "authorization.1", "world", ops=ops))
    assert ("topology.yaml: does not give" in said, "private-name" in said) == (True, False)


@pytest.mark.parametrize(
    ("partition", "asked", "said"),
    [
        ("agentic.smok.1", {}, "did you mean 'smoke'"),
        ("agentic.smoke.1", {"size": 5}, "has fixed cases"),
        ("agentic.1", {"settings": {"topology": {"resource_cuont": 5}}}, "resource_cuont"),
        ("agentic.smoke.1", {"settings": {"topolgy_file": __file__}}, "topolgy_file"),
        ("risk.smoke.1", {}, "tier"),
    ],
)
def test_a_fault_beside_a_valid_config_file_is_named(tmp_path, partition, asked, said):
    valid = '{"size": 9}' if "risk" in partition else '{"tier": "smoke", "topology": {}}'
    (config := tmp_path / "mine.json").write_text(valid)
    ops = {"world": {"config": {"config_file": str(config), **asked}}}
    error = failure(run(tmp_path, partition, "world", ops=ops))
    assert (said in error, "mine.json" in error) == (True, False), error


def test_another_config_for_a_partition_is_refused_whatever_was_removed(toy, tmp_path):
    assert run(tmp_path, "parity.1.mine").success
    folder, ops = tmp_path / "parity.1.mine", {"world": {"config": {"size": 3}}}
    for remove in (
        lambda: None,
        (folder / "evaluator-output/world.json").unlink,
        lambda: shutil.rmtree(folder / "package"),
    ):
        remove()
        before = digests(tmp_path)
        assert "use a new label" in failure(run(tmp_path, "parity.1.mine", ops=ops))
        assert digests(tmp_path) == before
    assert run(tmp_path, "parity.1.other", ops=ops).success


@pytest.mark.slow
def test_checks_without_a_partition_run_on_the_latest_benchmark(toy, tmp_path):
    job = lineage(tmp_path).resolve_job_def("benchmark")
    integrity = dg.AssetCheckKey(dg.AssetKey("public_tree"), "integrity")
    alone = job.get_subset(asset_selection=set(), asset_check_selection={integrity})

    def execute():
        """Gives whether the run passed, and the latest result of each partition."""
        done = alone.execute_in_process(instance=history, raise_on_error=False)
        records = history.event_log_storage.get_asset_check_execution_history(integrity, 100)
        return done.success, {r.partition: r.status.value for r in records[::-1] if r.partition}

    with instance.opened(tmp_path, "parity.1", "parity.2") as history:
        assert execute() == (True, {})
        trees = [dg.AssetKey(name) for name in ("world", "public_tree", "evaluator_tree")]
        for partition in "parity.1", "parity.2":
            job.execute_in_process(instance=history, partition_key=partition, asset_selection=trees)
        assert execute() == (True, {"parity.1": "SUCCEEDED", "parity.2": "SUCCEEDED"})
        (tmp_path / "parity.2/package/public/numbers.jsonl").write_text("altered")
        assert execute() == (False, {"parity.1": "SUCCEEDED", "parity.2": "FAILED"})


def test_every_check_of_a_benchmark_belongs_to_a_partition():
    graph = build({}).resolve_asset_graph()
    for key in graph.asset_check_keys:
        assert graph.get(key).partitions_def == graph.get(key.asset_key).partitions_def


@pytest.mark.parametrize("name", ["../parity.1", "parity.1/x", "parity", "parity.1.", ".1"])
def test_a_partitions_name_never_becomes_another_path(name, tmp_path):
    with pytest.raises(SynthWorldError, match="does not name a benchmark"):
        partitions.parse(name)
    if "/" in name:
        with pytest.raises(SynthWorldError, match="cannot name"):
            PublicStore(root=str(tmp_path)).folder(name)


@pytest.mark.parametrize(("limit", "said"), [(1 << 20, "Catches 0 of 1"), (10, "Not audited")])
def test_the_audit_only_warns_and_spares_large_worlds(toy, tmp_path, monkeypatch, limit, said):
    missed = FaultResult(fault="f", rule="r", description="d", wrong=0, caught=False)
    toy(audit=lambda package: Audit(family="parity", faults=(missed,)))
    monkeypatch.setattr("synthworld.core.building.SMALL_BYTES", limit)
    result = run(tmp_path, "parity.1")
    (warning,) = (check for check in result.get_asset_check_evaluations() if not check.passed)
    assert result.success
    assert (warning.check_name, warning.severity.value) == ("audit", "WARN")
    assert said in warning.description


@given(st.integers(0, 40), st.integers(0, 40), st.text("abc", min_size=1, max_size=20))
def test_a_secret_is_found_across_chunks(before, after, secret):
    with pytest.MonkeyPatch.context() as patch, NamedTemporaryFile() as file:
        patch.setattr(checks, "CHUNK_BYTES", 8)
        path = Path(file.name)
        path.write_text("-" * before + secret + "-" * after)
        assert checks.find_secret(["other", secret], [path]) == (path, before)
        assert checks.find_secret([secret + "!", ""], [path]) is None


def test_the_outside_family_refuses_bad_input(toy, cli, tmp_path):
    assert "size: " in cli("build", "parity", "--size", -5, "--output", tmp_path / "w").err
    cli("build", "parity", "--output", tmp_path / "w")
    (guesses := tmp_path / "guesses.jsonl").write_text('{"is_even": true}')
    refused = cli(
        "evaluate", "parity", "--benchmark-root", tmp_path / "w", "--predictions", guesses
    )
    assert "line 1: id: Field required" in refused.err


@pytest.mark.parametrize("flag", ["--port", "--pages-port"])
def test_ui_names_a_port_that_is_taken(flag, cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ports = "--port", free_port(), flag, taken.getsockname()[1]
        refused = cli("ui", *ports, "--output", tmp_path)
    assert (refused.code, f"choose another with {flag}" in refused.err) == (1, True)
