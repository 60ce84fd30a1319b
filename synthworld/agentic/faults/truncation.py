"""Limits of depth and size: walks that give up, first pages, and lists and names that are cut."""

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import partial
from itertools import islice

from synthworld.agentic.answers import Binding
from synthworld.agentic.faults.authorizer import Faults, Faulty
from synthworld.agentic.faults.delegations import ShallowCascade
from synthworld.agentic.records import Delegation, Snapshot
from synthworld.agentic.truth.state import Revocation, State

faults = Faults()
add = partial(faults.add, has_limit=True)

_FEW, _PAGE, _COLUMN = 10, 100, 32
"""A small limit of depth or items, a page of results, and the characters of a short column."""


def _sharing_an_action(count: int) -> Callable[[Snapshot], bool]:
    """Whether a grant can list more resources than so many, and still leave one out."""

    def can_err(snapshot: Snapshot) -> bool:
        uses = Counter(
            (r.organisation_id, action) for r in snapshot.resources for action in r.actions
        )
        return max(uses.values(), default=0) > count + 1

    return can_err


class _FirstChildren(Faulty):
    def revocation(self, grant: Delegation, now: datetime) -> Revocation | None:
        found = super().revocation(grant, now)
        if not found or found.root_id == grant.id:
            return found
        siblings = self.state.children[grant.parent_delegation_id or ""]
        return found if grant.id in siblings[:_FEW] else None


class _ShortIds(Faulty):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.by_start: dict[str, Revocation] = {}
        self.indexed = 0

    def revocation(self, grant: Delegation, now: datetime) -> Revocation | None:
        revocations = self.state.revocations
        for id in islice(reversed(revocations), len(revocations) - self.indexed):
            self.by_start[id[:8]] = revocations[id]
        self.indexed = len(revocations)
        return self.by_start.get(grant.id[:8])


class _ShallowOwners(Faulty):
    def has_entitled_delegator(self, child: Delegation, parent: Delegation) -> bool:
        far = self.state.owner_chain(self.state.agents[parent.grantee_agent_id])[5:]
        named = parent.originating_principal_id, parent.delegator_principal_id
        delegator = child.delegator_principal_id
        out_of_reach = delegator in far and delegator not in named
        return not out_of_reach and super().has_entitled_delegator(child, parent)


class _ShortChains(Faulty):
    def held(self, who: Binding) -> Iterable[Delegation]:
        chain = self.state.delegation_chain
        return [g for g in super().held(who) if not g.parent_delegation_id or len(chain(g)) <= _FEW]


add(
    "cascade_ten_levels",
    "delegation.cascade",
    "Stops a cascade after ten levels.",
    ShallowCascade,
    levels=_FEW,
)
add(
    "cascade_first_children",
    "delegation.cascade",
    "Revokes only the first ten children of a delegation.",
    _FirstChildren,
)
add("chain_ten_levels", "delegation.chain", "Gives up on a chain of more than ten.", _ShortChains)
add(
    "owners_five_levels",
    "proposal.delegator",
    "Looks only five levels up an agent's owners.",
    _ShallowOwners,
)
add(
    "first_page_of_grants",
    "delegation.selection",
    "Reads only the oldest hundred of an agent's delegations.",
    needs=("capability.scope|capability.purpose",),
    held=lambda self, who: list(Faulty.held(self, who))[:_PAGE],
)
add(
    "last_page_of_grants",
    "delegation.selection",
    "Keeps only the newest hundred of an agent's delegations.",
    needs=("capability.scope|capability.purpose",),
    held=lambda self, who: list(Faulty.held(self, who))[-_PAGE:],
)
add(
    "first_page_of_resources",
    "capability.resource",
    "Reads only the first hundred of a delegation's resources.",
    can_err=_sharing_an_action(_PAGE),
    lists_resource=lambda self, grant, attempt: (
        attempt.resource_id in grant.capability.resource_ids[:_PAGE]
    ),
)
add(
    "first_actions_only",
    "capability.action",
    "Reads only the first ten of a delegation's actions.",
    can_err=lambda snapshot: any(len(each.actions) > _FEW + 1 for each in snapshot.resources),
    lists_action=lambda self, grant, attempt: attempt.action in grant.capability.actions[:_FEW],
)
add(
    "first_page_of_scopes",
    "capability.scope",
    "Reads only the first hundred of a delegation's scopes.",
    holds_scopes=lambda self, grant, attempt: set(grant.capability.scopes[:_PAGE]).issuperset(
        attempt.requested_scope
    ),
)
add(
    "checks_first_requested_scopes",
    "capability.scope",
    "Checks only the first ten requested scopes.",
    holds_scopes=lambda self, grant, attempt: set(grant.capability.scopes).issuperset(
        attempt.requested_scope[:_FEW]
    ),
)
add(
    "first_listed_runtimes_only",
    "credential.sharing",
    "Reads only the first ten of a shared credential's runtimes.",
    credential_allows=lambda self, credential, who: (
        who.runtime_principal_id in credential.allowed_runtime_principal_ids[:_FEW]
    ),
)
add(
    "checks_first_proposed_scopes",
    "proposal.scopes",
    "Checks only the first ten of a proposal's scopes.",
    narrows_scopes=lambda self, child, parent: set(parent.capability.scopes).issuperset(
        child.capability.scopes[:_FEW]
    ),
)
add(
    "checks_first_proposed_resources",
    "proposal.resources",
    "Checks only the first ten of a proposal's resources.",
    can_err=_sharing_an_action(_FEW),
    narrows_resources=lambda self, child, parent: set(parent.capability.resource_ids).issuperset(
        child.capability.resource_ids[:_FEW]
    ),
)
add(
    "scopes_are_cut_short",
    "capability.scope",
    "Compares only the first 32 characters of each scope.",
    holds_scopes=lambda self, grant, attempt: {
        scope[:_COLUMN] for scope in grant.capability.scopes
    }.issuperset(scope[:_COLUMN] for scope in attempt.requested_scope),
)
add(
    "purposes_are_cut_short",
    "capability.purpose",
    "Compares only the first 32 characters of a purpose.",
    has_purpose=lambda self, grant, attempt: (
        grant.capability.purpose[:_COLUMN] == attempt.purpose[:_COLUMN]
    ),
)
add(
    "revocations_by_short_id",
    "delegation.revocation",
    "Keeps revocations under the start of an id, so one hits a delegation whose id starts alike.",
    _ShortIds,
)
