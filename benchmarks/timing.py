"""Timing whole processes. A suite is a module of `suites/` with `rows(bench) -> Iterator[Row]`."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from statistics import median

import psutil

GROWTH = 11
"""How many times as long ten times the size may take."""
SAMPLE_SECONDS = 0.2
OUT = "{out}"
"""In a command, stands for a path that does not exist yet."""

_LAUNCHER = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
start = time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""
"""A child's peak memory starts from its parent's, so the parent must be small."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    megabytes_together: float = 0
    """The peak of the sum over all processes, where `Bench.time_together` has sampled it."""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


@dataclass(frozen=True)
class Row:
    """One line of the table. `met` is None where there is no target."""

    job: str
    ours: object
    other: object = ""
    result: str = ""
    target: str = ""
    met: bool | None = None


def faster(job: str, ours: Timing, other: Timing, name: str, times: float) -> Row:
    ratio = other.seconds / ours.seconds
    result, target = f"{ratio:,.1f}× as fast", f"{times:,}×"
    return Row(job, ours, f"{name}: {other}", result, target, ratio >= times)


def within(job: str, ours: Timing, megabytes: int) -> Row:
    return Row(job, ours, target=f"under {megabytes:,} MB", met=ours.megabytes < megabytes)


def scaling(job: str, large: Timing, tenth: Timing) -> Row:
    ratio = large.seconds / tenth.seconds
    other, result = f"a tenth of the size: {tenth}", f"{ratio:.1f}× the time"
    return Row(job, large, other, result, f"at most {GROWTH}×", ratio <= GROWTH)


def _megabytes_of_commands() -> float:
    """Of all that the launchers have started. A page that processes share counts for each."""
    total = 0
    with suppress(psutil.Error):
        for launcher in psutil.Process().children():
            total += sum(each.memory_info().rss for each in launcher.children(recursive=True))
    return total / 1_024_000  # the unit of the launcher's figure


class Bench:
    """Runs commands in a scratch folder that the runner removes after each suite."""

    def __init__(self, scratch: Path, peer_python: Path) -> None:
        self.scratch = scratch
        self.ours = Path(sys.executable).with_name("synthworld")
        self.peer_python = peer_python
        self.peer = peer_python.with_name("synthworld")
        self._names = count()

    def path(self, suffix: str = "") -> Path:
        return self.scratch / f"{next(self._names)}{suffix}"

    def time(self, *command: object, repeats: int = 1) -> Timing:
        """The median wall time and the peak memory of the largest process."""
        runs = [self._once(command) for _ in range(repeats)]
        return Timing(median(run.seconds for run in runs), max(run.megabytes for run in runs))

    def time_together(self, *command: object) -> Timing:
        """One run, during which the memory of all its processes is sampled."""
        with ThreadPoolExecutor(1) as thread:
            running, peak = thread.submit(self._once, command), 0.0
            while not wait([running], SAMPLE_SECONDS).done:
                peak = max(peak, _megabytes_of_commands())
        timing = running.result()
        return replace(timing, megabytes_together=max(peak, timing.megabytes))

    def _once(self, command: Sequence[object]) -> Timing:
        out = self.path()
        out.mkdir()
        words = [str(word).replace(OUT, str(out / "out")) for word in command]
        launch = [sys.executable, "-IS", "-c", _LAUNCHER, *words]
        done = subprocess.run(launch, stdout=subprocess.PIPE, cwd=self.scratch, check=True)
        seconds, peak = map(float, done.stdout.split())
        shutil.rmtree(out)
        return Timing(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3))
