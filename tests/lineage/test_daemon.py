"""The UI and the daemon, as `synthworld ui` starts them."""

import os
import time

import dagster as dg
import pytest
from dagster._core.definitions.run_request import InstigatorType
from dagster._core.remote_origin import (
    RegisteredCodeLocationOrigin,
    RemoteInstigatorOrigin,
    RemoteRepositoryOrigin,
)
from dagster._core.scheduler.instigation import (
    InstigatorState,
    InstigatorStatus,
    ScheduleInstigatorData,
)

from synthworld import api
from synthworld.systems.run import run_system
from synthworld_assets import exports, instance
from synthworld_assets.releases import nightly
from tests.lineage.support import LOCATION, OUTSIDE, PATIENCE, ROOT, eventually, serving_ui
from tests.support import program

pytestmark = pytest.mark.slow


def overdue(history):
    """Records that the schedule was first seen two days ago, so that its last tick is due now."""
    repository = RemoteRepositoryOrigin(RegisteredCodeLocationOrigin(LOCATION), "__repository__")
    history.add_instigator_state(
        InstigatorState(
            RemoteInstigatorOrigin(repository, nightly.name),
            InstigatorType.SCHEDULE,
            InstigatorStatus.DECLARED_IN_CODE,
            ScheduleInstigatorData(nightly.cron_schedule, time.time() - 2 * 86_400),
        )
    )


def finished(history, job):
    runs = eventually(
        lambda: [r for r in history.get_runs(dg.RunsFilter(job_name=job)) if r.is_finished]
    )
    return runs[0]


def checked(history, run):
    events = history.all_logs(run.run_id, dg.DagsterEventType.ASSET_CHECK_EVALUATION)
    checks = [event.dagster_event.asset_check_evaluation_data for event in events]
    return {(each.check_name, each.passed, each.partition) for each in checks}


def nightly_settings(tmp_path):
    exports.freeze(tmp_path / "lock.json", ["parity"])
    return {
        "PYTHONPATH": os.pathsep.join(map(str, [OUTSIDE, ROOT])),
        "SYNTHWORLD_LOCK": tmp_path / "lock.json",
        "SYNTHWORLD_FAMILIES": "parity",
        "SYNTHWORLD_QUIET_SECONDS": 0,
    }


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """A UI whose schedule is due, and whose inbox holds a trace."""
    folder = tmp_path_factory.mktemp("ui")
    output = folder / "synthworld-output"
    package = api.build("agentic", output / "agentic.smoke.1/package", api.Request(1, "smoke"))
    run_system("abac", package.public, output / "inbox/agentic.smoke.1/mine.jsonl")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(OUTSIDE)
        patch.delenv("DAGSTER_HOME", raising=False)
        with instance.opened(output) as history:
            overdue(history)
            with serving_ui(folder, **nightly_settings(folder)) as address:
                yield address, history, output


def test_the_schedule_ticks_and_passes(served):
    run = finished(served[1], "reproduce_goldens")
    assert (run.is_success, run.tags["dagster/schedule_name"]) == (True, nightly.name)


def test_the_sensor_scores_a_dropped_trace(served):
    _, history, output = served
    assert finished(history, "score_submission").is_success
    assert list(output.glob("agentic.smoke.1/evaluator-output/reports/agentic/inbox-mine-*.json"))


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = [
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=quiet)
        page = browser.new_page(viewport={"width": 1900, "height": 900})
        page.set_default_timeout(PATIENCE * 1000)
        yield page
        browser.close()


def launch(page, address, history, partition):
    """Adds a partition in the job's dialog, and launches it.

    Dagster selects a new partition only if no asset's status arrives while it is being saved, and
    the dialog loads those one by one. So it is opened again, with the partition in the address.
    """
    job = f"{address}/locations/{LOCATION}/jobs/benchmark"
    page.goto(job)
    page.get_by_role("button", name="Materialize all").click()
    page.get_by_text("Add a partition", exact=True).click()
    name = page.get_by_placeholder("name", exact=True)
    name.fill(partition)
    page.get_by_role("button", name="Save").click()
    name.wait_for(state="detached")
    assert history.has_dynamic_partition("benchmark", partition)
    page.goto(f"{job}?partition={partition}")
    page.get_by_role("button", name="Materialize all").click()
    page.get_by_role("button", name="Launch 1 run").click()
    page.get_by_text("Launch runs to materialize").wait_for(state="detached")


def test_a_new_seed_is_launched_shown_and_checked_in_the_ui(served, page, tmp_path):
    address, history, _ = served
    expected = api.build("agentic", tmp_path / "expected", api.Request(77, "smoke")).public.digest
    launch(page, address, history, "agentic.smoke.77")
    run = finished(history, "benchmark")
    assert (run.is_success, run.tags["dagster/partition"]) == (True, "agentic.smoke.77")
    page.goto(f"{address}/assets/public_tree?view=events")
    page.get_by_text(expected).first.wait_for()
    page.goto(f"{address}/assets/reports?view=events")
    page.get_by_text("0.5714").first.wait_for()

    page.goto(f"{address}/assets/evaluator_tree?view=checks")
    page.get_by_role("button", name="Execute all").click()
    again = finished(history, "__ASSET_JOB")
    expected = {("binding", True, "agentic.smoke.77"), ("audit", False, "agentic.smoke.77")}
    assert again.is_success
    assert checked(history, again) == expected < checked(history, run)


def test_a_choice_in_the_launchpad_ends_in_links_that_open_the_pages(served, page):
    address, history, output = served
    page.goto(f"{address}/locations/{LOCATION}/jobs/new_benchmark/playground")
    page.get_by_text("agentic: asteria, smoke").wait_for()
    page.get_by_text("20260719").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text("{family: parity, seed: 5}")
    page.get_by_role("button", name="Launch Run").click()
    run = finished(history, "new_benchmark")
    assert (run.is_success, run.tags["benchmark"]) == (True, "parity.5")
    page.get_by_text("RUN_SUCCESS").wait_for()
    for name in "parity-comparison.html", "evaluator-explorer.html", "public-explorer.html":
        with page.expect_popup() as popup:
            page.get_by_role("link", name=name).first.click()
        popup.value.get_by_text("parity", exact=False).first.wait_for()
        assert popup.value.url.partition("#")[0].endswith(name)
        assert "Error response" not in popup.value.title()
    assert " - DEBUG - " not in (output.parent / "ui.log").read_text()
