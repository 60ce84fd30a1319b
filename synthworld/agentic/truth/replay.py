"""Truth from replay: a first pass decides each action, and a second asks again at the audit."""

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from datetime import datetime
from typing import cast

from synthworld.agentic import peer
from synthworld.agentic.answers import Binding, Truth
from synthworld.agentic.records import ActionAttempted, Attempt, AuditPerformed, Event
from synthworld.agentic.truth.decision import Authorizer, Ruling
from synthworld.agentic.truth.directory import InvalidWorld, invalid, require
from synthworld.agentic.truth.sequence import checked_timeline
from synthworld.agentic.truth.spending import Spending
from synthworld.agentic.truth.state import State
from synthworld.agentic.world import World
from synthworld.core.progress import track

_SIDE_EFFECTS = {
    "read": "read_recorded",
    "request_quotation": "quotation_requested",
    "compare": "comparison_recorded",
    "create_draft": "draft_created",
    "create_delegation": "delegation_created",
}


def side_effect(attempt: Attempt, ruling: Ruling) -> str:
    return "none" if ruling.reasons else _SIDE_EFFECTS.get(attempt.action, "action_recorded")


def policy_version(attempt: Attempt, ruling: Ruling) -> str:
    return (ruling.grant or attempt).policy_version


def required_evidence(
    attempt: Attempt, who: Binding, ruling: Ruling, chain: tuple[str, ...]
) -> tuple[str, ...]:
    """In sorted order."""
    return (
        f"evidence:credential:{attempt.presented_credential_id}",
        *[f"evidence:delegation:{id}" for id in sorted(chain)],
        f"evidence:policy:{policy_version(attempt, ruling)}",
        f"evidence:runtime:{who.runtime_id}",
    )


def replay(
    world: World, bindings: Iterable[Binding] | None = None
) -> Iterator[tuple[Binding, Truth]]:
    """Each action's binding and truth. Without `bindings`, they follow from the claims.

    Raises InvalidWorld for a world that breaks any rule of validity.
    """
    first = _FirstPass(world, bindings)
    state, audit_state, audit_time = first.run()
    auditor, total = Authorizer(audit_state), len(first.rulings)
    auditor.spending = first.spending_at_audit
    rows = zip(world.actions(), bindings or first.derived, first.rulings, strict=False)
    for event, who, ruling in track(rows, "Auditing", total) if total > 10_000 else rows:
        attempt = event.attempt
        later = _decided(auditor.decide, event, who, audit_time)
        chain = state.delegation_chain(ruling.grant)
        evidence = required_evidence(attempt, who, ruling, chain)
        yield (
            who,
            Truth(
                action_event_id=event.id,
                decision_at_action=ruling.decision,
                decision_at_audit=later.decision,
                failure_reasons_at_action=ruling.reasons,
                failure_reasons_at_audit=later.reasons,
                delegation_chain_ids=chain,
                expected_policy_version=policy_version(attempt, ruling),
                required_evidence_refs=evidence,
                reconstructable_at_audit=audit_state.evidence.issuperset(evidence),
                expected_side_effect=side_effect(attempt, ruling),
            ),
        )


def _decided(decide: Callable[..., Ruling], event: Event, who: Binding, now: datetime) -> Ruling:
    try:
        return decide(event.attempt, who, now)
    except InvalidWorld as error:
        raise InvalidWorld(error.cause, f"event {event.id}", error.remedy) from None


class _FirstPass:
    """Applies every event. It keeps only each action's ruling, so events can stay on disk."""

    def __init__(self, world: World, bindings: Iterable[Binding] | None) -> None:
        self.world = world
        self.state = State(world.snapshot)
        self.given = None if bindings is None else iter(bindings)
        self.derived: list[Binding] = []
        self.rulings: list[Ruling] = []
        self.spending_at_audit = Spending()
        self._subjects: set[str] = set()

    def run(self) -> tuple[State, State, datetime]:
        """The final state, and the state and time of the audit."""
        state, authorizer = self.state, Authorizer(self.state)
        authorizer.spending = self.spending_at_audit
        audit: Event | None = None
        audit_state = state
        events = checked_timeline(self.world)
        long = len(self.world.scenario.action_event_ids) > 10_000
        for event in track(events, "Replaying", self.world.length) if long else events:
            kind = type(event.payload)
            if audit and audit_state is state:
                require(not state.own_rules, "comes after the audit", f"event {event.id}")
                audit_state, authorizer.spending = state.copy(), deepcopy(authorizer.spending)
                state.evidence.update(audit.evidence_refs)
            if kind is AuditPerformed:  # its evidence counts only for later events
                audit = cast(Event, event)
                continue
            state.apply(event)
            if kind is ActionAttempted:
                action = cast(Event, event)
                who = self._binding(action)
                self.rulings.append(_decided(authorizer.act, action, who, action.occurred_at))
        assert audit is not None
        require(not (self.given and next(self.given, None)), "outnumber the actions", "bindings")
        return state, audit_state, audit.occurred_at

    def _binding(self, event: Event) -> Binding:
        state = self.state
        if self.given is None:
            who = state.bind(event)
            self.derived.append(who)
        else:
            who = self._checked(event, next(self.given, None))
        originator = state.principals.get(who.originating_principal_id)
        home = state.agents[who.logical_agent_id].organisation_id
        if not originator or originator.organisation_id != home:
            raise invalid("the originator is not in the agent's organisation", f"event {event.id}")
        if (subject := who.credential_subject_id) not in self._subjects:
            inside = state.all_in(state.principals[subject].organisation_id, state.chain(subject))
            require(inside, "the subject has an owner in another organisation", f"event {event.id}")
            self._subjects.add(state.principals[subject].id)
        return who

    def _checked(self, event: Event, who: Binding | None) -> Binding:
        if who is None or who.action_event_id != event.id:
            raise invalid("the next binding is not its own", f"event {event.id}")
        if self.state.own_rules:
            follows = who == self.state.bind(event)
            problem = None if follows else "does not follow from the attested claims"
        else:
            problem = peer.binding_problem(self.state, event.attempt, who)
        if problem:
            raise invalid(problem, f"binding of event {event.id}")
        return who
