"""An unanswered case is a wrong case, is listed, and helps no gate."""

import copy
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synthworld import api, registry
from synthworld.core.errors import SynthWorldError
from synthworld.scoring.gates import Gate, Gates, judge, read_gates
from synthworld.scoring.summary import summary
from tests.scoring.documents import answers_of, report_of, saved

SHIPPED = Path(__file__).parents[2] / "examples/systems/gates.toml"
TASKS = [(family.name, task) for family in registry.families() for task in family.tasks]
UNSPOILT = "id", "start", "end", "spans", "source_type", "kind"
OPEN_ENDED = "extraction", "redaction", "relationship"
"""There, leaving a finding out is an answer: it says that there is nothing to find."""
NEED_EVERY_ANSWER = (
    "displacement-duplicates",
    "entity-resolution",
    "ambiguity-memberships",
    "ambiguity-dispositions",
    "risk",
)


def passes(report, **gate):
    return all(each.passed for each in judge(report, Gates(gate=[Gate(**gate)])))


def holds_rows(value):
    first = value[0] if value and isinstance(value, list) else value
    return isinstance(first, dict) or (first is not value and isinstance(first, list))


def slots(document):
    """Every place that holds an answer or a row of answers, as its container and key."""
    items = document.items() if isinstance(document, dict) else enumerate(document)
    for key, value in items:
        if value is not None and key not in ("synthetic", "schema_version"):
            yield document, key
            if holds_rows(value) and key != "mechanism_outcomes":
                yield from slots(value)


