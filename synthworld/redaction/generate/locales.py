"""The grammar of each region, and what its language does to the word before a value."""

import re
from pathlib import Path
from typing import NamedTuple

from synthworld.redaction.records import Language
from synthworld.worlds.grammar.rules import Rule, Split, read_rules

TEXT = Path(__file__).parent / "text"

REGIONS: dict[Language, tuple[str, ...]] = {
    "en": ("gb", "us"),
    "de": ("de",),
    "es": ("es",),
    "fr": ("fr",),
}


class Joining(NamedTuple):
    """Before a value with such a `start`, the text's last word changes: de Anne is d'Anne."""

    start: re.Pattern[str]
    changes: dict[str, str]

    def changed(self, before: str) -> str:
        for old, new in self.changes.items():
            if before.endswith(old):
                return before.removesuffix(old) + new
        return before


JOININGS: dict[Language, Joining] = {
    "en": Joining(re.compile("[aeiouAEIO]"), {" a ": " an "}),
    "es": Joining(re.compile("(?i)h?[ií](?![aeo])"), {" y ": " e "}),
    "fr": Joining(re.compile("(?i)[aeiouâéèêîô]|h[éôy]"), {" de ": " d'", " que ": " qu'"}),
}

_AFTER_GERMAN_GREETING = re.compile(r",\n[> ]*\n[> ]*(?!Sie\b|Ih[nr])\w")


def rules_of(language: Language, region: str, split: Split | None) -> dict[str, Rule]:
    """The rules that all regions have, those of the language, and the region's own."""
    files = [file for folder in ("common", language) for file in (TEXT / folder).glob("*.txt")]
    shared = "\n".join(file.read_text(encoding="utf-8") for file in sorted(files))
    own = read_rules((TEXT / "regions" / f"{region}.txt").read_text(encoding="utf-8"), split)
    if "respellings" in own:
        words = dict(pair.split("/") for (pair,) in own["respellings"].wordings)
        shared = re.sub(rf"\b(?:{'|'.join(words)})\b", lambda found: words[found[0]], shared)
    return read_rules(shared, split) | own


def finished(language: Language, text: str) -> str:
    """A German letter goes on in lower case after its greeting, where no noun ever stands."""
    if language == "de":
        return _AFTER_GERMAN_GREETING.sub(lambda found: found[0].lower(), text)
    return text
