"""Faulty redactors. Each knows the true spans, and makes one mistake with them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from synthworld.redaction.records import Document, Span
from synthworld.redaction.task.outcome import Range
from synthworld.scoring.faults import Catalogue
from synthworld.scoring.spans.offsets import length_in, to_code_points

Spans = Sequence[Span]
Redactor = Callable[[Document, Spans], Iterable[Range]]

FAULTS = Catalogue[Redactor]()
fault = FAULTS.fault

LIMIT, CHUNK = 1000, 500
_NAMED = "person_name", "city", "country", "organisation", "street_address"
_SECRETS = "password", "api_key"
_OF_MACHINES = "log", "stack_trace", "json", "sql", "csv"
_LONG_NUMBERS = "payment_card", "bank_account", "phone", "national_id"


def _whole(spans: Iterable[Span]) -> list[Range]:
    return [(span.start, span.end) for span in spans]


def _moved(spans: Spans, offset: Callable[[int], int]) -> list[Range]:
    return [(offset(span.start), offset(span.end)) for span in spans]


def _line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


@fault("detection")
def no_entity_model(document: Document, spans: Spans) -> Iterable[Range]:
    """Finds no name, place or organisation, as when only patterns are searched for."""
    return _whole(span for span in spans if span.label not in _NAMED)


@fault("detection")
def english_only(document: Document, spans: Spans) -> Iterable[Range]:
    """Passes documents in other languages through unchanged."""
    return _whole(spans) if document.language == "en" else ()


@fault("detection")
def prose_only(document: Document, spans: Spans) -> Iterable[Range]:
    """Passes logs, stack traces, JSON, SQL and CSV through unchanged."""
    return () if document.form in _OF_MACHINES else _whole(spans)


@fault("detection")
def no_secrets(document: Document, spans: Spans) -> Iterable[Range]:
    """Does not look for passwords and keys."""
    return _whole(span for span in spans if span.label not in _SECRETS)


@fault("detection")
def direct_identifiers_only(document: Document, spans: Spans) -> Iterable[Range]:
    """Leaves what identifies only in combination, such as places, dates and diagnoses."""
    return _whole(span for span in spans if span.direct)


@fault("mentions")
def first_mention_only(document: Document, spans: Spans) -> Iterable[Range]:
    """Replaces each value where it first occurs, and leaves its repetitions."""
    return _whole({span.text: span for span in reversed(spans)}.values())


@fault("mentions")
def full_names_only(document: Document, spans: Spans) -> Iterable[Range]:
    """Misses people who are mentioned by first name, family name or initials."""
    return _whole(span for span in spans if span.variant in (None, "full"))


@fault("mentions")
def quoted_lines_skipped(document: Document, spans: Spans) -> Iterable[Range]:
    """Redacts an email's newest message, and not the quoted ones."""
    text = document.text
    return _whole(span for span in spans if text[_line_start(text, span.start)] != ">")


@fault("offsets")
def offsets_in_utf16(document: Document, spans: Spans) -> Iterable[Range]:
    """Takes offsets in UTF-16 units for code points, so masks slip to the right after an emoji."""
    return _moved(spans, lambda at: length_in("utf-16", document.text[:at]))


@fault("offsets")
def offsets_applied_to_utf16(document: Document, spans: Spans) -> Iterable[Range]:
    """Applies offsets in code points to UTF-16, so a value's tail stays after an emoji."""
    return _moved(spans, to_code_points("utf-16", document.text))


@fault("offsets")
def offsets_in_bytes(document: Document, spans: Spans) -> Iterable[Range]:
    """Takes offsets in bytes for code points, so masks slip to the right after each accent."""
    return _moved(spans, lambda at: length_in("bytes", document.text[:at]))


@fault("offsets")
def offsets_of_normalised_text(document: Document, spans: Spans) -> Iterable[Range]:
    """Finds values in text whose accents were split off, and masks the original."""
    return _moved(spans, lambda at: len(unicodedata.normalize("NFD", document.text[:at])))


@fault("offsets")
def offsets_of_collapsed_text(document: Document, spans: Spans) -> Iterable[Range]:
    """Finds values in text whose white space was collapsed, and masks the original."""
    return _moved(spans, lambda at: len(re.sub(r"\s+", " ", document.text[:at])))


@fault("offsets")
def offsets_from_one(document: Document, spans: Spans) -> Iterable[Range]:
    """Counts from 1, so the first character of each value stays."""
    return _moved(spans, lambda at: at + 1)


@fault("offsets")
def inclusive_end(document: Document, spans: Spans) -> Iterable[Range]:
    """Takes an inclusive end for an exclusive one, so the last character of each value stays."""
    return [(span.start, span.end - 1) for span in spans]


@fault("offsets")
def first_word_only(document: Document, spans: Spans) -> Iterable[Range]:
    """Masks the token that opens a value, and not those that continue it."""
    return [(span.start, span.start + len(span.text.split()[0])) for span in spans]


@fault("offsets")
def last_digits_kept(document: Document, spans: Spans) -> Iterable[Range]:
    """Leaves the last four characters of cards, accounts, phone numbers and national ids."""
    return [(each.start, each.end - (4 if each.label in _LONG_NUMBERS else 0)) for each in spans]


@fault("length")
def truncated_input(document: Document, spans: Spans) -> Iterable[Range]:
    """Reads only the first 1,000 characters of a document, and passes the rest through."""
    return [(span.start, min(span.end, LIMIT)) for span in spans]


@fault("length")
def chunk_borders(document: Document, spans: Spans) -> Iterable[Range]:
    """Reads chunks of 500 characters that do not overlap, and misses the values that they cut."""
    return _whole(span for span in spans if span.start // CHUNK == (span.end - 1) // CHUNK)


@fault("length")
def offsets_within_chunks(document: Document, spans: Spans) -> Iterable[Range]:
    """Reads chunks of 500 characters, and does not add a chunk's start to its offsets."""
    return [(span.start % CHUNK, span.start % CHUNK + len(span.text)) for span in spans]


@fault("restraint")
def every_number(document: Document, spans: Spans) -> Iterable[Range]:
    """Also masks every number of four or more digits."""
    return [*_whole(spans), *(found.span() for found in re.finditer(r"\d{4,}", document.text))]


@fault("restraint")
def names_as_substrings(document: Document, spans: Spans) -> Iterator[Range]:
    """Replaces a name wherever its letters occur, in any letter case and inside other words."""
    yield from _whole(spans)
    for name in {span.text for span in spans if span.label == "person_name"}:
        yield from (found.span() for found in re.finditer(re.escape(name), document.text, re.I))


@fault("restraint")
def whole_lines(document: Document, spans: Spans) -> Iterable[Range]:
    """Drops each line that holds a value."""
    text = f"{document.text}\n"
    return [(_line_start(text, span.start), text.index("\n", span.end)) for span in spans]


for _name in "truncated_input", "chunk_borders", "offsets_within_chunks":
    FAULTS[_name] = replace(FAULTS[_name], has_limit=True)
