"""From a partition's name to its package."""

import os
from collections.abc import Iterator
from pathlib import Path

import dagster as dg
from pydantic import Field

from synthworld import registry
from synthworld.core.building import build_package, origin_of
from synthworld.core.canonical import canonical, indented, sha256
from synthworld.core.config import GIVEN, Request
from synthworld.core.errors import ExistsError, SynthWorldError
from synthworld.core.family import Config, Family
from synthworld.core.keys import read_key
from synthworld.core.package import Tree, open_tree
from synthworld_assets import partitions, results
from synthworld_assets.failures import cause_first
from synthworld_assets.resources import EvaluatorFolder, EvaluatorStore
from synthworld_assets.results import Result

WORLD = "world.json"


class WorldConfig(dg.Config):
    """What a partition's name does not say. Left empty, it is as in the partition's last run."""

    size: int | None = Field(
        default=None, description="Actions, people or cells, as the family counts."
    )
    # With type arguments Dagster would make this a map, which cannot hold a null.
    settings: dict | None = Field(  # type: ignore[type-arg]
        default=None, description="Settings. They override the config file's."
    )
    config_file: str | None = Field(default=None, description="The path of a config or a topology.")
    key_file: str | None = Field(default=None, description="The path of a key, for a blind run.")


def partition_for(family: str, request: Request, key_file: Path | None) -> tuple[str, WorldConfig]:
    """The partition and run config of a request. A size, a config or a key adds a label.

    The run config always has `settings`, since an empty one would repeat the partition's last run.
    """
    found = registry.family(family)
    config, key = found.configure(request), read_key(key_file)
    parts = [found.name, getattr(config, "tier", None), str(config.seed)]
    if request.size is not None or request.settings or request.file or key:
        parts.append(sha256(canonical(origin_of(found, config, key)))[:8])
    partition = ".".join(filter(None, parts))
    partitions.parse(partition)
    return partition, WorldConfig(
        size=request.size,
        settings=dict(request.settings),
        config_file=str(request.file.absolute()) if request.file else None,
        key_file=str(key_file.absolute()) if key_file else None,
    )


def _resolve(partition: str, asked: WorldConfig) -> tuple[Family, Config, bytes | None]:
    name, tier, seed = partitions.parse(partition)
    family = registry.family(name)
    file = Path(asked.config_file) if asked.config_file else None
    key = read_key(Path(asked.key_file) if asked.key_file else None)
    request = Request(seed, tier, asked.size, file, asked.settings or {})
    texts = [asked.config_file, *request.settings.values()]
    files = [text for text in texts if isinstance(text, str) and os.path.exists(text)]  # noqa: PTH110
    try:
        return family, family.configure(request), key
    except SynthWorldError as error:
        if error.place == GIVEN or not files:
            raise
    # A file's diagnostics may quote private names, which must stay out of Dagster's log.
    remedy = f"`synthworld build {name} --config FILE --output DIR` lists the problems"
    cause = "does not give a valid config with this partition's tier and settings"
    raise SynthWorldError(cause, ", ".join(files), remedy)


def _last_asked(evaluator: EvaluatorFolder) -> WorldConfig:
    return WorldConfig(**evaluator.recall("request") or {})


def _write_identity(
    evaluator: EvaluatorFolder, family: Family, config: Config, key: bytes | None
) -> Result:
    """Records which world a partition is, unless its folder holds anything of another."""
    origin = origin_of(family, config, key)
    identity = indented({"origin": origin, "config": config.recorded()})
    recorded, public = evaluator.path / WORLD, evaluator.package_root / "public"
    # Looked at first, since another run of this world may write its identity at any moment.
    has_files = any(path.is_file() for path in evaluator.benchmark.glob("[!.]*/**/[!.]*"))
    if recorded.exists():
        same = recorded.read_bytes() == identity
    elif public.exists():
        same = open_tree(public, "public").origin == origin
    else:
        same = not has_files
    if not same:
        with results.never_replacing(evaluator):
            raise ExistsError("holds another benchmark", evaluator.benchmark)
    return results.written(evaluator, {WORLD: identity}, **origin.model_dump(exclude={"synthetic"}))


@dg.asset(partitions_def=partitions.BENCHMARKS, group_name="benchmark", kinds={"json"})
def world(
    context: dg.AssetExecutionContext, config: WorldConfig, evaluator_store: EvaluatorStore
) -> Result:
    """The resolved config and identity of one benchmark.

    The job `new_benchmark` lists the families, and names a partition FAMILY[.TIER].SEED[.LABEL].
    """
    with cause_first():
        evaluator = evaluator_store.folder(context.partition_key)
        asked = _last_asked(evaluator) if config == WorldConfig() else config
        made = _write_identity(evaluator, *_resolve(evaluator.partition, asked))
        evaluator.remember("request", asked)
    return made


@dg.multi_asset(
    specs=[
        dg.AssetSpec(name, deps=[world], description=description, kinds={"json"})
        for name, description in {
            "public_tree": "What a system under test may see: the package's `public/` folder.",
            "evaluator_tree": "The answers, bound to the public tree by its digest.",
        }.items()
    ],
    partitions_def=partitions.BENCHMARKS,
    group_name="benchmark",
)
def package(context: dg.AssetExecutionContext, evaluator_store: EvaluatorStore) -> Iterator[Result]:
    with cause_first():
        evaluator = evaluator_store.folder(context.partition_key)
        family, config, key = _resolve(evaluator.partition, _last_asked(evaluator))
        _write_identity(evaluator, family, config, key)  # a config file may have changed
        root, workers = evaluator.package_root, evaluator.workers
        with results.never_replacing(evaluator):
            built = build_package(family, config, root, key=key, workers=workers, same_ok=True)
    largest = max(sorted(built.public.files.values()), key=os.path.getsize)
    yield _tree_result("public_tree", built.public, results.file_preview(largest))
    yield _tree_result("evaluator_tree", built.evaluator, results.NO_PREVIEW)


def _tree_result(asset: str, tree: Tree, preview: object) -> Result:
    sizes = {name: path.stat().st_size for name, path in sorted(tree.files.items())}
    files = {"files": results.table(("file", "bytes"), sizes.items()), "bytes": sum(sizes.values())}
    return results.result(tree.digest, asset, path=tree.path, **files, preview=preview)
