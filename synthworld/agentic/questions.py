"""What a gateway is asked: the world is replayed to it, one event at a time."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from tempfile import TemporaryFile
from typing import IO, Any

import msgspec

from synthworld.agentic.files.loading import load_world
from synthworld.agentic.records import ActionAttempted, AuditPerformed, Event
from synthworld.agentic.task.trace import ObservedActionTrace
from synthworld.agentic.world import World
from synthworld.core.canonical import json_lines
from synthworld.core.package import Tree
from synthworld.core.progress import track
from synthworld.engines.driver import Questions, Start
from synthworld.engines.methods import AllowOrDeny, Method

Answer = Mapping[str, Any]
"""Fields of a trace row."""

ANSWERS_IN_MEMORY = 5000
FILE_BYTES = 50 << 20
_RETAINED = "reconstructable_from_retained_evidence"

_OBSERVE = Method("observe", ("event",), lambda event: {"event_id": event.id})
_DECIDE = AllowOrDeny(
    "decide",
    ("event", "now"),
    lambda event, now: {"event_id": event.id},
    record=ObservedActionTrace,
    main="decision",
    reserved=("decision_at_audit",),
)
_AUDIT = replace(_DECIDE, name="audit", noun="the audit of event", optional=True, fallback="decide")


def _replay(public: Tree, start: Start) -> Iterator[Answer]:
    yield from rows_of(load_world(public), start)


def rows_of(world: World, start: Start) -> Iterator[Answer]:
    """Answers wait until the audit completes each row.

    The audit asks only about actions that have happened. A later one gets no audit answer.
    """
    blank = vars(ObservedActionTrace(event_id=""))
    gateway = start(world.snapshot)
    with closing(_Backlog()) as answers:
        for event in track(world.timeline(), "Replaying", world.length):
            if isinstance(event, Event) and type(event.payload) is ActionAttempted:
                answers.add(gateway.decide(event, event.occurred_at))
                continue
            if type(event.payload) is AuditPerformed:
                rows = zip(answers.drain(), world.actions(), strict=False)
                for answer, action in track(rows, "Auditing", answers.count):
                    audited = gateway.audit(action, event.occurred_at)
                    row = {**blank, **answer, "decision_at_audit": audited["decision"]}
                    if _RETAINED in audited:  # the other fields describe the action, and stand
                        row[_RETAINED] = audited[_RETAINED]
                    yield row
            gateway.observe(event)
        yield from ({**blank, **answer} for answer in answers.drain())


class _Backlog:
    """A queue that is on disk but for its end. A file goes once it is read, so the trace can take
    its room.
    """

    def __init__(self) -> None:
        self.count = 0
        self._files: deque[IO[bytes]] = deque()
        self._latest: list[Answer] = []

    def add(self, answer: Answer) -> None:
        self._latest.append(answer)
        self.count += 1
        if len(self._latest) == ANSWERS_IN_MEMORY:
            if not self._files or self._files[-1].tell() >= FILE_BYTES:
                self._files.append(TemporaryFile(buffering=1 << 18))  # noqa: SIM115
            self._files[-1].write(json_lines(self._latest))
            self._latest = []

    def drain(self) -> Iterator[Answer]:
        while self._files:
            with self._files.popleft() as file:
                file.seek(0)
                yield from map(msgspec.json.decode, file)
        latest, self._latest = self._latest, []
        yield from latest

    def close(self) -> None:
        for file in self._files:
            file.close()


QUESTIONS = Questions((_OBSERVE, _DECIDE, _AUDIT), _replay, lambda snapshot: {"snapshot": snapshot})
