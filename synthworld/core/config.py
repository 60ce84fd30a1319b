"""Which benchmark is meant: a config, a request for one, or the place of a stored benchmark."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import Field, ValidationError

from synthworld.core.errors import SynthWorldError, UsageError
from synthworld.core.inputs import listed, problems, read_settings
from synthworld.core.records import Model

C = TypeVar("C", bound="Config")

StrPath = str | PathLike[str]

DEFAULT_SEED = 20260719
GIVEN = "options"
"""The place of an error in what a `Request` gives beside its file. Such an error quotes no file."""


def as_paths(frozen: object, *names: str) -> None:
    """Callers may give text."""
    for name in names:
        if (given := getattr(frozen, name)) is not None:
            object.__setattr__(frozen, name, Path(given))


class Config(Model):
    """Everything, besides the key and the generator version, that a world depends on."""

    seed: int = Field(default=DEFAULT_SEED, ge=0, lt=2**63)

    @classmethod
    def from_request(cls, request: "Request") -> Self:
        """Serves as a family's `configure`."""
        return request.resolve(cls)

    def recorded(self) -> dict[str, Any] | None:
        """What the evaluator manifest keeps for regeneration. None keeps a private config out."""
        return self.model_dump(mode="json")


@dataclass(frozen=True)
class Request:
    """A config as it was asked for. What was typed overrides `settings`, and they the `file`."""

    seed: int | None = None
    tier: str | None = None
    size: int | None = None
    file: Path | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        as_paths(self, "file")

    def given(self, size_field: str = "size") -> dict[str, Any]:
        """The values that do not come from the file."""
        typed = {"seed": self.seed, "tier": self.tier, size_field: self.size}
        return {**self.settings, **{name: v for name, v in typed.items() if v is not None}}

    def merged(self, size_field: str = "size") -> dict[str, Any]:
        return (read_settings(self.file) if self.file else {}) | self.given(size_field)

    def place_of(self, name: str, size_field: str = "size") -> object:
        """Where a field's value came from, as the place of an error about it."""
        return self.file if self.file and name not in self.given(size_field) else GIVEN

    def resolve(
        self, model: type[C], size_field: str = "size", fields: dict[str, Any] | None = None
    ) -> C:
        """The config of `fields`, which are the merged ones unless a family has worked on them.

        The file is blamed only if none of the problems remains without the file's values.
        """
        fields = self.merged(size_field) if fields is None else fields
        try:
            return model.model_validate(fields)
        except ValidationError as error:
            found = problems(error)
        given = {name: fields[name] for name in self.given(size_field) if name in fields}
        remaining = [each for each in _problems(model, given) if each in found]
        place = self.file if self.file and not remaining else GIVEN
        raise SynthWorldError(listed(remaining or found), place, "correct these fields")


def _problems(model: type[Config], fields: dict[str, Any]) -> list[str]:
    try:
        model.model_validate(fields)
    except ValidationError as error:
        return problems(error)
    return []


@dataclass(frozen=True)
class Source:
    """Where a benchmark is: a package, two loose files, a seed to generate it from, or a golden."""

    root: Path | None = None
    public: Path | None = None
    answers: Path | None = None
    seed: int | None = None
    size: int | None = None
    golden: str | None = None

    def __post_init__(self) -> None:
        as_paths(self, "root", "public", "answers")
        if self.root and (self.public or self.answers):
            raise ambiguous_source()
        others = self.root, self.public, self.answers, self.seed, self.size
        if self.golden is not None and any(each is not None for each in others):
            remedy = "give a golden without a package, a seed or a size"
            raise UsageError("it is not clear which benchmark is meant", remedy=remedy)


def ambiguous_source() -> UsageError:
    remedy = "give one of --benchmark-root, --public with --answers, and --persona-count"
    return UsageError("it is not clear which benchmark is meant", remedy=remedy)
