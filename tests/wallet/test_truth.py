"""The cases and their truth. SYNTHWORLD_TEST_SEEDS sets how many seeds are swept."""

import json
import os
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from joserfc import jwk
from joserfc import jws as jose
from msgspec import structs

from synthworld import api
from synthworld.core.errors import SynthWorldError
from synthworld.wallet.faults import verifiers, wallets
from synthworld.wallet.generate import request_recipes
from synthworld.wallet.generate.issuing import Hidden, Packing, stored
from synthworld.wallet.generate.rounds import PRESENTING
from synthworld.wallet.records import (
    PRESENTATIONS,
    SELECTIONS,
    VERDICTS,
    Issuer,
    Policy,
    Presentation,
)
from synthworld.wallet.truth.check import check, policy_of
from synthworld.wallet.truth.holder import Held
from synthworld.wallet.truth.processing import Jwt, Processing
from synthworld.wallet.truth.rules import BASIC, CHECKS, RULEBOOK, RULES
from synthworld.wallet.truth.verifier import Verifier
from synthworld.worlds.tokens import curves, jws

SEEDS = range(100, 100 + int(os.environ.get("SYNTHWORLD_TEST_SEEDS", "2")))


def assert_twins_differ_in_their_rule(package):
    for table in VERDICTS, SELECTIONS:
        answers = {each.id: each for each in table.rows(package)}
        for each in answers.values():
            assert answers[each.twin].expected != each.expected, each
            if each.rule in CHECKS:
                assert each.broken in ((), (each.rule,)), each
            elif each.broken:
                assert {*each.broken} & {*RULEBOOK.needs[each.rule]}, each


def test_every_rule_has_twins_and_a_flawed_case_breaks_only_its_own(trial):
    assert_twins_differ_in_their_rule(trial.package)
    tested = {each.rule for table in (VERDICTS, SELECTIONS) for each in table.rows(trial.package)}
    assert tested == RULES.keys()


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_a_fresh_seed_catches_every_fault_and_has_no_shortcut(trial_of, seed):
    package = trial_of(seed, size=None).package
    assert_twins_differ_in_their_rule(package)
    audit = api.audit(package)
    assert len(audit.faults) == len(verifiers.FAULTS) + len(wallets.FAULTS) >= 30
    assert [each.fault for each in audit.faults if not each.caught] == []
    assert audit.shortcuts and [each for each in audit.shortcuts if each.score > each.limit] == []


def test_no_verdict_rests_on_the_rules_that_are_left_out(trial_of):
    without = "status.*", "support.*", "binding.nonce", "issuer.signature", "claims.recursive"
    trial = trial_of(without=without)
    left_out = RULEBOOK.left_out(without)

    class Partial(verifiers.KnowsOnlyEs256, verifiers.NeedsKid, verifiers.AlwaysDemandsBinding):
        lacks = frozenset(left_out)
        processing = verifiers.FAULTS["stops_at_one_level"].system.processing

    assert trial.check(Partial).rules_left_out == left_out
    assert trial.check("reference").failure_count == 0


@pytest.mark.parametrize(
    ("rule", "cause"),
    [("time.expiry", "time.boundary"), (min(BASIC), "plain cases rest on"), ("time", "unknown")],
)
def test_a_rule_that_cannot_be_left_out_is_refused(trial_of, rule, cause):
    with pytest.raises(SynthWorldError, match=cause):
        trial_of(without=rule)


def test_leaving_a_rule_out_leaves_the_others_their_recipes():
    recipes = [*PRESENTING, *request_recipes.RECIPES]
    for rule in RULES:
        kept = RULES.keys() - RULEBOOK.with_dependents([rule])
        assert {each.rule for each in recipes if kept >= {each.rule, *each.uses}} == kept


def test_a_verifier_may_cache_status_lists_and_remember_nonces(trial):
    cases, lists = list(PRESENTATIONS.rows(trial.package)), {}
    assert len({each.nonce for each in cases}) == len(cases)
    for case in cases:
        assert all(
            lists.setdefault(uri, token) == token for uri, token in case.status_lists.items()
        )
    down = next(a.id for a in VERDICTS.rows(trial.package) if a.broken == ("status.available",))
    [[token]] = next(each for each in cases if each.id == down).vp_token.values()
    assert Held.read(token).claims["status"]["status_list"]["uri"] not in lists


