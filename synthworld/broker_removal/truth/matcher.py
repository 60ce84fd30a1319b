"""Whose a profile is. Each clause is a method, so that a fault can replace it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from synthworld.broker_removal.records import NOBODY, Profile, Subscriber
from synthworld.worlds.population import standard
from synthworld.worlds.population.formats import ADDRESS_FORMATS
from synthworld.worlds.population.towns import TODAY

AGE_TOLERANCE = 2
_POSTAL_CODE = re.compile(r"ZZ(\d+) ?(\d{3})")


def age_of(subscriber: Subscriber) -> int:
    """At the first checkpoint."""
    born = subscriber.date_of_birth
    return TODAY.year - born.year - ((TODAY.month, TODAY.day) < (born.month, born.day))


class Matcher:
    def __init__(self, subscribers: Iterable[Subscriber]) -> None:
        self._by_key: dict[str, list[Subscriber]] = defaultdict(list)
        for subscriber in subscribers:
            for key in self.keys_of_subscriber(subscriber):
                self._by_key[key].append(subscriber)

    def home_key(self, address: str) -> str:
        """With the postal code, since two towns may have one name."""
        return f"{standard.address(address)} {_POSTAL_CODE.findall(address)}"

    def keys_of_subscriber(self, subscriber: Subscriber) -> Iterable[str]:
        """A profile is compared only with the subscribers who share a key with it."""
        homes = map(ADDRESS_FORMATS["plain"], subscriber.addresses)
        return standard.phone(subscriber.phone), *map(self.home_key, homes)

    def keys_of_profile(self, profile: Profile) -> Iterable[str]:
        return self.home_key(profile.address), standard.phone(profile.phone or "")

    def words(self, name: str) -> list[str]:
        return standard.text(name).split()

    def family_names(self, subscriber: Subscriber) -> Sequence[str]:
        return subscriber.family_name, *subscriber.former_family_names

    def slips(self, subscriber: Subscriber, profile: Profile) -> int | None:
        """0 or 1 if the name fits, and None if it does not."""
        written = self.words(profile.name)
        spellings = " ".join(written), " ".join(reversed(written))
        names = [
            " ".join(self.words(f"{subscriber.given_name} {family}"))
            for family in self.family_names(subscriber)
        ]
        if any(name in spellings for name in names):
            return 0
        is_close = any(standard.is_close(name, each) for name in names for each in spellings)
        return 1 if is_close else None

    def age_fits(self, subscriber: Subscriber, profile: Profile) -> bool:
        return abs(age_of(subscriber) - profile.age) <= AGE_TOLERANCE

    def fitting(self, profile: Profile) -> list[str]:
        """The subscribers who fit it with the fewest slips."""
        slips = {
            subscriber.id: count
            for key in self.keys_of_profile(profile)
            for subscriber in self._by_key.get(key, ())
            if self.age_fits(subscriber, profile)
            and (count := self.slips(subscriber, profile)) is not None
        }
        fewest = min(slips.values(), default=0)
        return [id for id, count in slips.items() if count == fewest]

    def owner_of(self, profile: Profile) -> str:
        return next(iter(self.fitting(profile)), NOBODY)
