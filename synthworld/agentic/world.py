"""A world as systems see it, and a benchmark: a world with its answers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from synthworld.agentic.answers import Answers
from synthworld.agentic.records import (
    ActionAttempted,
    Event,
    Identity,
    LifecycleEvent,
    Scenario,
    Snapshot,
    Topology,
)
from synthworld.core.package import row_count

OWN_PREFIX = "synthworld-"
PROFILE = f"{OWN_PREFIX}agentic-1.0.0"


def has_own_rules(snapshot: Snapshot) -> bool:
    """Whether our rules hold, or those of SynthWorld 0.18, where lifecycle changes no verdict."""
    return snapshot.world_version.startswith(OWN_PREFIX)


@dataclass(frozen=True)
class World:
    """The public side. `events` and `lifecycle_events` can be iterated many times.

    Only generated worlds have `identity`, `config` and `topology`; only stored ones a `digest`.
    """

    snapshot: Snapshot
    events: Iterable[Event]
    scenario: Scenario
    lifecycle_events: Iterable[LifecycleEvent] = ()
    identity: Identity | None = None
    config: Mapping[str, Any] | None = None
    topology: Topology | None = None
    digest: str | None = None
    earlier: tuple[int, int] = (0, 0)
    """In a part of a larger world, how many events and lifecycle events come before it."""

    def timeline(self) -> Iterator[Event | LifecycleEvent]:
        """Every event that can change a verdict, in order. At one instant, lifecycle is first."""
        changes = iter(self.lifecycle_events if has_own_rules(self.snapshot) else ())
        change = next(changes, None)
        for event in self.events:
            while change and change.occurred_at <= event.occurred_at:
                yield change
                change = next(changes, None)
            yield event
        if change:
            yield change
            yield from changes

    def length(self) -> int:
        """Of the timeline. Counting the lines of a large world takes a moment."""
        changes = self.lifecycle_events if has_own_rules(self.snapshot) else ()
        return row_count(self.events) + row_count(changes)

    def actions(self) -> Iterator[Event]:
        return (event for event in self.events if type(event.payload) is ActionAttempted)


@dataclass(frozen=True)
class Benchmark:
    public: World
    evaluator: Answers
    evaluator_digest: str | None = None
