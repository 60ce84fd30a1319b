"""A release's manifest: its packages, its tables, and the digest of every file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import StringConstraints, model_validator

from synthworld import api, registry
from synthworld.core.canonical import canonical, sha256
from synthworld.core.errors import SynthWorldError
from synthworld.core.inputs import listed, read_json, validated
from synthworld.core.manifest import Visibility
from synthworld.core.outputs import digests
from synthworld.core.package import open_tree, open_trees
from synthworld.core.records import Plain

from .goldens import Lock

MANIFEST = "manifest.json"
NAME = r"[A-Za-z0-9_][\w.+-]*"

Name = Annotated[str, StringConstraints(pattern=f"^{NAME}$")]
RelativePath = Annotated[str, StringConstraints(pattern=f"^{NAME}(/{NAME})*$")]
"""No part starts with a dot, so a manifest from the Hub cannot point outside a folder."""


class ReleasedPackage(Plain):
    """`evaluator_sha256` is null where the answers are left out."""

    name: Name
    family: str
    generator_version: str | None
    seed: int | None
    golden: bool
    public_sha256: str
    evaluator_sha256: str | None

    @property
    def folder(self) -> str:
        return f"packages/{self.name}"

    @property
    def is_for_learning(self) -> bool:
        """Whether it is a train or validation split, on which no score is reported."""
        return self.golden and self.name not in registry.family(self.family).test_goldens

    @property
    def sides(self) -> list[str]:
        return ["public", "evaluator"] if self.evaluator_sha256 else ["public"]


class ReleasedTable(Plain):
    """One split of one config. `rows_sha256` is of its records, whatever wrote the Parquet."""

    config: str
    split: str
    family: str
    table: str
    visibility: Visibility
    path: RelativePath
    rows: int
    rows_sha256: str


class Release(Plain):
    """`files` lists everything but the manifest itself."""

    format: Literal["synthworld-release"] = "synthworld-release"
    schema_version: Literal["1.0.0"] = "1.0.0"
    tag: Name
    packages: tuple[ReleasedPackage, ...]
    tables: tuple[ReleasedTable, ...]
    files: dict[RelativePath, str] = {}  # noqa: RUF012

    @property
    def identity(self) -> str:
        """Equal for two releases of the same data, whatever their cards and Parquet writers."""
        return sha256(canonical([self.packages, self.tables]))

    @property
    def licensed(self) -> bool:
        """Whether all of it is ours to license. A user's own benchmark is not."""
        return all(package.golden for package in self.packages)

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if len({package.name for package in self.packages}) < len(self.packages):
            raise ValueError("two packages have one name")
        return self


def read_manifest(path: Path) -> Release:
    return validated(Release, read_json(path), path)


def verify_release(folder: Path, lock: Lock) -> Release:
    """Checks a release folder's files against its manifest, and verifies each package."""
    remedy = "write it again with `synthworld export`"
    if not (folder / MANIFEST).is_file():
        raise SynthWorldError(f"has no {MANIFEST}, so it is no release", folder, remedy)
    release, found = read_manifest(folder / MANIFEST), digests(folder)
    wrong = [
        f"{name} is missing" if name not in found else f"{name} was altered"
        for name, digest in release.files.items()
        if found.get(name) != digest
    ]
    extra = sorted(found.keys() - {*release.files, MANIFEST})
    if wrong := wrong + [f"{name} is not in the manifest" for name in extra]:
        raise SynthWorldError(listed(wrong), folder, remedy)
    verify_packages(release, folder, lock)
    return release


def verify_packages(release: Release, folder: Path, lock: Lock) -> None:
    for package in release.packages:
        verify_released(package, [folder / package.folder / side for side in package.sides], lock)


def verify_released(entry: ReleasedPackage, trees: Sequence[Path], lock: Lock) -> None:
    """By digest and replay, which need no generator; and against the lock, if it is a golden.

    `trees` is the public one, alone or with the evaluator's.
    """
    if len(trees) == 1:
        found = [open_tree(trees[0], "public").digest]
    else:
        found = [digest for _, digest in api.verify(open_trees(*trees)).checksums]
    expected = {"the release's manifest": [entry.public_sha256, entry.evaluator_sha256]}
    if entry.golden and (frozen := lock.find(entry.name, entry.generator_version)):
        expected["the golden lock"] = [frozen.public_sha256, frozen.evaluator_sha256]
    for source, wanted in expected.items():
        if found != wanted[: len(found)]:
            raise SynthWorldError(f"is not the package that {source} names", entry.name)
