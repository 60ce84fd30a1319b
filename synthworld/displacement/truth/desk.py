"""The reference tracing desk. Each clause is a method, so that a fault can replace it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from synthworld.displacement.records import CANNOT_TELL, NO_MATCH, Description
from synthworld.displacement.sounds import sounds
from synthworld.scoring.partition import Partition
from synthworld.worlds.population.linking import Clusters, clusters_of

OLDEST_CHILD = 16


class Entry(NamedTuple):
    """A record, with its name and its relatives in the forms that are compared."""

    record: Description
    name: Hashable | None
    relatives: frozenset[Hashable]


class Desk:
    def __init__(self, registrations: Iterable[Description]) -> None:
        self._index: dict[Hashable, list[Entry]] = defaultdict(list)
        self.people = Partition()
        for entry in map(self.entry, registrations):
            self.people.add(entry.record.id)
            for other in self.fitting(entry):
                if self.may_be_one(entry.record, other.record):
                    self.people.join(entry.record.id, other.record.id)
            for key in self._keys(entry):
                self._index[key].append(entry)

    def clusters(self) -> Clusters:
        return clusters_of(self.people.labels().items())

    def match(self, report: Description) -> str:
        people = defaultdict(list)
        for entry in self.fitting(self.entry(report)):
            people[self.people.find(entry.record.id)].append(entry.record)
        return self.choose(list(people.values()))

    def choose(self, people: Sequence[Sequence[Description]]) -> str:
        """From the fitting registrations of each person who has any."""
        if len(people) == 1:
            return max(people[0], key=lambda each: each.day).id
        return CANNOT_TELL if people else NO_MATCH

    def entry(self, record: Description) -> Entry:
        name = self.name_key(record.name) if record.name else None
        return Entry(record, name, frozenset(self.relative_keys(record)))

    def name_key(self, name: str) -> Hashable:
        return sounds(name)

    def relative_keys(self, record: Description) -> Iterable[Hashable]:
        return ((each.relation, self.name_key(each.name)) for each in record.relatives)

    def _keys(self, entry: Entry) -> Iterator[Hashable]:
        """Records that fit share a name or a relative, so only those are compared."""
        keys = (entry.name, *entry.relatives)
        return ((entry.record.district, key) for key in keys if key is not None)

    def fitting(self, entry: Entry) -> list[Entry]:
        found = {
            each.record.id: each for key in self._keys(entry) for each in self._index.get(key, ())
        }
        return [
            other
            for other in found.values()
            if self.ages_fit(entry.record.age, other.record.age) and self.names_fit(entry, other)
        ]

    def ages_fit(self, one: int, other: int) -> bool:
        return abs(one - other) <= (2 if max(one, other) <= OLDEST_CHILD else 6)

    def names_fit(self, one: Entry, other: Entry) -> bool:
        share_a_relative = not one.relatives.isdisjoint(other.relatives)
        if one.name is None or other.name is None:
            return share_a_relative
        return one.name == other.name and (
            share_a_relative or not (one.relatives and other.relatives)
        )

    def may_be_one(self, one: Description, other: Description) -> bool:
        """Of two registrations that fit each other."""
        return (one.shelter, one.day) != (other.shelter, other.day)
