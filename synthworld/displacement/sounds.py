"""Names as a clerk hears them, and the one form that all such spellings share."""

import re
from functools import cache, lru_cache

from synthworld.core.draws import Draws
from synthworld.worlds.population import standard

_ALIKE = (
    ("sch", "sh"),
    ("ph", "f"),
    ("th", "t"),
    ("c(?!h)|q", "k"),
    ("x", "ks"),
    ("z", "s"),
    ("w", "v"),
    ("y|ee", "i"),
    ("oo|ou", "u"),
    ("(?<=[aeiou])h$", ""),
    (r"(.)\1+", r"\1"),
)
"""In this order, they turn a spelling into its sound."""

_MISHEARD = (
    *(("sch", "sh"), ("ph", "f"), ("f", "ph"), ("th", "t"), ("x", "ks")),
    *(("ck|c(?=[aoulr])", "k"), ("k(?=[aou])", "c"), ("z", "s"), ("(?<=[aeiou])s(?=[aeiou])", "z")),
    *(("w(?=[aeiou])", "v"), ("v(?=[aeiou])", "w"), ("(?<=.)y", "i"), ("(?<=[^aeiou])i", "y")),
    *(("ee", "i"), ("(?<=[^aeiou])i(?![aeiou])", "ee"), ("oo|ou", "u"), ("(?<=[^aeiouq])u", "ou")),
    *(("(?<=a)h$", ""), ("a$", "ah"), (r"([^aeiou])\1", r"\1")),
    ("(?<=[aeiou])([lmnrt])(?=[aeiou])", r"\1\1"),
)


@lru_cache(maxsize=1 << 15)
def sound(word: str) -> str:
    word = standard.text(word)
    for pattern, plain in _ALIKE:
        word = re.sub(pattern, plain, word)
    return word


def sounds(name: str) -> frozenset[str]:
    """Of a full name's words, in any order."""
    return frozenset(map(sound, name.split()))


@cache
def _respellings(word: str) -> list[str]:
    plain = standard.text(word)
    changed = (re.sub(pattern, other, plain, count=1) for pattern, other in _MISHEARD)
    return [each for each in changed if each != plain and sound(each) == sound(word)]


def heard(word: str, draws: Draws) -> str:
    """Another spelling of the same sound, if there is one."""
    return draws.choice(_respellings(word) or [standard.text(word)]).capitalize()
