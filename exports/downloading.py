"""Getting a release's packages from the Hub. Nothing reaches its place before it is verified."""

import re
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from synthworld.core.errors import SynthWorldError, unknown
from synthworld.core.outputs import beside, digests, move_directory
from synthworld.core.progress import track

from .goldens import Lock
from .hub import Hub, in_parallel
from .manifest import MANIFEST, Release, ReleasedPackage, verify_packages, verify_released
from .remote import Remote
from .tables import split_name

_PACKAGE = re.compile(r"packages/[^/]+/public/manifest\.json")


def download(
    hub: Hub,
    output: Path,
    lock: Lock,
    revision: str | None = None,
    public_only: bool = False,
    names: Collection[str] = (),
) -> tuple[str, list[Path]]:
    """Puts each package at `output/NAME`, keeping trees that are there. Gives the commit too."""
    commit, release = hub.retrying(lambda: _resolve(hub, revision))
    if release is None:
        raise SynthWorldError("holds no SynthWorld release at that revision", hub.repo)
    known = {package.name: package for package in release.packages}
    spellings = {split_name(name): name for name in known} | {name: name for name in known}
    for name in set(names) - spellings.keys():
        raise unknown("package", name, known)
    names = [spellings[name] for name in names]
    wanted = [known[name] for name in dict.fromkeys(names or known)]
    for package in track(wanted, "Downloading"):
        sides = ["public"] if public_only else package.sides
        _download_package(hub, commit, release, package, sides, output / package.name, lock)
    return commit, [output / package.name for package in wanted]


def _resolve(hub: Hub, revision: str | None) -> tuple[str, Release | None]:
    """Without a revision, the newest whole release."""
    remote = Remote(hub, revision)
    if remote.unfinished and remote.unfinished.previous and revision is None:
        remote = Remote(hub, remote.unfinished.previous)
    place = f"{hub.repo} at {revision or remote.commit}"
    if remote.unfinished:
        remedy = "name the tag of a whole one, or have its publisher run `synthworld publish` again"
        raise SynthWorldError("holds an unfinished release", place, remedy)
    if remote.release is None and any(map(_PACKAGE.fullmatch, remote.files)):
        cause = f"holds packages, but no release's {MANIFEST} to check them against"
        raise SynthWorldError(cause, place, "use the tags that `synthworld publish` made")
    return remote.commit, remote.release


def _download_package(
    hub: Hub,
    commit: str,
    release: Release,
    package: ReleasedPackage,
    sides: list[str],
    root: Path,
    lock: Lock,
) -> None:
    with beside(root) as scratch:
        fetched, missing = scratch / package.folder, []
        for side in sides:
            prefix = f"{package.folder}/{side}/"
            files = {name: each for name, each in release.files.items() if name.startswith(prefix)}
            if not (root / side).exists():
                _fetch_all(hub, commit, files, scratch)
                missing.append(side)
            elif files != {prefix + name: each for name, each in digests(root / side).items()}:
                remedy = "choose another --output, or remove it first"
                raise SynthWorldError("already exists, with other contents", root / side, remedy)
        trees = [(fetched if side in missing else root) / side for side in sides]
        verify_released(package, trees, lock)
        for part in missing if root.exists() else ["."]:
            move_directory(fetched / part, root / part)


def _fetch_all(hub: Hub, commit: str, files: Mapping[str, str], folder: Path) -> None:
    def fetch(name: str) -> None:
        hub.retrying(lambda: hub.fetch(commit, name, folder / name, files[name]))

    in_parallel(fetch, files)


def verify_published(hub: Hub, lock: Lock) -> list[str]:
    """Downloads every tagged release and verifies it, old generators' too. Gives the tags."""
    verified = []
    for tag in hub.retrying(hub.tags):
        commit, release = hub.retrying(partial(_resolve, hub, tag))
        if release:
            with TemporaryDirectory() as scratch:
                _fetch_all(hub, commit, release.files, Path(scratch))
                verify_packages(release, Path(scratch), lock)
            verified.append(tag)
    if not verified:
        raise SynthWorldError("has no tagged release", hub.repo, "run `synthworld publish`")
    return verified
