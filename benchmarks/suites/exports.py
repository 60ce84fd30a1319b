"""`synthworld export --package` on a stress world, which verifies it by replay, copies it and
writes every table. Its floor is that of the `agentic` table, for the package and the release's JSON
files. SynthWorld 0.18 has no export.

Then `datasets` loads the events of the largest world into an empty cache, offline. It writes them
out as uncompressed Arrow whatever it reads, so loading such a file is the least that it can take.
"""

import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.floor import SIZES, flat_memory, floor, near_floor
from benchmarks.timing import OUT, Bench, Row, faster, within

_OFFLINE = (
    "import os, sys; os.environ.update(HF_HOME=sys.argv[1], HF_HUB_OFFLINE='1',"
    " HF_UPDATE_DOWNLOAD_COUNTS='0', HF_DATASETS_DISABLE_PROGRESS_BARS='1'); import datasets; "
)
LOAD = _OFFLINE + "datasets.load_dataset(sys.argv[2], 'agentic-events')"
LOAD_LINES = _OFFLINE + (
    "from synthworld.agentic.records import Event; from synthworld_assets.exports import schema_of;"
    " features = datasets.Features.from_arrow_schema(schema_of(Event));"
    " datasets.load_dataset('json', data_files=sys.argv[2], features=features)"
)
LOAD_ARROW = _OFFLINE + "datasets.load_dataset('arrow', data_files=sys.argv[2])"
TO_ARROW = """
import sys, pyarrow.ipc, pyarrow.parquet
source = pyarrow.parquet.ParquetFile(sys.argv[1])
with pyarrow.ipc.new_stream(sys.argv[2], source.schema_arrow) as stream:
    for batch in source.iter_batches(16_384):
        stream.write_batch(batch)
"""


def megabytes(files: Iterator[Path]) -> float:
    return sum(file.stat().st_size for file in files) / 1e6


def rows(bench: Bench, sizes: Sequence[int] = SIZES) -> Iterator[Row]:
    timings = {}
    for actions in sizes:
        package, release = bench.scratch / "stress", bench.path()
        build = "build", "agentic", "--tier", "stress", "--size", actions, "--output", package
        bench.time(bench.ours, *build)
        export = "export", "--package", package, "--output", release
        timing = timings[actions] = bench.time_together(bench.ours, *export)
        yield near_floor("Export", actions, timing, floor(bench, package, release), 4)
        if actions == max(sizes):
            yield within(f"Export, {actions:,} actions", timing, 1000)
            yield from loading(bench, package, release)
        shutil.rmtree(package)
        shutil.rmtree(release)
    yield from flat_memory("Export", timings)


def loading(bench: Bench, package: Path, release: Path) -> Iterator[Row]:
    load = bench.time(sys.executable, "-c", LOAD, OUT, release)
    events = package / "public" / "public_events.jsonl"
    lines = bench.time(sys.executable, "-c", LOAD_LINES, OUT, events)
    yield faster("Load their events", load, lines, "JSON lines", 3)

    [table], arrow = release.glob("data/agentic-events/*"), bench.path(".arrow")
    bench.time(sys.executable, "-c", TO_ARROW, table, arrow)
    least = bench.time(sys.executable, "-c", LOAD_ARROW, OUT, arrow)
    arrow.unlink()
    result = f"{lines.seconds / least.seconds:.1f}× as fast"
    yield Row("The same from uncompressed Arrow", least, f"JSON lines: {lines}", result)

    parquet, text = megabytes(release.rglob("*.parquet")), megabytes(package.rglob("*.json*"))
    sizes = f"Parquet: {parquet:,.0f} MB", f"JSON lines: {text:,.0f} MB"
    yield Row("Size of all tables", *sizes, f"{text / parquet:.1f}× smaller")
