"""Which identity records a package has, and whom each describes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from synthworld.core.package import Package, Tree
from synthworld.worlds.population.identity import IDENTITIES, MEMBERSHIPS
from synthworld.worlds.population.packages import require


def _record_ids(public: Tree) -> list[str]:
    return list(IDENTITIES.ids(public))


class _Answers(NamedTuple):
    entities: dict[str, str]
    noise: list[tuple[str, ...]]


def _answers(evaluator: Tree) -> _Answers:
    """Equal lists of noise are held once, which saves half of the memory."""
    entities, noise, once = {}, [], dict[tuple[str, ...], tuple[str, ...]]().setdefault
    for each in MEMBERSHIPS.rows(evaluator):
        entities[each.record_id] = each.entity_id
        noise.append(once(each.noise, each.noise))
    return _Answers(entities, noise)


def record_ids(public: Tree) -> Sequence[str]:
    return public.kept(_record_ids)


def entities(package: Package) -> Mapping[str, str]:
    """Each record's entity."""
    return package.evaluator.kept(_answers).entities


def noise(package: Package) -> Sequence[tuple[str, ...]]:
    """Each record's kinds of noise, in the order of `entities`."""
    return package.evaluator.kept(_answers).noise


def fits(package: Package) -> None:
    records, members = sorted(record_ids(package.public)), sorted(entities(package))
    one_each = records and records == members and len(noise(package)) == len(records)
    require(one_each, "does not have one membership for each public record", package)
