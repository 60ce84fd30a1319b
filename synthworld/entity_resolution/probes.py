"""The pairs of records on which a matcher's mistakes show, for audits and diagnosis."""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import islice
from typing import NamedTuple

from synthworld.core.package import Package
from synthworld.entity_resolution.cleaning import Clean, cleaned
from synthworld.scoring.clusters import Labels
from synthworld.worlds.population import standard
from synthworld.worlds.population.identity import IDENTITIES, Fields, IdentityRecord

MAX_RECORDS = 50_000
"""How many records are searched for look-alikes. Their order is random."""
MAX_LOOK_ALIKES = 300
"""Of each kind."""
MAX_PEOPLE = 2000

ONE_PERSON = "one person"


class Probe(NamedTuple):
    """Two records, and what they have in common if they are not of `ONE_PERSON`."""

    kind: str
    one: IdentityRecord
    other: IdentityRecord

    @property
    def clean(self) -> tuple[Clean, Clean]:
        return cleaned(self.one), cleaned(self.other)

    @property
    def equal(self) -> Fields:
        """The fields that are equal as they are written."""
        theirs = self.other.fields
        return {kind: value for kind, value in self.one.fields.items() if theirs.get(kind) == value}


def is_placeholder(kind: str, value: str) -> bool:
    return standard.is_placeholder(value) or (kind == "date_of_birth" and "1900" in value)


def _likenesses(record: IdentityRecord) -> Iterator[tuple[str, Hashable]]:
    """A single value is taken as written, so that it is equal however a matcher cleans it."""
    fields, clean = record.fields, cleaned(record)
    yield "a name", record.display_name
    for kind, value in record.fields.items():
        if is_placeholder(kind, value):
            yield "a placeholder", (kind, fields.pop(kind))
    for kind, likeness in ("email", "an email address"), ("phone", "a phone number"):
        if kind in fields:
            yield likeness, fields[kind]
    if address := fields.get("full_address"):
        yield "an address", address
        yield "a name and an address", (clean.given, clean.family, clean.address or record.id)
    if born := fields.get("date_of_birth"):
        yield "a birth date", born
        yield "a family name and a birth date", (clean.family, clean.born or record.id)


def _look_alikes(package: Package, true: Labels) -> Iterator[Probe]:
    latest: dict[Hashable, IdentityRecord] = {}
    counts = Counter[str]()
    for record in islice(IDENTITIES.rows(package), MAX_RECORDS):
        for kind, value in _likenesses(record):
            other, latest[kind, value] = latest.get((kind, value), record), record
            if true[other.id] != true[record.id] and counts[kind] < MAX_LOOK_ALIKES:
                counts[kind] += 1
                yield Probe(kind, other, record)


def _couples(package: Package, true: Labels) -> Iterator[Probe]:
    """People with just two records, which no third can join."""
    twice = (entity for entity, count in Counter(true.values()).items() if count == 2)
    wanted = set(islice(twice, MAX_PEOPLE))
    first: dict[Hashable, IdentityRecord] = {}
    for record in IDENTITIES.rows(package):
        person = true[record.id]
        if person in wanted and first.setdefault(person, record) is not record:
            yield Probe(ONE_PERSON, first[person], record)


def probes(package: Package, true: Labels) -> dict[tuple[str, str], Probe]:
    """By the ids of their records."""
    found = *_couples(package, true), *_look_alikes(package, true)
    return {(probe.one.id, probe.other.id): probe for probe in found}
