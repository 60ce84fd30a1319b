"""When stretches of a world can be replayed apart, with the verdicts of the whole.

Replay looks everything up by name. Most names must exist, so a stretch that is valid alone has
made those itself. If, besides, no two stretches have a name in common, none can change what another
looks up. A new rule that looks up a name which need not exist must add it to `names_in`.
"""

from collections.abc import Iterable

from msgspec import UNSET

from synthworld.agentic import records as r


def subject_of(evidence_ref: str) -> str:
    """The id or version in a label such as `required_evidence` gives."""
    return evidence_ref.split(":", 2)[-1]


def names_in(
    entities: Iterable[r.Principal | r.Agent | r.Resource],
    events: Iterable[r.Event],
    changes: Iterable[r.LifecycleEvent],
) -> set[str]:
    """What a stretch makes or retains, the organisations and policies that it touches, and what it
    may look up in vain. It is given only the initial evidence that is about these names.
    """
    names: set[str] = set()
    evidence: set[str] = set()
    for entity in entities:
        names.add(entity.id)
        if entity.organisation_id is not None:
            names.add(entity.organisation_id)
    for event in events:
        names.add(event.id)
        evidence.update(event.evidence_refs)
        match payload := event.payload:
            case r.ActionAttempted():
                attempt = payload.attempt
                names.add(attempt.policy_version)
                if attempt.proposed_delegation:
                    names.add(attempt.proposed_delegation.policy_version)
                if attempt.presented_delegation_id is not UNSET:
                    names.add(attempt.presented_delegation_id)
                if attempt.approval_id is not UNSET:
                    names.add(attempt.approval_id)
            case r.DelegationGranted():
                names.add(payload.delegation.id)
                names.add(payload.delegation.policy_version)
            case r.CredentialIssued():
                names.add(payload.credential.id)
            case r.RuntimeSpawned():
                names.add(payload.runtime.id)
            case r.ApprovalGiven():
                names.add(payload.approval.id)
    for change in changes:
        if isinstance(change.payload, r.PolicyActivated):
            names |= {change.payload.previous_policy_version, change.payload.policy_version}
    names.update(map(subject_of, evidence))
    return names
