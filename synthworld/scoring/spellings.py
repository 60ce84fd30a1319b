"""Undoing what tools do to a submission's values: marks for "no value", and UUIDs in capitals."""

import re
from collections.abc import Container
from functools import cached_property
from math import isnan
from typing import Any
from uuid import UUID

import jiter
import msgspec

from synthworld.core.inputs import MAX_LINE_BYTES
from synthworld.core.package import Tree

NO_VALUE = frozenset({"", "NA", "N/A", "#N/A", "<NA>", "NaN", "None", "NULL", "\\N"})
"""As Go, R, Excel, pandas and databases write it."""

_UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_EMPTY_TEXT = re.compile(b'""')  # twice as fast as `in`
_CAPITALS = b"ABCDEFN"
"""A UUID in capitals has one of these letters, and so has each of `NO_VALUE` that is not empty."""
_encode = msgspec.json.Encoder(enc_hook=str).encode


class Spellings:
    """A `required` field keeps its mark for "no value", so that its refusal can name the mark."""

    def __init__(
        self, public: Tree, required: Container[str], may_be_empty: Container[str] = ()
    ) -> None:
        self._public, self._required, self._may_be_empty = public, required, may_be_empty

    def parse(self, text: bytes) -> Any:
        """JSON, with UUIDs as the benchmark spells them, and without fields that have no value."""
        shared: Any = "all" if len(text) > MAX_LINE_BYTES else "keys"  # which strings to keep once
        value = jiter.from_json(text, catch_duplicate_keys=True, cache_mode=shared)
        needs_change = any(map(text.__contains__, _CAPITALS)) or _EMPTY_TEXT.search(text)
        return self._plain(value) if needs_change else value

    def of_cells(self, row: dict[str, Any]) -> Any:
        """A table's row likewise. By way of JSON, a UUID becomes text and NaN becomes null."""
        try:
            return self.parse(_encode(row))
        except (TypeError, ValueError):  # no field takes what JSON cannot hold, so it is refused
            return row

    def _plain(self, value: Any) -> Any:
        if isinstance(value, str):
            return value if value.islower() else _UUID.sub(self._respelled, value)
        if isinstance(value, dict):
            return {
                name: self._plain(each)
                for name, each in value.items()
                if name in self._required
                or not is_no_value(each)
                or (each == "" and name in self._may_be_empty)
            }
        return list(map(self._plain, value)) if isinstance(value, list) else value

    def _respelled(self, found: re.Match[str]) -> str:
        lower = found[0].lower()
        return found[0] if found[0] == lower or found[0] in self._own_capitals else lower

    @cached_property
    def _own_capitals(self) -> set[str]:
        """Our UUIDs are in lower case, but a user's own world may have others."""
        found = set()
        for path in self._public.files.values():
            with path.open(encoding="utf-8", errors="replace") as lines:
                found |= {id for line in lines for id in _UUID.findall(line) if id != id.lower()}
        return found


def is_no_value(value: object) -> bool:
    if isinstance(value, str):
        return value in NO_VALUE
    return isinstance(value, float) and isnan(value)


def plain_id(written: str) -> str:
    """An id without padding or capitals and, if it is a UUID, in the usual form."""
    written = written.strip().lower()
    try:
        return str(UUID(written))
    except ValueError:
        return written
