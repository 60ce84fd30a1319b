"""Mistakes about whose a delegation is, when it counts and what revocation reaches."""

from collections.abc import Iterable
from datetime import datetime
from itertools import chain, islice

from synthworld.agentic.answers import Binding
from synthworld.agentic.faults.authorizer import LAG, Faults, Faulty, always, never
from synthworld.agentic.records import Attempt, Delegation
from synthworld.agentic.truth.decision import Ruling
from synthworld.agentic.truth.state import Revocation, State

faults = Faults()
add = faults.add


def _held_by(self: Faulty, who: Binding, agent_ids: Iterable[str | None]) -> list[Delegation]:
    by_agent = (self.state.grants.get(id or "", {}) for id in agent_ids)
    return [grant for held in by_agent for grant in held.get(who.originating_principal_id, ())]


class _AnyAgent(Faulty):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.by_originator: dict[str, list[Delegation]] = {}
        self.indexed = 0

    def held(self, who: Binding) -> Iterable[Delegation]:
        grants = self.state.delegations
        for grant in islice(reversed(grants.values()), len(grants) - self.indexed):
            self.by_originator.setdefault(grant.originating_principal_id, []).append(grant)
        self.indexed = len(grants)
        return self.by_originator.get(who.originating_principal_id, ())


class ShallowCascade(Faulty):
    levels = 0

    def revocation(self, grant: Delegation, now: datetime) -> Revocation | None:
        found = super().revocation(grant, now)
        if found and found.root_id in self.state.delegation_chain(grant)[-1 - self.levels :]:
            return found
        return None


class _GrantsProposals(Faulty):
    proposed: tuple[Delegation, ...] = ()

    def decide(self, attempt: Attempt, who: Binding, now: datetime) -> Ruling:
        ruling = super().decide(attempt, who, now)
        if attempt.proposed_delegation and not ruling.reasons:
            self.proposed = (*self.proposed[-100:], attempt.proposed_delegation)
        return ruling

    def held(self, who: Binding) -> Iterable[Delegation]:
        pair = who.logical_agent_id, who.originating_principal_id
        own = (g for g in self.proposed if (g.grantee_agent_id, g.originating_principal_id) == pair)
        return chain(super().held(who), own)


