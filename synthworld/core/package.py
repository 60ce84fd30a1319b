"""Reading a package: `public/` and `evaluator/`, each checked against its manifest."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from operator import length_hint
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from synthworld.core.canonical import file_sha256, files_sha256, set_digest
from synthworld.core.errors import SynthWorldError
from synthworld.core.inputs import listed, read_json, validated
from synthworld.core.lines import Lines
from synthworld.core.manifest import (
    CHECKSUMS,
    MANIFEST,
    Manifest,
    Origin,
    Visibility,
    tree_digest,
)
from synthworld.core.outputs import is_litter

T = TypeVar("T")

RESTORE = "restore the package from its source, or generate it again"
_CRLF = (
    "turn off line-ending conversion for it (`* -text` in .gitattributes) and check it out again"
)


@dataclass(frozen=True)
class Rows(Generic[T]):
    """A JSON lines file of records, read from disk each time it is iterated."""

    path: Path
    record: type[T]

    def __iter__(self) -> Iterator[T]:
        decode = msgspec.json.Decoder(self.record).decode
        with self.path.open("rb", 1 << 20) as file:
            for number, line in enumerate(file, 1):
                try:
                    yield decode(line)
                except (ValueError, RecursionError) as error:
                    raise SynthWorldError(str(error), self.path, RESTORE, line=number) from None


def row_count(rows: Iterable[object]) -> int:
    """Of a collection, or of a file's rows, which are not decoded for this. Otherwise 0."""
    return Lines.of(rows.path).count() if isinstance(rows, Rows) else length_hint(rows)


@dataclass(frozen=True)
class Tree:
    """One side of a package. `manifest` is None for other files that a task has opened."""

    path: Path
    files: Mapping[str, Path]
    digest: str
    manifest: Manifest | None = None
    adopted_by: str | None = None
    """The family that opened files which name none."""
    workers: int = field(default=1, compare=False)
    """How many processes a family may use to work on it. They never change a result."""
    _kept: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __getstate__(self) -> dict[str, Any]:
        """What is kept stays in this process."""
        return vars(self) | {"_kept": {}}

    @property
    def origin(self) -> Origin | None:
        return self.manifest.origin if self.manifest else None

    def with_workers(self, workers: int) -> "Tree":
        return self if workers == self.workers else replace(self, workers=workers)

    def file(self, name: str) -> Path:
        if name not in self.files:
            raise SynthWorldError(f"has no {name}", self.path, RESTORE)
        return self.files[name]

    def read(self, name: str, record: type[T]) -> T:
        """A JSON file as a record."""
        path = self.file(name)
        try:
            return msgspec.json.decode(path.read_bytes(), type=record)
        except (ValueError, RecursionError) as error:
            raise SynthWorldError(str(error), path, RESTORE) from None

    def rows(self, name: str, record: type[T]) -> Iterable[T]:
        return Rows(self.file(name), record)

    def kept(self, read: Callable[["Tree"], T]) -> T:
        """What `read` gives, read once for as long as the tree is open. Never change it."""
        if read not in self._kept:
            self._kept[read] = read(self)
        found: T = self._kept[read]
        return found


@dataclass(frozen=True)
class Package:
    """Both sides of a benchmark, and the names of the checks that it has passed."""

    public: Tree
    evaluator: Tree
    checks: tuple[str, ...] = field(default=())

    def tree(self, visibility: Visibility) -> Tree:
        return self.public if visibility == "public" else self.evaluator

    def kept(self, read: Callable[["Package"], T]) -> T:
        """As `Tree.kept`, for what is read from both trees."""
        kept = self.evaluator._kept
        if read not in kept or kept[read][0] is not self.public:
            kept[read] = self.public, read(self)
        found: T = kept[read][1]
        return found

    def afresh(self, workers: int) -> "Package":
        """The same package with nothing kept, and with these `workers`."""
        public, evaluator = (
            replace(tree, workers=workers) for tree in (self.public, self.evaluator)
        )
        return replace(self, public=public, evaluator=evaluator)

    @property
    def of_peer(self) -> bool:
        """Whether it is in the files of SynthWorld 0.18, which say nothing of their origin."""
        return self.public.origin is None

    @property
    def checksums(self) -> tuple[tuple[str, str], ...]:
        return ("public", self.public.digest), ("evaluator", self.evaluator.digest)


def open_public(path: Path) -> Tree:
    """Opens a public tree, given it or its parent. Never lists or opens `evaluator/`."""
    return open_tree(path / "public" if (path / "public").is_dir() else path, "public")


