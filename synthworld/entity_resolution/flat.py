"""The records as one flat table, in the form that linkers take. No value is cleaned."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Annotated

from msgspec.structs import asdict, astuple

from synthworld.core.package import Package, Tree
from synthworld.core.records import Record, doc
from synthworld.core.tables import FlatTable, Table
from synthworld.worlds.population.identity import (
    IDENTITIES,
    MEMBERSHIPS,
    IdentityRecord,
    SourceType,
)


class Row(Record, frozen=True, kw_only=True):
    unique_id: Annotated[str, doc("The record's id.")]
    source_dataset: SourceType
    display_name: str
    given_name: str | None = None
    family_name: str | None = None
    date_of_birth: str | None = None
    email: str | None = None
    phone: str | None = None
    full_address: str | None = None
    employer: str | None = None
    school_year: str | None = None
    username: str | None = None
    social_profile: str | None = None


class LabelledRow(Row, frozen=True, kw_only=True):
    entity_id: Annotated[str, doc("Shared by the records of one person.")]
    noise: Annotated[tuple[str, ...], doc("The kinds of noise that changed the record.")]


def row_of(record: IdentityRecord) -> Row:
    return Row(
        unique_id=record.id,
        source_dataset=record.source_type,
        display_name=record.display_name,
        **{str(each.kind): each.value for each in record.attributes},  # type: ignore[arg-type]
    )


def _rows(public: Tree) -> Iterator[Row]:
    return map(row_of, IDENTITIES.rows(public))


def _labelled_rows(package: Package) -> Iterator[LabelledRow]:
    answers = {each.record_id: each for each in MEMBERSHIPS.rows(package)}
    for row in _rows(package.public):
        answer = answers[row.unique_id]
        yield LabelledRow(**asdict(row), entity_id=answer.entity_id, noise=answer.noise)


class _CsvTable(Table[Row]):
    @property
    def file(self) -> str:
        return f"{self.name}.csv"

    def lines(self, rows: Iterable[Row]) -> bytes:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows((*astuple(row)[1:], "true") for row in rows)
        return text.getvalue().encode()


CSV = _CsvTable(
    "records",
    "public",
    Row,
    _rows,
    "What one source says about one person, with a column for each field.",
    sorted_by="unique_id",
)
HEADER = ",".join((*Row.__struct_fields__[1:], "synthetic\n")).encode()
LABELLED = FlatTable(
    LabelledRow,
    _labelled_rows,
    "One source's record of a person, with who that is.",
    category="tabular-classification",
)


def as_csv(public: Tree) -> dict[str, bytes]:
    return {CSV.file: HEADER + CSV.lines(_rows(public))}


def is_hard(public: Tree) -> bool:
    """Only the hard tiers store the table."""
    return CSV.file in public.files
