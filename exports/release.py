"""Writing a release folder: packages, Parquet tables, card, software, metadata and manifest."""

import re
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from synthworld import api, registry
from synthworld.core.canonical import canonical, indented, sha256
from synthworld.core.errors import SynthWorldError
from synthworld.core.inputs import validated
from synthworld.core.outputs import digests, new_directory
from synthworld.core.package import Package, Tree, open_package, open_public

from .card import DICTIONARY, baseline_scores, card, data_dictionary
from .croissant import croissant
from .goldens import Lock, reproduce, require_reproduced
from .leaks import require_independent
from .manifest import MANIFEST, Release, ReleasedPackage, ReleasedTable
from .tables import config_name, split_name, write_table
from .wheel import wheel, wheel_name


@dataclass(frozen=True)
class Contents:
    """A verified package on its way into a release. `evaluator` is None if it stays out."""

    name: str
    public: Tree
    evaluator: Tree | None
    golden: bool = False

    def entry(self) -> ReleasedPackage:
        origin = self.public.origin
        return ReleasedPackage(
            name=self.name,
            family=registry.family_of(self.public).name,
            generator_version=origin.generator_version if origin else None,
            seed=origin.seed if origin else None,
            golden=self.golden,
            public_sha256=self.public.digest,
            evaluator_sha256=self.evaluator.digest if self.evaluator else None,
        )


def golden_contents(packages: Mapping[str, Package], lock: Lock) -> list[Contents]:
    frozen = lock.current()
    return [
        Contents(name, each.public, each.evaluator, name in frozen and frozen[name].matches(each))
        for name, each in packages.items()
    ]


def own_contents(
    roots: Sequence[Path], *, keyed_answers: bool = False, workers: int = 1
) -> list[Contents]:
    """A user's packages, named after their folders. A blind run's answers need `keyed_answers`."""
    contents = []
    for root in roots:
        public, evaluator = open_public(root), None
        keyed = public.origin and public.origin.key_commitment
        if (root / "evaluator").exists() and (keyed_answers or not keyed):
            evaluator = api.verify(open_package(root, public), workers=workers).evaluator
        folders = (path.name for path in public.path.resolve().parents if path.name != "package")
        name = re.sub(r"[^\w.-]+", "_", next(folders), flags=re.ASCII).lstrip(".-") or "benchmark"
        contents.append(Contents(name, public, evaluator))
    return contents


def write_tables(folder: Path, contents: Sequence[Contents]) -> list[ReleasedTable]:
    """Writes `folder/data`."""
    splits = [split_name(each.name).lower() for each in contents]
    if twice := {split for split in splits if splits.count(split) > 1}:
        raise SynthWorldError(f"two packages are named {min(twice)}", remedy="rename one's folder")
    return [table for each in contents for table in _tables_of(each, folder) if table]


def _tables_of(each: Contents, folder: Path) -> Iterator[ReleasedTable | None]:
    family, split = registry.family_of(each.public), split_name(each.name)
    for table in family.tables():
        if tree := each.public if table.visibility == "public" else each.evaluator:
            yield write_table(folder, family, config_name(family, table), split, table.rows(tree))
    if each.golden:
        split = next((role for role, name in family.splits.items() if name == each.name), split)
    for task in family.tasks:
        if task.flat and each.evaluator:
            rows = task.flat.rows(Package(each.public, each.evaluator))
            yield write_table(folder, family, task.name, split, rows)


def _copy(tree: Tree, target: Path) -> None:
    assert tree.manifest
    for name in *tree.files, tree.manifest.file_name:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        with (tree.path / name).open("rb") as source, (target / name).open("xb") as copy:
            shutil.copyfileobj(source, copy)  # `copyfile` would blame the source for a full disk


def finish_release(
    folder: Path,
    contents: Sequence[Contents],
    tables: Sequence[ReleasedTable],
    lock: Lock,
    repo: str | None = None,
    published: date | None = None,
) -> Release:
    """Adds everything else to a folder that holds the tables, the manifest last."""
    packages = tuple(each.entry() for each in contents)
    whole_lock = {each.name if each.golden else None for each in packages} == lock.current().keys()
    tag = f"v{lock.release}" if whole_lock else f"sha-{sha256(canonical(packages))[:12]}"
    release = Release(tag=tag, packages=packages, tables=tuple(tables))
    scores = {}
    for each, entry in zip(contents, packages, strict=True):
        _copy(each.public, folder / entry.folder / "public")
        if each.evaluator:
            _copy(each.evaluator, folder / entry.folder / "evaluator")
            if not entry.is_for_learning:
                scores[each.name] = baseline_scores(Package(each.public, each.evaluator))
    (folder / "README.md").write_bytes(card(release, scores, repo, published).encode())
    (folder / DICTIONARY).write_bytes(data_dictionary(release).encode())
    (folder / wheel_name()).write_bytes(wheel())
    files = digests(folder)
    metadata = indented(croissant(release, files, repo, published))
    (folder / "croissant.json").write_bytes(metadata)
    files["croissant.json"] = sha256(metadata)
    release = validated(Release, dict(release) | {"files": dict(sorted(files.items()))}, "release")
    (folder / MANIFEST).write_bytes(indented(release))
    return release


def export(
    output: Path,
    contents: Sequence[Contents],
    lock: Lock,
    repo: str | None = None,
    published: date | None = None,
) -> Release:
    """Writes a release folder, whole or not at all. `repo` is the id that its card will show."""
    with new_directory(output) as staging:
        require_independent({each.name: each.public for each in contents})
        tables = write_tables(staging, contents)
        return finish_release(staging, contents, tables, lock, repo, published)


def export_goldens(
    output: Path, lock: Lock, families: Collection[str] = (), repo: str | None = None
) -> Release:
    """Exports the goldens, unless one differs from the lock."""
    with TemporaryDirectory() as scratch:
        packages = require_reproduced(reproduce(Path(scratch), lock, families))
        return export(output, golden_contents(packages, lock), lock, repo)
