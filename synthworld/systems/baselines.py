"""Running and scoring all of a family's baselines, for the lineage and the dataset card."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from synthworld import api, registry
from synthworld.core.family import Task
from synthworld.core.package import Package, Tree
from synthworld.core.report import Report
from synthworld.systems.run import run_system


def submission_name(task: Task, system: str) -> str:
    return f"submissions/{task.name}/{system}{task.suffix}"


def run_baselines(
    public: Tree, folder: Path, tasks: Iterable[Task] | None = None
) -> dict[str, str]:
    """Writes each submission below `folder`, and gives its digest by its name."""
    digests = {}
    for task in registry.family_of(public).tasks if tasks is None else tasks:
        for system in task.baselines:
            name = submission_name(task, system)
            receipt = run_system(system, public, folder / name, task=task.name, same_ok=True)
            digests[name] = receipt.predictions_sha256
    return digests


def score_baselines(package: Package, folder: Path) -> Iterator[tuple[Task, dict[str, Report]]]:
    """Each task, with its reports on the submissions that `run_baselines` left in `folder`."""
    for task in registry.family_of(package.public).tasks:
        paths = {system: folder / submission_name(task, system) for system in task.baselines}
        yield task, {system: api.score(task, package, path) for system, path in paths.items()}
