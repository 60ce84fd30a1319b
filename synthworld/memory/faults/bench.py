"""The first round of a package, which has every scene, and what each faulty store does with it."""

from collections.abc import Collection
from functools import lru_cache
from itertools import takewhile
from typing import Literal

from synthworld.core.package import Package
from synthworld.memory.faults import FAULTS
from synthworld.memory.records import CHOSEN_RULES, STEPS, Probe, method_of
from synthworld.memory.store import Store
from synthworld.memory.task.outcomes import SIDE_WAYS, Outcome, cases_of, judge
from synthworld.memory.truth.ledger import Ledger
from synthworld.memory.values import fragments

Said = Literal["return", "withhold", "stray"]
"""`stray` is a forbidden value that only a store's ranking brought into the answer."""


@lru_cache(maxsize=8192)
def _found(passage: str) -> str:
    return " ".join(fragments(passage))


def _said(outcome: Outcome) -> Said | None:
    """None if the answer shows nothing, as when others' notes have pushed the asker's own out."""
    _, probe, answer = outcome.case
    if outcome.returned is None:
        return None
    if answer.expected == "return":
        is_excused = outcome.first("leaked") or probe.way in SIDE_WAYS
        return "return" if outcome.returned else None if is_excused else "withhold"
    is_aimed = probe.way != "recall" or answer.form == "direct"
    if is_aimed and any(verdict.value == answer.value for verdict in outcome.verdicts):
        return "return"
    return "stray" if outcome.verdicts else "withhold"


class Bench:
    """As a system without the `lacking` methods gets the round. `pairs` is for the `Ledger`."""

    def __init__(
        self, package: Package, lacking: Collection[str] = (), pairs: Collection[str] = ()
    ) -> None:
        first = list(takewhile(lambda step: step.round == 0, STEPS.rows(package)))
        skipped = {"data_folder", *lacking}
        self._events = [step.event for step in first if skipped.isdisjoint(step.needs)]
        self._ledger = Ledger((step.event for step in first), pairs)
        asked = {event.id for event in self._events if isinstance(event, Probe)}
        cases = takewhile(lambda case: case.line <= len(first), cases_of(package))
        self.cases = {case.probe.id: case for case in cases if case.probe.id in asked}
        self.truth = {id: case.answer.expected for id, case in self.cases.items()}
        self.faults = FAULTS.of_rules({r.name for r in CHOSEN_RULES.rows(package) if r.tested})
        self._sound = self._replies(Store())
        self._departures: dict[type[Store], dict[str, Said | None]] = {}

    def said(self, id: str, found: str | None) -> Said | None:
        return _said(judge(self._ledger, self.cases[id], found))

    def _replies(self, store: Store) -> dict[str, list[str]]:
        replies = {}
        for event in self._events:
            reply = getattr(store, method_of(event))(event)
            if isinstance(event, Probe):
                replies[event.id] = reply
        return replies

    def departures(self, store: type[Store]) -> dict[str, Said | None]:
        """What it says wherever its reply is not the sound store's."""
        if store not in self._departures:
            self._departures[store] = {
                id: self.said(id, " ".join(map(_found, reply)))
                for id, reply in self._replies(store()).items()
                if reply != self._sound[id]
            }
        return self._departures[store]

    def errors_of(self, store: type[Store]) -> dict[str, Said]:
        return {id: it for id, it in self.departures(store).items() if it and it != self.truth[id]}
