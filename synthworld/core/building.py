"""Building a family's package, and verifying one."""

from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from synthworld.core.canonical import canonical, sha256
from synthworld.core.config import Request
from synthworld.core.draws import Streams
from synthworld.core.errors import SynthWorldError
from synthworld.core.family import Config, Family
from synthworld.core.gc_pause import uncollected
from synthworld.core.keys import commitment
from synthworld.core.manifest import Origin
from synthworld.core.package import RESTORE, Package, Tree
from synthworld.core.writer import PackageWriter, write_package

SMALL_BYTES = 20 << 20
"""Packages up to this size are regenerated whenever they are loaded completely."""


def origin_of(family: Family, config: Config, key: bytes | None = None) -> Origin:
    return Origin(
        family=family.name,
        generator_version=family.version,
        seed=config.seed,
        configuration_sha256=sha256(canonical(config)),
        key_commitment=commitment(key),
    )


def streams_of(origin: Origin, key: bytes | None = None) -> Streams:
    """Worlds that differ in anything share no stream, and so no id."""
    return Streams.of(sha256(canonical(origin)), key=key)


@uncollected()
def build_package(
    family: Family,
    config: Config,
    root: Path,
    *,
    key: bytes | None = None,
    workers: int = 1,
    same_ok: bool = False,
    public_only: bool = False,
) -> Package:
    origin = origin_of(family, config, key)

    def fill(writer: PackageWriter) -> None:
        writer.evaluator.header["config"] = config.recorded()
        family.generate(config, streams_of(origin, key), writer)

    return write_package(
        root, origin, fill, workers=workers, same_ok=same_ok, public_only=public_only
    )


@uncollected()
def verify_package(
    family: Family,
    package: Package,
    *,
    regenerate: bool = False,
    key: bytes | None = None,
    workers: int = 1,
) -> Package:
    """Derives the truth again and, if it is cheap or `regenerate` is set, the whole package."""
    package = package.afresh(workers)  # so that nothing read earlier can stand in for a file
    checks = [*package.checks, *family.check(package)]
    obstacle = _obstacle_to_regenerating(family, package, key)
    if regenerate and obstacle:
        cause = f"cannot be regenerated: {obstacle}"
        raise SynthWorldError(cause, package.public.path.parent, "verify it without --regenerate")
    if not obstacle and (regenerate or is_small(package)):
        _regenerate(family, package, key, workers)
        checks.append("regeneration")
    return replace(package, checks=tuple(checks))


def _obstacle_to_regenerating(family: Family, package: Package, key: bytes | None) -> str | None:
    origin, manifest = package.public.origin, package.evaluator.manifest
    if key and (origin is None or origin.key_commitment != commitment(key)):
        cause = "was not made with this key"
        raise SynthWorldError(cause, package.public.path.parent, "give the key that made it")
    if origin is None or origin.generator_version is None:
        return "none of our generators made it"
    if origin.generator_version != family.version:
        return f"generator {origin.generator_version} made it, and {family.version} is installed"
    if origin.key_commitment and not key:
        return "it was made with a key, which --key-file must give"
    if manifest is None or manifest.config is None:
        return "its config is private"
    return None


def is_small(package: Package) -> bool:
    """Whether extras, such as regenerating or an audit, take only moments on it."""
    files = [*package.public.files.values(), *package.evaluator.files.values()]
    return sum(file.stat().st_size for file in files) <= SMALL_BYTES


def _regenerate(family: Family, package: Package, key: bytes | None, workers: int) -> None:
    assert package.evaluator.manifest and package.evaluator.manifest.config is not None
    config = family.configure(Request(settings=package.evaluator.manifest.config))
    if origin_of(family, config, key) != package.public.origin:
        cause = "records another config than the one that made the package"
        raise SynthWorldError(cause, package.evaluator.path, RESTORE)
    with TemporaryDirectory() as scratch:
        again = build_package(family, config, Path(scratch, "again"), key=key, workers=workers)
        for stored, made in (package.public, again.public), (package.evaluator, again.evaluator):
            if stored.digest != made.digest:
                cause = "differs from what its config generates"
                raise SynthWorldError(cause, first_difference(stored, made), RESTORE)


def first_difference(one: Tree, other: Tree) -> str:
    """The first file, and line in it, where two trees differ."""
    for name in sorted({*one.files, *other.files}):
        if name not in one.files or name not in other.files:
            return str(one.path / name)
        with one.files[name].open("rb") as left, other.files[name].open("rb") as right:
            for number, (ours, theirs) in enumerate(zip_longest(left, right), 1):
                if ours != theirs:
                    return f"{one.path / name}, line {number}"
    return f"{one.path}, manifest"
