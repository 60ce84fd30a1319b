"""What a system is asked: the band of one case at a time."""

from synthworld.core.package import Tree
from synthworld.engines.driver import Questions, Start
from synthworld.engines.methods import Question
from synthworld.risk.records import CASES
from synthworld.risk.task import Prediction
from synthworld.scoring.documents import Listed

_ASSESS = Question(
    "assess", ("case",), lambda case: {"case_id": case.id}, record=Prediction, main="band"
)


def _ask(public: Tree, start: Start) -> object:
    return {"cases": Listed(map(start().assess, CASES.rows(public)))}


QUESTIONS = Questions((_ASSESS,), _ask)
