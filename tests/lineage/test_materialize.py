import json
import re
import shutil
import signal
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import dagster as dg
import pytest

from synthworld import cli as command_line
from synthworld import registry
from synthworld.core.canonical import file_sha256
from synthworld.core.package import open_package
from synthworld_assets import instance, partitions
from tests.lineage.support import outputs

SMOKE = "agentic.smoke.7"
SMOKE_COMMAND = "materialize", "--tier", "smoke", "--seed", "7"


@pytest.fixture(scope="module")
def smoke(tmp_path_factory):
    """An output folder with one smoke world, and what the command printed."""
    output = tmp_path_factory.mktemp("smoke")
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(StringIO()) as printed:
        patch.delenv("DAGSTER_HOME", raising=False)
        assert command_line.run([*SMOKE_COMMAND, "--output", str(output)]) == 0
    return output, printed.getvalue()


def latest(output, asset):
    with instance.opened(output) as history:
        return history.get_latest_materialization_event(dg.AssetKey(asset)).asset_materialization


def test_it_ends_with_the_comparison_and_the_pages(smoke):
    *_, comparison, pages = smoke[1].strip().split("\n\n")
    header, accuracy = (line.split() for line in comparison.splitlines()[:2])
    assert header == ["agentic", "rbac", "abac", "rebac", "combined", "reference"]
    assert accuracy[1:] == ["0.5714", "0.8571", "0.7143", "1.0000", "1.0000"]
    paths = [Path(line.split()[-1]) for line in pages.splitlines()]
    assert [path.suffix for path in paths if path.is_file()] == [".html"] * 3


@pytest.mark.slow
def test_the_default_run_tells_the_policies_apart_and_ends_with_no_warning(cli, tmp_path):
    done = cli("materialize", "--output", tmp_path)
    summary, comparison, _ = done.out.strip().split("\n\n")
    assert (done.code, done.err) == (0, "")
    assert [line.split()[0] for line in summary.splitlines()] == ["Materialized", "Package:"]
    assert partitions.stored(tmp_path) == ["agentic.adversarial.20260719"]
    *policies, reference = map(float, comparison.splitlines()[1].split()[1:])
    assert len(set(policies)) == 4
    assert max(policies) < reference == 1


@pytest.mark.parametrize("seed", [-1, 2**70])
@pytest.mark.slow
@pytest.mark.usefixtures("no_history")
def test_a_seed_that_build_takes_gives_the_same_package(cli, tmp_path, seed):
    flags = "--seed", seed, "--size", 10, "--output"
    assert cli("build", "risk", *flags, tmp_path / "built").code == 0
    assert cli("materialize", "--family", "risk", *flags, tmp_path / "out").code == 0
    (name,) = partitions.stored(tmp_path / "out")
    assert outputs(tmp_path / "out" / name / "package") == outputs(tmp_path / "built")


def test_a_bad_size_beside_a_valid_config_is_named_and_the_file_is_not(toy, cli, tmp_path):
    (config := tmp_path / "mine.json").write_text('{"size": 5}')
    flags = "--family", "parity", "--config", config, "--size", -5
    refused = cli("materialize", *flags, "--output", tmp_path / "out")
    assert ("size: " in refused.err, "mine.json" in refused.err) == (True, False)


@pytest.mark.slow
def test_a_drop_may_come_before_the_first_benchmark(toy, cli, tmp_path):
    (tmp_path / "inbox/parity.1").mkdir(parents=True)
    assert cli("materialize", "--family", "parity", "--output", tmp_path).code == 0


def test_two_directories_get_the_same_bytes(smoke, cli, tmp_path):
    assert cli(*SMOKE_COMMAND, "--output", tmp_path).code == 0
    assert outputs(tmp_path) == outputs(smoke[0])
    assert [path.name for path in tmp_path.glob("[!.]*")] == [SMOKE]


def test_the_package_is_an_ordinary_root_and_the_report_is_that_of_evaluate(smoke, cli):
    folder = smoke[0] / SMOKE
    trace = folder / "public-output/submissions/agentic/rbac.jsonl"
    report = cli(
        "evaluate", "agentic", "--benchmark-root", folder / "package", "--predictions", trace
    )
    assert cli("verify", folder / "package").code == 0
    assert report.out == (folder / "evaluator-output/reports/agentic/rbac.json").read_text()


def test_data_versions_are_content_digests_and_scores_are_metadata(smoke):
    output, _ = smoke
    package = open_package(output / SMOKE / "package")
    for asset, digest in {
        "public_tree": package.public.digest,
        "evaluator_tree": package.evaluator.digest,
        "public_html": file_sha256(output / SMOKE / "public-output/public-explorer.html"),
    }.items():
        made = latest(output, asset)
        assert made.tags["dagster/data_version"] == made.metadata["sha256"].value == digest
    assert latest(output, "reports").metadata["scores/agentic"].records[0].data["rbac"] == "0.5714"


@pytest.mark.slow
def test_the_same_bytes_are_no_error_and_other_bytes_are_kept(toy, cli, tmp_path):
    command = "materialize", "--family", "parity", "--seed", 3, "--output", tmp_path
    first = cli(*command)
    before = outputs(tmp_path)
    assert "accuracy  1.0000" in first.out
    assert "parity.3/public-output/formats/text/n.txt" in before
    assert cli(*command) == first
    assert outputs(tmp_path) == before

    edited = tmp_path / "parity.3/package/public/numbers.jsonl"
    edited.write_text("mine")
    refused = cli(*command)
    assert refused.code == 1
    assert "package: already exists, with other contents" in refused.err
    assert "Traceback" not in refused.err
    assert edited.read_text() == "mine"

    toy(version="2.0.0")
    before = outputs(folder := tmp_path / "parity.3")
    assert f"move {folder} away" in cli(*command).err
    assert outputs(folder.rename(tmp_path / "old")) == before
    assert cli(*command).code == 0


