"""The optional groups of rules: their truth, their twins and their faults."""

import json
import random
from collections import Counter

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from synthworld_assets.exports.arrow import to_arrow, to_records

from synthworld import api
from synthworld.agentic.faults import faults_of
from synthworld.agentic.faults.running import wrong_decisions
from synthworld.agentic.files.loading import load_benchmark
from synthworld.agentic.records import Event
from synthworld.agentic.truth.explanation import explain, stories
from synthworld.agentic.truth.groups import GROUPS
from synthworld.agentic.truth.rules import DEFAULT_RULES
from synthworld.core.errors import SynthWorldError
from synthworld.core.rules import AND
from tests.agentic.grouped_worlds import RandomGroupedWorld
from tests.agentic.lacking import errors_of, lacking
from tests.agentic.test_oracle import assert_agreement
from tests.agentic.worlds import Story, generated, plain

PHRASES = {
    "amount_exceeded": "allows at most",
    "budget_exceeded": "has a budget of",
    "uses_exhausted": "limits its uses",
    "approval_missing": "requires an approval",
    "approval_mismatch": "request that differs",
    "approval_expired": "expired at",
    "approval_used": "was used by another action",
    "approver_not_entitled": "was given by",
}
GROUP_RULES = {rule for group in GROUPS.values() for rule in group}


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """Large enough to use every recipe, and too small for the longest chains and lists."""
    request = api.Request(5, "adversarial", 900, settings={"with": list(GROUPS)})
    return api.build("agentic", tmp_path_factory.mktemp("groups") / "world", request)


@pytest.fixture(scope="module")
def benchmark(package):
    return load_benchmark(package)


@settings(max_examples=25)
@given(st.integers())
def test_replay_agrees_with_the_oracle_on_random_worlds(seed):
    assert_agreement(RandomGroupedWorld(random.Random(seed)).build())


def test_random_worlds_reach_every_new_reason():
    worlds = (RandomGroupedWorld(random.Random(seed)).build() for seed in range(25))
    truths = [truth for world in worlds for truth in world.evaluator.authority_truth]
    seen = Counter(reason for truth in truths for reason in truth.failure_reasons_at_action)
    assert seen.keys() >= PHRASES.keys()
    assert sum(truth.decision_at_action == "allow" for truth in truths) > 100


@pytest.mark.slow
def test_and_on_every_recipe(benchmark):
    assert_agreement(benchmark)


def test_twins_differ_in_verdict_for_one_reason(benchmark):
    truths = {truth.action_event_id: truth for truth in benchmark.evaluator.authority_truth}
    for _, truth, case in benchmark.evaluator:
        reasons = truth.failure_reasons_at_action + truths[case.twin_id].failure_reasons_at_action
        assert len(reasons) == 1, case.rule
    assert set(benchmark.public.scenario.rules_tested) >= GROUP_RULES


def test_a_missing_rule_allows_the_denied_twins_of_that_rule(benchmark):
    errors = errors_of(benchmark, **{rule: lacking([rule]) for rule in GROUP_RULES})
    for _, truth, case in benchmark.evaluator:
        filed = GROUP_RULES.intersection(case.rule.split(AND))
        if truth.decision_at_action == "deny":
            key = truth.action_event_id, False
            allowing = {rule for rule, wrong in errors.items() if key in wrong}
            bases = {"approval.required", "patterns.prefix", "presented.delegation"}
            assert filed <= allowing <= filed | bases, case.rule


def test_a_fault_of_another_rule_still_keeps_a_budget(tmp_path):
    request = api.Request(5, "adversarial", 400, settings={"with": "limits"})
    world = load_benchmark(api.build("agentic", tmp_path / "world", request))
    overspent = {
        (truth.action_event_id, False)
        for truth in world.evaluator.authority_truth
        if truth.failure_reasons_at_action == ("budget_exceeded",)
    }
    faults, names = faults_of(world.public), ("needs_no_delegation", "checks_scopes_separately")
    errors = errors_of(world, **{name: faults[name].system for name in names})
    assert overspent and all(overspent.isdisjoint(errors[name]) for name in names)


