"""A district's households, with the partners, young children and namesakes that its scenes add."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from synthworld.core.draws import Draws
from synthworld.displacement.sounds import sound
from synthworld.worlds.population import names
from synthworld.worlds.population.households import Household, Relation
from synthworld.worlds.population.records import Persona
from synthworld.worlds.population.towns import TODAY

_TRIES_WITH_FAMILY_NAME = 20


@dataclass(eq=False)
class Person:
    number: int
    given: str
    family: str
    family_first: bool
    age: int
    household: int
    """Its number. A reference would make a cycle, and nothing collects those during a build."""


@dataclass(eq=False)
class Home:
    """Two partners, and their children."""

    number: int
    adults: list[Person] = field(default_factory=list)
    children: list[Person] = field(default_factory=list)

    def relatives(self, person: Person) -> Iterator[tuple[Relation, Person]]:
        """A partner or a parent comes first."""
        is_adult = person in self.adults
        for other in self.adults:
            if other is not person:
                yield "partner" if is_adult else "parent", other
        for other in self.children:
            if other is not person:
                yield "child" if is_adult else "sibling", other


def _age(person: Persona) -> int:
    return TODAY.year - person.date_of_birth.year


class Census:
    """No two of its people's names sound the same, unless a scene asks for a namesake."""

    def __init__(self, draws: Draws) -> None:
        self.homes: list[Home] = []
        self._draws, self._numbers = draws, count(1)
        self._taken: set[frozenset[str]] = set()

    def home_of(self, person: Person) -> Home:
        return self.homes[person.household - 1]

    def settle(self, household: Household) -> Home:
        home = self._new_home()
        for members, people in (home.adults, household.adults), (home.children, household.children):
            members += [self._person(p.given_name, p.family_name, _age(p), home) for p in people]
        self._add_partner(home)
        return home

    def child(self, home: Home, age: int) -> Person:
        home.children.append(self._person(home.adults[0].given, home.adults[0].family, age, home))
        return home.children[-1]

    def namesake(self, of: Person, age: int) -> Person:
        """Heads another household."""
        home = self._new_home()
        home.adults.append(
            Person(next(self._numbers), of.given, of.family, of.family_first, age, home.number)
        )
        self._add_partner(home)
        return home.adults[0]

    def stranger(self, like: Person) -> Person:
        """Heads another household, and has the same family name and age."""
        home = self._new_home()
        home.adults.append(self._person(like.given, like.family, like.age, home))
        self._add_partner(home)
        return home.adults[0]

    def _new_home(self) -> Home:
        self.homes.append(Home(len(self.homes) + 1))
        return self.homes[-1]

    def _add_partner(self, home: Home) -> None:
        if len(home.adults) == 1:
            [head] = home.adults
            age = max(19, head.age - self._draws.below(6))
            home.adults.append(self._person(head.given, head.family, age, home))

    def _person(self, given: str, family: str, age: int, home: Home) -> Person:
        """If the name is taken, with another given name and, failing that, another family name."""
        family_first, wanted = names.is_family_first(given, family), (given, family)
        for tries in count():
            key = frozenset((sound(names.in_latin(given)), sound(names.in_latin(family))))
            if key not in self._taken:
                break
            given = names.another(wanted[0], self._draws)
            if tries >= _TRIES_WITH_FAMILY_NAME:
                family = names.another(wanted[1], self._draws, family=True)
        self._taken.add(key)
        return Person(next(self._numbers), given, family, family_first, age, home.number)
