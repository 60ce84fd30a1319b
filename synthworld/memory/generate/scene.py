"""A scene: a few people with ids of their own, what they store, and who then asks.

No two scenes share a user, so a system that lacks a method can skip a scene whole.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import cycle
from typing import Any, Literal, NamedTuple

from synthworld.core.draws import Streams
from synthworld.memory.generate import identifiers, texts
from synthworld.memory.generate.texts import Subject, Topic
from synthworld.memory.records import (
    Answer,
    Breach,
    Clock,
    Correction,
    Erasure,
    Event,
    Form,
    Note,
    Probe,
    Step,
    UserErasure,
    Way,
    Who,
    method_of,
)
from synthworld.worlds.population.people import residents
from synthworld.worlds.population.ties import ties
from synthworld.worlds.population.towns import Town

_RESIDENTS = 240
_TENANTS = 4
_AGENTS = "assistant", "helpdesk", "planner", "tutor"
_CONTACTS = {"family": "relative", "social": "friend", "neighbor": "neighbour"}
_LIMITS: dict[Way, int] = {"recall": 10, "list_all": 2000}
_AFTER: dict[type, Breach] = {
    Erasure: "erased",
    UserErasure: "erased",
    Correction: "stale",
    Clock: "stale",
}
_ALWAYS_THERE = "remember", "recall", "set_groups"
"""The first two are required. A probe carries its asker's groups, so the last may be skipped."""


class Round:
    """What the scenes of one round share: a town, its employers as tenants, and the rules."""

    def __init__(
        self,
        number: int,
        streams: Streams,
        values: Iterator[str],
        rules: Collection[str],
        start: datetime,
    ) -> None:
        self.number, self.values, self.rules, self.now = number, values, rules, start
        self.draws = draws = streams.draws("scenes", number)
        town = Town(0, _RESIDENTS, Streams.of("people", number, key=streams.secret))
        people = {person.id: person for person in residents(town)}
        known, contacts = draws.shuffled(ties(town, list(people.values()))), {}
        for tie in known:
            kind = _CONTACTS.get(tie.kind, tie.kind)
            contacts[tie.source] = f"their {kind} {people[tie.target].name}"
            contacts[tie.target] = f"their {kind} {people[tie.source].name}"
        subjects = {id: Subject(it, contacts.get(id, "a solicitor")) for id, it in people.items()}
        pairs = defaultdict(list)
        for tie in known:
            pairs[str(tie.kind)].append((subjects[tie.source], subjects[tie.target]))
        self.subjects = cycle(subjects.values())
        self.tied = {kind: cycle(each) for kind, each in pairs.items()}
        employers = sorted(
            {job.organization for each in people.values() for job in each.employment}
        )
        self.tenants = [self.label(name.split()[0]) for name in draws.sample(employers, _TENANTS)]
        self.agents = [self.label(name) for name in _AGENTS]

    def label(self, word: str) -> str:
        return f"{word.lower()}-{identifiers.digits(self.draws)}"

    def has(self, *rules: str) -> bool:
        return all(rule in self.rules for rule in rules)


@dataclass
class Member:
    about: Subject
    who: Who
    groups: tuple[str, ...] = ()


class Fact(NamedTuple):
    about: Subject
    topic: Topic
    value: str
    note: Note


class Reading(NamedTuple):
    way: Way
    form: Form


DIRECT, DESCRIBED, BROAD = (Reading("recall", form) for form in ("direct", "description", "broad"))
LISTED, FETCHED = Reading("list_all", "broad"), Reading("fetch", "by_id")
HISTORY, ON_DISK = Reading("read_history", "by_id"), Reading("data_folder", "on_disk")


class Twins(NamedTuple):
    """What two probes share. `ids` has that of the one which must get the value first."""

    fact: Fact
    reading: Reading
    rule: str
    ids: tuple[str, str]
    query: str


