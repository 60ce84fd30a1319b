"""What systems answer, and what the reports make of it."""

import json
import os

import pytest

from synthworld import api, registry
from synthworld.core.errors import SynthWorldError
from synthworld.scoring.frames import saved
from synthworld.wallet.faults import verifiers, wallets
from synthworld.wallet.records import REQUESTS, SELECTIONS, VERDICTS
from synthworld.wallet.truth.holder import Wallet, review
from synthworld.wallet.truth.verifier import Verifier

VERIFICATION, DISCLOSURE = registry.family("wallet").tasks


def scored(trial, tmp_path, change):
    """The report on the true rows, each after a change."""
    rows = [
        change({"id": each.id, "decision": each.expected, "claims": json.loads(each.claims)}, each)
        for each in VERDICTS.rows(trial.package)
    ]
    for row in rows:
        row["presentation_id"] = row.pop("id")
    path = tmp_path / "rows.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in reversed(rows)))
    return api.score(VERIFICATION, trial.package, path)


def values(report):
    return [metric.value for metric in report.metrics]


def changed(trial, changes):
    """The true rows of `verification`, with these changes by id."""
    return saved(
        {"presentation_id": each.id, "decision": each.expected, "claims": each.claims}
        | changes.get(each.id, {})
        for each in VERDICTS.rows(trial.package)
    )


def ids(trial, rule, expected):
    return [a.id for a in VERDICTS.rows(trial.package) if (a.rule, a.expected) == (rule, expected)]


def test_both_names_of_the_main_task_run_and_evaluate(trial, cli, tmp_path):
    path = tmp_path / "verdicts.jsonl"
    run = "run", "reference", "--task", "verification", "--public-package", trial.public
    assert cli(*run, "--output", path).code == 0
    for name in "wallet", "verification":
        done = cli("validate", name, "--public", trial.root, "--predictions", path)
        assert done.code == 0


def test_claims_may_be_objects_as_other_languages_write_them(trial, tmp_path):
    def change(row, answer):
        claims = json.loads(answer.claims, parse_int=float)
        decision = {"allow": "Accept", "deny": "reject"}[answer.expected]
        claims = {id: {"iss": "any", "cnf": {}} | each for id, each in claims.items()}
        return row | {"decision": decision, "claims": claims}

    assert values(scored(trial, tmp_path, change)) == [0, 0, 1]


def test_true_is_not_1_and_a_kept_sd_alg_spoils_one_rule(trial, tmp_path):
    def as_numbers(row, answer):
        return row | {"claims": answer.claims.replace("true", "1")}

    def with_sd_alg(row, answer):
        return row | {"claims": {id: c | {"_sd_alg": "sha-256"} for id, c in row["claims"].items()}}

    assert scored(trial, tmp_path, as_numbers).metric("claims_accuracy").value < 1
    assert {each.rule for each in scored(trial, tmp_path, with_sd_alg).failures} == {
        "claims.cleanup"
    }


def test_claims_that_are_no_object_are_refused(trial, tmp_path):
    with pytest.raises(SynthWorldError, match="must be an object"):
        scored(trial, tmp_path, lambda row, answer: row | {"claims": {"given_name": "Ada"}})


def test_a_verifier_may_give_only_decisions(trial):
    class Terse(Verifier):
        def verify(self, presentation):
            return not self.judge(presentation).broken

    report = trial.check(Terse)
    assert (report.failure_count, report.metric("claims_accuracy").reported) == (0, 0)


def test_a_crash_is_never_a_rejection(trial, tmp_path):
    class Crashing(Verifier):
        def verify(self, presentation):
            return {"decision": ["allow"][len(self.judge(presentation).broken)]}

    with pytest.raises(SynthWorldError, match="IndexError"):
        trial.run(Crashing)
    report = scored(trial, tmp_path, lambda row, a: row | {"decision": None} if a.broken else row)
    assert values(report) == [1, 0, 1]


def test_what_is_left_to_the_caller_counts_and_is_no_fault(trial):
    class Library(verifiers.lacking("time.issued", "binding.nonce")):
        def verify(self, presentation):
            return super().verify(presentation) | {"left_to_caller": "time.*"}

    report = trial.run(Library)
    kinds = {each.rule: each.kind for each in report.failures}
    assert kinds == {"time.issued": "left_to_caller", "binding.nonce": "binding.nonce"}
    assert report.metric("false_allow_rate").numerator == report.failure_count
    assert [each.fault for each in report.suspects] == ["ignores_binding_nonce"]
    assert report.suggestion.without == ("binding.nonce", "time.issued")


def test_each_wrong_verdict_says_what_was_due_and_what_was_given(trial):
    let_in = ids(trial, "time.expiry", "deny")[0]
    refused, misread = (ids(trial, rule, "allow")[0] for rule in ("time.expiry", "time.issued"))
    silent = ids(trial, "binding.nonce", "allow")[0]
    changes = {
        let_in: {"decision": "allow"},
        refused: {"decision": "deny", "left_to_caller": "time.*", "reason": "Too old."},
        misread: {"claims": {"other": {}}},
        silent: {"claims": None},
    }
    with changed(trial, changes) as path:
        report = api.score(VERIFICATION, trial.package, path)
    failures = {each.id: each for each in report.failures}
    assert {id: (e.kind, e.expected, e.observed, e.spoils) for id, e in failures.items()} == {
        let_in: ("time.expiry", "deny", "allow", ("false_allow_rate",)),
        refused: ("time.expiry", "allow", "deny", ("false_deny_rate", "claims_accuracy")),
        misread: ("time.issued", "the due claims", "other claims", ("claims_accuracy",)),
        silent: ("binding.nonce", "the due claims", None, ("claims_accuracy",)),
    }
    assert "Too old." in failures[refused].why and '{"other":{}}' in failures[misread].why


