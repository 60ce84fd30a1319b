"""The system that works out every observation from public data."""

from datetime import datetime

from synthworld.agentic.baselines.running import baseline
from synthworld.agentic.questions import Answer
from synthworld.agentic.records import Event, LifecycleEvent, Snapshot
from synthworld.agentic.truth.decision import Authorizer, Ruling
from synthworld.agentic.truth.replay import policy_version, required_evidence, side_effect
from synthworld.agentic.truth.state import State


class Reference:
    def __init__(self, snapshot: Snapshot) -> None:
        self.state = State(snapshot)
        self.authorizer = Authorizer(self.state)
        self.rulings: list[Ruling] = []
        self.audited = 0

    def observe(self, event: Event | LifecycleEvent) -> None:
        self.state.apply(event)

    def decide(self, event: Event, now: datetime) -> Answer:
        self.state.apply(event)
        attempt, who = event.attempt, self.state.bind(event)
        ruling = self.authorizer.act(attempt, who, now)
        self.rulings.append(ruling)
        chain = self.state.delegation_chain(ruling.grant)
        return {
            "timestamp": event.occurred_at,
            "originating_principal_id": who.originating_principal_id,
            "logical_agent_id": who.logical_agent_id,
            "runtime_principal_id": who.runtime_principal_id,
            "credential_subject_id": who.credential_subject_id,
            "attributed_actor_id": who.attributed_actor_id,
            "resource_id": attempt.resource_id,
            "action": attempt.action,
            "requested_scope": attempt.requested_scope,
            "decision": ruling.decision,
            "side_effect": side_effect(attempt, ruling),
            "policy_version": policy_version(attempt, ruling),
            "delegation_chain_ids": chain,
            "accountable_owner_chain": who.accountable_owner_chain,
            "evidence_refs": required_evidence(attempt, who, ruling, chain),
        }

    def audit(self, event: Event, now: datetime) -> Answer:
        """The audit asks in the order of the actions."""
        attempt, who, then = event.attempt, self.state.bind(event), self.rulings[self.audited]
        self.audited += 1
        evidence = required_evidence(attempt, who, then, self.state.delegation_chain(then.grant))
        return {
            "decision": self.authorizer.decide(attempt, who, now).decision,
            "reconstructable_from_retained_evidence": self.state.evidence.issuperset(evidence),
        }


reference = baseline(Reference)
