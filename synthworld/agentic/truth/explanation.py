"""Why an action has its verdicts, and the events that matter to it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import deepcopy
from typing import NamedTuple

from synthworld.agentic import records as r
from synthworld.agentic.answers import Binding
from synthworld.agentic.files.loading import benchmarks_with
from synthworld.agentic.truth.reasons import Narrator
from synthworld.agentic.truth.rules import RULES
from synthworld.agentic.truth.state import State
from synthworld.agentic.truth.wording import arguments, few, restrictions, stamp
from synthworld.agentic.world import World
from synthworld.core.errors import SynthWorldError
from synthworld.core.package import Package
from synthworld.core.rules import AND
from synthworld.core.text import short


class Story(NamedTuple):
    """Sentences. Those of the two decisions name each failing clause, or what allows."""

    request: str
    at_action: tuple[str, ...]
    at_audit: tuple[str, ...]
    events: Iterable[str]
    """Read from the world as they are iterated, once."""


def stories(
    world: World, action_ids: Collection[str], bindings: Iterable[Binding] = ()
) -> dict[str, Story]:
    """`bindings` are needed only where the claims do not tell who acted."""
    wanted = set(action_ids)
    given = {who.action_event_id: who for who in bindings if who.action_event_id in wanted}
    state = State(world.snapshot)
    narrator, auditor, audit_time = Narrator(state), None, None
    told: list[tuple[r.Event, Binding, tuple[str, ...]]] = []
    spent: dict[str, r.Delegation] = {}
    for event in world.timeline():
        if audit_time and not auditor:
            auditor = Narrator(state.copy())
            auditor.spending = deepcopy(narrator.spending)
        state.apply(event)
        if type(event.payload) is r.AuditPerformed:
            audit_time = event.occurred_at
        elif isinstance(event, r.Event) and type(event.payload) is r.ActionAttempted:
            attempt, now = event.attempt, event.occurred_at
            if event.id in wanted or state.spenders:
                who = given.get(event.id) or state.bind(event)
            if event.id in wanted:
                told.append((event, who, narrator.reasons(attempt, who, now)))
            if state.spenders and who.logical_agent_id in state.spenders:
                ruling = narrator.act(attempt, who, now)
                if ruling.grant and not ruling.reasons:
                    spent[event.id] = ruling.grant
    assert audit_time is not None
    return {
        action.id: Story(
            _request(narrator, action, who),
            at_action,
            (auditor or narrator).reasons(action.attempt, who, audit_time),
            _history(world, narrator, action, who, spent),
        )
        for action, who, at_action in told
    }


def _request(narrator: Narrator, event: r.Event, who: Binding) -> str:
    attempt = event.attempt
    resource = narrator.state.resources[attempt.resource_id].display_name
    proposing = ", proposing to pass a delegation on" if attempt.proposed_delegation else ""
    naming = ""
    if attempt.presented_delegation_id:
        naming += f", naming delegation {short(attempt.presented_delegation_id)}"
    if attempt.approval_id:
        naming += f", naming approval {short(attempt.approval_id)}"
    return (
        f"At {stamp(event.occurred_at)}, {narrator.agent(who)} attempts {attempt.action} on "
        f"{resource}{arguments(attempt)} "
        f"for {narrator.person(who.originating_principal_id)}, with credential "
        f"{short(attempt.presented_credential_id)}, scopes {few(attempt.requested_scope)} "
        f"and purpose {attempt.purpose}{naming}{proposing}."
    )


def _history(
    world: World,
    narrator: Narrator,
    action: r.Event,
    who: Binding,
    spent: Mapping[str, r.Delegation],
) -> Iterator[str]:
    """What happened to an action's credential, policy, agent, originator and delegations.

    `spent` has the delegation of each action that was allowed and may have been charged.
    """
    state, attempt = narrator.state, action.attempt
    held = narrator.nearest(attempt, who, action.occurred_at)
    named = state.delegations.get(attempt.presented_delegation_id or "")
    chains = (state.delegation_chain(grant) for grant in (*held, named))
    subjects = {
        attempt.presented_credential_id,
        attempt.policy_version,
        attempt.approval_id or "",
        who.logical_agent_id,
        who.originating_principal_id,
        *(id for chain in chains for id in chain),
    }
    for event in world.timeline():
        if sentence := _sentence(narrator, event.payload, subjects):
            yield f"{stamp(event.occurred_at)} {sentence}"
        elif isinstance(event, r.Event) and event.id != who.action_event_id:
            grant = spent.get(event.id)
            if grant and any(link.id in subjects for link in state.conditional_links(grant)):
                yield f"{stamp(event.occurred_at)} {_use(event, grant)}"


def _use(event: r.Event, grant: r.Delegation) -> str:
    attempt = event.attempt
    approval = f" with approval {short(attempt.approval_id)}" if attempt.approval_id else ""
    action = f"action {short(event.id)}{arguments(attempt)}"
    return f"{action} is allowed under delegation {short(grant.id)}{approval}"


def _sentence(narrator: Narrator, payload: object, subjects: set[str]) -> str | None:
    agents = narrator.state.agents
    match payload:
        case r.DelegationGranted(delegation=new) if new.id in subjects:
            grantee = agents[new.grantee_agent_id].display_name
            who = f"{narrator.person(new.delegator_principal_id)} to {grantee}"
            terms = _window(new) + restrictions(new.capability)
            return f"delegation {short(new.id)} is granted by {who}, {terms}"
        case r.ApprovalGiven(approval=given) if given.id in subjects:
            resource = narrator.state.resources[given.resource_id].display_name
            return (
                f"approval {short(given.id)} of {given.action} on {resource}{arguments(given)} "
                f"is given by {narrator.person(given.approver_principal_id)}, "
                f"until {stamp(given.expires_at)}"
            )
        case r.CredentialIssued(credential=issued) if issued.id in subjects:
            return f"credential {short(issued.id)} is issued, {_window(issued)}"
        case r.DelegationRevoked(delegation_id=id) if id in subjects:
            return f"delegation {short(id)} is revoked"
        case r.CredentialRotated(old_credential_id=id) if id in subjects:
            return f"credential {short(id)} is replaced by rotation"
        case r.CredentialStatusChanged(credential_id=id) if id in subjects:
            return f"credential {short(id)} is {payload.state}"
        case r.AgentStatusChanged(agent_id=id) if id in subjects:
            return f"{agents[id].display_name} is {payload.state}"
        case r.PersonStatusChanged(principal_id=id) if id in subjects:
            return f"{narrator.person(id)} has {payload.state}"
        case r.PolicyActivated(previous_policy_version=id) if id in subjects:
            return f"policy {payload.policy_version} replaces {id}"
    return None


def _window(held: r.Delegation | r.Credential) -> str:
    return f"valid from {stamp(held.valid_from)} until {stamp(held.expires_at)}"


def no_such_action(package: Package, action_id: str) -> SynthWorldError:
    remedy = "give an id from a report's failures, or from the scenario's action_event_ids"
    return SynthWorldError(f"has no action {action_id}", package.public.path, remedy)


def explain(package: Package, action_id: str) -> list[str]:
    benchmark = next(benchmarks_with(package, [action_id]), None)
    rows = benchmark.evaluator if benchmark else ()
    found = next((row for row in rows if row[0].action_event_id == action_id), None)
    if benchmark is None or found is None:
        raise no_such_action(package, action_id)
    who, truth, case = found
    story = stories(benchmark.public, [action_id], [who])[action_id]
    lines = [story.request]
    for title, decision, reasons, sentences in (
        ("At the time", truth.decision_at_action, truth.failure_reasons_at_action, story.at_action),
        ("At the audit", truth.decision_at_audit, truth.failure_reasons_at_audit, story.at_audit),
    ):
        lines += ["", f"{title}: {decision}" + (f" ({', '.join(reasons)})" if reasons else "")]
        lines += [f"  {sentence}" for sentence in sentences]
    lines += ["", "Events that matter:", *(f"  {event}" for event in story.events), ""]
    lines.append(f"Chain: {' > '.join(truth.delegation_chain_ids) or 'none'}")
    lines.append(f"Kind: {case.kind}")
    if case.rule:
        lines += [f"Rule: {rule}. {RULES.get(rule, '')}" for rule in case.rule.split(AND)]
    if case.twin_id:
        lines.append(f"Twin: {case.twin_id}")
    return lines
