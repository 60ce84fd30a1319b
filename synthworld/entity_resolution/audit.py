"""A package's strength: shortcuts, baselines and, in the hard tiers, faults and a ceiling."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from synthworld.core.package import Package
from synthworld.core.report import Audit
from synthworld.entity_resolution import faults
from synthworld.entity_resolution.ceiling import ceiling
from synthworld.entity_resolution.flat import is_hard
from synthworld.scoring import clusters, measures, shortcuts
from synthworld.worlds.population import memberships
from synthworld.worlds.population.identity import IDENTITIES, KINDS, IdentityRecord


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
    if not is_hard(package.public):
        return shortcuts.audit("entity-resolution", tried, note)
    limit = (
        "As a ceiling, an oracle that links on any evidence, and never wrongly, has a pairwise F1"
        f" of {ceiling(package):.3f}."
    )
    return faults.audit(package, tried, note, limit)
