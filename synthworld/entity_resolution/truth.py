"""Checks that the answers cover the records, and audits whether their order gives them away."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from synthworld.core.package import Package
from synthworld.core.report import Audit
from synthworld.entity_resolution.generate.packs import PACKS
from synthworld.entity_resolution.records import HARD_CASES
from synthworld.scoring import clusters, measures, shortcuts
from synthworld.worlds.population import memberships
from synthworld.worlds.population.identity import IDENTITIES, KINDS, IdentityRecord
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
    return SECRETS


def _neighbours(order: Sequence[str], true: clusters.Labels) -> shortcuts.Guesses:
    """Guesses that each record is of the same person as the next."""
    right = sum(true[one] == true[other] for one, other in pairwise(order))
    chance = clusters.pairs(Counter(true.values()).values()) / clusters.pairs([len(true)])
    return shortcuts.Guesses(right, len(order) - 1, chance)


def _values(record: IdentityRecord) -> dict[str, str]:
    return record.fields | {"display_name": record.display_name}


def single_fields(package: Package) -> dict[str, float]:
    """The pairwise F1 of linking the records that are equal in one field, for each field."""
    true, scores = memberships.entities(package), {}
    for field in "display_name", *KINDS:
        linked = {each.id: _values(each).get(field, each.id) for each in IDENTITIES.rows(package)}
        scores[field] = measures.f1(*clusters.Overlap.of(linked, true).pair_counts)
    return scores


def audit(package: Package) -> Audit:
    true, ids = memberships.entities(package), [record.id for record in IDENTITIES.rows(package)]
    orders = {
        "the file": ids,
        "the order of ids": sorted(ids),
        "the order of ids read backwards": sorted(ids, key=lambda each: each[::-1]),
    }
    tried = {f"linking neighbours in {name}": _neighbours(o, true) for name, o in orders.items()}
    field, f1 = max(single_fields(package).items(), key=lambda item: item[1])
    note = f"As a baseline, the best single field, {field}, has a pairwise F1 of {f1:.3f}."
    return shortcuts.audit("entity-resolution", tried, note)
