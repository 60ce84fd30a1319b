"""Canonical bytes and digests."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec
from pydantic import BaseModel

THREADED_BYTES = 1 << 25


def _fields(value: object) -> object:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    raise TypeError(f"{type(value).__name__} has no JSON form")


_sorted = msgspec.json.Encoder(order="sorted", enc_hook=_fields)
_declared = msgspec.json.Encoder(enc_hook=_fields)


def canonical(value: object) -> bytes:
    """Compact UTF-8 JSON with sorted keys and one final newline."""
    return _sorted.encode(value) + b"\n"


def indented(value: object, *, sort: bool = False) -> bytes:
    """JSON for people: indented by two, keys in declared order unless sorted."""
    return msgspec.json.format((_sorted if sort else _declared).encode(value), indent=2) + b"\n"


def json_lines(rows: Iterable[object]) -> bytes:
    """One compact row a line, keys in declared order."""
    return _declared.encode_lines(rows)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_sha256(paths: Iterable[Path]) -> dict[Path, str]:
    """Large files are hashed side by side, in threads."""
    sizes = {path: path.stat().st_size for path in paths}
    if sum(sizes.values()) < THREADED_BYTES:
        return {path: file_sha256(path) for path in sizes}
    from concurrent.futures import ThreadPoolExecutor

    largest_first = sorted(sizes, key=sizes.__getitem__, reverse=True)
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return dict(zip(largest_first, threads.map(file_sha256, largest_first), strict=True))


def set_digest(files: Mapping[str, str]) -> str:
    """One digest for many files, given each relative path's SHA-256."""
    return sha256(
        b"".join(path.encode() + b"\0" + bytes.fromhex(files[path]) for path in sorted(files))
    )
