"""What a redactor is asked: one document at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from synthworld.core.package import Tree
from synthworld.core.progress import track
from synthworld.engines.driver import Questions, Start
from synthworld.engines.spans import SpanListing
from synthworld.engines.watch import Misbehaviour, excerpt
from synthworld.redaction.tables import DOCUMENTS
from synthworld.redaction.task.submission import PredictedSpan, answer_fields
from synthworld.scoring.spans.shapes import listed_spans


@dataclass(frozen=True, kw_only=True)
class _Redacting(SpanListing):
    """Its answer is the redacted text, a list of spans, or an object with either or both."""

    def checked(self, answer: object, *arguments: Any) -> Any:
        if answer is None or isinstance(answer, str):
            return {"text": answer}
        if not isinstance(answer, Mapping):
            if listed_spans(answer) is None and isinstance(text := getattr(answer, "text", 0), str):
                return {"text": text}  # as Presidio's anonymizer gives it
            return {"spans": self.spans(answer)}
        fields = answer_fields(answer)
        if answer.get("error") or "spans" in fields:
            fields["spans"] = self.spans(answer)
        output = fields.pop("redacted_text", fields.pop("text", None))
        is_null = output is None and not fields
        if not isinstance(output, str | None) or (is_null and any(answer.values())):
            remedy = "give the redacted `text`, or `spans`"
            raise Misbehaviour(f"answered {excerpt(answer)}", remedy)
        if fields and output is not None:
            return fields | {"redacted_text": output}
        return fields or {"text": output}

    def trusted(self, answer: object, *arguments: Any) -> Any:
        return self.checked(answer, *arguments)


_REDACT = _Redacting(
    "redact",
    ("document",),
    lambda document: {"id": document.id},
    record=PredictedSpan,
    main="spans",
    item=("label", "start", "end"),
)


def _ask(public: Tree, start: Start) -> Iterator[dict[str, Any]]:
    system = start()
    for document in track(DOCUMENTS.rows(public), "Redacting"):
        yield {"id": document.id, **system.redact(document)}


QUESTIONS = Questions((_REDACT,), _ask)
