"""What a governance system is asked: each list of a prediction has a method, which gets a query."""

from synthworld.core.package import Tree
from synthworld.engines.driver import Questions, Start
from synthworld.engines.methods import Question
from synthworld.identity_fabric.records import LISTS, QUERY_LISTS, CheckpointQuery
from synthworld.identity_fabric.task.prediction import ROWS, prediction_document
from synthworld.identity_fabric.truth.answers import Sheets
from synthworld.identity_fabric.truth.files import read_fabric
from synthworld.scoring.documents import Listed, encoded


def _method(name: str, key: str) -> Question:
    return Question(
        name.replace(".", "_"),
        ("query",),
        lambda query: {key: query.query_id},
        noun=f"{name} query",
        optional=True,
        record=ROWS[name],
    )


METHODS = {name: _method(name, key) for name, (_, key) in LISTS.items()}


def _ask(public: Tree, start: Start) -> object:
    """A component has no queries of its own, so the key of each row serves as a query's id."""
    fabric = read_fabric(public)
    system = start(fabric)
    sheets: Sheets = {(None, "accumulation"): {}}
    for (checkpoint, name), asked in fabric.asked.items():
        if checkpoint and name not in QUERY_LISTS:
            asked = {key: CheckpointQuery(checkpoint_id=checkpoint, query_id=key) for key in asked}
        if answer := getattr(system, METHODS[name].name, None):
            sheets[checkpoint, name] = {key: encoded(answer(query)) for key, query in asked.items()}
    document = prediction_document(fabric, sheets)
    return document | {"checkpoints": Listed(document["checkpoints"])}


QUESTIONS = Questions(tuple(METHODS.values()), _ask, lambda fabric: {"fabric": fabric})
