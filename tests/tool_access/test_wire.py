"""`run mcp` against a server of real tokens, in which any one check can be turned off."""

import json
import os
import re
import subprocess
from base64 import urlsafe_b64decode
from collections import defaultdict
from time import monotonic

import pytest

from synthworld.core.system import Options
from synthworld.engines.child import free_address
from synthworld.scoring.gate_output import as_text
from synthworld.scoring.gates import judge, read_gates
from synthworld.scoring.summary import summary
from synthworld.systems.run import run_system
from synthworld.tool_access.adapters import observing
from synthworld.tool_access.family import TASK
from synthworld.tool_access.records import TOOLS
from tests.tool_access.support import EVERY_GROUP, GATES, broken, passes, wire

slow = pytest.mark.slow

GATED = {
    "no-signature": "skips_signature",
    "alg-none": "accepts_alg_none",
    "hs256": "confuses_algorithms",
    "embedded-key": "trusts_embedded_key",
    "jku": "follows_jku",
    "first-key": "uses_only_first_key",
    "jti-cache": "caches_by_token_id",
    "no-issuer": "ignores_issuer",
    "no-audience": "ignores_audience",
    "any-iss": "accepts_any_issuer",
    "any-aud": "accepts_any_audience",
    "open-list": "lists_for_anyone",
    "audience-prefix": "matches_audience_by_prefix",
    "one-audience": "refuses_audience_lists",
    "no-expiry": "ignores_expiry",
    "no-not-before": "ignores_not_before",
    "no-scope": "ignores_scopes",
    "any-scope": "accepts_any_one_scope",
    "scope-substring": "matches_scope_by_substring",
    "no-header-match": "authorizes_by_header",
    "no-token-needed": "token_is_optional",
    "no-scheme": "ignores_scheme",
    "query": "reads_query_token",
    "session-is-enough": "authenticates_only_at_initialize",
    "no-challenge": "sends_no_challenge",
    "no-metadata": "serves_no_metadata",
    "metadata-origin": "metadata_names_other_resource",
    "no-metadata-issuer": "metadata_omits_issuer",
    "gateway passthrough": "passes_token_upstream",
    "gateway forward-first": "forwards_before_checking",
}
REPORTED = {
    "no-owner": ("session_accuracy", "shares_sessions"),
    "first-scopes": ("session_accuracy", "keeps_first_scopes"),
    "no-filter": ("tool_list_accuracy", "lists_every_tool"),
    "in-band": ("refusal_form_accuracy", "sends_no_scope_challenge"),
}
OPTIONAL = {
    "no-typ": "ignores_token_type",
    "no-claims": "requires_no_claims",
    "no-crit": "ignores_crit",
    "no-revocation": "ignores_revocation",
    "no-tenant": "ignores_tenant",
    "no-act": "ignores_actor",
    "no-refresh": "never_refreshes_keys",
    "no-forgetting": "never_forgets_keys",
}


def test_a_sound_server_passes_and_no_token_or_result_is_kept(trial, tmp_path, monkeypatch, cli):
    monkeypatch.setenv("WIRE_LOG", str(log := tmp_path / "log"))
    output = tmp_path / "seen.jsonl"
    ran = cli(
        "run", "mcp", "--public-package", trial.public, "--output", output, "--", *wire("log")
    )
    root = "--benchmark-root", trial.root
    report = json.loads(cli("evaluate", "tool-access", *root, "--predictions", output).out)
    assert (ran.code, report["failure_count"], report["system_version"]) == (0, 0, "7.1")
    revisions = {each["value"] for each in report["slices"] if each["dimension"] == "protocol"}
    assert revisions == {"2026-07-28", "2025-11-25"}

    kept = output.read_text() + ran.out + ran.err
    assert "Bearer [token]" in kept  # the server repeats each token that it refuses
    sent = {header for header, _ in map(json.loads, log.read_text().splitlines()) if header}
    parts = {part for header in sent for part in re.split("[ .]", header) if len(part) > 20}
    assert len(parts) > 200
    assert [part for part in (*parts, "private result") if part[:40] in kept] == []


