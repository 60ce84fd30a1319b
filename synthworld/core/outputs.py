"""All-or-nothing writing: build beside the target, then rename."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from socket import gethostname
from typing import BinaryIO

import msgspec
from msgspec import Raw

from synthworld.core.canonical import files_sha256, sha256
from synthworld.core.errors import ExistsError, SynthWorldError

_LITTER = re.compile(r"\.DS_Store|\._.*|__MACOSX|Icon\r|(eh)?Thumbs\.db|desktop\.ini", re.I)
_MANIFEST_KEYS = (
    {"synthetic", "visibility", "artifacts"},
    {"oracle_free", "artifact_set_digest", "artifacts"},  # Asteria's two trees
    {"evaluator_artifact_set_digest", "evaluator_artifacts"},
    {"tag", "packages", "tables", "files"},  # a release
)


@contextmanager
def new_directory(target: Path, *, same_ok: bool = False) -> Iterator[Path]:
    """Yields an empty folder that becomes `target` when the block ends without an error.

    With `same_ok`, a target that already holds exactly these bytes is no error.
    """
    with _staged(target, same_ok) as staging:
        staging.mkdir()
        yield staging


@contextmanager
def new_file(target: Path, *, same_ok: bool = False, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Like `new_directory`, for one file."""
    with (
        _staged(target, same_ok) as staging,
        open(staging, "xb", 1 << 20, opener=lambda path, flags: os.open(path, flags, mode)) as file,
    ):
        yield file


def write_new(target: Path, data: bytes, *, same_ok: bool = False, mode: int = 0o666) -> None:
    with new_file(target, same_ok=same_ok, mode=mode) as file:
        file.write(data)


def move_directory(made: Path, target: Path) -> None:
    """Puts a finished folder in place. A target that already holds the same bytes is no error."""
    with new_directory(target, same_ok=True) as staging:
        made.replace(staging)


def replace_file(target: Path, data: bytes) -> None:
    """For the few files that are meant to change. A reader sees the old bytes or the new."""
    with beside(target) as staging:
        staging.write_bytes(data)
        staging.replace(target)


def check_target(target: Path, *, may_exist: bool = False) -> None:
    """Every writer does this. Call it first where the work that comes before writing is long.

    A further file in a package would break it, and could put answers in `public/`.
    """
    if not may_exist and os.path.lexists(target):
        raise _exists(target, "already exists")
    if package := _package_around(target):
        raise SynthWorldError(f"is inside the package {package}", target, "write it elsewhere")


def is_litter(name: str) -> bool:
    """Whether Finder or Explorer leaves a file or folder of this name where it has looked."""
    return bool(_LITTER.fullmatch(name))


def digests(path: Path) -> dict[str, str]:
    """The SHA-256 of every file below a folder, by relative path; a file's own is at "."."""
    files = {file.relative_to(path): file for file in sorted([path, *path.rglob("*")])}
    kept = {
        name.as_posix(): file
        for name, file in files.items()
        if file.is_file() and not any(map(is_litter, name.parts))
    }
    found = files_sha256(kept.values())
    return {name: found[file] for name, file in kept.items()}


@contextmanager
def beside(target: Path) -> Iterator[Path]:
    """Yields an unused path beside `target`, and removes whatever is there at the end."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
    except FileExistsError as error:
        raise SynthWorldError("is not a folder", error.filename, "choose another path") from None
    stem = f".{target.name[:40]}.{sha256(gethostname().encode())[:8]}"
    _sweep(target.parent, stem)
    staging = target.parent / f"{stem}.{os.getpid()}.{os.urandom(4).hex()}.partial"
    try:
        yield staging
    except OSError as error:
        if error.errno and Path(error.filename or staging).is_relative_to(staging):
            error.filename = str(target)  # the path that the user knows
        raise
    finally:
        try:
            _remove(staging)
        except KeyboardInterrupt:
            _remove(staging)
            raise


@contextmanager
def _staged(target: Path, same_ok: bool) -> Iterator[Path]:
    check_target(target, may_exist=same_ok)
    with beside(target) as staging:
        yield staging
        if not _move(staging, target):
            if not same_ok:
                raise _exists(target, "already exists")
            if digests(staging) != digests(target):
                raise _exists(target, "already exists, with other contents")


def _package_around(target: Path) -> Path | None:
    parent = target.parent.resolve()
    if (parent / "evaluator").is_dir() and _is_tree(parent / "public"):
        return None if target.name in ("public", "evaluator") else parent
    return next(filter(_is_tree, (parent, *parent.parents)), None)


def _is_tree(folder: Path) -> bool:
    """By its manifest, since a tree may have been renamed."""
    for name in "manifest.json", "checksums.json":
        with suppress(OSError, ValueError, RecursionError):
            if (folder / name).is_file():
                found = msgspec.json.decode((folder / name).read_bytes(), type=dict[str, Raw])
                if any(keys <= found.keys() for keys in _MANIFEST_KEYS):
                    return True
    return False


def _sweep(folder: Path, stem: str) -> None:
    """Removes what a killed writer on this machine left of the same target."""
    for path in folder.iterdir():
        if found := re.fullmatch(rf"{re.escape(stem)}\.(\d+)\.\w+\.partial", path.name):
            from psutil import pid_exists

            if not pid_exists(int(found[1])):
                _remove(path)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _move(staging: Path, target: Path) -> bool:
    """False if the target exists, even when another writer made it a moment ago."""
    if os.path.lexists(target):
        return False
    try:
        if staging.is_dir():
            staging.rename(target)
        else:
            target.hardlink_to(staging)  # unlike a rename, this never replaces a file
    except OSError:
        if not os.path.lexists(target):
            raise
        return False
    return True


def _exists(target: Path, cause: str) -> ExistsError:
    return ExistsError(cause, target, "choose another output path, or remove this one first")
