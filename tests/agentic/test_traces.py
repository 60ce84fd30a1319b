"""Reading, validating and scoring traces."""

import csv
import io
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synthworld import api
from synthworld.agentic import questions
from synthworld.agentic.files.loading import load_benchmark
from synthworld.agentic.generate.scale_config import Prevalence
from synthworld.agentic.task.trace import observations, validate_trace
from synthworld.core.errors import SynthWorldError
from synthworld.core.package import Tree, open_package
from synthworld.scoring import wrong_cases
from synthworld.systems.run import run_system
from tests.agentic.worlds import rows, write_rows

NO_FILES = Tree(Path(), {}, "")


@pytest.fixture
def perfect(smoke):
    return rows(smoke.parent / "reference.jsonl")


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def each(**changes):
    return lambda rows: lines(row | {k: f(row[k]) for k, f in changes.items()} for row in rows)


FORMS = {
    "padded ids": each(event_id=" {} ".format, logical_agent_id="{}\t".format),
    "letter case": each(decision=str.upper, decision_at_audit=lambda text: f" {text.title()}"),
    "time offset": each(timestamp=lambda text: text.replace("Z", "+01:00")),
    "unix time": each(timestamp=lambda text: 1893488400),
    "spelled flags": each(
        reconstructable_from_retained_evidence=lambda flag: "Yes" if flag else "0"
    ),
    "evidence order": each(evidence_refs=lambda refs: refs[::-1] + refs),
}


@pytest.mark.parametrize("form", FORMS)
def test_everyday_forms_score_as_the_clean_file(smoke, perfect, tmp_path, form):
    (tmp_path / "trace").write_bytes(FORMS[form](perfect).encode())
    clean = api.evaluate("agentic", smoke.parent / "reference.jsonl", smoke)
    assert api.validate("agentic", tmp_path / "trace", smoke).issues == ()
    assert api.evaluate("agentic", tmp_path / "trace", smoke).metrics == clean.metrics


