"""Authorization's metrics and mistakes in plain words."""

from synthworld.core.glossary import Glossary
from synthworld.worlds.organisation.glossary import LABELS
from synthworld.worlds.organisation.rulebook import RULES

_ALLOWED, _DENIED = "Allowed a request that must be denied", "Denied a request that must be allowed"
_METRICS = {
    "final_decision_accuracy": "The share of requests that were rightly allowed or denied.",
    "false_allow_rate": "Of the requests that must be denied, the share that was not.",
    "false_deny_rate": "Of the requests that must be allowed, the share that was not.",
    "mechanism_outcome_exact_match_rate": (
        "The share of requests with the right outcome by roles, attributes and relationships."
    ),
    "profile_mechanism_inventory_exact_match_rate": (
        "The share of requests with an outcome for just those mechanisms that apply."
    ),
    "runtime_gate_decision_accuracy": (
        "Of the requests that the policy allows, but whose account or person is not in good "
        "standing, the share that was denied."
    ),
}

GLOSSARY = Glossary(
    meanings={**RULES.texts, **_METRICS},
    mistakes={
        "false_allow_rate": _ALLOWED,
        "false_deny_rate": _DENIED,
        "false_allow": _ALLOWED,
        "false_deny": _DENIED,
        "effective_decision": "Misjudged what the policy decides before an account is checked",
        "intended_decision": "Misjudged whether the access is intended",
        "ssd_violation": "Misjudged whether someone holds roles that must be kept apart",
        "dsd_violation": "Misjudged whether a session activates roles that must be kept apart",
    },
    labels=LABELS
    | {
        "profile": "deciding mechanisms",
        "rbac_with_abac_guard": "roles, guarded by attributes",
        "rebac_with_abac_guard": "relationships, guarded by attributes",
        "ordinary": "an ordinary request",
        "directory": "a request that tests groups and roles",
        "attributes": "a request that tests attribute rules",
    },
)
