"""A panel spares a fault most questions, and must find the errors that asking it all would."""

import pytest

from synthworld.agentic.faults import faults_of
from synthworld.agentic.faults.authorizer import Faults, always
from synthworld.agentic.faults.panel import DecisionKey, questions
from synthworld.agentic.faults.running import wrong_decisions
from synthworld.agentic.generate.asteria import asteria
from synthworld.agentic.truth.groups import GROUPS
from synthworld.agentic.truth.state import State
from tests.agentic.worlds import generated


def asked_everything(benchmark, ids, faults):
    state = State(benchmark.public.snapshot)
    systems = {name: fault.system(state) for name, fault in faults.items()}
    then, wrong = {}, {name: {} for name in faults}
    for event, who, now, at_audit, right in questions(benchmark, state, ids):
        for name, system in systems.items():
            if not at_audit:
                then[name, event.id] = system.allows(event, who, now)
                continue
            given = system.at_audit(event, who, now, then[name, event.id])
            for later in False, True:
                if given[later] != right[later]:
                    wrong[name][DecisionKey(event.id, later)] = "allow" if given[later] else "deny"
    return wrong


@pytest.mark.parametrize("step", [11, pytest.param(1, marks=pytest.mark.slow)])
def test_the_errors_are_those_of_asking_each_fault_everything(step):
    benchmark = generated("adversarial", 5, **{"with": list(GROUPS)})
    ids, faults = (
        set(benchmark.public.scenario.action_event_ids[::step]),
        faults_of(benchmark.public),
    )
    found = wrong_decisions(benchmark, ids, faults)
    assert found == asked_everything(benchmark, ids, faults)
    assert sum(map(bool, found.values())) > len(faults) / 2


def test_a_fault_decides_only_where_its_clause_disputes_the_reference():
    benchmark, faults, decided = asteria(), Faults(), []
    faults.add("lax", "tenant.isolation", "", in_one_tenant=always)
    faults["lax"].system.__getattribute__ = lambda self, name: (
        decided.append(name) or object.__getattribute__(self, name)
    )
    wrong_decisions(benchmark, set(benchmark.public.scenario.action_event_ids), faults)
    reasons = (truth.failure_reasons_at_action for truth in benchmark.evaluator.authority_truth)
    assert decided.count("act") == sum("tenant_mismatch" in each for each in reasons) > 0