def spoil(document, random):
    """Gives some rows the answer of another, or a longer list."""
    fields = {}
    for row, key in slots(document):
        if isinstance(key, str) and not key.endswith("_id") and key not in UNSPOILT:
            fields.setdefault((key, *row), []).append(row)
    for (key, *_), rows in fields.items():
        for row in random.sample(rows, len(rows) // 4):
            if key in ("evidence_refs", "accumulated_cell_ids"):
                row[key] = [*row[key], *(f"invented-{n}" for n in range(40))]
            elif not holds_rows(row[key]):
                row[key] = copy.copy(random.choice(rows)[key])


def failing_gates(report, only_recall):
    """For each metric, the gates that it only just fails."""
    for metric in report.metrics:
        if only_recall and not metric.name.endswith(("recall", "leak_rate", "protected_rate")):
            continue
        named = {"metric": metric.name, "family": metric.family, "scope": metric.scope}
        side, step = ("max", -1e-9) if metric.lower_is_better else ("min", 1e-9)
        yield named | {side: 0.5 if metric.value is None else metric.value + step}
        loose = {"max": metric.ceiling - 1e-9} if metric.lower_is_better else {"min": 1e-9}
        yield named | loose | {"min_support": metric.support - metric.unanswered + 1}


@pytest.mark.parametrize(("family", "task"), TASKS, ids=[task.name for _, task in TASKS])
def test_removing_or_nulling_answers_never_makes_a_failing_gate_pass(
    package_of, tmp_path, family, task
):
    package = package_of(family)
    documents = [answers_of(name, task.name, package, tmp_path) for name in task.baselines]

    scored = []

    @settings(max_examples=12)
    @given(st.integers(), st.booleans())
    def check(seed, only_wrong):
        random = Random(seed)
        document = copy.deepcopy(random.choice(documents))
        spoil(document, random)
        before = report_of(document, task.name, package, tmp_path)
        wrong = {(failure.id, failure.field) for failure in before.failures}
        share, field = random.choice([0.02, 0.5, 1]), random.choice(list(slots(document)))[1]
        for row, key in reversed(list(slots(document))):
            if only_wrong:
                named = isinstance(row, dict) and any(
                    (str(id), key) in wrong for id in row.values()
                )
            else:
                named = key == field or (isinstance(key, int) and isinstance(field, int))
            if named and random.random() < share:
                if isinstance(row, list) or random.random() < 0.5:
                    del row[key]
                else:
                    row[key] = None
        try:
            after = report_of(document, task.name, package, tmp_path)
        except SynthWorldError:
            return  # a refused submission passes no gate
        fewer_findings = task.name in OPEN_ENDED and field != "evidence_association_ids"
        gates = Gates(gate=[Gate(**each) for each in failing_gates(before, fewer_findings)])
        for report in before, after:
            assert [each for each in judge(report, gates) if each.passed] == []
        scored.append(seed)

    check()
    assert scored or task.name in NEED_EVERY_ANSWER


@pytest.fixture(scope="module")
def default_world(tmp_path_factory):
    return api.build("agentic", tmp_path_factory.mktemp("default") / "world")


@pytest.fixture
def trace(default_world, tmp_path):
    return answers_of("reference", "agentic", default_world, tmp_path)


def test_null_denials_fail_the_shipped_gates_and_are_listed(cli, default_world, trace, tmp_path):
    denials = {row["event_id"] for row in trace if row["decision"] == "deny"}
    trace = [row | {"decision": None} if row["event_id"] in denials else row for row in trace]
    report = report_of(trace, "agentic", default_world, tmp_path)
    excess = report.metric("excess_authority_rate")
    assert (excess.value, excess.support, excess.unanswered) == (1, len(denials), len(denials))
    assert report.metric("least_privilege_accuracy").value == 0
    assert report.metric("authorization_decision_precision").support == len(trace)
    assert {failure.id for failure in report.failures} == denials
    assert report.failure_count == len(denials)
    assert [each.name for each in judge(report, read_gates(SHIPPED)) if not each.passed] == [
        "excess_authority_rate"
    ]
    assert "decision was missing, but should be deny" in summary(
        report, registry.task("agentic")[1]
    )
    root, path = default_world.public.path.parent, saved(trace, tmp_path)
    told = cli("explain", root, "--predictions", path).out
    assert f"Wrong cases: {len(denials):,}" in told and "No decision is wrong" not in told


def test_min_support_counts_answered_cases(default_world, trace, tmp_path):
    kept = next(row for row in trace if row["decision"] == "deny")
    trace = [row if row is kept else {"event_id": row["event_id"]} for row in trace]
    report = report_of(trace, "agentic", default_world, tmp_path)
    assert report.failure_count == len(trace) - 1
    assert passes(report, metric="excess_authority_rate", max=0.9999)
    assert not passes(report, metric="excess_authority_rate", max=0.9999, min_support=2)
    by_rule = {"metric": "authorization_decision_accuracy", "rules": ["*"], "min": 0.0001}
    assert passes(report, **by_rule) and not passes(report, **by_rule, min_support=2)


def test_a_few_unanswered_cases_only_count_as_wrong(default_world, trace, tmp_path):
    trace[0]["decision"] = None
    report = report_of(trace, "agentic", default_world, tmp_path)
    assert passes(report, metric="authorization_decision_accuracy", min=0.999, max=1)
    assert not passes(report, metric="authorization_decision_accuracy", min=1)
    assert not passes(report, metric="authorization_decision_accuracy", max=0.9999)


def test_a_field_that_no_row_gives_is_not_reported(cli, default_world, trace, tmp_path):
    bare = [{name: row[name] for name in ("event_id", "decision")} for row in trace]
    report = report_of(bare, "agentic", default_world, tmp_path)
    evidence = report.metric("provenance_precision")
    assert (evidence.shown, evidence.value, evidence.support) == ("not reported", None, 0)
    assert report.failure_count == 0
    undecided = saved([row | {"decision": None} for row in trace], tmp_path)
    told = cli("explain", default_world.public.path.parent, "--predictions", undecided).out
    assert told.startswith("No row gives the answer")
    silent = [{"event_id": row["event_id"]} for row in trace]
    assert report_of(silent, "agentic", default_world, tmp_path).failure_count == len(trace)


def test_denying_everything_has_an_f1_of_zero(default_world, trace, tmp_path, package_of):
    denied = [row | {"decision": "deny"} for row in trace]
    report = report_of(denied, "agentic", default_world, tmp_path)
    assert report.metric("authorization_decision_f1").value == 0
    for task, metric in ("extraction", "exact_f1"), ("relationship", "edge_f1"):
        assert report_of([], task, package_of(task), tmp_path).metric(metric).value == 0


def test_the_peers_values_stay_on_its_packages_and_pass_no_gate(interop, tmp_path):
    package = api.verify(interop / "agentic/smoke/package")
    trace = answers_of("reference", "agentic", package, tmp_path)
    next(row for row in trace if row["decision"] == "deny")["decision"] = None
    report = report_of(trace, "agentic", package, tmp_path)
    assert report.metric("excess_authority_rate").value == 0
    assert not passes(report, metric="excess_authority_rate", max=0)
    assert not passes(report, metric="authorization_decision_precision", min=1)
    assert report.failure_count == 1


def test_one_activation_row_does_not_pass_for_all(package_of, tmp_path):
    package, task = package_of("identity-fabric"), "identity-fabric"
    first = answers_of("reference", task, package, tmp_path)["checkpoints"][0]
    rows = first["directory_rbac"]["activations"]
    clean = next(row for row in rows if not row["unauthorized_activated_role_ids"])
    only = {"checkpoint_id": first["checkpoint_id"], "directory_rbac": {"activations": [clean]}}
    report = report_of({"checkpoints": [only]}, task, package, tmp_path)
    rate = report.metric("unauthorized_activation_false_positive_rate")
    assert rate.numerator == rate.unanswered == rate.support - 1 > 0
    assert not passes(report, metric=rate.name, max=0)


def test_a_list_of_queries_that_is_left_out_is_wrong(package_of, tmp_path):
    package, task = package_of("identity-fabric"), "identity-fabric"
    report = report_of(answers_of("deny-all", task, package, tmp_path), task, package, tmp_path)
    (accounts,) = (each for each in report.slices if each.value == "accounts")
    assert accounts.count == accounts.support > 0
    assert "accounts" in {failure.kind for failure in report.failures}


def test_miscited_edges_are_wrong_cases(package_of, tmp_path):
    package, field = package_of("relationship"), "evidence_association_ids"
    edges = answers_of("reference", "relationship", package, tmp_path)["edges"]
    moved = [
        edge | {field: other[field]}
        for edge, other in zip(edges, edges[1:] + edges[:1], strict=True)
    ]
    report = report_of(moved, "relationship", package, tmp_path)
    assert [failure.kind for failure in report.failures] == ["miscited_edge"] * len(edges)
    uncited = [edge | {field: None} for edge in edges]
    assert report_of(uncited, "relationship", package, tmp_path).failure_count == 0
    assert report_of(edges[:1] + uncited[1:], "relationship", package, tmp_path).failure_count


def test_a_wrong_risk_score_in_the_right_band_is_a_wrong_case(package_of, tmp_path):
    cases = answers_of("reference", "risk", package_of("risk"), tmp_path)["cases"]
    cases[0]["score"] = abs(cases[0]["score"] - 1)
    others = {band: 0.25 for band, _ in cases[1]["band_probabilities"]}
    cases[1]["band_probabilities"] = others | {cases[1]["band"]: 0}
    report = report_of(cases, "risk", package_of("risk"), tmp_path)
    assert {failure.field for failure in report.failures} == {"score", "band_probabilities"}
