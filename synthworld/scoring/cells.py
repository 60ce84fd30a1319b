"""A table as the rows of a prediction record, whose fields give its columns and their types."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic import AwareDatetime, BaseModel

from synthworld.core.inputs import parse_json
from synthworld.core.tabular import Columns, table_rows, whole_columns
from synthworld.scoring.predictions import PredictionRow, required_fields

_CONSTANT = "synthetic", "schema_version"
_BLANKS = frozenset({"null", "nan", "na", "n/a", "undefined"})
"""Further marks for "no value", which only a table needs, since JSON has its own."""
_CALL = re.compile(r"[A-Za-z][\w.]*\(([^()]*)\)")
"""As Python prints a UUID or one of numpy's values: `UUID('...')`, `np.float64(0.2)`."""
_WHOLE = re.compile(r"-?\d+[.,]0")
_QUOTED_OR_ROUND = re.compile(r"""('[^']*'|"[^"]*"|\})(\s+(?=['"{]))?|[()]""")


def rows_of_table(path: Path, record: type[PredictionRow]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Without the empty cells, which report nothing."""
    parts = chain.from_iterable(record.form.parts.values())
    readers: dict[str, Callable[[Any], Any]] = dict.fromkeys(parts, _whole)
    inner: dict[str, tuple[str, str]] = {}
    for name, about in record.model_fields.items():
        types = list(_types_in(about.annotation))
        models = [each for each in types if isinstance(each, type) and issubclass(each, BaseModel)]
        if any(kind in types for kind in (list, tuple, set)):
            readers[name] = _collection
        elif models:
            readers[name] = _collection
            inner |= {f"{name}.{child}": (name, child) for child in models[0].model_fields}
        elif AwareDatetime in types:
            readers[name] = _time
        elif bool in types or int in types:
            readers[name] = _whole
    columns = _columns(record, inner)
    optional = set(columns.optional)
    for number, cells in table_rows(path, columns):
        row = {name: cell for name, cell in cells.items() if cell is not None and cell != ""}
        row |= {name: "" for name in record.form.may_be_empty if cells.get(name) == ""}
        for name in optional.intersection(row):
            if isinstance(row[name], str) and row[name] in _BLANKS:
                del row[name]
        row.pop("synthetic", None)  # a table's marker is text
        for name, read in readers.items():
            if name in row:
                row[name] = read(row[name])
        for column, (name, child) in inner.items():
            if column in row and isinstance(parent := row.setdefault(name, {}), dict):
                parent[child] = row.pop(column)
                parent.pop("synthetic", None)
        yield number, row


def columns_of_table(path: Path, record: type[PredictionRow]) -> list[Iterator[Any]] | None:
    """As `whole_columns`, for a record whose required fields are all that a row gives."""
    return whole_columns(path, _columns(record, {}))


def _columns(record: type[PredictionRow], inner: dict[str, tuple[str, str]]) -> Columns:
    """Where every answer may be left out, an unknown column is refused: it may hold the answers."""
    form, required = record.form, required_fields(record)
    strict = required in ([], [form.id_field])
    needed = [column for name in required for column in form.parts.get(name, [name])]
    wholes = {part: name for name, parts in form.parts.items() for part in parts}
    fields = [name for name in record.model_fields if strict or name not in _CONSTANT]
    optional = [name for name in (*fields, *wholes, *inner) if name not in needed]
    aliases = {f"{whole}.{part}": part for part, whole in wholes.items()} | dict(form.aliases)
    for column, (parent, child) in inner.items():
        aliases |= {child: column, f"{parent}_{child}": column}
    return Columns(needed, optional, aliases, strict, wholes)


def _types_in(annotation: Any) -> Iterator[Any]:
    yield get_origin(annotation) or annotation
    for argument in get_args(annotation):
        yield from _types_in(argument)


def _collection(cell: Any) -> Any:
    """A list or a mapping as JSON, or as Python, numpy or DuckDB print it, which is nearly YAML."""
    if not isinstance(cell, str) or not cell.startswith(("[", "(", "{")):
        return cell
    try:
        return parse_json((cell if '"' in cell else cell.replace("'", '"')).encode())
    except ValueError:
        from synthworld.core.yaml_input import parse_yaml
    text = _CALL.sub(r"\1", cell.replace("\N{NO-BREAK SPACE}", " "))
    with suppress(ValueError):
        found = parse_yaml(_QUOTED_OR_ROUND.sub(_as_yaml, text), None, typed=False)
        is_set = isinstance(found, dict) and ":" not in re.sub(r"'[^']*'", "", text)
        return list(found) if is_set else found
    return cell


def _as_yaml(found: re.Match[str]) -> str:
    """numpy puts no commas between items, and a tuple has round brackets."""
    if found[2]:
        return f"{found[1]}, "
    return {"(": "[", ")": "]"}.get(found[0], found[0])


def _time(cell: Any) -> Any:
    """Databases keep times in UTC, and drop or shorten the offset."""
    if isinstance(cell, str) and ":" in cell and not cell.endswith("Z"):
        with suppress(ValueError):
            cell = datetime.fromisoformat(cell)
    return cell.replace(tzinfo=UTC) if isinstance(cell, datetime) and not cell.tzinfo else cell


def _whole(cell: Any) -> Any:
    """In a column with gaps, pandas writes whole numbers and flags as 12.0 and 1.0."""
    return cell[:-2] if isinstance(cell, str) and _WHOLE.fullmatch(cell) else cell
