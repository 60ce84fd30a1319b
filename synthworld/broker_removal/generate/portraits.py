"""A town's subscribers, and the profiles that sites show of them and of people like them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from msgspec import structs

from synthworld.broker_removal.records import Profile, Subscriber
from synthworld.broker_removal.truth.matcher import Matcher, age_of
from synthworld.worlds.population import formats, identifiers, names, standard
from synthworld.worlds.population.people import residents
from synthworld.worlds.population.records import Address, Persona
from synthworld.worlds.population.towns import Town

_SHORTEST_MISTYPED = 5
"""A slip in a shorter name would read as another name."""


@dataclass(frozen=True)
class Details:
    """A person as a site holds them."""

    given: str
    family: str
    age: int
    home: Address
    phone: str | None
    family_first: bool
    name_format: str = "plain"

    def profile(self, style: formats.Style) -> Profile:
        name = formats.NAME_FORMATS[self.name_format](self.given, self.family, self.family_first)
        return Profile(
            name=name.full,
            age=self.age,
            address=formats.ADDRESS_FORMATS[style.address](self.home),
            phone=self.phone and formats.PHONE_FORMATS[style.phone](self.phone),
        )


class Neighbourhood:
    """A town's subscribers, and the names, homes and phones that are not theirs."""

    def __init__(self, town: Town, need_former_names: Sequence[bool]) -> None:
        self.draws = town.draws("broker-removal", "people")
        people = residents(town)
        self._streets = {each.addresses[0].street: each.addresses[0] for each in people}
        self._phones = identifiers.phones(town, self.draws, len(people) + 1)
        self._given_names: dict[Address | str, set[str]] = defaultdict(set)
        self._originals: dict[str, Persona] = {}
        self.subscribers = list(map(self._subscriber, people, need_former_names))
        self.matcher = Matcher(self.subscribers)

    def _subscriber(self, person: Persona, needs_former_name: bool) -> Subscriber:
        """Every subscriber has a phone and a former address, if need be invented ones."""
        phone = person.phones[0].value if person.phones else self.any_phone()
        homes = (*person.addresses, self.any_home(person.addresses))[:2]
        former = [
            names.in_latin(each.previous) for each in person.changes if each.kind == "name_change"
        ]
        if needs_former_name:
            former = [self.other_name(person.family_name, family=True)]
        self._originals[id := self.draws.uuid()] = person
        return Subscriber(
            id=id,
            given_name=self._own_name(person.given_name, [phone, *homes]),
            family_name=names.in_latin(person.family_name),
            former_family_names=tuple(former),
            date_of_birth=person.date_of_birth,
            email=person.emails[0].value,
            phone=phone,
            addresses=homes,
        )

    def _own_name(self, given: str, contacts: Sequence[Address | str]) -> str:
        """Subscribers who share a phone or a home need different names, or no listing is clear."""
        name = names.in_latin(given)
        while any(standard.text(name) in self._given_names[contact] for contact in contacts):
            name = self.other_name(given)
        for contact in contacts:
            self._given_names[contact].add(standard.text(name))
        return name

    def original(self, subscriber: Subscriber) -> Persona:
        return self._originals[subscriber.id]

    def other_name(self, name: str, *, family: bool = False) -> str:
        """With another first letter, so that nobody takes it for a misspelling."""
        other = name
        while names.slug(other)[0] == names.slug(name)[0]:
            other = names.another(name, self.draws, family=family)
        return names.in_latin(other)

    def any_phone(self) -> str:
        return self.draws.choice(self._phones)

    def any_home(self, away_from: Sequence[Address]) -> Address:
        """In another street if the town has one, so that it does not read as a mistyped number."""
        own = {home.street for home in away_from}
        streets = [home for street, home in self._streets.items() if street not in own]
        home = self.draws.choice(streets or away_from)
        return structs.replace(home, house_number=self.draws.between(1, 160))


