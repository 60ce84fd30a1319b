"""Noticing a repeat among millions of names, in little memory."""

from array import array
from collections.abc import Iterable
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO

NAMES_IN_MEMORY = 250_000
_BUCKETS = 64


class Repeats(ExitStack):
    """Keeps each name's hash, on disk once there are many. Use it in a `with` block."""

    def __init__(self) -> None:
        super().__init__()
        self._buckets = [array("q") for _ in range(_BUCKETS)]
        self._files: list[IO[bytes]] = []

    def add(self, names: Iterable[str]) -> None:
        buckets = self._buckets
        for hashed in map(hash, names):
            buckets[hashed % _BUCKETS].append(hashed)
        if sum(map(len, buckets)) > NAMES_IN_MEMORY:
            self._files = self._files or [self.enter_context(TemporaryFile()) for _ in buckets]  # noqa: SIM115
            for bucket, file in zip(buckets, self._files, strict=True):
                bucket.tofile(file)
                del bucket[:]

    def suspected(self) -> bool:
        """False proves that no name was added twice. Very rarely, two names share a hash."""
        for position, bucket in enumerate(self._buckets):
            hashes = bucket[:]
            if self._files:
                self._files[position].seek(0)
                hashes.frombytes(self._files[position].read())
            if len(set(hashes)) < len(hashes):
                return True
        return False