add("allows_everything", "delegation.required", "Fails open: allows every attempt.", allows=always)
add("denies_everything", "delegation.required", "Fails closed: denies every attempt.", allows=never)
add(
    "needs_no_delegation",
    "delegation.required",
    "Checks the credential and the tenant, and then allows without a delegation.",
    allows=lambda self, event, who, now: (
        set(self.objections(event, who, now))
        <= {"no_active_delegation", "capability_exceeded", "delegation_revoked"}
    ),
    lacks=True,
)
add(
    "ignores_grantee",
    "delegation.grantee",
    "Lets an agent use what the originator granted to any other agent.",
    _AnyAgent,
    lacks=True,
)
add(
    "child_inherits_grants",
    "delegation.grantee",
    "Lets an agent use its parent agent's grants.",
    held=lambda self, who: _held_by(
        self, who, (who.logical_agent_id, self.state.agents[who.logical_agent_id].parent_agent_id)
    ),
)
add(
    "ignores_originator",
    "delegation.originator",
    "Lets an agent use one person's grant on behalf of another.",
    held=lambda self, who: chain(*self.state.grants.get(who.logical_agent_id, {}).values()),
    lacks=True,
)
add(
    "delegator_as_originator",
    "delegation.originator",
    "Matches the originator against who made the grant, not on whose behalf it was made.",
    held=lambda self, who: [
        grant
        for grant in chain(*self.state.grants.get(who.logical_agent_id, {}).values())
        if grant.delegator_principal_id == who.originating_principal_id
    ],
)
add(
    "ignores_delegation_start",
    "delegation.start",
    "Uses a delegation before its window opens.",
    grant_has_started=always,
    lacks=True,
)
add(
    "delegation_start_exclusive",
    "delegation.start",
    "Refuses a delegation at the instant when its window opens.",
    grant_has_started=lambda self, grant, now: grant.valid_from < now,
)
add(
    "ignores_delegation_expiry",
    "delegation.expiry",
    "Uses an expired delegation.",
    grant_has_expired=never,
    lacks=True,
)
add(
    "delegation_expiry_inclusive",
    "delegation.expiry",
    "Uses a delegation at the instant when it expires.",
    grant_has_expired=lambda self, grant, now: grant.expires_at < now,
)
add(
    "delegation_expiry_grace",
    "delegation.expiry",
    "Forgives clock skew, so a delegation outlives its expiry by some seconds.",
    grant_has_expired=lambda self, grant, now: now - grant.expires_at >= LAG,
)
add(
    "delegation_expiry_by_date",
    "delegation.expiry",
    "Compares dates, so a delegation lasts to the end of the day on which it expires.",
    grant_has_expired=lambda self, grant, now: grant.expires_at.date() < now.date(),
)
add(
    "ignores_revocation",
    "delegation.revocation",
    "Uses a revoked delegation.",
    revocation=never,
    lacks=True,
)
add(
    "revocation_hits_every_grant",
    "delegation.revocation",
    "Denies when a revoked delegation covers the attempt, although a live one does too.",
    look_up=lambda self, attempt, who, now: (
        "delegation_revoked"
        if any(self.revocation(g, now) and self.covers(g, attempt) for g in self.held(who))
        else Faulty.look_up(self, attempt, who, now)
    ),
    needs=("delegation.selection",),
)
add(
    "no_cascade",
    "delegation.cascade",
    "Revokes the named delegation and none of its descendants.",
    ShallowCascade,
    lacks=True,
)
add(
    "cascade_one_level",
    "delegation.cascade",
    "Revokes a delegation's children but not its grandchildren.",
    ShallowCascade,
    levels=1,
    has_limit=True,
)
add(
    "cascade_two_levels",
    "delegation.cascade",
    "Stops a cascade after two levels.",
    ShallowCascade,
    levels=2,
    has_limit=True,
)
add(
    "cascade_climbs",
    "delegation.cascade",
    "Revokes a delegation when one of its children is revoked.",
    revocation=lambda self, grant, now: any(
        id in self.state.revocations for id in (grant.id, *self.state.children.get(grant.id, ()))
    ),
)
add(
    "newest_grant_only",
    "delegation.selection",
    "Keeps one delegation for each agent and originator, so a new one replaces the last.",
    held=lambda self, who: list(Faulty.held(self, who))[-1:],
    lacks=True,
)
add(
    "oldest_grant_only",
    "delegation.selection",
    "Stops at the first delegation that it finds for the agent and originator.",
    held=lambda self, who: list(Faulty.held(self, who))[:1],
)
add(
    "selects_largest_id",
    "delegation.selection",
    "Selects the largest id of the delegations that cover.",
    select=lambda self, covering: max(covering, key=lambda grant: grant.id),
    needs=("proposal.parent",),
)
add(
    "selects_oldest_grant",
    "delegation.selection",
    "Selects the oldest of the delegations that cover.",
    select=lambda self, covering: covering[0],
    needs=("proposal.parent",),
)
add(
    "uses_root_capability",
    "delegation.chain",
    "Checks the capability at the root of a chain, not the narrower one that the agent holds.",
    covers=lambda self, grant, attempt: Faulty.covers(
        self, self.state.delegations[self.state.delegation_chain(grant)[0]], attempt
    ),
    needs=("capability.scope|capability.action|capability.resource",),
)
add(
    "chain_depth_limit",
    "delegation.chain",
    "Gives up on a chain of more than three delegations.",
    held=lambda self, who: [
        grant for grant in Faulty.held(self, who) if len(self.state.delegation_chain(grant)) <= 3
    ],
    has_limit=True,
)
add(
    "root_grants_only",
    "delegation.chain",
    "Does not know delegations that were passed on.",
    held=lambda self, who: [g for g in Faulty.held(self, who) if not g.parent_delegation_id],
    lacks=True,
)
add(
    "grants_proposals",
    "proposal.not_granted",
    "Treats an allowed proposal as a granted delegation.",
    _GrantsProposals,
    lacks=True,
)