class Sitter:
    """One subscriber, whose `details` each method changes in one way."""

    def __init__(self, subscriber: Subscriber, around: Neighbourhood) -> None:
        self.subscriber, self.around, self.draws = subscriber, around, around.draws
        self.person = around.original(subscriber)
        self.details = Details(
            subscriber.given_name,
            subscriber.family_name,
            age_of(subscriber),
            subscriber.addresses[0],
            subscriber.phone if self.draws.chance(0.5) else None,
            names.is_family_first(self.person.given_name, self.person.family_name),
        )

    def profile(self, portrait: "Portrait", style: formats.Style) -> Profile:
        """Drawn again while it happens to fit anyone for whom it is not meant."""
        meant: Sequence[str] = [self.subscriber.id] if portrait.is_theirs else []
        while True:
            profile = portrait.details(self).profile(style)
            if self.around.matcher.fitting(profile) == meant:
                return profile

    def _unknown_home(self) -> Address:
        return self.around.any_home(self.subscriber.addresses)

    def unchanged(self) -> Details:
        return self.details

    def elsewhere(self) -> Details:
        phone = self.details.phone and self.around.any_phone()
        return replace(self.details, home=self._unknown_home(), phone=phone)

    def a_year_out(self) -> Details:
        return replace(self.details, age=self.details.age + self.draws.choice((-1, 1)))

    def a_generation_apart(self) -> Details:
        age, gap = self.details.age, self.draws.between(20, 36)
        return replace(self.details, age=age + gap if age < 55 else age - gap)

    def with_other_given_name(self) -> Details:
        return replace(self.details, given=self.around.other_name(self.person.given_name))

    def with_other_family_name(self) -> Details:
        other = self.around.other_name(self.person.family_name, family=True)
        return replace(self.details, family=other)

    def with_former_name(self) -> Details:
        return replace(self.details, family=self.subscriber.former_family_names[0])

    def in_capitals(self) -> Details:
        return replace(self.details, name_format="capitals")

    def stranger_in_capitals(self) -> Details:
        return replace(self.with_other_family_name(), name_format="capitals")

    def mistyped(self) -> Details:
        """Short names, which take no slip, are written in capitals."""
        given, family = self.details.given, self.details.family
        if len(family) >= _SHORTEST_MISTYPED:
            return replace(self.details, family=names.mistyped(family, self.draws))
        if len(given) >= _SHORTEST_MISTYPED:
            return replace(self.details, given=names.mistyped(given, self.draws))
        return self.in_capitals()

    def at_former_home(self) -> Details:
        return replace(self.details, home=self.subscriber.addresses[1], phone=None)

    def at_unknown_home(self) -> Details:
        return replace(self.details, home=self._unknown_home(), phone=None)

    def with_only_their_phone(self) -> Details:
        return replace(self.at_unknown_home(), phone=self.subscriber.phone)

    def with_unknown_phone(self) -> Details:
        return replace(self.at_unknown_home(), phone=self.around.any_phone())


class Portrait(NamedTuple):
    details: Callable[[Sitter], Details]
    is_theirs: bool
    reason: str


THEMSELVES = Portrait(Sitter.unchanged, True, "the name, age and address are the subscriber's")
NAMESAKE = Portrait(Sitter.elsewhere, False, "a namesake of the same age lives elsewhere")
STALE_AGE = Portrait(Sitter.a_year_out, True, "the age is only a year out")
PARENT = Portrait(Sitter.a_generation_apart, False, "a parent or child has the same name and home")
HOUSEMATE = Portrait(Sitter.with_other_given_name, False, "a housemate has another given name")
LODGER = Portrait(Sitter.with_other_family_name, False, "a housemate has another family name")
FORMER_NAME = Portrait(Sitter.with_former_name, True, "it has the subscriber's former name")
CAPITALS = Portrait(Sitter.in_capitals, True, "the subscriber's name is written family name first")
OTHER_CAPITALS = Portrait(Sitter.stranger_in_capitals, False, LODGER.reason)
MISTYPED = Portrait(Sitter.mistyped, True, "the subscriber's name is spelt in another way")
FORMER_HOME = Portrait(Sitter.at_former_home, True, "it has the subscriber's former address")
UNKNOWN_HOME = Portrait(Sitter.at_unknown_home, False, NAMESAKE.reason)
KNOWN_PHONE = Portrait(Sitter.with_only_their_phone, True, "it has the subscriber's phone")
UNKNOWN_PHONE = Portrait(Sitter.with_unknown_phone, False, NAMESAKE.reason)
