"""Running, scoring and gating a system in one call, for tests."""

import shlex
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from synthworld import api, registry
from synthworld.core.building import build_package, origin_of
from synthworld.core.canonical import canonical, indented, sha256
from synthworld.core.config import Request, StrPath
from synthworld.core.errors import SynthWorldError, UsageError, unknown
from synthworld.core.family import Task
from synthworld.core.inputs import validated
from synthworld.core.outputs import write_new
from synthworld.core.package import Package, open_package
from synthworld.core.report import Report
from synthworld.core.system import Options
from synthworld.engines.driver import Start
from synthworld.scoring.gate_output import as_text
from synthworld.scoring.gates import Gate, Gates, default_gates, judge, read_gates, read_report
from synthworld.systems.run import find_system, run_system


def cached(
    store: Path,
    family: str = registry.DEFAULT_FAMILY,
    *,
    root: StrPath | None = None,
    config: StrPath | Mapping[str, Any] | None = None,
    size: int | None = None,
    **settings: Any,
) -> Package:
    """The package at `root`, or the one for these settings, generated once."""
    if root and (config or size or settings):
        raise UsageError("root names a package that is made already", remedy="give it alone")
    if root:
        return api.verify(root)
    file = Path(config) if isinstance(config, str | PathLike) else None
    if isinstance(config, Mapping):
        settings = {**config, **settings}
    found = registry.family(family)
    chosen = found.configure(Request(size=size, file=file, settings=settings))
    origin = origin_of(found, chosen)
    path = store / sha256(canonical(origin))[:24]
    if path.exists():
        try:
            return open_package(path)
        except SynthWorldError:
            shutil.rmtree(path)
    return build_package(found, chosen, path, same_ok=True)


@dataclass(frozen=True)
class Trial:
    """A benchmark to try systems on. `scratch` makes a folder for one run's files."""

    package: Package
    scratch: Callable[[], Path]

    def __repr__(self) -> str:
        return f"Trial({self.root})"

    @property
    def root(self) -> Path:
        return self.public.parent

    @property
    def public(self) -> Path:
        return self.package.public.path

    def run(self, system: str | Start, *, task: str | None = None, **options: Any) -> Report:
        """A system's report. `system` and `options` are those of `synthworld run`, or a class."""
        return self._scored(system, task, options)[1]

    def check(
        self,
        system: str | Start,
        gates: StrPath | Sequence[Gate | Mapping[str, Any]] | None = None,
        *,
        baseline: StrPath | Report | None = None,
        task: str | None = None,
        **options: Any,
    ) -> Report:
        """Runs a system, and raises AssertionError with its wrong cases if a gate fails.

        Without `gates`, it applies `default_gates`.
        """
        __tracebackhide__ = True
        given = None if gates is None else _gates(gates)
        before = read_report(Path(baseline)) if isinstance(baseline, str | PathLike) else baseline
        found, report, submission = self._scored(system, task, options)
        outcomes = judge(report, given or default_gates(found, report), before)
        if not all(outcome.passed for outcome in outcomes):
            words = ["--benchmark-root", str(self.root), "--predictions", str(submission)]
            more = f"\n\nMore: synthworld explain {shlex.join(words)}" if found.explain else ""
            raise AssertionError(f"{report.system}: {as_text(outcomes, report)}{more}")
        return report

    def _scored(
        self, system: str | Start, task: str | None, options: dict[str, Any]
    ) -> tuple[Task, Report, Path]:
        chosen, folder = _options(**options), self.scratch()
        found = find_system(system, self.package.public, task, chosen)[0]
        submission = folder / f"submission{found.suffix}"
        run_system(system, self.package.public, submission, chosen, task=found.name)
        report = api.score(found, self.package, submission, diagnose=True)
        write_new(folder / "report.json", indented(report))
        return found, report, submission


def _options(command: str | Sequence[StrPath] = (), **rest: Any) -> Options:
    for name in sorted(rest.keys() - vars(Options())):
        raise unknown("option", name, vars(Options()))
    words = shlex.split(command) if isinstance(command, str) else map(str, command)
    return Options(command=tuple(words), **rest)


def _gates(gates: StrPath | Sequence[Gate | Mapping[str, Any]]) -> Gates:
    if isinstance(gates, str | PathLike):
        return read_gates(Path(gates))
    return validated(Gates, {"gate": gates}, "gates")
