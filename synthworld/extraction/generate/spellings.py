"""The ways in which a value is written. A decoy is written in the same ways as a true value."""

from collections.abc import Callable
from datetime import date
from typing import Any

from synthworld.core.draws import Draws
from synthworld.extraction.records import Style
from synthworld.worlds.population.exposure_records import SpanClass
from synthworld.worlds.population.formats import short_street
from synthworld.worlds.population.places import words
from synthworld.worlds.population.records import Address

Spelling = Callable[[Any], str]

MONTHS = words(
    "January February March April May June July August September October November December"
)
_DIGITS = words("zero one two three four five six seven eight nine")
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
_STYLES: tuple[Style, ...] = ("plain",) * 6 + ("varied",) * 3 + ("obfuscated",)


def _swap(*pairs: tuple[str, str]) -> Spelling:
    def spell(text: str) -> str:
        for old, new in pairs:
            text = text.replace(old, new)
        return text

    return spell


def _wide(text: str) -> str:
    return text.translate(_FULL_WIDTH)


def _national(layout: str) -> Spelling:
    """North American numbers drop their country code. Others keep it, since pages have none."""
    return lambda number: (
        layout.format(*number.split("-")[1:]) if number[:3] == "+1-" else number.replace("-", " ")
    )


def _ending_in_words(number: str) -> str:
    return " ".join(
        [number[:-3].replace("-", " ").strip(), *(_DIGITS[int(d)] for d in number[-3:])]
    )


def _day(layout: str) -> Callable[[date], str]:
    return lambda day: layout.format(
        d=day.day,
        m=day.month,
        y=day.year,
        month=MONTHS[day.month - 1],
        mon=MONTHS[day.month - 1][:3],
    )


def _home(layout: str) -> Callable[[Address], str]:
    def spell(home: Address) -> str:
        return layout.format(
            n=home.house_number,
            street=home.street_name,
            st=short_street(home),
            city=home.city,
            code=home.postal_code,
        )

    return spell


_NAMES: dict[Style, list[Spelling]] = {
    "plain": [str],
    "varied": [str.upper, str.lower],
    "obfuscated": [_swap(("o", "0"), ("e", "3"), ("a", "4"), ("i", "1")), _wide],
}
SPELLINGS: dict[SpanClass, dict[Style, list[Spelling]]] = {
    "email": {
        "plain": [str],
        "varied": [str.upper, str.capitalize],
        "obfuscated": [
            _swap(("@", " [at] "), (".", " [dot] ")),
            _swap(("@", " at "), (".", " dot ")),
            _swap(("@", "(at)")),
            _swap(("@", "＠")),
        ],
    },
    "phone": {
        "plain": [str, _swap(("-", " "))],
        "varied": [_swap(("-", "")), _national("({}) {}-{}"), _national("{}.{}.{}")],
        "obfuscated": [_ending_in_words, _swap(("0", "O")), _swap(("-", " · "))],
    },
    "national_id": {
        "plain": [str],
        "varied": [_swap(("-", " ")), _swap(("-", ""))],
        "obfuscated": [_wide, _ending_in_words],
    },
    "date_of_birth": {
        "plain": [date.isoformat, _day("{d} {month} {y}")],
        "varied": [_day("{mon} {d}, {y}"), _day("{d:02}/{m:02}/{y}"), _day("{d}.{m}.{y}")],
        "obfuscated": [_day("{y}年{m}月{d}日"), _day("day {d} of {month} in {y}")],
    },
    "address": {
        "plain": [_home("{n} {street}, {city} {code}")],
        "varied": [
            _home("{n} {st}, {city}"),
            _home("{street} {n}, {code} {city}"),
            _home("{n} {street}"),
        ],
        "obfuscated": [_home("number {n} on {street} in {city}"), _home("{n} / {st} / {city}")],
    },
    "username": {"plain": [str], "varied": [str.title], "obfuscated": [_wide, " ".join]},
    "employer": _NAMES,
    "education": _NAMES,
}


def spelt(data_class: SpanClass, value: object, draws: Draws) -> tuple[str, Style]:
    style = draws.choice(_STYLES)
    return draws.choice(SPELLINGS[data_class][style])(value), style
