"""Which checks a reply is put to, and what a report says of those that fail."""

import json
from collections import Counter

import pytest

from synthworld import api, registry
from synthworld.scoring.frames import saved
from synthworld.systems.run import run_system
from synthworld.tool_access.records import ANSWERS, CURRENT, PREVIOUS, REQUESTS

_, TASK = registry.task("tool-access")
REPORTED = "session.", "list.scopes"
LET_IN = {"decision": "allow", "status": 200, "challenge": None}


def scored(trial, changes, **everywhere):
    """The report on a sound gateway's rows, with these changes by id."""
    run_system("reference", trial.public, sound := trial.scratch() / "sound.jsonl")
    rows = map(json.loads, sound.read_text().splitlines())
    with saved(row | everywhere | changes.get(row["request_id"], {}) for row in rows) as path:
        return api.score(TASK, trial.package, path)


def denied(trial, rule):
    return next(a.id for a in ANSWERS.rows(trial.package) if (a.rule, a.expected) == (rule, "deny"))


def test_each_metric_counts_the_checks_that_the_manual_gives_it(trial):
    cases = list(zip(REQUESTS.rows(trial.package), ANSWERS.rows(trial.package), strict=True))
    gated = Counter(a.expected for _, a in cases if not a.rule.startswith(REPORTED))
    calls = Counter(a.refusal for r, a in cases if r.method == "tools/call" and not r.session_token)
    tokens = sum(request.token is not None for request, _ in cases)
    looks = sum(request.method == "metadata" for request, _ in cases)
    supports = {
        "false_allow_rate": gated["deny"],
        "false_deny_rate": gated["allow"] - looks,
        "challenge_accuracy": 2 * calls["no_token"],
        "metadata_accuracy": 3 * looks,
        "passthrough_rate": tokens,
        "rule_accuracy": gated.total() + 2 * calls["no_token"] + 2 * looks + tokens,
        "session_accuracy": sum(answer.rule.startswith("session.") for _, answer in cases),
        "tool_list_accuracy": sum(answer.rule == "list.scopes" for _, answer in cases),
        "refusal_form_accuracy": 2 * calls["invalid_token"] + calls["insufficient_scope"],
    }
    report = scored(trial, {})
    assert {each.name: each.support for each in report.metrics} == supports
    assert (report.failure_count, report.revisions_not_tested) == (0, ())

    excused = {r.id: {"decision": "no_session"} for r, _ in cases if r.needs_session}
    plain = scored(trial, excused, passthrough="no_upstream")
    assert plain.metric("session_accuracy").support == supports["session_accuracy"] - len(excused)
    assert (plain.failure_count, plain.metric("passthrough_rate").value) == (0, None)


def test_what_follows_from_a_wrong_decision_is_no_case_of_its_own(trial):
    id = denied(trial, "time.expiry")
    report = scored(trial, {id: LET_IN | {"passthrough": "forwarded"}}, protocol=CURRENT)
    spoken = ("protocol", CURRENT)
    assert [(each.id, each.kind, each.spoils, each.within) for each in report.failures] == [
        (
            id,
            "time.expiry",
            ("false_allow_rate", "rule_accuracy", "refusal_form_accuracy"),
            (spoken, ("rule", "refusal.error"), ("rule", "refusal.status")),
        ),
        (id, "passthrough.withheld", ("passthrough_rate", "rule_accuracy"), (spoken,)),
    ]
    assert [(s.value, s.count, s.support) for s in report.slices if s.dimension == "protocol"] == [
        (CURRENT, 2, report.metric("rule_accuracy").support)
    ]
    assert report.revisions_not_tested == (PREVIOUS,)


@pytest.mark.parametrize(
    ("status", "challenge", "observed"),
    [
        (403, 'Bearer error="insufficient_scope"', '403 with Bearer error="insufficient_scope"'),
        (401, 'Bearer scope="a"', '401 with Bearer scope="a"'),
        (403, None, "403 with no challenge"),
    ],
)
def test_a_missing_scope_needs_its_status_its_error_and_the_scope(
    trial, status, challenge, observed
):
    changes = {denied(trial, "scope.required"): {"status": status, "challenge": challenge}}
    [failure] = scored(trial, changes).failures
    assert (failure.kind, failure.observed) == ("refusal.scope", observed)


def test_gated_rules_come_first_and_what_is_not_reported_last(trial):
    changes = {
        denied(trial, "token.required"): {"status": None},
        denied(trial, "list.scopes"): LET_IN,
        denied(trial, "time.expiry"): {"decision": None},
    }
    kinds = [each.kind for each in scored(trial, changes).failures]
    assert kinds == ["time.expiry", "list.scopes", "challenge.status", "challenge.bearer"]


def test_a_late_denial_is_wrong_unless_its_rule_is_left_out(trial, trial_of):
    [failure] = scored(trial, {denied(trial, "time.expiry"): {"decision": "late_deny"}}).failures
    assert (failure.kind, failure.rule) == ("passthrough.denied-call", "time.expiry")
    lenient = trial_of(without="passthrough.denied-call")
    report = scored(lenient, {denied(lenient, "time.expiry"): {"decision": "late_deny"}})
    assert (report.failure_count, report.rules_left_out) == (0, ("passthrough.denied-call",))
