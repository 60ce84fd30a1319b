"""What `synthworld ui`, `dagster dev` and the workers load. docs/dagster.md lists the variables."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path

import dagster as dg

from synthworld_assets.inbox import QUIET_SECONDS, inbox_report, inbox_sensor, score_submission
from synthworld_assets.killed_runs import killed_runs
from synthworld_assets.launcher import launcher
from synthworld_assets.lineage import lineage
from synthworld_assets.own_systems import read_systems
from synthworld_assets.releases import releases
from synthworld_assets.resources import HubResource, ReleaseStore

# Dagster passes this parameter itself, whenever it binds a sensor to its job.
warnings.filterwarnings("ignore", "Parameter `owners`", dg.BetaWarning)


def build(environment: Mapping[str, str]) -> dg.Definitions:
    def setting(name: str) -> str | None:
        return environment.get(f"SYNTHWORLD_{name}") or None

    output = Path(setting("OUTPUT") or "synthworld-output").absolute()
    systems = read_systems(Path(file)) if (file := setting("SYSTEMS")) else []
    quiet_seconds = float(setting("QUIET_SECONDS") or QUIET_SECONDS)
    families = (setting("FAMILIES") or "").replace(",", " ").split()
    return dg.Definitions.merge(
        lineage(output, systems),
        releases(
            ReleaseStore(root=str(output), lock_file=setting("LOCK"), families=families),
            HubResource(repo=setting("REPO")),
        ),
        dg.Definitions(
            assets=[inbox_report],
            jobs=[launcher(output, systems), score_submission],
            sensors=[inbox_sensor(output, quiet_seconds), killed_runs],
            executor=_across_workers() if setting("BROKER") else dg.in_process_executor,
        ),
    )


def _across_workers() -> dg.ExecutorDefinition:
    from dagster_celery import celery_executor

    address = {"env": "SYNTHWORLD_BROKER"}  # by name, so that its password is in no run's config
    executor: dg.ExecutorDefinition = celery_executor.configured(
        {"broker": address, "backend": address}
    )
    return executor


defs = build(os.environ)
