"""Where the assets keep their files: a folder for each benchmark under one output folder.

OUTPUT/PARTITION/package/            an ordinary root, with public/ and evaluator/
OUTPUT/PARTITION/public-output/      whatever follows from public/ alone
OUTPUT/PARTITION/evaluator-output/   whatever needs the answers
"""

import re
from functools import cached_property
from pathlib import Path
from typing import Any

import dagster as dg
from pydantic import PrivateAttr

from synthworld import api, registry
from synthworld.core.canonical import canonical
from synthworld.core.errors import SynthWorldError
from synthworld.core.family import Family
from synthworld.core.inputs import read_json
from synthworld.core.outputs import replace_file
from synthworld.core.package import Package, Tree, open_package, open_tree

INBOX, NOTES = "inbox", ".notes"


class Folder:
    """OUTPUT/PARTITION/SIDE-output, with the notes that one step leaves there for the next."""

    def __init__(self, output: str, partition: str, side: str) -> None:
        if not re.fullmatch(r"\w[\w.-]*", partition):
            raise SynthWorldError(f"{partition!r} cannot name a benchmark's folder")
        self.partition, self.benchmark = partition, Path(output, partition)
        self.path = self.benchmark / f"{side}-output"
        self._notes = Path(output, NOTES, partition, side)
        self.kept: dict[str, Any] = {}
        """By name, what this run's steps have stored or read. A stored file is never replaced."""

    def remember(self, name: str, value: object) -> None:
        """Keeps what later steps need and is no output, such as a path on this machine."""
        replace_file(self._notes / f"{name}.json", canonical(value))

    def recall(self, name: str) -> Any:
        note = self._notes / f"{name}.json"
        return read_json(note) if note.exists() else None


class PublicFolder(Folder):
    """Opens the public tree and holds what is made from it. It has no way to the answers."""

    @cached_property
    def tree(self) -> Tree:
        return open_tree(self.benchmark / "package" / "public", "public")

    @property
    def family(self) -> Family:
        return registry.family_of(self.tree)


class EvaluatorFolder(Folder):
    """Opens the whole package and holds what is made from its answers."""

    def __init__(self, output: str, partition: str, workers: int) -> None:
        super().__init__(output, partition, "evaluator")
        self.package_root, self.workers = self.benchmark / "package", workers

    @cached_property
    def package(self) -> Package:
        """Checked for inventory, digests and binding."""
        return open_package(self.package_root)

    @cached_property
    def verified(self) -> Package:
        """Loaded completely, with its truth derived again."""
        return api.verify(self.package, workers=self.workers)


class PublicStore(dg.ConfigurableResource[Any]):
    """Each benchmark's public side. The steps of one run share what it has opened."""

    root: str
    _opened: dict[str, PublicFolder] = PrivateAttr(default_factory=dict)

    def folder(self, partition: str) -> PublicFolder:
        return self._opened.setdefault(partition, PublicFolder(self.root, partition, "public"))


class EvaluatorStore(dg.ConfigurableResource[Any]):
    """Each benchmark's answers. `workers` is how many processes a generator may use."""

    root: str
    workers: int = 1
    _opened: dict[str, EvaluatorFolder] = PrivateAttr(default_factory=dict)

    def folder(self, partition: str) -> EvaluatorFolder:
        folder = EvaluatorFolder(self.root, partition, self.workers)
        return self._opened.setdefault(partition, folder)