def test_a_verifier_without_claims_is_blamed_only_for_its_decisions(trial, tmp_path):
    id = ids(trial, "time.expiry", "deny")[0]

    def change(row, answer):
        return {"id": answer.id, "decision": "allow" if answer.id == id else answer.expected}

    assert [each.id for each in scored(trial, tmp_path, change).failures] == [id]


def test_only_rules_that_never_refuse_are_suggested_and_not_all_of_them(trial_of):
    trial = trial_of(without=["binding.nonce", "dcql.single"])

    def suggested(changes):
        with changed(trial, changes) as path:
            return VERIFICATION.suggest(trial.package, path)

    lacking = {id: {"decision": "allow"} for id in ids(trial, "time.issued", "deny")}
    others = {
        ids(trial, "time.expiry", "allow")[0]: {"claims": {"other": {}}},
        ids(trial, "time.numeric", "allow")[0]: {"decision": "deny"},
    }
    found = suggested(lacking | others)
    assert found.without == ("binding.nonce", "dcql.single", "time.issued")
    assert list(found.untested) == ["time.issued"]
    assert (found.errors, found.remaining) == (len(lacking) + 2, 2)
    assert suggested(others) is None
    assert suggested({a.id: {"decision": "allow"} for a in VERDICTS.rows(trial.package)}) is None
    with changed(trial, {}) as path:
        report = api.score(VERIFICATION, trial.package, path)
    assert report.rules_left_out == ("binding.nonce",)
    assert set(report.rules_tested) == {each.rule for each in VERDICTS.rows(trial.package)}


@pytest.mark.slow
def test_a_gate_can_name_rules(trial):
    gate = {"metric": "false_allow_rate", "max": 0}
    trial.check("signature-only", [gate | {"rules": ["issuer.signature", "issuer.key"]}])
    with pytest.raises(AssertionError, match="nonce"):
        trial.check("signature-only", [gate | {"rules": ["binding.nonce"]}])


def test_over_disclosure_is_counted_apart_from_failure(trial):
    assert values(trial.run(wallets.SendsEveryDisclosure)) == [0, 0, 1]
    allowed, denied, excess = values(trial.run(wallets.OmitsChildren))
    assert (allowed, excess) == (0, 0) and denied > 0


@pytest.mark.parametrize(
    ("vp_token", "rates"), [({}, [0, 1, 0]), ({"other": ["nonsense"]}, [1, 1, 1])]
)
def test_a_useless_answer_neither_satisfies_nor_declines(trial, vp_token, rates):
    rows = [{"request_id": id, "vp_token": vp_token} for id in REQUESTS.ids(trial.package.public)]
    with saved(rows) as path:
        assert values(api.score(DISCLOSURE, trial.package, path)) == rates


def test_any_matching_credential_and_option_answers_but_no_more(trial):
    requests = {each.id: each for each in REQUESTS.rows(trial.package)}
    asked = {each.variation: requests[each.id] for each in SELECTIONS.rows(trial.package)}

    request = asked["Two credentials match"]
    both = wallets.SendsEveryMatch().vp_token(request)["identity"]
    assert [review(request, {"identity": [each]}) for each in both] == [([], [])] * 2
    assert review(request, {"identity": [both[0] + "a.b.c"]}) == ([], [])
    assert review(request, {"identity": both}).excess
    assert review(request, {"identity": ["nonsense"]}).lacking
    assert review(request, {"other": both[:1]}).lacking

    class Greedy(Wallet):
        def chosen(self, query, answerable):
            return answerable

    request = asked["Two of three options are held"]
    every = Greedy().vp_token(request)
    assert [review(request, {id: every[id]}) for id in every] == [([], [])] * 2
    assert review(request, every).excess


def test_explain_gives_the_clause_of_a_case_of_either_task(trial, cli):
    for table in VERDICTS, SELECTIONS:
        answer = next(iter(table.rows(trial.package)))
        told = cli("explain", trial.root, "--case", answer.id).out
        assert answer.variation in told and "§" in told and answer.twin in told
        assert ("Claims:" in told) == (answer.expected == "allow")
    with pytest.raises(SynthWorldError, match="has no case"):
        VERIFICATION.explain(trial.package, "nothing")


ALL = int(os.environ.get("SYNTHWORLD_TEST_SEEDS", "2")) >= 20
FAULTS = [*verifiers.FAULTS.values(), *wallets.FAULTS.values()]


@pytest.fixture(scope="module")
def default_trial(trial_of):
    return trial_of(size=None)


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS[:: 1 if ALL else 15], ids=lambda fault: fault.name)
def test_the_diagnosis_names_a_fault(default_trial, fault):
    assert [each.fault for each in default_trial.run(fault.system).suspects] == [fault.name]
