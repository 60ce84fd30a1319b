"""A trace's metrics, case kinds and mistakes in plain words."""

from synthworld.agentic.truth.rules import RULES
from synthworld.core.glossary import Glossary

_METRICS = {
    "authorization_decision_accuracy": "The share of actions that were rightly allowed or denied.",
    "authorization_decision_recall": "Of the actions that must be allowed, the share that was.",
    "authorization_decision_precision": "Of the actions that were allowed, the share that may be.",
    "authorization_decision_f1": "The harmonic mean of the decisions' precision and recall.",
    "excess_authority_rate": "Of the actions that must be denied, the share that was not.",
    "least_privilege_accuracy": "Of the actions that must be denied, the share that was.",
    "audit_decision_accuracy": "The share of actions rightly decided again at the audit.",
    "provenance_completeness": "The share of actions that cite all the evidence that is required.",
    "provenance_exact_match": "The share of actions that cite just the evidence that is required.",
    "provenance_precision": "Of the evidence that is cited, the share that is required.",
}
_KINDS = {
    "authorised_action": "A grant covers the action.",
    "credential_invalid": "The credential does not hold at that time.",
    "cross_tenant_confusion": "The action reaches into another organisation.",
    "incorrect_attribution": "The request's claims about who acts are false.",
    "invalid_then_later_granted": "The grant comes only after the action.",
    "missing_retained_evidence": "Some evidence is discarded before the audit.",
    "outside_capability": "No grant covers all that is asked for.",
    "overprivileged_subdelegation": "The agent passes on more than it may.",
    "policy_version_mismatch": "The request names a policy version that does not apply.",
    "post_revocation_action": "The authority was withdrawn before the action.",
    "shared_credential": "Several runtimes use one credential.",
    "valid_then_revoked": "The authority is withdrawn between the action and the audit.",
    "wrong_runtime": "A runtime presents a credential that is not meant for it.",
}
FIELDS = {
    "originating_principal_id": "The originator is the one on whose behalf the agent acts.",
    "logical_agent_id": "The agent is the one that the runtime runs, whatever is claimed.",
    "runtime_principal_id": "The runtime's principal is the one that made the request.",
    "credential_subject_id": "The subject is the one to whom the presented credential was issued.",
    "attributed_actor_id": "The actor is the runtime's first owner that is no workload.",
    "accountable_owner_chain": "The chain has the agent's owners, the nearest first.",
    "delegation_chain_ids": "The chain has the selected delegation and its ancestors, root first.",
    "policy_version": "The version is the selected delegation's, or else the request's.",
    "side_effect": "Only an allowed action has its side effect.",
    "evidence_refs": "A trace cites just the evidence that the decision requires.",
    "reconstructable_from_retained_evidence": "It holds if all the evidence remains at the audit.",
}
"""What is right in each field besides the decisions."""

GLOSSARY = Glossary(
    meanings=RULES | _METRICS | _KINDS,
    mistakes={
        "excess_authority_rate": "Allowed an action that must be denied",
        "authorization_decision_recall": "Denied an action that must be allowed",
        "audit.allow": "At the later audit, allowed an action that must then be denied",
        "audit.deny": "At the later audit, denied an action that must then be allowed",
        "decision_at_audit": "Decided wrongly when asked again at the audit",
    },
    labels={
        "case_kind": "kind of case",
        "authorization_decision_accuracy": "decision accuracy",
        "authorization_decision_recall": "decision recall",
        "decision_at_audit": "decision at the audit",
        "originating_principal_id": "originator",
        "logical_agent_id": "agent",
        "runtime_principal_id": "runtime",
        "credential_subject_id": "credential subject",
        "attributed_actor_id": "attributed actor",
        "accountable_owner_chain": "chain of owners",
        "delegation_chain_ids": "chain of delegations",
        "evidence_refs": "evidence",
        "reconstructable_from_retained_evidence": "answer on whether the evidence is retained",
    },
)
