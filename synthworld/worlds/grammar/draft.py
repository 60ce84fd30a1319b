"""A text while it is being written."""

from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import Any, Generic, TypeVar

from synthworld.core.draws import Draws

M = TypeVar("M")

Node = str | Callable[[Any], None]
"""Text as it stands, or a function that writes to a draft."""
Template = tuple[Node, ...]


class Draft(Generic[M]):
    """Pieces of text, some with a mark. Offsets are counted last, so a piece may change."""

    def __init__(self, draws: Draws) -> None:
        self.draws = draws
        self.word = draws.word
        self.pieces: list[str] = []
        self.marks: list[tuple[int, M]] = []
        self.unused: dict[str, list[tuple[Template, ...]]] = {}
        """Of each rule, the wordings that this text has not had yet."""
        self.chosen: dict[str, tuple[Template, ...]] = {}
        """Of each rule with several parts, the wording that this text follows."""

    def write(self, template: Template) -> None:
        append = self.pieces.append
        for node in template:
            if isinstance(node, str):
                append(node)
            else:
                node(self)

    def write_marked(self, text: str, mark: M) -> None:
        self.marks.append((len(self.pieces), mark))
        self.pieces.append(text)

    def spell(self, template: Template) -> str:
        """What a template gives, without adding it to the text."""
        so_far = self.pieces, self.marks
        self.pieces, self.marks = [], []
        self.write(template)
        text = "".join(self.pieces)
        self.pieces, self.marks = so_far
        return text

    def write_changed(self, template: Template, change: Callable[[str], str]) -> None:
        """Changes each piece by itself, so that the marks stay on theirs."""
        first = len(self.pieces)
        self.write(template)
        self.pieces[first:] = map(change, self.pieces[first:])

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    def marked(self) -> Iterator[tuple[int, str, M]]:
        """The start, text and mark of each marked piece, in order."""
        starts = list(accumulate(map(len, self.pieces), initial=0))
        return ((starts[at], self.pieces[at], mark) for at, mark in self.marks)
