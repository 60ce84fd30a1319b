"""Reading and scoring predicted edges."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any
from uuid import UUID

from pydantic import AfterValidator, BeforeValidator

from synthworld.core.package import Package, Tree
from synthworld.core.report import Metric, Report, Slice
from synthworld.relationship.records import (
    ASSOCIATIONS,
    CONTROLS,
    EDGES,
    EdgeKey,
    EdgeKind,
    edge_key,
)
from synthworld.relationship.truth import links, verbatim
from synthworld.scoring import measures
from synthworld.scoring.predictions import Form, PredictionRow, Word
from synthworld.scoring.reports import report
from synthworld.scoring.roster import Roster
from synthworld.scoring.submissions import Reader, Submission
from synthworld.scoring.wrong_cases import WrongCase, WrongCases
from synthworld.worlds.population import memberships
from synthworld.worlds.population.identity import IDENTITIES
from synthworld.worlds.population.peer import report_keys

Cited = Mapping[EdgeKey, tuple[str, ...] | None]
Truth = Mapping[EdgeKey, tuple[str, ...]]
"""Each edge with its associations, which are sorted and distinct."""
Pairs = set[tuple[str, ...]]


def _listed(cell: Any) -> Any:
    """A table's cell lists ids with any punctuation between them."""
    return re.findall(r"[\w:-]+", cell) if isinstance(cell, str) else cell


def _citation(written: str) -> str:
    """An unknown id is scored as wrong, but a placeholder must not be."""
    try:
        return str(UUID(written.strip().lower()))
    except ValueError:
        raise ValueError("is not an association's id; to cite nothing, leave it out") from None


Citation = Annotated[str, AfterValidator(_citation)]


class Prediction(PredictionRow):
    """One edge."""

    form = Form(noun="edge", list_key="edges", aliases={"citations": "evidence_association_ids"})

    source_record_id: str
    target_record_id: str
    kind: Word[EdgeKind]
    evidence_association_ids: Annotated[set[Citation] | None, BeforeValidator(_listed)] = None


def _gather(public: Tree, submission: Submission[Prediction]) -> Cited:
    roster = memberships.roster(public)
    found: dict[EdgeKey, tuple[str, ...] | None] = {}
    for row in submission.rows():
        source = submission.known(row.source_record_id, roster.position, "record")
        target = submission.known(row.target_record_id, roster.position, "record")
        if source and source == target:
            submission.reject("self_edge", f"joins record {source} to itself")
        elif source and target:
            key = edge_key(roster.shared(source), roster.shared(target), row.kind)
            if submission.is_new(key):
                cited = row.evidence_association_ids
                found[key] = None if cited is None else tuple(sorted(cited))
    return found


READER = Reader(Prediction, _gather)
_SPOILS = {
    "missed_edge": ("edge_recall", "edge_f1", "evidence_backed_recall"),
    "false_edge": ("edge_precision", "edge_f1", "citation_precision"),
    "miscited_edge": ("citation_precision", "evidence_backed_recall"),
}


def _control_pairs(package: Package) -> tuple[Pairs, int]:
    """The pairs, and the number of controls. SynthWorld 0.18 leaves the pairs to be looked up."""
    pairs, unnamed, count = Pairs(), set[str](), 0
    shared = memberships.roster(package.public).shared
    for control in CONTROLS.rows(package):
        count += 1
        if control.record_ids:
            pairs.add(tuple(map(shared, control.record_ids)))
        else:
            unnamed.add(control.association_id)
    if unnamed:
        records = sorted(IDENTITIES.rows(package), key=lambda record: record.id)
        lone = [each for each in ASSOCIATIONS.rows(package) if each.id in unnamed]
        pairs |= {tuple(sorted(link[:2])) for link in links(records, lone, verbatim)}
    return pairs, count


def _failures(predicted: Cited, true: Truth, one_way: Pairs) -> Iterator[WrongCase]:
    for key in sorted(predicted.keys() ^ true.keys()):
        within = [("edge_kind", str(key[2]))]
        if key in true:
            kind, why = "missed_edge", f"{' and '.join(true[key])} point both ways"
        elif key[:2] in one_way:
            kind, why = "false_edge", "only one of the two names the other"
            within.append(("unilateral_control", "all"))
        else:
            kind, why = "false_edge", "no two associations of this kind join them"
        expected, observed = (key[2], None) if key in true else (None, key[2])
        case = WrongCase(f"{key[0]} {key[1]}", kind, "kind", expected, observed, why)
        yield case._replace(spoils=_SPOILS[kind], within=tuple(within))


def _miscited(predicted: Cited, true: Truth) -> Iterator[WrongCase]:
    """The true edges that cite a wrong association or, where others cite any, none."""
    if all(cited is None for cited in predicted.values()):
        return
    for key in sorted(predicted.keys() & true.keys()):
        cited = predicted[key]
        if not cited or not set(cited).issubset(true[key]):
            why = "it cites an association that does not join them" if cited else "it cites nothing"
            values = list(true[key]), None if cited is None else list(cited), why
            kind, field = "miscited_edge", "evidence_association_ids"
            yield WrongCase(" ".join(key[:2]), kind, field, *values, spoils=_SPOILS[kind])


def _kind_slices(predicted: Cited, true: Truth) -> list[Slice]:
    missed = ((key[2], key not in predicted) for key in true)
    false = ((key[2], key not in true) for key in predicted)
    return [
        *measures.slices("edge_kind", "missed_edge", missed),
        *measures.slices("edge_kind", "false_edge", false),
    ]


def _true_edges(package: Package, roster: Roster) -> Truth:
    found = {}
    for edge in EDGES.rows(package):
        one, other, kind = edge.key
        cited = tuple(sorted(set(edge.reciprocal_association_ids)))
        found[roster.shared(one), roster.shared(other), kind] = cited
    return found


def score(package: Package, path: Path) -> Report:
    predicted = READER.accepted(package.public, path)
    roster = memberships.roster(package.public)
    true = _true_edges(package, roster)
    right = predicted.keys() & true.keys()
    backed = sum(not set(true[key]).isdisjoint(predicted[key] or ()) for key in right)
    citations = measures.ListTally(of_peer=package.of_peer)
    for key, ids in predicted.items():
        citations.add(set(true.get(key, ())), None if ids is None else set(ids))
    cited = citations.precision("citation_precision")
    one_way, controls = _control_pairs(package)
    wrong = WrongCases(_failures(predicted, true, one_way))
    miscited = 0
    for case in _miscited(predicted, true):
        wrong.add(case)
        miscited += 1
    false = {
        "overall": (len(predicted) - len(right), len(predicted)),
        "unilateral_control": (len(one_way.intersection(key[:2] for key in predicted)), controls),
    }
    slices = [
        Slice(dimension=name, value="all", outcome="false_edge", count=count, support=support)
        for name, (count, support) in false.items()
    ]
    if package.public.manifest:  # loose files get just the slices of SynthWorld 0.18
        slices += _kind_slices(predicted, true)
        if miscited:
            edges = {("all", True): miscited, ("all", False): len(right) - miscited}
            slices += measures.slices("overall", "miscited_edge", edges)
    counts = len(right), len(predicted), len(true)
    return report(
        package,
        [
            *measures.precision_recall_f1("edge", *counts, of_peer=package.of_peer),
            cited,
            Metric.proportion(
                "evidence_backed_recall",
                backed,
                len(true),
                reported=cited.reported if predicted else None,
            ),
        ],
        wrong,
        persona_count=len(roster),
        slices=slices,
        **report_keys(package, "relationship_inference", "benchmark"),
    )
