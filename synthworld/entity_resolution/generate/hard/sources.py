"""Which sources know each resident of a town, and what they know."""

from functools import partial

from synthworld.core.canonical import canonical, sha256
from synthworld.core.draws import Draws, Streams
from synthworld.core.writer import PackageWriter
from synthworld.entity_resolution import flat
from synthworld.entity_resolution.config import HardConfig
from synthworld.entity_resolution.generate.hard import noise
from synthworld.entity_resolution.generate.hard.noise import Draft
from synthworld.entity_resolution.generate.hard.subjects import Subject, set_traps
from synthworld.entity_resolution.generate.hard.writing import written
from synthworld.entity_resolution.generate.sources import RECORD_COUNTS
from synthworld.entity_resolution.records import HARD_CASES, HardCase
from synthworld.worlds.population.identity import (
    IDENTITIES,
    MEMBERSHIPS,
    Membership,
    SourceType,
    identity_record,
)
from synthworld.worlds.population.names import is_family_first
from synthworld.worlds.population.people import residents
from synthworld.worlds.population.streaming import write_towns
from synthworld.worlds.population.towns import TableRows, Town

SOURCES: dict[SourceType, tuple[int, ...]] = {
    "directory": (70, 50, 90, 90, 40, 0, 0),
    "conference": (40, 100, 60, 30, 90, 20, 20),
    "alumni": (90, 60, 30, 60, 40, 100, 0),
    "broker": (80, 60, 70, 100, 40, 20, 30),
    "social": (60, 60, 40, 0, 50, 50, 100),
}
"""In how many of a hundred records each source has each of `noise.OPTIONAL`."""

_SOURCES = list(SOURCES)
_BOTH: list[SourceType] = ["directory", "broker"]
_TWO_SOURCES = _BOTH, _BOTH, _BOTH, _BOTH[:1], _BOTH[1:]
"""Who knows a person in a link-only job. A quarter of each source's people are not in the other."""


def _sources(subject: Subject, config: HardConfig, draws: Draws) -> list[SourceType]:
    """The source of each of the person's records."""
    if config.tier == "link-only":
        return draws.choice(_TWO_SOURCES)
    count = draws.choice(RECORD_COUNTS)
    if draws.chance(config.noise.large_cluster):
        count = draws.between(config.largest_cluster // 3, config.largest_cluster)
        subject.noise.append("large_cluster")
    return [draws.choice(_SOURCES) for _ in range(count)]


def _draft(subject: Subject, source: SourceType, draws: Draws) -> Draft:
    person = subject.person
    school = person.education[0]
    draft = Draft(
        source,
        tuple(subject.noise),
        person.given_name,
        person.family_name,
        born=person.date_of_birth,
        email=draws.choice(person.emails).value,
        phone=person.phones[0].value if person.phones else None,
        home=person.addresses[0],
        employer=person.employment[0].organization if person.employment else None,
        school=f"{school.institution}, {school.graduation_year}",
        username=person.usernames[0].value,
    )
    for name, share in zip(noise.OPTIONAL, SOURCES[source], strict=True):
        if draws.below(100) >= share:
            setattr(draft, name, None)
    return draft


def _drafts(
    subject: Subject, config: HardConfig, rates: dict[str, float], draws: Draws
) -> list[Draft]:
    drafts = [_draft(subject, source, draws) for source in _sources(subject, config, draws)]
    if draws.chance(rates["copied_error"]):
        noise.copy_error(drafts, draws)
    for draft in drafts:
        noise.borrow(draft, subject.borrowed, draws)
        noise.add_noise(draft, subject.person, rates, draws)
    return drafts


def town_rows(town: Town, config: HardConfig) -> TableRows:
    draws, rates = town.draws("hard", sha256(canonical(config))), config.noise.model_dump()
    subjects = [Subject(person, draws.uuid()) for person in residents(town)]
    traps = list(set_traps(subjects, rates, draws))
    records, memberships = [], []
    record_ids: dict[str, list[str]] = {subject.entity_id: [] for subject in subjects}
    for subject in subjects:
        entity = subject.entity_id
        family_first = is_family_first(subject.person.given_name, subject.person.family_name)
        for draft in _drafts(subject, config, rates, draws):
            own_id, (name, fields) = draws.uuid(), written(draft, family_first, rates, draws)
            records.append(identity_record(own_id, draft.source, name, fields))
            memberships.append(Membership(record_id=own_id, entity_id=entity, noise=draft.noise))
            record_ids[entity].append(own_id)
    cases = [
        HardCase(
            pack=name,
            record_ids=tuple(sorted(id for each in people for id in record_ids[each.entity_id])),
            entity_ids=tuple(sorted(each.entity_id for each in people)),
        )
        for name, people in traps
    ]
    return {
        IDENTITIES: records,
        flat.CSV: list(map(flat.row_of, records)),
        MEMBERSHIPS: memberships,
        HARD_CASES: cases,
    }


def generate(config: HardConfig, streams: Streams, writer: PackageWriter) -> None:
    writer.public.write(flat.CSV.file, flat.HEADER)
    write_towns(partial(town_rows, config=config), config, streams, writer)
