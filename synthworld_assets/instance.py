"""The embedded Dagster instance, whose history `materialize` and `ui` share."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import dagster as dg
from dagster._core.instance.ref import InstanceRef
from filelock import FileLock
from sqlalchemy.exc import DBAPIError

from synthworld.core.canonical import indented
from synthworld.core.errors import SynthWorldError
from synthworld.core.outputs import write_new
from synthworld_assets import killed_runs, partitions
from synthworld_assets.resources import INBOX, NOTES

SETTINGS: dict[str, Any] = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},
    "python_logs": {"python_log_level": "INFO"},  # else every event is also printed
    "run_queue": {"max_concurrent_runs": 4, "dequeue_interval_seconds": 1},
}
_UNCAPTURED = {
    "module": "dagster._core.storage.noop_compute_log_manager",
    "class": "NoOpComputeLogManager",
}


def home_of(output: Path) -> Path:
    """DAGSTER_HOME if it is set, or a dot-folder of the output."""
    return Path(os.environ.get("DAGSTER_HOME") or output / ".dagster").absolute()


def _claim(output: Path) -> None:
    """Refuses a folder that holds other people's files, and marks a new one as ours."""
    others = {path.name for path in output.glob("[!.]*")} - {INBOX}
    if others and not ((output / NOTES).exists() or partitions.stored(output)):
        cause = "already exists, and holds other files than benchmarks"
        raise SynthWorldError(cause, output, "choose a new or empty folder with --output")
    (output / NOTES).mkdir(parents=True, exist_ok=True)


@contextmanager
def opened(
    output: Path, *new_partitions: str, for_ui: bool = False
) -> Iterator[dg.DagsterInstance]:
    """The instance, with these partitions and the output's added. It captures no step's output."""
    _claim(output)
    home = home_of(output)
    home.mkdir(parents=True, exist_ok=True)
    try:
        with ExitStack() as closing:
            with FileLock(home / ".opening"):  # Dagster sets up for one process at a time
                if not (home / "dagster.yaml").exists():
                    write_new(home / "dagster.yaml", indented(SETTINGS))  # JSON is YAML
                reference = InstanceRef.from_dir(str(home), overrides={"compute_logs": _UNCAPTURED})
                instance = closing.enter_context(dg.DagsterInstance.from_ref(reference))
                names = dict.fromkeys([*new_partitions, *partitions.stored(output)])
                instance.add_dynamic_partitions(partitions.PARTITIONS, list(names))
                killed_runs.fail_on_opening(instance, for_ui)
            yield instance
    except DBAPIError as error:
        remedy = "free some disk space, or remove this folder; it holds only history"
        raise SynthWorldError(f"the run history failed: {error.orig}", home, remedy) from None
