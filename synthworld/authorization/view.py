"""Authorization in Explorer and on report pages: each request, and how it is decided."""

from collections.abc import Collection, Iterator

from synthworld.core.package import Package, Tree
from synthworld.core.report import Failure
from synthworld.explorer.family_view import Note
from synthworld.explorer.graph import words
from synthworld.explorer.items import Truth
from synthworld.worlds.organisation.engine.decisions import Engine
from synthworld.worlds.organisation.explanation import Step, cell_steps
from synthworld.worlds.organisation.view import OrganisationView
from synthworld.worlds.organisation.world import STATE, VERDICTS, read_world


class AuthorizationView(OrganisationView):
    first_kind = "cell"

    def truth(self, package: Package, ids: Collection[str]) -> Iterator[Truth]:
        yield from super().truth(package, ids)
        if steps := _steps(package.public, ids):
            for verdict in (each for each in VERDICTS.rows(package) if each.cell_id in steps):
                lines = self.lines(package.public, steps[verdict.cell_id], "final_decision")
                facts = {"steps": lines, "case_kind": words(verdict.case_kind or "")}
                yield Truth(verdict.cell_id, "Decision", verdict.final_decision, facts)

    def notes(self, package: Package, failures: Collection[Failure]) -> Iterator[Note]:
        steps = _steps(package.public, {failure.id for failure in failures})
        for failure, note in zip(failures, super().notes(package, failures), strict=True):
            own = steps.get(failure.id, ())
            yield note._replace(why=self.lines(package.public, own, failure.field))


def _steps(public: Tree, ids: Collection[str]) -> dict[str, list[Step]]:
    if STATE not in public.files:
        return {}
    world = read_world(public)
    engine, cells = Engine(world), (cell for cell in world.cells if cell.cell_id in ids)
    return {cell.cell_id: list(cell_steps(engine, cell)) for cell in cells}
