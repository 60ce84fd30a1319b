"""Authorization submissions and their scores, as worked examples."""

import json
from hashlib import sha256

import pytest
from msgspec.structs import replace

from synthworld.authorization.task.prediction import prediction_row
from synthworld.authorization.task.scoring import READER, score
from synthworld.core.errors import SynthWorldError
from synthworld.engines.driver import write
from synthworld.scoring.wrong_cases import abridged
from synthworld.worlds.organisation import records as r
from tests.enterprise import worked_example as example
from tests.enterprise.worked_example import NA, A, D, N, Y

TRUTH = example.table(
    r.Verdict,
    ("a", A, None, None, A, A, N, NA, NA, A, N, N, "plain"),
    ("b", A, None, None, A, A, N, NA, NA, A, N, N, "plain"),
    ("c", A, None, None, A, A, N, NA, NA, A, N, N, "other"),
    ("d", A, D, None, D, D, Y, NA, NA, D, N, N, "plain"),
    ("e", None, NA, A, D, D, N, NA, NA, D, Y, N, None),
    ("f", None, None, A, A, D, N, "mismatch", "active", A, N, Y, "gated"),
    ("g", None, A, None, A, A, N, NA, NA, D, N, N, "plain"),
)
MISTAKES = {
    "a": {"final_decision": D},
    "b": {"final_decision": D},
    "c": {"final_decision": D},
    "d": {"abac": None, "effective_decision": A, "policy_conflict": N},
    "e": {"abac": D, "ssd_violation": N},
    "f": {"final_decision": A, "binding_status": "matches_canonical", "intended_decision": None},
}


def package_of(root, verdicts):
    cells = [replace(example.CELLS[0], cell_id=each.cell_id) for each in verdicts]
    return example.authorization(root, cells, verdicts)


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    return package_of(tmp_path_factory.mktemp("example") / "root", TRUTH)


@pytest.fixture
def saved(tmp_path):
    """Saves bytes as they are, a list as JSON lines, and a mapping as one document."""

    def save(content):
        if not isinstance(content, bytes):
            rows = content if isinstance(content, list) else [content]
            content = "\n".join(map(json.dumps, rows)).encode()
        (tmp_path / "submission").write_bytes(content)
        return tmp_path / "submission"

    return save


def flawed():
    return [prediction_row(replace(v, **MISTAKES.get(v.cell_id, {}))) for v in TRUTH]


def issues(package, path):
    return [(each.code, each.line) for each in READER.validate(package.public, path).issues]


def test_every_metric(package, saved):
    metrics = score(package, saved(flawed())).metrics
    assert {m.name: (m.numerator, m.support, m.reported) for m in metrics} == {
        "final_decision_accuracy": (3, 7, 7),
        "effective_decision_accuracy": (6, 7, 7),
        "false_allow_rate": (1, 3, 7),
        "false_deny_rate": (3, 4, 7),
        "mechanism_outcome_exact_match_rate": (5, 7, 7),
        "profile_mechanism_inventory_exact_match_rate": (6, 7, 7),
        "rbac_outcome_accuracy": (4, 4, 4),
        "abac_outcome_accuracy": (1, 3, 2),
        "rebac_outcome_accuracy": (2, 2, 2),
        "policy_conflict_detection_accuracy": (6, 7, 7),
        "conflict_resolution_accuracy": (0, 1, 7),
        "binding_status_accuracy": (6, 7, 7),
        "lifecycle_status_accuracy": (7, 7, 7),
        "runtime_gate_decision_accuracy": (0, 1, 7),
        "intended_decision_accuracy": (6, 7, 6),
        "ssd_violation_accuracy": (6, 7, 7),
        "dsd_violation_accuracy": (7, 7, 7),
    }
    assert [m.name for m in metrics if m.lower_is_better] == ["false_allow_rate", "false_deny_rate"]


def test_failures_and_slices(package, saved):
    report = score(package, saved(flawed()))
    assert (report.seed, report.benchmark_version, report.failure_count) == (7, "authored", 6)
    assert [(f.id, f.kind, f.field, f.expected, f.observed, f.why) for f in report.failures] == [
        ("a", "plain", "final_decision", A, D, "the roles allow it"),
        ("b", "plain", "final_decision", A, D, "the roles allow it"),
        ("c", "other", "final_decision", A, D, "the roles allow it"),
        (
            "d",
            "plain",
            "effective_decision",
            D,
            A,
            "the roles allow it and the attribute rules deny it",
        ),
        (
            "e",
            None,
            "abac",
            NA,
            D,
            "the attribute rules say nothing and the relationship rules allow it",
        ),
        (
            *("f", "gated", "final_decision", D, A),
            "the relationship rules allow it, but the account is not held by its owner",
        ),
    ]
    counted = (s for s in report.slices if s.dimension != "rule")
    assert [(s.dimension, s.value, s.count, s.support) for s in counted] == [
        ("case_kind", "gated", 1, 1),
        ("case_kind", "other", 1, 1),
        ("case_kind", "plain", 3, 4),
        ("profile", "abac", 0, 1),
        ("profile", "rbac", 3, 3),
        ("profile", "rbac_with_abac_guard", 1, 1),
        ("profile", "rebac", 1, 1),
        ("profile", "rebac_with_abac_guard", 1, 1),
    ]


