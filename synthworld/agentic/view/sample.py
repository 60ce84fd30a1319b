"""The part of an agent world that a page holds. Only public data is read here."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

from synthworld.agentic import records as r
from synthworld.agentic.world import World
from synthworld.core.package import row_count
from synthworld.core.progress import track
from synthworld.core.text import short
from synthworld.explorer.graph import unknown_focus

WHOLE_ACTIONS = 2500
WHOLE_ENTITIES = 8000
SAMPLED_ACTIONS = 600


@dataclass(frozen=True)
class Part:
    """`ids` names the records and policy versions that are kept, or is None for all of them."""

    events: list[r.Event]
    counts: Counter[type]
    """Of the whole world's events, by the type of their payload."""
    ids: set[str | None] | None = None
    statement: str | None = None
    grants: Mapping[str, int] | None = None
    """In a sample, how many delegations each agent is given in the whole world."""


def fits(snapshot: r.Snapshot, actions: int) -> bool:
    entities = sum(map(row_count, (snapshot.principals, snapshot.agents, snapshot.resources)))
    return actions <= WHOLE_ACTIONS and entities <= WHOLE_ENTITIES


def choose(world: World, focus: str | None, include: Collection[str]) -> Part:
    total = len(world.scenario.action_event_ids)
    if focus is None and fits(world.snapshot, total):
        events = list(world.events)
        return Part(events, Counter(type(event.payload) for event in events))
    sampler = _Sampler(world, focus)
    actions = sampler.actions(set(include) & set(world.scenario.action_event_ids))
    part = sampler.part(actions)
    which = "the earliest" if focus is None else f"those around {short(focus)}"
    extra = " and the cases under review" if include else ""
    statement = (
        f"This page holds {len(actions):,} of {total:,} actions: {which}{extra}, "
        "with the people, grants and events that bear on them."
    )
    return replace(part, statement=statement)


def _made(event: r.Event) -> r.Runtime | r.Credential | r.Delegation | r.Approval | None:
    payload = event.payload
    if isinstance(payload, r.RuntimeSpawned):
        return payload.runtime
    if isinstance(payload, r.CredentialIssued):
        return payload.credential
    if isinstance(payload, r.ApprovalGiven):
        return payload.approval
    return payload.delegation if isinstance(payload, r.DelegationGranted) else None


def _references(record: object) -> Iterator[str]:
    """Every id and policy version that a record holds, its own id included."""
    for field in getattr(record, "__struct_fields__", ()):
        value = getattr(record, field)
        if isinstance(value, r.Capability | r.Delegation):
            yield from _references(value)
        elif field.endswith("_ids"):
            yield from value
        elif value and (field == "id" or field.endswith(("_id", "_claim", "policy_version"))):
            yield value


class _Sampler:
    """Finds the actions to show, then everything that their stories name."""

    def __init__(self, world: World, focus: str | None) -> None:
        self.world, snapshot = world, world.snapshot
        lists = snapshot.principals, snapshot.agents, snapshot.resources, snapshot.departments
        records: Iterable[Any] = chain(*lists, snapshot.organisations)
        self.records: dict[str | None, object] = {record.id: record for record in records}
        self.agent_of: dict[str | None, str] = {}
        """By runtime principal."""
        self.focus, self.wanted = focus, set[str]()
        self.subject = None if focus is None else self._subject(focus)

    def _events(self, doing: str) -> Iterable[r.Event]:
        for event in track(self.world.events, doing, partial(row_count, self.world.events)):
            if type(event.payload) is r.RuntimeSpawned:
                runtime = event.payload.runtime
                self.agent_of[runtime.runtime_principal_id] = runtime.logical_agent_id
            yield event

    def _agent(self, attempt: r.Attempt) -> str | None:
        return self.agent_of.get(attempt.runtime_principal_claim, attempt.logical_agent_claim)

    def _subject(self, focus: str) -> str | None:
        """An action, proposal, runtime or delegation is shown with all that its agent does."""
        if focus in self.records:
            return focus
        for event in self._events("Searching"):
            if type(event.payload) is r.ActionAttempted:
                proposal = event.attempt.proposed_delegation
                if focus == event.id or (proposal and focus == proposal.id):
                    self.wanted.add(event.id)
                    return self._agent(event.attempt)
            if (made := _made(event)) and made.id == focus:
                if isinstance(made, r.Delegation):
                    return made.grantee_agent_id
                return made.logical_agent_id if isinstance(made, r.Runtime) else focus
        raise unknown_focus(focus)

    def _involves(self, attempt: r.Attempt, subject: str | None) -> bool:
        named = {*_references(attempt), self._agent(attempt)}
        if not isinstance(self.records.get(subject), r.Organisation | r.Department):
            return subject in named
        return any(subject in set(_references(self.records.get(id))) for id in named)

    def actions(self, include: set[str]) -> list[r.Event]:
        wanted = self.wanted | include
        found: list[r.Event] = []
        # A case from far away brings its own people and grants, so it takes the room of two.
        room = max(SAMPLED_ACTIONS // 12 + 1, SAMPLED_ACTIONS - 2 * len(wanted))
        for event in self._events("Sampling"):
            if type(event.payload) is not r.ActionAttempted:
                continue
            if event.id in wanted:
                wanted.remove(event.id)
                found.append(event)
            elif room and (self.focus is None or self._involves(event.attempt, self.subject)):
                room -= 1
                found.append(event)
            if not (room or wanted):
                break
        return found

    def _with_owners(self, ids: Iterable[str | None]) -> set[str | None]:
        """These ids, and those of their owners, parents, departments and organisations."""
        kept: set[str | None] = set()
        waiting = list(ids)
        while waiting:
            if (id := waiting.pop()) not in kept:
                kept.add(id)
                waiting += _references(self.records.get(id))
        return kept

    def part(self, actions: list[r.Event]) -> Part:
        named = [id for event in actions for id in (event.id, *_references(event.attempt))]
        agents = [self._agent(event.attempt) for event in actions]
        focus, subject = self.focus, self.subject
        involved = self._with_owners([*named, *agents, focus, subject])
        events, counts, ids = [], Counter[type](), set(involved)
        grants = Counter[str]()
        for event in self._events("Collecting"):
            payload, made = event.payload, _made(event)
            counts[type(payload)] += 1
            if isinstance(made, r.Delegation):
                grants[made.grantee_agent_id] += 1
                held = (
                    made.grantee_agent_id in involved and made.originating_principal_id in involved
                )
                keep = held or (focus is not None and made.grantee_agent_id in involved)
                keep = keep or made.id in involved
            elif isinstance(made, r.Runtime):
                keep = made.runtime_principal_id in involved or made.logical_agent_id == subject
            elif isinstance(payload, r.DelegationRevoked):
                keep = payload.delegation_id in ids
            elif isinstance(payload, r.EvidenceDiscarded):
                keep = any(ref.rpartition(":")[2] in ids for ref in payload.evidence_refs)
            else:
                keep = (made or event).id in involved or type(payload) is r.AuditPerformed
            if keep:
                events.append(event)
                ids.update(_references(made))
        return Part(events, counts, self._with_owners(ids), grants=grants)
