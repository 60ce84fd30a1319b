"""Where users' tables enter: CSV as people and spreadsheets save it, and Parquet."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import partial
from itertools import chain, islice, product
from pathlib import Path
from typing import Any
from uuid import UUID

from synthworld.core.errors import SynthWorldError
from synthworld.core.inputs import PARQUET, read_text

SUFFIXES = (".csv", ".tsv", ".parquet")
DELIMITERS = ",;\t"
MAX_LINES_ABOVE_HEADER = 50
MIN_BULK_BYTES = 1 << 20
"""Below this, reading rows takes less time than importing Arrow."""
_CELLS_AT_A_TIME = 4096
_ROW_NUMBERS = re.compile(r"_index_level_\d+_|unnamed:_\d+(\.\d+)?|index|column0+|\.\.\.1|x")
"""What pandas, Polars, DuckDB and R call a column of row numbers that had no name."""


@dataclass(frozen=True)
class Columns:
    """What a table must and may hold. Names match whatever their case, padding or word breaks.

    `aliases` maps other spellings to these names, for a table that lacks the name itself. With
    `strict`, any further column is an error; without, only one that looks like a misspelling.
    `wholes` gives, for a required column, the other column whose presence makes it needless.
    """

    required: Sequence[str]
    optional: Sequence[str] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    strict: bool = False
    wholes: Mapping[str, str] = field(default_factory=dict)

    def names(self, header: Sequence[str]) -> list[str]:
        spelled = [re.sub(r"[\s_-]+", "_", cell.strip().casefold()) for cell in header]
        wanted = {alias: name for alias, name in self.aliases.items() if name not in spelled}
        known = {*self.required, *self.optional}
        numbering = {name for name in spelled if _ROW_NUMBERS.fullmatch(name)} - known
        return ["" if name in numbering else wanted.get(name, name) for name in spelled]

    def missing(self, header: Sequence[str]) -> list[str]:
        names = self.names(header)
        return [n for n in self.required if n not in names and self.wholes.get(n) not in names]

    def positions(
        self, header: Sequence[str], place: object, line: int | None = None
    ) -> dict[str, int]:
        refusal = partial(SynthWorldError, code="invalid_header", line=line)
        known = [*self.required, *self.optional]
        remedy = f"name the columns {', '.join(known)}"
        if missing := self.missing(header):
            found_instead = ", ".join(filter(None, self.names(header))) or "none"
            cause = f"has no column {', '.join(missing)} (it has {found_instead:.200})"
            raise refusal(cause, place, remedy)
        found: dict[str, int] = {}
        for position, name in enumerate(self.names(header)):
            if name in found:
                raise refusal(f"has the column {name} twice", place, "remove one")
            if name in known:
                found[name] = position
            elif name and self.strict:
                raise refusal(f"has the unknown column {name!r}", place, remedy)
        if not found:
            raise refusal("has no header with a known column", place, remedy)
        absent = [name for name in self.optional if name not in found]
        for name, meant in product(self.names(header), absent):
            if name not in known and _resembles(name, meant):
                remedy = f"did you mean {meant!r}? If not, remove the column"
                raise refusal(f"has the unknown column {name!r}", place, remedy)
        return found


def _resembles(name: str, meant: str) -> bool:
    """By a slip of the keys, or with words left out."""
    shortened = set(name.split("_")) < set(meant.split("_"))
    return shortened or SequenceMatcher(a=name, b=meant).ratio() >= 0.8


def table_rows(path: Path, columns: Columns) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row of a Parquet file with its number, or of a CSV file with its line number."""
    with path.open("rb") as file:
        is_parquet = file.read(len(PARQUET)) == PARQUET
    if is_parquet or path.suffix.lower() == ".parquet":
        return enumerate(_parquet_rows(path, columns), 1)
    return csv_rows(read_text(path), columns, path)


