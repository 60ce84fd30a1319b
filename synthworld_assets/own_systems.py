"""A user's systems, listed in a file. Each gets a submission, a report and a check of its gates."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import dagster as dg
from pydantic import Field, field_validator

from synthworld import registry
from synthworld.core.canonical import indented, sha256
from synthworld.core.errors import SynthWorldError
from synthworld.core.family import Family, Task
from synthworld.core.inputs import read_settings, validated
from synthworld.core.outputs import beside, move_directory
from synthworld.core.records import OneOrSeveral, Plain
from synthworld.core.system import Options
from synthworld.scoring.gate_output import as_markdown
from synthworld.scoring.gates import judge, read_gates, read_report
from synthworld.systems.run import run_system
from synthworld_assets.checks import benchmark_check
from synthworld_assets.partitions import benchmark_asset
from synthworld_assets.resources import EvaluatorFolder, Folder, PublicFolder
from synthworld_assets.results import Result, file_preview, not_applicable, result
from synthworld_assets.scoring import diagnosed, fed_tasks, keep_report


class OwnSystem(Plain):
    """One `[[system]]` entry. `run` and its options are those of `synthworld run`."""

    name: str = Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")
    run: str
    task: str = registry.DEFAULT_FAMILY
    policy: Path | None = None
    request: Path | None = None
    url: str | None = None
    command: tuple[str, ...] = ()
    timeout: float = Field(default=Options.timeout, gt=0)
    batch: int = Field(default=Options.batch, ge=1)
    version: str | None = None
    tools: Path | None = None
    resource: str | None = None
    protocol: str | None = None
    issuer_port: int | None = None
    issuer_url: str | None = None
    allow_remote: bool = False
    rate: float | None = None
    gates: Path | None = None

    @field_validator("name", "run", "task", mode="before")
    @classmethod
    def _as_typed(cls, given: object) -> object:
        """Letter case matters only in the path of a class."""
        if not isinstance(given, str):
            return given
        return given.strip() if ":" in given else given.strip().lower()

    @field_validator("task")
    @classmethod
    def _known(cls, task: str) -> str:
        return registry.task(task)[1].name

    def task_of(self, family: Family) -> Task | None:
        """None if its task belongs to another family."""
        return next((task for task in family.tasks if task.name == self.task), None)

    def skipped(self) -> str:
        return f"Skipped {self.name}: its task, {self.task}, belongs to another family."

    def latest(self, folder: Folder) -> Path:
        """A system may answer differently each time, so its files are named by their digests."""
        if name := folder.recall(f"system-{self.name}"):
            return folder.path / str(name)
        remedy = f"materialize submission/{self.name} and its report"
        raise SynthWorldError(f"{self.name} has not yet run on {folder.partition}", remedy=remedy)


class _SystemsFile(Plain):
    system: OneOrSeveral[OwnSystem]

    @field_validator("system")
    @classmethod
    def _distinct(cls, systems: tuple[OwnSystem, ...]) -> tuple[OwnSystem, ...]:
        if len({system.name for system in systems}) < len(systems):
            raise ValueError("two systems have one name")
        return systems


def read_systems(path: Path) -> list[OwnSystem]:
    """The systems of a file. The paths that it gives are relative to it."""
    systems = []
    for system in validated(_SystemsFile, read_settings(path), path).system:
        if system.name in registry.task(system.task)[1].baselines:
            raise SynthWorldError(f"{system.name} is a baseline", path, "choose another name")
        files = {key: getattr(system, key) for key in ("policy", "request", "tools", "gates")}
        placed = {key: path.absolute().parent / file for key, file in files.items() if file}
        for key in placed.keys() - {"gates"}:
            placed[key].stat()  # named now, not after the world has been generated
        if "gates" in placed:
            read_gates(placed["gates"])
        run = str(path.absolute().parent / system.run) if ".py:" in system.run else system.run
        systems.append(system.model_copy(update={**placed, "run": run}))
    return systems


def skipped_on(family: str, systems: Sequence[OwnSystem], file: Path) -> list[OwnSystem]:
    """The systems that will not run on a family's benchmark. If that is all, it is an error."""
    tasks = [task.name for task in registry.family(family).tasks]
    skipped = [system for system in systems if system.task not in tasks]
    if len(skipped) == len(systems):
        listed = ", ".join(f"{system.name} has the task {system.task}" for system in systems)
        remedy = "choose their family with --family"
        if tasks:
            remedy += f', or set `task = "{tasks[0]}"`'
        raise SynthWorldError(f"lists no system for the family {family}: {listed}", file, remedy)
    return skipped


def system_assets(system: OwnSystem) -> list[dg.AssetsDefinition]:
    name, submitted = system.name, f"submission/{system.name}"
    about = f"The answers of {name}, made from public data alone."

    @benchmark_asset("python", "feed", key=submitted, description=about)
    def submission(public: PublicFolder) -> Result:
        task = system.task_of(public.family)
        if task and task in fed_tasks(public):
            return _run(system, task, public)
        dg.get_dagster_logger().warning(system.skipped())
        return not_applicable(system.skipped())

    about = f"The scores of {name}. Plots, below, follows them by benchmark or over time."

    @benchmark_asset("json", submitted, "evaluator_tree", key=f"report/{name}", description=about)
    def report(public: PublicFolder, evaluator: EvaluatorFolder) -> Result:
        if not (task := system.task_of(public.family)):
            return not_applicable(system.skipped())
        return keep_report(evaluator, task, name, diagnosed(evaluator, task, system.latest(public)))

    return [submission, report]


def _run(system: OwnSystem, task: Task, public: PublicFolder) -> Result:
    """Keeps the submission in a folder that is named by its receipt's digest."""
    name, tree = system.name, public.tree
    timings: dict[str, Any] = {}
    options = Options(**system.model_dump(include=set(vars(Options()))))
    with beside(public.path / name) as scratch:
        fresh = scratch / (name + task.suffix)
        receipt = run_system(
            system.run, tree, fresh, options, task=task.name, label=name, measured=timings.update
        )
        kept = Path("submissions", task.name, f"{name}-{sha256(indented(receipt))[:12]}")
        move_directory(scratch, public.path / kept)
    public.remember(f"system-{name}", (kept / fresh.name).as_posix())
    path = system.latest(public)
    return result(receipt.predictions_sha256, path=path, preview=file_preview(path), **timings)


def gates_check(system: OwnSystem, file: Path) -> dg.AssetChecksDefinition:
    @benchmark_check("report", system.name)
    def gates(public: PublicFolder, evaluator: EvaluatorFolder) -> dg.AssetCheckResult | None:
        """The report passes every gate of the system's gates file."""
        if not system.task_of(public.family):
            return None
        report = read_report(system.latest(evaluator))
        outcomes = judge(report, read_gates(file))
        failed = [f"{each.name} {each.detail}" for each in outcomes if not each.passed]
        return dg.AssetCheckResult(
            passed=not failed,
            description="; ".join(failed) or f"All {len(outcomes)} gates pass.",
            metadata={"gates": dg.MetadataValue.md(as_markdown(outcomes, report))},
        )

    return gates
