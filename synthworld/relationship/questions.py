"""What a system is asked: the edges among all identity records, given all associations."""

from synthworld.core.package import Tree
from synthworld.engines.driver import Questions, Start
from synthworld.engines.methods import Listing
from synthworld.relationship.records import ASSOCIATIONS
from synthworld.relationship.task import Prediction
from synthworld.scoring.documents import Listed
from synthworld.worlds.population.identity import IDENTITIES

_INFER = Listing(
    "infer",
    ("records", "associations"),
    record=Prediction,
    main="edges",
    item=("source_record_id", "target_record_id", "kind", "evidence_association_ids"),
)


def _ask(public: Tree, start: Start) -> object:
    edges = start().infer(IDENTITIES.rows(public), ASSOCIATIONS.rows(public))
    rows = (_INFER.named((*edge, cited and sorted(cited))) for *edge, cited in edges)
    return {"edges": Listed(rows)}


QUESTIONS = Questions((_INFER,), _ask)
