"""The flat table: each document with its spans, and its tokens with their tags."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated

from synthworld.core.package import Package
from synthworld.core.records import Record, doc
from synthworld.core.tables import FlatTable
from synthworld.redaction.labels import Label
from synthworld.redaction.records import LANGUAGES, End, Form, Language, Span, Start
from synthworld.redaction.truth import annotated

_TOKEN = re.compile(r"[^\W_]+|\S")
_EXAMPLE = """
def predict(row):
    return {"redacted_text": "".join("#" if each.isdigit() else each for each in row["text"])}
"""


class TrueSpan(Record, frozen=True, kw_only=True):
    start: Start
    end: End
    label: Label
    direct: bool


class TaggedDocument(Record, frozen=True, kw_only=True):
    id: str
    text: str
    language: Language
    form: Form
    true_spans: tuple[TrueSpan, ...]
    tokens: Annotated[
        tuple[str, ...], doc("Runs of letters and digits, and single marks. None crosses a span.")
    ]
    token_starts: Annotated[tuple[int, ...], doc("Where each token starts in the text.")]
    ner_tags: Annotated[tuple[str, ...], doc("For each token: O, or B- or I- and a label.")]


def tagged_tokens(text: str, spans: Sequence[Span]) -> Iterator[tuple[str, int, str]]:
    """Each token with its start and its tag."""
    done = 0
    for span in spans:
        yield from (
            (each[0], each.start(), "O") for each in _TOKEN.finditer(text, done, span.start)
        )
        for each in _TOKEN.finditer(text, span.start, span.end):
            yield (
                each[0],
                each.start(),
                f"{'B' if each.start() == span.start else 'I'}-{span.label}",
            )
        done = span.end
    yield from ((each[0], each.start(), "O") for each in _TOKEN.finditer(text, done))


def _rows(package: Package) -> Iterator[TaggedDocument]:
    for document, spans, _ in annotated(package):
        tokens, starts, tags = zip(*tagged_tokens(document.text, spans), strict=True)
        yield TaggedDocument(
            id=document.id,
            text=document.text,
            language=document.language,
            form=document.form,
            true_spans=tuple(
                TrueSpan(start=span.start, end=span.end, label=span.label, direct=span.direct)
                for span in spans
            ),
            tokens=tokens,
            token_starts=starts,
            ner_tags=tags,
        )


TABLE = FlatTable(
    TaggedDocument,
    _rows,
    "One document, with its personal data as spans and as token tags.",
    category="token-classification",
    languages=LANGUAGES,
    example=_EXAMPLE,
)
