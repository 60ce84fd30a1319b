"""One row of a submission: whose a visited listing is, and its state on that day."""

from functools import cache
from typing import NamedTuple

from pydantic import Field

from synthworld.broker_removal.records import NOBODY, SUBSCRIBERS, VISITS_AT, State
from synthworld.core.package import Tree
from synthworld.scoring.predictions import Form, PredictionRow, Word
from synthworld.scoring.submissions import Reader, Submission


class Assessment(PredictionRow):
    form = Form(noun="visit", id_field="visit_id", aliases={"id": "visit_id"})

    visit_id: str
    subscriber_id: str | None = Field(
        default=None, description="Whose the listing is, or `nobody`. Null is no answer."
    )
    state: Word[State] | None = Field(
        default=None, description="It is scored only for listings that are truly a subscriber's."
    )


class Said(NamedTuple):
    subscriber_id: str | None
    state: State | None


def _gather(public: Tree, submission: Submission[Assessment]) -> dict[str, Said]:
    owners = {NOBODY, *SUBSCRIBERS.ids(public)}
    visits = (id for part in VISITS_AT.values() for id in part.ids(public))
    shared = cache(Said)  # a listing's answers repeat, and are kept once
    found = {}
    for id, row in submission.answers(visits):
        owner = row.subscriber_id and submission.known(row.subscriber_id, owners, "subscriber")
        found[id] = shared(owner or None, row.state)
    return found


READER = Reader(Assessment, _gather)
