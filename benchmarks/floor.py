"""The floor of a job: one core hashes each line of its files and decodes it, with no types and no
garbage collection. A JSON document is one line, however it is indented.
"""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchmarks.timing import Bench, Row, Timing

SIZES = 20_000, 100_000, 200_000, 1_000_000
"""Actions of `stress`. Each is ten times another, or a tenth of one."""

_FLOOR = """
import gc, hashlib, sys, msgspec
gc.disable()
decode, sha256 = msgspec.json.Decoder().decode, hashlib.sha256
for name in sys.argv[1:]:
    with open(name, "rb", 1 << 20) as file:
        for line in file if name.endswith(".jsonl") else [file.read()]:
            sha256(line).digest()
            decode(line)
"""


def floor(bench: Bench, *paths: Path) -> float:
    """Seconds for these files, and for the JSON files in these folders."""
    files = [
        file for path in paths for file in ([path] if path.is_file() else path.rglob("*.json*"))
    ]
    return bench.time(sys.executable, "-c", _FLOOR, *files).seconds


def near_floor(job: str, actions: int, ours: Timing, seconds: float, times: float) -> Row:
    ratio = ours.seconds / seconds
    job, other = f"{job}, {actions:,} actions", f"the floor: {seconds:.2f} s"
    return Row(job, ours, other, f"{ratio:.1f}× the floor", f"at most {times}×", ratio <= times)


def flat_memory(job: str, by_size: Mapping[int, Timing]) -> Iterator[Row]:
    """Of the largest process and of all together, for each size that has its tenth."""
    for actions, large in by_size.items():
        if tenth := by_size.get(actions // 10):
            largest = large.megabytes / tenth.megabytes
            together = large.megabytes_together / tenth.megabytes_together
            yield Row(
                f"{job}, memory at {actions:,} actions",
                _memory(large),
                f"a tenth of the size: {_memory(tenth)}",
                f"{largest:.1f}×, and {together:.1f}× in all",
                "at most 1.5×",
                max(largest, together) <= 1.5,
            )


def _memory(timing: Timing) -> str:
    return f"{timing.megabytes:,.0f} MB, {timing.megabytes_together:,.0f} MB in all processes"
