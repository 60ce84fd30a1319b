import dataclasses
import gzip
import json
import sys

import msgspec
import pytest
from msgspec.structs import replace

from synthworld import api
from synthworld.agentic import build_agentic_benchmark, export_agentic_benchmark
from synthworld.agentic.adapters.facts import Ledger
from synthworld.agentic.files.loading import load_world
from synthworld.agentic.records import DelegationRevoked
from synthworld.authorization.adapters.casbin import CasbinAuthorizer
from synthworld.core.canonical import file_sha256
from synthworld.core.errors import SynthWorldError
from synthworld.engines.casbin import Casbin
from synthworld.engines.policy import PolicyFile
from synthworld.worlds.organisation.engine.decisions import Engine
from synthworld.worlds.organisation.world import read_world
from tests.support import program
from tests.systems.support import is_perfect, score, shipped

ENGINES = ["cedar", pytest.param("opa", marks=pytest.mark.slow)]
BEYOND_CASBIN = {"capability.single_grant", "delegation.selection"} | {
    f"proposal.{part}" for part in ("resources", "actions", "scopes", "tenant")
}


@pytest.fixture
def engine(request):
    if request.param == "opa":
        program("opa")
    return request.param


@pytest.mark.parametrize("engine", ENGINES, indirect=True)
def test_an_engine_gets_every_agent_decision_right(engine, twins):
    assert is_perfect(score(engine, twins))


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["cedar", "opa"], indirect=True)
def test_on_other_seeds_too(engine, tmp_path):
    for seed in range(2, 11):
        request = api.Request(seed=seed, tier="adversarial", size=400)
        assert is_perfect(score(engine, api.build("agentic", tmp_path / str(seed), request))), seed


def test_casbin_errs_only_on_what_it_cannot_express(twins):
    slices = score("casbin", twins).slices
    wrong = {each.value for each in slices if each.dimension == "rule" and each.count}
    assert wrong and {rule.partition("+")[0] for rule in wrong} <= BEYOND_CASBIN


@pytest.mark.parametrize("engine", [*ENGINES, "casbin"], indirect=True)
def test_an_engine_gets_every_cell_right(engine, cells):
    report = score(engine, cells)
    assert (report.failure_count, report.metric("final_decision_accuracy").value) == (0, 1)


def test_the_values_of_a_rule_are_only_text_to_casbin(cells):
    def with_odd_value(rule):
        odd = 'x") || 1 == 1 || ("', "', '\\"
        listing = [replace(each, values=(*each.values, *odd)) for each in rule.predicates]
        return replace(rule, predicates=tuple(listing))

    world = read_world(cells.public)
    rules = tuple(map(with_odd_value, world.state.abac_rules))
    odd = dataclasses.replace(world, state=replace(world.state, abac_rules=rules))
    engine = Casbin(PolicyFile.read(None, shipped("authorization.conf")))
    asked = [cell for cell in world.cells if cell.profile == "abac"]
    truth = list(map(Engine(world).allows, asked))
    assert list(map(CasbinAuthorizer(odd, engine).decide, asked)) == truth and not all(truth)


def test_a_class_and_a_program_can_answer_cells(cells):
    class Mine(Engine):
        def decide(self, cell):
            assert not self.world.cells
            return {"decision": self.allows(cell), "binding_status": self.binding(cell.subject_id)}

    report = score(Mine, cells)
    assert (report.failure_count, report.metric("binding_status_accuracy").value) == (0, 1)
    deny = """import json, sys
assert json.loads(input())["world"]["state"]["role_grants"]
for line in sys.stdin:
    print(json.dumps({"id": json.loads(line)["cell"]["cell_id"], "decision": False}), flush=True)"""
    report = score("command", cells, command=(sys.executable, "-c", deny))
    assert [report.metric(f"false_{kind}_rate").value for kind in ("allow", "deny")] == [0, 1]


@pytest.mark.parametrize("engine", [*ENGINES, "casbin"], indirect=True)
def test_ids_are_only_text_to_an_engine(engine, smoke, tmp_path):
    world = load_world(smoke.public)
    parts = world.snapshot, world.events, world.scenario
    text = msgspec.json.encode(parts).decode()
    grants = [e.payload.delegation for e in world.events if hasattr(e.payload, "delegation")]
    for record in *world.snapshot.principals, *world.snapshot.agents, *grants:
        text = text.replace(record.id, json.dumps(f'{record.id}/~0 %2F"::\\é\n#?')[1:-1])
    package = export_agentic_benchmark(tmp_path / "odd", build_agentic_benchmark(*json.loads(text)))
    assert is_perfect(score(engine, package))


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["cedar", "opa"], indirect=True)
def test_the_replay_vectors_of_synthworld_018(engine, interop, tmp_path):
    with gzip.open(interop / "agentic" / "replay-vectors.jsonl.gz") as file:
        vectors = [vector for vector in map(json.loads, file) if vector["authority_truth"]]
    assert len(vectors) == 81
    for vector in vectors:
        parts = (vector[name] for name in ("snapshot", "events", "scenario", "bindings"))
        benchmark = build_agentic_benchmark(*parts)
        report = score(engine, export_agentic_benchmark(tmp_path / vector["name"], benchmark))
        kinds = [event["payload"]["event_type"] for event in vector["events"]]
        unaudited = kinds[kinds.index("audit_performed") :].count("action_attempted")
        reported = unaudited < kinds.count("action_attempted")
        assert report.failure_count == (unaudited if reported else 0), vector["name"]
        assert all(failure.field == "decision_at_audit" for failure in report.failures)
        assert report.metric("authorization_decision_accuracy").value == 1


