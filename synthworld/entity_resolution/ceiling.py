"""How much of a hard package can be linked at all."""

from collections import defaultdict
from collections.abc import Hashable

from synthworld.core.package import Package
from synthworld.entity_resolution.cleaning import Clean, repaired
from synthworld.entity_resolution.matcher.spelling import is_slip, mended
from synthworld.scoring import measures
from synthworld.scoring.clusters import Overlap
from synthworld.scoring.partition import Partition
from synthworld.worlds.population.identity import IDENTITIES
from synthworld.worlds.population.memberships import entities

_WINDOW = 30
"""With how many earlier records of its person a record is compared."""


def _is_alike(field: str, one: str, other: str) -> bool:
    return bool(one and other) and (one == other or is_slip(field, one, other))


def ceiling(package: Package) -> float:
    """The pairwise F1 of an oracle that never merges two people, and links on the least evidence.

    That is any one value besides the name, equal or one slip apart, or a name without a namesake.
    """
    true = entities(package)
    repairs = {record.id: repaired(record) for record in IDENTITIES.rows(package)}
    records = dict(zip(repairs, mended(list(repairs.values())), strict=True))
    bearers = defaultdict(set)
    for id, record in records.items():
        bearers[record.given, record.family].add(true[id])

    def has_evidence(one: Clean, other: Clean) -> bool:
        given, family, *others = map(_is_alike, Clean._fields, one, other)
        has_namesake = len(bearers[one.given, one.family] | bearers[other.given, other.family]) > 1
        return any(others) or (given and family and not has_namesake)

    partition, earlier = Partition(records), defaultdict[Hashable, list[str]](list)
    for id, record in records.items():
        for other in earlier[true[id]][-_WINDOW:]:
            if has_evidence(record, records[other]):
                partition.join(id, other)
        earlier[true[id]].append(id)
    return measures.f1(*Overlap.of(partition.labels(), true).pair_counts)
