"""The words that the reports on an organisation's access share."""

LABELS = {
    "case_kind": "kind of case",
    "rbac": "decision by roles (RBAC)",
    "abac": "decision by attributes (ABAC)",
    "rebac": "decision by relationships (ReBAC)",
    "effective_decision": "policy decision",
    "policy_conflict": "answer on whether the policies conflict",
    "binding_status": "answer on whether an account is held by its owner",
    "lifecycle_status": "answer on whether an account is active",
    "ssd_violation": "answer on whether someone holds roles that must be kept apart",
    "dsd_violation": "answer on whether a session activates roles that must be kept apart",
    "ssd": "separation of held roles",
    "dsd": "separation of activated roles",
}
