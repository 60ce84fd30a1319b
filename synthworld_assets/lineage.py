"""The lineage of one benchmark, and running it in this process."""

from collections.abc import Sequence
from pathlib import Path
from uuid import uuid4

import dagster as dg

from synthworld import registry
from synthworld_assets import checks, instance, killed_runs, own_systems, pages, scoring, worlds
from synthworld_assets.failures import Refusal
from synthworld_assets.own_systems import OwnSystem
from synthworld_assets.resources import EvaluatorStore, PublicStore

JOB = "benchmark"
_ABOUT = """Generate a benchmark, run the systems, score them and write the pages.

For a new one, launch the job `new_benchmark`. Or add a partition named FAMILY[.TIER].SEED[.LABEL],
such as `agentic.smoke.7` or `risk.42`. The families are {}.
"""


def lineage(output: Path, systems: Sequence[OwnSystem] = (), workers: int = 1) -> dg.Definitions:
    """The partitioned assets, their checks, their stores, and the job that runs them all."""
    root = str(output.absolute())
    return dg.Definitions(
        assets=[
            *dg.load_assets_from_modules([worlds, scoring, pages]),
            *(asset for system in systems for asset in own_systems.system_assets(system)),
            *pages.evaluator_pages(systems),
        ],
        asset_checks=[
            *dg.load_asset_checks_from_modules([checks]),
            *pages.CHECKS,
            *(own_systems.gates_check(each, each.gates) for each in systems if each.gates),
        ],
        jobs=[
            dg.define_asset_job(
                JOB,
                dg.AssetSelection.groups("benchmark"),
                description=_ABOUT.format(", ".join(registry.family_names())),
            )
        ],
        resources={
            "public_store": PublicStore(root=root),
            "evaluator_store": EvaluatorStore(root=root, workers=workers),
        },
    )


def materialize(
    output: Path,
    partition: str,
    config: worlds.WorldConfig,
    systems: Sequence[OwnSystem] = (),
    workers: int = 1,
) -> dg.ExecuteInProcessResult:
    """Runs the job with the output's own history."""
    with instance.opened(output, partition) as history:
        return execute(history, output, partition, config, systems, workers)


def execute(
    history: dg.DagsterInstance,
    output: Path,
    partition: str,
    config: worlds.WorldConfig,
    systems: Sequence[OwnSystem] = (),
    workers: int = 1,
) -> dg.ExecuteInProcessResult:
    """Runs the job in this process, and raises the error of a step that fails."""
    job = lineage(output, systems, workers).resolve_job_def(JOB)
    quiet = {"console": {"config": {"log_level": "CRITICAL"}}}
    run_id = str(uuid4())
    with killed_runs.alive(history, run_id):
        try:
            return job.execute_in_process(
                dg.RunConfig(ops={"world": config}, loggers=quiet),
                instance=history,
                partition_key=partition,
                run_id=run_id,
            )
        except dg.DagsterExecutionInterruptedError:
            raise KeyboardInterrupt from None
        except Refusal as refusal:
            raise refusal.error from None


def is_error(check: dg.AssetCheckEvaluation) -> bool:
    return not check.passed and check.severity == dg.AssetCheckSeverity.ERROR


def verdict(check: dg.AssetCheckEvaluation) -> str:
    return f"{check.asset_key.to_user_string()}, check {check.check_name}: {check.description}"
