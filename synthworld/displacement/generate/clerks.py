"""Writing people down as clerks do: by ear, by eye, and with only some of their relatives."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from synthworld.core.draws import Draws
from synthworld.displacement.generate.people import Census, Person
from synthworld.displacement.records import Identity, MissingReport, Registration, Relative
from synthworld.displacement.sounds import heard
from synthworld.displacement.truth.desk import OLDEST_CHILD
from synthworld.worlds.population import names, places
from synthworld.worlds.population.towns import TODAY

SHELTERS = 6
_FIRST_DAYS = 10
"""Everybody who registers has first done so by then."""


class Stop(NamedTuple):
    shelter: str
    day: int


class Clerks:
    """They keep one district's registrations."""

    def __init__(self, district: str, census: Census, draws: Draws) -> None:
        self.district, self.census, self.draws = district, census, draws
        self.shelters: list[str] = []
        while len(self.shelters) < SHELTERS:
            if (name := places.school(draws)) not in self.shelters:
                self.shelters.append(name)
        self.rows: list[tuple[Registration, Identity]] = []
        self.ids: dict[Person, list[str]] = defaultdict(list)
        """Each person's registrations, the latest last."""

    def first_stop(self) -> Stop:
        return Stop(self.draws.choice(self.shelters), self.draws.below(_FIRST_DAYS))

    def after(self, stop: Stop) -> Stop:
        """At another shelter, some days later."""
        others = [each for each in self.shelters if each != stop.shelter]
        return Stop(self.draws.choice(others), stop.day + self.draws.between(1, 9))

    def name(self, person: Person, misheard: float = 0.4, swapped: float = 0.1) -> str:
        """Each word is misheard, and the two are swapped, with these probabilities."""
        given, family = (
            heard(word, self.draws) if self.draws.chance(misheard) else word
            for word in map(names.in_latin, (person.given, person.family))
        )
        return names.joined(given, family, person.family_first != self.draws.chance(swapped))

    def estimate(self, age: int) -> int:
        """An adult's is up to three years out, and often a round number."""
        if age < OLDEST_CHILD:
            return max(0, age + self.draws.between(-1, 1))
        guess = (age + 2) // 5 * 5 if self.draws.chance(0.5) else age + self.draws.between(-3, 3)
        return max(OLDEST_CHILD, guess)

    def relatives(self, person: Person, misheard: float, others: float) -> tuple[Relative, ...]:
        """Always the nearest, so that two records of one person never contradict each other."""
        nearest, *rest = self.census.home_of(person).relatives(person)
        named = [nearest, *(each for each in rest if self.draws.chance(others))]
        return tuple(
            Relative(relation=relation, name=self.name(other, misheard))
            for relation, other in self.draws.shuffled(named)
        )

    def _place(self, stop: Stop) -> dict[str, Any]:
        return {
            "id": self.draws.uuid(),
            "district": self.district,
            "shelter": stop.shelter,
            "day": TODAY + timedelta(stop.day),
        }

    def register(self, person: Person, stop: Stop, rule: str, **written: Any) -> None:
        """`written` fixes fields that would be drawn. A person's stops must come in order."""
        drawn: dict[str, Any] = {
            "name": self.name(person),
            "age": self.estimate(person.age),
            "relatives": self.relatives(person, misheard=0.4, others=0.4),
        }
        record = Registration(**self._place(stop), **drawn | written)
        identity = Identity(
            registration_id=record.id,
            district=self.district,
            person=person.number,
            household=person.household,
            rule=rule,
        )
        self.rows.append((record, identity))
        self.ids[person].append(record.id)

    def report(self, person: Person, shelter: str, by_relative: bool) -> MissingReport:
        """A relative knows the age and the household. A neighbour knows neither."""
        relatives: Sequence[Relative] = ()
        if by_relative:
            relatives = self.relatives(person, misheard=0.1, others=0.5)
        return MissingReport(
            **self._place(Stop(shelter, self.draws.between(20, 34))),
            name=self.name(person, misheard=0.1, swapped=0),
            age=person.age if by_relative else self.estimate(person.age),
            relatives=tuple(relatives),
        )
