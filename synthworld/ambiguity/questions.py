"""What a system is asked for dispositions: one pair of records at a time."""

from synthworld.ambiguity.task.dispositions import Prediction
from synthworld.ambiguity.truth import record_pairs
from synthworld.core.package import Tree
from synthworld.engines.driver import Questions, Start
from synthworld.engines.methods import Question
from synthworld.scoring.documents import Listed

_COMPARE = Question(
    "compare",
    ("left", "right"),
    lambda left, right: {"left_record_id": left.id, "right_record_id": right.id},
    noun="pair",
    record=Prediction,
    main="disposition",
)


def _ask(public: Tree, start: Start) -> object:
    system = start()
    return Listed(system.compare(left, right) for left, right in record_pairs(public))


QUESTIONS = Questions((_COMPARE,), _ask)
