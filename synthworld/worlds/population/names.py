"""Names in their own script and in Latin letters, and the skew of their frequencies."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from math import isqrt
from typing import NamedTuple, TypeVar

from synthworld.core.draws import Draws
from synthworld.worlds.population.cultures import CULTURES, FAMILY_FIRST

T = TypeVar("T")

_UNMARKED = str.maketrans({"ß": "ss", "ı": "i", "đ": "d", "Đ": "D"})
_MARKS = re.compile("[\u0300-\u036f]")
_UNSPACED = re.compile("[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3]+")
"""Kana, Chinese characters and Hangul, in which no space parts a name."""
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {key: row[at - 1 if at else 1] for row in _KEYBOARD for at, key in enumerate(row)}


class Name(NamedTuple):
    native: str
    latin: str
    slug: str
    """As an email address spells it."""


def skewed(items: Sequence[T], word: int) -> T:
    """One item for 32 random bits. An item's share falls with the cube root of its rank."""
    return items[word * isqrt(word) * len(items) >> 48]


@lru_cache(maxsize=1 << 14)
def folded(text: str) -> str:
    """Without diacritics."""
    if text.isascii():
        return text
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", text.translate(_UNMARKED)))
    return unicodedata.normalize("NFC", bare)


def _slug(latin: str) -> str:
    return folded(latin).lower().replace("'", "").replace("-", "")


def _parsed(words: str) -> list[Name]:
    spellings = [word.split("/") for word in words.split()]
    return [Name(each[0], each[-1], _slug(each[-1])) for each in spellings]


def _expanded(listing: str) -> list[Name]:
    common, _, tail = listing.partition("+")
    stems, _, endings = map(_parsed, tail.partition("*"))
    rare = [Name(a + x, b + y, c + z) for x, y, z in endings for a, b, c in stems]
    return _parsed(common) + rare


@cache
def names_of(culture: str) -> tuple[list[Name], list[Name]]:
    """Given names and family names, commonest first."""
    return _expanded(CULTURES[culture].given), _expanded(CULTURES[culture].family)


@cache
def _latin() -> dict[str, str]:
    every = (name for culture in CULTURES for names in names_of(culture) for name in names)
    return {native: latin for native, latin, _ in every}


@cache
def _origins() -> dict[str, tuple[str, int]]:
    """Each spelling's culture, and its place in a `Name`."""
    return {
        name[script]: (culture, script)
        for culture in CULTURES
        for names in names_of(culture)
        for name in names
        for script in (1, 0)
    }


@cache
def _family_first() -> tuple[frozenset[str], ...]:
    """Every spelling of those cultures' given names, and of their family names."""
    return tuple(
        frozenset(
            spelling
            for culture in FAMILY_FIRST
            for name in names_of(culture)[part]
            for spelling in (name.native, name.latin, folded(name.latin))
        )
        for part in (0, 1)
    )


def is_family_first(given: str, family: str) -> bool:
    """Of our names, spelt rightly. Ask before a name is shortened or mistyped."""
    given_names, family_names = _family_first()
    return family in family_names and given in given_names


def joined(given: str, family: str, family_first: bool) -> str:
    if not family_first:
        return f"{given} {family}"
    return family + given if _UNSPACED.fullmatch(family + given) else f"{family} {given}"


def full_name(given: str, family: str) -> str:
    """In the order of its culture: `Amy Cox`, `Wang Wei`, `王伟`."""
    return joined(given, family, is_family_first(given, family))


def romanised(name: str) -> str:
    """One of our names in plain ASCII."""
    return folded(_latin().get(name, name))


def in_latin(name: str) -> str:
    """As it is, with any diacritics, unless it is in another script."""
    return name if folded(name).isascii() else romanised(name)


@cache
def slug(name: str) -> str:
    return _slug(romanised(name))


def another(name: str, draws: Draws, *, family: bool = False) -> str:
    """A given or family name of the same culture and script that does not read like `name`."""
    culture, script = _origins()[name]
    given_names, family_names = names_of(culture)
    names = [each[script] for each in (family_names if family else given_names)]
    return draws.choice([each for each in names if slug(each) != slug(name)])


def accented(draws: Draws) -> tuple[str, str]:
    """A given and a family name that both have diacritics."""
    lists = names_of(draws.choice(("spanish", "german", "french", "turkish", "vietnamese")))
    given, family = ([name for name, _, _ in names if not name.isascii()] for names in lists)
    return draws.choice(given), draws.choice(family)


def mistyped(text: str, draws: Draws) -> str:
    """With a letter after the first dropped, doubled, moved or replaced by its neighbour."""
    letters = [at for at in range(1, len(text)) if text[at].isalpha() and text[at - 1].isalpha()]
    if not letters:
        return text
    at = draws.choice(letters)
    before, letter = text[at - 1], text[at]
    slips = [before, before + letter * 2, before + _NEIGHBOURS.get(letter, "")]
    if at > 1 and before != letter:
        slips.append(letter + before)
    return text[: at - 1] + draws.choice(slips) + text[at + 1 :]