def whole_columns(path: Path, columns: Columns) -> list[Iterator[Any]] | None:
    """The required columns of a large table as a program writes it, read at once.

    None for any other file, which `table_rows` then reads or refuses. A CSV file's cells are text.
    """
    if path.stat().st_size < MIN_BULK_BYTES:
        return None
    import pyarrow.csv
    import pyarrow.parquet

    def wanted(header: list[str]) -> list[str]:
        positions = columns.positions(header, path)
        return [header[positions[name]] for name in columns.required]

    with path.open("rb") as file, suppress(SynthWorldError, ValueError, KeyError, OSError):
        if file.peek().startswith(PARQUET):
            stored = pyarrow.parquet.ParquetFile(file)
            names = wanted(stored.schema_arrow.names)
            table = stored.read(names)
        else:
            names = wanted(
                file.peek().partition(b"\n")[0].decode().strip().replace('"', "").split(",")
            )
            as_text = dict.fromkeys(names, pyarrow.string())
            options = pyarrow.csv.ConvertOptions(include_columns=names, column_types=as_text)
            table = pyarrow.csv.read_csv(file, convert_options=options)
        return [_cells(table[name]) for name in names]
    return None


def _cells(column: Any) -> Iterator[Any]:
    """As Python's values they take several times the memory, so only a few are made at a time."""
    starts = range(0, len(column), _CELLS_AT_A_TIME)
    return chain.from_iterable(column.slice(at, _CELLS_AT_A_TIME).to_pylist() for at in starts)


def csv_rows(text: str, columns: Columns, place: object) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row that is not blank, with its line number and its stripped cells by column name.

    An optional column that the header lacks is absent from every row.
    """
    lines = io.StringIO(text.removeprefix("\ufeff"), newline="")
    above, delimiter, header = _find_header(lines, columns)
    number = above + 1
    positions = columns.positions(header, place, number).items()
    width = max(position for position, name in enumerate(header, 1) if name.strip())
    lines.seek(0)
    body = islice(lines, number, None)
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    number += 1
    try:
        for cells in reader:
            if len(cells) > width and "".join(cells[width:]).strip():
                raise csv.Error(f"it has more cells than the header's {width}")
            if "".join(cells).strip():
                cells += [""] * (width - len(cells))
                yield number, {name: cells[position].strip() for name, position in positions}
            number = above + reader.line_num + 2
    except csv.Error as error:
        remedy = f"put a cell that holds {delimiter!r} in quotes, and close every quote"
        remedy += "; from R's write.table, leave out the row names"
        cause = f"is not a valid row: {error}"
        raise SynthWorldError(cause, place, remedy, line=number) from None


def _find_header(lines: Iterator[str], columns: Columns) -> tuple[int, str, list[str]]:
    """The first line, and its delimiter, that comes closest to naming the columns."""
    known = {*columns.required, *columns.optional}
    readings = [
        (above, delimiter, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
        for above, line in enumerate(islice(lines, MAX_LINES_ABOVE_HEADER + 1))
        if len(line) < csv.field_size_limit()
        for delimiter in DELIMITERS
    ]
    return min(
        readings,
        key=lambda reading: (
            len(columns.missing(reading[2])),
            -len(known.intersection(columns.names(reading[2]))),
            reading[0],
            -len(reading[2]),
        ),
        default=(0, ",", []),
    )


def _parquet_rows(path: Path, columns: Columns) -> Iterator[dict[str, Any]]:
    import pyarrow
    import pyarrow.parquet

    with path.open("rb") as file:
        try:
            table = pyarrow.parquet.ParquetFile(file)
            header = table.schema_arrow.names
            wanted = {name: header[at] for name, at in columns.positions(header, path).items()}
            for batch in table.iter_batches(columns=list(wanted.values())):
                cells = [_values(batch[name]) for name in wanted.values()]
                yield from (dict(zip(wanted, row, strict=True)) for row in zip(*cells, strict=True))
        except (pyarrow.ArrowException, OSError) as error:
            cause = f"is not a readable Parquet file: {error}"
            raise SynthWorldError(cause, path, "write the table again") from None


def _values(column: Any) -> Any:
    values = column.to_pylist()
    return _with_uuids(values) if "binary" in str(column.type) else values


def _with_uuids(value: Any) -> Any:
    """Polars reads a column of UUIDs as their 16 bytes."""
    if isinstance(value, list):
        return list(map(_with_uuids, value))
    if isinstance(value, dict):
        return {name: _with_uuids(each) for name, each in value.items()}
    return UUID(bytes=value) if isinstance(value, bytes) and len(value) == 16 else value