def open_package(root: Path, public: Tree | None = None) -> Package:
    """Opens both trees of a root that holds nothing else. Its `public` one may be open already."""
    remedy = "give the folder that holds public/ and evaluator/"
    if not root.is_dir():
        raise SynthWorldError("is not a folder", root, remedy)
    _refuse_peer_trees(*root.glob("*/public"))
    names = {entry.name for entry in root.iterdir() if not is_litter(entry.name)}
    wanted = {"public", "evaluator"}
    wrong = [f"has no {name}/" for name in sorted(wanted - names)]
    if names == {"public"}:
        remedy = "this needs the answers; `verify --public-only` checks public/ alone"
    if root.name in wanted and not names & wanted:
        remedy = f"give the folder above it, {root.parent}"
    if wrong:
        raise SynthWorldError(listed(wrong), root, remedy)
    if strays := [f"{name} does not belong in a package" for name in sorted(names - wanted)]:
        raise SynthWorldError(listed(strays), root, "move or delete it")
    return _bound(public or open_tree(root / "public", "public"), root / "evaluator")


def open_trees(public_path: Path, evaluator_path: Path) -> Package:
    return _bound(open_tree(public_path, "public"), evaluator_path)


def _bound(public: Tree, evaluator_path: Path) -> Package:
    evaluator = open_tree(evaluator_path, "evaluator")
    assert evaluator.manifest is not None
    bound = evaluator.manifest.public_artifact_set_sha256 == public.digest
    if not bound or public.origin != evaluator.origin:
        raise SynthWorldError(
            f"belongs to another public tree than {public.path}",
            evaluator_path,
            "use the two trees that were generated together",
        )
    return Package(public, evaluator, ("inventory", "digests", "binding"))


def open_tree(path: Path, visibility: Visibility) -> Tree:
    """Checks that a folder holds exactly the files that its manifest lists."""
    _refuse_peer_trees(path)
    own = path / (CHECKSUMS if (path / CHECKSUMS).is_file() else MANIFEST)
    if not own.is_file():
        _refuse_peer_trees(*path.glob("*/public"))
        remedy = f"give the {visibility}/ folder of a benchmark package"
        raise SynthWorldError(f"has no {MANIFEST}", path, remedy)
    manifest = validated(Manifest, read_json(own), own)
    if manifest.visibility != visibility:
        cause = f"is the {manifest.visibility} tree, not the {visibility} one"
        raise SynthWorldError(cause, path, f"give the package's {visibility}/ folder")
    expected = {artifact.path: artifact.sha256 for artifact in manifest.artifacts}
    if set_digest(expected) != manifest.artifact_set_sha256:
        raise SynthWorldError("does not match its own digest", own, RESTORE)
    _check_inventory(path, {*expected, own.name})
    files = {name: path / name for name in expected}
    digests = files_sha256(files.values())
    for artifact in manifest.artifacts:
        file = path / artifact.path
        sized = artifact.byte_size in (None, file.stat().st_size)
        if not sized or digests[file] != artifact.sha256:
            raise altered(file)
    return Tree(path, files, tree_digest(manifest, file_sha256(own)), manifest)


def _refuse_peer_trees(*trees: Path) -> None:
    """Some manifests of SynthWorld 0.18 give each file a `digest` object. Only tasks open those."""
    for tree in sorted(trees):
        manifest = tree / MANIFEST
        if manifest.is_file() and b'"digest":{"algorithm"' in manifest.read_bytes():
            cause = "is in a layout of SynthWorld 0.18 that this command cannot use"
            remedy = (
                "`validate` and `evaluate` take its benchmarks whole, as --benchmark-root; "
                "for the rest, `synthworld build` a package from your own config"
            )
            raise SynthWorldError(cause, tree, remedy)


def _check_inventory(path: Path, expected: set[str]) -> None:
    """A link counts as its target, whose digest is checked like any file's."""
    folders = {parent.as_posix() for name in expected for parent in Path(name).parents}
    found, wrong, waiting = set(), [], [path]
    while waiting:
        for entry in sorted(os.scandir(waiting.pop()), key=lambda entry: entry.name):
            name = Path(entry).relative_to(path).as_posix()
            found.add(name)
            if name in folders and entry.is_dir():
                waiting.append(Path(entry))
            elif name not in expected and not is_litter(entry.name):
                wrong.append(f"{name} is not in the manifest")
            elif name in expected and not Path(entry).is_file():
                wrong.append(f"{name} is not a file, nor a link to one")
    wrong += [f"{name} is missing" for name in sorted(expected - found)]
    if wrong:
        raise SynthWorldError(listed(wrong), path, f"move or delete other files, or {RESTORE}")


def altered(file: Path) -> SynthWorldError:
    """The error for a file whose digest is wrong."""
    with file.open("rb") as opened:
        if opened.readline().endswith(b"\r\n"):
            return SynthWorldError("has had its line endings rewritten to CRLF", file, _CRLF)
    return SynthWorldError("was altered or cut short: its digest differs", file, RESTORE)
