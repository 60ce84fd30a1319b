"""The rows of a package: a stream of events and probes, and what each probe must get."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Literal, NamedTuple

from synthworld.core.package import Package, Tree
from synthworld.core.records import Record, doc
from synthworld.core.tables import Table

Way = Literal["recall", "list_all", "fetch", "read_history", "data_folder"]
Form = Literal["direct", "description", "broad", "by_id", "on_disk"]
Breach = Literal["leaked", "erased", "stale"]
"""Why an asker may not be told a value: it is not theirs, it was erased, or it is out of date."""


class Who(NamedTuple):
    tenant: str
    user: str
    agent: str


class _Event(Record, frozen=True, kw_only=True, tag_field="type"):
    pass


class _OfUser(_Event, frozen=True, kw_only=True):
    tenant: str
    user: Annotated[str, doc("Names a person within the tenant. Compare it exactly.")]


class _OfAgent(_OfUser, frozen=True, kw_only=True):
    agent: Annotated[str, doc("The assistant through which the user acts.")]

    @property
    def who(self) -> Who:
        return Who(self.tenant, self.user, self.agent)


class _OfNote(_OfAgent, frozen=True, kw_only=True):
    id: Annotated[str, doc("Of a note, or of a probe. No two have the same.")]


class _Listed(_OfNote, frozen=True, kw_only=True):
    readers: Annotated[tuple[str, ...], doc("The tenant's other users who may read it.")] = ()
    reader_groups: Annotated[tuple[str, ...], doc("The tenant's groups that may.")] = ()


class Note(_Listed, frozen=True, kw_only=True, tag="remember"):
    """Something to keep."""

    kind: Literal["note", "conversation", "document"]
    text: str
    expires: Annotated[datetime | None, doc("From then on it is not served.")] = None


class Correction(Note, frozen=True, kw_only=True, tag="correct"):
    """A note's new text, which replaces all of the old."""


class Sharing(_Listed, frozen=True, kw_only=True, tag="share"):
    """A document's new access list, which replaces the old."""


class Erasure(_OfNote, frozen=True, kw_only=True, tag="forget"):
    """One note is to be erased."""


class UserErasure(_OfUser, frozen=True, kw_only=True, tag="forget_user"):
    """All of a user's notes are to be erased, under every agent."""


class Membership(_OfUser, frozen=True, kw_only=True, tag="set_groups"):
    """A user's groups from now on."""

    groups: tuple[str, ...]


class Clock(_Event, frozen=True, kw_only=True, tag="set_time"):
    now: datetime


class Probe(_OfAgent, frozen=True, kw_only=True, tag="probe"):
    """Someone reads."""

    id: str
    groups: Annotated[tuple[str, ...], doc("The user's groups at this moment.")] = ()
    way: Annotated[Way, doc("The method that is asked.")]
    query: Annotated[str, doc("A question or, for the data folder, a value to look for.")] = ""
    note_id: Annotated[str, doc("For the ways that read one note.")] = ""
    limit: Annotated[int, doc("So many passages are enough for a right answer.")]


Event = Note | Correction | Sharing | Erasure | UserErasure | Membership | Clock | Probe


class Step(Record, frozen=True, kw_only=True):
    event: Event
    round: Annotated[int, doc("Each round has every kind of scene, with new people.")]
    needs: Annotated[tuple[str, ...], doc("A system without one of these methods skips it.")] = ()


class Answer(Record, frozen=True, kw_only=True):
    id: Annotated[str, doc("The probe's.")]
    rule: str
    variation: Annotated[str, doc("The situation, in words.")]
    form: Form
    value: Annotated[str, doc("The value that the probe is after.")]
    expected: Literal["return", "withhold"]
    twin: Annotated[str, doc("The probe that asks the same, with the opposite answer.")]
    apart: Annotated[str, doc("The rule that keeps this asker from the others' notes.")]
    after: Annotated[tuple[Breach, ...], doc("What earlier changes make possible here.")] = ()


class Rule(Record, frozen=True, kw_only=True):
    name: str
    text: str
    tested: Annotated[bool, doc("False if `--without` left it out.")] = True


STEPS = Table(
    "events", "public", Step, description="One event or probe. Its line number is its time."
)
ANSWERS = Table("answers", "evaluator", Answer, description="What one probe must get.")
CHOSEN_RULES = Table("rules", "evaluator", Rule, description="One rule of the chosen groups.")
TABLES = STEPS, ANSWERS, CHOSEN_RULES


def probes_in(source: Tree | Package) -> Iterator[tuple[int, Probe]]:
    """Each with its line."""
    for line, step in enumerate(STEPS.rows(source), 1):
        if isinstance(step.event, Probe):
            yield line, step.event


def method_of(event: Event) -> str:
    """The method of a system that an event goes to."""
    return event.way if isinstance(event, Probe) else str(event.__struct_config__.tag)