@pytest.mark.usefixtures("no_history")
def test_a_changed_page_is_refused_with_the_way_out(smoke, cli, tmp_path, monkeypatch):
    output = shutil.copytree(smoke[0], tmp_path / "out")
    monkeypatch.setattr("synthworld.explorer.views.public_page", lambda *_: b"a newer page")
    refused = cli(*SMOKE_COMMAND, "--output", output)
    assert refused.code == 1
    assert "public-explorer.html: already exists, with other contents: another v" in refused.err
    assert f"move {output / SMOKE} away" in refused.err
    assert outputs(output) == outputs(smoke[0])


def test_someone_elses_folder_is_left_alone(cli, tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    assert "holds other files" in cli("materialize", "--output", tmp_path).err
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


@pytest.mark.slow
def test_a_key_reaches_no_file_and_no_history(toy, cli, tmp_path):
    key, output = tmp_path / "key", tmp_path / "out"
    cli("keygen", "--output", key)
    done = cli("materialize", "--family", "parity", "--key-file", key, "--output", output)
    secret = key.read_text().strip()
    files = [path.read_bytes() for path in output.rglob("*") if path.is_file()]
    assert done.code == 0
    assert any(str(key).encode() in data for data in files)  # the search does see the history
    for form in secret.encode(), bytes.fromhex(secret):
        assert not any(form in data for data in [*files, done.out.encode(), done.err.encode()])
    (root,) = output.glob("*/package")
    assert "regeneration" in cli("verify", root, "--key-file", key).out


@pytest.mark.slow
def test_a_topologys_salt_reaches_no_file_and_no_history(cli, tmp_path):
    topology, output = tmp_path / "topology.yaml", tmp_path / "out"
    assert cli("scaffold-enterprise-access", "--output", topology).code == 0
    (salt,) = re.findall(rb"[0-9a-f]{64}", topology.read_bytes())
    flags = "--family", "authorization", "--config", topology, "--size", 50
    assert cli("materialize", *flags, "--output", output).code == 0
    formats = {path.name for path in output.glob("*/public-output/formats/*")}
    assert formats == {"scim", "openfga", "authzen", "cedar"}
    assert not any(salt in path.read_bytes() for path in output.rglob("*") if path.is_file())


@pytest.mark.usefixtures("no_history")
def test_a_leak_stops_the_run_before_any_system_sees_it(toy, cli, tmp_path):
    toy(secrets=lambda package: ['"value"'])
    refused = cli("materialize", "--family", "parity", "--output", tmp_path)
    assert refused.code == 1
    assert "numbers.jsonl: holds text that only the evaluator may" in refused.err
    assert not list(tmp_path.rglob("submissions"))


@pytest.mark.slow
@pytest.mark.usefixtures("no_history")
def test_size_and_config_get_their_own_partitions(toy, cli, tmp_path):
    (config := tmp_path / "config.json").write_text(json.dumps({"size": 5, "seed": 9}))
    for flags in ("--config", config), ("--config", config, "--size", 6):
        assert (
            cli("materialize", "--family", "parity", *flags, "--output", tmp_path / "o").code == 0
        )
    files = tmp_path.glob("o/parity.9.*/package/public/numbers.jsonl")
    assert sorted(len(file.read_text().splitlines()) for file in files) == [5, 6]


@pytest.mark.parametrize(
    ("flags", "code", "said"),
    [
        (("--tier", "smok"), 2, "did you mean 'smoke'"),
        (("--family", "nothing"), 2, "unknown family"),
        (("--seed", -1), 1, "seed"),
        (("--family", "risk", "--seed", 10**200), 1, "does not name a benchmark"),
        (("--key-file", "absent.key"), 1, "absent.key"),
        (("--systems", "absent.toml"), 1, "absent.toml"),
        (("--config", "m\udcfcller.json"), 1, "no text in this locale"),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_written(cli, tmp_path, flags, code, said):
    refused = cli("materialize", *flags, "--output", tmp_path / "out")
    assert (refused.code, said in refused.err) == (code, True)
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
@pytest.mark.parametrize("family", sorted({*registry.family_names()} - {registry.DEFAULT_FAMILY}))
@pytest.mark.usefixtures("no_history")
def test_every_other_family_materializes(family, cli, tmp_path):
    done = cli("materialize", "--family", family, "--output", tmp_path)
    assert (done.code, done.err, "WARN" in done.out) == (0, "", False), done.out
    tasks = registry.family(family).tasks
    reports = {path.stem for path in tmp_path.glob("*/evaluator-output/reports/*/*.json")}
    assert reports == {system for task in tasks for system in task.baselines}


def test_a_damaged_history_is_named(cli, tmp_path):
    (tmp_path / ".dagster/history").mkdir(parents=True)
    (tmp_path / ".dagster/history/runs.db").write_bytes(b"x" * 5000)
    assert "the run history failed" in cli("materialize", "--output", tmp_path).err


def test_an_interrupt_is_no_traceback(toy, cli, tmp_path):
    toy(generate=lambda *_: signal.raise_signal(signal.SIGINT))
    stopped = cli("materialize", "--family", "parity", "--output", tmp_path)
    assert (stopped.code, "Traceback" in stopped.err) == (130, False)
    assert not list(tmp_path.glob("*/*package*"))
