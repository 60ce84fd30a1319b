"""How sources write names, dates, phone numbers and addresses. `standard` reads them back."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from synthworld.worlds.population.names import folded, joined
from synthworld.worlds.population.places import STREET_TYPES
from synthworld.worlds.population.records import Address

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class WrittenName(NamedTuple):
    full: str
    given: str
    family: str


def _as_spoken(given: str, family: str, family_first: bool) -> WrittenName:
    return WrittenName(joined(given, family, family_first), given, family)


def _listed(given: str, family: str, family_first: bool) -> WrittenName:
    return WrittenName(f"{family}, {given}", given, family)


def _capitals(given: str, family: str, family_first: bool) -> WrittenName:
    return _listed(folded(given).upper(), folded(family).upper(), family_first)


def _badge(given: str, family: str, family_first: bool) -> WrittenName:
    return _as_spoken(given, family.upper(), family_first)


def _lower_case(given: str, family: str, family_first: bool) -> WrittenName:
    return _as_spoken(folded(given).lower(), folded(family).lower(), family_first)


NAME_FORMATS: dict[str, Callable[[str, str, bool], WrittenName]] = {
    "plain": _as_spoken,
    "listed": _listed,
    "capitals": _capitals,
    "badge": _badge,
    "lower_case": _lower_case,
}
"""Each takes a given name, a family name and what `names.is_family_first` says of them."""

DATE_FORMATS: dict[str, Callable[[date], str]] = {
    "plain": date.isoformat,
    "day_first": lambda on: f"{on.day:02}/{on.month:02}/{on.year}",
    "month_first": lambda on: f"{on.month}/{on.day}/{on.year}",
    "digits": lambda on: f"{on.year}{on.month:02}{on.day:02}",
    "words": lambda on: f"{on.day} {MONTHS[on.month - 1]} {on.year}",
}


def _groups(phone: str) -> list[str]:
    """As it is dialled within its country. Only North America dials no 0 first."""
    country, area, *rest = phone.split("-")
    return [area if country == "+1" else f"0{area}", *rest]


def _bracketed(phone: str) -> str:
    area, *rest = _groups(phone)
    return f"({area}) {'-'.join(rest)}"


PHONE_FORMATS: dict[str, Callable[[str], str]] = {
    "plain": str,
    "e164": lambda phone: phone.replace("-", ""),
    "national": lambda phone: " ".join(_groups(phone)),
    "bracketed": _bracketed,
    "dotted": lambda phone: ".".join(_groups(phone)),
}
"""Each takes a number as a persona has it, such as `+1-201-555-0134`."""


def short_street(home: Address) -> str:
    name, _, kind = home.street_name.rpartition(" ")
    return f"{name} {STREET_TYPES.get(kind, kind)}"


def _postal(home: Address) -> str:
    code = home.postal_code.replace(" ", "")
    return f"{home.house_number} {short_street(home)} {home.city} {code}".upper()


def _letter(home: Address) -> str:
    return f"{home.house_number} {home.street_name}, {home.city}, {home.postal_code}"


def _number_last(home: Address) -> str:
    return f"{home.street_name} {home.house_number}, {home.postal_code} {home.city}"


ADDRESS_FORMATS: dict[str, Callable[[Address], str]] = {
    "plain": _letter,
    "postal": _postal,
    "number_last": _number_last,
    "short": lambda home: f"{home.house_number} {short_street(home)}., {home.city}",
}


class Style(NamedTuple):
    """One source's formats, by their names."""

    name: str = "plain"
    date: str = "plain"
    phone: str = "plain"
    address: str = "plain"


PLACEHOLDERS = {
    "date_of_birth": ("1900-01-01",),
    "email": ("noemail@example.com", "none@example.org"),
    "employer": ("Unknown", "Not stated"),
    "full_address": ("Unknown", "No fixed address"),
    "phone": ("000-000-0000", "999-999-9999"),
}
"""What is typed where a form demands a value that nobody has, by the kind of field."""
