"""An identity fabric's lists, metrics and mistakes in plain words."""

from collections.abc import Iterator

from synthworld.core.glossary import Glossary
from synthworld.identity_fabric.task.metrics import MEASURES
from synthworld.worlds.organisation.glossary import LABELS

ASKED = {
    "direct_member": "whether someone is a direct member of a group",
    "effective_member": "whether someone is in a group, directly or through nested groups",
    "direct_role_assignment": "whether someone is given a role directly",
    "group_derived_role": "whether someone has a role through a group",
    "hierarchy_inherited_role": "whether someone inherits a role from a senior one",
    "effective_role": "whether someone has a role",
    "canonical_principal_id": "who owns an account",
    "binding_status": "whether an account is held by its owner",
    "lifecycle_status": "the state of an account",
    "orphaned": "whether an account has no holder",
    "inactive": "whether an account is inactive",
    "direct_entitlement": "whether access comes from a direct entitlement",
    "role_entitlement": "whether access comes from a role",
    "birthright_access": "whether access is a birthright",
    "birthright_decision": "whether a birthright allows a request",
    "approved_exception": "whether access is an approved exception",
    "intended_decision": "whether access is intended",
    "effective_decision": "whether the policy allows a request",
    "final_decision": "whether a request is allowed in the end",
    "policy_conflict": "whether the policies conflict",
    "redundant_derivation": "whether access is granted in several ways",
    "outside_birthright": "whether access goes beyond birthrights",
    "outside_intent": "whether access is held but not intended",
    "role_ids": "which roles someone holds",
    "ssd_violation": "whether someone holds roles that must be kept apart",
    "expected_outcome": "whether a session should be accepted",
    "observed_outcome": "whether a session was accepted",
    "actual_activated_role_ids": "which roles a session activates",
    "usable_activated_role_ids": "which of a session's roles are usable",
    "unauthorized_activated_role_ids": "which of a session's roles are not authorized",
    "actual_outcome": "what attribute or relationship rules decide",
    "intended_outcome": "what those rules are intended to decide",
    "accumulated_cell_ids": "which unintended access someone gained between checkpoints",
}
"""What each field answers."""
LISTS = {
    "membership": "group memberships",
    "roles": "roles held",
    "accounts": "accounts",
    "access": "access requests",
    "accumulation": "access gained over time",
    "directory_rbac.cells": "requests judged by roles alone",
    "directory_rbac.authorized_role_sets": "each subject's set of roles",
    "directory_rbac.activations": "sessions",
    "abac.cells": "requests judged by attributes alone",
    "rebac.cells": "requests judged by relationships alone",
}
_FINDINGS = {
    "nested_membership": "memberships through nested groups",
    "orphan_account": "accounts without a holder",
    "inactive_account": "inactive accounts",
    "redundant_derivation": "cases of access granted in several ways",
    "outside_birthright": "cases of access beyond birthrights",
    "outside_intent": "cases of unintended access",
    "privilege_accumulation": "gains of unintended access",
}
_OF_THE_WORLD = {
    "effective_outside_intent_rate": "access by roles that is not intended",
    "effective_outside_birthright_rate": "access by roles that is no birthright",
    "redundant_derivation_cell_rate": "access by roles that is granted in several ways",
    "missing_intended_access_rate": "intended access that the roles do not give",
    "privilege_accumulation_subject_rate": "subjects whose unintended access grows",
}
_SESSIONS = {
    "detection": "Of the sessions with an unauthorized role, the share that was found.",
    "false_positive": "Of the other sessions, the share that was reported to have one.",
}


def _meanings() -> Iterator[tuple[str, str]]:
    for measure in (each for own in MEASURES.values() for each in own):
        if asked := " and ".join(ASKED[name] for name in measure.fields if name in ASKED):
            yield measure.name, f"The share of right answers on {asked}."
    for stem, found in _FINDINGS.items():
        yield f"{stem}_detection_recall", f"Of the true {found}, the share that was found."
        yield f"{stem}_detection_precision", f"Of the reported {found}, the share that is true."
    for name, what in _OF_THE_WORLD.items():
        yield name, f"No score, but a fact about this world: the share of {what}."
    for stem, meaning in _SESSIONS.items():
        yield f"unauthorized_activation_{stem}_rate", meaning


def _mistakes() -> Iterator[tuple[str, str]]:
    for field, asked in ASKED.items():
        if claim := asked.partition("whether ")[2]:
            yield f"{field}.yes", f"Wrongly said that {claim}"
            yield f"{field}.no", f"Missed that {claim}"
        yield field, f"Misjudged {asked}"


GLOSSARY = Glossary(
    meanings=dict(_meanings()),
    mistakes=dict(_mistakes()),
    labels={name: LABELS[name] for name in ("ssd", "dsd")}
    | {field: f"answer on {asked}" for field, asked in ASKED.items()}
    | LISTS
    | {"case_kind": "kind of question"},
)
