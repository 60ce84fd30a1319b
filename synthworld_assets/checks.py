"""Checks on a package, and on everything that may be handed out with its public tree."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import dagster as dg
from ahocorasick_rs import BytesAhoCorasick

from synthworld.core.building import is_small
from synthworld.core.errors import SynthWorldError
from synthworld_assets.failures import cause_first
from synthworld_assets.partitions import BENCHMARKS
from synthworld_assets.resources import EvaluatorFolder, EvaluatorStore, PublicFolder, PublicStore
from synthworld_assets.results import table

CHUNK_BYTES = 1 << 22

Judge = Callable[[PublicFolder, EvaluatorFolder], dg.AssetCheckResult | None]
"""Checks one benchmark. None means that there is nothing to check, which is no pass."""


def passes_unless_raising(check: Callable[[], str]) -> dg.AssetCheckResult:
    try:
        return dg.AssetCheckResult(passed=True, description=check())
    except SynthWorldError as error:
        return dg.AssetCheckResult(passed=False, description=str(error))


def benchmark_check(
    *asset: str, blocking: bool = False, after: Iterable[str] = ()
) -> Callable[[Judge], dg.AssetChecksDefinition]:
    """Makes a function a check of this asset, whose results belong to a partition."""

    def define(judge: Judge) -> dg.AssetChecksDefinition:
        with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):
            spec = dg.AssetCheckSpec(
                judge.__name__,
                asset=asset,
                description=judge.__doc__,
                additional_deps=after,
                blocking=blocking,
                partitions_def=BENCHMARKS,
            )

        # Only a check that can be subset may give no result, which the UI shows as skipped.
        @dg.multi_asset_check(name="_".join([*asset, spec.name]), specs=[spec], can_subset=True)
        def check(
            context: dg.AssetCheckExecutionContext,
            public_store: PublicStore,
            evaluator_store: EvaluatorStore,
        ) -> Iterator[dg.AssetCheckResult | dg.AssetCheckEvaluation]:
            named = context.has_partition_key
            partition = context.partition_key if named else _latest(context.instance, spec)
            if not partition:
                return
            with cause_first():
                found = judge(public_store.folder(partition), evaluator_store.folder(partition))
                if found:
                    yield found if named else _filed_under(partition, spec, found)
                if found and blocking and not found.passed:
                    raise SynthWorldError(str(found.description), f"check {spec.name}")

        return check

    return define


def _latest(history: dg.DagsterInstance, spec: dg.AssetCheckSpec) -> str | None:
    """The UI's "Execute all" names no partition, so it checks the one materialized last."""
    records = history.fetch_materializations(spec.asset_key, limit=1).records
    return records[0].partition_key if records else None


def _filed_under(
    partition: str, spec: dg.AssetCheckSpec, found: dg.AssetCheckResult
) -> dg.AssetCheckEvaluation:
    """A plain result takes its partition from the run, and this run has none."""
    return dg.AssetCheckEvaluation(
        asset_key=spec.asset_key,
        check_name=spec.name,
        passed=found.passed,
        metadata=found.metadata,
        severity=found.severity,
        description=found.description,
        blocking=spec.blocking,
        partition=partition,
    )


@benchmark_check("public_tree", blocking=True)
def integrity(public: PublicFolder, _: EvaluatorFolder) -> dg.AssetCheckResult:
    """The tree holds exactly the files that its manifest lists, with their digests."""
    return passes_unless_raising(lambda: f"Digest {public.tree.digest}")


@benchmark_check("evaluator_tree", blocking=True)
def binding(_: PublicFolder, evaluator: EvaluatorFolder) -> dg.AssetCheckResult:
    """The answers are intact, belong to this public tree, and follow from it again."""
    return passes_unless_raising(lambda: ", ".join(evaluator.verified.checks))


@benchmark_check("evaluator_tree")
def audit(public: PublicFolder, evaluator: EvaluatorFolder) -> dg.AssetCheckResult | None:
    """The package catches every catalogued fault, and no shortcut beats its limit."""
    package, family, warn = evaluator.verified, public.family, dg.AssetCheckSeverity.WARN
    if family.audit is None:
        return None
    if not is_small(package):
        said = f"Not audited, as it is large. Run `synthworld audit {evaluator.package_root}`."
        return dg.AssetCheckResult(passed=False, severity=warn, description=said)
    found = family.audit(package)
    weaknesses = [[weakness] for weakness in found.weaknesses]
    caught = sum(fault.caught for fault in found.faults)
    over = sum(shortcut.score > shortcut.limit for shortcut in found.shortcuts)
    return dg.AssetCheckResult(
        passed=not weaknesses,
        severity=warn,
        description=f"Catches {caught} of {len(found.faults)} catalogued faults, and {over} of "
        f"{len(found.shortcuts)} shortcuts beat their limit. `synthworld audit` has the details.",
        metadata={
            "faults": len(found.faults),
            "faults_caught": caught,
            "weaknesses": table(["weakness"], weaknesses),
        },
    )


def find_secret(secrets: Iterable[str], files: Iterable[Path]) -> tuple[Path, int] | None:
    """The first file that holds any of the secrets, and the offset of one in it."""
    patterns = [secret.encode() for secret in secrets if secret]
    if not patterns:
        return None
    matcher, overlap = BytesAhoCorasick(patterns), max(map(len, patterns))
    for path in files:
        with path.open("rb") as file:
            for start in range(0, path.stat().st_size, CHUNK_BYTES):
                file.seek(start)
                if matches := matcher.find_matches_as_indexes(file.read(CHUNK_BYTES + overlap)):
                    return path, start + matches[0][1]
    return None


def leak_check(asset: str, path: Callable[[PublicFolder], Path]) -> dg.AssetChecksDefinition:
    """The check `no_truth` of a public asset, whose file or folder is at `path`."""

    @benchmark_check(asset, blocking=True, after=["evaluator_tree"])
    def no_truth(public: PublicFolder, evaluator: EvaluatorFolder) -> dg.AssetCheckResult:
        """It holds none of the field names, labels and hidden ids that only the answers may."""

        def scan() -> str:
            place = path(public)
            files = [file for file in sorted([place, *place.rglob("*")]) if file.is_file()]
            secrets = public.family.secrets(evaluator.package) if files else ()
            if leak := find_secret(secrets, files):
                cause = f"holds text that only the evaluator may, at byte {leak[1]:,}"
                raise SynthWorldError(cause, leak[0], "do not hand it out; mend what wrote it")
            return f"Scanned {len(files)} files."

        return passes_unless_raising(scan)

    return no_truth


public_tree_has_no_truth = leak_check("public_tree", lambda public: public.tree.path)