def test_a_field_that_no_row_gives_fails_no_cell(package, saved):
    report = score(package, saved([{"cell_id": v.cell_id, "final_decision": A} for v in TRUTH]))
    assert [failure.id for failure in report.failures] == ["d", "e", "f"]
    assert report.metric("rbac_outcome_accuracy").shown == "not reported"


def test_lists_are_capped_and_counts_are_not(tmp_path, saved):
    verdicts = [replace(TRUTH[0], cell_id=str(number)) for number in range(1001)]
    many = package_of(tmp_path / "root", verdicts)
    with (path := saved(b"")).open("wb") as file:
        write(({"cell_id": each.cell_id, "final_decision": D} for each in verdicts), file)
    report = abridged(score(many, path))
    assert (len(report.failures), report.failure_count) == (1000, 1001)
    assert report.metric("false_allow_rate").shown == "undefined"
    assert len(issues(many, saved([{"cell_id": "x"}] * 1005))) == 1002


def shouted(row):
    words = {name: f" {value.upper()} " for name, value in row.items() if isinstance(value, str)}
    return row | words | {"ssd_violation": str(row["ssd_violation"]).upper()}


FORMS = {
    "byte-order mark": lambda rows: "\ufeff" + "\n".join(map(json.dumps, rows)),
    "CRLF and blank rows": lambda rows: "\r\n \r\n".join(["", *map(json.dumps, rows), ""]),
    "another order": lambda rows: "\n".join(map(json.dumps, rows[::-1])),
    "padding and capitals": lambda rows: "\n".join(json.dumps(shouted(row)) for row in rows),
    "array": lambda rows: "\ufeff\n" + json.dumps(rows, indent=1),
    "document": lambda rows: "\ufeff" + json.dumps({"cells": rows}, indent=1).replace("\n", "\r\n"),
}


@pytest.mark.parametrize("form", FORMS)
def test_submissions_as_people_save_them(package, saved, form):
    clean = score(package, saved(flawed()))
    assert score(package, saved(FORMS[form](flawed()).encode())) == clean


@pytest.mark.parametrize("shape", [b"%b", b"[%b]", b'{"cells": [%b]}'])
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b'{"cell_id": "a", "cell_id": "b"}', "duplicate key"),
        (b'{"cell_id": "caf\xe9"}', "line 1: .*not UTF-8"),
        (b'{"cell_id": ' + b"[" * 5000, "recursion limit"),
    ],
    ids=["key twice", "not UTF-8", "nesting"],
)
def test_unreadable_submissions(package, saved, shape, row, cause):
    with pytest.raises(SynthWorldError, match=cause):
        score(package, saved(shape % row))


def test_validation_lists_every_problem(package, saved):
    rows = [{"cell_id": " A ", "final_decision": "maybe"}, *flawed()[2:], flawed()[2], 5]
    path = saved([*rows, {"cell_id": "nobody"}])
    path.write_text(path.read_text() + "\n{oops\n")
    found = READER.validate(package.public, path)
    assert (found.valid, found.row_count) == (False, 10)
    assert issues(package, path) == [
        ("invalid_row", 1),
        ("duplicate_id", 7),
        ("invalid_row", 8),
        ("unknown_id", 9),
        ("malformed_json", 10),
        ("missing", None),
    ]
    assert found.issues[3].message == "cell 'nobody' is not in this benchmark"
    assert found.issues[5].message.endswith("cells have no prediction, such as b")


def test_a_document_and_its_header(package, saved):
    universe = package.public.file("identity-access-universe.json").read_bytes()
    right, wrong = {"value": sha256(universe).hexdigest()}, {"value": "0" * 64}
    header = {"identity_access_universe_digest": right, "execution": {"system_name": "mine"}}
    report = score(package, saved(header | {"cells": flawed()}))
    assert report.evaluated_system.system_name == "mine"
    for change, expected in [
        ({"identity_access_universe_digest": wrong}, ("digest_mismatch", None)),
        ({"composition_digest": right}, ("digest_mismatch", None)),
        ({"cells": [*flawed(), 5]}, ("invalid_row", None)),
        ({"cells": 3}, ("unreadable", None)),
    ]:
        assert issues(package, saved({"cells": flawed()} | change)) == [expected]
    issue, _ = READER.validate(package.public, saved(b'["cells"]')).issues
    assert issue.message == "cells[0]: not a JSON object"
