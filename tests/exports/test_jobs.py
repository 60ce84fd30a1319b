import dagster as dg
import pytest

from synthworld.core.outputs import digests
from synthworld_assets.definitions import build
from tests.exports.standin import TOKEN
from tests.exports.test_goldens import shifted

REPO = "team/worlds"


@pytest.fixture
def launch(lock, hub, tmp_path):
    settings = {"OUTPUT": tmp_path / "out", "LOCK": lock, "FAMILIES": "parity"}

    def run(job, repo=REPO, **options):
        given = settings | {"REPO": repo}
        defs = build({f"SYNTHWORLD_{name}": str(value) for name, value in given.items()})
        return defs.resolve_job_def(job).execute_in_process(raise_on_error=False, **options)

    return run


def failures(result):
    return " ".join(str(each.step_failure_data.error) for each in result.get_step_failure_events())


def test_the_jobs_export_what_the_command_does_and_only_one_publishes(
    launch, hub, cli, lock, tmp_path
):
    assert launch("export_release").success
    assert not hub.requests
    flags = "--lock", lock, "--family", "parity", "--repo", REPO
    cli("export", "--output", tmp_path / "direct", *flags)
    (release,) = tmp_path.glob("out/goldens/release-output/release-*")
    assert digests(release) == digests(tmp_path / "direct")

    scheduled = launch("publish_release", tags={"dagster/schedule_name": "any"})
    assert "only a person may publish" in failures(scheduled)
    assert launch("publish_release", run_config={"ops": {"hub_release": {"config": {}}}}).success
    assert not hub.repos

    published = launch("publish_release")
    assert published.success, failures(published)
    assert list(hub.repos[REPO].tags) == ["v1"]
    assert TOKEN not in str(published.all_events)


def test_a_run_that_cannot_publish_stops_before_it_exports(launch, monkeypatch, tmp_path):
    assert "set SYNTHWORLD_REPO" in failures(launch("publish_release", repo=""))
    assert "only a person" in failures(launch("publish_release", tags={"dagster/sensor_name": "a"}))
    monkeypatch.delenv("HF_TOKEN")
    assert "needs a Hugging Face token" in failures(launch("publish_release"))
    assert not list(tmp_path.glob("out/goldens/*/*"))


def test_the_nightly_job_verifies_the_published_tag(launch, hub):
    launch("publish_release")
    assert launch("reproduce_goldens", tags={"dagster/schedule_name": "any"}).success
    hub.repos[REPO].files("v1")["packages/parity-small/public/numbers.jsonl"] += b"\n"
    failed = launch("reproduce_goldens")
    assert not failed.success
    (check,) = (each for each in failed.get_asset_check_evaluations() if not each.passed)
    assert "numbers.jsonl" in check.description


def test_the_nightly_job_fails_on_an_altered_generator_and_names_the_file(launch, toy):
    toy(generate=shifted)
    failed = launch("reproduce_goldens", repo="", tags={"dagster/schedule_name": "any"})
    assert "public/numbers.jsonl differs" in failures(failed).splitlines()[0]


def test_materialize_on_the_nightly_job_runs_its_check_which_needs_a_repository(launch):
    goldens = {"asset_selection": [dg.AssetKey("golden_packages")]}  # as the UI's button selects
    without = launch("reproduce_goldens", repo="", **goldens)
    assert without.success
    assert "published" not in [each.check_name for each in without.get_asset_check_evaluations()]
    for job, options in ("publish_release", {}), ("reproduce_goldens", goldens):
        checks = launch(job, **options).get_asset_check_evaluations()
        assert [each.passed for each in checks if each.check_name == "published"] == [True]


def test_a_release_is_not_made_from_missing_or_altered_tables(launch, tmp_path):
    alone = {"asset_selection": [dg.AssetKey("release_folder")]}
    assert "run the job export_release" in failures(launch("export_release", **alone))
    assert launch("export_release").success
    next(tmp_path.glob("out/goldens/*/tables-*/data/*/*.parquet")).write_bytes(b"altered")
    assert "materialize parquet_tables again" in failures(launch("export_release", **alone))


def test_goldens_that_answer_each_other_stop_the_release(launch, toy, tmp_path):
    toy(goldens={"parity-small": {"size": 20}, "parity-copy": {"size": 20}})
    stopped = launch("export_release")
    (check,) = stopped.get_asset_check_evaluations()
    assert not stopped.success and not check.passed
    assert "parity-small and parity-copy" in check.description
    assert check.description in failures(stopped)
    assert not list(tmp_path.glob("out/goldens/release-output/release-*"))
