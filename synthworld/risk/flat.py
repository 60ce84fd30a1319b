"""The flat table: each case beside its score and band."""

from collections.abc import Iterator
from typing import Annotated

from synthworld.core.package import Package
from synthworld.core.records import Record, doc
from synthworld.core.tables import FlatTable
from synthworld.risk.records import ASSESSMENTS, CASES, Band, ObservedBreach

_EXAMPLE = """
def predict(row):
    return {"band": "moderate" if row["breaches"] else "none"}
"""


class AssessedCase(Record, frozen=True, kw_only=True):
    case_id: str
    breaches: tuple[ObservedBreach, ...]
    true_score: Annotated[int, doc("From 0 to 100.")]
    true_band: Band


def _rows(package: Package) -> Iterator[AssessedCase]:
    answers = {each.case_id: each for each in ASSESSMENTS.rows(package)}
    for case in CASES.rows(package):
        answer = answers[case.id]
        yield AssessedCase(
            case_id=case.id, breaches=case.breaches, true_score=answer.score, true_band=answer.band
        )


TABLE = FlatTable(
    AssessedCase,
    _rows,
    "One person's breaches, with their score and band.",
    category="tabular-classification",
    example=_EXAMPLE,
)
