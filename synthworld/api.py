"""Build, verify, validate and evaluate any family's benchmark. The command line calls these."""

import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from synthworld import registry
from synthworld.core.building import build_package, verify_package
from synthworld.core.canonical import file_sha256
from synthworld.core.config import Request, Source, StrPath, ambiguous_source
from synthworld.core.errors import SynthWorldError, UsageError, unknown
from synthworld.core.family import Family, Task
from synthworld.core.gc_pause import uncollected
from synthworld.core.outputs import check_target
from synthworld.core.package import Package, Tree, open_package, open_public, open_trees
from synthworld.core.receipt import read_receipt
from synthworld.core.report import Audit, Finding, Pattern, Report, Suspect, Validation
from synthworld.core.shrinking import Shrunk
from synthworld.core.system import Options
from synthworld.scoring.frames import saved, spare_columns
from synthworld.scoring.wrong_cases import abridged

__all__ = [
    "Request",
    "Source",
    "audit",
    "build",
    "evaluate",
    "load",
    "score",
    "shrink",
    "validate",
    "verify",
]

_FROM_RECEIPT = {"system", "system_version", "policy_sha256", "predictions_sha256"}
SCORED_ON: dict[object, tuple[str, Source]] = {}
"""By a report's checksums, where `evaluate` found its benchmark. A notebook shows its evidence."""


def build(family: str, output: StrPath, request: Request | None = None, **options: Any) -> Package:
    """Writes a package. `options` are `key`, `workers`, `same_ok` and `public_only`."""
    found = registry.family(family)
    return build_package(found, found.configure(request or Request()), Path(output), **options)


def verify(root: StrPath | Package, **options: Any) -> Package:
    """Loads a package completely. `options` are `regenerate`, `key` and `workers`."""
    package = root if isinstance(root, Package) else open_package(Path(root))
    return verify_package(registry.family_of(package.public), package, **options)


def audit(root: StrPath | Package) -> Audit:
    """Which catalogued faults a package catches, and how far shortcuts get on it."""
    package = verify(root)
    family = registry.family_of(package.public)
    if family.audit is None:
        raise SynthWorldError(f"the family {family.name} has no audit", package.public.path.parent)
    return family.audit(package)


def shrink(
    root: StrPath | Package,
    case: str,
    output: StrPath,
    system: str | Callable[..., Any] | None = None,
    options: Options | None = None,
) -> Shrunk:
    """Writes a package with only what one case needs.

    With a `system` and its `options`, as for `run_system`, it also keeps what makes that system
    get the case wrong, and gives a pytest test of it.
    """
    output, options = Path(output), options or Options()
    if system is None and options != Options():
        remedy = "name it too, as in `--system cedar` or `--system command -- PROGRAM`"
        raise UsageError("options for a system are given, but no system", remedy=remedy)
    check_target(output)
    package = root if isinstance(root, Package) else open_package(Path(root))
    family = registry.family_of(package.public)
    task = next((task for task in family.tasks if task.shrinker), None)
    if task is None or task.shrinker is None:
        cause = f"the family {family.name} cannot shrink a case"
        remedy = "build a smaller package with --size"
        raise SynthWorldError(cause, package.public.path.parent, remedy)
    shrinker = task.shrinker(package, case)
    if system is None:
        return shrinker.write(output, None)
    from synthworld.systems.shrinking import shrink_failure

    return shrink_failure(shrinker, task, package, case, output, system, options)


def validate(task: str, predictions: Any, source: Source | StrPath, **options: Any) -> Validation:
    """Lists a submission's problems, from public data alone. The arguments are as in `evaluate`."""
    family, found, source = _resolved(task, source)
    found = found.told(**options)
    with saved(predictions, spare_columns(found)) as file:
        if found.adopt and (adopted := found.adopt(source, False)):
            return found.validate(adopted.public, file)
        if path := source.root or source.public:
            public = _as_asked(open_public(path), family, source)
            read_receipt(file, public)
            return found.validate(public, file)
        with _generated(family, found, source) as package:
            return found.validate(package.public, file)


def evaluate(
    task: str,
    predictions: Any,
    source: Source | StrPath,
    *,
    diagnose: bool = False,
    workers: int = 1,
    **options: Any,
) -> Report:
    """Verifies the benchmark and scores a submission; `diagnose` also looks for its fault.

    `predictions` is a path, a data frame, an iterable of rows, or a whole JSON document.
    `source` is a package's root, or the name of a golden or a split. `options` are those of the
    task, such as the `threshold` of scored pairs, or `labels`, `label_map` and `offsets`.

        report = evaluate("risk", rows.map(predict), "test")
    """
    _, found, source = _resolved(task, source)
    found = found.told(**options)
    with saved(predictions, spare_columns(found)) as file, load(task, source, workers) as package:
        report = score(found, package, file, diagnose=diagnose)
    SCORED_ON[report.artifact_checksums] = task, source
    return report


def task_of(package: Package, predictions: Path) -> Task:
    """Of a family's several tasks, the one that a submission is valid for, or else the main one."""
    family = registry.family_of(package.public)
    if not family.tasks:
        raise SynthWorldError(f"the family {family.name} has nothing to predict", predictions)
    fitting = (
        task for task in family.tasks[1:] if task.validate(package.public, predictions).valid
    )
    return next(fitting, family.tasks[0])


