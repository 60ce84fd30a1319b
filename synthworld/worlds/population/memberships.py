"""Which identity records a package has, and whom each describes."""

from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

from synthworld.core.package import Package, Tree
from synthworld.scoring.roster import Clustering, Roster, numbered
from synthworld.worlds.population.identity import IDENTITIES, MEMBERSHIPS
from synthworld.worlds.population.packages import require


class Answers(NamedTuple):
    """In the order of the memberships."""

    people: Clustering
    number_of: Mapping[Hashable, int]
    """Each entity's number in `people`, by its id."""
    noise: list[tuple[str, ...]]


def _roster(public: Tree) -> Roster:
    return Roster(IDENTITIES.ids(public))


def roster(public: Tree) -> Roster:
    return public.kept(_roster)


def _answers(package: Package) -> Answers:
    """Ids that the public tree has in the same order, and equal lists of noise, are held once."""
    public, ids, noise = roster(package.public), [], []
    listed, once = iter(public.ids), dict[tuple[str, ...], tuple[str, ...]]().setdefault

    def entity_ids() -> Iterator[str]:
        for each in MEMBERSHIPS.rows(package):
            id = next(listed, "")
            ids.append(id if id == each.record_id else each.record_id)
            noise.append(once(each.noise, each.noise))
            yield each.entity_id

    number_of: dict[Hashable, int] = {}
    numbers = numbered(entity_ids(), number_of)
    records = public if ids == public.ids else Roster(ids)
    return Answers(Clustering(records, numbers), number_of, noise)


def answers(package: Package) -> Answers:
    return package.kept(_answers)


def _people(package: Package) -> Clustering:
    return _answers(package).people


def entities(package: Package) -> Clustering:
    """Each record's entity, as a number. Beside the roster this takes hardly any memory."""
    return package.kept(_people)


def fits(package: Package, people: Clustering | None = None) -> None:
    """`people` spares reading the memberships again."""
    records, members = roster(package.public), (people or entities(package)).roster
    same = records is members or sorted(records.ids) == sorted(members.ids)
    one_each = same and 0 < len(records) == len(records.position)
    require(one_each, "does not have one membership for each public record", package)
