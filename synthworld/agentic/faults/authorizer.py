"""A fault is the reference authorizer with a method or two replaced."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from synthworld.agentic.answers import Binding
from synthworld.agentic.records import Delegation, Event, Snapshot
from synthworld.agentic.truth.decision import Authorizer
from synthworld.scoring.faults import Catalogue, Fault

LAG = timedelta(seconds=30)
"""How late a slow system hears of a change, and how much skew a lenient one forgives."""


class Faulty(Authorizer):
    lacks_rule = False
    """Whether its mistake is simply that it does not have the rule."""

    @staticmethod
    def can_err(snapshot: Snapshot) -> bool:
        """Whether it is a mistake at all among these organisations and resources."""
        return True

    def select(self, covering: list[Delegation]) -> Delegation:
        """A lax authorizer may find grants under two versions where the reference finds one."""
        return min(covering, key=lambda grant: grant.id)

    def objections(self, event: Event, who: Binding, now: datetime) -> Collection[str]:
        """The reasons to deny. An action without any is charged, but not again at the audit."""
        judge = self.act if now == event.occurred_at else self.decide
        return judge(event.attempt, who, now).reasons

    def allows(self, event: Event, who: Binding, now: datetime) -> bool:
        return not self.objections(event, who, now)

    def at_audit(self, event: Event, who: Binding, now: datetime, then: bool) -> tuple[bool, bool]:
        """The two answers that go into the trace, given the one at the time of the action."""
        return then, self.allows(event, who, now)


class Faults(Catalogue[type[Faulty]]):
    def add(
        self,
        name: str,
        rule: str,
        description: str,
        base: type[Faulty] = Faulty,
        needs: tuple[str, ...] = (),
        lacks: bool = False,
        has_limit: bool = False,
        **replaced: Any,
    ) -> None:
        """Adds a subclass of `base` that has these methods and attributes replaced."""
        system = type(name, (base,), replaced | {"lacks_rule": lacks})
        self[name] = Fault(name, rule, description, system, needs, has_limit)


def always(*_: object) -> bool:
    return True


def never(*_: object) -> bool:
    return False
