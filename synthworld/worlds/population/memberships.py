"""Which identity records a package has, and whom each describes."""

from synthworld.core.package import Package, Tree
from synthworld.worlds.population.identity import IDENTITIES, MEMBERSHIPS
from synthworld.worlds.population.packages import require


def record_ids(public: Tree) -> list[str]:
    return list(IDENTITIES.ids(public))


def entities(package: Package) -> dict[str, str]:
    return {each.record_id: each.entity_id for each in MEMBERSHIPS.rows(package)}


def fits(package: Package) -> None:
    records = sorted(record_ids(package.public))
    members = sorted(each.record_id for each in MEMBERSHIPS.rows(package))
    one_each = records and records == members and len(set(records)) == len(records)
    require(one_each, "does not have one membership for each public record", package)
