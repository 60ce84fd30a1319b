"""Records as they arrived, for engines that keep none. Nothing here applies a rule.

In particular no time is compared, no capability is matched and no revocation is passed down.
What an engine has allowed is added up for it, as a gateway's counters would be.
"""

from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from typing import Any

from msgspec import UNSET

from synthworld.agentic import records as r
from synthworld.agentic.truth.spending import Spending

Facts = dict[str, Any]

KEPT_GRANTS = 16_384
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_CONDITIONS = "max_amount", "budget", "max_uses", "requires_approval"
_STATES = {
    "credential": ("active", "suspended", "revoked", "rotated"),
    "agent": ("active", "offboarded"),
    "person": ("joined", "moved", "left"),
    "policy": ("replaced",),
}


class Grant(Facts):
    """A delegation's facts. Each change makes a new one, so its identity can key a cache."""

    __slots__ = ()
    __hash__ = object.__hash__  # type: ignore[assignment]


def microseconds(instant: datetime) -> int:
    return (instant - _EPOCH) // timedelta(microseconds=1)


def status_change(event: r.Event | r.LifecycleEvent) -> tuple[str, str, str, int] | None:
    """A lifecycle event as the kind and id of what changed, its new state, and its number."""
    match event.payload:
        case r.CredentialRotated(old_credential_id=id):
            change = "credential", id, "rotated"
        case r.CredentialStatusChanged(credential_id=id, state=state):
            change = "credential", id, state
        case r.AgentStatusChanged(agent_id=id, state=status):
            change = "agent", id, status
        case r.PersonStatusChanged(principal_id=id, state=step):
            change = "person", id, step
        case r.PolicyActivated(previous_policy_version=id):
            change = "policy", id, "replaced"
        case _:
            return None
    assert isinstance(event, r.LifecycleEvent)
    return *change, event.sequence_index


