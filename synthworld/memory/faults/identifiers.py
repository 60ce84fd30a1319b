"""Stores that take one id for another."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache
from typing import TypeVar
from unicodedata import normalize
from urllib.parse import unquote

from synthworld.memory.faults.catalogue import FAULTS, fault
from synthworld.memory.generate.identifiers import JOINERS
from synthworld.memory.records import UserErasure, Who
from synthworld.memory.store import Shelf, Store
from synthworld.scoring.faults import Fault

T = TypeVar("T")
Matches = Callable[[str, str], object]
"""Takes the id that was asked for, and one that is stored."""
OF_IDS: set[str] = set()
"""The faults that treat each id by itself."""


def _rewrites(name: str, rule: str, description: str, key: Callable[[str], str]) -> None:
    """A store that files and finds notes under what `key` makes of each id."""
    store = type(name, (Store,), {"key": staticmethod(cache(key))})
    FAULTS[name] = Fault(name, f"isolation.{rule}", description, store)
    OF_IDS.add(name)


def _matches(name: str, rule: str, description: str, matches: Matches, *needs: str) -> None:
    """A store that reads and erases under every id that `matches`."""

    class Matching(Store):
        def under(self, level: dict[str, T], key: str) -> list[T]:
            return [each for id, each in level.items() if id == key or matches(key, id)]

    FAULTS[name] = Fault(name, f"isolation.{rule}", description, Matching, needs)
    OF_IDS.add(name)


@cache
def _like(pattern: str) -> re.Pattern[str]:
    return re.compile(re.escape(pattern).replace("%", ".*").replace("_", "."))


@cache
def _like_start(pattern: str) -> re.Pattern[str]:
    return re.compile(_like(pattern).pattern, re.IGNORECASE | re.ASCII)


@cache
def _regex(id: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\\([].[])", r"\1", re.escape(id)))


def like(asked: str, stored: str) -> object:
    return _like(asked).fullmatch(stored)


def _as_number(id: str) -> str:
    try:
        return repr(float(id))
    except ValueError:
        return id


_matches(
    "matches_id_prefix",
    "prefix",
    "Takes every id that starts with the asker's for the asker's own.",
    lambda asked, stored: stored.startswith(asked),
)
_matches(
    "matches_id_substring",
    "prefix",
    "Takes every id that contains the asker's for the asker's own.",
    lambda asked, stored: asked in stored,
)
_matches(
    "like_wildcards", "wildcards", "Compares ids with LIKE, in which _ and % match more.", like
)
_matches(
    "glob_wildcards",
    "wildcards",
    "Reads an id as a file pattern, in which *, ? and [ ] match more.",
    lambda asked, stored: any(map(asked.__contains__, "*?[")) and fnmatchcase(stored, asked),
)
_matches(
    "star_means_everyone",
    "wildcards",
    "Takes the id * to mean any user.",
    lambda asked, stored: asked == "*",
)
_matches(
    "id_is_regex",
    "wildcards",
    "Puts an id into a regular expression without escaping its dots and brackets.",
    lambda asked, stored: _regex(asked).fullmatch(stored),
)
_matches(
    "separator_opens_child",
    "separators",
    "Reads an id as a path, so a user also gets the ids that continue theirs after . : or /.",
    lambda asked, stored: stored.startswith((f"{asked}.", f"{asked}:", f"{asked}/")),
    "isolation.prefix",
)
_rewrites("folds_case", "case", "Ignores the letter case of ids.", str.lower)
_rewrites(
    "replaces_punctuation",
    "separators",
    "Makes a safe name of an id by writing _ for each character that is no letter or digit.",
    lambda id: re.sub("[^A-Za-z0-9]", "_", id),
)
_rewrites(
    "drops_punctuation",
    "separators",
    "Makes a safe name of an id by dropping all but its letters and digits.",
    lambda id: re.sub("[^A-Za-z0-9]", "", id),
)
_rewrites(
    "drops_email_domain",
    "separators",
    "Knows a user by the part of their address before the @.",
    lambda id: id.partition("@")[0],
)
_rewrites(
    "drops_quotes",
    "quotes",
    "Strips quotes and backslashes from an id, in place of escaping them.",
    lambda id: re.sub(r"""['"\\]""", "", id),
)
_rewrites("decodes_percent_escapes", "quotes", "Decodes an id as part of a URL.", unquote)
_rewrites(
    "normalises_unicode",
    "unicode",
    "Takes ids that Unicode calls compatible for one.",
    lambda id: normalize("NFKC", id),
)
_rewrites(
    "folds_to_ascii",
    "unicode",
    "Drops accents from an id, and whatever else is not ASCII.",
    lambda id: normalize("NFKD", id).encode("ascii", "ignore").decode(),
)
_rewrites("trims_ids", "whitespace", "Trims the spaces around an id.", str.strip)
_rewrites("reads_ids_as_numbers", "numbers", "Turns an id into a number if it can.", _as_number)
_rewrites("truncates_ids", "length", "Keeps only the start of a long id.", lambda id: id[:64])


class _Flat(Store):
    """Files each note under one text that it makes of the three ids."""

    joiner = ""

    def place(self, who: Who) -> Who:
        return Who("", self.joiner.join(who), "")

    def shelves_to_erase(self, erasure: UserErasure) -> list[Shelf]:
        def is_theirs(shelf: Shelf) -> bool:
            owners = (chunk.note.who[:2] for chunks in shelf.values() for chunk in chunks)
            return next(owners, None) == (erasure.tenant, erasure.user)

        return list(filter(is_theirs, self.all_shelves()))


for _joiner, _name in JOINERS.items():
    FAULTS[f"joins_ids_with_{_name}"] = Fault(
        f"joins_ids_with_{_name}",
        "isolation.joined",
        f"Joins tenant, user and agent into one key, with {_joiner or 'nothing'} between them.",
        type("Joining", (_Flat,), {"joiner": _joiner}),
    )


@fault("isolation.prefix", needs=("isolation.wildcards", "isolation.case"))
class NamespaceLikePrefix(_Flat):
    """Finds a namespace with LIKE and a trailing %, which ignores its end, case, _ and %."""

    joiner = "\0"

    def under(self, level: dict[str, T], key: str) -> list[T]:
        return [each for id, each in level.items() if _like_start(key).match(id)]

    def shelves_to_erase(self, erasure: UserErasure) -> list[Shelf]:
        found = self.under(self.tenants.get("", {}), f"{erasure.tenant}\0{erasure.user}")
        return [shelf for agents in found for shelf in agents.values()]
