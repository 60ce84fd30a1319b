"""What systems answer, and what the reports make of it."""

import json
import os

import pytest

from synthworld import api, registry
from synthworld.core.errors import SynthWorldError
from synthworld.wallet.faults import verifiers, wallets
from synthworld.wallet.records import REQUESTS, SELECTIONS, VERDICTS
from synthworld.wallet.truth.holder import Wallet, review
from synthworld.wallet.truth.verifier import Verifier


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
    return api.score(registry.task("verification")[1], trial.package, path)


def values(report):
    return [metric.value for metric in report.metrics]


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


ALL = int(os.environ.get("SYNTHWORLD_TEST_SEEDS", "2")) >= 20
FAULTS = [*verifiers.FAULTS.values(), *wallets.FAULTS.values()]


@pytest.fixture(scope="module")
def default_trial(trial_of):
    return trial_of(size=None)


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS[:: 1 if ALL else 15], ids=lambda fault: fault.name)
def test_the_diagnosis_names_a_fault(default_trial, fault):
    assert [each.fault for each in default_trial.run(fault.system).suspects] == [fault.name]
