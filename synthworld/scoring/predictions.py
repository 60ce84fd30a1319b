"""How a task describes its submissions: the record of one row, and the `Form` of the whole."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal, TypeVar

from pydantic import BeforeValidator, ConfigDict

from synthworld.core.records import Model

T = TypeVar("T")

_VERDICTS = {"true": "allow", "false": "deny"}


def _folded(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _verdict(value: object) -> object:
    if value in ("allow", "deny"):
        return value
    word = str(value).strip().lower()
    return _VERDICTS.get(word, word)


Word = Annotated[T, BeforeValidator(_folded)]
"""A term or id, in any letter case and with any padding."""
AsVerdict = Annotated[T, BeforeValidator(_verdict)]
"""Like `Word`, and true and false stand for allow and deny."""
Decision = AsVerdict[Literal["allow", "deny"]]


@dataclass(frozen=True, kw_only=True)
class Form:
    """What the reader must know of a submission besides the fields of its rows."""

    noun: str
    """What a row is about, for messages: "case", "record"."""
    id_field: str | None = None
    """The field that identifies a case, if one field does."""
    list_key: str | None = None
    """The key under which a JSON document lists the rows."""
    version: str = "0.1.0"
    """The `schema_version` that such a document may give."""
    document: Callable[[], type[Model]] | None = None
    """Gives the model of a JSON document that holds more than its rows and its version."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Other names of a table's columns."""
    parts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Columns that may stand for a field. A validator of the record puts them together."""
    may_be_empty: tuple[str, ...] = ()
    """Fields in which an empty text is an answer, and does not stand for none."""
    schema: str | None = None
    """The name of the JSON Schema's file, where that is not `TASK-prediction`."""


class PredictionRow(Model):
    """The base of every task's prediction record. Null means "not reported"."""

    model_config = ConfigDict(str_strip_whitespace=True)

    form: ClassVar[Form]


def required_fields(record: type[Model]) -> list[str]:
    return [name for name, about in record.model_fields.items() if about.is_required()]
