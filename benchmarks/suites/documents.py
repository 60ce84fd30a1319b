"""Generating the documents of `redaction`, beside presidio-evaluator's `PresidioSentenceFaker` with
its own templates. Both give text with labelled spans; ours are also written as JSON and hashed,
and theirs stay in memory. All times are the CPU time of one process, and the comparisons take
the best of three runs. "Whole" counts start-up. "Further" leaves it out, as the difference
between the two sizes.
"""

import json
import resource
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import OUT, Bench, Row, Timing, scaling, within

OTHER = "presidio-evaluator==0.3.2"
DOCUMENTS = 10_000
SENTENCES = 100_000
"""About as many characters as the documents have."""
TARGET = 10

SENTENCE_FAKER = """
import sys
from presidio_evaluator.data_generator import PresidioSentenceFaker
faker = PresidioSentenceFaker(locale="en_US", lower_case_ratio=0.05, random_seed=1)
print(sum(len(each.full_text) for each in faker.generate_new_fake_sentences(int(sys.argv[1]))))
"""


class Work(NamedTuple):
    seconds: float
    characters: int

    def __str__(self) -> str:
        return f"{self.characters / 1e6:.1f} million in {self.seconds:.2f} s"

    def beyond(self, smaller: "Work") -> "Work":
        return Work(self.seconds - smaller.seconds, self.characters - smaller.characters)


def _other_python() -> Path:
    python = Path(__file__).parents[2] / ".tools" / "presidio-evaluator" / "bin" / "python"
    if not python.exists():
        uv = Path(sys.executable).with_name("uv")
        subprocess.run([uv, "venv", "--python", sys.executable, python.parents[1]], check=True)
        install = [uv, "pip", "install", "--compile-bytecode", "--python", python, OTHER]
        subprocess.run(install, check=True)
    return python


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _run(*command: object) -> tuple[str, float]:
    """The output and the CPU time."""
    before = _cpu_seconds()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True)
    return done.stdout, _cpu_seconds() - before


def _ours(bench: Bench, size: int) -> Work:
    root = bench.path()
    _, seconds = _run(
        bench.ours, "build", "redaction", "--size", size, "--workers", 1, "--output", root
    )
    with (root / "public" / "documents.jsonl").open("rb") as lines:
        return Work(seconds, sum(len(json.loads(line)["text"]) for line in lines))


def _theirs(size: int) -> Work:
    output, seconds = _run(_other_python(), "-c", SENTENCE_FAKER, size)
    return Work(seconds, int(output.split()[-1]))


def _built(bench: Bench, size: int) -> Timing:
    before = _cpu_seconds()
    timing = bench.time(
        bench.ours, "build", "redaction", "--size", size, "--workers", 1, "--output", OUT
    )
    return Timing(_cpu_seconds() - before, timing.megabytes)


def _compared(job: str, ours: Work, theirs: Work) -> Row:
    ratio = ours.characters / ours.seconds / (theirs.characters / theirs.seconds)
    other = f"presidio-evaluator 0.3.2: {theirs}"
    return Row(job, ours, other, f"{ratio:.1f}× as fast", f"{TARGET}×", ratio >= TARGET)


def rows(bench: Bench) -> Iterator[Row]:
    small, large = (min(_ours(bench, n) for _ in range(3)) for n in (DOCUMENTS // 10, DOCUMENTS))
    few, many = (min(_theirs(n) for _ in range(3)) for n in (SENTENCES // 10, SENTENCES))
    yield _compared(f"Characters of {DOCUMENTS // 10:,} documents, whole", small, few)
    yield _compared(f"Characters of {DOCUMENTS:,} documents, whole", large, many)
    yield _compared("Further characters", large.beyond(small), many.beyond(few))
    tenth, full = _built(bench, DOCUMENTS), _built(bench, 10 * DOCUMENTS)
    yield scaling(f"`build redaction`, {10 * DOCUMENTS:,} documents", full, tenth)
    yield within("The same, memory", full, 200)
