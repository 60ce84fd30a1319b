"""Extraction in Explorer and on report pages: each page's text, with its spans marked."""

from collections.abc import Collection, Iterator
from typing import Any

from synthworld.core.package import Package, Tree
from synthworld.core.report import Failure
from synthworld.explorer.family_view import Note
from synthworld.explorer.figures import Excerpt
from synthworld.explorer.graph import Kind, words
from synthworld.explorer.items import Item, Names, Truth
from synthworld.extraction.records import ANSWERS, PAGES
from synthworld.worlds.population.view import SHARED_VALUE, EvidenceView, value_link


def _in_words(span: dict[str, Any] | None) -> str:
    """With its text, so that two spans of one class can be told apart."""
    return f"{words(span['data_class'])} “{span['text']}”" if span else "nothing"


class ExtractionView(EvidenceView):
    kinds = (Kind("page", "Page", "Pages", 0), SHARED_VALUE)

    def items(self, public: Tree) -> Iterator[Item]:
        for page in PAGES.rows(public):
            facts = {"summary": f"{len(page.content):,} characters", "content": page.content}
            links = [value_link("source_type", page.source_type)]
            yield Item(("page", page.source_record_id), page.title, facts, links)

    def truth(self, package: Package, ids: Collection[str]) -> Iterator[Truth]:
        for page in ANSWERS.rows(package.evaluator):
            spans = [f"{span.start} {span.end} {span.data_class}" for span in page.answer_key.spans]
            facts = {"spans": spans, "form": page.answer_key.form}
            yield Truth(page.source_record_id, "Personal values", len(spans), facts)

    def note(self, failure: Failure, names: Names) -> Note:
        page, spans = names.items[failure.id], (failure.expected, failure.observed)
        true, said = (range(span["start"], span["end"]) if span else range(0) for span in spans)
        expected, observed = map(_in_words, spans)
        figure = Excerpt.of(str(page.facts["content"]), true, said)
        return Note(page.label, expected, observed, case=failure.id, figure=figure)
