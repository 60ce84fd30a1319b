"""Relationships in Explorer: records, the associations between them, and what each proves."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from synthworld.core.package import Package, Tree
from synthworld.core.report import Failure
from synthworld.core.text import short
from synthworld.explorer.family_view import Note
from synthworld.explorer.figures import Records
from synthworld.explorer.graph import Kind, words
from synthworld.explorer.items import Item, Names, Truth
from synthworld.relationship.records import ASSOCIATIONS, CONTROLS, EDGES, REFERENCED, Association
from synthworld.relationship.truth import links, meaning
from synthworld.worlds.population.identity import IDENTITIES
from synthworld.worlds.population.view import RecordsView, readable, true_ties, value_link


class RelationshipView(RecordsView):
    kinds = (*RecordsView.kinds, Kind("association", "Association", "Associations", 3))

    def items(self, public: Tree) -> Iterator[Item]:
        yield from super().items(public)
        for each in ASSOCIATIONS.rows(public):
            ends = {"from": each.source_reference, "to": each.target_reference}
            facts = {end: readable(value) for end, value in ends.items()}
            joined = [value_link(end, value) for end, value in ends.items()]
            yield Item(("association", each.id), _label(each), facts, joined)

    def truth(self, package: Package, ids: Collection[str]) -> Iterator[Truth]:
        yield from super().truth(package, ids)
        edges = EDGES.rows(package.evaluator)
        yield from true_ties((edge.key for edge in edges), ids)
        for edge in edges:
            for id in edge.reciprocal_association_ids:
                yield Truth(id, "Proves", f"a {edge.kind} tie", {"between": edge.key[:2]})
        for control in CONTROLS.rows(package.evaluator):
            facts = {"between": control.record_ids}
            yield Truth(control.association_id, "Proves", "nothing: it goes one way only", facts)

    def notes(self, package: Package, failures: Collection[Failure]) -> Iterator[Note]:
        between = _links_between(package, {failure.id for failure in failures})
        for failure, note in zip(failures, super().notes(package, failures), strict=True):
            yield note._replace(why=tuple(between[failure.id]))

    def note(self, failure: Failure, names: Names) -> Note:
        """Of the two records, only the address and the profile bear on a tie."""
        note = super().note(failure, names)
        if not isinstance(note.figure, Records):
            return note
        wanted = "name", *REFERENCED.values()
        rows = {name: row for name, row in note.figure.rows.items() if name in wanted}
        plain = {name: [(text, "") for text, _ in row] for name, row in rows.items()}
        return note._replace(figure=replace(note.figure, rows=plain))


def _links_between(package: Package, pairs: Collection[str]) -> dict[str, list[str]]:
    """For each pair of records, the text of the associations that join them."""
    found: dict[str, list[str]] = defaultdict(list)
    for *ends, each in links(IDENTITIES.rows(package), ASSOCIATIONS.rows(package), meaning):
        if (pair := " ".join(sorted(ends))) in pairs:
            source, target = readable(each.source_reference), readable(each.target_reference)
            found[pair].append(f"{_label(each)}: “{source}” names “{target}”.")
    return found


def _label(association: Association) -> str:
    return f"{words(association.kind).capitalize()} {short(association.id)}"
