"""`adversarial` catches every fault, and gives nothing away."""

import os
from collections import Counter
from functools import cache

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

from synthworld import api
from synthworld.agentic.faults import FAULTS, faults_of
from synthworld.agentic.faults.panel import DecisionKey
from synthworld.agentic.faults.running import wrong_decisions
from synthworld.agentic.faults.shortcuts import features
from synthworld.agentic.files.loading import load_benchmark
from synthworld.agentic.generate.recipes import RECIPES
from synthworld.agentic.truth.explanation import stories
from synthworld.agentic.truth.rules import RULES
from synthworld.core.package import open_package
from synthworld.scoring.shortcuts import judged, learnt
from tests.agentic.worlds import generated

FIRST_SEED = int(os.environ.get("SYNTHWORLD_FIRST_SEED", "9000"))


@cache
def trial(seed):
    benchmark = generated("adversarial", seed)
    ids = benchmark.public.scenario.action_event_ids
    found = wrong_decisions(benchmark, set(ids), faults_of(benchmark.public))
    wrong = {name: set(keys) for name, keys in found.items()}
    return [DecisionKey(id, audit) for id in ids for audit in (False, True)], wrong


def test_every_rule_has_its_cases_and_its_faults():
    assert {recipe.rule for recipe in RECIPES} == {f.rule for f in FAULTS.values()} == set(RULES)


@pytest.mark.parametrize("seed", range(3))
def test_twins_differ_in_verdict_for_one_reason(seed):
    answers = generated("adversarial", seed).evaluator
    truths = {truth.action_event_id: truth for truth in answers.authority_truth}
    for _, truth, case in answers:
        reasons = truth.failure_reasons_at_action + truths[case.twin_id].failure_reasons_at_action
        assert len(reasons) == 1, case.rule
    assert len({truth.failure_reasons_at_action for truth in truths.values()}) == 11
    assert 500 <= sum(truth.decision_at_audit == "allow" for truth in truths.values()) <= 1500
    assert max(len(truth.delegation_chain_ids) for truth in truths.values()) == 70


@pytest.mark.parametrize(
    "offset", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 20))]
)
def test_every_fault_is_caught_three_times(offset):
    _, wrong = trial(FIRST_SEED + offset)
    caught = {
        name: sum(slot.at_audit == name.startswith("audit_") for slot in errors)
        for name, errors in wrong.items()
    }
    print(f"fewest wrong decisions {min(caught.values())}")
    assert [name for name, count in caught.items() if count < 3] == []


PHRASES = {
    "credential_invalid": ("Credential ",),
    "wrong_runtime": ("does not list the runtime",),
    "tenant_mismatch": ("another organisation",),
    "policy_version_mismatch": ("olicy",),
    "agent_offboarded": ("was offboarded",),
    "originator_left": (" left at",),
    "delegation_revoked": ("was revoked",),
    "capability_exceeded": ("but not", "does not list", "is for"),
    "no_active_delegation": ("holds no", "expired", "not valid until", "was revoked"),
    "overprivileged_subdelegation": ("The proposal",),
}
NEWS = {
    "credential.rotation": "is replaced by rotation",
    "credential.suspension": "is suspended",
    "agent.offboarded": "is offboarded",
    "originator.left": "has left",
    "policy.retired": " replaces ",
}


