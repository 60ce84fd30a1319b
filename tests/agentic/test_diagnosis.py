"""What is said of the errors of a faulty authorizer."""

import json
import os
import random
import re
from collections import Counter
from fnmatch import fnmatchcase
from functools import cache

import pytest

from synthworld import api
from synthworld.agentic.faults import faults_of
from synthworld.agentic.faults.authorizer import Faults
from synthworld.agentic.faults.diagnosis import _Trial, diagnose_decisions
from synthworld.agentic.faults.panel import DecisionKey
from synthworld.agentic.files.loading import load_benchmark
from synthworld.agentic.truth.rules import RULES
from synthworld.core.package import open_package
from synthworld.core.report import Pattern, Suspect
from tests.agentic.lacking import ABSENCES, Lacking, errors_of, lacking
from tests.agentic.unseen import UNSEEN
from tests.agentic.worlds import generated, rows, write_rows

SEED = int(os.environ.get("SYNTHWORLD_FIRST_SEED", "9000"))


@cache
def world():
    return generated("adversarial", SEED)


def errors(system):
    return set(errors_of(world(), system=system)["system"])


def diagnosis(wrong, audits=True):
    """The suspects and the patterns of a system that gets these decisions wrong."""

    def given(id, at_audit, true):
        return {"allow": "deny", "deny": "allow"}[true] if (id, at_audit) in wrong else true

    decisions = (
        (
            given(truth.action_event_id, False, truth.decision_at_action),
            given(truth.action_event_id, True, truth.decision_at_audit) if audits else None,
        )
        for truth in world().evaluator.authority_truth
    )
    found = diagnose_decisions(world(), decisions) or []
    return [[each for each in found if isinstance(each, kind)] for kind in (Suspect, Pattern)]


def stray_rules(suspects, patterns, touched):
    """The rules that a diagnosis points to, and the bug does not touch."""
    told = " ".join(each.description for each in patterns)
    rules = {each.rule for each in suspects} | (set(re.findall(r"\w+\.\w+", told)) & RULES.keys())
    return {rule for rule in rules if not any(fnmatchcase(rule, each) for each in touched)}


@pytest.fixture
def made(monkeypatch):
    """The errors of each catalogued fault. They are found once, not for each diagnosis."""
    found, run = catalogued_errors(), _Trial.run
    monkeypatch.setattr(_Trial, "run", lambda self, world, _: found | run(self, world, Faults()))
    return found


@cache
def unseen_errors():
    return errors_of(world(), **{name: fault.system for name, fault in UNSEEN.items()})


@cache
def catalogued_errors():
    faults = faults_of(world().public)
    return errors_of(world(), **{name: fault.system for name, fault in faults.items()})