class Ledger:
    def __init__(self, snapshot: r.Snapshot) -> None:
        self._principals = {each.id: each for each in snapshot.principals}
        self._agents = {each.id: each for each in snapshot.agents}
        self._resources = {each.id: each for each in snapshot.resources}
        self._versions = {each.version for each in snapshot.policies}
        self._agent_of: dict[str | None, str] = {}
        self._runtimes: defaultdict[str, list[str]] = defaultdict(list)
        self._credentials: dict[str, r.Credential] = {}
        self._delegations: dict[str, r.Delegation] = {}
        self._naming: defaultdict[str | None, set[str]] = defaultdict(set)
        """Delegations by their grantee, and by their originator."""
        self._revoked: set[str] = set()
        self._last: dict[tuple[str, str, str], int] = {}
        self._conditions: dict[str, Facts] = {}
        """Of the delegations that have any."""
        self._approvals: dict[str, r.Approval] = {}
        self._spending = Spending()
        self._children: dict[str | None, list[str]] = {}
        self._grants: dict[str, Grant] = {}
        """Those that were asked for lately, and that only a revocation can change."""

    def observe(self, event: r.Event | r.LifecycleEvent) -> None:
        match event.payload:
            case r.RuntimeSpawned(runtime=runtime):
                self._agent_of[runtime.runtime_principal_id] = runtime.logical_agent_id
                self._runtimes[runtime.logical_agent_id].append(runtime.runtime_principal_id)
            case r.CredentialIssued(credential=credential):
                self._credentials[credential.id] = credential
            case r.DelegationGranted(delegation=grant):
                self._delegations[grant.id] = grant
                self._children.setdefault(grant.parent_delegation_id, []).append(grant.id)
                self._naming[grant.grantee_agent_id].add(grant.id)
                self._naming[grant.originating_principal_id].add(grant.id)
                if found := _present(**{n: getattr(grant.capability, n) for n in _CONDITIONS}):
                    self._conditions[grant.id] = found
            case r.ApprovalGiven(approval=approval):
                self._approvals[approval.id] = approval
            case r.DelegationRevoked(delegation_id=id):
                self._revoked.add(id)
                self._forget(id)
            case _ if change := status_change(event):
                self._last[change[:3]] = change[3]

    def facts(self, event: r.Event, now: datetime) -> Facts:
        """An attempt with the records that it names, and every delegation of either party.

        So it is the policy that matches the grantee, and the originator. What is unknown or
        absent is left out. docs/systems.md lists the fields.
        """
        attempt = event.attempt
        approval = self._approvals.get(attempt.approval_id or "")
        version, agent = attempt.policy_version, self._agent_of.get(attempt.runtime_principal_claim)
        credential = self._credentials.get(attempt.presented_credential_id)
        originator, proposal = attempt.originating_principal_claim, attempt.proposed_delegation
        candidates = sorted(self._naming[agent] | self._naming[originator])
        return _present(
            now=microseconds(now),
            runtime=attempt.runtime_principal_claim or "",
            action=attempt.action,
            resource=self._resource(attempt.resource_id),
            scopes=attempt.requested_scope,
            purpose=attempt.purpose,
            policy=self._status("policy", version) | {"known": version in self._versions},
            claims=_present(
                agent=attempt.logical_agent_claim, actor=attempt.attributed_actor_claim
            ),
            originator=originator and self._person(originator),
            agent=agent and self._agent(agent),
            credential=credential and self._credential(credential),
            delegations=[
                self._grants.get(id) or self._delegation(id, event.id) for id in candidates
            ],
            proposal=proposal and self._proposal(proposal),
            presented=attempt.presented_delegation_id,
            amount=attempt.amount,
            path=attempt.path and _path(attempt.path),
            approval=approval and self._approval(approval, event.id),
        )

    def charge(self, event: r.Event, now: datetime, grant: Facts) -> None:
        """Records that the engine allowed an action under this delegation. An audit is free."""
        if now != event.occurred_at:
            return
        links, attempt = conditional_links(grant), event.attempt
        self._spending.charge([link["id"] for link in links], event.id, attempt.amount or 0)
        if any(link.get("requires_approval") for link in links):
            self._spending.charge([("approval", attempt.approval_id)], event.id, 0)

    def decided(self, event: r.Event, now: datetime, allows: Callable[[Facts], bool]) -> bool:
        """Asks an engine that does not say which delegation it used, and charges what it allows.

        Where that matters, it is asked again with each delegation alone, in order of id.
        """
        facts = self.facts(event, now)
        if not allows(facts):
            return False
        grants = facts["delegations"]
        if self._conditions and now == event.occurred_at:
            held = [each for each in grants if each["grantee"] == facts.get("agent", {}).get("id")]
            if any(map(conditional_links, held)):
                serving = (each for each in held if allows(facts | {"delegations": [each]}))
                if grant := next(serving, None):
                    self.charge(event, now, grant)
        return True

    def _status(self, kind: str, id: str) -> Facts:
        """`last` has the number of the latest lifecycle event of each state, or 0."""
        return {"id": id, "last": {s: self._last.get((kind, id, s), 0) for s in _STATES[kind]}}

    def _resource(self, id: str) -> Facts:
        return {"id": id, "organisation": self._resources[id].organisation_id}

    def _person(self, id: str) -> Facts:
        organisation = self._principals[id].organisation_id or ""
        return self._status("person", id) | {"organisation": organisation}

    def _agent(self, id: str) -> Facts:
        agent, runtimes = self._agents[id], list(self._runtimes[id])
        owners, waiting = {}, [agent.owner_principal_id, *runtimes]
        for principal in waiting:
            owner = self._principals[principal].owner_principal_id
            if owner and principal not in owners:
                owners[principal] = owner
                waiting.append(owner)
        return self._status("agent", id) | {
            "organisation": agent.organisation_id,
            "owner": agent.owner_principal_id,
            "runtimes": runtimes,
            "owners": owners,
        }

    def _credential(self, credential: r.Credential) -> Facts:
        return self._status("credential", credential.id) | {
            "subject": credential.subject_principal_id,
            "runtimes": credential.allowed_runtime_principal_ids,
            **_window(credential),
        }

    def _delegation(self, id: str, action_id: str) -> Grant:
        """`ancestors` is nearest first, and `revoked` says that an event named that very one."""
        grant, ancestors = self._delegations[id], []
        parent = grant.parent_delegation_id
        while parent is not None:
            ancestors.append(self._link(parent, action_id))
            parent = self._delegations[parent].parent_delegation_id
        facts = Grant(_terms(grant), **self._link(id, action_id), ancestors=ancestors)
        if not conditional_links(facts):
            if len(self._grants) == KEPT_GRANTS:
                self._grants.clear()
            self._grants[id] = facts
        return facts

    def _forget(self, id: str) -> None:
        """Drops the kept facts of a delegation, and of those that list it as an ancestor."""
        family = [id]
        for member in family:
            self._grants.pop(member, None)
            family += self._children.get(member, ())

    def _link(self, id: str, action_id: str) -> Facts:
        link = {"id": id, "revoked": id in self._revoked}
        if id not in self._conditions:
            return link
        spent = self._spending.of_others(id, action_id)
        return link | self._conditions[id] | {"spent": spent.amount, "uses": spent.uses}

    def _approval(self, approval: r.Approval, action_id: str) -> Facts:
        approver = self._principals[approval.approver_principal_id]
        return _present(
            id=approval.id,
            approver={
                "id": approver.id,
                "kind": approver.kind,
                "organisation": approver.organisation_id or "",
            },
            agent=approval.logical_agent_id,
            originator=approval.originating_principal_id,
            resource=approval.resource_id,
            action=approval.action,
            scopes=approval.requested_scope,
            purpose=approval.purpose,
            path=approval.path,
            amount=approval.amount,
            expires_at=microseconds(approval.expires_at),
            uses=self._spending.of_others(("approval", approval.id), action_id).uses,
        )

    def _proposal(self, proposal: r.Delegation) -> Facts:
        grantee = self._agents[proposal.grantee_agent_id]
        named = [self._resources[id].organisation_id for id in proposal.capability.resource_ids]
        people = proposal.originating_principal_id, proposal.delegator_principal_id
        named += [self._principals[id].organisation_id or "" for id in people]
        prefixes = proposal.capability.path_prefixes
        return _terms(proposal) | {
            **_present(paths=prefixes and [_path(prefix) for prefix in prefixes]),
            "grantee_parent": grantee.parent_agent_id or "",
            "grantee_organisation": grantee.organisation_id,
            "organisations": sorted(set(named)),
        }