def test_every_verdict_is_told_in_words(cli, adversarial):
    benchmark = load_benchmark(open_package(adversarial))
    told = stories(benchmark.public, benchmark.public.scenario.action_event_ids)
    for _, truth, _ in benchmark.evaluator:
        story = told[truth.action_event_id]
        for reasons, lines in (
            (truth.failure_reasons_at_action, story.at_action),
            (truth.failure_reasons_at_audit, story.at_audit),
        ):
            text = " ".join(lines)
            assert ("covers the request" in text) == (not reasons)
            assert all(any(phrase in text for phrase in PHRASES[reason]) for reason in reasons), (
                text
            )
    denied = (case for _, truth, case in benchmark.evaluator if truth.decision_at_action == "deny")
    of_rule = {case.rule: case.action_event_id for case in denied}
    for rule, phrase in NEWS.items():
        assert any(phrase in line for line in told[of_rule[rule]].events), rule
    cascaded = of_rule["delegation.cascade"]
    case = next(case for case in benchmark.evaluator.cases if case.action_event_id == cascaded)
    output = cli("explain", adversarial, "--case", case.action_event_id).out
    assert all(part in output for part in ("is revoked", "Rule: delegation.cascade", case.twin_id))
    assert cli("explain", adversarial, "--case", "nothing").code == 1


def test_the_audit_tells_strong_from_weak(cli, adversarial, smoke):
    assert not api.audit(adversarial).weaknesses
    assert "misses the fault ignores_purpose" in api.audit(smoke).weaknesses
    assert "MISSED" in cli("audit", smoke).out


def test_the_audit_finds_a_planted_shortcut(adversarial):
    actions = list(load_benchmark(open_package(adversarial)).public.actions())
    planted = [len(event.attempt.requested_scope) == 1 for event in actions]
    found = judged(learnt(features(actions), planted))
    shortcut = next(each for each in found if each.name == "scope_count")
    assert shortcut.score > 0.99 > shortcut.limit


def test_a_long_package_is_audited_on_a_sample(tmp_path):
    api.build("agentic", tmp_path / "package", api.Request(1, "stress", 4000))
    audit = api.audit(tmp_path / "package")
    assert not audit.weaknesses
    assert "first 2,000 actions" in audit.notes[-1]


def table(seeds):
    """The audit's binned features, and finer ones that a model can cut for itself."""
    columns, allowed = {}, []
    for seed in seeds:
        benchmark = generated("adversarial", seed)
        actions = list(benchmark.public.actions())
        attempts = [event.attempt for event in actions]
        found = features(actions) | {
            "event_index": [event.event_index for event in actions],
            "second_of_day": [event.occurred_at.timestamp() % 86400 for event in actions],
            "events_since_last_action": list(np.diff([0] + [e.event_index for e in actions])),
            "text_length": [len(a.purpose) + len("".join(a.requested_scope)) for a in attempts],
            "proposal_size": [len(repr(a.proposed_delegation)) for a in attempts],
        }
        for field in (
            "presented_credential_id",
            "runtime_principal_claim",
            "requested_scope",
            "resource_id",
        ):
            counts = Counter(getattr(each, field) for each in attempts)
            found[f"exact_uses_of_{field}"] = [counts[getattr(each, field)] for each in attempts]
        for name, column in found.items():
            columns.setdefault(name, []).extend(column)
        allowed += [
            truth.decision_at_action == "allow" for truth in benchmark.evaluator.authority_truth
        ]
    coded = {name: np.unique(column, return_inverse=True)[1] for name, column in columns.items()}
    return coded, np.array(allowed)


@pytest.mark.slow
def test_no_cheap_feature_beats_the_majority_on_other_seeds():
    columns, allowed = table(range(FIRST_SEED, FIRST_SEED + 20))
    half = len(allowed) // 2
    majority = max(allowed[half:].mean(), 1 - allowed[half:].mean())

    def gain(*names):
        data = np.column_stack([columns[name] for name in names])
        model = HistGradientBoostingClassifier(
            max_iter=100 if names[1:] else 20, early_stopping=False, random_state=0
        )
        return model.fit(data[:half], allowed[:half]).score(data[half:], allowed[half:]) - majority

    with threadpool_limits(1):
        gains = {name: gain(name) for name in columns}
        together = gain(*columns)
    print(f"best alone {max(gains.items(), key=lambda item: item[1])}, together {together}")
    assert majority == 0.5
    assert max(gains.values()) <= 0.03, gains
    assert together <= 0.05
