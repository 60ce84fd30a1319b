"""Diagnosing a trace. One replay tries every fault, and notes each decision's circumstances."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from synthworld.agentic.answers import Binding, Case, Truth
from synthworld.agentic.faults import faults_of
from synthworld.agentic.faults.authorizer import Faults, Faulty
from synthworld.agentic.faults.running import FAULT_SAMPLE, DecisionKey, wrong_decisions
from synthworld.agentic.faults.traits import REASON, Circumstances, Values
from synthworld.agentic.files.loading import load_benchmark
from synthworld.agentic.records import Event
from synthworld.agentic.task.metrics import DECISIONS
from synthworld.agentic.task.trace import observations
from synthworld.agentic.truth.rules import rulebook
from synthworld.agentic.truth.state import State
from synthworld.agentic.world import Benchmark
from synthworld.core.package import Package
from synthworld.core.report import Finding
from synthworld.scoring.diagnosis.marked import Profile, Side
from synthworld.scoring.diagnosis.suspects import REFUTING
from synthworld.scoring.diagnosis.traits import RULE
from synthworld.scoring.faults import Fault

MAX_STRETCHES = 3
"""A long trace is diagnosed on this many stretches of `FAULT_SAMPLE` actions."""

Decisions = tuple[str | None, str | None]
"""At the action and at the audit."""


class _Action(NamedTuple):
    truth: Truth
    case: Case
    given: Decisions
    true: tuple[str, str]

    def is_wrong(self, at_audit: bool) -> bool:
        return self.given[at_audit] not in (None, self.true[at_audit])


def diagnose(package: Package, trace: Path) -> list[Finding] | None:
    benchmark = load_benchmark(package)
    rows = observations(package.public, trace, benchmark.public.scenario.action_event_ids)
    return diagnose_decisions(benchmark, ((row.decision, row.decision_at_audit) for row in rows))


def diagnose_decisions(benchmark: Benchmark, given: Iterable[Decisions]) -> list[Finding] | None:
    """`given` has a system's decisions in the order of the actions."""
    actions = {each.truth.action_event_id: each for each in _sample(benchmark, given)}
    if not actions:
        return None
    faults, trial = faults_of(benchmark.public), _Trial(actions)
    tried = Faults({name: trial.until_refuted(fault) for name, fault in faults.items()})
    witness: Any = partial(_Witness, trial=trial)
    tried["witness"] = Fault("witness", "", "", witness)
    wrong = wrong_decisions(benchmark, actions, tried)
    cases = (
        (DecisionKey(id, at_audit), action.given[at_audit], action.true[at_audit])
        for id, action in actions.items()
        for at_audit in (False, True)
    )
    unclear = _resting_on_a_broken_rule(actions.values())
    standing = Faults(
        (name, fault)
        for name, fault in faults.items()
        if name not in trial.refuted and fault.rule not in unclear
    )
    return standing.diagnose(cases, lambda fault, keys: wrong[fault.name], trial.profile, _wording)


def _resting_on_a_broken_rule(actions: Iterable[_Action]) -> set[str]:
    """Where most denials of a rule are allowed, those of a rule that needs it show nothing more."""
    balance: Counter[str | None] = Counter()
    for action in actions:
        if action.true[0] == "deny":
            balance[action.case.rule] += 1 if action.is_wrong(False) else -1
    broken = set(+balance) - {"delegation.required", "audit.current_state"}
    return {rule for rule, needs in rulebook().needs.items() if not broken.isdisjoint(needs)}


def _sample(benchmark: Benchmark, given: Iterable[Decisions]) -> Iterator[_Action]:
    """The first stretches that have an error. Each is whole, so its shares are the true ones."""
    answers = benchmark.evaluator
    actions = (
        _Action(truth, case, said, (truth.decision_at_action, truth.decision_at_audit))
        for truth, case, said in zip(answers.authority_truth, answers.cases, given, strict=True)
    )
    stretches = iter(lambda: list(islice(actions, FAULT_SAMPLE)), [])
    faulty = (s for s in stretches if any(a.is_wrong(False) or a.is_wrong(True) for a in s))
    for stretch in islice(faulty, MAX_STRETCHES):
        yield from stretch


def _wording(side: Side) -> str:
    when = "at the action" if side.field == DECISIONS[0] else "only at the audit"
    return f"Wrongly {'allowed' if side.true == 'deny' else 'denied'} {when}"


