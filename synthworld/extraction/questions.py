"""What a detector is asked: the spans of one page at a time."""

from operator import itemgetter
from typing import Any

from synthworld.core.package import Tree
from synthworld.core.progress import track
from synthworld.engines.driver import Questions, Start
from synthworld.engines.spans import SpanListing
from synthworld.extraction.records import PAGES, Page
from synthworld.extraction.task import VOCABULARY, PredictedSpan
from synthworld.scoring.documents import Listed

_EXTRACT = SpanListing(
    "extract",
    ("page",),
    lambda page: {"source_type": page.source_type, "source_record_id": page.source_record_id},
    record=PredictedSpan,
    main="spans",
    item=("data_class", "start", "end"),
)
_PLACE = itemgetter(*_EXTRACT.item)


def _spelled(span: dict[str, Any]) -> dict[str, Any]:
    """A class in small letters. A tool's label stays as it is."""
    folded = span["data_class"].strip().lower()
    return span | {"data_class": folded} if folded in VOCABULARY.labels else span


def _prediction(system: Any, page: Page) -> dict[str, Any]:
    distinct = {_PLACE(span): span for span in map(_spelled, system.extract(page))}
    return {**_EXTRACT.ids(page), "spans": [distinct[place] for place in sorted(distinct)]}


def _ask(public: Tree, start: Start) -> object:
    system, pages = start(), track(PAGES.rows(public), "Reading pages")
    return {"predictions": Listed(_prediction(system, page) for page in pages)}


QUESTIONS = Questions((_EXTRACT,), _ask)
