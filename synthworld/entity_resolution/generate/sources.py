"""Several sources' records of each resident, with noise, and the hard packs among them."""

from collections.abc import Iterator
from functools import partial

from synthworld.core.canonical import canonical, sha256
from synthworld.core.draws import Draws, Streams
from synthworld.core.writer import PackageWriter
from synthworld.entity_resolution.config import Noise, ResolutionConfig
from synthworld.entity_resolution.generate.noise import NOISE, Draft, add_noise
from synthworld.entity_resolution.generate.packs import PACKS
from synthworld.entity_resolution.records import HARD_CASES, HardCase
from synthworld.worlds.population.identity import (
    IDENTITIES,
    MEMBERSHIPS,
    IdentityRecord,
    Kind,
    Membership,
    SourceType,
    fields_of,
    identity_record,
)
from synthworld.worlds.population.people import residents
from synthworld.worlds.population.records import Persona
from synthworld.worlds.population.streaming import write_towns
from synthworld.worlds.population.towns import TableRows, Town

_KINDS: tuple[Kind, ...] = (
    "date_of_birth",
    "email",
    "phone",
    "full_address",
    "employer",
    "school_year",
    "username",
    "social_profile",
    "family_name",
)
SOURCES: dict[SourceType, tuple[int, ...]] = {
    "directory": (80, 50, 100, 70, 50, 0, 0, 0, 100),
    "conference": (50, 100, 50, 0, 100, 60, 20, 0, 0),
    "alumni": (90, 60, 30, 30, 60, 100, 0, 0, 100),
    "broker": (100, 70, 70, 70, 60, 30, 40, 0, 100),
    "social": (80, 50, 30, 0, 70, 80, 100, 60, 0),
}
"""In how many of a hundred records each source has each of those kinds."""

RECORD_COUNTS = (1, 1, 1, 2, 2, 2, 3, 3, 4, 6)
PEOPLE_PER_HARD_CASE = 250
"""Each pack has one case for so many people, and at least one."""

_SOURCES = list(SOURCES)


def _drafts(person: Persona, rates: dict[str, float], draws: Draws) -> Iterator[Draft]:
    known = fields_of(person)
    for _ in range(draws.choice(RECORD_COUNTS)):
        source = draws.choice(_SOURCES)
        fields = {
            kind: known[kind]
            for kind, share in zip(_KINDS, SOURCES[source], strict=True)
            if kind in known and draws.below(100) < share
        }
        if "email" in fields:
            fields["email"] = draws.choice(person.emails).value
        draft = Draft(source, person.given_name, person.family_name, fields)
        for name in NOISE:
            if draws.chance(rates[name]):
                add_noise(draft, name, person, draws)
        yield draft


def town_rows(town: Town, noise: Noise) -> TableRows:
    draws, rates = town.draws("resolution", sha256(canonical(noise))), noise.model_dump()
    people = residents(town)
    records: list[IdentityRecord] = []
    memberships: list[Membership] = []

    def add(drafts: list[Draft]) -> list[Membership]:
        entity, start = draws.uuid(), len(memberships)
        for draft in drafts:
            own_id = draws.uuid()
            records.append(identity_record(own_id, draft.source, draft.name, draft.fields))
            memberships.append(Membership(record_id=own_id, entity_id=entity, noise=draft.noise))
        return memberships[start:]

    cases, count = [], max(1, len(people) // PEOPLE_PER_HARD_CASE)
    for name, pack in PACKS.items():
        for _ in range(count):
            one, other = pack.drafts(people.pop(), people.pop(), draws)
            added = add(one) + add(other)
            record_ids = tuple(sorted(each.record_id for each in added))
            entity_ids = tuple(sorted({each.entity_id for each in added}))
            cases.append(HardCase(pack=name, record_ids=record_ids, entity_ids=entity_ids))
    for person in people:
        add(list(_drafts(person, rates, draws)))
    return {IDENTITIES: records, MEMBERSHIPS: memberships, HARD_CASES: cases}


def generate(config: ResolutionConfig, streams: Streams, writer: PackageWriter) -> None:
    write_towns(partial(town_rows, noise=config.noise), config, streams, writer)
