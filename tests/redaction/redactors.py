"""Small documents with their spans, and ways of masking them."""

import base64
import hashlib
import random
import re
import string
import uuid

from synthworld.redaction.labels import DIRECT
from synthworld.redaction.parts import identifying_parts
from synthworld.redaction.records import Span
from synthworld.redaction.task.outcome import other_words
from synthworld.redaction.task.rewritten import after_rewriting


def parsed(marked):
    """The text and spans of "Ask {Will} on {phone:555-0100}". The default label is a name."""
    text, spans = "", []
    for plain, label, value in re.findall(r"([^{]*)(?:\{(?:([a-z_]+):)?([^}]+)\})?", marked):
        text += plain
        if value:
            label, start = label or "person_name", len(text)
            text += value
            about = {"label": label, "person_id": value, "direct": label in DIRECT, "text": value}
            parts = identifying_parts(label, value, start)
            spans.append(Span(document_id="d", start=start, end=len(text), parts=parts, **about))
    return text, spans


def judged(text, spans, output):
    """The positions of the values that leak, and the words that are lost."""
    outcome = after_rewriting(text, spans, other_words(text, spans), output)
    return sorted(outcome.leaks), [text[start:end] for start, end in outcome.lost]


def replaced(text, spans, style):
    for span in reversed(spans):
        text = text[: span.start] + style(span) + text[span.end :]
    return text


def digest(span):
    return hashlib.sha256(span.text.encode())


def same_shape(span):
    """Every letter and digit becomes another one."""
    draws = random.Random(span.text)

    def other(found):
        pool = string.digits if found[0].isdigit() else "bcdfghjklmnpqrstvwz"
        drawn = draws.choice(pool.replace(found[0].lower(), ""))
        return drawn.upper() if found[0].isupper() else drawn

    return re.sub(r"[^\W_]", other, span.text)


STYLES = {
    "placeholder": lambda span: f"[{span.label.upper()}]",
    "tag": lambda span: f"<{span.label}>",
    "numbered": lambda span: f"[{span.label.upper()}_{span.start % 13}]",
    "bare": lambda span: "REDACTED",
    "counted": lambda span: f"Person {span.start % 9}",
    "foreign": lambda span: "[GESCHWÄRZT]",
    "asterisks": lambda span: "*" * len(span.text),
    "crosses": lambda span: re.sub(r"[^\W_]", "X", span.text),
    "blocks": lambda span: "███",
    "blanks": lambda span: " " * len(span.text),
    "deletion": lambda span: "",
    "hash": lambda span: digest(span).hexdigest(),
    "short hash": lambda span: digest(span).hexdigest()[:8],
    "uuid": lambda span: str(uuid.UUID(bytes=digest(span).digest()[:16])),
    "cipher": lambda span: base64.b64encode(digest(span).digest()).decode(),
    "same shape": same_shape,
}
