"""What a family adds to the pages. Most families start from `items.ItemView`."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from synthworld import registry
from synthworld.core.package import Package, Tree
from synthworld.core.report import Failure, Report
from synthworld.explorer.artifacts import Annotation, Projection
from synthworld.explorer.figures import Chart, Excerpt, Records

DECIDES = "▶ "
"""Marks the lines of some evidence that decide the answer. A page shows those first."""


class Note(NamedTuple):
    """A wrong case in names and sentences. `case` is the id that opens it in Explorer."""

    title: str
    expected: object
    observed: object
    why: tuple[str, ...] = ()
    case: str | None = None
    figure: Excerpt | Records | None = None
    remark: str | None = None
    """In place of the failure's own `why`."""

    @property
    def deciding(self) -> list[str]:
        return [line.replace(DECIDES, "").strip() for line in self.why if DECIDES in line]


class View(ABC):
    first_kind = ""
    """The kind of node that the search lists first. By default it is the graph's first kind."""
    tenant_kind = ""
    """The kind of node that the tenant filter offers, if any."""
    web_files: Sequence[Path] = ()
    """The family's own scripts and styles, in the order in which they run."""
    evaluator_web_files: Sequence[Path] = ()
    """Further ones, which a public page never gets."""
    room = 3000
    """How many wrong cases of a task the sample of a large world takes in."""

    def fits(self, public: Tree) -> bool:
        """Whether a page holds the whole world."""
        return self.project(public, None, ()).sample is None

    @abstractmethod
    def project(self, public: Tree, focus: str | None, include: Collection[str]) -> Projection:
        """The graph of a public tree, as `views.project` describes it."""

    @abstractmethod
    def annotate(self, projection: Projection, package: Package) -> Iterable[Annotation]:
        """The truth about the projection's nodes."""

    @abstractmethod
    def notes(self, package: Package, failures: Collection[Failure]) -> Iterable[Note]:
        """One for each failure, in order."""

    def companions(self, package: Package, ids: Collection[str]) -> Iterable[str]:
        """The cases that a sample should hold along with these."""
        return ()

    def answers(
        self, package: Package, predictions: Path, ids: Collection[str]
    ) -> Sequence[tuple[str, object]] | None:
        """What a submission says about each of these cases, for the family's own scripts."""
        return None

    def chart(self, report: Report) -> Chart | None:
        """Figures from a report's further keys. Raises `ValueError` if those are malformed."""
        return None


def view_of(public: Tree) -> View | None:
    family = registry.family_of(public)
    return family.view() if family.view else None
