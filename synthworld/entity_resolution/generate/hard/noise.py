"""The ways in which a source gets a person wrong, before it writes the record down."""

from collections.abc import Callable
from datetime import date

from msgspec import Struct
from msgspec.structs import astuple

from synthworld.core.draws import Draws
from synthworld.worlds.population import slips
from synthworld.worlds.population.cultures import NICKNAMES
from synthworld.worlds.population.identity import SourceType
from synthworld.worlds.population.names import mistyped, romanised
from synthworld.worlds.population.records import Address, Persona

OPTIONAL = "born", "email", "phone", "home", "employer", "school", "username"
"""The fields of a draft that a source may lack."""


class Draft(Struct, gc=False):
    """What a source believes. `noise` names what has changed it."""

    source: SourceType
    noise: tuple[str, ...]
    given: str
    family: str
    born: date | None = None
    email: str | None = None
    phone: str | None = None
    home: Address | None = None
    employer: str | None = None
    school: str | None = None
    username: str | None = None

    def held(self) -> list[str]:
        return [name for name in OPTIONAL if getattr(self, name)]


def _stale(draft: Draft, person: Persona, draws: Draws) -> None:
    for change in person.changes:
        if change.kind == "name_change" and draft.family == person.family_name:
            draft.family = change.previous
        elif change.kind == "move" and draft.home:
            draft.home = person.addresses[1]
        elif change.kind == "job_change" and draft.employer:
            draft.employer = change.previous


def _romanised(draft: Draft, person: Persona, draws: Draws) -> None:
    draft.given, draft.family = romanised(draft.given), romanised(draft.family)


def _nickname(draft: Draft, person: Persona, draws: Draws) -> None:
    draft.given = NICKNAMES.get(draft.given, draft.given)


def _initial(draft: Draft, person: Persona, draws: Draws) -> None:
    draft.given = f"{draft.given[0]}."


def _swapped(draft: Draft, person: Persona, draws: Draws) -> None:
    if draft.born:
        draft.born = slips.day_for_month(draft.born)


def _slipped(draft: Draft, name: str, slip: slips.Slip, draws: Draws) -> object:
    """The value of a field after one slip."""
    value = getattr(draft, name)
    match name:
        case "born":
            return slips.wrong_date(value, draws)
        case "phone":
            return slips.wrong_phone(value, draws)
        case "email":
            return slips.wrong_email(value, slip, draws)
        case "home":
            return slips.wrong_street(value, slip, draws)
    return slip(value, draws)


def _missing(draft: Draft, person: Persona, draws: Draws) -> None:
    if len(held := draft.held()) > 1:
        setattr(draft, draws.choice(held), None)


NOISE: dict[str, Callable[[Draft, Persona, Draws], None]] = {
    "missing": _missing,
    "stale": _stale,
    "nickname": _nickname,
    "romanised": _romanised,
    "initial": _initial,
    "swapped": _swapped,
}
"""Those that are tried on a record, in this order."""
SLIPS = {"typo": mistyped, "ocr": slips.misread}
"""Those that are then tried on each of its fields."""

_BORROWED = {"shared_email": "email", "shared_phone": "phone", "recycled_phone": "phone"}
_BORROWING = 0.6
"""How many of a person's records give a borrowed value, if they have its field."""


def add_noise(draft: Draft, person: Persona, rates: dict[str, float], draws: Draws) -> None:
    for name, change in NOISE.items():
        if draws.chance(rates[name]):
            before = astuple(draft)
            change(draft, person, draws)
            _note(draft, name, before)
    for name, slip in SLIPS.items():
        before = astuple(draft)
        for field in "given", "family", *draft.held():
            if draws.chance(rates[name]):
                setattr(draft, field, _slipped(draft, field, slip, draws))
        _note(draft, name, before)


def _note(draft: Draft, name: str, before: tuple[object, ...]) -> None:
    if astuple(draft) != before:
        draft.noise += (name,)


def borrow(draft: Draft, borrowed: dict[str, str], draws: Draws) -> None:
    """Puts somebody else's values in place of the person's own, one for each field at most."""
    chosen = {_BORROWED[name]: name for name in borrowed if draws.chance(_BORROWING)}
    for field, name in chosen.items():
        if getattr(draft, field):
            setattr(draft, field, borrowed[name])
            draft.noise += (name,)


def copy_error(drafts: list[Draft], draws: Draws) -> None:
    """One source makes a slip, and another takes it over. All their records have it."""
    name = draws.choice(("given", "family", "born"))
    holders = [draft for draft in drafts if getattr(draft, name)]
    sources = list(dict.fromkeys(draft.source for draft in holders))[:2]
    if len(sources) < 2:
        return
    wrong = _slipped(holders[0], name, mistyped, draws)
    for draft in holders:
        if draft.source in sources and getattr(draft, name) != wrong:
            setattr(draft, name, wrong)
            draft.noise += ("copied_error",)
