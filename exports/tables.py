"""A package's tables as Parquet files, written a batch at a time."""

import hashlib
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from synthworld.core.canonical import json_lines
from synthworld.core.family import Family, FlatTable, Table
from synthworld.core.package import row_count
from synthworld.core.progress import track

from .arrow import packed, parsed, schema_of
from .manifest import ReleasedTable

BATCH_ROWS = 16_384
CONVERTERS = 2
"""Threads that turn batches into Arrow, without the GIL. Reading and writing keep up with two."""


def config_name(family: Family, table: Table[Any]) -> str:
    side = "-evaluator" if table.visibility == "evaluator" else ""
    return f"{family.name}{side}-{table.name}"


def configs_of(family: Family) -> dict[str, Table[Any] | FlatTable[Any]]:
    """By name. A task's flat table has the task's name."""
    flat = {task.name: task.flat for task in family.tasks if task.flat}
    return {**flat, **{config_name(family, table): table for table in family.tables()}}


def split_name(package: str) -> str:
    """`datasets` takes only word characters, and keeps the name `all` for itself."""
    return "all_" if package == "all" else re.sub(r"\W", "_", package)


def write_table(
    folder: Path, family: Family, config: str, split: str, rows: Iterable[object]
) -> ReleasedTable | None:
    """Writes one table under `folder/data`. An empty one is left out: `datasets` cannot load it."""
    table = configs_of(family)[config]
    name = table.name if isinstance(table, Table) else config
    batches = _batches(track(rows, f"Writing {name}", partial(row_count, rows)))
    if not (first := next(batches, None)):
        return None
    path, digest, count = folder / "data" / config / split, hashlib.sha256(), 0
    path.parent.mkdir(parents=True, exist_ok=True)
    with (
        path.open("xb") as file,  # given a path, pyarrow would spell it in UTF-8 under any locale
        pq.ParquetWriter(file, schema_of(table.record), compression="zstd") as writer,
        ThreadPoolExecutor(CONVERTERS) as threads,
    ):
        converting: deque[Future[pa.Table]] = deque()
        for batch in chain([first], batches):
            lines, count = json_lines(batch), count + len(batch)
            converting.append(
                threads.submit(parsed, table.record, packed(table.record, batch, lines))
            )
            batch.clear()  # so that only one batch of records is in memory
            digest.update(lines)
            if len(converting) > CONVERTERS:
                writer.write_table(converting.popleft().result())
        while converting:
            writer.write_table(converting.popleft().result())
    # `datasets` caches a local file by its name alone, so the name must change with the rows.
    path = path.rename(path.with_name(f"{split}-{digest.hexdigest()[:12]}.parquet"))
    return ReleasedTable(
        config=config,
        split=split,
        family=family.name,
        table=name,
        visibility=table.visibility,
        path=path.relative_to(folder).as_posix(),
        rows=count,
        rows_sha256=digest.hexdigest(),
    )


def _batches(rows: Iterable[object]) -> Iterator[list[object]]:
    rest = iter(rows)
    while batch := list(islice(rest, BATCH_ROWS)):
        yield batch
