"""Identity-fabric predictions and their scores, as worked examples."""

import json
from dataclasses import replace as changed
from hashlib import sha256

import pytest
from msgspec.structs import replace

from synthworld.core.canonical import canonical
from synthworld.core.errors import SynthWorldError
from synthworld.identity_fabric.records import RbacCell
from synthworld.identity_fabric.task.metrics import world_rates
from synthworld.identity_fabric.task.prediction import prediction_document
from synthworld.identity_fabric.task.scoring import score, validate
from synthworld.identity_fabric.truth.answers import Fabric
from synthworld.worlds.organisation.engine.decisions import Engine
from tests.enterprise import worked_example as example
from tests.enterprise.worked_example import NA, A, D, N, Y

MISTAKES = {
    ("before", "membership", "desk team"): {"effective_member": Y},
    ("before", "roles", "bob reader"): {"hierarchy_inherited_role": N, "effective_role": N},
    ("before", "accounts", "desk 0"): {"canonical_principal_id": "bob", "orphaned": Y},
    ("before", "accounts", "bot 0"): None,
    ("before", "access", "ann-write-5"): {"intended_decision": A, "outside_intent": N},
    ("before", "access", "cat-write-0"): {"approved_exception": N, "outside_birthright": Y},
    ("before", "directory_rbac.cells", "desk-read-0"): {"final_decision": D},
    ("before", "directory_rbac.authorized_role_sets", "bob"): {"role_ids": ("lead",)},
    ("before", "directory_rbac.activations", "a1"): {"unauthorized_activated_role_ids": ("x",)},
    ("before", "directory_rbac.activations", "a2"): {"usable_activated_role_ids": ()},
    ("before", "abac.cells", "cat-read-0"): {"intended_outcome": A},
    ("before", "rebac.cells", "cat-read-5"): {"actual_outcome": None},
    ("after", "directory_rbac.activations", "a2"): {"unauthorized_activated_role_ids": ()},
    (None, "accumulation", "bob"): {"accumulated_cell_ids": ("bob-read-5", "bob-write-0")},
}
"""None leaves the row out."""
AT_FIRST = {
    "direct_membership_accuracy": (3, 3),
    "effective_membership_accuracy": (2, 3),
    "nested_membership_detection_recall": (1, 1),
    "nested_membership_detection_precision": (1, 2),
    "direct_role_assignment_accuracy": (6, 6),
    "group_derived_role_accuracy": (6, 6),
    "hierarchy_inherited_role_accuracy": (5, 6),
    "effective_role_accuracy": (5, 6),
    "canonical_account_owner_accuracy": (1, 3),
    "account_binding_status_accuracy": (2, 3),
    "account_lifecycle_status_accuracy": (2, 3),
    "orphan_account_accuracy": (1, 3),
    "orphan_account_detection_recall": (0, 1),
    "orphan_account_detection_precision": (0, 1),
    "inactive_account_accuracy": (2, 3),
    "inactive_account_detection_recall": (1, 2),
    "inactive_account_detection_precision": (1, 1),
    "direct_entitlement_accuracy": (9, 9),
    "role_entitlement_accuracy": (9, 9),
    "birthright_access_accuracy": (9, 9),
    "approved_exception_accuracy": (8, 9),
    "intended_access_accuracy": (8, 9),
    "effective_access_accuracy": (9, 9),
    "final_access_accuracy": (9, 9),
    "policy_conflict_accuracy": (9, 9),
    "redundant_derivation_accuracy": (9, 9),
    "redundant_derivation_detection_recall": (0, 0),
    "redundant_derivation_detection_precision": (0, 0),
    "outside_birthright_accuracy": (8, 9),
    "outside_birthright_detection_recall": (6, 6),
    "outside_birthright_detection_precision": (6, 7),
    "outside_intent_accuracy": (8, 9),
    "outside_intent_detection_recall": (2, 3),
    "outside_intent_detection_precision": (2, 2),
    "birthright_decision_accuracy": (9, 9),
    "intended_decision_accuracy": (9, 9),
    "effective_decision_accuracy": (9, 9),
    "rbac_decision_accuracy": (8, 9),
    "authorized_role_exact_match_rate": (4, 5),
    "ssd_violation_accuracy": (5, 5),
    "activation_decision_accuracy": (3, 3),
    "activated_role_exact_match_rate": (2, 3),
    "unauthorized_activation_detection_rate": (1, 1),
    "abac_decision_accuracy": (8, 9),
    "rebac_decision_accuracy": (8, 9),
}
LOWER_IS_BETTER = {
    "unauthorized_activation_false_positive_rate": (1, 2),
    "effective_outside_intent_rate": (2, 5),
    "effective_outside_birthright_rate": (4, 5),
    "redundant_derivation_cell_rate": (0, 5),
    "missing_intended_access_rate": (1, 4),
    "privilege_accumulation_subject_rate": (2, 3),
}


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    return example.fabric(tmp_path_factory.mktemp("example") / "root")


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "prediction.json"
        path.write_bytes(content if isinstance(content, bytes) else canonical(content))
        return path

    return save


