"""The flat table: each pair of records, as two texts, beside its disposition."""

from collections.abc import Iterator
from typing import Annotated

from synthworld.ambiguity.records import VERDICTS, Disposition
from synthworld.ambiguity.truth import record_pairs
from synthworld.core.package import Package
from synthworld.core.records import Record, doc
from synthworld.core.tables import FlatTable
from synthworld.worlds.population.identity import IdentityRecord

_EXAMPLE = """
def predict(row):
    shared = set(row["left"].splitlines()) & set(row["right"].splitlines())
    return {"disposition": "merge" if len(shared) > 3 else "insufficient"}
"""


class DecidedPair(Record, frozen=True, kw_only=True):
    left_record_id: str
    right_record_id: str
    left: Annotated[str, doc("The record, with a line of `field: value` for each field.")]
    right: str
    true_disposition: Annotated[Disposition, doc("What the two records justify.")]


def _text(record: IdentityRecord) -> str:
    fields = [("name", record.display_name), *record.fields.items()]
    return "\n".join(f"{name}: {value}" for name, value in fields)


def _rows(package: Package) -> Iterator[DecidedPair]:
    dispositions = {verdict.key: verdict.disposition for verdict in VERDICTS.rows(package)}
    for left, right in record_pairs(package.public):
        yield DecidedPair(
            left_record_id=left.id,
            right_record_id=right.id,
            left=_text(left),
            right=_text(right),
            true_disposition=dispositions[left.id, right.id],
        )


TABLE = FlatTable(
    DecidedPair, _rows, "Two records as text, with what they justify.", example=_EXAMPLE
)
