"""Reports arranged for their page, a section for each task."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from synthworld.core.errors import SynthWorldError
from synthworld.core.glossary import Glossary
from synthworld.core.package import Package
from synthworld.core.report import Failure, Report, Slice, Unlisted
from synthworld.core.text import coverage, short, without_flags
from synthworld.explorer.case_lists import CaseLists
from synthworld.explorer.family_view import Note, View, view_of
from synthworld.explorer.figures import Chart
from synthworld.explorer.submissions import held, task_of
from synthworld.scoring.comparison import MetricRow, compare
from synthworld.scoring.gates import Outcome, behind, cases_first
from synthworld.scoring.mistakes import counted_by, extent
from synthworld.scoring.wrong_cases import abridged

_AGAIN = "write the report again with `synthworld evaluate`"
_HEADLINE = 5
"""How many metrics head the page of a task that is not known."""


class Cell(NamedTuple):
    wrong: int
    support: int
    batches: Sequence[Unlisted] = ()

    @property
    def level(self) -> int:
        """0 for no error, up to 4 for more than three quarters."""
        return min(4, -(-4 * self.wrong // self.support)) if self.support else 0


def _errors(row: Sequence[Cell | None]) -> int:
    return sum(cell.wrong for cell in row if cell)


class HeatMap(NamedTuple):
    """Its rows have a cell for each system. Those with the most errors come first."""

    dimension: str
    outcome: str
    rows: dict[str, list[Cell | None]]

    @property
    def wrong(self) -> int:
        return sum(map(_errors, self.rows.values()))


@dataclass(frozen=True)
class Section:
    """Its systems are in one order throughout, the worst first."""

    title: str
    description: str
    glossary: Glossary
    reports: Mapping[str, Report]
    systems: Mapping[str, CaseLists]
    """Their wrong cases or, where gates failed, only those of the gates."""
    is_of_gates: bool
    headline: list[MetricRow]
    metrics: Sequence[MetricRow]
    heat_maps: list[HeatMap]
    charts: Mapping[str, Chart]
    ranked_by: str | None
    """The metric that orders the systems, unless their numbers of wrong cases do."""
    extents: Mapping[str, str]
    """How large each system's test was, in words."""

    @property
    def most_wrong(self) -> CaseLists:
        return max(self.systems.values(), key=lambda system: system.report.failure_count)

    @property
    def metric_tables(self) -> dict[str, list[MetricRow]]:
        """The metrics over everything, those of each scope, and those that no system reports."""
        tables: dict[str, list[MetricRow]] = {}
        for row in sorted(self.metrics, key=lambda row: (_is_silent(row), row.scope is not None)):
            title = self.glossary.heading(row.scope) if row.scope else "Over all cases"
            tables.setdefault("Not reported" if _is_silent(row) else title, []).append(row)
        return tables

    @property
    def coverage(self) -> str:
        return coverage(next(iter(self.reports.values())))

    @property
    def flags(self) -> dict[str, str]:
        """For each system that seems to lack some rules, how to leave those out."""
        suggested = {name: system.report.suggestion for name, system in self.systems.items()}
        return {name: without_flags(each) for name, each in suggested.items() if each}


def _is_silent(row: MetricRow) -> bool:
    return all(metric is None or metric.reported == 0 for metric in row.metrics.values())


def _is_empty(row: MetricRow) -> bool:
    return all(metric is None or metric.has_no_cases for metric in row.metrics.values())


def _worst_first(reports: Mapping[str, Report], metric: str | None) -> dict[str, Report]:
    def rank(name: str) -> tuple[float, int]:
        scores = (each.value or 0 for each in reports[name].metrics if each.name == metric)
        return next(scores, 0), -reports[name].failure_count

    return {name: reports[name] for name in sorted(reports, key=rank)}


def sections(
    reports: Mapping[str, Report], package: Package | None, failed_gates: Sequence[Outcome] = ()
) -> list[Section]:
    by_task: dict[str, dict[str, Report]] = {}
    for name, report in reports.items():
        by_task.setdefault(report.task, {})[name] = report
    return [_section(n, own, package, failed_gates) for n, own in enumerate(by_task.values())]