class _Trial:
    """What a replay finds out about some actions."""

    def __init__(self, actions: dict[str, _Action]) -> None:
        self.actions = actions
        self.refuted: set[str] = set()
        self.traits: dict[DecisionKey, Values] = {}

    def until_refuted(self, fault: Fault[Any]) -> Fault[Any]:
        return replace(fault, system=partial(_UntilRefuted, fault=fault, trial=self))

    def profile(self, key: DecisionKey) -> Profile:
        """A case's rule is sure to be the cause only of its denial at the action.

        An error at the audit is not described where the action was wrong already.
        """
        action = self.actions[key.action_id]
        truth, rule = action.truth, action.case.rule
        first_reasons = truth.failure_reasons_at_action
        reasons = truth.failure_reasons_at_audit if key.at_audit else first_reasons
        labels: Values = {REASON: " with ".join(reasons)} if reasons else {}
        if reasons and rule and not key.at_audit:
            labels[RULE] = rule
        is_echo = key.at_audit and action.is_wrong(False)
        traits = None if is_echo else labels | self.traits.get(key, {})
        group = key.at_audit, reasons, rule if reasons == first_reasons else None
        is_lucky = self.is_lucky(action, key.at_audit)
        return Profile(key.action_id, group, traits, DECISIONS[key.at_audit], is_lucky)

    def is_lucky(self, action: _Action, at_audit: bool) -> bool:
        twin = self.actions.get(action.case.twin_id or "")
        if twin is None or action.is_wrong(at_audit):
            return False
        moments = (False, True) if at_audit else (False,)
        return any(twin.is_wrong(m) and twin.given[m] == action.true[at_audit] for m in moments)


class _UntilRefuted:
    """A faulty authorizer that is asked no more once the system has clearly not made its errors."""

    def __init__(self, state: State, fault: Fault[type[Faulty]], trial: _Trial) -> None:
        self._authorizer, self._name, self._trial = fault.system(state), fault.name, trial
        self._misses_over_hits = 0

    def allows(self, event: Event, who: Binding, now: datetime) -> bool:
        if self._name in self._trial.refuted:
            return False
        allowed = self._authorizer.allows(event, who, now)
        self._note(self._trial.actions[event.id], False, allowed)
        return allowed

    def at_audit(self, event: Event, who: Binding, now: datetime, then: bool) -> tuple[bool, bool]:
        action = self._trial.actions[event.id]
        if self._name in self._trial.refuted:
            return action.true[0] == "allow", action.true[1] == "allow"
        answers = self._authorizer.at_audit(event, who, now, then)
        if answers[0] == (action.true[0] == "allow"):
            self._note(action, True, answers[1])
        return answers

    def _note(self, action: _Action, at_audit: bool, allowed: bool) -> None:
        errs = allowed != (action.true[at_audit] == "allow")
        if errs and action.given[at_audit] and not self._trial.is_lucky(action, at_audit):
            self._misses_over_hits += -1 if action.is_wrong(at_audit) else 1
            if self._misses_over_hits == REFUTING:
                self._trial.refuted.add(self._name)


class _Witness:
    """Stands among the faulty authorizers, to see each action in the state that they see."""

    def __init__(self, state: State, trial: _Trial) -> None:
        self._circumstances, self._trial = Circumstances(state), trial
        actions = trial.actions.values()
        self._sees_audit = any(a.is_wrong(True) and not a.is_wrong(False) for a in actions)

    def allows(self, event: Event, who: Binding, now: datetime) -> bool:
        action, read = self._trial.actions[event.id], self._circumstances
        wrong = "allow" if action.true[0] == "deny" else "deny"
        found = read.repeats(event, who, action.given[0], wrong) | read.of(event, who, now)
        self._trial.traits[DecisionKey(event.id, False)] = found
        return False

    def at_audit(self, event: Event, who: Binding, now: datetime, then: bool) -> tuple[bool, bool]:
        traits, read = self._trial.traits, self._circumstances
        earlier = traits[DecisionKey(event.id, False)]
        earlier |= read.traffic(earlier, event.occurred_at)
        if self._sees_audit:
            later = read.of(event, who, now)
            traits[DecisionKey(event.id, True)] = later | read.traffic(later, now)
        return then, then
