"""Which parts of a value identify."""

import re
from functools import lru_cache

from synthworld.redaction.labels import IN_WORDS, Label

_WORD = re.compile(r"[^\W_]+")
_TELLING: dict[Label, re.Pattern[str]] = {
    "email": re.compile(r"(.+?)(?:@| at | arroba | arobase )"),
    "phone": re.compile(r"(?:\+(?:1|\d\d))?(.+)"),
    "url": re.compile(r".+/(.+)"),
    "bank_account": re.compile(r"(?:[A-Z]{2})?(.+)"),
    "api_key": re.compile(r"(?:.+_)?(.+)"),
    **dict.fromkeys(
        ("customer_id", "employee_id", "medical_record_number"), re.compile(r"\D*(.+)")
    ),
}
"""The stretch that can identify, where the rest is common to many people's values."""

_GENERIC_WORDS = """
dot punkt punto point
of the and street st road rd avenue ave lane drive close court way flat apt ltd inc llc plc llp
von van der am an im und straße str weg gmbh ag kg co
de del la las los el y calle c avenida avda plaza paseo s l sl sa
du des le les d et en rue allée impasse chemin boulevard bd place bis sarl sas
"""
_GENERIC = frozenset(_GENERIC_WORDS.split())


def identifying_parts(label: Label, text: str, start: int = 0) -> tuple[tuple[int, int], ...]:
    """The words and numbers of a value that identify, as offsets from `start`. Never empty."""
    if label in IN_WORDS and text.isalnum():
        return ((start, start + len(text)),)
    return tuple([(start + first, start + last) for first, last in _parts(label, text)])


@lru_cache(maxsize=1 << 13)
def _parts(label: Label, text: str) -> list[tuple[int, int]]:
    telling = _TELLING[label].match(text) if label in _TELLING else None
    words = list(_WORD.finditer(text, *telling.span(1)) if telling else _WORD.finditer(text))
    if label in IN_WORDS or (label == "email" and "@" not in text):
        words = [word for word in words if not _is_generic(word[0], label)] or words
    return [word.span() for word in words]


def _is_generic(word: str, label: Label) -> bool:
    """In a name, a capital marks an initial or a name, and only particles go without."""
    return (word if label == "person_name" else word.lower()) in _GENERIC
