"""What a benchmark family is: one value that feeds the command line, the assets and the exports."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from synthworld.core.config import Config as Config
from synthworld.core.config import Request, Source
from synthworld.core.draws import Streams
from synthworld.core.errors import UsageError
from synthworld.core.glossary import Glossary
from synthworld.core.package import Package, Tree
from synthworld.core.report import Audit, Finding, Report, Suggestion, Validation
from synthworld.core.shrinking import Shrinker
from synthworld.core.system import System
from synthworld.core.tables import FlatTable as FlatTable
from synthworld.core.tables import Table as Table
from synthworld.core.writer import PackageWriter


@dataclass(frozen=True)
class Adapter:
    """Real software that `run` puts to a task, with the `Options` of its own that it takes."""

    run: System
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Task:
    """One thing that a system is asked to do on a family's packages."""

    name: str
    suffix: str
    """Of a submission's file name, such as ".jsonl"."""
    validate: Callable[[Tree, Path], Validation]
    score: Callable[[Package, Path], Report]
    baselines: Mapping[str, System]
    """The systems that the lineage runs."""
    headline: tuple[str, ...]
    """The metrics that a short comparison shows."""
    extent: tuple[str, tuple[str, ...]] | None = None
    """What the test is made of, as a noun, and the metrics whose supports add up to it."""
    unnamed: Mapping[str, Any] | None = None
    """Settings of the benchmark that is generated when a command names none."""
    adopt: Callable[[Source, bool], Package | None] | None = None
    """Opens files that are no package, or gives None. With False, answers must stay unread."""
    explain: Callable[[Package, str], list[str]] | None = None
    """Why the case with this id has its answer, in lines of text."""
    diagnose: Callable[[Package, Path], Sequence[Finding] | None] | None = None
    """The catalogued faults that account for a submission's wrong decisions, likeliest first, and
    the patterns in the rest. None when no decision is wrong.
    """
    optional: tuple[str, ...] = ()
    """The headline metrics of fields that a system need not report."""
    aliases: tuple[str, ...] = ()
    """Other names that commands accept for the task."""
    stored_aliases: tuple[str, ...] = ()
    """Further names, under which no benchmark is generated on the spot."""
    descriptive: tuple[str, ...] = ()
    """The headline metrics that have no best value, which a default gate leaves out."""
    questions: Any = None
    """The `engines.driver.Questions` through which a user's class or program is asked."""
    adapters: Mapping[str, Adapter] = field(default_factory=dict)
    reference: str = "reference"
    """The baseline that `run reference` means. Name the best where none can be perfect."""
    prediction: type[Any] | None = None
    """The record of one row of a submission, a `scoring.predictions.PredictionRow`."""
    ignores_size: bool = False
    """Whether `--persona-count` is accepted and changes nothing, as in SynthWorld 0.18."""
    title: str = ""
    """The heading of its report page. By default that is its name, in words."""
    description: str = ""
    """What a system is asked to do, in one sentence for the report page."""
    glossary: Glossary = field(default_factory=Glossary)
    """Its metrics, rules and mistakes in plain words."""
    suggest: Callable[[Package, Path], Suggestion | None] | None = None
    """The rules that a submission's system seems to lack altogether, if there are any."""
    shrinker: Callable[[Package, str], Shrinker] | None = None
    """What cuts a package down to the case with this id. It refuses an unknown id."""
    flat: FlatTable[Any] | None = None
    """The table that a release holds under the task's name, if people train or prompt on it."""
    options: tuple[str, ...] = ()
    """Further arguments that `validate`, `score` and `diagnose` take by name."""

    def told(self, **options: object) -> "Task":
        """The task as it is scored with those of these options that are not None."""
        given = {name: value for name, value in options.items() if value is not None}
        if untaken := given.keys() - self.options:
            cause = f"the task {self.name} takes no {', '.join(sorted(untaken))}"
            raise UsageError(cause, remedy="leave it out")
        diagnose = self.diagnose and partial(self.diagnose, **given)
        validate, score = partial(self.validate, **given), partial(self.score, **given)
        return replace(self, validate=validate, score=score, diagnose=diagnose)

    @property
    def heading(self) -> str:
        return self.title or self.name.replace("-", " ").capitalize()

    def rank(self, metric: str) -> int:
        """A metric's place in the headline. The others share the place after it."""
        return (*self.headline, metric).index(metric)


@dataclass(frozen=True)
class Family:
    name: str
    description: str
    version: str
    """Of the generator. It changes whenever a config's bytes do."""
    configure: Callable[[Request], Config]
    generate: Callable[[Any, Streams, PackageWriter], None]
    """Takes the config that `configure` gave."""
    check: Callable[[Package], Iterable[str]]
    """Derives the truth again, raises if it differs, and names the checks that it ran."""
    tables: Callable[[], tuple[Table[Any], ...]]
    secrets: Callable[[Package], Iterable[str]]
    """Text that only the evaluator may hold: field names, labels and hidden ids."""
    tasks: tuple[Task, ...] = ()
    goldens: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Settings of each frozen benchmark, by a name that is unique across families."""
    splits: Mapping[str, str] = field(default_factory=dict)
    """The goldens that are the "train", "validation" and "test" splits of its flat tables."""
    audit: Callable[[Package], Audit] | None = None
    projections: Mapping[str, Callable[[Tree], Mapping[str, bytes]]] = field(default_factory=dict)
    """Standard formats by name. Each turns a public tree into files, by file name."""
    limits: str = ""
    """What a score does not show, for the dataset card."""
    fingerprints: Callable[[Tree], Iterable[str]] = lambda public: ()
    """Text from a public tree that identifies its subjects where no UUID does, so that a release
    can refuse two packages about the same ones. Two unrelated fingerprints may be equal at most
    once in a billion times.
    """
    opens_without_origin: bool = False
    """Whether a package whose manifest names no family, as SynthWorld 0.18's do not, is its own."""
    view: Callable[[], Any] | None = None
    """Its subclass of `explorer.family_view.View`. Without one it has only report pages."""
    notes: Callable[[Tree], Iterable[str]] = lambda public: ()
    """What `build` tells the user about the public tree that it has written, a line each."""

    @property
    def test_goldens(self) -> list[str]:
        """The goldens on which scores are reported: all but those to train and validate on."""
        for_learning = {golden for split, golden in self.splits.items() if split != "test"}
        return [name for name in self.goldens if name not in for_learning]

    def golden(self, name: str) -> str | None:
        """The golden of this name or split. The Hub's splits have `_` in place of `-`."""
        spellings = {each.replace("-", "_"): each for each in self.goldens} | dict(self.splits)
        return spellings.get(name.strip().lower().replace("-", "_"))


@dataclass(frozen=True)
class _Lazy:
    target: str

    def __call__(self, /, *args: Any, **named: Any) -> Any:
        return resolve_name(self.target)(*args, **named)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # pickle and abc look for such names, and must import nothing
            raise AttributeError(name)
        return getattr(resolve_name(self.target), name)


def lazy(target: str) -> Any:
    """Stands for what is at "module:name", and imports it when it is first called or read.

    It can be pickled.
    """
    return _Lazy(target)


def lazy_within(package: str) -> Callable[[str], Any]:
    """`lazy` for a family's own folder: `own = lazy_within(__package__)`, `own("task:score")`."""
    return lambda target: lazy(f"{package}.{target}")
