"""What the adapters share: a fresh folder, a library beside us, and vectors without a model."""

import re
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from importlib.metadata import version
from math import sqrt
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zlib import crc32

from synthworld.core.errors import SynthWorldError
from synthworld.core.system import About, Options, System
from synthworld.memory.questions import QUESTIONS

Embed = Callable[[str], Sequence[float]]

_DIMENSIONS = 512


def word_counts(text: str) -> list[float]:
    """A vector of the text's words, each hashed to a place."""
    places = {crc32(word.encode()) % _DIMENSIONS for word in re.findall(r"\w+", text.lower())}
    vector = [0.0] * _DIMENSIONS
    for place in places:
        vector[place] = 1 / sqrt(len(places))
    return vector


class LocalStore:
    """A store in a temporary folder. With `search_disk`, that is also its data folder."""

    distribution = ""
    about = About()

    def __init__(self, search_disk: bool = False) -> None:
        self._temporary = TemporaryDirectory(prefix="synthworld-memory-")
        self.folder, self._search_disk = Path(self._temporary.name), search_disk

    @property
    def version(self) -> str:
        return f"{self.distribution} {version(self.distribution)}"

    def library(self, module: str) -> Any:
        try:
            return import_module(module)
        except ModuleNotFoundError as error:
            cause = f"{module} cannot be imported: {error}"
            is_whole = module.startswith(error.name or "")  # else it lacks an undeclared need
            missing = self.distribution if is_whole else error.name
            raise SynthWorldError(cause, remedy=f"pip install {missing}") from None

    def data_folder(self) -> Path | None:
        return self.folder if self._search_disk else None

    def clean_up(self) -> None:
        self._temporary.cleanup()


def as_adapter(start: Callable[[], LocalStore]) -> System:
    def opening(options: Options) -> Iterator[LocalStore]:
        store = start()
        store.about = About(store.version)
        yield store

    return QUESTIONS.adapter(opening)
