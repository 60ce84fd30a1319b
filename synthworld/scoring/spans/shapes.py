"""The shapes in which tools write a span and a list of spans, read as ours."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import Field, model_validator

from synthworld.core.records import Model
from synthworld.scoring.spans.offsets import Unit

LABEL_KEYS = (
    *("label_", "label", "data_class", "entity_type", "entity_group", "entity"),
    *("Type", "category", "type"),
)
"""Those of spaCy, ours, Presidio, Hugging Face, Amazon Comprehend, Azure and scrubadub."""
START_KEYS = "start_char", "start", "BeginOffset", "offset", "beg"
END_KEYS = "end_char", "end", "EndOffset"
LIST_KEYS = "spans", "ents", "entities", "Entities", "findings", "results", "analyzer_results"

_RANGES = {
    "codepointRange": "code-points",
    "codepoint_range": "code-points",
    "byteRange": "bytes",
    "byte_range": "bytes",
}


class MarkedSpan(Model):
    """A subclass adds the field of the label, and names it in `from_tool`."""

    start: int = Field(ge=0)
    end: int = Field(description="Exclusive.")
    offsets: Unit | None = Field(None, description="What they count, if not as `--offsets` says.")
    score: float | None = Field(None, description="A detector's confidence. It is not scored.")

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        if self.end <= self.start:
            raise ValueError("end must be greater than start")
        return self


def column_names(label_field: str) -> dict[str, str]:
    """Our names for a tool's, in a table's header."""
    lists = {label_field: LABEL_KEYS, "start": START_KEYS, "end": END_KEYS, "spans": LIST_KEYS}
    names = {name.lower(): ours for ours, theirs in lists.items() for name in theirs}
    return {name: ours for name, ours in names.items() if name != ours}


def _first(item: Any, names: tuple[str, ...]) -> Any:
    """Of a mapping's keys, or of an object's attributes."""
    is_mapping = isinstance(item, Mapping)
    values = (item.get(name) if is_mapping else getattr(item, name, None) for name in names)
    return next((value for value in values if value is not None), None)


def span_fields(item: Any, label_field: str, offsets: Any = None) -> Any:
    """A span's label, start, end and unit. What is no span is given back, to be refused."""
    if type(item) is dict and item.keys() == {label_field, "start", "end"} and offsets is None:
        return item
    if isinstance(item, list | tuple) and len(item) in (2, 3):
        is_label_first = len(item) == 3 and isinstance(item[0], str) and not item[0].isdigit()
        names = ("label", "start", "end") if is_label_first else ("start", "end", "label")
        item = dict(zip(names, item, strict=False))
    elif kind := _first(item, ("infoType", "info_type")):
        item = _of_google(kind, _first(item, ("location",)))
    start, end = _first(item, START_KEYS), _first(item, END_KEYS)
    if (
        end is None
        and isinstance(start, int)
        and isinstance(size := _first(item, ("length",)), int)
    ):
        end = start + size
    if start is None and not isinstance(item, Mapping):
        return item
    unit = _first(item, ("offsets",)) or offsets
    fields = {label_field: _first(item, LABEL_KEYS), "start": start, "end": end, "offsets": unit}
    return {name: value for name, value in fields.items() if value is not None}


def _of_google(kind: Any, location: Any) -> dict[str, Any]:
    """Its JSON leaves out a start of 0."""
    label = {"label": _first(kind, ("name",))}
    for name, unit in _RANGES.items():
        if bounds := _first(location, (name,)):
            start, end = _first(bounds, ("start",)) or 0, _first(bounds, ("end",))
            return label | {"start": start, "end": end, "offsets": unit}
    return label


def listed_spans(row: Any) -> Any:
    """What a row or a tool's result lists as spans, or None.

    Google's reply has them in `result`, which is empty if there are none.
    """
    if isinstance(result := _first(row, ("result",)), Mapping):
        return result.get("findings", [])
    return _first(row, LIST_KEYS)


def spans_of_row(row: Mapping[str, Any], label_field: str) -> Any:
    """Those that a row lists, or the one that it is. None if it has neither."""
    unit, listed = row.get("offsets"), listed_spans(row)
    if listed is None:
        span = span_fields(row, label_field)
        return [span] if span.keys() - {"offsets"} else None
    if isinstance(listed, list | tuple):
        return [span_fields(item, label_field, unit) for item in listed]
    return listed
