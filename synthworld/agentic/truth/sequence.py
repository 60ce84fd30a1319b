"""The rules on a world's order of events: numbering, times, ids and the scenario."""

from array import array
from collections import Counter
from collections.abc import Iterator

from synthworld.agentic.records import ActionAttempted, AuditPerformed, Event, LifecycleEvent
from synthworld.agentic.truth.directory import invalid, require
from synthworld.agentic.world import World

_BUCKETS = 64


def checked_timeline(world: World) -> Iterator[Event | LifecycleEvent]:
    """Raises InvalidWorld at the event that is out of order, or after the last."""
    hashes = [array("q") for _ in range(_BUCKETS)]  # a tenth of the memory of a set of ids
    actions, audits = iter(world.scenario.action_event_ids), []
    events, changes = world.earlier
    last = last_change = None
    for event in world.timeline():
        cause = None
        if isinstance(event, LifecycleEvent):
            changes += 1
            if event.sequence_index != changes or (last_change and event.occurred_at < last_change):
                cause = "is out of sequence among the lifecycle events"
            last_change = event.occurred_at
        else:
            events += 1
            kind, hashed = type(event.payload), hash(event.id)
            if event.event_index != events:
                cause = f"should have the event_index {events}"
            elif last and event.occurred_at <= last:
                cause = "is not later than the event before it"
            elif kind is ActionAttempted and next(actions, None) != event.id:
                cause = "is not the scenario's next action"
            elif kind is AuditPerformed:
                audits.append(event.id)
            hashes[hashed % _BUCKETS].append(hashed)
            last = event.occurred_at
        if cause:
            raise invalid(cause, f"event {event.id}")
        yield event
    require(next(actions, None) is None, "lists an action that never happens", "scenario")
    require(audits == [world.scenario.audit_event_id], "must name the only audit", "scenario")
    if any(len(set(bucket)) != len(bucket) for bucket in hashes):
        [(id, uses)] = Counter(event.id for event in world.events).most_common(1)
        require(uses == 1, "has the id of another event", f"event {id}")
