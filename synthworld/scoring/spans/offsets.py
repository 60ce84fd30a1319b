"""Offsets in code points, in UTF-16 units or in bytes of UTF-8."""

import re
from collections.abc import Callable
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator

from synthworld.core.errors import unknown

_Unit = Literal["code-points", "utf-16", "bytes"]
UNITS: tuple[str, ...] = get_args(_Unit)
CODE_POINTS = UNITS[0]

_SPELLINGS = {"codepoints": "code-points", "utf16": "utf-16", "utf8": "bytes", "bytes": "bytes"}
_ENCODINGS = {"utf-16": ("utf-16-le", 2), "bytes": ("utf-8", 1)}


def _spelled(name: object) -> object:
    return _SPELLINGS.get(re.sub(r"[\W_]", "", str(name).lower()), name)


Unit = Annotated[_Unit, BeforeValidator(_spelled)]


def unit_named(name: str | None) -> str:
    unit = str(_spelled(name or CODE_POINTS))
    if unit not in UNITS:
        raise unknown("unit of offsets", unit, UNITS)
    return unit


def length_in(unit: str, text: str) -> int:
    if unit == CODE_POINTS:
        return len(text)
    encoding, width = _ENCODINGS[unit]
    return len(text.encode(encoding)) // width


def to_code_points(unit: str, text: str) -> Callable[[int], int]:
    """An offset inside a character moves to its start. One past the end stays past the end."""
    length = length_in(unit, text)
    if length == len(text):
        return int
    table = [at for at, character in enumerate(text) for _ in range(length_in(unit, character))]
    return lambda offset: table[offset] if offset < length else len(text) + offset - length


def is_misfit(text: str, start: int, end: int) -> bool:
    """Whether a span leaves the text, cuts a word, or has a space at one end. Few true ones do."""
    if not start < end <= len(text):
        return True
    if text[start].isspace() or text[end - 1].isspace():
        return True
    cuts_first = start > 0 and text[start - 1 : start + 1].isalnum()
    return cuts_first or (end < len(text) and text[end - 1 : end + 1].isalnum())
