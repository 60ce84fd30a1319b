"""From the golden benchmarks to the Hub, and the nightly check of both."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import dagster as dg
from pydantic import Field

from synthworld import api
from synthworld.core.canonical import canonical, set_digest
from synthworld.core.errors import SynthWorldError
from synthworld.core.inputs import read_json
from synthworld.core.outputs import digests, is_litter
from synthworld.core.package import open_public
from synthworld_assets import exports
from synthworld_assets.checks import passes_unless_raising
from synthworld_assets.failures import cause_first
from synthworld_assets.resources import HubResource, ReleaseStore
from synthworld_assets.results import Result, file_preview, result, table

AUTOMATIC = {"dagster/schedule_name", "dagster/sensor_name", "dagster/auto_materialize"}


def _kept(store: ReleaseStore, stage: str, made: Path, **metadata: object) -> Result:
    digest = set_digest(digests(made))
    return result(digest, path=store.keep(stage, digest, made), **metadata)


def _golden_roots(store: ReleaseStore) -> dict[str, Path]:
    folder = store.latest("packages")
    return {name: folder / name for name in read_json(folder / "order.json")}


def _contents(store: ReleaseStore) -> list[exports.Contents]:
    """The stored goldens, verified again."""
    packages = {name: api.verify(root) for name, root in _golden_roots(store).items()}
    return exports.golden_contents(packages, store.lock())


def _refuse_early(context: dg.AssetExecutionContext, hub: HubResource) -> None:
    """A run that could not publish in the end stops before it exports anything."""
    steps = context.get_step_execution_context().resolved_run_config.ops
    if "hub_release" not in steps:
        return
    with cause_first():
        if AUTOMATIC & context.run.tags.keys():
            remedy = "launch publish_release by hand"
            raise SynthWorldError("only a person may publish", remedy=remedy)
        if not PublishConfig(**steps["hub_release"].config).dry_run:
            hub.hub().require_token()


@dg.asset(group_name="release", kinds={"json"})
def golden_packages(
    context: dg.AssetExecutionContext, release_store: ReleaseStore, hub: HubResource
) -> Result:
    """Every golden benchmark, generated afresh. It fails if a byte differs from the lock."""
    _refuse_early(context, hub)
    with cause_first(), release_store.scratch() as made:
        results = exports.reproduce(made, release_store.lock(), release_store.families)
        packages = exports.require_reproduced(results)
        (made / "order.json").write_bytes(canonical(list(packages)))
        rows = [(each.name, each.verdict, packages[each.name].public.digest) for each in results]
        goldens = table(("golden", "verdict", "public digest"), rows)
        return _kept(release_store, "packages", made, count=len(rows), goldens=goldens)


_INDEPENDENT = dg.AssetCheckSpec(
    "independent",
    asset=golden_packages,
    description="No package's public side answers another: no two share an id or a person.",
    blocking=True,
)


@dg.multi_asset_check(specs=[_INDEPENDENT])
def independent(release_store: ReleaseStore) -> Iterator[dg.AssetCheckResult]:
    def compare() -> str:
        roots = _golden_roots(release_store)
        exports.require_independent({name: open_public(root) for name, root in roots.items()})
        return f"Compared {len(roots)} packages."

    yield (found := passes_unless_raising(compare))
    if not found.passed:  # Dagster's own error would name only the check
        raise dg.Failure(found.description)


@dg.asset(deps=[golden_packages], group_name="release", kinds={"parquet"})
def parquet_tables(release_store: ReleaseStore) -> Result:
    """Each table of each golden, with typed and nested columns."""
    with cause_first(), release_store.scratch() as made:
        contents = _contents(release_store)
        tables = exports.write_tables(made, contents)
        index = {"packages": [each.entry() for each in contents], "tables": tables}
        (made / "index.json").write_bytes(canonical(index))
        rows = table(("config", "split", "rows"), ((t.config, t.split, t.rows) for t in tables))
        return _kept(release_store, "tables", made, count=len(tables), tables=rows)


@dg.asset(deps=[golden_packages, parquet_tables], group_name="release", kinds={"parquet"})
def release_folder(release_store: ReleaseStore, hub: HubResource) -> Result:
    """What is published: packages, tables, dataset card, Croissant metadata and manifest."""
    with cause_first(), release_store.scratch() as made:
        contents, stored = _contents(release_store), release_store.latest("tables")
        index = exports.Release(tag="index", **read_json(stored / "index.json"))
        intact = stored.name.endswith(set_digest(digests(stored))[:12])
        if not intact or list(index.packages) != [each.entry() for each in contents]:
            cause = "are not the tables of the latest goldens"
            raise SynthWorldError(cause, stored, "materialize parquet_tables again")
        shutil.copytree(
            stored / "data", made / "data", ignore=lambda _, names: [*filter(is_litter, names)]
        )
        lock = release_store.lock()
        release = exports.finish_release(made, contents, index.tables, lock, hub.repo)
        card, files = file_preview(made / "README.md"), len(release.files)
        return _kept(release_store, "release", made, tag=release.tag, files=files, preview=card)


class PublishConfig(dg.Config):
    """Materializing everything must never publish by accident."""

    dry_run: bool = Field(True, description="Only log the plan. `publish_release` turns it off.")


@dg.asset(deps=[release_folder], group_name="release", kinds={"huggingface"}, output_required=False)
def hub_release(
    context: dg.AssetExecutionContext,
    config: PublishConfig,
    release_store: ReleaseStore,
    hub: HubResource,
) -> Iterator[Result]:
    """The tagged release on the Hugging Face Hub. Only a person can launch this."""
    _refuse_early(context, hub)
    if config.dry_run and not hub.repo:
        context.log.info("No repository is set, so there is nothing to plan.")
        return
    with cause_first():
        place = release_store.latest("release"), hub.hub(), release_store.lock()
        done = exports.Publisher(*place, public=hub.public, dry_run=config.dry_run).publish()
    counts = {"uploads": len(done.uploads), "deletes": len(done.deletes)}
    if done.commit:
        yield result(done.identity, repo=hub.repo, tag=done.tag, commit=done.commit, **counts)
    else:
        context.log.info(f"Dry run of {done.tag}: {counts}")


def published_check(asset: dg.AssetsDefinition) -> dg.AssetChecksDefinition:
    """The UI runs a check only with its asset, so each job that verifies the Hub has its own."""
    about = "Every tagged release still downloads, matches the lock, and replays to its answers."
    spec = dg.AssetCheckSpec("published", asset=asset, description=about)

    @dg.multi_asset_check(name=f"{asset.op.name}_published", specs=[spec], can_subset=True)
    def published(
        context: dg.AssetCheckExecutionContext, release_store: ReleaseStore, hub: HubResource
    ) -> Iterator[dg.AssetCheckResult]:
        if not hub.repo:
            context.log.info("Skipped: no repository is set.")
            return
        lock = release_store.lock()
        found = passes_unless_raising(lambda: ", ".join(exports.verify_published(hub.hub(), lock)))
        yield found
        if not found.passed:  # the run fails, but unlike a blocking check this stops no export
            raise dg.Failure(found.description)

    return published


_still_published, _now_published = published_check(golden_packages), published_check(hub_release)
_STAGES = dg.AssetSelection.assets(golden_packages, parquet_tables, release_folder)
_EXPORT = _STAGES - dg.AssetSelection.checks(_still_published)

reproduce_goldens = dg.define_asset_job(
    "reproduce_goldens",
    dg.AssetSelection.assets(golden_packages),
    description="Compare the goldens with the lock, and verify what is published.",
)
export_release = dg.define_asset_job(
    "export_release", _EXPORT, description="Write the release folder."
)
publish_release = dg.define_asset_job(
    "publish_release",
    _EXPORT | dg.AssetSelection.assets(hub_release),
    config=dg.RunConfig(ops={"hub_release": PublishConfig(dry_run=False)}),
    description="Write the release folder and publish it.",
)
nightly = dg.ScheduleDefinition(
    name="nightly_reproduction",
    job=reproduce_goldens,
    cron_schedule="0 3 * * *",
    default_status=dg.DefaultScheduleStatus.RUNNING,
    description="Checks every night that the goldens and the published releases are intact.",
)


def releases(store: ReleaseStore, hub: HubResource) -> dg.Definitions:
    return dg.Definitions(
        assets=[golden_packages, parquet_tables, release_folder, hub_release],
        asset_checks=[independent, _still_published, _now_published],
        jobs=[reproduce_goldens, export_release, publish_release],
        schedules=[nightly],
        resources={"release_store": store, "hub": hub},
    )
