"""A table: the one description by which rows are written, read and exported."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar, get_args, get_type_hints

from msgspec import Struct

from synthworld.core.canonical import json_lines
from synthworld.core.manifest import Visibility
from synthworld.core.package import Package, Tree
from synthworld.core.records import Record
from synthworld.core.writer import PackageWriter

R = TypeVar("R", bound=Record)


class _Identified(Struct, gc=False):
    id: str


@dataclass(frozen=True)
class Table(Generic[R]):
    """Rows of one record type, on one side of a package. By default they are `NAME.jsonl`."""

    name: str
    visibility: Visibility
    record: type[R]
    read: Callable[[Tree], Iterable[R]] | None = None
    """Gives the rows where they are not one JSON lines file."""
    description: str = ""
    _: KW_ONLY
    file_stem: str | None = None
    """Where the file has another name than the table."""
    sorted_by: str | None = None
    """A random id by which the generator orders the rows, so that position says nothing."""

    @property
    def file(self) -> str:
        return f"{self.file_stem or self.name}.jsonl"

    def rows(self, source: Tree | Package) -> Iterable[R]:
        """The rows in a package, or in its tree of this table's side."""
        tree = source.tree(self.visibility) if isinstance(source, Package) else source
        return self.read(tree) if self.read else tree.rows(self.file, self.record)

    def ids(self, tree: Tree) -> Iterator[str]:
        """Each row's `id` in the table's file. That is several times quicker than whole rows."""
        return (row.id for row in tree.rows(self.file, _Identified))

    def lines(self, rows: Iterable[R]) -> bytes:
        """The rows as the table's file holds them, one a line."""
        return json_lines(rows)

    def write(self, writer: PackageWriter, rows: Iterable[R]) -> None:
        """Adds rows to the end of the table's file."""
        writer.tree(self.visibility).write_rows(self.file, rows)


@dataclass(frozen=True)
class FlatTable(Generic[R]):
    """A task's cases beside their answers, ready to train or prompt on. Only releases store it."""

    visibility: ClassVar[Visibility] = "evaluator"

    record: type[R]
    rows: Callable[[Package], Iterable[R]]
    description: str
    _: KW_ONLY
    category: str = "text-classification"
    """One of the Hub's task categories."""
    languages: tuple[str, ...] = ("en",)
    example: str = ""
    """Source of a small `predict(row)`, which gives a submission's fields, for the dataset card."""


def lists_in(
    document: type,
    read: Callable[[Tree], object],
    descriptions: Mapping[str, str],
    visibility: Visibility = "public",
) -> tuple[Table[Any], ...]:
    """A table for each described list of a document, such as a JSON file, that `read` gives."""
    hints = get_type_hints(document)
    return tuple(
        Table(name, visibility, get_args(hints[name])[0], partial(_list_in, read, name), text)
        for name, text in descriptions.items()
    )


def _list_in(read: Callable[[Tree], object], name: str, tree: Tree) -> Any:
    return getattr(read(tree), name)
