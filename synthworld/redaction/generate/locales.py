"""The grammar of each region, and what its language does to the word before a value."""

import re
from pathlib import Path
from typing import NamedTuple

from synthworld.redaction.records import Language

TEXT = Path(__file__).parent / "text"

REGIONS: dict[Language, tuple[str, ...]] = {
    "en": ("gb", "us"),
    "de": ("de",),
    "es": ("es",),
    "fr": ("fr",),
}


class Joining(NamedTuple):
    """Before a value with such a `start`, the text's last word changes."""

    start: re.Pattern[str]
    changes: dict[str, str]


_JOININGS: dict[Language, Joining] = {
    "en": Joining(re.compile("[aeiouAEIO]"), {" a ": " an "}),
    "es": Joining(re.compile("(?i)h?[ií](?![aeo])"), {" y ": " e "}),
    "fr": Joining(
        re.compile("(?i)[aeiouâéèêîô]|h[éôy]"), {" de ": " d'", " que ": " qu'"}
    ),
}

_AFTER_GERMAN_GREETING = re.compile(r",\n[> ]*\n[> ]*(?!Sie\b|Ih[nr])\w")


def files_of(language: Language, region: str) -> list[Path]:
    folders = (sorted((TEXT / name).glob("*.txt")) for name in ("common", language))
    return [*(file for folder in folders for file in folder), TEXT / "regions" / f"{region}.txt"]


def joined(language: Language, before: str, value: str) -> str:
    """The text `before`, as it is written in front of `value`: "de " and Anne give "d'"."""
    joining = _JOININGS.get(language)
    if joining and joining.start.match(value):
        for old, new in joining.changes.items():
            if before.endswith(old):
                return before.removesuffix(old) + new
    return before


def finished(language: Language, text: str) -> str:
    """A German letter goes on in lower case after its greeting. No wording there starts on a noun."""
    if language == "de":
        return _AFTER_GERMAN_GREETING.sub(lambda found: found[0].lower(), text)
    return text