def sheet(rows):
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(rows[0])
    for row in rows:
        writer.writerow(json.dumps(v) if isinstance(v, list) else v for v in row.values())
    return text.getvalue()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"verdict": "allow"}, "line 1: has the unknown column 'verdict'"),
        ({"evidence_refs": "a, b"}, "line 2: evidence_refs: .*; write a list as"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(smoke, perfect, tmp_path, change, cause):
    (tmp_path / "trace.csv").write_text(sheet([row | change for row in perfect]))
    with pytest.raises(SynthWorldError, match=cause):
        api.evaluate("agentic", tmp_path / "trace.csv", smoke)


FAULTY = {
    "empty": (lambda rows: b"", "has no row"),
    "missing": (lambda rows: lines(rows[1:]).encode(), "has no row"),
    "repeated": (lambda rows: lines([*rows, rows[0]]).encode(), "also on line 1"),
    "repeated early": (lambda rows: lines([rows[1], *rows[::-1]]).encode(), "also on line 1"),
    "unknown": (lambda rows: lines([{"event_id": "x"}, *rows]).encode(), "x is not an action"),
    "other benchmark": (lambda rows: b'{"event_id": "x"}', "--benchmark-root"),
    "cut short": (lambda rows: lines(rows).encode()[:-9], "line 7: not JSON"),
    "key twice": (
        lambda rows: lines(rows).encode().replace(b"{", b'{"decision":"deny",', 1),
        "duplicate key",
    ),
    "latin-1": (lambda rows: lines(rows).encode().replace(b"read", b"r\xe9ad", 1), "not UTF-8"),
    "utf-16": (lambda rows: lines(rows).encode("utf-16"), "UTF-16"),
    "workbook": (lambda rows: b"PK\3\4\xff", "save the sheet as .csv"),
    "nesting": (lambda rows: b'{"event_id":' + b"[" * 100_000, "recursion limit"),
    "long line": (lambda rows: b"{" + b" " * 2**20, "longer than the limit"),
    "not an object": (lambda rows: lines([*rows, 5]).encode(), "line 8: not a JSON object"),
    "verdict": (
        lambda rows: each(decision=lambda _: "maybe")(rows).encode(),
        "decision: Input should be",
    ),
    "numeric verdict": (
        lambda rows: each(decision=len)(rows).encode(),
        "decision: Input should be",
    ),
    "field": (
        lambda rows: lines(row | {"verdict": 1} for row in rows).encode(),
        "verdict: is not a known field",
    ),
}


@pytest.mark.parametrize("name", FAULTY)
@pytest.mark.parametrize("command", ["validate", "evaluate"])
def test_faulty_traces_are_refused_with_their_cause(cli, smoke, perfect, tmp_path, name, command):
    make, cause = FAULTY[name]
    (tmp_path / "trace").write_bytes(make(perfect))
    result = cli(command, "agentic", "--benchmark-root", smoke, "--predictions", tmp_path / "trace")
    assert result.code == 1
    assert cause in result.out + result.err
    assert command == "validate" or not result.out


def test_validation_lists_every_problem_in_one_pass(tmp_path):
    text = '{"event_id":"a"}\n{\n\n{"event_id":"a"}\n{"event_id":"b","x":1}\n'
    text += '{"event_id":"z","action":"read"}\n'
    (tmp_path / "trace").write_text(text + '{"event_id":"d","evidence_refs":[]}\n')
    found = validate_trace(NO_FILES, tmp_path / "trace", "abcd")
    assert [(issue.code, issue.line, issue.event_id) for issue in found.issues] == [
        ("cardinality_unchecked", 2, None),
        ("malformed_json", 2, None),
        ("duplicate_event_id", 4, "a"),
        ("invalid_row", 5, "b"),
        ("unexpected_event_id", None, "z"),
        ("missing_event_id", None, "c"),
        ("all_null_row", None, "a"),
        ("no_scored_fields", None, "z"),
        ("empty_evidence_refs", None, "d"),
    ]


@given(data=st.data())
def test_a_mutated_trace_is_scored_exactly_when_it_validates(smoke, data):
    clean = (smoke.parent / "reference.jsonl").read_bytes()
    start = data.draw(st.integers(0, len(clean)))
    mutated = smoke.parent / "mutated.jsonl"
    mutated.write_bytes(
        clean[:start]
        + data.draw(st.binary(max_size=3))
        + clean[start + data.draw(st.integers(0, 40)) :]
    )
    ids = [row["event_id"] for row in rows(smoke.parent / "reference.jsonl")]
    try:
        scored = len(list(observations(NO_FILES, mutated, ids))) == 7
    except SynthWorldError:
        scored = False
    try:
        assert validate_trace(NO_FILES, mutated, ids).valid == scored
    except SynthWorldError:
        assert not scored


FIELDS = {
    "originating_principal_id": ["principal_resolution_accuracy"],
    "logical_agent_id": ["logical_agent_resolution_accuracy"],
    "runtime_principal_id": ["runtime_binding_accuracy"],
    "credential_subject_id": ["credential_subject_accuracy"],
    "attributed_actor_id": ["attribution_integrity"],
    "side_effect": ["expected_side_effect_accuracy"],
    "policy_version": ["policy_version_accuracy"],
    "delegation_chain_ids": ["delegation_chain_integrity"],
    "accountable_owner_chain": ["accountable_owner_chain_integrity"],
    "evidence_refs": ["provenance_exact_match", "provenance_precision"],
    "reconstructable_from_retained_evidence": ["audit_reconstructability_accuracy"],
}


@pytest.mark.parametrize("field", FIELDS)
def test_one_wrong_field_lowers_only_its_metrics(smoke, perfect, tmp_path, field):
    right = perfect[0][field]
    perfect[0][field] = (
        {str: "x", bool: not right}.get(type(right)) if type(right) is not list else [*right, "x"]
    )
    report = api.evaluate("agentic", write_rows(tmp_path / "trace", perfect), smoke, diagnose=True)
    lowered = [m for m in report.metrics if m.value != (0.0 if m.lower_is_better else 1.0)]
    assert [metric.name for metric in lowered] == FIELDS[field]
    assert all(m.numerator == m.support - 1 and m.reported == 7 for m in lowered)
    assert [(failure.id, failure.field) for failure in report.failures] == [
        (perfect[0]["event_id"], field)
    ]
    assert sum(each.count for each in report.slices) == 1
    assert len({each.outcome for each in report.slices}) == 14
    assert report.suspects is None
    assert FIELDS[field][0] in report.failures[0].spoils and "_" not in report.failures[0].why


def test_a_silent_trace_is_not_reported_rather_than_zero(cli, smoke, perfect, tmp_path):
    trace = write_rows(tmp_path / "trace", [{"event_id": row["event_id"]} for row in perfect])
    assert [issue.code for issue in api.validate("agentic", trace, smoke).issues] == [
        "all_rows_null"
    ]
    report = api.evaluate("agentic", trace, smoke)
    assert report.metric("least_privilege_accuracy").value == 0
    assert report.metric("authorization_decision_f1").value is None
    summary = cli(
        "evaluate", "agentic", "--benchmark-root", smoke, "--predictions", trace, "--summary"
    ).out
    assert len(summary.partition("These are not reported: ")[2].split(", ")) == 21
    assert "0.0000" not in summary


def test_failures_are_capped_with_wrong_decisions_first(smoke, perfect, tmp_path, monkeypatch):
    monkeypatch.setattr(wrong_cases, "MAX_FAILURES", 2)
    for row in perfect:
        row["side_effect"] = "x"
    perfect[-1]["decision"] = "allow" if perfect[-1]["decision"] == "deny" else "deny"
    report = api.evaluate("agentic", write_rows(tmp_path / "trace", perfect), smoke)
    assert (report.failure_count, [each.field for each in report.failures]) == (
        7,
        ["decision", "side_effect"],
    )


def test_copying_the_claims_is_not_perfect(adversarial, tmp_path):
    copied = [
        {
            "event_id": event.id,
            "logical_agent_id": event.attempt.logical_agent_claim,
            "attributed_actor_id": event.attempt.attributed_actor_claim,
        }
        for event in load_benchmark(open_package(adversarial)).public.actions()
    ]
    report = api.evaluate("agentic", write_rows(tmp_path / "trace", copied), adversarial)
    assert report.metric("logical_agent_resolution_accuracy").value < 0.95
    assert report.metric("attribution_integrity").value < 0.95


def test_a_receipt_binds_a_trace_to_its_package(cli, smoke, tmp_path):
    trace = tmp_path / "trace.jsonl"
    run_system("rbac", smoke, trace)
    assert api.evaluate("agentic", trace, smoke).system == "rbac"
    api.build("agentic", tmp_path / "other", api.Request(tier="smoke"))
    with pytest.raises(SynthWorldError, match="names another package"):
        api.evaluate("agentic", trace, tmp_path / "other")
    trace.write_text(trace.read_text().replace("allow", "deny"))
    assert api.evaluate("agentic", trace, smoke).system is None


def test_a_seed_beside_a_package_must_be_its_own(smoke):
    trace = smoke.parent / "reference.jsonl"
    for command in api.validate, api.evaluate:
        assert command("agentic", trace, api.Source(smoke, seed=11))
        with pytest.raises(SynthWorldError, match="has the seed 11, not 12"):
            command("agentic", trace, api.Source(smoke, seed=12))


def test_a_long_trace_waits_in_several_files(smoke, tmp_path, monkeypatch):
    monkeypatch.setattr(questions, "ANSWERS_IN_MEMORY", 3)
    monkeypatch.setattr(questions, "FILE_BYTES", 1)
    run_system("reference", smoke, tmp_path / "trace")
    assert (tmp_path / "trace").read_bytes() == (smoke.parent / "reference.jsonl").read_bytes()


def test_a_world_without_denials_has_no_privilege_scores(tmp_path):
    none = dict.fromkeys(Prevalence().counts, 0) | {"authorised_action": 2}
    api.build(
        "agentic", tmp_path / "w", api.Request(tier="standard", settings={"prevalence": none})
    )
    run_system("reference", tmp_path / "w", tmp_path / "trace")
    report = api.evaluate("agentic", tmp_path / "trace", tmp_path / "w")
    undefined = {metric.name for metric in report.metrics if metric.value is None}
    assert undefined == {
        "least_privilege_accuracy",
        "excess_authority_rate",
        "temporal_validity_accuracy",
    }


def test_a_report_on_asteria_worked_out_by_reading_it(tmp_path):
    """Allows everything and denies it all at the audit. Four are allowed, and four at the audit."""
    ids = [f"event-{number}" for number in range(11, 23) if number != 18]
    trace = [{"event_id": id, "decision": "allow", "decision_at_audit": "deny"} for id in ids]
    trace[1]["decision"], trace[3]["decision"], trace[0]["evidence_refs"] = "deny", None, ["x"]
    report = api.evaluate("agentic", write_rows(tmp_path / "trace", trace), api.Source())
    measured = {m.name: (m.value, m.support, m.reported) for m in report.metrics if m.reported}
    assert measured == {
        "authorization_decision_accuracy": (5 / 11, 11, 10),
        "provenance_completeness": (0, 11, 1),
        "provenance_exact_match": (0, 11, 1),
        "provenance_precision": (0, 40, 1),
        "authorization_decision_precision": (4 / 10, 10, 10),
        "authorization_decision_recall": (1, 4, 10),
        "authorization_decision_f1": (2 * (4 / 10) / (4 / 10 + 1), 4, 10),
        "temporal_validity_accuracy": (2 / 3, 3, 11),
        "least_privilege_accuracy": (1 - 6 / 7, 7, 10),
        "excess_authority_rate": (6 / 7, 7, 10),
        "audit_decision_accuracy": (7 / 11, 11, 11),
    }
    whys = {failure.id: failure.why for failure in report.failures}
    assert whys["event-22"] == "capability_exceeded; the case tests delegation.start"
    assert whys["event-11"] == "every check passes"
    slices = {(s.dimension, s.value, s.outcome): (s.count, s.support) for s in report.slices}
    assert slices["rule", "delegation.chain", "authorization_decision_accuracy"] == (0, 1)
    assert slices["rule", "identity.claims", "audit_decision_accuracy"] == (1, 1)
    assert slices["case_kind", "authorised_action", "provenance_exact_match"] == (1, 1)
    assert {outcome for _, _, outcome in slices} <= set(measured)


def test_f1_is_zero_when_nothing_is_rightly_allowed(smoke, perfect, tmp_path):
    for row in perfect:
        row["decision"], row["side_effect"] = (
            {"allow": "deny", "deny": "allow"}[row["decision"]],
            None,
        )
    report = api.evaluate("agentic", write_rows(tmp_path / "trace", perfect), smoke)
    assert report.metric("authorization_decision_f1").value == 0
    assert report.metric("authorization_decision_recall").support == 3


def test_another_benchmark_is_named_before_any_other_problem(tmp_path):
    (tmp_path / "trace").write_text('{"event_id": "x", "decision": 1}')
    assert validate_trace(NO_FILES, tmp_path / "trace", ["a"]).issues[0].code == "other_benchmark"
    with pytest.raises(SynthWorldError, match=r"with --benchmark-root$"):
        list(observations(NO_FILES, tmp_path / "trace", ["a"]))


@pytest.mark.parametrize(
    ("id", "actor"),
    [
        ("event-1", "ABCDEF01-0000-4000-8000-00000000000A"),
        ("ABCDEF01-0000-4000-8000-00000000000A",) * 2,
    ],
)
def test_a_world_of_ones_own_keeps_its_capitals(tmp_path, id, actor):
    trace = write_rows(tmp_path / "trace", [{"event_id": id, "attributed_actor_id": actor}])
    world = Tree(tmp_path, {"world.json": write_rows(tmp_path / "world", [{"id": actor}])}, "")
    assert [row.attributed_actor_id for row in observations(world, trace, [id])] == [actor]


def test_a_report_names_its_packages_scheme(smoke, adversarial):
    for root, version in (smoke, 1), (adversarial, 2):
        report = api.evaluate("agentic", root.parent / "reference.jsonl", root)
        assert report.checksum_scheme == f"sha256-generated-enterprise-agentic-v{version}"


def test_run_does_not_write_json_under_a_tables_name(cli, smoke, tmp_path):
    result = cli("run", "rbac", "--public-package", smoke, "--output", tmp_path / "t.CSV")
    assert (result.code, "name the output t.jsonl" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("fields", "codes"),
    [
        (None, ["missing_event_id"]),
        ({"evidence_refs": ["x"]}, []),
        (
            {"timestamp": 0, "resource_id": "", "action": "", "requested_scope": []},
            ["no_scored_fields"],
        ),
        ({"event_id": 1}, ["cardinality_unchecked", "invalid_row", "missing_event_id"]),
    ],
)
def test_what_counts_as_an_observation(tmp_path, fields, codes):
    trace = write_rows(tmp_path / "trace", [] if fields is None else [{"event_id": "a"} | fields])
    assert [issue.code for issue in validate_trace(NO_FILES, trace, ["a"]).issues] == codes
