"""Small errors in one value. None takes it out of its safe range.

`names.mistyped` is the same for a word.
"""

from collections.abc import Callable
from datetime import date

from msgspec.structs import replace

from synthworld.core.draws import Draws
from synthworld.worlds.population.records import Address

Slip = Callable[[str, Draws], str]

_MISREAD = {"m": "rn", "l": "1", "o": "0", "e": "c", "i": "l", "S": "5", "B": "8", "h": "b"}


def misread(text: str, draws: Draws) -> str:
    """As a scanner reads one of its letters."""
    found = [at for at, letter in enumerate(text) if letter in _MISREAD]
    if not found:
        return text
    at = draws.choice(found)
    return text[:at] + _MISREAD[text[at]] + text[at + 1 :]


def wrong_date(on: date, draws: Draws) -> date:
    """With another day or month, or out by a year or ten."""
    year, month, day = on.year, on.month, min(on.day, 28)
    slips = (
        date(year, month, (day + draws.below(27)) % 28 + 1),
        date(year, (month + draws.below(11)) % 12 + 1, day),
        date(year + draws.choice((-10, -1, 1)), month, day),
    )
    return draws.choice(slips)


def day_for_month(on: date) -> date:
    """With the two swapped, where that gives a date."""
    return date(on.year, on.day, on.month) if on.day <= 12 else on


def wrong_phone(phone: str, draws: Draws) -> str:
    """With another last digit."""
    return f"{phone[:-1]}{(int(phone[-1]) + draws.between(1, 9)) % 10}"


def wrong_email(email: str, slip: Slip, draws: Draws) -> str:
    mailbox, _, domain = email.partition("@")
    return f"{slip(mailbox, draws)}@{domain}"


def wrong_street(home: Address, slip: Slip, draws: Draws) -> Address:
    name, _, kind = home.street_name.rpartition(" ")
    return replace(home, street_name=f"{slip(name, draws)} {kind}")
