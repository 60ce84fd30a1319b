"""How a source writes a record down: in its own formats, with placeholders and wrong columns."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import Any, TypeVar

from synthworld.core.draws import Draws
from synthworld.entity_resolution.generate.hard.noise import Draft
from synthworld.entity_resolution.records import STYLES
from synthworld.worlds.population import formats
from synthworld.worlds.population.identity import Fields, Kind

T = TypeVar("T")

_PLACEHOLDER_KINDS: tuple[Kind, ...] = "date_of_birth", "email", "employer", "full_address", "phone"
_NEIGHBOURS: tuple[tuple[Kind, Kind], ...] = (
    ("given_name", "family_name"),
    ("email", "phone"),
    ("email", "username"),
    ("employer", "full_address"),
)
"""Columns whose values get into each other's place."""


def written(
    draft: Draft, family_first: bool, rates: dict[str, float], draws: Draws
) -> tuple[str, Fields]:
    """The record's full name and its fields. Adds to the draft's `noise`."""
    style = STYLES[draft.source]

    def styled(noise: str, known: Mapping[str, Callable[..., T]], own: str, *value: Any) -> T:
        if own == "plain" or not draws.chance(rates[noise]):
            return known["plain"](*value)
        draft.noise += (noise,)
        return known[own](*value)

    parts = draft.given, draft.family, family_first
    name = styled("name_format", formats.NAME_FORMATS, style.name, *parts)
    values: dict[Kind, str | None] = {
        "email": draft.email,
        "employer": draft.employer,
        "school_year": draft.school,
        "username": draft.username,
    }
    if draft.source != "social":  # which asks for a name in one piece
        values |= {"given_name": name.given, "family_name": name.family}
    if draft.born:
        born = draft.born
        values["date_of_birth"] = styled("date_format", formats.DATE_FORMATS, style.date, born)
    if draft.phone:
        values["phone"] = styled("phone_format", formats.PHONE_FORMATS, style.phone, draft.phone)
    if draft.home:
        known = formats.ADDRESS_FORMATS
        values["full_address"] = styled("address_format", known, style.address, draft.home)
    fields = {kind: value for kind, value in values.items() if value}
    if draws.chance(rates["placeholder"]):
        _add_placeholder(draft, fields, draws)
    if draws.chance(rates["wrong_column"]):
        _swap_columns(draft, fields, draws)
    return name.full, fields


def _add_placeholder(draft: Draft, fields: Fields, draws: Draws) -> None:
    """Only a field that the source lacks gets one."""
    if lacking := [kind for kind in _PLACEHOLDER_KINDS if kind not in fields]:
        kind = draws.choice(lacking)
        fields[kind] = value = draws.choice(formats.PLACEHOLDERS[kind])
        if kind == "date_of_birth":
            write = formats.DATE_FORMATS[STYLES[draft.source].date]
            fields[kind] = write(date.fromisoformat(value))
        draft.noise += ("placeholder",)


def _swap_columns(draft: Draft, fields: Fields, draws: Draws) -> None:
    one, other = draws.choice(_NEIGHBOURS)
    if fields.get(one) != fields.get(other):
        moved = {one: fields.pop(other, None), other: fields.pop(one, None)}
        fields |= {kind: value for kind, value in moved.items() if value}
        draft.noise += ("wrong_column",)