def noise(chance):
    ids = world().public.scenario.action_event_ids
    return {DecisionKey(id, chance.random() < 0.5) for id in chance.sample(ids, len(ids) // 25)}


def test_a_cache_is_described_and_not_taken_for_a_narrow_fault():
    wrong = errors(UNSEEN["cache_omits_arguments"].system)
    suspects, patterns = diagnosis(wrong)
    assert {each.fault for each in suspects} <= {"caches_allows", "cache_key_lacks_scope"}
    assert patterns[0].description.startswith("Wrongly allowed at the action, where the system")
    assert patterns[0].wrong > 0.9 * len(wrong)


def test_a_fault_with_another_limit_is_named_only_as_its_kind():
    suspects, patterns = diagnosis(errors(UNSEEN["forgets_revocations_after_minutes"].system))
    assert all(each.rule == "delegation.revocation" and each.kind_only for each in suspects)
    assert re.search(r"the delegation was revoked [\d.]+ minutes to", patterns[0].description)


def test_depth_is_described_with_the_nearest_right_case():
    suspects, patterns = diagnosis(errors(UNSEEN["chains_of_2"].system), audits=False)
    assert all(each.rule == "delegation.chain" and each.kind_only for each in suspects)
    assert patterns[0].wrong == patterns[0].support
    assert re.search(r"length of the chain is 3 to \d+ \(right at 2\)", patterns[0].description)


def test_each_missing_rule_is_named_for_its_own_errors():
    missing = {"capability.purpose", "policy.match", "originator.left", "credential.rotation"}
    suspects, _ = diagnosis(errors(lacking(missing)))
    assert {each.rule for each in suspects} == missing
    assert sum(each.explained for each in suspects) <= suspects[0].errors


@pytest.mark.slow
@pytest.mark.parametrize("audits", [True, False])
def test_no_unseen_bug_is_blamed_on_a_rule_that_it_does_not_touch(made, audits):
    found = {name: diagnosis(wrong, audits) for name, wrong in unseen_errors().items() if wrong}
    stray = {name: stray_rules(*found[name], UNSEEN[name].rule.split()) for name in found}
    told = sum(any(each) for each in found.values())
    print(f"of {len(UNSEEN)} unseen bugs, {len(found)} caught and {told} named or described")
    assert {name: rules for name, rules in stray.items() if rules} == {}
    assert told >= 0.8 * len(found)


@pytest.mark.slow
@pytest.mark.parametrize("audits", [True, False])
def test_a_system_that_lacks_several_rules_is_blamed_for_no_other(made, audits):
    chance, tested = random.Random(SEED), {each.rule for each in faults_of(world().public).values()}
    optional = sorted(tested & (ABSENCES.keys() | Lacking.SHARED) - {"delegation.required"})
    named = lacked = 0
    for _ in range(15):
        missing = chance.sample(optional, chance.randint(2, 12))
        suspects, patterns = diagnosis(errors(lacking(missing)), audits)
        assert not stray_rules(suspects, patterns, missing), (missing, suspects)
        named, lacked = named + len({each.rule for each in suspects}), lacked + len(missing)
    print(f"named {named} of {lacked} missing rules")
    assert named >= 0.6 * lacked


@pytest.mark.slow
def test_every_single_fault_is_named_first(made):
    """Or beside the first, where two make the very same errors in this world."""
    alike = []
    for name, wrong in made.items():
        (suspect,), patterns = diagnosis(wrong)
        assert (suspect.explained, suspect.kind_only, patterns) == (len(wrong), False, []), name
        if suspect.fault != name:
            assert made[suspect.fault] == wrong and name in suspect.caveat
            alike.append((suspect.fault, name))
    print(f"{len(made) - len(alike)} of {len(made)} named first; alike are {alike}")


def names(wrong):
    return {each.fault for each in diagnosis(wrong)[0]}


@pytest.mark.slow
def test_a_fault_is_named_among_noise_and_noise_alone_says_nothing(made):
    chance = random.Random(1)
    tried = chance.sample(sorted(made), 60)
    missed = [name for name in tried if name not in names(made[name].keys() ^ noise(chance))]
    print(f"named among noise {len(tried) - len(missed)} of {len(tried)}; not {missed}")
    assert len(missed) <= 0.1 * len(tried)
    assert all(diagnosis(noise(chance)) == [[], []] for _ in range(20))


@pytest.mark.slow
def test_one_of_two_simultaneous_faults_is_named(made):
    """Each pair is one authorizer with both faults, so they can mask each other."""
    chance, faults, both = random.Random(2), faults_of(world().public), {}
    for _ in range(40):
        pair = chance.sample(sorted(faults), 2)
        bases = sorted((faults[name].system for name in pair), key=lambda each: -len(each.mro()))
        both[" ".join(pair)] = type("Both", tuple(bases), {})
    named = [names(wrong) & {*pair.split()} for pair, wrong in errors_of(world(), **both).items()]
    print(f"pairs by how many were named: {Counter(map(len, named))}")
    assert sum(map(bool, named)) >= 0.9 * len(named)


def test_the_command_line_names_a_fault(cli, adversarial, tmp_path):
    actions = load_benchmark(open_package(adversarial)).public.actions()
    proposing = {event.id for event in actions if event.attempt.proposed_delegation}
    trace = [
        {
            "event_id": row["event_id"],
            "decision": "deny" if row["event_id"] in proposing else row["decision"],
        }
        for row in rows(adversarial.parent / "reference.jsonl")
    ]
    arguments = "--benchmark-root", adversarial, "--predictions", write_rows(tmp_path / "t", trace)
    summary = cli("evaluate", "agentic", *arguments, "--summary").out
    assert "Likeliest fault: denies_proposals" in summary
    (best,) = json.loads(cli("explain", *arguments, "--json").out)["suspects"]
    assert (best["fault"], best["contradicted"]) == ("denies_proposals", 0)
    assert best["explained"] == best["errors"] == len(proposing & set(best["cases"]["decision"]))


def test_explain_says_when_nothing_is_wrong_or_nothing_fits(cli, smoke, tmp_path):
    perfect = smoke.parent / "reference.jsonl"
    assert "No decision is wrong" in cli("explain", smoke, "--predictions", perfect).out
    flipped = [
        row | {"decision": "deny" if row["decision"] == "allow" else "allow"}
        for row in rows(perfect)
    ]
    told = cli("explain", smoke, "--predictions", write_rows(tmp_path / "t", flipped)).out
    assert "No catalogued fault" in told


def test_a_long_package_is_diagnosed_where_its_errors_are(tmp_path):
    api.build("agentic", tmp_path / "package", api.Request(1, "stress", 4000))
    truths = rows(tmp_path / "package/evaluator/authority_truth.jsonl")
    trace = [
        {"event_id": t["action_event_id"], "decision": t["decision_at_action"]} for t in truths
    ]
    for row, truth in zip(trace[2000:], truths[2000:], strict=True):
        if truth["failure_reasons_at_action"] == ["originator_left"]:
            row["decision"] = "allow"
    trace_file = write_rows(tmp_path / "trace", trace)
    report = api.evaluate("agentic", trace_file, tmp_path / "package", diagnose=True)
    best = report.suspects[0]
    assert (best.fault, best.explained) == ("ignores_leavers", report.failure_count)
