"""Simple redactors that know nothing of this benchmark."""

import re
from collections.abc import Iterator

from synthworld.redaction.labels import Label
from synthworld.redaction.questions import QUESTIONS
from synthworld.redaction.records import Document
from synthworld.scoring.spans.matching import Found

_PATTERNS: dict[Label, str] = {
    "url": r"https?://\S+\w",
    "email": r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    "bank_account": r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?\d{1,3})?\b",
    "payment_card": r"\b\d{4}(?:[ -]?\d{4}){3}\b",
    "ip_address": r"\b\d{1,3}(?:\.\d{1,3}){3}\b",
    "mac_address": r"\b[\dA-Fa-f]{2}(?:[:-][\dA-Fa-f]{2}){5}\b",
    "national_id": r"\b\d{3}-\d\d-\d{4}\b",
    "date": r"\b(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})\b",
    "phone": r"\+\d[\d -]{8,}\d|\(?\b\d{3}\)?[ .-]\d{3}[.-]\d{4}\b",
}
_EVERYDAY = "|".join(f"(?P<{label}>{pattern})" for label, pattern in _PATTERNS.items())
_CAPITALISED = r"(?<=[^.!?\n] )[A-ZÀ-Þ][\w'-]*(?: [A-ZÀ-Þ][\w'-]*)*"
"""Words with a capital that do not open a sentence."""
_WITH_A_DIGIT = r"\b[\w-]*\d[\w-]*"
_BROAD = f"{_EVERYDAY}|(?P<person_name>{_CAPITALISED})|(?P<customer_id>{_WITH_A_DIGIT})"


def _matches(pattern: str, text: str) -> Iterator[Found]:
    return ((str(match.lastgroup), *match.span()) for match in re.finditer(pattern, text))


@QUESTIONS.answered_by
def regex(document: Document) -> Iterator[Found]:
    """Nine everyday patterns."""
    return _matches(_EVERYDAY, document.text)


@QUESTIONS.answered_by
def capitals_and_digits(document: Document) -> Iterator[Found]:
    """The same, with every capitalised word inside a sentence and every word with a digit."""
    return _matches(_BROAD, document.text)
