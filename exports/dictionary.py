"""The data dictionary, derived from the records."""

from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa
from jinja2 import Environment, PackageLoader, StrictUndefined

from .arrow import Column, column_of
from .tables import configs_of

MAX_LISTED_VALUES = 16


@dataclass(frozen=True)
class Field:
    path: str
    type: str
    meaning: str


def fields(column: Column, prefix: str = "") -> Iterator[Field]:
    """Every column, nested ones too, but for the `synthetic` marker that all records carry."""
    for name, child in column.children:
        if name != "synthetic":
            listed = ", ".join(f"`{value}`" for value in child.values)
            values = f"Values: {listed}." if 0 < len(child.values) <= MAX_LISTED_VALUES else ""
            kind = type_name(child.type) + (" or null" if child.nullable else "")
            yield Field(prefix + name, kind, f"{child.description} {values}".strip())
            step = "[]." if pa.types.is_list(child.type) else "."
            yield from fields(child, prefix + name + step)


def type_name(kind: pa.DataType) -> str:
    if pa.types.is_list(kind):
        return f"list of {type_name(kind.value_type)}"
    return "JSON text" if kind == pa.json_() else str(kind).partition("<")[0].partition("[")[0]


def _cell(text: object) -> str:
    return " ".join(str(text).split()).replace("|", "\\|").replace("<", "&lt;")


def render(template: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["cell"] = _cell
    environment.globals |= {
        "configs_of": configs_of,
        "fields": lambda record: fields(column_of(record)),
    }
    return environment.get_template(template).render(values)