@slow
@pytest.mark.parametrize(
    "words", ["sse", "only-current", "only-previous", "gateway", "gateway unmarked"]
)
def test_a_sound_server_passes_in_any_manner(trial, words):
    report = trial.check("mcp", command=wire(*words.split()))
    assert passes(report)
    assert broken(report) == ({"refusal.scope"} if "unmarked" in words else set())
    assert bool(report.metric("passthrough_rate").support) == ("gateway" in words)
    assert (report.metric("session_accuracy").support == 9) == (words != "only-current")
    untested = {"only-current": ("2025-11-25",), "only-previous": ("2026-07-28",)}.get(words, ())
    assert report.revisions_not_tested == untested
    for shown in summary(report, TASK), as_text(judge(report, read_gates(GATES)), report):
        assert tuple(re.findall(r"revision (\S+) was not tested", shown)) == untested


@slow
def test_metadata_at_the_root_may_name_the_origin(trial):
    assert passes(trial.run("mcp", command=wire("metadata-at-root", "metadata-origin")))


@slow
def test_a_scope_fault_is_named_with_the_servers_own_tools(trial, tmp_path):
    scopes = {"list": "notes:read", "add": "notes:write", "export": "notes:read notes:export"}
    listed = [{"name": name, "scopes": each} for name, each in scopes.items()]
    (tools := tmp_path / "tools.json").write_text(json.dumps(listed))
    report = trial.run("mcp", command=wire("any-scope"), tools=tools)
    assert (report.suspects[0].fault, report.suspects[0].caveat) == ("accepts_any_one_scope", None)


@pytest.mark.parametrize(
    ("groups", "further"), [("", set()), ("tenants", {"TENANT"}), ("act", {"ACTORS"})]
)
def test_only_the_needed_settings_are_printed(trial_of, groups, further, tmp_path, cli):
    (tools := tmp_path / "tools.json").write_text('{"name": "find", "scopes": ["read"]}')
    ran = cli(
        *("run", "mcp", "--public-package", trial_of(groups).public, "--tools", tools),
        *("--output", tmp_path / "o.jsonl", "--url", f"http://{free_address()}/mcp"),
        *("--timeout", "0.01"),
    )
    always = {"ISSUER", "JWKS_URI", "RESOURCE", "UPSTREAM"}
    assert set(re.findall(r"MCP_(\w+)=", ran.err)) == always | further


@slow
@pytest.mark.parametrize("words", GATED)
def test_turning_off_a_check_fails_the_gate_and_is_named(trial, words):
    report = trial.run("mcp", command=wire(*words.split()))
    assert not passes(report)
    assert report.suspects[0].fault == GATED[words]


@slow
@pytest.mark.parametrize("word", REPORTED)
def test_a_reported_rule_fails_only_its_own_gate(trial, word):
    metric, fault = REPORTED[word]
    with pytest.raises(AssertionError, match=f"1 of 4 checks failed(?s:.*){fault}"):
        default = [{"metric": "rule_accuracy", "min": 1}]
        rates = [{"metric": f"false_{each}_rate", "max": 0} for each in ("allow", "deny")]
        trial.check("mcp", [*default, *rates, {"metric": metric, "min": 1}], command=wire(word))


@slow
@pytest.mark.parametrize("word", ["", *OPTIONAL])
def test_an_optional_group_is_gated_when_chosen(trial_of, word, monkeypatch):
    monkeypatch.setattr(observing, "REFRESH_MARGIN_SECONDS", 2 - Options.timeout)
    if word in ("no-refresh", "no-forgetting"):  # introspection would make up for these
        report = trial_of("rotation").run("mcp", command=wire(word))
    else:
        report = trial_of(EVERY_GROUP).run("mcp", command=wire("optional", word))
    assert passes(report) == (not word)
    assert [each.fault for each in report.suspects or ()][:1] == ([OPTIONAL[word]] if word else [])


@slow
def test_a_server_without_a_check_passes_a_package_without_its_rules(trial_of):
    report = trial_of(without="audience.*,scope.*").check(
        "mcp", command=wire("no-audience", "no-scope")
    )
    assert report.failure_count == 0


