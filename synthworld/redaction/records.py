"""Documents, and the places in them that hold personal data or look as if they did."""

from typing import Annotated, Literal, get_args

from synthworld.core.records import Record, doc
from synthworld.redaction.labels import Label, LookAlikeKind
from synthworld.worlds.grammar.rules import Split as Split

Language = Literal["en", "de", "es", "fr"]
Form = Literal[
    "email",
    "ticket",
    "chat",
    "call",
    "clinical_note",
    "hr_note",
    "letter",
    "report",
    "message",
    "invoice",
    "log",
    "stack_trace",
    "json",
    "sql",
    "csv",
]
LANGUAGES: tuple[Language, ...] = get_args(Language)
SPLITS: tuple[Split, ...] = get_args(Split)
FORMS: tuple[Form, ...] = get_args(Form)

Start = Annotated[int, doc("In Unicode code points of the document's text, from 0.")]
End = Annotated[int, doc("Exclusive.")]


class Document(Record, frozen=True, kw_only=True):
    id: str
    text: str
    language: Annotated[Language, doc("Of its prose, names and addresses.")]
    form: Form


class Span(Record, frozen=True, kw_only=True):
    document_id: str
    start: Start
    end: End
    text: str
    label: Label
    person_id: Annotated[str, doc("Whom it is about. Nobody appears in two documents.")]
    direct: Annotated[bool, doc("Whether it identifies that person by itself.")]
    parts: Annotated[
        tuple[tuple[int, int], ...],
        doc(
            "The start and end, in the document's text, of each word or number in it that"
            " identifies. An email's domain, a country code and a word such as Street do not."
        ),
    ]
    variant: Annotated[
        str | None, doc("For a name, how it is written: full, first, last, short or initials.")
    ] = None


class LookAlike(Record, frozen=True, kw_only=True):
    document_id: str
    start: Start
    end: End
    text: str
    kind: LookAlikeKind