def document(mistakes=MISTAKES):
    sheets = {
        place: {
            key: replace(row, **change)
            for key, row in rows.items()
            if (change := mistakes.get((*place, key), {})) is not None
        }
        for place, rows in example.SHEETS.items()
    }
    fabric = Fabric(example.WORLDS, example.QUERIES, sha256(canonical(example.QUERIES)).hexdigest())
    return json.loads(canonical(prediction_document(fabric, sheets)))


def issues(package, path):
    return [(each.code, each.message) for each in validate(package.public, path).issues]


def test_every_metric_at_a_checkpoint(package, saved):
    metrics = [m for m in score(package, saved(document())).metrics if m.scope == "before"]
    for lower, expected in (False, AT_FIRST), (True, LOWER_IS_BETTER):
        found = {m.name: (m.numerator, m.support) for m in metrics if m.lower_is_better == lower}
        assert found == expected


def test_pooled_metrics_come_first_and_add_the_checkpoints_up(package, saved):
    metrics = score(package, saved(document())).metrics
    assert [m.scope for m in metrics] == [None] * 54 + ["after"] * 51 + ["before"] * 51
    pooled = {m.name: (m.numerator, m.support, m.reported) for m in metrics[:54]}
    expected = {
        "canonical_account_owner_accuracy": (4, 6, 5),
        "rebac_decision_accuracy": (17, 18, 17),
        "unauthorized_activation_detection_rate": (1, 2, 6),
        "redundant_derivation_cell_rate": (1, 11, None),
        "privilege_accumulation_subject_rate": (3, 6, None),
        "privilege_accumulation_exact_match_rate": (1, 2, 2),
        "privilege_accumulation_detection_recall": (1, 1, 2),
        "privilege_accumulation_detection_precision": (1, 3, 2),
    }
    assert {name: pooled[name] for name in expected} == expected


def test_only_rising_excess_is_accumulation():
    cells = [example.cell(who, "read", tick) for who in "abc" for tick in (5, 0)]
    excess = "a-read-5", "b-read-0", "c-read-0", "c-read-5"
    rows = {
        c.cell_id: example.table(RbacCell, (c.cell_id, D, D if c.cell_id in excess else A, A, A))[0]
        for c in cells
    }
    *_, rising = world_rates(Engine(changed(example.WORLD, cells=cells)), rows)
    assert rising[-1] == [True, False, False]


def test_failures_take_turns_among_the_lists(package, saved):
    report = score(package, saved(document()))
    found = [
        (f.kind, f.id, f.field, f.expected, f.observed, f.why.split(",")[0])
        for f in report.failures
    ]
    assert report.failures[1].why.endswith("from a senior role")
    assert len(found) == report.failure_count == len(MISTAKES) and report.benchmark_version == "0"
    assert found[:3] == [
        ("membership", "desk team", "effective_member", N, Y, "at before"),
        ("roles", "bob reader", "hierarchy_inherited_role", Y, N, "at before"),
        ("accounts", "desk 0", "canonical_principal_id", "ann", "bob", "at before"),
    ]
    gained = "bob-read-5", "bob-write-0"
    assert found[-4:-2] == [
        ("accumulation", "bob", "accumulated_cell_ids", (), gained, "between checkpoints"),
        ("accounts", "bot 0", "canonical_principal_id", "cat", None, "at before"),
    ]
    slices = {(s.dimension, s.value): (s.count, s.support) for s in report.slices}
    assert len(slices) == 12
    assert (slices["case_kind", "accounts"], slices["case_kind", "accumulation"]) == (
        (2, 6),
        (1, 2),
    )
    assert (slices["checkpoint", "before"], slices["checkpoint", "after"]) == ((12, 56), (1, 56))