@uncollected()
def score(
    task: Task, package: Package, predictions: Path, *, diagnose: bool = False, abridge: bool = True
) -> Report:
    """Scores a submission on a package that `verify` or `load` gave.

    Without `abridge`, the report keeps the details of more wrong cases than a stored one does.
    """
    receipt = read_receipt(predictions, package.public)
    report = task.score(package, predictions)
    found: dict[str, Any] = {"checks": package.checks, "task_name": task.name}
    if package.public.origin and report.task == package.public.origin.family:
        found["task"] = task.name  # so that a family's second task is told from its first
    if receipt:
        found |= receipt.model_dump(include=_FROM_RECEIPT)
    else:
        found["predictions_sha256"] = file_sha256(predictions)
    if diagnose and task.diagnose and report.failure_count:
        found |= _diagnosis(task.diagnose(package, predictions))
    if diagnose and task.suggest and report.failure_count:
        found["suggestion"] = task.suggest(package, predictions)
    return (abridged(report) if abridge else report).model_copy(update=found)


def _diagnosis(findings: Sequence[Finding] | None) -> dict[str, Any]:
    if findings is None:
        return {}
    return {
        "suspects": tuple(each for each in findings if isinstance(each, Suspect)),
        "patterns": tuple(each for each in findings if isinstance(each, Pattern)),
    }


@contextmanager
def load(task: str, source: Source | StrPath, workers: int = 1) -> Iterator[Package]:
    """The verified benchmark of a task, wherever `source` says it is."""
    family, found, source = _resolved(task, source)
    if found.adopt and (adopted := found.adopt(source, True)):
        yield replace(adopted, public=replace(adopted.public, adopted_by=family.name))
    elif source.root or source.public or source.answers:
        package = _opened(source)
        _as_asked(package.public, family, source)
        yield verify_package(family, package, workers=workers)
    else:
        with _generated(family, found, source) as package:
            yield package


def _resolved(name: str, source: Source | StrPath) -> tuple[Family, Task, Source]:
    family, task = registry.task(name)
    if not isinstance(source, Source):
        source = Source(golden=str(source)) if _is_name(source, family) else Source(Path(source))
    if name in task.stored_aliases and not (source.root or source.public):
        raise SynthWorldError(f"{name} needs a package", remedy="give --benchmark-root")
    return family, task, _sized(source, task)


def _is_name(given: StrPath, family: Family) -> bool:
    """A package goes before a golden of its name, but a mere folder called `test` does not."""
    if not isinstance(given, str) or not re.fullmatch(r"[\w -]+", given):
        return False
    return not Path(given, "public" if family.golden(given) else "").exists()


def _sized(source: Source, task: Task) -> Source:
    """A size names a benchmark to generate, unless the task takes no notice of it."""
    if source.size is None:
        return source
    stored = source.root or source.public or source.answers
    if not task.ignores_size:
        if stored:
            raise ambiguous_source()
        return source
    if not stored and (fixed := (task.unnamed or {}).get("size")):
        remedy = "For another size, `build` a package and give --benchmark-root."
        note = f"--persona-count is ignored: this benchmark has {fixed} people. {remedy}"
        print(note, file=sys.stderr)
    return replace(source, size=None)


def _opened(source: Source) -> Package:
    if source.root:
        return open_package(source.root)
    if source.public and source.answers:
        return open_trees(source.public, source.answers)
    raise _unnamed()


def _as_asked(public: Tree, family: Family, source: Source) -> Tree:
    actual = registry.family_of(public)
    if actual is not family:
        tasks = " or ".join(task.name for task in actual.tasks)
        cause = f"is a benchmark of the family {actual.name}, not {family.name}"
        raise SynthWorldError(cause, public.path, f"name the task {tasks}" if tasks else None)
    if public.origin and source.seed not in (None, public.origin.seed):
        cause = f"has the seed {public.origin.seed}, not {source.seed}"
        raise SynthWorldError(cause, public.path, "leave out --seed")
    return public


@contextmanager
def _generated(family: Family, task: Task, source: Source) -> Iterator[Package]:
    settings = task.unnamed if source.golden is None else _settings_of(source.golden, family)
    if settings is None:
        raise _unnamed()
    config = family.configure(Request(source.seed, size=source.size, settings=settings))
    with TemporaryDirectory() as scratch:
        built = build_package(family, config, Path(scratch, "benchmark"))
        yield Package(built.public, built.evaluator, ("generation",))


def _settings_of(name: str, family: Family) -> Mapping[str, Any]:
    if golden := family.golden(name):
        return family.goldens[golden]
    error = unknown("golden or split", name, [*family.splits, *family.goldens])
    raise UsageError(error.cause, family.name, f"{error.remedy}, or give the path of a package")


def _unnamed() -> SynthWorldError:
    remedy = "give --benchmark-root, --golden, or both --public and --answers"
    return SynthWorldError("it is not clear which benchmark is meant", remedy=remedy)
