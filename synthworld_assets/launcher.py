"""The job `new_benchmark`: a benchmark from a family, a tier and a seed, with no name to learn."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import dagster as dg

from synthworld import registry
from synthworld.core.config import DEFAULT_SEED, Request
from synthworld.core.errors import SynthWorldError
from synthworld.core.family import Family
from synthworld_assets import lineage, partitions, results, worlds
from synthworld_assets.failures import cause_first
from synthworld_assets.own_systems import OwnSystem

JOB = "new_benchmark"
_DEFAULT_TIER = "default"


def tiers_of(family: Family) -> list[str]:
    """Those of its goldens, and those that its default config could have."""
    field = type(family.configure(Request())).model_fields.get("tier")
    frozen = [settings["tier"] for settings in family.goldens.values() if "tier" in settings]
    return list(dict.fromkeys([*frozen, *get_args(field.annotation)])) if field else []


def _tier(typed: str, family: Family) -> str | None:
    tier = typed.strip().lower()
    if tier in ("", _DEFAULT_TIER):
        return None
    if "tier" not in type(family.configure(Request())).model_fields:
        raise SynthWorldError("has no tiers", family.name, f"write `tier: {_DEFAULT_TIER}`")
    return tier


def _choices() -> dict[str, dg.Field]:
    """An outside family is only named, so that a broken one cannot keep the UI from loading."""
    known = {name: registry.family(name) for name in registry.BUILT_IN}
    values = [
        dg.EnumValue(name, description=known[name].description if name in known else None)
        for name in registry.family_names()
    ]
    tiers = {name: ", ".join(tiers_of(family)) for name, family in known.items()}
    listed = " ".join(f"{name}: {names}." for name, names in tiers.items() if names)
    return {
        "family": dg.Field(
            dg.Enum("Family", values),
            default_value=registry.DEFAULT_FAMILY,
            description=f"What is tested: {', '.join(registry.family_names())}.",
        ),
        "tier": dg.Field(
            str, default_value=_DEFAULT_TIER, description=f"Some families have others. {listed}"
        ),
        "seed": dg.Field(int, default_value=DEFAULT_SEED, description="Any whole number."),
        "size": dg.Field(
            int, is_required=False, description="Actions, people or cells, as the family counts."
        ),
    }


def launcher(output: Path, systems: Sequence[OwnSystem]) -> dg.JobDefinition:
    choices = _choices()

    @dg.op(config_schema=choices)
    def choose(context: dg.OpExecutionContext) -> None:
        """Runs the job `benchmark` in this process, so that this run ends with the pages' links."""
        chosen, history = context.op_config, context.instance
        with cause_first():
            family = registry.family(chosen["family"])
            request = Request(chosen["seed"], _tier(chosen["tier"], family), chosen.get("size"))
            partition, asked = worlds.partition_for(family.name, request, None)
            history.add_run_tags(context.run_id, {results.BENCHMARK_TAG: partition})
            history.add_dynamic_partitions(partitions.PARTITIONS, [partition])
            context.log.info(f"Making {partition}. Its steps are in a run of the job `benchmark`.")
            run = lineage.execute(history, output, partition, asked, systems)
            for system in systems:
                if not system.task_of(family):
                    context.log.warning(system.skipped())
            failed = [check for check in run.get_asset_check_evaluations() if not check.passed]
            for check in failed:
                context.log.warning(lineage.verdict(check))
            (made,) = run.asset_materializations_for_node("comparison_html")
            results.announce_pages(context, partition, made.metadata)
            if errors := list(filter(lineage.is_error, failed)):
                raise SynthWorldError("; ".join(map(lineage.verdict, errors)), partition)

    about = (
        "Start here: open the Launchpad, choose a family, a tier and a seed, and launch the run."
        f"\n\n**family**. {choices['family'].description}"
        f"\n\n**tier**. {choices['tier'].description}"
    )

    # With this, the Launchpad holds the choices alone, and describes them at first sight.
    form = dg.ConfigMapping(lambda chosen: {"ops": {"choose": {"config": chosen}}}, choices)

    @dg.job(name=JOB, description=about, config=form)
    def job() -> None:
        choose()

    return job
