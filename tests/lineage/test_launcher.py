"""Launching a benchmark by its family, tier and seed, and what its run then says."""

from urllib.parse import urlsplit

import dagster as dg
import pytest

from synthworld import registry
from synthworld.core.errors import SynthWorldError
from synthworld_assets.failures import Refusal
from synthworld_assets.launcher import launcher, tiers_of
from synthworld_assets.own_systems import OwnSystem


def launch(output, systems=(), **chosen):
    """The run, the files that its log links to by their titles, and the history."""
    history = dg.DagsterInstance.ephemeral()
    job = launcher(output, systems)
    done = job.execute_in_process(chosen, instance=history, raise_on_error=False)
    links = {
        title: output / urlsplit(value.url).path[1:]
        for event in history.all_logs(done.run_id, dg.DagsterEventType.ENGINE_EVENT)
        for title, value in event.dagster_event.engine_event_data.metadata.items()
        if isinstance(value, dg.UrlMetadataValue)
    }
    return done, links, history


def first_line(done):
    return str(done.failure_data_for_node("choose").error).splitlines()[0]


def test_each_task_has_a_comparison_that_leads_to_an_explorer_with_its_systems(tmp_path):
    done, links, history = launch(tmp_path, family="ambiguity", seed=3, size=20)
    assert history.get_run_by_id(done.run_id).tags["benchmark"].startswith("ambiguity.3.")
    assert sorted(links.values()) == sorted(tmp_path.rglob("*.html"))
    for task in registry.family("ambiguity").tasks:
        explorer = links[f"Evaluator Explorer of {task.name}"]
        assert explorer.name in links[f"Comparison of {task.name}"].read_text()
        assert all(system in explorer.read_text() for system in task.baselines)


def test_a_failed_gate_fails_the_run_after_its_links_and_scores(toy, tmp_path):
    (gates := tmp_path / "gates.toml").write_text('[[gate]]\nmetric = "accuracy"\nmax = 0.5\n')
    mine = OwnSystem(name="mine", run="sqlite", task="parity", gates=gates)
    done, links, history = launch(tmp_path / "out", [mine], family="parity")
    assert "report/mine, check gates: " in first_line(done)
    assert links["Comparison"].is_file()
    made = history.get_latest_materialization_event(dg.AssetKey(["report", "mine"]))
    assert made.asset_materialization.metadata["accuracy"] == dg.FloatMetadataValue(1.0)


@pytest.mark.parametrize(
    ("chosen", "cause"),
    [({"tier": "smok"}, "unknown tier 'smok'"), ({"family": "risk", "tier": "a"}, "has no tiers")],
)
def test_a_failure_leads_with_its_cause_and_adds_no_partition(chosen, cause, tmp_path):
    done, _, history = launch(tmp_path, **chosen)
    assert cause in first_line(done)
    assert not history.get_dynamic_partitions("benchmark")


def test_the_job_lists_every_family_and_tier(tmp_path):
    from synthworld.agentic.config import TIERS

    assert tiers_of(registry.family("agentic")) == list(TIERS)
    about = launcher(tmp_path, ()).description
    assert all(name in about for name in (*registry.family_names(), *TIERS))


@pytest.mark.parametrize(
    ("remedy", "told"),
    [
        ("raise --timeout", "raise `timeout` in the systems file"),
        ("run `synthworld verify --regenerate`", "run `synthworld verify --regenerate`"),
        ("add --tag", "this takes the `synthworld` command, in a terminal: add --tag"),
    ],
)
def test_a_remedy_advises_no_flag_as_if_the_ui_had_it(remedy, told):
    assert (
        Refusal(SynthWorldError("failed", None, remedy)).description == f"failed\n  Remedy: {told}"
    )
