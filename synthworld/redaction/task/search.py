"""Looking for a value among some words of a redacted text, wherever they stand."""

import re
from collections.abc import Sequence

from synthworld.redaction.records import Span
from synthworld.redaction.task.alignment import MIN_GLUED
from synthworld.redaction.task.outcome import Range
from synthworld.redaction.task.tokens import Tokens, folded

MIN_WORD = 3
"""The letters of a word that identifies by itself."""
MIN_NUMBER = 4
"""Likewise the digits of a number."""


class Words:
    """The tokens at some `places`, which are in order."""

    def __init__(self, tokens: Tokens, places: Sequence[int]) -> None:
        self._keys = {tokens.keys[at] for at in places}
        self._written = {tokens.written[at] for at in places}
        steps = zip(places, [0, *places], strict=False)
        self._joined = "".join(
            tokens.keys[at] if at - before <= 2 else f" {tokens.keys[at]}" for at, before in steps
        )
        """Without what separates neighbours, which is at most one sign."""

    def have_all_of(self, span: Span) -> bool:
        """Whether all that identifies is there in a row, however it is spaced."""
        parts = _parts(span)
        whole = "".join(parts)
        if len(whole) < MIN_GLUED or (len(parts) == 1 and whole.isalpha()):
            return len(whole) >= MIN_WORD and whole in self._keys
        return whole in self._joined

    def found_of(self, span: Span) -> list[Range]:
        """All of a value, a word of a name, or a long part of another direct identifier."""
        parts = _parts(span)
        if len(span.text) < MIN_WORD:  # in other letter case, it could be a piece of anything
            return list(span.parts) if span.text in self._written else []
        if self.have_all_of(span) or self._keys.issuperset(parts):
            return list(span.parts)
        shortest = MIN_WORD if span.label == "person_name" else MIN_GLUED
        there = (span.direct and len(part) >= shortest and part in self._keys for part in parts)
        return [place for place, is_there in zip(span.parts, there, strict=True) if is_there]


def _parts(span: Span) -> list[str]:
    return [folded(span.text[start - span.start : end - span.start]) for start, end in span.parts]


def is_untouched(value: str, text: str, output: str) -> bool:
    """Whether the output has the very value as often as the text. An age may do so by chance."""
    if value not in output or (value.isdigit() and len(value) < MIN_NUMBER):
        return False
    beside = r"\S" if len(value) < MIN_WORD else r"[^\W_]"  # two letters occur inside any code
    alone = re.compile(rf"(?<!{beside}){re.escape(value)}(?!{beside})")
    return len(alone.findall(output)) >= len(alone.findall(text)) > 0
