"""A family's catalogue of faulty systems, which audits a package and diagnoses a submission.

The family says how a faulty system answers some cases. A case is any hashable key. An answer is
any value; where it is a record, a submission's answer is a dict of some of its fields. What a
submission leaves as None is unanswered, and is no evidence for or against a fault.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from synthworld.core.progress import track
from synthworld.core.report import Audit, FaultResult, Finding
from synthworld.core.rules import are_met
from synthworld.scoring import shortcuts
from synthworld.scoring.diagnosis.marked import Marked, Profile, union
from synthworld.scoring.diagnosis.patterns import Wording, plainly
from synthworld.scoring.diagnosis.suspects import Candidate, findings

S = TypeVar("S")

MAX_RIGHT = 10_000
"""How many right answers a `sample` keeps."""


@dataclass(frozen=True)
class Fault(Generic[S]):
    """A mistake that real systems make, the rule that it breaks, and a `system` that makes it.

    `needs` has the other rules without which it is no mistake, in the form of `rules.are_met`.
    One that `has_limit`, such as a day or ten levels, stands for the same mistake with any other.
    """

    name: str
    rule: str
    description: str
    system: S
    needs: tuple[str, ...] = ()
    has_limit: bool = False


FaultyAnswers = Callable[[Fault[S], Collection[Any]], Mapping[Any, Any]]
"""A faulty system's answers to some cases. It may add others, and leave out those it gets right."""

Attempted = tuple[Any, Any, Any]
"""A case, the answer that a submission gives, and the true answer."""


class Catalogue(dict[str, Fault[S]]):
    """Faults by name. Of those that fit a submission equally well, the earlier is named first."""

    def fault(
        self, rule: str, name: str = "", description: str = "", needs: tuple[str, ...] = ()
    ) -> Callable[[Any], Any]:
        """Adds a function or class, by default under its name in snake case, with its docstring."""

        def add(system: Any) -> Any:
            key = name or re.sub(r"(?<!^)(?=[A-Z])", "_", system.__name__).lower()
            self[key] = Fault(key, rule, description or system.__doc__ or "", system, needs)
            return system

        return add

    def of_rules(self, rules: Collection[str]) -> Self:
        """The faults that are mistakes in a system which has only these rules."""
        kept = (each for each in self.values() if are_met((each.rule, *each.needs), rules))
        return type(self)({fault.name: fault for fault in kept})

    def audit(
        self,
        family: str,
        truth: Mapping[Any, Any],
        answer: FaultyAnswers[S],
        guesses: Mapping[str, shortcuts.Guesses] | None = None,
        *notes: str,
    ) -> Audit:
        """Counts each fault's wrong answers to the cases of `truth`, and judges the shortcuts."""
        results = []
        for fault in track(self.values(), "Running faulty systems", len(self)):
            answers = answer(fault, truth.keys())
            wrong = sum(case in truth and given != truth[case] for case, given in answers.items())
            results.append(FaultResult(**_described(fault), wrong=wrong, caught=wrong > 0))
        found = shortcuts.audit(family, guesses or {}, *notes)
        return found.model_copy(update={"faults": tuple(results)})

    def diagnose(
        self,
        cases: Iterable[Attempted],
        answer: FaultyAnswers[S],
        profile: Callable[[Any], Profile] = lambda case: Profile(str(case), traits={}),
        wording: Wording = plainly,
    ) -> list[Finding] | None:
        """What accounts for a submission's errors, or None if no given answer is wrong.

        A case that a fault and the submission get wrong in different ways counts for neither side.
        """
        answered = list(_answered(cases))
        right, errors = {}, {}
        for case, given, true in answered:
            if _agrees(given, true):
                right[case] = given
            else:
                errors[case] = given
        if not errors:
            return None
        position = {case: index for index, (case, _, _) in enumerate(answered)}
        candidates = []
        for fault in track(self.values(), "Looking for the fault", len(self)):
            hits = union(
                1 << position[case]
                for case, faulty in answer(fault, errors.keys()).items()
                if case in errors and _agrees(errors[case], faulty)
            )
            if hits:  # most faults repeat no error, and need not answer the many right cases
                misses = union(
                    1 << position[case]
                    for case, faulty in answer(fault, right.keys()).items()
                    if case in right and not _agrees(right[case], faulty)
                )
                candidates.append(Candidate(_described(fault), hits, misses, fault.has_limit))
        if _is_constant(given for _, given, _ in answered):
            # One answer to everything fulfils any fault that errs its way, so ask for an exact fit.
            candidates = [each for each in candidates if each.hits.bit_count() == len(errors)]
        marked = Marked(_by_field(profile(case), given, true) for case, given, true in answered)
        return findings(marked, candidates, wording)


def sample(cases: Iterable[Attempted], max_errors: int) -> list[Attempted]:
    """Enough of a long submission to diagnose it: its first errors, and right answers before."""
    right: list[Attempted] = []
    errors: list[Attempted] = []
    for case, given, true in _answered(cases):
        if not _agrees(given, true):
            errors.append((case, given, true))
            if len(errors) == max_errors:
                break
        elif len(right) < MAX_RIGHT:
            right.append((case, given, true))
    return right + errors


def _answered(cases: Iterable[Attempted]) -> Iterable[Attempted]:
    for case, given, true in cases:
        if isinstance(given, dict):
            if fields := {field: value for field, value in given.items() if value is not None}:
                yield case, fields, true
        elif given is not None:
            yield case, given, true


def _is_constant(answers: Iterable[Any]) -> bool:
    """Whether all the answers that have the same fields are the same."""
    first: dict[tuple[str, ...], Any] = {}
    return all(
        first.setdefault(tuple(each) if isinstance(each, dict) else (), each) == each
        for each in answers
    )


def _agrees(given: Any, other: Any) -> bool:
    if isinstance(given, dict):
        return given == {field: getattr(other, field) for field in given}
    return bool(given == other)


def _described(fault: Fault[S]) -> dict[str, Any]:
    return {"fault": fault.name, "rule": fault.rule, "description": fault.description}


def _by_field(profile: Profile, given: Any, true: Any) -> tuple[Profile, dict[str, Any]]:
    if isinstance(given, dict):
        return profile, {field: (said, getattr(true, field)) for field, said in given.items()}
    return profile, {profile.field: (given, true)}
