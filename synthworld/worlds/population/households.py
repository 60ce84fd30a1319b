"""Who lives with whom, and how they are related. Both follow from homes and birth dates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Literal, NamedTuple

from synthworld.worlds.population.records import Address, Persona

Relation = Literal["partner", "parent", "child", "sibling"]

_GENERATION = 15
"""In years. Partners are closer in age than this, and a parent and a child further apart."""


class Household(NamedTuple):
    adults: tuple[Persona, ...]
    """One person or a couple, eldest first."""
    children: tuple[Persona, ...]
    """Theirs, eldest first. Every resident is at least 16."""

    @property
    def members(self) -> tuple[Persona, ...]:
        return self.adults + self.children

    def relatives(self, person: Persona) -> Iterator[tuple[Relation, Persona]]:
        """Each other member, and what they are to `person`."""
        is_adult = any(each.id == person.id for each in self.adults)
        for other in self.adults:
            if other.id != person.id:
                yield "partner" if is_adult else "parent", other
        for other in self.children:
            if other.id != person.id:
                yield "child" if is_adult else "sibling", other


def households(people: Iterable[Persona]) -> list[Household]:
    """Of a town's residents."""
    homes: dict[Address, list[Persona]] = defaultdict(list)
    for person in people:
        homes[person.addresses[0]].append(person)
    return [_household(sorted(each, key=attrgetter("date_of_birth"))) for each in homes.values()]


def _household(members: list[Persona]) -> Household:
    latest = members[0].date_of_birth.year + _GENERATION
    adults = sum(each.date_of_birth.year <= latest for each in members)
    return Household(tuple(members[:adults]), tuple(members[adults:]))
