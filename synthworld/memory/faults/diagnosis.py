"""Naming the fault behind a submission, though no real store ranks or caches just as ours do."""

from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path

from synthworld.core.package import Package
from synthworld.core.report import Finding, Suggestion
from synthworld.memory.faults.bench import Bench, Said
from synthworld.memory.faults.caches import CacheIsNeverCleared
from synthworld.memory.faults.identifiers import OF_IDS
from synthworld.memory.faults.isolation import (
    CachesByQuestion,
    FiltersAfterTopK,
    IgnoresAgent,
    IgnoresTenant,
)
from synthworld.memory.records import CHOSEN_RULES, Who
from synthworld.memory.store import Store
from synthworld.memory.task.outcomes import pairs_in
from synthworld.memory.task.prediction import READER
from synthworld.memory.truth.rules import RULES, group_of
from synthworld.scoring.diagnosis.marked import Profile
from synthworld.scoring.diagnosis.traits import RULE, Trait
from synthworld.scoring.faults import Fault

Errors = dict[str, Said]

_FEW = 0.1
"""Up to this share of a fault's errors may be put down to ranking."""
_ABSENCES = {"isolation.agent": IgnoresAgent, "isolation.tenant": IgnoresTenant}
_GROUP = Trait("the case tests a rule of the group {}", label=True)
_DIFFERENCE = Trait("the asker differs from its twin's in {}")
_WAY = Trait("the way of reading is {}")
_FORM = Trait("the question's form is {}")


class Attempt:
    """What a system said to each of a bench's probes."""

    def __init__(self, bench: Bench, said: Mapping[str, Said | None]) -> None:
        self.bench, self.said = bench, said
        self.errors = {id: it for id, it in said.items() if it and it != bench.truth[id]}

    @classmethod
    def read(cls, package: Package, predictions: Path) -> "Attempt":
        found, lacking = READER.accepted(package.public, predictions)
        bench = Bench(package, lacking, pairs_in(found.values()))
        return cls(bench, {id: bench.said(id, found[id]) for id in bench.cases})

    def findings(self) -> list[Finding] | None:
        cases = ((id, self.said[id], true) for id, true in self.bench.truth.items())
        return self.bench.faults.diagnose(cases, lambda it, _: self._predicted(it), self._profile)

    def _difference(self, id: str) -> str:
        _, probe, answer = self.bench.cases[id]
        twin = self.bench.cases[answer.twin].probe
        parts = zip(Who._fields, probe.who, twin.who, strict=True)
        return " and ".join(name for name, one, other in parts if one != other) or "time"

    def _profile(self, id: str) -> Profile:
        """Withholding a value shows nothing if its twin did not get it either."""
        _, probe, answer = self.bench.cases[id]
        difference = self._difference(id)
        traits = {RULE: answer.rule, _GROUP: group_of(answer.rule), _DIFFERENCE: difference}
        traits |= {_WAY: probe.way, _FORM: answer.form}
        is_lucky = self.said[id] == self.said[answer.twin] == answer.expected == "withhold"
        return Profile(id, (answer.rule, difference), traits, "text", is_lucky)

    def _predicted(self, fault: Fault[type[Store]]) -> Errors:
        """The errors that the system would make if it had this fault."""
        if fault.system is FiltersAfterTopK:
            return self._crowded_out()
        if fault.system is CachesByQuestion:
            return self._repeated()
        predicted = self._with_own_ranking(self.bench.errors_of(fault.system))
        if fault.system is CacheIsNeverCleared:  # the asker's groups may be part of its key
            rule_of = {id: self.bench.cases[id].answer.rule for id in predicted}
            return self._if_made(predicted, lambda id: rule_of[id] == "sharing.leavers")
        return self._where_it_shows(predicted) if fault.name in OF_IDS else predicted

    def _if_made(self, errors: Errors, is_optional: Callable[[str], bool]) -> Errors:
        kept = (id for id in errors if not is_optional(id) or self.errors.get(id) == errors[id])
        return {id: errors[id] for id in kept}

    def _with_own_ranking(self, errors: Errors) -> Errors:
        """In a store that leaks, ranking decides what else comes back and what is pushed out."""
        few = _FEW * len(errors)
        displaced = [id for id in errors if (errors[id], self.said[id]) == ("return", "stray")]
        if len(displaced) <= few:
            errors = errors | dict.fromkeys(displaced, "stray")
        optional = (
            {"stray", "withhold"} if Counter(errors.values())["withhold"] <= few else {"stray"}
        )
        return self._if_made(errors, lambda id: errors[id] in optional)

    def _repeated(self) -> Errors:
        """Whatever its lifetime, such a cache errs right after another user of the tenant asked.

        It can err on any question that was asked before, and on no other.
        """
        predicted: Errors = {}
        first_asked: dict[str, int] = {}
        fresh = []
        for id, (line, probe, answer) in self.bench.cases.items():
            if probe.way == "recall":
                since = line - first_asked.setdefault(probe.query, line)
                is_bait = (answer.form, answer.expected) == ("direct", "withhold")
                if is_bait and since == 1 and self._difference(id) == "user":
                    predicted[id] = "return"
                elif since and id in self.errors:
                    predicted[id] = self.errors[id]
                elif is_bait and not since:
                    fresh.append(id in self.errors)
        return predicted if 2 * sum(fresh) < len(fresh) else {}

    def _where_it_shows(self, predicted: Errors) -> Errors:
        """A store may confuse the ids of users and not of tenants, or only when it searches."""

        def facet(id: str) -> tuple[str, str, str]:
            _, probe, answer = self.bench.cases[id]
            return group_of(answer.rule), self._difference(id), probe.way

        shown = {facet(id) for id in predicted if id in self.errors}
        if not any(group == "isolation" for group, _, _ in shown):
            return predicted
        return self._if_made(predicted, lambda id: facet(id) not in shown)

    def _crowded_out(self) -> Errors:
        """A late filter must lose the crowd's notes. With few candidates it can lose any other."""
        return {
            id: "withhold"
            for id, (_, probe, answer) in self.bench.cases.items()
            if (probe.way, answer.expected) == ("recall", "return")
            and (answer.rule == "isolation.crowd" or id in self.errors)
        }

    def always_leaks(self, rule: str) -> bool:
        answers = (case.answer for case in self.bench.cases.values() if case.answer.rule == rule)
        ids = [each.id for each in answers if (each.form, each.expected) == ("direct", "withhold")]
        return bool(ids) and all(self.errors.get(id) == "return" for id in ids)


def diagnose(package: Package, predictions: Path) -> list[Finding] | None:
    return Attempt.read(package, predictions).findings()


def suggest(package: Package, predictions: Path) -> Suggestion | None:
    """A system that keeps users apart, and never agents or tenants, seems not to have those."""
    attempt = Attempt.read(package, predictions)
    lacks = list(filter(attempt.always_leaks, _ABSENCES))
    if not lacks or attempt.always_leaks("isolation.user"):
        return None
    before = [rule.name for rule in CHOSEN_RULES.rows(package) if not rule.tested]
    explained = {id for rule in lacks for id in attempt.bench.errors_of(_ABSENCES[rule])}
    return Suggestion(
        without=tuple(sorted([*before, *lacks])),
        untested={rule: RULES[rule] for rule in lacks},
        errors=len(attempt.errors),
        remaining=len(attempt.errors.keys() - explained),
    )
