"""The command that writes a package's Explorer page."""

from pathlib import Path
from typing import Annotated

from typer import Option

from synthworld import api, registry
from synthworld.cli import options as o
from synthworld.cli.peer import visualize as peer
from synthworld.core.errors import SynthWorldError, UsageError
from synthworld.core.outputs import check_target, write_new
from synthworld.core.package import open_public, open_trees
from synthworld.explorer import views


def visualize(
    public_package: o.PublicPackage,
    output: o.Output,
    evaluator_package: Annotated[
        Path | None, Option(help="Its evaluator/ folder, for a watermarked page with the truth.")
    ] = None,
    predictions: Annotated[
        list[Path] | None, Option(help="A system's answers, to show against the truth. Repeatable.")
    ] = None,
    focus: Annotated[
        str | None, Option(metavar="ID", help="Show only the part around this id.")
    ] = None,
    view: peer.ViewFlag = None,
    package_profile: peer.ProfileFlag = None,
) -> None:
    """Write a package's Explorer: one offline page with its graph, timeline and cases."""
    if predictions and not evaluator_package:
        remedy = "add --evaluator-package"
        raise UsageError("--predictions are shown against the truth", remedy=remedy)
    check_target(output)
    universe = peer.open_universe(public_package)
    public = universe or open_public(public_package)
    focus, page = focus and focus.strip(), None
    if evaluator_package:
        if universe:
            package = peer.with_owners(universe, evaluator_package)
        else:
            package = api.verify(open_trees(public.path, evaluator_package), workers=o.WORKERS)
        page = views.explorer_for(package, predictions=_named(predictions or []), focus=focus)
    elif projection := views.project(public, focus):
        page = views.public_page(projection, views.lay_out(projection))
    if page is None:
        cause = f"the family {registry.family_of(public).name} has no graph to draw"
        raise SynthWorldError(cause, public.path, "`synthworld compare --html` shows its reports")
    write_new(output, page)
    kind = "Evaluator Explorer, with the truth" if evaluator_package else "Public Explorer"
    o.say(f"{kind}: {output}")


def _named(paths: list[Path]) -> dict[str, Path]:
    """By file name; by path where two share one."""
    names = {path.stem: path for path in paths}
    return names if len(names) == len(set(paths)) else {str(path): path for path in paths}
