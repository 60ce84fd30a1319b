"""What a class or a program is told and asked: each day's evidence, and never a later day's."""

from collections.abc import Iterator
from operator import attrgetter

from synthworld.broker_removal.records import (
    CHECKPOINTS,
    MESSAGES_AT,
    SITES,
    SUBSCRIBERS,
    VISITS_AT,
)
from synthworld.broker_removal.task.prediction import Assessment
from synthworld.core.package import Tree
from synthworld.engines.driver import Questions, Start
from synthworld.engines.methods import Method, Question

_NOTE = Method(
    "note",
    ("message",),
    lambda message: {"subscriber_id": message.subscriber_id, "site": message.site},
    optional=True,
)
_ASSESS = Question("assess", ("visit",), lambda visit: {"visit_id": visit.id}, record=Assessment)


def _ask(public: Tree, start: Start) -> Iterator[object]:
    service = start(list(SUBSCRIBERS.rows(public)), list(SITES.rows(public)))
    for checkpoint in CHECKPOINTS:
        if hasattr(service, "note"):
            for message in sorted(MESSAGES_AT[checkpoint].rows(public), key=attrgetter("day")):
                service.note(message)
        yield from map(service.assess, VISITS_AT[checkpoint].rows(public))


QUESTIONS = Questions(
    (_NOTE, _ASSESS), _ask, lambda subscribers, sites: {"subscribers": subscribers, "sites": sites}
)
