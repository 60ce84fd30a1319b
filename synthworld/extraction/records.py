"""Pages of text, and the spans in them that hold a person's data."""

from typing import Annotated, Literal

from synthworld.core.records import Record, doc
from synthworld.core.tables import Table
from synthworld.worlds.population.exposure_records import SourceType, SpanClass

Style = Literal["plain", "varied", "obfuscated"]
PageKey = tuple[str, str]
Found = tuple[SpanClass, int, int]
"""A span's class, start and end."""


class Page(Record, frozen=True, kw_only=True):
    source_type: SourceType
    source_record_id: str
    purpose: Annotated[
        Literal["exposure", "negative_control"], doc("Always exposure, so that it tells nothing.")
    ] = "exposure"
    title: str
    content: str

    @property
    def key(self) -> PageKey:
        return self.source_type, self.source_record_id


class Span(Record, frozen=True, kw_only=True):
    data_class: SpanClass
    start: Annotated[int, doc("In Unicode code points of the content, from 0.")]
    end: Annotated[int, doc("Exclusive.")]
    text: str
    style: Annotated[Style | None, doc("How the value is written.")] = None

    @property
    def found(self) -> Found:
        return self.data_class, self.start, self.end


class AnswerKey(Record, frozen=True, kw_only=True):
    content_persona_id: Annotated[str, doc("Whom the page is about.")]
    spans: Annotated[tuple[Span, ...], doc("In order. A negative page has none.")]
    form: Annotated[str | None, doc("The page's layout, such as chat or table.")] = None
    decoys: Annotated[tuple[Span, ...], doc("The values on the page that are not theirs.")] = ()


class Answer(Record, frozen=True, kw_only=True):
    source_type: SourceType
    source_record_id: str
    answer_key: AnswerKey

    @property
    def key(self) -> PageKey:
        return self.source_type, self.source_record_id


PAGES = Table(
    "pages", "public", Page, description="One page of text.", sorted_by="source_record_id"
)
ANSWERS = Table(
    "answers",
    "evaluator",
    Answer,
    description="The spans of one page.",
    sorted_by="source_record_id",
)
