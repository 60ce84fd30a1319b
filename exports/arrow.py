"""Records as typed Arrow columns, and back. A record's definition is the only source of its schema.

Most records reach Arrow as the JSON that they are already written as, parsed in C. Only mappings,
tuples of mixed types and unions of unrelated types are reshaped in Python first.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeVar

import msgspec
import msgspec.inspect as mi
import pyarrow as pa
import pyarrow.json

from synthworld.core.canonical import json_lines
from synthworld.core.errors import SynthWorldError

T = TypeVar("T")
Reshape = Callable[[Any], Any]


@dataclass(frozen=True)
class Column:
    """How one type is stored. `pack` and `unpack` are None where its JSON shape is kept."""

    type: pa.DataType
    pack: Reshape | None = None
    unpack: Reshape | None = None
    nullable: bool = False
    description: str = ""
    values: tuple[object, ...] = ()
    """The allowed values, where they are few."""
    children: tuple[tuple[str, "Column"], ...] = ()
    """The fields of a struct, or of the structs in a list."""


_SCALARS = {
    mi.StrType: pa.string(),
    mi.IntType: pa.int64(),
    mi.FloatType: pa.float64(),
    mi.BoolType: pa.bool_(),
    mi.DateType: pa.date32(),
    mi.DateTimeType: pa.timestamp("us", "UTC"),
    mi.UUIDType: pa.string(),
}
_OPEN = Column(
    pa.json_(), lambda value: json.dumps(value, sort_keys=True), json.loads, nullable=True
)
"""For a value whose record gives it no type, or that holds itself."""


def _apply(reshape: Reshape | None, value: Any) -> Any:
    return value if reshape is None or value is None else reshape(value)


def _column(kind: mi.Type, within: tuple[type, ...]) -> Column:
    match kind:
        case mi.Metadata():
            description = (kind.extra_json_schema or {}).get("description", "")
            return replace(_column(kind.type, within), description=description)
        case mi.LiteralType():
            return _choice(kind.values)
        case mi.EnumType():
            return _choice(tuple(member.value for member in kind.cls))
        case mi.CollectionType():
            return _list(_column(kind.item_type, within))
        case mi.DictType():
            return _mapping(_column(kind.value_type, within))
        case mi.TupleType():
            return _tuple([_column(item, within) for item in kind.item_types])
        case mi.StructType() if kind.cls not in within and not kind.array_like:
            return _records([kind], within)
        case mi.UnionType():
            return replace(_union(kind, within), nullable=kind.includes_none)
    return Column(_SCALARS[type(kind)]) if type(kind) in _SCALARS else _OPEN


def _choice(values: tuple[object, ...]) -> Column:
    given = [value for value in values if value is not None]
    if len({type(value) for value in given}) != 1:
        return _OPEN
    kind = _SCALARS[type(mi.type_info(type(given[0])))]
    return Column(kind, nullable=None in values, values=tuple(given))


def _list(item: Column) -> Column:
    def each(reshape: Reshape | None) -> Reshape | None:
        return reshape and (lambda items: [_apply(reshape, value) for value in items])

    shapes = each(item.pack), each(item.unpack)
    return Column(pa.list_(item.type), *shapes, values=item.values, children=item.children)


def _struct(children: dict[str, Column], pack: Reshape | None, unpack: Reshape | None) -> Column:
    fields = [(name, child.type) for name, child in children.items()]
    return Column(pa.struct(fields), pack, unpack, children=tuple(children.items()))


def _mapping(value: Column) -> Column:
    """A list of keys and values, since `datasets` cannot load Arrow's own maps."""
    return replace(
        _list(_struct({"key": Column(pa.string()), "value": value}, None, None)),
        pack=lambda items: [{"key": k, "value": _apply(value.pack, v)} for k, v in items.items()],
        unpack=lambda items: {item["key"]: _apply(value.unpack, item["value"]) for item in items},
    )


def _tuple(items: list[Column]) -> Column:
    if all(item == items[0] for item in items):
        return _list(items[0])
    named = {f"item_{position}": item for position, item in enumerate(items)}
    return _struct(
        named,
        lambda row: {n: _apply(c.pack, v) for (n, c), v in zip(named.items(), row, strict=True)},
        lambda row: [_apply(column.unpack, row[name]) for name, column in named.items()],
    )