def test_a_move_revokes_the_credential_with_the_old_address(trial):
    cases = {each.id: each for each in PRESENTATIONS.rows(trial.package)}
    [old] = (
        a for a in VERDICTS.rows(trial.package) if a.variation == "It was revoked after a move"
    )
    before, after = (
        Jwt.read(cases[id].vp_token["identity"][0].partition("~")[0]).claims
        for id in (old.id, old.twin)
    )
    assert before["iat"] < after["iat"] and before["address"] != after["address"]
    assert before["cnf"] == after["cnf"]


def test_truth_follows_the_bytes(trial, monkeypatch):
    answer = next(each for each in VERDICTS.rows(trial.package) if each.expected == "allow")
    case = next(each for each in PRESENTATIONS.rows(trial.package) if each.id == answer.id)
    late = structs.replace(case, now=case.now + 10**10)
    assert Verifier(policy_of(trial.package.public)).judge(late).broken
    monkeypatch.setattr(Verifier, "lacks", frozenset({"time.expiry"}))
    with pytest.raises(SynthWorldError, match="do not follow"):
        check(trial.package)


@pytest.mark.parametrize("algorithm", ["ES256", "EdDSA"])
@pytest.mark.filterwarnings("ignore:EdDSA is deprecated")
def test_a_seeded_key_always_signs_alike_and_joserfc_agrees(algorithm):
    one, other = (curves.SeededKey(bytes(range(32)), algorithm) for _ in range(2))
    token = jws.signed({"alg": algorithm}, {"sub": "Zoë"}, one)
    assert token == jws.signed({"alg": algorithm}, {"sub": "Zoë"}, other)
    read = jose.deserialize_compact(str(token), jwk.import_key(one.jwk), algorithms=[algorithm])
    assert json.loads(read.payload) == {"sub": "Zoë"}
    for each, is_valid in (token, True), (token.with_a_bit_flipped(), False):
        assert (
            curves.verifies(one.jwk, algorithm, each.content.encode(), each.signature) == is_valid
        )


@given(st.binary(max_size=300))
def test_a_stored_block_is_a_zlib_stream(data):
    assert zlib.decompress(stored(data)) == data


NAMES = st.text("ab.é", max_size=2)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | NAMES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
)


@given(st.dictionaries(NAMES, JSON, max_size=4), st.randoms(use_true_random=False))
def test_processing_undoes_any_hiding(claims, random):
    salts = map(str, range(10**6))

    def within(value):
        if isinstance(value, dict):
            return {name: hidden(each) for name, each in value.items()}
        return list(map(hidden, value)) if isinstance(value, list) else value

    def hidden(value):
        return Hidden(within(value), next(salts)) if random.random() < 0.6 else within(value)

    packing = Packing("sha-256")
    payload = packing.packed(within(claims))
    processed = Processing(payload, random.sample([*packing.disclosures], len(packing.disclosures)))
    assert (processed.claims, processed.broken) == (claims, [])


def test_our_verifier_accepts_the_examples_of_rfc_9901():
    """The file has the issuer's `key`, the `now`, `client_id` and `nonce` of key binding, and
    `examples`, each with a `name`, a `presentation` and its processed `payload`.
    """
    if not (path := os.environ.get("SYNTHWORLD_RFC_9901")):
        pytest.skip("SYNTHWORLD_RFC_9901 is not set")
    given = json.loads(Path(path).read_bytes())
    assert given["examples"]
    for example in given["examples"]:
        token, payload = example["presentation"], example["payload"]
        types = (payload["vct"],) if "vct" in payload else ()
        policy = Policy(
            issuers=(Issuer(issuer=payload["iss"], vct_values=types, keys=(given["key"],)),)
        )
        query = {"id": "a", "meta": {"vct_values": types}}
        query["require_cryptographic_holder_binding"] = not token.endswith("~")
        case = Presentation(
            id=example["name"],
            **{name: given[name] for name in ("now", "client_id", "nonce")},
            dcql_query={"credentials": [query]},
            vp_token={"a": [token]},
            status_lists={},
        )
        not_a_vc = () if types else ("type.header", "type.requested")
        assert verifiers.lacking(*not_a_vc)(policy).judge(case) == ((), {"a": payload}), case.id


def test_the_manual_lists_every_rule():
    page = (Path(__file__).parents[2] / "docs/wallet-rules.md").read_text(encoding="utf-8")
    rows = [f"| `{name}` | {r.text} | {r.demanded_by} | {r.clause} |" for name, r in RULES.items()]
    assert [row for row in rows if row not in page] == []
