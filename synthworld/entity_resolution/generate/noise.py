"""The ways in which a source gets a person wrong. None takes a value out of its safe range."""

from collections.abc import Callable
from dataclasses import dataclass

from synthworld.core.draws import Draws
from synthworld.worlds.population.cultures import NICKNAMES
from synthworld.worlds.population.identity import Fields, Kind, SourceType
from synthworld.worlds.population.names import is_family_first, joined, mistyped, romanised
from synthworld.worlds.population.records import Persona
from synthworld.worlds.population.slips import Slip, misread


@dataclass
class Draft:
    """A record before it has an id. `noise` names what has changed it."""

    source: SourceType
    given: str
    family: str
    fields: Fields
    noise: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self._family_first = is_family_first(self.given, self.family)

    @property
    def name(self) -> str:
        return joined(self.given, self.family, self._family_first)

    def set_family(self, name: str) -> None:
        self.family = name
        if "family_name" in self.fields:
            self.fields["family_name"] = name


_FREE_TEXT: dict[Kind, tuple[str, int]] = {
    "email": ("@", 0),
    "employer": ("|", 0),
    "full_address": ("|", 1),
    "school_year": ("|", 0),
    "username": ("|", 0),
}
"""Where a slip may fall in a value: the separator, and which of the pieces."""


def _slip(draft: Draft, change: Slip, draws: Draws) -> None:
    """Changes the name, in half of all cases, or else one field."""
    kind = draws.choice(sorted(draft.fields))
    value = draft.fields[kind]
    if kind == "family_name" or draws.chance(0.25):
        draft.set_family(change(draft.family, draws))
    elif kind == "social_profile" or draws.chance(0.33):
        draft.given = change(draft.given, draws)
    elif kind in _FREE_TEXT:
        separator, at = _FREE_TEXT[kind]
        pieces = value.split(separator)
        pieces[at] = change(pieces[at], draws)
        draft.fields[kind] = separator.join(pieces)
    elif kind == "phone":
        draft.fields[kind] = f"{value[:-1]}{draws.below(10)}"
    else:
        draft.fields[kind] = f"{value[:-2]}{draws.between(1, 28):02}"


def _stale(draft: Draft, person: Persona, draws: Draws) -> None:
    for change in person.changes:
        if change.kind == "name_change":
            draft.set_family(change.previous)
        elif change.kind == "move" and "full_address" in draft.fields:
            draft.fields["full_address"] = f"{change.previous}|ZZ"
        elif change.kind == "job_change" and "employer" in draft.fields:
            draft.fields["employer"] = change.previous


def _romanised(draft: Draft, person: Persona, draws: Draws) -> None:
    draft.given = romanised(draft.given)
    draft.set_family(romanised(draft.family))


def _nickname(draft: Draft, person: Persona, draws: Draws) -> None:
    draft.given = NICKNAMES.get(draft.given, draft.given)


def _initial(draft: Draft, person: Persona, draws: Draws) -> None:
    draft.given = f"{draft.given[0]}."


def _swapped(draft: Draft, person: Persona, draws: Draws) -> None:
    """The day and the month where that gives a date, or else the two names."""
    year, month, day = draft.fields.get("date_of_birth", "--31").split("-")
    if int(day) <= 12:
        draft.fields["date_of_birth"] = f"{year}-{day}-{month}"
    else:
        given, draft.given = draft.given, draft.family
        draft.set_family(given)


def _missing(draft: Draft, person: Persona, draws: Draws) -> None:
    if len(draft.fields) > 1:
        del draft.fields[draws.choice(sorted(draft.fields))]


NOISE: dict[str, Callable[[Draft, Persona, Draws], None]] = {
    "stale": _stale,
    "romanised": _romanised,
    "nickname": _nickname,
    "initial": _initial,
    "swapped": _swapped,
    "typo": lambda draft, person, draws: _slip(draft, mistyped, draws),
    "ocr": lambda draft, person, draws: _slip(draft, misread, draws),
    "missing": _missing,
}
"""In the order in which they are applied. `config.Noise` has a rate for each."""


def add_noise(draft: Draft, name: str, person: Persona, draws: Draws) -> None:
    before = draft.given, draft.family, dict(draft.fields)
    NOISE[name](draft, person, draws)
    if before != (draft.given, draft.family, draft.fields):
        draft.noise += (name,)
