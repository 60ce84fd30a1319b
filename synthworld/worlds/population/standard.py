"""Standardising: each value in one form, however a source wrote it.

These use nothing but public knowledge. What is a placeholder, or cannot be read, gives "".
"""

import re
from functools import cache, lru_cache

from synthworld.worlds.population.cultures import CULTURES, NICKNAMES
from synthworld.worlds.population.formats import MONTHS, PLACEHOLDERS
from synthworld.worlds.population.names import folded, names_of
from synthworld.worlds.population.places import STREET_TYPES

_PUNCTUATION = str.maketrans(",|", "  ", ".'-")
_PLACEHOLDERS = frozenset(each.lower() for values in PLACEHOLDERS.values() for each in values)
_MONTHS = {name.lower(): number for number, name in enumerate(MONTHS, 1)}
_STREET_TYPES = {short.lower(): full.lower() for full, short in STREET_TYPES.items()}

_YEAR_FIRST = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[/ ](\d\d?|[a-z]{3})[/ ](\d{4})")
_PHONE = re.compile(r"(?:\+(?:1|33|44|49|61)|0)?(\d{9,10})")
_PHONE_PUNCTUATION = str.maketrans("", "", " ().-")
_POSTAL_CODE = re.compile(r"\bzz(\d+ ?\d{3})?\b")


def is_placeholder(value: str) -> bool:
    return value.lower() in _PLACEHOLDERS


def text(value: str) -> str:
    """In lower case, without diacritics or punctuation."""
    if is_placeholder(value):
        return ""
    return " ".join(folded(value).lower().translate(_PUNCTUATION).split())


@cache
def _latin() -> dict[str, str]:
    every = (name for culture in CULTURES for names in names_of(culture) for name in names)
    return {text(name.native): text(name.latin) for name in every}


@cache
def _formal() -> dict[str, str]:
    return {text(short): family_name(full) for full, short in NICKNAMES.items()}


@lru_cache(maxsize=1 << 14)
def family_name(name: str) -> str:
    """As `text`, and in Latin letters if it is spelt rightly."""
    plain = text(name)
    return _latin().get(plain, plain)


def given_name(name: str) -> str:
    """Likewise, and in full if it is a known nickname."""
    plain = family_name(name)
    return _formal().get(plain, plain)


def name_parts(full: str) -> tuple[str, str]:
    """The given and the family name, which may be each other's: words do not show their order."""
    family, comma, given = full.partition(", ")
    if comma:
        return given, family
    given, space, family = full.partition(" ")
    if space:
        return given, family
    length = 2 if full[:2] in _latin() else 1  # the scripts without spaces put the family first
    return full[length:], full[:length]


def date(value: str, *, month_first: bool = False) -> str:
    """As `1984-03-27`. Only its source can say whether a date with slashes is `month_first`."""
    if found := _YEAR_FIRST.fullmatch(value):
        year, month, day = found.groups()
    elif found := _YEAR_LAST.fullmatch(value.lower()):
        day, month, year = found.groups()
        if month_first and month.isdigit():
            day, month = month, day
    else:
        return ""
    iso = f"{year}-{_MONTHS.get(month, month):0>2}-{day:0>2}"
    return "" if is_placeholder(iso) else iso


def phone(value: str) -> str:
    """Its digits, without the country's code or the 0 that stands for it."""
    found = _PHONE.fullmatch(value.translate(_PHONE_PUNCTUATION))
    return found[1] if found and not is_placeholder(value) else ""


def email(value: str) -> str:
    return value.lower() if "@" in value and not is_placeholder(value) else ""


def address(value: str) -> str:
    """As `12 alder street elmwick`. The postal code, which only some sources have, is left out."""
    words = [_STREET_TYPES.get(word, word) for word in _POSTAL_CODE.sub("", text(value)).split()]
    return " ".join(sorted(words, key=lambda word: not word.isdigit()))


def is_close(one: str, other: str) -> bool:
    """Whether one slip could turn either into the other: a letter changed, added or moved."""
    if abs(len(one) - len(other)) > 1:
        return False
    start, end, shortest = 0, 0, min(len(one), len(other))
    while start < shortest and one[start] == other[start]:
        start += 1
    while end < shortest - start and one[~end] == other[~end]:
        end += 1
    left, right = one[start : len(one) - end], other[start : len(other) - end]
    return len(left) + len(right) <= 3 or (len(left) == 2 and left == right[::-1])
