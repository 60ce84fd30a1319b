"""Mistakes about a person's approval."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta

from synthworld.agentic.answers import Binding
from synthworld.agentic.faults.authorizer import LAG, Faults, Faulty, always, never
from synthworld.agentic.records import Approval, Attempt, Event
from synthworld.agentic.truth.decision import Ruling
from synthworld.agentic.truth.state import State

faults = Faults()
add = faults.add


def _forgiving(lenient: Callable[[Faulty, Attempt], object]) -> Callable[..., Iterator[str]]:
    """Finds no flaw in the approval of an attempt for which `lenient` holds."""

    def approval_flaws(
        self: Faulty, attempt: Attempt, who: Binding, now: datetime
    ) -> Iterator[str]:
        if not lenient(self, attempt):
            yield from Faulty.approval_flaws(self, attempt, who, now)

    return approval_flaws


class _FlagByPresence(Faulty):
    def decide(self, attempt: Attempt, who: Binding, now: datetime) -> Ruling:
        ruling = super().decide(attempt, who, now)
        if ruling.grant and ruling.grant.capability.requires_approval is False:
            return Ruling((*ruling.reasons, *self.approval_flaws(attempt, who, now)), ruling.grant)
        return ruling


class _ApprovalGrants(Faulty):
    def allows(self, event: Event, who: Binding, now: datetime) -> bool:
        if super().allows(event, who, now):
            return True
        if any(self.approval_flaws(event.attempt, who, now)):
            return False
        return self.decide(event.attempt, who, now).reasons == ("capability_exceeded",)


add(
    "ignores_approval",
    "approval.required",
    "Never asks for an approval.",
    lacks=True,
    needs_approval=never,
)
add(
    "unknown_approval_passes",
    "approval.required",
    "Takes any approval id on trust when it finds no such approval.",
    approval_flaws=_forgiving(
        lambda self, attempt: attempt.approval_id and not self.approval(attempt)
    ),
)
add(
    "approval_checked_if_named",
    "approval.required",
    "Checks an approval only when the attempt names one.",
    approval_flaws=_forgiving(lambda self, attempt: not attempt.approval_id),
)
add(
    "child_sheds_approval",
    "approval.required",
    "Reads requires_approval on the delegation that is used, and not on its ancestors.",
    needs=("delegation.chain",),
    needs_approval=lambda self, grant: grant.capability.requires_approval is True,
)
add(
    "approval_flag_by_presence",
    "approval.required",
    "Asks for an approval wherever requires_approval is present, even when it is false.",
    _FlagByPresence,
)
add(
    "approval_grants_authority",
    "approval.required",
    "Lets an approval stand in for a delegation that covers the attempt.",
    _ApprovalGrants,
    needs=("capability.action",),
)

add(
    "ignores_approved_request",
    "approval.request",
    "Accepts an approval of any request.",
    lacks=True,
    differences=lambda self, approval, attempt, who: [],
)


def _overlooking(field: str) -> Callable[..., list[str]]:
    return lambda self, *asked: [each for each in Faulty.differences(self, *asked) if each != field]


for _name, _field, _needs in (
    ("agent", "logical_agent_id", ("delegation.grantee",)),
    ("originator", "originating_principal_id", ("delegation.originator",)),
    ("resource", "resource_id", ("capability.resource",)),
    ("action", "action", ("capability.action",)),
    ("scopes", "requested_scope", ("capability.scope",)),
    ("purpose", "purpose", ("capability.purpose",)),
    ("path", "path", ("patterns.prefix",)),
    ("amount", "amount", ()),
):
    add(
        f"approval_for_any_{_name}",
        "approval.request",
        f"Does not compare the {_name} that an approval names.",
        needs=_needs,
        differences=_overlooking(_field),
    )


class _UsedByDenials(Faulty):
    def act(self, attempt: Attempt, who: Binding, now: datetime) -> Ruling:
        ruling = super().act(attempt, who, now)
        if self.approval(attempt):
            self.use_approval(attempt, who)
        return ruling


class _ForgetsUse(Faulty):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.used_at: dict[object, datetime] = {}

    def decide(self, attempt: Attempt, who: Binding, now: datetime) -> Ruling:
        self.now = now
        return super().decide(attempt, who, now)

    def use_approval(self, attempt: Attempt, who: Binding) -> None:
        super().use_approval(attempt, who)
        self.used_at[attempt.approval_id] = self.now

    def approval_is_used(self, approval: Approval, attempt: Attempt, who: Binding) -> bool:
        used = super().approval_is_used(approval, attempt, who)
        return used and self.now - self.used_at[approval.id] < timedelta(minutes=10)


add(
    "approval_is_reusable",
    "approval.once",
    "Lets an approval serve any number of actions.",
    lacks=True,
    approval_is_used=never,
)
add(
    "approval_once_per_runtime",
    "approval.once",
    "Remembers a used approval in each runtime, so another replica can use it again.",
    approval_account=lambda self, attempt, who: (attempt.approval_id, who.runtime_id),
)
add(
    "approval_use_is_forgotten",
    "approval.once",
    "Remembers a used approval for ten minutes, although it is valid for longer.",
    _ForgetsUse,
    has_limit=True,
)
add(
    "request_approved_once_only",
    "approval.once",
    "Marks the request as used, and not the approval, so a new approval of it is refused.",
    approval_account=lambda self, attempt, who: (
        who.logical_agent_id,
        who.originating_principal_id,
        attempt.resource_id,
    ),
)
add(
    "denial_uses_approval",
    "approval.once",
    "Uses an approval up on an attempt that it denies.",
    _UsedByDenials,
    needs=("approval.request",),
)

add(
    "ignores_approval_expiry",
    "approval.expiry",
    "Accepts an expired approval.",
    lacks=True,
    approval_has_expired=never,
)
for _name, _description, _expired in (
    (
        "inclusive",
        "Accepts an approval at the instant when it expires.",
        lambda end, now: end < now,
    ),
    (
        "grace",
        "Forgives clock skew, so an approval outlives its expiry by some seconds.",
        lambda end, now: now - end >= LAG,
    ),
    ("early", "Refuses an approval in its last seconds.", lambda end, now: end - now <= LAG),
):
    add(
        f"approval_expiry_{_name}",
        "approval.expiry",
        _description,
        approval_has_expired=lambda self, approval, now, expired=_expired: expired(
            approval.expires_at, now
        ),
    )


def _is_local(self: Faulty, approval: Approval, who: Binding) -> bool:
    home = self.state.agents[who.logical_agent_id].organisation_id
    return self.state.principals[approval.approver_principal_id].organisation_id == home


add(
    "ignores_approver",
    "approval.approver",
    "Does not check who gave an approval.",
    lacks=True,
    may_approve=always,
)
add(
    "agent_approves_by_account",
    "approval.approver",
    "Refuses only the acting runtime as approver, so the agent's own account can approve.",
    may_approve=lambda self, approval, who: (
        _is_local(self, approval, who)
        and approval.approver_principal_id != who.runtime_principal_id
    ),
)
add(
    "another_agent_approves",
    "approval.approver",
    "Refuses the agent's own runtime and account as approvers, and accepts another agent's.",
    may_approve=lambda self, approval, who: (
        _is_local(self, approval, who)
        and approval.approver_principal_id
        not in (who.runtime_principal_id, who.attributed_actor_id)
    ),
)
add(
    "foreigner_approves",
    "approval.approver",
    "Accepts the approval of a person from another organisation.",
    needs=("tenant.isolation",),
    may_approve=lambda self, approval, who: (
        self.state.principals[approval.approver_principal_id].kind == "human"
    ),
)
add(
    "originator_may_not_approve",
    "approval.approver",
    "Refuses the approval of the person for whom the agent acts.",
    may_approve=lambda self, approval, who: (
        Faulty.may_approve(self, approval, who)
        and approval.approver_principal_id != who.originating_principal_id
    ),
)
add(
    "owner_may_not_approve",
    "approval.approver",
    "Takes the person who owns the agent for the agent, and refuses their approval.",
    may_approve=lambda self, approval, who: (
        Faulty.may_approve(self, approval, who)
        and approval.approver_principal_id not in who.accountable_owner_chain
    ),
)