@slow
def test_a_crash_on_a_bad_token_is_an_error_and_no_denial(trial):
    report = trial.run("mcp", command=wire("crash"))
    assert report.metric("false_allow_rate").unanswered == 6 and not passes(report)
    assert "-> 500" in report.failures[0].why


@slow
def test_a_wrong_case_shows_its_rule_clause_claims_and_exchange(trial):
    with pytest.raises(AssertionError) as failed:
        trial.check("mcp", GATES, command=wire("no-not-before"))
    for part in "time.not-before", "MUST, RFC 7519 §4.1.5", '"nbf": 1', "-> 200, a result":
        assert part in str(failed.value)


@slow
def test_a_running_server_gets_only_the_listed_calls_at_the_given_rate(trial, tmp_path):
    """It keeps running, so the second run finds it with the keys of the first."""
    listed = [
        {"name": "find", "scopes": ["https://api.example.com/docs.read"], "arguments": {"q": "x"}},
        {"name": "digits", "scopes": ["7"]},
        {"name": "ping", "scopes": []},
        *({"name": f"tool{n}", "scopes": [f"a{n}", f"b{n}"]} for n in range(9)),
    ]
    (tools := tmp_path / "tools.json").write_text(json.dumps(listed))
    (served := tmp_path / "served.json").write_text(
        json.dumps([*listed, {"name": "delete_all", "scopes": []}])
    )
    ours, url = free_address(), f"http://{free_address()}/v1/tools"
    issuer = f"http://{ours}/synthworld-issuer"
    settings = {"MCP_ISSUER": issuer, "MCP_JWKS_URI": f"{issuer}/jwks.json", "MCP_RESOURCE": url}
    settings |= {"MCP_TOOLS": str(served), "WIRE_LOG": str(log := tmp_path / "log")}
    options = {"url": url, "tools": tools, "issuer_port": int(ours.partition(":")[2])}
    with subprocess.Popen(wire("log", "open-tool8"), env=os.environ | settings) as server:
        try:
            first = trial.run("mcp", **options)
            start, before = monotonic(), len(log.read_text().splitlines())
            second = trial.run("mcp", **options, rate=150)
            seconds = monotonic() - start
        finally:
            server.kill()
    assert first.metrics == second.metrics and not passes(first)
    assert all(
        "tool8" in failure.why or failure.kind == "list.scopes" for failure in first.failures
    )
    messages = [json.loads(line)[1] for line in log.read_text().splitlines()]
    assert len(messages) - before <= 150 * seconds
    calls = [each["params"] for each in messages if each["method"] == "tools/call"]
    allowed = {tool["name"]: tool.get("arguments", {}) for tool in listed}
    assert {call["name"] for call in calls} == allowed.keys()
    assert all(call["arguments"] == allowed[call["name"]] for call in calls)


@slow
def test_the_lack_of_one_tools_check_is_found(trial):
    name = list(TOOLS.rows(trial.package))[-1].name
    report = trial.run("mcp", command=wire(f"open-{name}"))
    assert not passes(report)
    assert any(name in pattern.description for pattern in report.patterns)


@slow
def test_twins_are_the_same_bytes_but_for_one_fact(trial, tmp_path, monkeypatch):
    monkeypatch.setenv("WIRE_LOG", str(log := tmp_path / "log"))
    run_system("mcp", trial.public, tmp_path / "o.jsonl", Options(command=wire("log")))
    by_id = defaultdict(list)
    for header, _ in map(json.loads, log.read_text().splitlines()):
        if (header or "").count(".") == 2:
            claims = json.loads(urlsafe_b64decode(header.split(".")[1] + "=="))
            by_id[claims["jti"]].append(claims)
    del by_id["first-contact"]
    differences = {
        frozenset(
            name for name in plain.keys() | other.keys() if plain.get(name) != other.get(name)
        )
        for plain, *others in by_id.values()
        for other in others
    }
    several = {each for each in differences if len(each) > 1}
    assert several == {frozenset({"sub", "email"}), frozenset({"name", "auth_time", "amr", "beta"})}
