"""A submission that is one JSON document, written and read a few rows at a time."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec

from synthworld.core import inputs
from synthworld.core.canonical import canonical

LARGE_BYTES = 1 << 20
"""A smaller value is parsed whole."""
_ROWS_AT_A_TIME = 500

Parse = Callable[[bytes], Any]


class Listed:
    """Stands for a list in a document. Its items are made as they are asked for, and only once."""

    def __init__(self, items: Iterable[Any]) -> None:
        self._items = items

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)


def encoded(row: object) -> msgspec.Raw:
    """Stands for a row in a document, in less memory than a dict."""
    return msgspec.Raw(canonical(row)[:-1])


def pieces(value: object) -> Iterator[bytes]:
    """`canonical(value)` without its newline. It, or a value in its objects, may be `Listed`."""
    if isinstance(value, Listed):
        yield b"["
        for at, item in enumerate(value):
            yield (b"," if at else b"") + canonical(item)[:-1]
        yield b"]"
    elif isinstance(value, dict) and any(isinstance(each, Listed) for each in value.values()):
        for at, key in enumerate(sorted(value)):
            yield (b"," if at else b"{") + canonical(key)[:-1] + b":"
            yield from pieces(value[key])
        yield b"}"
    else:
        yield canonical(value)[:-1]


def read_document(path: Path, parse: Parse, *, nested: bool = False) -> Any:
    """As `inputs.read_json`, with each large list as `Listed`. So are those in its items, if
    `nested`. Whatever is unusual or wrong is left to `read_json`, which names the line.
    """
    if LARGE_BYTES < path.stat().st_size <= inputs.MAX_DOCUMENT_BYTES:
        text = path.read_bytes().removeprefix(codecs.BOM_UTF8)
        with suppress(ValueError, RecursionError):
            return _Outliner(text, parse, nested).value(msgspec.json.decode(text, type=msgspec.Raw))
        del text
    return inputs.read_json(path, parse)


class _Outliner:
    """Goes through a text in order. It raises ValueError for all that `parse` would refuse."""

    def __init__(self, text: bytes, parse: Parse, nested: bool) -> None:
        self._text, self._parse, self._nested = text, parse, nested
        self._done = 0

    def value(self, raw: Any) -> Any:
        opening = bytes(memoryview(raw)[:1])
        if len(raw) <= LARGE_BYTES or opening not in (b"[", b"{"):
            return self._parse(bytes(raw))
        return self._list(raw) if opening == b"[" else self._object(raw)

    def _list(self, raw: Any) -> Any:
        items = msgspec.json.decode(raw, type=list[msgspec.Raw])
        if self._nested and max(map(len, items), default=0) > LARGE_BYTES:
            return list(map(self.value, items))
        for batch in _batches(items):
            inputs.parse_json(batch)
        return Listed(chain.from_iterable(map(self._parse, _batches(items))))

    def _object(self, raw: Any) -> Any:
        """Parses its text without the large values, since msgspec passes over a repeated key."""
        at = self._text.index(raw, self._done)
        end, rest, large = at + len(raw), [], {}
        for key, each in msgspec.json.decode(raw, type=dict[str, msgspec.Raw]).items():
            if len(each) > LARGE_BYTES:
                self._done = start = self._text.index(each, at, end)
                large[key] = self.value(each)
                rest.append(self._text[at:start])
                at = start + len(each)
        self._done = end
        return self._parse(b"[]".join([*rest, self._text[at:end]])) | large


def _batches(items: Iterable[Any]) -> Iterator[bytes]:
    remaining = iter(items)
    while batch := b",".join(islice(remaining, _ROWS_AT_A_TIME)):
        yield b"[%b]" % batch
