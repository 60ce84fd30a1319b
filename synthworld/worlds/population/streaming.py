"""Writing a benchmark town by town, in flat memory.

Each town's lines pass through a file: that is quicker than a pipe from a worker, and it lets the
tables that are sorted by id be sorted one bucket at a time.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from synthworld.core.draws import Streams
from synthworld.core.gc_pause import uncollected
from synthworld.core.parallel import ordered_map
from synthworld.core.progress import track
from synthworld.core.tables import Table
from synthworld.core.writer import PackageWriter
from synthworld.worlds.population.config import PeopleConfig
from synthworld.worlds.population.towns import TableRows, Town, towns

Extents = dict[Table[Any], dict[str, tuple[int, int]]]
"""Where in a town's file each bucket of each table starts, and its length."""

_ID_LENGTH = 36
_UNSORTED = ""


def write_towns(
    town_rows: Callable[[Town], TableRows],
    config: PeopleConfig,
    streams: Streams,
    writer: PackageWriter,
) -> None:
    """`town_rows` must be picklable."""
    secret = streams if writer.origin.key_commitment else None
    every = towns(config.seed, config.size, secret)
    waiting = defaultdict(list)
    if writer.workers == 1:
        town_rows = partial(_write_unsorted, town_rows, writer)
    with TemporaryDirectory(dir=writer.public.path.parent) as folder:
        spilled = ordered_map(partial(_spill, town_rows, Path(folder)), every, writer.workers)
        for path, extents in track(spilled, "Generating towns", len(every)):
            for table, buckets in extents.items():
                _write(writer, table, _read(path, *buckets.pop(_UNSORTED, (0, 0))))
                for bucket, extent in buckets.items():
                    waiting[bucket, table].append((path, *extent))
            if not any(extents.values()):
                path.unlink()
        for bucket, table in track(sorted(waiting, key=lambda key: key[0]), "Sorting"):
            lines = b"".join(_read(*extent) for extent in waiting[bucket, table]).splitlines(True)
            _write(writer, table, b"".join([line[_ID_LENGTH:] for line in sorted(lines)]))


def _write_unsorted(
    town_rows: Callable[[Town], TableRows], writer: PackageWriter, town: Town
) -> TableRows:
    """In one process, rows go straight to the package. Gives those that must be sorted first."""
    lists = town_rows(town)
    for table, rows in lists.items():
        if not table.sorted_by:
            table.write(writer, rows)
    return {table: rows for table, rows in lists.items() if table.sorted_by}


def _write(writer: PackageWriter, table: Table[Any], data: bytes) -> None:
    writer.tree(table.visibility).write(table.file, data)


def _read(path: Path, offset: int, length: int) -> bytes:
    with path.open("rb") as file:
        file.seek(offset)
        return file.read(length)


@uncollected()
def _spill(
    town_rows: Callable[[Town], TableRows], folder: Path, town: Town
) -> tuple[Path, Extents]:
    path = folder / str(town.index)
    with path.open("wb") as file:
        return path, {
            table: {
                name: (file.tell(), file.write(data)) for name, data in _buckets(table, rows, town)
            }
            for table, rows in town_rows(town).items()
        }


def _buckets(table: Table[Any], rows: Sequence[Any], town: Town) -> Iterator[tuple[str, bytes]]:
    """Lines to be sorted are put behind their ids, and grouped by how those start."""
    lines = table.lines(rows)
    if table.sorted_by is None:
        yield _UNSORTED, lines
        return
    buckets, digits = defaultdict(list), 1 if town.count < 50 else 2
    for row_id, line in zip(
        map(attrgetter(table.sorted_by), rows), lines.splitlines(True), strict=True
    ):
        buckets[row_id[:digits]].append(row_id.encode() + line)
    yield from ((bucket, b"".join(held)) for bucket, held in buckets.items())
