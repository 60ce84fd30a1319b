"""The values that facts hold, such as KQX2-MNP5-TVW8, and how text gives them away.

Each of the three groups is three consonants and a digit that tells its place. So no word, number
or UUID looks like two of them, and neighbouring values never run together into a third.
Any two groups identify a value in its whole package, and one does within its round.
"""

import re
from collections.abc import Iterator
from itertools import combinations, product
from unicodedata import normalize

from synthworld.core.draws import Draws

_LETTERS = "GHJKLMNPQRSTVWXZ"
_DIGITS = "23", "56", "89"
_FIRST, _SECOND, _THIRD = (f"[{_LETTERS}]{{3}}[{digits}]" for digits in _DIGITS)
_PRIME = 8191
"""There are 8,192 groups for each place. This bounds both the rounds and the values of one."""

VALUE = re.compile(f"{_FIRST}-{_SECOND}-{_THIRD}")
_SEVERAL = re.compile(f"{_FIRST}(?:{_SECOND}(?:{_THIRD})?|{_THIRD})|{_SECOND}{_THIRD}")
_LONE = re.compile(f"(?<![A-Z0-9])[{_LETTERS}]{{3}}[{''.join(_DIGITS)}](?![A-Z0-9])")
_ESCAPE = re.compile(r"\\U[0-9A-F]{4}|\\[NRT](?![A-Z]{2}\d)|%[0-9A-F]{2}|&#?\w{1,8};|</?\w{1,8}/?>")
_SPOKEN = {"TWO": "2", "THREE": "3", "FIVE": "5", "SIX": "6", "EIGHT": "8", "NINE": "9"}
_SPOKEN |= {"DASH": "-", "HYPHEN": "-"}
_WORD = re.compile(rf"\b(?:{'|'.join(_SPOKEN)})\b")
_FILLER = bytes(each for each in range(128) if not chr(each).isalnum())


class Mint:
    def __init__(self, draws: Draws) -> None:
        stems = ["".join(letters) for letters in product(_LETTERS, repeat=3)]
        self._groups = [
            draws.shuffled([stem + digit for stem in stems for digit in digits])
            for digits in _DIGITS
        ]

    def values(self, round: int) -> Iterator[str]:
        """Any two of the three positions give `number` and `round` back."""
        first, second, third = self._groups
        for number in range(_PRIME):
            middle, last = (2 * number + round) % _PRIME, (3 * number + round) % _PRIME
            yield f"{first[number]}-{second[middle]}-{third[last]}"


def halves(value: str) -> list[str]:
    """Each two of its groups, as `fragments` gives them."""
    return [one + other for one, other in combinations(value.split("-"), 2)]


def fragments(text: str) -> list[str]:
    """The whole values, pairs of groups and lone groups in a text, without their hyphens.

    Case, width, spacing, punctuation, markup, escapes and digits in words make no difference.
    """
    plain = _ESCAPE.sub(" ", normalize("NFKC", text).upper())
    plain = _WORD.sub(lambda word: _SPOKEN[word[0]], plain)
    several = _SEVERAL.findall(plain.encode("ascii", "ignore").translate(None, _FILLER).decode())
    taken = {each[at : at + 4] for each in several for at in (0, 4, 8)}
    lone = [each for each in _LONE.findall(plain) if each not in taken]
    return list(dict.fromkeys(several + lone))
