"""Each document beside what a submission made of it."""

from collections.abc import Iterator
from typing import NamedTuple

from synthworld.core.package import Package
from synthworld.core.progress import track
from synthworld.redaction.records import Document, LookAlike, Span
from synthworld.redaction.task.outcome import Outcome, Range, after_masking, other_words
from synthworld.redaction.task.rewritten import after_rewriting
from synthworld.redaction.task.submission import Answer, Answers
from synthworld.redaction.truth import annotated


class Judged(NamedTuple):
    document: Document
    spans: list[Span]
    look_alikes: list[LookAlike]
    words: list[Range]
    """The other words, which should stay."""
    answer: Answer | None
    outcome: Outcome


def judged(package: Package, answers: Answers) -> Iterator[Judged]:
    """A document without an answer is as it was."""
    for document, spans, look_alikes in track(annotated(package), "Scoring documents"):
        answer, words = answers.by_document.get(document.id), other_words(document.text, spans)
        output, marked = answer or Answer()
        if output is None:
            masked = [(start, end) for start, end, _ in marked or ()]
            outcome = after_masking(document.text, spans, words, masked)
        else:
            outcome = after_rewriting(document.text, spans, words, output)
        yield Judged(document, spans, look_alikes, words, answer, outcome)
