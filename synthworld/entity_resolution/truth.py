"""Checks that the answers cover the records, and says what must not leak from a package."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from synthworld.core.package import Package, Tree
from synthworld.entity_resolution.cleaning import repaired
from synthworld.entity_resolution.config import HardNoise
from synthworld.entity_resolution.flat import is_hard
from synthworld.entity_resolution.generate.packs import PACKS
from synthworld.entity_resolution.records import HARD_CASES
from synthworld.worlds.population import memberships
from synthworld.worlds.population.fingerprints import fingerprints as of_person
from synthworld.worlds.population.fingerprints import of_identity_records
from synthworld.worlds.population.identity import IDENTITIES
from synthworld.worlds.population.packages import require

SECRETS = ["entity_id", *PACKS]


class Pack(NamedTuple):
    """The positions of its cases' records among the memberships, and how many each case has."""

    positions: list[int]
    sizes: list[int]


def packs(package: Package) -> dict[str, Pack]:
    """Refuses a case that names other people than the memberships of its records do."""
    people, number_of, _ = memberships.answers(package)
    position, person = people.roster.position.get, people.numbers.item
    found: dict[str, Pack] = defaultdict(lambda: Pack([], []))
    for case in HARD_CASES.rows(package):
        at: list[Any] = list(map(position, case.record_ids))
        fits = None not in at and set(map(person, at)) == set(map(number_of.get, case.entity_ids))
        require(fits, f"a {case.pack} case has other people", package)
        found[case.pack].positions.extend(at)
        found[case.pack].sizes.append(len(at))
    return found


def check(package: Package) -> list[str]:
    memberships.fits(package, memberships.answers(package).people)
    package.kept(packs)
    return ["references"]


def secrets(package: Package) -> list[str]:
    return [*SECRETS, *(name for name in HardNoise.model_fields if "_" in name)]


def fingerprints(public: Tree) -> Iterator[str]:
    """Placeholders and formats recur in every hard package, and say nothing of its people."""
    if not is_hard(public):
        yield from of_identity_records(public)
        return
    for record in map(repaired, IDENTITIES.rows(public)):
        yield from of_person(filter(None, (record.email, record.phone, record.born)), ())