def _terms(grant: r.Delegation) -> Facts:
    return {
        "id": grant.id,
        "parent": grant.parent_delegation_id or "",
        "originator": grant.originating_principal_id,
        "delegator": grant.delegator_principal_id,
        "grantee": grant.grantee_agent_id,
        "policy": grant.policy_version,
        "resources": grant.capability.resource_ids,
        "actions": grant.capability.actions,
        "scopes": grant.capability.scopes,
        "purpose": grant.capability.purpose,
        "may_delegate": grant.capability.may_delegate,
        **_window(grant),
        **_present(prefixes=grant.capability.path_prefixes),
    }


def _path(text: str) -> Facts:
    """`lineage` has the path and each folder above it."""
    segments = text.split("/")[1:]
    return {
        "text": text,
        "segments": segments,
        "lineage": list(accumulate(f"/{s}" for s in segments)),
    }


def _window(record: r.Credential | r.Delegation) -> Facts:
    return {name: microseconds(getattr(record, name)) for name in ("valid_from", "expires_at")}


def _present(**fields: object) -> Facts:
    return {
        name: value for name, value in fields.items() if value is not None and value is not UNSET
    }


def ownership(agent: Facts) -> dict[str, list[str]]:
    """An agent has its owner and its runtimes, and each principal has its own owner."""
    owners = {principal: [owner] for principal, owner in agent["owners"].items()}
    return owners | {
        agent["id"]: [agent["owner"], *agent["runtimes"], *owners.get(agent["id"], ())]
    }


def lineage(grant: Facts) -> list[Facts]:
    """A delegation and its ancestors, nearest first."""
    return [grant, *grant["ancestors"]]


def conditional_links(grant: Facts) -> list[Facts]:
    """Those of its lineage that have a limit or speak of approval."""
    return [link for link in lineage(grant) if "uses" in link]