def test_every_attempt_of_a_presented_world_names_its_delegation(benchmark):
    for event, truth in zip(
        benchmark.public.actions(), benchmark.evaluator.authority_truth, strict=True
    ):
        named = event.attempt.presented_delegation_id
        assert named and truth.delegation_chain_ids[-1:] in ((), (named,))


def test_a_default_world_has_none_of_the_new_keys():
    text = json.dumps(plain(generated("adversarial", 1, actions=200).public.events))
    keys = "presented_delegation_id", "path", "amount", "approval", "budget", "max_", "requires_"
    assert [key for key in keys if f'"{key}' in text.replace('"budget-', "")] == []


@pytest.mark.slow
@pytest.mark.parametrize("groups", [*GROUPS, ",".join(GROUPS)])
def test_every_fault_is_caught_and_no_shortcut_works(groups, tmp_path):
    request = api.Request(31, "adversarial", settings={"with": groups})
    assert not api.audit(
        api.build("agentic", tmp_path / "world", request).public.path.parent
    ).weaknesses


def test_the_faults_of_the_groups_make_no_error_in_a_default_world(benchmark):
    faults = faults_of(benchmark.public)
    own = type(faults)({name: f for name, f in faults.items() if f.rule not in DEFAULT_RULES})
    default = generated("adversarial", 1, actions=60)
    wrong = wrong_decisions(default, set(default.public.scenario.action_event_ids), own)
    assert not any(wrong.values())


def test_every_verdict_is_told_in_words(benchmark):
    told = stories(benchmark.public, benchmark.public.scenario.action_event_ids)
    for truth in benchmark.evaluator.authority_truth:
        story = told[truth.action_event_id]
        for reasons, lines in (
            (truth.failure_reasons_at_action, story.at_action),
            (truth.failure_reasons_at_audit, story.at_audit),
        ):
            text = " ".join(lines)
            assert text and ("covers the request" in text) == (not reasons)
            assert all(PHRASES.get(reason, "") in text for reason in reasons), text


def test_explain_shows_the_action_that_used_an_approval_up(package, benchmark):
    truth = next(
        t
        for t in benchmark.evaluator.authority_truth
        if t.failure_reasons_at_action == ("approval_used",)
    )
    text = "\n".join(explain(package, truth.action_event_id))
    assert all(
        part in text
        for part in (
            "was used by another action",
            "is given by",
            "only with approval",
            "is allowed under delegation",
        )
    )


def test_events_survive_parquet(benchmark):
    events = list(benchmark.public.events)
    assert list(to_records(Event, to_arrow(Event, events).to_pylist())) == events


def test_rows_without_the_new_columns_become_records(benchmark):
    [row] = to_arrow(Event, [next(benchmark.public.actions())]).to_pylist()
    del row["payload"]["attempt"]["presented_delegation_id"]
    [event] = to_records(Event, [row])
    assert event.attempt.presented_delegation_id is msgspec.UNSET


APPROVAL = {
    "id": "yes",
    "approver_principal_id": "ines",
    "logical_agent_id": "buyer",
    "originating_principal_id": "ines",
    "resource_id": "catalogue",
    "action": "read",
    "requested_scope": ["a"],
    "purpose": "p",
    "expires_at": "2040-01-01T00:00:00Z",
}


@pytest.mark.parametrize(
    ("approvals", "cause"),
    [
        ([{}, {}], "already in use"),
        ([{"approver_principal_id": "nobody"}], "unknown principal"),
        ([{"logical_agent_id": "nobody"}], "unknown principal, agent"),
        ([{"expires_at": "2020-01-01T00:00:00Z"}], "expired already"),
        ([{"amount": -1}], "amount"),
        ([{"path": "/a//b"}], "path"),
        ([{"path": "a/b"}], "path"),
    ],
)
def test_an_unsound_approval_makes_a_world_invalid(approvals, cause):
    story = Story()
    for after, fields in zip((7, 3), approvals, strict=False):
        story.insert(after, "approval_given", approval=APPROVAL | fields)
    with pytest.raises(SynthWorldError, match=cause):
        story.build()


def test_a_real_grant_may_not_drop_its_parents_prefixes():
    story = Story()
    story.grant("sourcing")["capability"]["path_prefixes"] = ["/a"]
    with pytest.raises(SynthWorldError, match="not attenuated"):
        story.build()
