"""What a detector is asked: the spans of one page at a time."""

from operator import itemgetter
from typing import Any

from synthworld.core.package import Tree
from synthworld.core.progress import track
from synthworld.engines.driver import Questions, Start
from synthworld.engines.spans import SpanListing
from synthworld.extraction.records import PAGES
from synthworld.extraction.task import VOCABULARY, PredictedSpan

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


def _ask(public: Tree, start: Start) -> object:
    system, predictions = start(), []
    for page in track(PAGES.rows(public), "Reading pages"):
        distinct = {_PLACE(span): span for span in map(_spelled, system.extract(page))}
        spans = [distinct[place] for place in sorted(distinct)]
        predictions.append({**_EXTRACT.ids(page), "spans": spans})
    return {"predictions": predictions}


QUESTIONS = Questions((_EXTRACT,), _ask)