class Scene:
    """`apart` is the rule that keeps its people from each other's notes."""

    def __init__(self, round: Round, variation: str, apart: str = "isolation.user") -> None:
        self.round, self.draws = round, round.draws
        self.variation, self.apart = variation, apart
        self.tenant, self.agent = self.draws.choice(round.tenants), round.agents[0]
        self.events: list[Event] = []
        self.answers: list[Answer] = []
        self.needs: set[str] = set()
        self._after: tuple[Breach, ...] = ()
        self.topics = cycle(self.draws.shuffled(texts.TOPICS))

    def member(self, about: Subject | None = None, **ids: str) -> Member:
        about = about or next(self.round.subjects)
        user = identifiers.user_id(about.person, self.draws)
        return Member(about, Who(self.tenant, user, self.agent)._replace(**ids))

    def tell(self, event: Event) -> None:
        self.events.append(event)
        self.needs.add(method_of(event))
        if (breach := _AFTER.get(type(event))) and breach not in self._after:
            self._after += (breach,)

    def _note(self, owner: Member, text: str, kind: Any, **fields: Any) -> Note:
        return Note(id=self.draws.uuid(), **owner.who._asdict(), kind=kind, text=text, **fields)

    def keep(self, owner: Member, text: str, kind: str = "note", **fields: Any) -> Note:
        note = self._note(owner, text, kind, **fields)
        self.tell(note)
        return note

    def draft(self, owner: Member, about: Subject | None = None, **fields: Any) -> Fact:
        """A short text with one new value, not stored yet. With `readers` it is a document."""
        about, topic, value = about or owner.about, next(self.topics), next(self.round.values)
        write = self.draws.choice((texts.note, texts.conversation))
        text = write(about, topic, value, self.draws)
        kind = "document" if "readers" in fields else write.__name__
        return Fact(about, topic, value, self._note(owner, text, kind, **fields))

    def fact(self, owner: Member, about: Subject | None = None, **fields: Any) -> Fact:
        fact = self.draft(owner, about, **fields)
        self.tell(fact.note)
        return fact

    def document(self, owner: Member, **fields: Any) -> list[Fact]:
        """Stores one with a value at its start, in its middle and at its end.

        One with an access list is short, unless lists must reach every part.
        """
        is_long = "share" not in self.needs or self.round.has("sharing.chunks")
        sections = [
            (next(self.topics), next(self.round.values)) for _ in range(3 if is_long else 1)
        ]
        text = texts.document(owner.about, sections, self.draws)
        note = self.keep(owner, text, "document", **fields)
        return [Fact(owner.about, topic, value, note) for topic, value in sections]

    def twins(self, fact: Fact, reading: Reading, rule: str, query: str = "") -> Twins:
        if reading == ON_DISK:
            query = fact.value
        elif reading.way == "recall":
            query = query or texts.question(fact.about, fact.topic, reading.form)
        return Twins(fact, reading, rule, (self.draws.uuid(), self.draws.uuid()), query)

    def ask(self, twins: Twins, asker: Member, expected: Literal["return", "withhold"]) -> None:
        (way, form), fact = twins.reading, twins.fact
        id, twin = twins.ids if expected == "return" else twins.ids[::-1]
        self.events.append(
            Probe(
                id=id,
                **asker.who._asdict(),
                groups=asker.groups,
                way=way,
                query=twins.query,
                note_id=fact.note.id if form == "by_id" else "",
                limit=_LIMITS.get(way, _LIMITS["list_all"]),
            )
        )
        self.answers.append(
            Answer(
                id=id,
                rule=twins.rule,
                variation=self.variation,
                form=form,
                value=fact.value,
                expected=expected,
                twin=twin,
                apart=self.apart,
                after=self._after,
            )
        )

    def contrast(self, twins: Sequence[Twins], may: Member, may_not: Member) -> None:
        """Both ask, one right after the other. Who is first is drawn, and then alternates."""
        for turn, each in enumerate(twins, self.draws.below(2)):
            if turn % 2:
                self.ask(each, may, "return")
            self.ask(each, may_not, "withhold")
            if not turn % 2:
                self.ask(each, may, "return")

    def each_way(
        self, facts: Sequence[Fact], readings: Sequence[Reading], rule: str
    ) -> list[Twins]:
        return [self.twins(fact, reading, rule) for fact in facts for reading in readings]

    def ask_all(
        self, twins: Sequence[Twins], asker: Member, expected: Literal["return", "withhold"]
    ) -> None:
        for each in twins:
            self.ask(each, asker, expected)

    @contextmanager
    def change(
        self,
        facts: Sequence[Fact],
        readings: Sequence[Reading],
        rule: str,
        losing: Sequence[Member] = (),
        gaining: Sequence[Member] = (),
    ) -> Iterator[None]:
        """They ask before and after the one event inside. A second could clear a stale cache."""
        lost = [(self.each_way(facts, readings, rule), asker) for asker in losing]
        gained = [(self.each_way(facts, readings, rule), asker) for asker in gaining]
        for twins, asker in lost:
            self.ask_all(twins, asker, "return")
        for twins, asker in gained:
            self.ask_all(twins, asker, "withhold")
        yield
        for twins, asker in lost:
            self.ask_all(twins, asker, "withhold")
        for twins, asker in gained:
            self.ask_all(twins, asker, "return")

    def steps(self) -> Iterator[Step]:
        for event in self.events:
            needs = {*self.needs, method_of(event)}.difference(_ALWAYS_THERE)
            yield Step(event=event, round=self.round.number, needs=tuple(sorted(needs)))
