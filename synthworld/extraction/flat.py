"""The flat table: each page beside its spans."""

from collections.abc import Iterator
from typing import Annotated

from synthworld.core.package import Package
from synthworld.core.records import Record, doc
from synthworld.core.tables import FlatTable
from synthworld.extraction.records import ANSWERS, PAGES, Span
from synthworld.worlds.population.exposure_records import SourceType

_EXAMPLE = r"""
import re


def predict(row):
    emails = re.finditer(r"[\w.+-]+@[\w.-]+\w", row["content"])
    return {"spans": [{"data_class": "email", "start": m.start(), "end": m.end()} for m in emails]}
"""


class LabelledPage(Record, frozen=True, kw_only=True):
    source_type: SourceType
    source_record_id: str
    title: str
    content: str
    true_spans: Annotated[tuple[Span, ...], doc("In order. Some pages have none.")]


def _rows(package: Package) -> Iterator[LabelledPage]:
    spans = {answer.key: answer.answer_key.spans for answer in ANSWERS.rows(package)}
    for page in PAGES.rows(package):
        yield LabelledPage(
            source_type=page.source_type,
            source_record_id=page.source_record_id,
            title=page.title,
            content=page.content,
            true_spans=spans[page.key],
        )


TABLE = FlatTable(
    LabelledPage,
    _rows,
    "One page of text, with its spans of personal data.",
    category="token-classification",
    example=_EXAMPLE,
)
