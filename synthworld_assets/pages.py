"""The Explorer's artifacts, the pages, and a family's standard formats."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import dagster as dg
import msgspec

from synthworld.core.canonical import canonical, sha256
from synthworld.core.family import Task
from synthworld.core.report import Report
from synthworld.explorer import views
from synthworld.explorer.artifacts import Layout, Overlay, Projection
from synthworld.scoring.gates import read_report
from synthworld.systems.baselines import submission_name
from synthworld_assets.checks import leak_check
from synthworld_assets.own_systems import OwnSystem
from synthworld_assets.partitions import benchmark_asset
from synthworld_assets.resources import EvaluatorFolder, Folder, PublicFolder
from synthworld_assets.results import (
    NO_PREVIEW,
    Result,
    links,
    not_applicable,
    pages_written,
    written,
)
from synthworld_assets.scoring import report_name, scores

T = TypeVar("T")

PUBLIC_PAGE, FORMATS = "public-explorer.html", "formats"
PUBLIC_EXPLORER, EXPLORER = "Public Explorer", "Evaluator Explorer"
_FILES: dict[type, str] = {
    Projection: "projection.json",
    Layout: "layout.json",
    Overlay: "overlay.json",
}

CHECKS = [
    leak_check("projection", lambda public: public.path / _FILES[Projection]),
    leak_check("public_html", lambda public: public.path / PUBLIC_PAGE),
    leak_check("standard_formats", lambda public: public.path / FORMATS),
]


def _read(folder: Folder, artifact: type[T]) -> T | None:
    """None where the family has no graph."""
    path = folder.path / _FILES[artifact]
    if path.name not in folder.kept and path.exists():
        folder.kept[path.name] = msgspec.json.decode(path.read_bytes(), type=artifact)
    return folder.kept.get(path.name)


def _write(folder: Folder, artifact: object, **metadata: Any) -> Result:
    if not artifact:
        return not_applicable()
    name = _FILES[type(artifact)]
    made = written(folder, {name: canonical(artifact)}, **metadata)
    folder.kept[name] = artifact
    return made


@benchmark_asset("json", "public_tree")
def projection(public: PublicFolder) -> Result:
    """The public tree as a graph with a timeline."""
    if not (graph := views.project(public.tree)):
        return not_applicable()
    counts = {"nodes": len(graph.nodes), "edges": len(graph.edges), "events": len(graph.timeline)}
    return _write(public, graph, **counts)


@benchmark_asset("json", "projection")
def layout(public: PublicFolder) -> Result:
    """Where each node of the projection is drawn."""
    graph = _read(public, Projection)
    return _write(public, graph and views.lay_out(graph))


@benchmark_asset("html", "layout")
def public_html(public: PublicFolder) -> Result:
    """The Explorer without answers, which is safe to share."""
    graph, places = _read(public, Projection), _read(public, Layout)
    if not (graph and places):
        return not_applicable()
    return pages_written(public, {PUBLIC_EXPLORER: (PUBLIC_PAGE, views.public_page(graph, places))})


@benchmark_asset("json", "projection", "evaluator_tree")
def overlay(public: PublicFolder, evaluator: EvaluatorFolder) -> Result:
    """The answers for what the projection shows."""
    graph = _read(public, Projection)
    return _write(evaluator, graph and views.overlay(graph, evaluator.verified), preview=NO_PREVIEW)


@benchmark_asset("json", "public_tree")
def standard_formats(public: PublicFolder) -> Result:
    """The public tree in each standard format that its family offers, such as SCIM or Cedar."""
    files = {
        f"{FORMATS}/{standard}/{name}": data
        for standard, project in public.family.projections.items()
        for name, data in project(public.tree).items()
    }
    return written(public, files)


def evaluator_pages(systems: Sequence[OwnSystem]) -> list[dg.AssetsDefinition]:
    """The assets that show the baselines and the user's systems side by side."""
    all_reports = ["reports", *(f"report/{system.name}" for system in systems)]

    def entries(
        public: PublicFolder, evaluator: EvaluatorFolder, task: Task
    ) -> tuple[dict[str, Report], dict[str, Path]]:
        """Each system's report and submission for a task."""
        reports = {name: evaluator.path / report_name(task, name) for name in task.baselines}
        submitted = {name: public.path / submission_name(task, name) for name in task.baselines}
        for system in systems:
            if system.task_of(public.family) is task:
                reports[system.name] = system.latest(evaluator)
                submitted[system.name] = system.latest(public)
        return {name: read_report(path) for name, path in reports.items()}, submitted

    def page_name(stem: str, page: bytes, reports: dict[str, Report]) -> str:
        """A page that shows a user's system changes with it, and so carries its digest."""
        own = any(system.name in reports for system in systems)
        return f"{stem}-{sha256(page)[:12]}.html" if own else f"{stem}.html"

    @benchmark_asset("html", "overlay", "layout", *all_reports)
    def evaluator_html(public: PublicFolder, evaluator: EvaluatorFolder) -> Result:
        """For each task, the Explorer with the answers, each system's decisions and a watermark."""
        graph, places = _read(public, Projection), _read(public, Layout)
        if not (graph and places and (answers := _read(evaluator, Overlay))):
            return not_applicable()
        package, tasks = evaluator.verified, public.family.tasks
        pages: dict[str, tuple[str, bytes]] = {}
        for task in tasks or [None]:
            reports, submitted = entries(public, evaluator, task) if task else ({}, {})
            shown: dict[str, Any] = {
                "package": package,
                "reports": reports,
                "predictions": submitted,
            }
            # A sample drawn from public data would lack the cases that the comparison links to.
            page = views.explorer_for(**shown) if graph.sample else None
            page = page or views.evaluator_page(graph, places, answers, **shown)
            stem = f"{task.name}-evaluator-explorer" if task and pages else "evaluator-explorer"
            pages[_title(EXPLORER, task, public)] = page_name(stem, page, reports), page
        made = pages_written(evaluator, pages)
        evaluator.remember("explorers", {title: name for title, (name, _) in pages.items()})
        return made

    @benchmark_asset("html", "evaluator_html", "public_html", *all_reports)
    def comparison_html(public: PublicFolder, evaluator: EvaluatorFolder) -> Result:
        """Every system's scores and wrong cases, on one page for each task. It shows answers.

        As the last asset of a run, it also links to the other pages.
        """
        package, explorers = evaluator.verified, evaluator.recall("explorers") or {}
        pages: dict[str, tuple[str, bytes]] = {}
        metadata: dict[str, Any] = {}
        for task in public.family.tasks:
            reports, submitted = entries(public, evaluator, task)
            if reports:
                explorer = explorers.get(_title(EXPLORER, task, public))
                page = views.report_page(reports, package, predictions=submitted, explorer=explorer)
                name = page_name(f"{task.name}-comparison", page, reports)
                pages[_title("Comparison", task, public)] = name, page
                metadata |= scores(task, reports)
        others = {title: evaluator.path / name for title, name in explorers.items()}
        if (public.path / PUBLIC_PAGE).exists():
            others[PUBLIC_EXPLORER] = public.path / PUBLIC_PAGE
        return pages_written(evaluator, pages, **links(others), **metadata)

    return [evaluator_html, comparison_html]


def _title(kind: str, task: Task | None, public: PublicFolder) -> str:
    return f"{kind} of {task.name}" if task and len(public.family.tasks) > 1 else kind
