"""A scenario's file with its action ids left on disk, since there may be millions."""

import secrets
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from synthworld.agentic.records import Scenario, Some
from synthworld.core.lines import Cutter, Lines


class ScenarioLines(NamedTuple):
    heading: Scenario
    """It lists no action."""
    ids: Lines

    @classmethod
    def of(cls, path: Path) -> "ScenarioLines":
        """Raises ValueError unless the list's brackets end and start a line, as we write them."""
        file = Cutter(Lines.of(path))
        before = file.up_to(file.rest.find(b'"action_event_ids": [\n').stop)
        ids = file.up_to(file.rest.find(b"  ]").start)
        marker = secrets.token_hex()  # so that only the lines that were cut out can be the list
        text = before.read() + f'"{marker}"'.encode() + file.rest.read()
        heading = msgspec.json.decode(text, type=Scenario)
        if heading.action_event_ids != (marker,):
            raise ValueError("the actions are listed elsewhere")
        return cls(replace(heading, action_event_ids=()), ids)

    def ids_in(self, piece: Lines) -> tuple[str, ...]:
        """Raises ValueError unless this piece of `ids` holds whole items of the list."""
        text = piece.read()
        if piece.stop < self.ids.stop:
            if not text.endswith(b",\n"):
                raise ValueError("a comma is missing")
            text = text.removesuffix(b",\n")
        ids: tuple[str, ...] = msgspec.json.decode(b"[%b]" % text, type=Some)
        return ids
