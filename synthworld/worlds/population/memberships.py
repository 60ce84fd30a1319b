"""Which identity records a package has, and whom each describes."""

from msgspec import Struct

from synthworld.core.package import Package, Tree
from synthworld.worlds.population.identity import IDENTITIES, MEMBERSHIPS
from synthworld.worlds.population.packages import require


class _Identified(Struct, gc=False):
    """Several times quicker to read than a whole record."""

    id: str


def record_ids(public: Tree) -> list[str]:
    return [record.id for record in public.rows(IDENTITIES.file, _Identified)]


def entities(package: Package) -> dict[str, str]:
    return {each.record_id: each.entity_id for each in MEMBERSHIPS.rows(package)}


def fits(package: Package) -> None:
    records = sorted(record_ids(package.public))
    members = sorted(each.record_id for each in MEMBERSHIPS.rows(package))
    one_each = records and records == members and len(set(records)) == len(records)
    require(one_each, "does not have one membership for each public record", package)
