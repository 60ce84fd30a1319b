"""An agent world as a graph with a timeline."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC
from heapq import merge
from itertools import islice
from typing import Any

from msgspec import UNSET, to_builtins

from synthworld.agentic import records as r
from synthworld.agentic.files.loading import load_action_ids, load_world, stream_world
from synthworld.agentic.view import sample
from synthworld.agentic.world import World, has_own_rules
from synthworld.core.package import Tree
from synthworld.core.text import short
from synthworld.explorer.artifacts import Entry, Projection
from synthworld.explorer.graph import Graph, Key, Kind, properties, words

ACTION = "action_attempt"
_KINDS = (
    Kind("organisation", "Organisation", "Organisations", 0),
    Kind("department", "Department", "Departments", 1),
    Kind("principal", "Principal", "Principals", 2),
    Kind("delegation", "Delegation", "Delegations", 3),
    Kind("logical_agent", "Agent", "Agents", 4),
    Kind("runtime", "Runtime", "Runtimes", 5),
    Kind("credential", "Credential", "Credentials", 6),
    Kind(ACTION, "Action", "Actions", 7),
    Kind("resource", "Resource", "Resources", 8),
    Kind("proposed_delegation", "Proposal", "Proposals", 3),
    Kind("approval", "Approval", "Approvals", 6),
)
_MADE_BY = {
    "runtime": r.RuntimeSpawned,
    "credential": r.CredentialIssued,
    "delegation": r.DelegationGranted,
    ACTION: r.ActionAttempted,
    "approval": r.ApprovalGiven,
}


def fits(public: Tree) -> bool:
    return sample.fits(stream_world(public).snapshot, len(load_action_ids(public)))


def project(public: Tree, focus: str | None, include: Iterable[str]) -> Projection:
    return project_world(load_world(public), focus, include)


def project_world(
    world: World, focus: str | None = None, include: Iterable[str] = ()
) -> Projection:
    snapshot, part = world.snapshot, sample.choose(world, focus, list(include))
    graph = _AgentGraph(snapshot, part)
    timeline = tuple(graph.replay(part.events, world.lifecycle_events))
    if part.statement:
        graph.counts["proposed_delegation"] = None  # only the sample's were seen
    identity = to_builtins(world.identity) or {"synthetic": True}
    return graph.seal(
        focus,
        profile="enterprise-agentic-generated-v1" if world.identity else "agent-authority-v1",
        source=identity
        | {name: getattr(snapshot, name) for name in ("world_id", "world_version", "seed")}
        | {"family": "agentic", "public_artifact_set_sha256": world.digest}
        | {"lifecycle_is_binding": has_own_rules(snapshot)},
        title=world.scenario.title,
        description=world.scenario.description,
        timeline=timeline,
    )


def _title(noun: str, id: str) -> str:
    """For what has no name. An id that someone chose may say what it is already."""
    return id if id.lower().startswith(noun.lower()) else f"{noun} {short(id)}"


def _facts(record: Any, *names: str) -> dict[str, object]:
    return {name: value for name in names if (value := getattr(record, name)) is not UNSET}


class _AgentGraph(Graph):
    """Each event's method adds what it makes, and gives the nodes that it makes or changes."""

    def __init__(self, snapshot: r.Snapshot, part: sample.Part) -> None:
        super().__init__(_KINDS)
        self.sample, self.part = part.statement, part
        self.runtimes: dict[str | None, str] = {}
        self.children: dict[str | None, list[str]] = {}
        self.revoked: set[str] = set()
        for each in self._kept("organisation", snapshot.organisations):
            self.node(("organisation", each.id), each.display_name, tenant_id=each.tenant_id)
        for each in self._kept("department", snapshot.departments):
            self._within(("organisation", each.organisation_id), "contains", "department", each)
        for each in self._kept("principal", snapshot.principals):
            home: Key = ("organisation", each.organisation_id)
            home = ("department", each.department_id) if each.department_id else home
            key = self._within(home, "contains", "principal", each, principal_kind=each.kind)
            self.edge(("principal", each.owner_principal_id), "owns", key)
        for each in self._kept("logical_agent", snapshot.agents):
            grants = None if part.grants is None else part.grants[each.id]
            key = self._owned("logical_agent", each, grants_in_the_world=grants)
            self.edge(("logical_agent", each.parent_agent_id), "parent_agent", key)
        for each in self._kept("resource", snapshot.resources):
            self._owned("resource", each, actions=each.actions)

    def _kept(self, kind: str, records: tuple[Any, ...]) -> list[Any]:
        kept = [each for each in records if self.part.ids is None or each.id in self.part.ids]
        self.counts[kind] = len(records)
        return kept

    def _within(self, parent: Key, edge: str, kind: str, record: Any, **facts: object) -> Key:
        key = self.node((kind, record.id), record.display_name, parent, **facts)
        self.edge(parent, edge, key)
        return key

    def _owned(self, kind: str, record: r.Agent | r.Resource, **facts: object) -> Key:
        owner = "principal", record.owner_principal_id
        facts["organisation_id"] = record.organisation_id
        return self._within(owner, "owns", kind, record, **facts)

    def _label(self, kind: str, id: str) -> str:
        return self.nodes[kind, id].label if (kind, id) in self.nodes else short(id)

    def replay(self, events: list[r.Event], changes: Iterable[r.LifecycleEvent]) -> Iterator[Entry]:
        """At one instant, lifecycle events come first."""
        streams: list[Iterable[r.Event | r.LifecycleEvent]] = [changes, events]
        for event in merge(*streams, key=lambda event: event.occurred_at):
            before = len(self.edges)
            keys, facts = _HANDLERS[event.payload.event_type](self, event)
            added = islice(reversed(self.edges), len(self.edges) - before)
            related = self.ids(keys)
            if isinstance(event, r.Event):
                index, facts["evidence_refs"] = event.event_index, event.evidence_refs
            elif not self._bears(event, keys):
                continue
            else:
                index = event.sequence_index
            drawn = (edge for edge in added if edge[0] in self.nodes and edge[2] in self.nodes)
            yield Entry(
                source_event_id=event.id,
                source_event_index=index,
                occurred_at=event.occurred_at.astimezone(UTC),
                kind=event.payload.event_type,
                related_node_ids=related,
                related_edge_ids=tuple(sorted(self.edge_id(*edge) for edge in drawn)),
                properties=properties(facts),
            )
        for kind, payload in _MADE_BY.items():
            self.counts[kind] = self.part.counts[payload]

    def _bears(self, change: r.LifecycleEvent, keys: list[Key]) -> bool:
        """Whether a lifecycle event is about something in this part of the world."""
        if isinstance(change.payload, r.PolicyActivated):
            return self.part.ids is None or change.payload.previous_policy_version in self.part.ids
        return keys[0] in self.nodes

    def spawned(self, event: Any) -> "_Effect":
        runtime: r.Runtime = event.payload.runtime
        agent = "logical_agent", runtime.logical_agent_id
        label = self._label("principal", runtime.runtime_principal_id)
        key = self.node(("runtime", runtime.id), label, agent, **_facts(runtime, "organisation_id"))
        self.runtimes[runtime.runtime_principal_id] = runtime.id
        self.edge(agent, "executes_on", key)
        self.edge(key, "runs_as", ("principal", runtime.runtime_principal_id))
        self.edge(("principal", runtime.owner_principal_id), "owns", key)
        return [key], {}

    def issued(self, event: Any) -> "_Effect":
        new: r.Credential = event.payload.credential
        subject, window = ("principal", new.subject_principal_id), _facts(new, *_WINDOW)
        key = self.node(("credential", new.id), _title("Credential", new.id), subject, **window)
        self.edge(("principal", new.issuer_principal_id), "issues", key)
        self.edge(key, "subject", subject)
        for id in new.allowed_runtime_principal_ids:
            self.edge(key, "allows_runtime", ("principal", id))
        return [key], {}

    def _delegation(self, key: Key, grant: r.Delegation) -> Key:
        grantee = "logical_agent", grant.grantee_agent_id
        facts = _facts(grant.capability, "actions", "scopes", "purpose", "may_delegate")
        facts |= _facts(grant.capability, *_RESTRICTIONS)
        facts |= _facts(grant, "parent_delegation_id", "policy_version", *_WINDOW)
        self.node(key, _title(self.kinds[key[0]].label, grant.id), grantee, **facts)
        self.edge(("principal", grant.originating_principal_id), "originates", key)
        self.edge(("principal", grant.delegator_principal_id), "delegates", key)
        self.edge(("delegation", grant.parent_delegation_id), "parent_delegation", key)
        self.edge(key, "grants_to", grantee)
        for id in grant.capability.resource_ids:
            self.edge(key, "targets", ("resource", id))
        return key

    def granted(self, event: Any) -> "_Effect":
        grant: r.Delegation = event.payload.delegation
        self.children.setdefault(grant.parent_delegation_id, []).append(grant.id)
        return [self._delegation(("delegation", grant.id), grant)], {}

    def attempted(self, event: Any) -> "_Effect":
        attempt: r.Attempt = event.attempt
        label = f"{words(attempt.action)}: {self._label('resource', attempt.resource_id)}"
        runtime = "runtime", self.runtimes.get(attempt.runtime_principal_claim)
        facts = _facts(attempt, *{*attempt.__struct_fields__} - _NOT_FACTS)
        key = self.node((ACTION, event.id), label, runtime, **facts)
        self.edge(("principal", attempt.originating_principal_claim), "claims_originator", key)
        self.edge(("logical_agent", attempt.logical_agent_claim), "claims_agent", key)
        self.edge(("principal", attempt.runtime_principal_claim), "claims_runtime", key)
        self.edge(key, "presents", ("credential", attempt.presented_credential_id))
        self.edge(key, "attempts", ("resource", attempt.resource_id))
        self.edge(key, "names_delegation", ("delegation", attempt.presented_delegation_id or None))
        self.edge(key, "names_approval", ("approval", attempt.approval_id or None))
        if grant := attempt.proposed_delegation:
            proposal = "proposed_delegation", grant.id
            if proposal in self.nodes:  # nothing makes a proposal's id unique
                proposal = "proposed_delegation", f"{grant.id} in {event.id}"
            self._delegation(proposal, grant)
            self.edge(key, "proposes_delegation", proposal)
        return [key], {}

    def approved(self, event: Any) -> "_Effect":
        new: r.Approval = event.payload.approval
        agent = "logical_agent", new.logical_agent_id
        facts = _facts(new, "action", "requested_scope", "purpose", "path", "amount", "expires_at")
        key = self.node(("approval", new.id), _title("Approval", new.id), agent, **facts)
        self.edge(("principal", new.approver_principal_id), "approves", key)
        self.edge(("principal", new.originating_principal_id), "originates", key)
        self.edge(key, "lets_act", agent)
        self.edge(key, "targets", ("resource", new.resource_id))
        return [key], {}

    def revocation(self, event: Any) -> "_Effect":
        """The named delegation first, then the descendants that fall with it."""
        falling = [event.payload.delegation_id]
        for id in falling:
            if id not in self.revoked:
                self.revoked.add(id)
                falling += [each for each in self.children.get(id, ()) if each not in self.revoked]
        return [("delegation", id) for id in falling], {"state": "revoked"}

    def discarded(self, event: Any) -> "_Effect":
        refs = event.payload.evidence_refs
        parts = (ref.removeprefix("evidence:").partition(":") for ref in refs)
        return [(kind, id) for kind, _, id in parts], {"discarded_evidence_refs": refs}


