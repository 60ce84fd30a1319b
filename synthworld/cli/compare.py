"""The command that shows several reports side by side."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from synthworld.cli import options as o
from synthworld.core.errors import UsageError
from synthworld.core.outputs import check_target, write_new
from synthworld.core.report import Report
from synthworld.scoring import comparison
from synthworld.scoring.gates import Outcome, cases_first

Html = Annotated[Path | None, Option(help="Also write a page to this new file.")]
PageRoot = Annotated[
    Path | None, Option(help="For --html: the package, to tell each wrong case's cause in words.")
]


def compare(
    reports: Annotated[list[Path], Argument(help="Reports of `evaluate` on one benchmark.")],
    cases: Annotated[int, Option(min=0, help="How many differing cases to show.")] = 20,
    html: Html = None,
    benchmark_root: PageRoot = None,
    json: o.Json = False,
) -> None:
    """Show several reports side by side, with the cases on which they differ."""
    check_page(html, benchmark_root)
    named = comparison.read_reports(reports)
    if html:
        write_pages(html, named, benchmark_root)
    compared = comparison.compare(named)
    if json:
        o.say_json(compared)
    else:
        o.say(comparison.as_text(compared, cases))


def check_page(html: Path | None, root: Path | None) -> None:
    if html:
        check_target(html)
    elif root:
        raise UsageError("--benchmark-root is only for the page", remedy="add --html FILE")


def write_pages(
    html: Path,
    reports: Mapping[str, Report],
    root: Path | None,
    failed_gates: Sequence[Outcome] = (),
) -> None:
    """The report's page and, given a package with a graph, the Explorer page that it links to."""
    from synthworld import api
    from synthworld.explorer.views import explorer_for, report_page

    beside = html.with_name(f"{html.stem}-explorer.html")
    package = api.verify(root, workers=o.WORKERS) if root else None
    sampled = {name: cases_first(report, failed_gates) for name, report in reports.items()}
    graph = explorer_for(package, reports=sampled) if package else None
    link = beside.name if graph else None
    page = report_page(reports, package, explorer=link, failed_gates=failed_gates)
    if graph:
        write_new(beside, graph, same_ok=True)
    write_new(html, page)
