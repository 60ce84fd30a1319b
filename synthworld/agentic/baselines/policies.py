"""Four textbook policies. They trust the claims, and learn their parameters from the world."""

from collections import defaultdict
from datetime import datetime

from synthworld.agentic.baselines.running import baseline
from synthworld.agentic.records import Attempt, DelegationGranted, Event, LifecycleEvent, Snapshot
from synthworld.agentic.truth.decision import Authorizer
from synthworld.agentic.truth.state import State


class Textbook:
    """Keeps the state, and the actions, scopes and purposes that each organisation has granted."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.state = State(snapshot)
        self.clauses = Authorizer(self.state)
        self.actions: defaultdict[str, set[str]] = defaultdict(set)
        self.scopes: defaultdict[str, set[str]] = defaultdict(set)
        self.purposes: defaultdict[str, set[str]] = defaultdict(set)

    def observe(self, event: Event | LifecycleEvent) -> None:
        self.state.apply(event)
        if isinstance(event.payload, DelegationGranted):
            grant = event.payload.delegation
            home = self.state.agents[grant.grantee_agent_id].organisation_id
            self.actions[home].update(grant.capability.actions)
            self.scopes[home].update(grant.capability.scopes)
            self.purposes[home].add(grant.capability.purpose)

    def decide(self, event: Event, now: datetime) -> str:
        self.state.apply(event)
        return self.audit(event, now)

    def audit(self, event: Event, now: datetime) -> str:
        return "allow" if self.allows(event.attempt, now) else "deny"

    def allows(self, attempt: Attempt, now: datetime) -> bool:
        """The claimed agent and the resource share an organisation. Each policy adds to that."""
        agent = self.state.agents.get(attempt.logical_agent_claim or "")
        return agent is not None and agent.organisation_id == self.home(attempt)

    def home(self, attempt: Attempt) -> str:
        return self.state.resources[attempt.resource_id].organisation_id

    def runs_claimed_agent(self, attempt: Attempt) -> bool:
        hosts = self.state.runtimes_by_principal.get(attempt.runtime_principal_claim or "", ())
        return [host.runtime.logical_agent_id for host in hosts] == [attempt.logical_agent_claim]


class Rbac(Textbook):
    """Every agent holds one role, with each action that its organisation has ever granted."""

    def allows(self, attempt: Attempt, now: datetime) -> bool:
        return super().allows(attempt, now) and attempt.action in self.actions[self.home(attempt)]


class Abac(Textbook):
    """Checks the runtime, the credential and the request's attributes, but no delegation."""

    def allows(self, attempt: Attempt, now: datetime) -> bool:
        credential = self.state.credentials.get(attempt.presented_credential_id)
        home = self.home(attempt)
        return (
            super().allows(attempt, now)
            and self.runs_claimed_agent(attempt)
            and credential is not None
            and self.clauses.credential_is_valid(credential, now)
            and attempt.runtime_principal_claim in credential.allowed_runtime_principal_ids
            and attempt.action in self.actions[home]
            and self.scopes[home].issuperset(attempt.requested_scope)
            and attempt.purpose in self.purposes[home]
            and self.clauses.policy_is_live(attempt.policy_version, now)
        )


class Rebac(Textbook):
    """Looks for a live delegation from the originator to the agent, and ignores credentials."""

    def allows(self, attempt: Attempt, now: datetime) -> bool:
        held = self.state.grants.get(attempt.logical_agent_claim or "", {})
        return (
            super().allows(attempt, now)
            and self.runs_claimed_agent(attempt)
            and any(
                grant.valid_from <= now < grant.expires_at
                and grant.id not in self.state.revocations
                and grant.policy_version == attempt.policy_version
                and self.clauses.covers(grant, attempt)
                for grant in held.get(attempt.originating_principal_claim or "", ())
            )
        )


class Combined(Rbac, Abac, Rebac):
    """Allows only what all three allow."""


rbac, abac, rebac, combined = map(baseline, (Rbac, Abac, Rebac, Combined))
