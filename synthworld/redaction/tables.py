"""The tables of a package. Spans and look-alikes follow the order of the documents and the text."""

from typing import Any

from synthworld.core.tables import Table
from synthworld.redaction.records import Document, LookAlike, Span

DOCUMENTS = Table("documents", "public", Document, description="One document to redact.")
SPANS = Table(
    "spans",
    "evaluator",
    Span,
    description="One mention of somebody's personal data. No two overlap.",
)
LOOK_ALIKES = Table(
    "look_alikes",
    "evaluator",
    LookAlike,
    description="Text that resembles personal data and should stay, such as an order number.",
)
TABLES: tuple[Table[Any], ...] = DOCUMENTS, SPANS, LOOK_ALIKES