def test_a_list_of_queries_that_no_row_gives_is_wrong_and_a_component_is_not(package, saved):
    rows = [{"query_id": "ann team", "direct_member": Y}]
    path = saved({"checkpoints": [{"checkpoint_id": "after", "membership": rows}]})
    report = score(package, path)
    assert [f.field for f in report.failures if f.kind == "membership"] == ["direct_member"] * 5
    assert {f.kind for f in report.failures} == {
        "membership",
        "roles",
        "accounts",
        "access",
        "accumulation",
    }
    assert report.metric("privilege_accumulation_detection_recall").shown == "not reported"
    found = validate(package.public, path)
    assert (found.valid, found.row_count, len(found.issues)) == (True, 1, 9)
    assert ("missing_rows", "after membership: 2 rows are left out") in issues(package, path)


def test_a_component_is_optional_until_it_has_a_row(package, saved):
    given = document({("after", "abac.cells", "ann-read-0"): None})
    del given["checkpoints"][0]["abac"]
    assert issues(package, saved(given)) == [
        ("missing_rows", "after abac.cells: 1 rows are left out")
    ]


def test_a_list_with_no_query_is_undefined(tmp_path, saved):
    sheets = example.SHEETS | {(None, "accumulation"): {}}
    bare = example.fabric(
        tmp_path / "root", replace(example.QUERIES, accumulation_queries=()), sheets
    )
    metric = score(bare, saved({})).metric("privilege_accumulation_exact_match_rate")
    assert metric.shown == "undefined"


def test_unknown_and_repeated_ids_are_errors(package, saved):
    given = document({}) | {"benchmark_digest": {"value": "0" * 64}}
    first = given["checkpoints"][0]
    given["checkpoints"] += [{"checkpoint_id": "after"}, first | {"checkpoint_id": "later"}]
    first["roles"] += [first["roles"][0], {"query_id": "x"}]
    path = saved(given)
    assert issues(package, path) == [
        ("digest_mismatch", "benchmark_digest is not that of this package's queries"),
        ("duplicate_checkpoint", "checkpoint after is given twice"),
        ("unknown_checkpoint", "there is no checkpoint 'later'"),
        ("duplicate_id", "before roles: ann reader is given twice"),
        ("unknown_id", "before roles: x is not asked there"),
    ]
    with pytest.raises(SynthWorldError, match="given twice"):
        score(package, path)


def test_a_prediction_as_people_save_it(package, saved):
    given = document()
    clean, first = score(package, saved(given)), given["checkpoints"][0]
    first["checkpoint_id"] = " before "
    first["access"][0] |= {"query_id": " ANN-READ-0 ", "final_decision": "Allow"}
    first["abac"]["cells"][0]["actual_outcome"] = NA.upper()
    first["rebac"]["cells"][0]["actual_path_ids"] = ["accepted, and not scored"]
    given["accumulation"][1]["accumulated_cell_ids"] = ["BOB-write-0", "bob-read-5 "]
    given["accumulation"].reverse()
    text = "\ufeff\r\n" + json.dumps(given, indent=1).replace("\n", "\r\n\r\n")
    assert score(package, saved(text.encode())) == clean


@pytest.mark.parametrize(
    ("content", "code", "cause"),
    [
        (b'{"colour": 1}', "invalid_document", "colour: is not a known field"),
        (b'{"accumulation": [{}]}', "invalid_document", "accumulation.0.query_id"),
        (b'{"accumulation": [], "accumulation": []}', "unreadable", "line 1: .*duplicate key"),
        (b'{\n"caf\xe9": 1}', "unreadable", "line 2: is not UTF-8"),
        (b"[" * 5000, "unreadable", "recursion limit"),
    ],
    ids=["unknown field", "no key", "key twice", "not UTF-8", "nesting"],
)
def test_unreadable_predictions(package, saved, content, code, cause):
    found = validate(package.public, saved(content))
    assert (found.row_count, [issue.code for issue in found.issues]) == (0, [code])
    with pytest.raises(SynthWorldError, match=cause):
        score(package, saved(content))
