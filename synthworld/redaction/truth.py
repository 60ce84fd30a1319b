"""Checks that the answers fit the documents."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import TypeVar

from synthworld.core.package import Package
from synthworld.redaction.records import Document, LookAlike, Span
from synthworld.redaction.tables import DOCUMENTS, LOOK_ALIKES, SPANS
from synthworld.worlds.population.packages import require

M = TypeVar("M", Span, LookAlike)


def annotated(package: Package) -> Iterator[tuple[Document, list[Span], list[LookAlike]]]:
    """Each document with its spans and look-alikes, holding only one at a time."""
    spans = _beside_documents(SPANS.rows(package), package)
    look_alikes = _beside_documents(LOOK_ALIKES.rows(package), package)
    for (document, found), (_, alike) in zip(spans, look_alikes, strict=True):
        yield document, found, alike


def _beside_documents(rows: Iterable[M], package: Package) -> Iterator[tuple[Document, list[M]]]:
    groups = groupby(rows, attrgetter("document_id"))
    waiting = next(groups, None)
    for document in DOCUMENTS.rows(package):
        if waiting and waiting[0] == document.id:
            yield document, list(waiting[1])
            waiting = next(groups, None)
        else:
            yield document, []
    require(waiting is None, "has answers that are out of order, or of no document", package)


def check(package: Package) -> list[str]:
    ids: set[str] = set()
    for document, spans, look_alikes in annotated(package):
        require(document.id not in ids, f"document {document.id} comes twice", package)
        ids.add(document.id)
        sound = _fit(document.text, [*spans, *look_alikes]) and all(map(_holds_its_parts, spans))
        require(sound, f"a span does not fit document {document.id}", package)
    require(ids, "has no documents", package)
    return ["spans"]


def _fit(text: str, marks: list[Span | LookAlike]) -> bool:
    end = 0
    for mark in sorted(marks, key=attrgetter("start")):
        if not end <= mark.start < mark.end <= len(text):
            return False
        if text[mark.start : mark.end] != mark.text:
            return False
        end = mark.end
    return True


def _holds_its_parts(span: Span) -> bool:
    return bool(span.parts) and all(span.start <= a < b <= span.end for a, b in span.parts)


def secrets(package: Package) -> list[str]:
    """A few people's ids stand for all."""
    first = next(annotated(package))[1]
    return ["person_id", "document_id", *sorted({span.person_id for span in first})]
