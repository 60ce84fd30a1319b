"""The values that pages give for a town's residents."""

from collections.abc import Callable
from typing import Any
from zlib import crc32

from msgspec.structs import replace

from synthworld.core.draws import Draws
from synthworld.worlds.population import places
from synthworld.worlds.population.exposure_records import SpanClass
from synthworld.worlds.population.records import Persona

_FURTHER_PLACES = 11

_VALUES: dict[SpanClass, Callable[[Persona], list[Any]]] = {
    "email": lambda person: [each.value for each in person.emails],
    "phone": lambda person: [each.value for each in person.phones],
    "address": lambda person: list(person.addresses),
    "date_of_birth": lambda person: [person.date_of_birth],
    "national_id": lambda person: [each.value for each in person.national_ids],
    "employer": lambda person: [each.organization for each in person.employment],
    "education": lambda person: [each.institution for each in person.education],
    "username": lambda person: [each.value for each in person.usernames],
}


def values(person: Persona, data_class: SpanClass) -> list[Any]:
    """All that the person has or has had, today's first."""
    return _VALUES[data_class](person)


def current(person: Persona, data_class: SpanClass, draws: Draws) -> Any:
    held = values(person, data_class)
    return draws.choice(held) if data_class == "email" else held[0]


def spread_out(people: list[Persona], draws: Draws) -> list[Persona]:
    """The people with a dozen towns and schools among them, in place of one or two.

    Otherwise a system could learn those names by heart. Neighbours and classmates stay together.
    """
    towns = [places.town_name(draws) for _ in range(_FURTHER_PLACES)]
    schools = [draws.choice((places.school, places.college))(draws) for _ in towns]

    def one_of(names: list[str], own: str, shared: str) -> str:
        return [own, *names][crc32(shared.encode()) % (len(names) + 1)]

    return [
        replace(
            person,
            addresses=tuple(
                replace(home, city=one_of(towns, home.city, home.postal_code))
                for home in person.addresses
            ),
            education=tuple(
                replace(each, institution=one_of(schools, each.institution, each.text))
                for each in person.education
            ),
        )
        for person in people
    ]
