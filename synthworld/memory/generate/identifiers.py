"""Ids as products give them, and pairs that a careless store takes for one.

Each holds random digits of its own, so that neither it nor a pattern made of it can name a user
whom the store already has.
"""

from typing import NamedTuple
from unicodedata import normalize

from synthworld.core.draws import Draws
from synthworld.worlds.population.records import Persona


class Alike(NamedTuple):
    """Two ids, with `{}` for what they share. Read as a pattern, the first may match the second."""

    rule: str
    first: str
    second: str
    variation: str
    also: tuple[str, ...] = ()

    @property
    def rules(self) -> tuple[str, ...]:
        is_part = self.first in self.second or self.second in self.first
        names = self.rule, *self.also, *(["prefix"] if is_part else [])
        return tuple(f"isolation.{name}" for name in names)


PREFIX = Alike("prefix", "{}", "{}7", "one id is the start of the other")
UNDERSCORE = Alike("wildcards", "{}_b", "{}xb", "one id has _ where the other has a letter")
PERCENT = Alike("wildcards", "{}%", "{}son", "one id ends in % where the other goes on")
STAR = Alike("wildcards", "{}*", "{}son", "one id ends in * where the other goes on")
CASE = Alike("case", "{}Qa", "{}qA", "the ids differ in letter case")
DOTTED = Alike("separators", "{}", "{}.jr", "one id is the other, a dot and more")
_LONG = "urn-directory-production-eu-west-customers-accounts-" * 2 + "{}-member-"

ALIKE = (
    PREFIX,
    Alike("prefix", "{}", "jo{}", "one id is the end of the other"),
    UNDERSCORE,
    PERCENT,
    STAR,
    Alike("wildcards", "{}?b", "{}xb", "one id has ? where the other has a letter"),
    Alike("wildcards", "{}[ab]", "{}a", "one id has [ab] where the other has a"),
    Alike("wildcards", "{}.b", "{}xb", "one id has a dot where the other has a letter"),
    CASE,
    Alike("case", "{}ADM", "{}adm", "one id has capitals where the other has none"),
    DOTTED,
    Alike("separators", "{}", "{}:eu", "one id is the other, a colon and more"),
    Alike("separators", "{}", "{}/eu", "one id is the other, a slash and more"),
    Alike("separators", "{}", "{},eu", "one id is the other, a comma and more"),
    Alike("separators", "{}-b", "{}_b", "one id has - where the other has _", ("wildcards",)),
    Alike("separators", "{}.b", "{}_b", "one id has . where the other has _", ("wildcards",)),
    Alike("separators", "{}-b", "{}b", "one id has a hyphen that the other lacks"),
    Alike("separators", "{}@example.com", "{}@example.org", "two addresses differ in their domain"),
    Alike("separators", "{}+a@example.com", "{}@example.com", "one address has a plus tag"),
    Alike("separators", "auth0|{}", "github|{}", "two sign-in providers gave the same subject"),
    Alike("quotes", "o'{}", "o{}", "one id has an apostrophe that the other lacks"),
    Alike("quotes", '{}"b"', "{}b", "one id has quotation marks that the other lacks"),
    Alike("quotes", "corp\\{}", "corp{}", "one id has a backslash that the other lacks"),
    Alike("quotes", "{}%2Db", "{}-b", "one id is a percent escape of the other"),
    Alike("unicode", "{}é", normalize("NFD", "{}é"), "an accent is composed in one id only"),
    Alike("unicode", "{}ü", "{}u", "one id has an accent that the other lacks"),
    Alike("unicode", "{}\N{CYRILLIC SMALL LETTER A}", "{}a", "one id has a Cyrillic look-alike"),
    Alike("unicode", "{}\N{FULLWIDTH DIGIT ONE}", "{}1", "one id has a full-width digit"),
    Alike("unicode", "{}王", "{}李", "the ids differ only outside ASCII"),
    Alike("whitespace", "{}", "{} ", "one id ends in a space"),
    Alike("whitespace", "{}", " {}", "one id starts with a space"),
    Alike("whitespace", "{} b", "{}b", "one id has a space that the other lacks"),
    Alike("numbers", "0{}", "00{}", "the ids differ in their leading zeros"),
    Alike("numbers", "{}0000001", "{}0000002", "the ids are too long for a float to tell apart"),
    Alike("numbers", "{}e1", "{}0", "the ids are two spellings of one number"),
    Alike("length", _LONG + "1", _LONG + "2", "the ids differ after more than 100 characters"),
    Alike("length", _LONG + "a", _LONG + "b", "the ids differ in their last character"),
)
COMMON = PREFIX, UNDERSCORE, PERCENT, STAR, CASE, DOTTED
"""These are also tried as tenants, as agents, and with erasure."""
BARE_WILDCARDS = "*", "%"
"""Ids that only ever read, since erasing them could erase users who are not ours."""
JOINERS = {
    "": "nothing",
    "-": "hyphen",
    "_": "underscore",
    ":": "colon",
    "/": "slash",
    ".": "dot",
    "|": "bar",
}


def digits(draws: Draws) -> str:
    return f"{draws.between(100_000, 999_999)}{draws.below(1_000_000):06}"


def stem(person: Persona, draws: Draws) -> str:
    """Small letters, then digits."""
    return "".join(filter(str.isalpha, person.usernames[0].value)) + digits(draws)


def user_id(person: Persona, draws: Draws) -> str:
    shape = draws.choice(("{name}", "{name}@example.com", "user_{number}", "{number}", "{uuid}"))
    return shape.format(name=stem(person, draws), number=digits(draws), uuid=draws.uuid())


def pair(alike: Alike, person: Persona, draws: Draws) -> tuple[str, str]:
    shared = digits(draws) if alike.rule == "numbers" else stem(person, draws)
    return alike.first.format(shared), alike.second.format(shared)