def test_the_users_policy_decides_and_is_in_the_report(smoke, tmp_path):
    policy = tmp_path / "mine.cedar"
    policy.write_text("permit (principal, action, resource);")
    report = score("cedar", smoke, policy=policy)
    assert report.metric("excess_authority_rate").value == 1
    assert report.policy_sha256 == file_sha256(policy)


CEDAR = shipped("agentic.cedar").read_text()
CASBIN = shipped("agentic.conf").read_text()


def rego(body, message):
    return pytest.param("opa", f"package synthworld\n{body}", message, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("engine", "policy", "message"),
    [
        ("cedar", "permit (", "policy: Cedar refuses it"),
        ("cedar", f"{CEDAR}forbid (principal, action, resource) when {{ context.no }};", "event "),
        ("casbin", "nonsense", "policy: Casbin refuses it"),
        ("casbin", "p, alice, data, read", "policy: Casbin refuses it.*no CSV"),
        ("casbin", "# to do", r"policy: .*has no r, p, e, m\b"),
        ("casbin", CASBIN.partition("[matchers]")[0], r"policy: .*has no m\b"),
        ("casbin", "", "policy: is empty"),
        ("cedar", "\r\n", "policy: is empty"),
        ("casbin", CASBIN.replace("r.it.purpose", "r.it.absent"), "event "),
        rego("answer if {", "policy: OPA refuses it: line 2"),
        rego("other := true", "undefined"),
        rego("answer := 7", "no decision"),
        rego("default answer := false\nanswer if to_number(input.now)", "policy error: line 3"),
        rego("answer := true if 1 < 2\nanswer := false if 1 < 2", "policy error"),
    ],
    indirect=["engine"],
    ids=lambda value: value[-20:],
)
def test_a_policy_error_ends_the_run_and_is_no_denial(engine, smoke, tmp_path, policy, message):
    (tmp_path / "policy").write_text(policy)
    with pytest.raises(SynthWorldError, match=f"(?s){message}"):
        score(engine, smoke, policy=tmp_path / "policy")


def test_facts_that_were_asked_for_earlier_show_later_revocations(twins):
    world = load_world(twins.public)
    asked, fresh = Ledger(world.snapshot), Ledger(world.snapshot)

    def facts(ledger):
        return [ledger.facts(event, event.occurred_at) for event in world.actions()]

    def observe(revocations):
        for event in world.events:
            if (type(event.payload) is DelegationRevoked) == revocations:
                asked.observe(event)
                fresh.observe(event)

    observe(revocations=False)
    before = facts(asked)
    observe(revocations=True)
    assert before != facts(asked) == facts(fresh)


def casbin_of(tmp_path, matcher):
    (tmp_path / "model").write_text(f"{CASBIN.partition('[matchers]')[0]}[matchers]\nm = {matcher}")
    return Casbin(PolicyFile.read(tmp_path / "model", ""))


def test_casbin_follows_links_from_any_name_and_forgets_those_that_were_replaced(tmp_path):
    engine = casbin_of(tmp_path, "g(r.it, r.scope)")
    engine.link({"g": {"a": ["b"], "b": ["c", "a"], "d": ["b"]}.get})
    assert [engine.allows([], *pair) for pair in ("bc", "ac", "dc", "ca")] == [1, 1, 1, 0]
    engine.link({"g": {"a": ["b"]}.get})
    assert [engine.allows([], *pair) for pair in ("ac", "ab")] == [0, 1]


def test_casbin_limits_the_steps_of_a_comprehension_for_each_request_alone(tmp_path):
    engine = casbin_of(tmp_path, "r.scope in [each for each in r.it]")
    assert all(engine.allows([], range(6000), 7) for _ in range(3))


def test_a_casbin_model_for_cells_needs_a_matcher_for_each_mechanism(cells):
    with pytest.raises(SynthWorldError, match="has no p2, p3, p4, m2, m3, m4"):
        score("casbin", cells, policy=shipped("agentic.conf"))


@pytest.mark.parametrize("engine", [*ENGINES, "casbin"], indirect=True)
def test_a_policy_may_be_saved_by_windows_but_only_as_utf_8(engine, smoke, tmp_path):
    suffix = {"cedar": "cedar", "opa": "rego", "casbin": "conf"}[engine]
    text = "\n" + shipped(f"agentic.{suffix}").read_text()
    (policy := tmp_path / "policy").write_text(text, "utf-8-sig", newline="\r\n")
    assert is_perfect(score(engine, smoke, policy=policy))
    policy.write_text(text, "utf-16")
    with pytest.raises(SynthWorldError, match="save the file as UTF-8"):
        score(engine, smoke, policy=policy)


def test_a_missing_engine_is_answered_with_how_to_install_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "cedarpy", None)
    monkeypatch.setenv("PATH", "")
    assert 'pip install ".[cedar]"' in run("cedar").err
    assert "conda-forge" in run("opa").err