def _section(
    number: int, reports: Mapping[str, Report], package: Package | None, gates: Sequence[Outcome]
) -> Section:
    first = next(iter(reports.values()))
    found = task_of(first)
    sampled = {name: cases_first(report, gates) for name, report in reports.items()}
    # Where a task has an F1, one wrong case may hold any number of errors, as a false merge does.
    ranked_by = next((name for name in found[1].headline if "f1" in name), None) if found else None
    reports = _worst_first(reports, ranked_by)
    metrics = compare(reports).metrics
    title, description, glossary = Glossary().heading(first.task), "", Glossary()
    headline, charts = list(metrics[:_HEADLINE]), {}
    if found:
        family, task = found
        title, description, glossary = task.heading, task.description, task.glossary
        pooled = {row.name for row in metrics if row.scope is None}
        main = (row for row in metrics if row.scope is None or row.name not in pooled)
        chosen = (row for row in main if row.name in task.headline and not _is_empty(row))
        headline = sorted(chosen, key=lambda row: task.rank(row.name)) or headline
        charts = dict(_charts(family.view(), reports)) if family.view else {}
    shown = {name: abridged(behind(report, gates)) for name, report in reports.items()}
    notes = _notes([case for report in shown.values() for case in report.failures], package)
    linked = held(package, sampled) if package else None
    systems = {
        name: CaseLists(f"cases-{number}-{index}", name, report, glossary, notes, linked)
        for index, (name, report) in enumerate(shown.items())
    }
    extents = {name: extent(each, found[1]) if found else "" for name, each in reports.items()}
    is_of_gates = any(gate.cases for gate in gates)
    minor = {row.name for row in metrics} - {row.name for row in headline}
    maps = sorted(_heat_maps(systems), key=lambda each: _rank(each, minor))
    return Section(
        title,
        description,
        glossary,
        reports,
        systems,
        is_of_gates,
        headline,
        metrics,
        maps,
        charts,
        ranked_by,
        extents,
    )


def _notes(failures: Sequence[Failure], package: Package | None) -> Iterator[Note]:
    view = package and view_of(package.public)
    if not (failures and package and view):
        return (Note(f"Case {short(f.id)}", f.expected, f.observed, case=f.id) for f in failures)
    try:
        return iter(list(view.notes(package, failures)))
    except (LookupError, TypeError, AttributeError, ValueError) as error:  # values have no schema
        cause = "a report's wrong cases were edited, or are not this package's"
        raise SynthWorldError(cause, None, _AGAIN) from error


def _charts(view: View, reports: Mapping[str, Report]) -> Iterator[tuple[str, Chart]]:
    for name, report in reports.items():
        try:
            if chart := view.chart(report):
                yield name, chart
        except ValueError as error:
            raise SynthWorldError(str(error), f"the report of {name}", _AGAIN) from None


def _heat_maps(systems: Mapping[str, CaseLists]) -> Iterator[HeatMap]:
    maps: dict[tuple[str, str], dict[str, list[Cell | None]]] = {}
    for column, system in enumerate(systems.values()):
        slices: Sequence[Slice] = system.report.slices
        behind_slice = counted_by(slices, system.batches)
        for each in slices:
            rows = maps.setdefault((each.dimension, each.outcome), {})
            row = rows.setdefault(each.value, [None] * len(systems))
            wrong, support, _ = row[column] or Cell(0, 0)  # 0.18 has a slice for each action
            row[column] = Cell(
                wrong + each.count, support + each.support, behind_slice.get(each, ())
            )
    for key, rows in maps.items():
        yield HeatMap(*key, dict(sorted(rows.items(), key=lambda row: -_errors(row[1]))))


def _rank(heat_map: HeatMap, minor: Collection[str]) -> tuple[bool, bool, bool, int]:
    """The most errors first, but maps of one row or of a `minor` metric after the others."""
    is_minor = heat_map.outcome in minor
    return not heat_map.wrong, len(heat_map.rows) == 1, is_minor, -heat_map.wrong
