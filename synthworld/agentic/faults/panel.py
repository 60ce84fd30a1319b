"""Putting the decisions of one replay to many faulty authorizers.

A fault is the reference with a few clauses replaced. Wherever those clauses answer as the
reference's did, it takes the reference's path to the right decision. So the reference goes first,
and only a fault that disputes one of its answers has to decide the whole action.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from datetime import datetime
from itertools import starmap
from typing import Any, NamedTuple

from synthworld.agentic.answers import Binding
from synthworld.agentic.faults.authorizer import Faults, Faulty
from synthworld.agentic.records import ActionAttempted, AuditPerformed, Event
from synthworld.agentic.truth.state import State
from synthworld.agentic.world import Benchmark
from synthworld.core.progress import track

Clause = Callable[..., Any]
Calls = dict[str, tuple[list[tuple[Any, ...]], list[Any]]]
"""By clause, the arguments of each call, and its result."""

_METHODS = [name for name in dir(Faulty) if callable(getattr(Faulty, name)) and name[0] != "_"]
_WHOLE_DECISION = {"allows", "at_audit", "objections", "act", "decide"}
"""A fault that replaces one of these may remember what it is asked, so it is asked everything."""


class DecisionKey(NamedTuple):
    """One of an action's two decisions."""

    action_id: str
    at_audit: bool


Errors = dict[DecisionKey, str]
"""The wrong decisions of one system."""


class Question(NamedTuple):
    event: Event
    who: Binding
    now: datetime
    at_audit: bool
    right: tuple[bool, bool]
    """Whether the action must be allowed at its time, and at the audit."""


def questions(benchmark: Benchmark, state: State, action_ids: Container[str]) -> Iterator[Question]:
    """Replays into `state`, and stops at each of these actions, and again for each at the audit.

    Actions after the audit are left out.
    """
    answers, asked = iter(benchmark.evaluator), []
    for event in track(benchmark.public.timeline(), "Trying faults"):
        if type(event.payload) is AuditPerformed:
            break
        if not isinstance(event, Event) or type(event.payload) is not ActionAttempted:
            state.apply(event)
            continue
        who, truth, _ = next(answers)
        if event.id in action_ids:
            right = truth.decision_at_action == "allow", truth.decision_at_audit == "allow"
            asked.append(Question(event, who, event.occurred_at, False, right))
            yield asked[-1]
    for earlier in asked:
        yield earlier._replace(now=event.occurred_at, at_audit=True)


class Panel:
    """Faulty authorizers on one state. `wrong` has the errors that each has made."""

    def __init__(self, state: State, faults: Faults) -> None:
        self.wrong: dict[str, Errors] = {name: {} for name in faults}
        self._state = state
        self._members = {name: fault.system(state) for name, fault in faults.items()}
        self._always_asked: set[str] = set()
        self._replacements: dict[str, dict[str, Clause]] = defaultdict(dict)
        """By clause, and then by fault."""
        for name, member in self._members.items():
            if _WHOLE_DECISION.isdisjoint(clauses := _replaced(type(member))):
                for clause in clauses:
                    self._replacements[clause][name] = getattr(member, clause)
            else:
                self._always_asked.add(name)
        self._calls: Calls = {}
        self._reference = _recording(self._replacements, self._calls)(state)

    def dismiss(self, names: Iterable[str]) -> None:
        """Asks these faults no more."""
        for name in names:
            del self._members[name]
            self._always_asked.discard(name)
            for by_fault in self._replacements.values():
                by_fault.pop(name, None)

    def ask(self, question: Question) -> list[str]:
        """Notes the errors, and gives the faults that get this very decision wrong."""
        event, who, now, at_audit, right = question
        keys, erring = (DecisionKey(event.id, False), DecisionKey(event.id, True)), []
        for name in self._disputing(question):
            member, wrong = self._members[name], self.wrong[name]
            if at_audit:
                then = wrong.pop(keys[0], None)
                given = member.at_audit(event, who, now, then == "allow" if then else right[0])
            else:
                given = member.allows(event, who, now), right[1]
            if given != right:
                for key, allowed, true in zip(keys, given, right, strict=True):
                    if allowed != true:
                        wrong[key] = "allow" if allowed else "deny"
                if keys[at_audit] in wrong:
                    erring.append(name)
        return erring

    def _disputing(self, question: Question) -> Iterable[str]:
        """Each authorizer keeps its own spending, so an agent that spends concerns them all."""
        if question.who.logical_agent_id in self._state.spenders:
            return self._members
        self._calls.clear()
        self._reference.decide(question.event.attempt, question.who, question.now)
        return self._always_asked.union(
            name
            for clause, (arguments, results) in self._calls.items()
            for name, replacement in self._replacements[clause].items()
            if [*starmap(replacement, arguments)] != results
        )


def _replaced(system: type[Faulty]) -> list[str]:
    return [name for name in _METHODS if getattr(system, name) is not getattr(Faulty, name)]


def _recording(clauses: Iterable[str], calls: Calls) -> type[Faulty]:
    """The reference, which notes each call of these clauses."""

    def recorded(name: str) -> Clause:
        clause = getattr(Faulty, name)

        def call(self: Faulty, *arguments: Any) -> Any:
            result = clause(self, *arguments)
            if name in calls:
                calls[name][0].append(arguments)
                calls[name][1].append(result)
            else:
                calls[name] = [arguments], [result]
            return result

        return call

    return type("Recording", (Faulty,), {name: recorded(name) for name in clauses})