_Effect = tuple[list[Key], dict[str, object]]
_WINDOW = "valid_from", "expires_at"
_RESTRICTIONS = "path_prefixes", "max_amount", "budget", "max_uses", "requires_approval"
_NOT_FACTS = {"synthetic", "resource_id", "evidence_refs", "proposed_delegation"}


def _change(kind: str, *fields: str, facts: tuple[str, ...] = (), **fixed: str) -> Any:
    """A handler for an event that adds nothing: `fields` name the nodes that it is about."""
    return lambda graph, event: (
        [(kind, getattr(event.payload, field)) for field in fields],
        _facts(event.payload, *facts) | fixed,
    )


_HANDLERS: dict[str, Callable[[_AgentGraph, Any], _Effect]] = {
    "runtime_spawned": _AgentGraph.spawned,
    "credential_issued": _AgentGraph.issued,
    "delegation_granted": _AgentGraph.granted,
    "action_attempted": _AgentGraph.attempted,
    "approval_given": _AgentGraph.approved,
    "delegation_revoked": _AgentGraph.revocation,
    "evidence_discarded": _AgentGraph.discarded,
    "audit_performed": _change("", facts=("audit_id",)),
    "credential_rotated": _change(
        "credential", "old_credential_id", facts=("new_credential_id",), state="rotated"
    ),
    "credential_status_changed": _change("credential", "credential_id", facts=("state",)),
    "agent_status_changed": _change("logical_agent", "agent_id", facts=("state",)),
    "person_status_changed": _change("principal", "principal_id", facts=("state", "department_id")),
    "policy_activated": _change("", facts=("previous_policy_version", "policy_version")),
    "delegation_revocation_propagated": _change("delegation", "parent_delegation_id"),
}
