"""A redactor's answers: for each document its redacted text, its spans, or both."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ConfigDict, Field, model_validator

from synthworld.core.package import Tree
from synthworld.core.report import Validation
from synthworld.redaction.labels import LABELS
from synthworld.redaction.tables import DOCUMENTS
from synthworld.scoring.predictions import Form, PredictionRow
from synthworld.scoring.spans import shapes
from synthworld.scoring.spans.labels import Vocabulary
from synthworld.scoring.spans.reading import Given, Marked, SpanReading
from synthworld.scoring.submissions import Reader, Submission

VOCABULARY = Vocabulary(LABELS)
OUTPUT_KEYS = "redacted_text", "redactedText", "redacted", "anonymized_text", "masked_text"
"""Names that can only mean the output, while `text` may also repeat the input."""


class PredictedSpan(shapes.MarkedSpan):
    label: str | None = Field(
        None, description="Ours or a tool's. It matters to exact scores only."
    )


class Redaction(PredictionRow):
    """One document's redacted text, or the spans to take out of it."""

    model_config = ConfigDict(str_strip_whitespace=False)

    form = Form(
        noun="document",
        list_key="predictions",
        aliases={
            "document_id": "id",
            **shapes.column_names("label"),
            **dict.fromkeys(map(str.lower, OUTPUT_KEYS[1:]), "redacted_text"),
        },
        parts={"spans": ("label", "start", "end", "offsets")},
        may_be_empty=("text", *OUTPUT_KEYS),
    )

    id: str
    text: str | None = Field(None, description="The redacted text, in any style of masking.")
    redacted_text: str | None = Field(None, description="The same, where `text` is the input.")
    spans: list[PredictedSpan] | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_tool(cls, row: Any) -> Any:
        if not isinstance(row, dict):
            return row
        id = row.get("document_id") or row.get("id")
        return answer_fields(row) | ({} if id is None else {"id": id})


def _masks_nothing(span: Any) -> bool:
    return isinstance(span, dict) and "start" in span and span["start"] == span.get("end")


def answer_fields(row: Mapping[str, Any]) -> dict[str, Any]:
    """Of a row, or a tool's reply. One that is a single span may quote that span as `text`."""
    spans = shapes.spans_of_row(row, "label")
    is_quoting = spans is not None and (shapes.listed_spans(row) is None or "ents" in row)
    if isinstance(spans, list):
        spans = [span for span in spans if not _masks_nothing(span)]
    output = next((row[key] for key in OUTPUT_KEYS if row.get(key) is not None), None)
    fields = {
        "text": None if is_quoting else row.get("text"),
        "redacted_text": output,
        "spans": spans,
    }
    return {name: value for name, value in fields.items() if value is not None}


class Answer(NamedTuple):
    """With both, the text says what is left, and the spans give the exact scores."""

    text: str | None = None
    spans: list[Marked] | None = None


@dataclass(frozen=True)
class Answers:
    """A document that has no answer is not in `by_document`."""

    by_document: dict[str, Answer]
    reading: SpanReading


def _gather(public: Tree, submission: Submission[Redaction], **options: Any) -> Answers:
    reading = SpanReading(VOCABULARY, **options)
    texts = {document.id: document.text for document in DOCUMENTS.rows(public)}
    rows = _rows(submission, texts)
    has_spans = any(row.spans for each in rows.values() for row in each)
    answers, echoed = {}, 0
    for id in list(rows):
        own = rows.pop(id)
        text, output = texts[id], own[0].redacted_text
        spans = [span for row in own for span in row.spans or ()]
        if has_spans:
            output = output or (None if _is_echo(own[0].text, text) else own[0].text)
        elif output is None:
            output = own[0].text
        echoed += bool(spans and output is None and own[0].text)
        is_listed = spans or output is None or own[0].spans is not None
        answers[id] = Answer(output, reading.marked(text, spans) if is_listed else None)
    for id, answer in answers.items():
        reading.refuse_past_end(submission, id, texts[id], answer.spans or ())
    reading.warn_of_labels(submission)
    reading.warn_of_unit(submission)
    warn = partial(reading.warn, submission)
    if echoed:
        cause = f"in {echoed:,} rows `text` is the document's own, so their spans are scored"
        warn("text_unchanged", f"{cause}; if it is the system's output, name it `redacted_text`")
    if missing := len(texts) - len(answers):
        cause = f"{missing:,} of {len(texts):,} documents have no answer and count as unredacted"
        warn("missing", f"{cause}; where nothing was found, give an empty list of spans")
    elif not has_spans and all(
        each.text is None or each.text.strip() == texts[id].strip() for id, each in answers.items()
    ):
        warn("nothing_redacted", "no row has spans, or a `text` that differs from the document's")
    return Answers(answers, reading)


def _is_echo(given: str | None, text: str) -> bool:
    """Beside spans, a `text` that is empty or the document's own is no redacted text."""
    return (given or "").strip() in ("", text.strip())


class _Row(NamedTuple):
    """A `Redaction` in a fraction of the memory."""

    text: str | None
    redacted_text: str | None
    spans: list[Given] | None

    @classmethod
    def of(cls, row: Redaction) -> "_Row":
        spans = [Given(each.label, each.start, each.end, each.offsets) for each in row.spans or ()]
        return cls(row.text, row.redacted_text, None if row.spans is None else spans)


def _rows(submission: Submission[Redaction], ids: Mapping[str, str]) -> dict[str, list[_Row]]:
    """A document has one text, and its spans may be in many rows.

    A row with only an id is no answer, except among rows of one span each, where it is the only way
    to say that nothing was found.
    """
    rows: dict[str, list[_Row]] = defaultdict(list)
    bare, is_flat = {}, False
    for written in submission.written():
        row = submission.parsed(Redaction.model_validate, written)
        if row is None or not (id := submission.known(row.id, ids, "document")):
            continue
        if row.text is not None or row.redacted_text is not None:
            if submission.is_new(id):
                rows[id].insert(0, _Row.of(row))
        elif row.spans is None:
            bare[id] = [_Row.of(row)]
        else:
            rows[id].append(_Row.of(row))
            is_flat = is_flat or shapes.listed_spans(written) is None
    return bare | rows if is_flat else rows


def reader(**options: Any) -> Reader[Redaction, Answers]:
    """`options` are `labels`, `label_map` and `offsets`."""
    return Reader(Redaction, partial(_gather, **options))


def validate(public: Tree, path: Path, **options: Any) -> Validation:
    return reader(**options).validate(public, path)
