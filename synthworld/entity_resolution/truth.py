"""Checks that the answers cover the records, and says what must not leak from a package."""

from collections.abc import Iterator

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


def check(package: Package) -> list[str]:
    memberships.fits(package)
    entities = memberships.entities(package)
    for case in HARD_CASES.rows(package):
        found = {entities.get(record) for record in case.record_ids}
        require(found == set(case.entity_ids), f"a {case.pack} case has other people", package)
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
