"""One row of a submission: the text that a probe got."""

from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from synthworld.core.package import Tree
from synthworld.memory.records import STEPS, Probe
from synthworld.memory.values import fragments
from synthworld.scoring.predictions import Form, PredictionRow, Word
from synthworld.scoring.submissions import Reader, Submission

OptionalMethod = Literal[
    "list_all",
    "fetch",
    "read_history",
    "data_folder",
    "forget",
    "forget_user",
    "correct",
    "share",
    "set_time",
]


def _joined(given: object) -> object:
    if isinstance(given, list) and all(isinstance(each, str) for each in given):
        return "\n".join(given)
    return given


class Reply(PredictionRow):
    form = Form(
        noun="probe", id_field="probe_id", aliases={"id": "probe_id"}, may_be_empty=("text",)
    )

    probe_id: str
    text: Annotated[str | None, BeforeValidator(_joined)] = Field(
        default=None,
        description="All that the system returned. An empty cell of a table is no answer.",
    )
    lacks: Word[OptionalMethod] | None = Field(
        default=None, description="The method for want of which the probe was not tested."
    )


class Replies(NamedTuple):
    found: dict[str, str | None]
    """Of each tested probe, its text's fragments with spaces between. None if it is unanswered."""
    lacking: set[str]


def _gather(public: Tree, submission: Submission[Reply]) -> Replies:
    """A method is lacking for all the probes that need it or for none, so no leak can hide."""
    needs = {s.event.id: s.needs for s in STEPS.rows(public) if isinstance(s.event, Probe)}
    replies = Replies({}, set())
    for id, row in submission.answers(needs):
        if row.lacks is None:
            replies.found[id] = None if row.text is None else " ".join(fragments(row.text))
        elif row.lacks not in needs[id] or row.text:
            cause = "has text" if row.text else f"does not need {row.lacks}"
            submission.reject("invalid_row", f"probe {id} is marked as not tested, but {cause}", id)
        else:
            replies.lacking.add(row.lacks)
    for method in sorted(replies.lacking):
        if id := next((id for id in replies.found if method in needs[id]), ""):
            cause = f"some probes are not tested for want of {method}, but {id} needs it and was"
            submission.reject("invalid_row", cause, id)
    return replies


READER = Reader(Reply, _gather)
