"""A partition is one benchmark, named FAMILY[.TIER].SEED[.LABEL]."""

import inspect
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import dagster as dg

from synthworld.core.errors import SynthWorldError
from synthworld.registry import DEFAULT_FAMILY
from synthworld_assets.failures import cause_first
from synthworld_assets.results import Result, announce_pages

PARTITIONS = "benchmark"
BENCHMARKS = dg.DynamicPartitionsDefinition(name=PARTITIONS)

_NAME = re.compile(r"([a-z][\w-]*)(?:\.([a-z][\w-]*))?\.(-?\d{1,99})(?:\.[\w-]{1,64})?", re.ASCII)


def parse(partition: str) -> tuple[str, str | None, int]:
    """A partition's family, tier and seed."""
    if not (match := _NAME.fullmatch(partition)):
        remedy = f"write FAMILY[.TIER].SEED[.LABEL], such as {DEFAULT_FAMILY}.7.mine"
        remedy += ", or let the job new_benchmark name it"
        raise SynthWorldError(f"{partition!r} does not name a benchmark", remedy=remedy)
    return match[1], match[2], int(match[3])


def stored(output: Path) -> list[str]:
    """The partitions that have a package in an output folder."""
    names = (package.parent.name for package in output.glob("*/package"))
    return sorted(name for name in names if _NAME.fullmatch(name))


def benchmark_asset(
    kind: str, *deps: str, key: str | None = None, description: str | None = None
) -> Callable[[Callable[..., Result]], dg.AssetsDefinition]:
    """Makes a function an asset of each benchmark, by default under its name and docstring.

    Its parameters, `public` and perhaps `evaluator`, get those folders of the run's benchmark.
    The asset is given no other resource, so one without `evaluator` cannot open the answers.
    """

    def define(make: Callable[..., Result]) -> dg.AssetsDefinition:
        stores = [f"{side}_store" for side in inspect.signature(make).parameters]

        @dg.asset(
            key=dg.AssetKey.from_user_string(key or make.__name__),
            description=description or make.__doc__,
            deps=[dg.AssetKey.from_user_string(dep) for dep in deps],
            kinds={kind},
            partitions_def=BENCHMARKS,
            group_name="benchmark",
            required_resource_keys=set(stores),
        )
        def asset(context: dg.AssetExecutionContext) -> Iterator[Result]:
            resources, partition = context.resources, context.partition_key
            with cause_first():
                made = make(*(getattr(resources, store).folder(partition) for store in stores))
            yield made
            announce_pages(context.op_execution_context, partition, made.metadata)

        return asset

    return define
