"""Reading the ties from the public associations, and the check that the answers are those."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from urllib.parse import unquote

from synthworld.core.package import Package
from synthworld.core.report import Audit
from synthworld.relationship.records import (
    ASSOCIATIONS,
    CONTROLS,
    EDGE_KINDS,
    EDGES,
    REFERENCED,
    Association,
    AssociationKind,
    Edge,
    EdgeKey,
    edge,
    edge_key,
)
from synthworld.scoring import measures, shortcuts
from synthworld.worlds.population import memberships
from synthworld.worlds.population.checks import PERSONA_IDS
from synthworld.worlds.population.identity import IDENTITIES, IdentityRecord
from synthworld.worlds.population.packages import require

SECRETS = ["reciprocal_association_ids", "entity_id", *PERSONA_IDS]

_REFERRING = {referenced: kind for kind, referenced in REFERENCED.items()}

Reading = Callable[[str, AssociationKind], str]
"""Gives the same text for references that it takes to be the same."""


def meaning(reference: str, kind: AssociationKind) -> str:
    """A house is known by its number and postal code, and a profile by its username."""
    if kind == "profile_link":
        return unquote(reference).lower().split("?")[0].rstrip("/").rpartition("/")[2].lstrip("@")
    return " ".join(re.findall(r"\d+", reference))


def links(
    records: Iterable[IdentityRecord], associations: Iterable[Association], read: Reading
) -> Iterator[tuple[str, str, Association]]:
    """The two records of each association whose references both lead to one."""
    holders: dict[AssociationKind, dict[str, str]] = {kind: {} for kind in REFERENCED}
    for record in records:
        for attribute in record.attributes:
            if kind := _REFERRING.get(attribute.kind):
                holders[kind][read(attribute.value, kind)] = record.id
    for each in associations:
        source = holders[each.kind].get(read(each.source_reference, each.kind))
        target = holders[each.kind].get(read(each.target_reference, each.kind))
        if source and target and source != target:
            yield source, target, each


Links = Iterable[tuple[str, str, Association]]
Cited = list[tuple[str, str]]
"""Associations between two records: the record that each starts from, and its id."""


def _by_edge(found: Links) -> Iterator[tuple[EdgeKey, Cited]]:
    """In the order of the keys."""
    key = itemgetter(0, 1, 2)
    rows = [(*edge_key(a, b, EDGE_KINDS[each.kind]), a, each.id) for a, b, each in found]
    rows.sort(key=key)
    return ((own, [row[3:] for row in group]) for own, group in groupby(rows, key))


def _proven(key: EdgeKey, cited: Cited, sides: int = 2) -> Edge | None:
    ids = dict(cited)
    return edge(key, ids.values()) if len(ids) >= sides else None


def inferred(found: Links, sides: int = 2) -> Iterator[Edge]:
    """The edges for which so many of the two records name the other."""
    return filter(None, (_proven(key, cited, sides) for key, cited in _by_edge(found)))


def verbatim(reference: str, kind: AssociationKind) -> str:
    return reference


def fits(package: Package) -> None:
    memberships.fits(package)
    cited = {each for edge in EDGES.rows(package) for each in edge.reciprocal_association_ids}
    cited |= {control.association_id for control in CONTROLS.rows(package)}
    public = {association.id for association in ASSOCIATIONS.rows(package)}
    require(cited <= public, "cites associations that are not public", package)


def secrets(package: Package) -> list[str]:
    return SECRETS


def check(package: Package) -> Iterable[str]:
    memberships.fits(package)
    found = links(IDENTITIES.rows(package), ASSOCIATIONS.rows(package), meaning)
    stored, lone = iter(EDGES.rows(package)), dict[str, tuple[str, str]]()
    cause = "has edges that the evidence denies"
    for key, cited in _by_edge(found):
        if proven := _proven(key, cited):
            require(proven == next(stored, None), cause, package)
        used = proven.reciprocal_association_ids if proven else ()
        lone |= {id: key[:2] for _, id in cited if id not in used}
    require(next(stored, None) is None, cause, package)
    same = all(lone.pop(c.association_id, None) == c.record_ids for c in CONTROLS.rows(package))
    require(same and not lone, "has controls that the evidence denies", package)
    return ["references", "truth"]


def audit(package: Package) -> Audit:
    """Tries to tell a control from an edge by one of its associations, without the other."""
    edges = {edge.key: edge.reciprocal_association_ids[0] for edge in EDGES.rows(package)}
    controls = {each.record_ids: each.association_id for each in CONTROLS.rows(package)}
    ids, one_way = shortcuts.balanced(list(controls.values()), list(edges.values()))
    cited = {each.id: each for each in ASSOCIATIONS.rows(package)}
    cases = [cited[each] for each in ids]
    features: dict[str, list[Hashable]] = {
        "the end of an id": [each.id[-1] for each in cases],
        "kind": [each.kind for each in cases],
        "the source's length": [len(each.source_reference) // 8 for each in cases],
        "the target's length": [len(each.target_reference) // 8 for each in cases],
    }
    tried = {
        f"telling one-way links by {name}": each
        for name, each in shortcuts.learnt(features, one_way).items()
    }
    found = links(IDENTITIES.rows(package), cited.values(), meaning)
    believed = {edge.key for edge in inferred(found, sides=1)}
    f1 = measures.f1(len(believed & edges.keys()), len(believed), len(edges))
    note = f"As a baseline, perfect matching that believes one side has an edge F1 of {f1:.3f}."
    return shortcuts.audit("relationship", tried, note)
