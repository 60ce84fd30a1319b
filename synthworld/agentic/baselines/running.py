"""Running a class of our own on a world, in parts where the world has them."""

from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from synthworld.agentic.files.cutting import NotInParts, Part
from synthworld.agentic.files.loading import is_in_lines
from synthworld.agentic.files.parts import map_parts
from synthworld.agentic.questions import QUESTIONS, rows_of
from synthworld.agentic.world import World
from synthworld.core.canonical import json_lines
from synthworld.core.gc_pause import uncollected
from synthworld.core.package import Tree
from synthworld.core.system import Options, System
from synthworld.engines.driver import Start


def baseline(start: Start) -> System:
    """The class is started for each part, so what it learns must stay within an organisation.

    It must make no reference cycles, since the collector is paused.
    """

    @uncollected()
    def run(public: Tree, out: BinaryIO, options: Options) -> None:
        try:
            out.writelines(_in_parts(start, public))
        except NotInParts:
            out.seek(0)
            out.truncate()
            QUESTIONS.baseline(start)(public, out, options)

    return run


def _in_parts(start: Start, public: Tree) -> Iterator[bytes]:
    if not is_in_lines(public):
        raise NotInParts
    return map_parts(partial(_lines, start), "Replaying", public)


def _lines(start: Start, world: World, part: Part) -> bytes:
    return json_lines(rows_of(world, QUESTIONS.trusting(start)))
