"""From a package to its pages. A function that takes a `Package` expects a verified one."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from synthworld import registry
from synthworld.core.gc_pause import uncollected
from synthworld.core.package import Package, Tree
from synthworld.core.report import Report
from synthworld.explorer import artifacts, report
from synthworld.explorer.artifacts import Layout, Overlay, Projection
from synthworld.explorer.family_view import View, view_of
from synthworld.explorer.graph import seal_overlay
from synthworld.explorer.layout import lay_out
from synthworld.explorer.pages import WEB, render
from synthworld.explorer.submissions import check_reports, reviewed, scored, submissions
from synthworld.scoring.gate_output import evidence
from synthworld.scoring.gates import Outcome

__all__ = [
    "evaluator_page",
    "explorer_for",
    "lay_out",
    "overlay",
    "project",
    "public_page",
    "report_page",
]

_GENERAL = "dom", "model", "address", "diagram", "scenes", "timeline", "finder", "inspector"


def project(
    public: Tree, focus: str | None = None, include: Iterable[str] = ()
) -> Projection | None:
    """A public tree as a graph, or None if its family has none.

    `include` adds cases to the sample of a large world. Ids that come from the truth make the
    result unfit for a public page.
    """
    view = view_of(public)
    return view.project(public, focus, list(include)) if view else None


def overlay(projection: Projection, package: Package) -> Overlay | None:
    artifacts.require_own(projection.public_digest == package.public.digest, "projection")
    view = view_of(package.public)
    if view is None:
        return None
    return seal_overlay(projection, view.annotate(projection, package), package.evaluator.digest)


def public_page(projection: Projection, layout: Layout) -> bytes:
    return _explorer(projection, layout, {})


def evaluator_page(
    projection: Projection,
    layout: Layout,
    overlay: Overlay,
    *,
    package: Package | None = None,
    predictions: Mapping[str, Path] | None = None,
    reports: Mapping[str, Report] | None = None,
) -> bytes:
    """Explorer with the truth, and the named systems' answers. `predictions` needs `package`."""
    artifacts.check_overlay(projection, overlay)
    digests = projection.public_digest, overlay.evaluator_artifact_set_digest
    if package:
        artifacts.require_own(digests == tuple(dict(package.checksums).values()), "overlay")
        reports = scored(package, predictions or {}, reports or {})
    elif predictions:
        raise TypeError("predictions need their package")
    check_reports(reports or {}, digests)
    systems = submissions(projection, package, predictions or {}, reports or {})
    truth = {"synthworld-evaluator-overlay": overlay, "synthworld-systems": systems}
    return _explorer(projection, layout, truth)


@uncollected()
def explorer_for(
    package: Package,
    *,
    reports: Mapping[str, Report] | None = None,
    predictions: Mapping[str, Path] | None = None,
    focus: str | None = None,
) -> bytes | None:
    """A package's evaluator page, whose sample holds the cases that a report page lists."""
    reports = scored(package, predictions or {}, reports or {})
    check_reports(reports, (package.public.digest, package.evaluator.digest))
    projection = project(package.public, focus, reviewed(package, reports, focus))
    truth = overlay(projection, package) if projection else None
    if projection is None or truth is None:
        return None
    layout = lay_out(projection)
    return evaluator_page(
        projection, layout, truth, package=package, predictions=predictions, reports=reports
    )


@uncollected()
def report_page(
    reports: Mapping[str, Report],
    package: Package | None = None,
    *,
    predictions: Mapping[str, Path] | None = None,
    explorer: str | None = None,
    failed_gates: Sequence[Outcome] = (),
) -> bytes:
    """Systems side by side. `explorer` is the relative path to the package's evaluator page.

    With `package`, wrong cases get names and causes, and `predictions` that have no report are
    scored. With `failed_gates`, the wrong cases and the diagnosis are those of the gates.
    """
    if package:
        reports = scored(package, predictions or {}, reports)
        check_reports(reports, (package.public.digest, package.evaluator.digest))
    return render(
        "report.html",
        [WEB / name for name in ("base.css", "truth.css", "report.css", "dom.js", "report.js")],
        watermarked=True,
        sections=report.sections(reports, package, failed_gates),
        explorer=explorer,
        failed_gates=[(each, evidence(each)) for each in failed_gates],
    )


def _explorer(projection: Projection, layout: Layout, truth: Mapping[str, object]) -> bytes:
    artifacts.check_layout(projection, layout)
    family = registry.family(projection.source["family"])
    assert family.view
    view: View = family.view()
    files = [WEB / "base.css", WEB / "explorer.css", *(WEB / f"{name}.js" for name in _GENERAL)]
    files += view.web_files
    if truth:
        files += WEB / "truth.css", WEB / "truth.js", *view.evaluator_web_files
    return render(
        "explorer.html",
        [*files, WEB / "main.js"],
        data={"synthworld-projection": projection, "synthworld-layout": layout, **truth},
        watermarked=bool(truth),
        draws_graphs=True,
        projection=projection,
        view=view,
    )