def _union(union: mi.UnionType, within: tuple[type, ...]) -> Column:
    kinds = [kind for kind in union.types if not isinstance(kind, mi.NoneType)]
    if len(kinds) == 1:
        return _column(kinds[0], within)
    records = [kind for kind in kinds if isinstance(kind, mi.StructType) and kind.cls not in within]
    if len(records) == len(kinds):
        return _records(records, within)
    columns = [_column(kind, within) for kind in kinds]
    if all(column.type == columns[0].type and not column.unpack for column in columns):
        return _shared("", columns, len(columns))
    named = {_json_kind(column.type): replace(column, nullable=True) for column in columns}
    if len(named) < len(columns) or any(column.pack for column in columns):
        return _OPEN

    def pack(value: Any) -> Any:
        name = _JSON_KINDS[type(value)]
        return {name if name in named else "number": value}

    def unpack(row: Any) -> Any:
        return next(_apply(named[n].unpack, v) for n, v in row.items() if v is not None)

    return _struct(named, pack, unpack)


_JSON_KINDS = {bool: "boolean", int: "integer", float: "number", str: "text"} | {
    list: "list",
    tuple: "list",
    dict: "record",
}


def _json_kind(kind: pa.DataType) -> str:
    if pa.types.is_nested(kind):
        return "list" if pa.types.is_list(kind) else "record"
    return {pa.bool_(): "boolean", pa.int64(): "integer", pa.float64(): "number"}.get(kind, "text")


def _records(variants: list[mi.StructType], within: tuple[type, ...]) -> Column:
    """One record, or a tagged union as its tag and all its variants' fields, null where absent."""
    tag = variants[0].tag_field
    shapes = {
        variant.tag: {
            f.encode_name: _column(f.type, (*within, variant.cls)) for f in variant.fields
        }
        for variant in variants
    }
    children = {tag: _choice(tuple(shapes))} if tag else {}
    for name in dict.fromkeys(name for shape in shapes.values() for name in shape):
        columns = [shape[name] for shape in shapes.values() if name in shape]
        children[name] = _shared(f"{variants[0].cls.__name__}.{name}", columns, len(shapes))

    def pack(row: Any) -> Any:
        shape = shapes[row.get(tag)]
        return {n: v if n == tag else _apply(shape[n].pack, v) for n, v in row.items()}

    def unpack(row: Any) -> Any:
        """An older release has no column for a field that came later."""
        fields = {
            name: _apply(column.unpack, row[name])
            for name, column in shapes[row.get(tag)].items()
            if name in row and (column.nullable or row[name] is not None)
        }
        return fields | ({tag: row[tag]} if tag else {})

    packs = any(column.pack for shape in shapes.values() for column in shape.values())
    return _struct(children, pack if packs else None, unpack)


def _shared(field: str, columns: list[Column], variants: int) -> Column:
    if any(column.type != columns[0].type for column in columns):
        remedy = "give the variants' fields one type, or different names"
        raise SynthWorldError("has different types in the variants of a union", field, remedy)
    listed = all(column.values for column in columns)
    return replace(
        columns[0],
        nullable=len(columns) < variants or any(column.nullable for column in columns),
        values=tuple(dict.fromkeys(v for c in columns for v in c.values)) if listed else (),
    )


column_of: Callable[[type], Column] = cache(lambda record: _column(mi.type_info(record), ()))


def schema_of(record: type) -> pa.Schema:
    """JSON is plain text: `datasets` would decode Arrow's own type for it, and pyarrow not."""
    return pa.schema(_as_text(column_of(record).type, pa.json_()))


def _as_text(kind: pa.DataType, *replaced: pa.DataType) -> pa.DataType:
    if pa.types.is_struct(kind):
        return pa.struct([(field.name, _as_text(field.type, *replaced)) for field in kind])
    if pa.types.is_list(kind):
        return pa.list_(_as_text(kind.value_type, *replaced))
    return pa.string() if kind in replaced else kind


def to_arrow(record: type, rows: Sequence[object]) -> pa.Table:
    """Some records as a table."""
    return parsed(record, packed(record, rows, json_lines(rows)))


def packed(record: type, rows: Sequence[object], lines: bytes) -> bytes:
    """JSON lines in the shape of the columns. As a rule those are `lines`, the rows' own."""
    pack = column_of(record).pack
    return json_lines(map(pack, msgspec.to_builtins(rows, str_keys=True))) if pack else lines


def parsed(record: type, lines: bytes) -> pa.Table:
    """What `packed` gave, as a table."""
    kind = _as_text(column_of(record).type, pa.json_(), pa.date32())  # dates are left to a cast
    table = pyarrow.json.read_json(
        pa.BufferReader(lines),
        pyarrow.json.ReadOptions(use_threads=False, block_size=len(lines) + 1),
        pyarrow.json.ParseOptions(pa.schema(kind), None, "error"),
    )
    return table.cast(schema_of(record))


def to_records(record: type[T], rows: Iterable[dict[str, Any]]) -> Iterator[T]:
    """Rows as `datasets` or `pyarrow` give them, turned back into records."""
    unpack = column_of(record).unpack
    return (msgspec.convert(_apply(unpack, row), record, str_keys=True) for row in rows)
