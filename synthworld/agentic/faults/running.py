"""Running the faulty authorizers, and auditing a package with them."""

from collections.abc import Container, Iterable
from itertools import groupby, islice

from synthworld.agentic.faults import FAULTS, faults_of
from synthworld.agentic.faults.authorizer import Faults, Faulty
from synthworld.agentic.faults.panel import DecisionKey, Errors, Panel, questions
from synthworld.agentic.faults.shortcuts import features
from synthworld.agentic.files.loading import load_benchmark
from synthworld.agentic.truth.state import State
from synthworld.agentic.world import Benchmark
from synthworld.core.package import Package
from synthworld.core.report import Audit
from synthworld.scoring.faults import Fault
from synthworld.scoring.shortcuts import learnt

FAULT_SAMPLE = 2000
"""Faults are tried on this many first actions."""
SHORTCUT_SAMPLE = 50_000


def wrong_decisions(
    benchmark: Benchmark,
    action_ids: Container[str],
    faults: Faults = FAULTS,
    spared_the_audit: Iterable[str] = (),
) -> dict[str, Errors]:
    """By fault, among these actions, from one replay."""
    state = State(benchmark.public.snapshot)
    panel = Panel(state, faults)
    for at_audit, asked in groupby(questions(benchmark, state, action_ids), lambda q: q.at_audit):
        if at_audit:
            panel.dismiss(spared_the_audit)
        for question in asked:
            panel.ask(question)
    return panel.wrong


def _keys(action_id: str) -> tuple[DecisionKey, DecisionKey]:
    return DecisionKey(action_id, False), DecisionKey(action_id, True)


def audit(package: Package) -> Audit:
    benchmark = load_benchmark(package)
    actions = list(islice(benchmark.public.actions(), SHORTCUT_SAMPLE))
    answers = list(islice(benchmark.evaluator, SHORTCUT_SAMPLE))
    notes = ["Wrong answers are action-time decisions, or audit-time ones for an audit_ fault."]
    faults = faults_of(benchmark.public)
    if moot := [
        n for n, each in faults.items() if not each.system.can_err(benchmark.public.snapshot)
    ]:
        notes.append(f"Among these organisations and resources, {', '.join(moot)} cannot err.")
        faults = Faults({name: each for name, each in faults.items() if name not in moot})
    if len(actions) > FAULT_SAMPLE:
        notes.append(
            f"Faults were tried on the first {FAULT_SAMPLE:,} actions, and shortcuts on the first "
            f"{len(actions):,}."
        )
    true = {}
    for _, truth, _ in answers[:FAULT_SAMPLE]:
        then, later = _keys(truth.action_event_id)
        true[then], true[later] = truth.decision_at_action, truth.decision_at_audit
    audit_faults = {name for name in faults if name.startswith("audit_")}
    spared = [
        name
        for name, each in faults.items()
        if name not in audit_faults and each.system.at_audit is Faulty.at_audit
    ]
    wrong = wrong_decisions(benchmark, {key.action_id for key in true}, faults, spared)

    def counted(fault: Fault[type[Faulty]], keys: object) -> Errors:
        at_audit = fault.name in audit_faults
        return {key: given for key, given in wrong[fault.name].items() if key.at_audit == at_audit}

    allowed = [truth.decision_at_action == "allow" for _, truth, _ in answers]
    twins = [max(case.action_event_id, case.twin_id or "") for _, _, case in answers]
    guesses = learnt(features(actions), allowed, twins)
    return faults.audit("agentic", true, counted, guesses, *notes)
