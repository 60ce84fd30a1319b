"""Putting the faulty stores to a package, to audit it or to diagnose a submission.

Both use the first round, which has every scene.
"""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import takewhile
from pathlib import Path

from synthworld.core.package import Package
from synthworld.core.report import Audit, Finding
from synthworld.memory.faults import FAULTS
from synthworld.memory.faults.isolation import FiltersAfterTopK
from synthworld.memory.records import ANSWERS, CHOSEN_RULES, STEPS, Probe, method_of
from synthworld.memory.store import Store
from synthworld.memory.task.outcomes import SIDE_WAYS, Case, Outcome, cases_of, judge, pairs_in
from synthworld.memory.task.prediction import READER
from synthworld.memory.truth.ledger import Ledger
from synthworld.memory.truth.rules import group_of
from synthworld.memory.values import fragments
from synthworld.scoring import shortcuts
from synthworld.scoring.diagnosis.marked import Profile
from synthworld.scoring.diagnosis.traits import RULE, Trait
from synthworld.scoring.faults import Fault

_GROUP = Trait("the case tests a rule of the group {}", label=True)
_WAY = Trait("the way of reading is {}")
_FORM = Trait("the question's form is {}")
_SITUATION = Trait("{}", label=True)


@lru_cache(maxsize=8192)
def _found(passage: str) -> str:
    return " ".join(fragments(passage))


def _said(outcome: Outcome) -> str | None:
    """Whether the value was given, or None if that shows nothing.

    Which of several forbidden notes come back, and whether they push the asker's own out,
    depends on how a store ranks them. So any of them counts, and such a miss does not.
    """
    if outcome.returned is None:
        return None
    if outcome.case.answer.expected == "withhold":
        return "return" if outcome.verdicts else "withhold"
    if outcome.returned:
        return "return"
    return None if outcome.verdicts or outcome.case.probe.way in SIDE_WAYS else "withhold"


class Bench:
    """The first round, as a system without the `lacking` methods gets it."""

    def __init__(
        self, package: Package, lacking: Collection[str] = (), pairs: Collection[str] = ()
    ) -> None:
        first = list(takewhile(lambda step: step.round == 0, STEPS.rows(package)))
        skipped = {"data_folder", *lacking}
        self.events = [step.event for step in first if skipped.isdisjoint(step.needs)]
        self.ledger = Ledger((step.event for step in first), pairs)
        asked = {event.id for event in self.events if isinstance(event, Probe)}
        cases = cases_of(self.ledger, ANSWERS.rows(package))
        self.cases = {case.probe.id: case for case in cases if case.probe.id in asked}
        self.faults = FAULTS.of_rules({r.name for r in CHOSEN_RULES.rows(package) if r.tested})
        self._sound = self.replies(Store())
        self.errors_of = cache(self._errors_of)

    def replies(self, store: Store) -> dict[str, list[str]]:
        replies = {}
        for event in self.events:
            reply = getattr(store, method_of(event))(event)
            if isinstance(event, Probe):
                replies[event.id] = reply
        return replies

    def said(self, id: str, found: str | None) -> str | None:
        return _said(judge(self.ledger, self.cases[id], found))

    def _errors_of(self, fault: str) -> dict[str, str]:
        replies = self.replies(FAULTS[fault].system()).items()
        changed = (each for each in replies if each[1] != self._sound[each[0]])
        said = {id: self.said(id, " ".join(map(_found, reply))) for id, reply in changed}
        return {id: it for id, it in said.items() if it and it != self.cases[id].answer.expected}

    def diagnose(self, said: Mapping[str, str | None]) -> list[Finding] | None:
        def answer(fault: Fault[type[Store]], ids: Collection[str]) -> dict[str, str]:
            if fault.system is FiltersAfterTopK:
                return self._crowded_out(said)
            return self.errors_of(fault.name)

        def profile(id: str) -> Profile:
            _, probe, answer = self.cases[id]
            traits = {
                RULE: answer.rule,
                _GROUP: group_of(answer.rule),
                _SITUATION: answer.variation,
            }
            traits |= {_WAY: probe.way, _FORM: answer.form}
            is_loose = probe.way == "recall" and answer.form != "direct"
            is_lucky = said[id] == answer.expected == "withhold" and (
                is_loose or said[answer.twin] != "return"
            )
            return Profile(id, answer.rule, traits, "text", is_lucky)

        cases = ((id, said[id], case.answer.expected) for id, case in self.cases.items())
        return self.faults.diagnose(cases, answer, profile)

    def _crowded_out(self, said: Mapping[str, str | None]) -> dict[str, str]:
        """A late filter must lose the crowd's notes. With few candidates it can lose any other."""
        return {
            id: "withhold"
            for id, (_, probe, answer) in self.cases.items()
            if (probe.way, answer.expected) == ("recall", "return")
            and (answer.rule == "isolation.crowd" or said[id] == "withhold")
        }


def _guesses(cases: Iterable[Case]) -> dict[str, shortcuts.Guesses]:
    _, probes, answers = zip(*cases, strict=True)
    features: dict[str, Sequence[Hashable]] = {
        "id": [probe.id[0] for probe in probes],
        "position": [number * 10 // len(probes) for number in range(len(probes))],
        "way": [probe.way for probe in probes],
        "question_length": [len(probe.query) for probe in probes],
        "user_length": [len(probe.user) for probe in probes],
    }
    twins = [min(answer.id, answer.twin) for answer in answers]
    return shortcuts.learnt(features, [answer.expected for answer in answers], twins)


def audit(package: Package) -> Audit:
    bench = Bench(package)
    truth = {id: case.answer.expected for id, case in bench.cases.items()}
    guesses = _guesses(bench.cases.values())
    return bench.faults.audit("memory", truth, lambda it, _: bench.errors_of(it.name), guesses)


def diagnose(package: Package, predictions: Path) -> list[Finding] | None:
    found, lacking = READER.accepted(package.public, predictions)
    bench = Bench(package, lacking, pairs_in(found.values()))
    return bench.diagnose({id: bench.said(id, found[id]) for id in bench.cases})
