"""Diagnosing a trace. One replay tries every fault, and notes each decision's circumstances."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from synthworld.agentic.answers import Case, Truth
from synthworld.agentic.faults import faults_of
from synthworld.agentic.faults.authorizer import Faults
from synthworld.agentic.faults.panel import DecisionKey, Errors, Panel, Question, questions
from synthworld.agentic.faults.running import FAULT_SAMPLE
from synthworld.agentic.faults.traits import REASON, Circumstances, Values
from synthworld.agentic.files.loading import load_benchmark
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
    wrong = trial.run(benchmark, faults)
    cases = (
        (DecisionKey(id, at_audit), action.given[at_audit], action.true[at_audit])
        for id, action in actions.items()
        for at_audit in (False, True)
    )
    unclear = _resting_on_a_broken_rule(actions.values())
    standing = Faults({name: faults[name] for name in wrong if faults[name].rule not in unclear})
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
        self.traits: dict[DecisionKey, Values] = {}
        self._misses_over_hits: Counter[str] = Counter()

    def run(self, benchmark: Benchmark, faults: Faults) -> dict[str, Errors]:
        """The errors of each fault, but for those that the system has clearly not made."""
        state = State(benchmark.public.snapshot)
        panel, witness = Panel(state, faults), _Witness(state, self)
        for question in questions(benchmark, state, self.actions):
            witness.see(question)
            if erring := panel.ask(question):
                panel.dismiss(self._refuted(erring, question, panel.wrong))
        balance = self._misses_over_hits
        return {name: wrong for name, wrong in panel.wrong.items() if balance[name] < REFUTING}

    def _refuted(
        self, erring: list[str], question: Question, wrong: dict[str, Errors]
    ) -> list[str]:
        """Counts one decision for or against the faults that get it wrong."""
        id, at_audit = question.event.id, question.at_audit
        action, balance = self.actions[id], self._misses_over_hits
        if not action.given[at_audit] or self.is_lucky(action, at_audit):
            return []
        if at_audit:  # an error that a fault repeats from the action is counted once
            erring = [name for name in erring if DecisionKey(id, False) not in wrong[name]]
        balance.update(dict.fromkeys(erring, -1 if action.is_wrong(at_audit) else 1))
        return [name for name in erring if balance[name] == REFUTING]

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


class _Witness:
    """Notes the circumstances of each decision, in the state that the faults see."""

    def __init__(self, state: State, trial: _Trial) -> None:
        self._circumstances, self._trial = Circumstances(state), trial
        actions = trial.actions.values()
        self._sees_audit = any(a.is_wrong(True) and not a.is_wrong(False) for a in actions)

    def see(self, question: Question) -> None:
        event, who, now, at_audit, _ = question
        traits, read = self._trial.traits, self._circumstances
        key = DecisionKey(event.id, False)
        if not at_audit:
            action = self._trial.actions[event.id]
            wrong = "allow" if action.true[0] == "deny" else "deny"
            repeats = read.repeats(event, who, action.given[0], wrong)
            traits[key] = repeats | read.of(event, who, now)
            return
        traits[key] |= read.traffic(traits[key], event.occurred_at)
        if self._sees_audit:
            later = read.of(event, who, now)
            traits[DecisionKey(event.id, True)] = later | read.traffic(later, now)
