"""Stretches of a large text file, which one process marks out and others read."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import TypeVar

import msgspec

T = TypeVar("T")

_BUFFER = 1 << 18


@dataclass(frozen=True)
class Lines:
    """The whole lines between two byte offsets of a file."""

    path: Path
    start: int
    stop: int

    @classmethod
    def of(cls, path: Path) -> "Lines":
        return cls(path, 0, path.stat().st_size)

    def read(self) -> bytes:
        with self.path.open("rb") as file:
            file.seek(self.start)
            return file.read(self.stop - self.start)

    def records(self, record: type[T]) -> list[T]:
        """One a line. Raises ValueError or RecursionError for a line that is none."""
        return list(map(msgspec.json.Decoder(record).decode, BytesIO(self.read())))

    def blocks(self) -> Iterator[tuple[int, bytes]]:
        """Many lines at a time, with the offset of the first."""
        with self.path.open("rb") as file:
            offset = file.seek(self.start)
            while block := (file.read(_BUFFER) + file.readline())[: self.stop - offset]:
                yield offset, block
                offset += len(block)

    def count(self) -> int:
        return sum(len(BytesIO(block).readlines()) for _, block in self.blocks())

    def find(self, text: bytes) -> "Lines":
        """The first line that holds this text. Raises ValueError if none does."""
        for offset, block in self.blocks():
            if (found := block.find(text)) >= 0:
                start = block.rfind(b"\n", 0, found) + 1
                stop = block.find(b"\n", found) + 1 or len(block)
                return Lines(self.path, offset + start, offset + stop)
        raise ValueError(f"no line holds {text!r}")


class Cutter:
    """Takes pieces off the start of some lines. With the `rest`, they are always all the lines."""

    def __init__(self, lines: Lines) -> None:
        self.rest = lines

    def up_to(self, offset: int) -> Lines:
        """Raises ValueError for an offset outside the rest."""
        rest = self.rest
        if not rest.start <= offset <= rest.stop:
            raise ValueError("the offsets are out of order")
        self.rest = Lines(rest.path, offset, rest.stop)
        return Lines(rest.path, rest.start, offset)

    def take(self, count: int) -> Lines:
        """So many lines, or as many as are left."""
        with self.rest.path.open("rb", _BUFFER) as file:
            file.seek(self.rest.start)
            deque(islice(file, count), maxlen=0)
            return self.up_to(min(file.tell(), self.rest.stop))
