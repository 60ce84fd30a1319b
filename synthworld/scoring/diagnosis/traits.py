"""The traits of cases, and the search for conditions on them that tell wrong cases from right."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, count
from operator import or_
from typing import Any, Literal, NamedTuple

from synthworld.scoring.diagnosis.marked import MIN_EVIDENCE, Cases, evidence, members, union

MAX_CONDITIONS = 3
CONDITION_COST = 15.0
"""The evidence that each condition must add, since it is the best of some hundreds."""
DISCOUNT = 0.9
"""And each must add a tenth, or it only trims the edge of what the others say."""
MAX_ALTERNATIVES = 4
_BEAM = 4
_THRESHOLDS = 12

Bound = Literal["at least", "at most"]


@dataclass(frozen=True, eq=False)
class Trait:
    """Something that can be said of a case, in `wording` that has `{}` for its value.

    A `label`, such as a rule, says what a case tests and not in which circumstances. With `amount`,
    which puts a number in words, the values are ordered, and `bounds` are what may be said of them.
    With `is_event`, it says something that a case has the trait at all.
    """

    wording: str
    label: bool = False
    amount: Callable[[Any], str] | None = None
    bounds: tuple[Bound, ...] = ("at least",)
    is_event: bool = False
    rank: int = field(default_factory=count().__next__)
    """Of equally good traits, the one that was defined first is told."""


RULE = Trait("the case tests the rule {}", label=True)
KIND = Trait("the case is of the kind {}", label=True)
RULE_GROUP = Trait("the case tests one of the {} rules", label=True)


class Condition(NamedTuple):
    """The cases in which a trait has certain values, or lies within a bound."""

    trait: Trait
    bound: Bound | None
    cases: Cases


Conditions = tuple[Condition, ...]


def fitting(conditions: Iterable[Condition], among: Cases) -> Cases:
    for condition in conditions:
        among &= condition.cases
    return among


class TraitIndex:
    def __init__(self, cases: Iterable[Mapping[Trait, Any]]) -> None:
        columns: dict[Trait, dict[int, Any]] = defaultdict(dict)
        for index, traits in enumerate(cases):
            for trait, value in traits.items():
                columns[trait][index] = value
        self._columns = dict(sorted(columns.items(), key=lambda column: column[0].rank))

    def best(self, wrong: Cases, among: Cases) -> Conditions:
        """The conditions that best tell the wrong cases from the others, if any really do."""

        def score(some: Conditions) -> float:
            strength = round(evidence(fitting(some, among), wrong, among), 6)
            return strength * DISCOUNT ** (len(some) - 1) - CONDITION_COST * len(some)

        def extended(some: Conditions, choices: Iterable[Condition]) -> list[Conditions]:
            """With one more condition: the best of each trait, and of those the best few."""
            by_trait = defaultdict(list)
            for each in choices:
                by_trait[each.trait].append((*some, each))
            found = (max(options, key=score) for options in by_trait.values())
            return sorted(found, key=score, reverse=True)[:_BEAM]

        choices = list(self._conditions(wrong, among))
        best: Conditions = ()
        beam = [best]
        while beam and len(beam[0]) < MAX_CONDITIONS and fitting(best, among) != wrong:
            longer = (more for some in beam for more in extended(some, choices))
            beam = sorted(longer, key=score, reverse=True)[:_BEAM]
            best = max((best, *beam), key=score)
        for _ in range(len(best) if len(best) > 1 else 0):  # each is chosen again, given the others
            others = best[1:]
            finer = extended(others, self._conditions(wrong, fitting(others, among)))
            again = ((*others, self._widened(some[-1], among)) for some in finer)
            best = max((others, *again, (*others, *best[:1])), key=score)
        is_real = score(best) + CONDITION_COST >= MIN_EVIDENCE
        return tuple(sorted(best, key=lambda each: each.trait.rank)) if is_real else ()

    def _conditions(self, wrong: Cases, among: Cases) -> Iterator[Condition]:
        indexes = members(among)
        for trait, column in self._columns.items():
            by_value: dict[Any, Cases] = defaultdict(int)
            for index in filter(column.__contains__, indexes):
                by_value[column[index]] |= 1 << index
            if trait.amount:
                for bound in trait.bounds:
                    yield from _thresholds(trait, bound, by_value, wrong)
                continue
            alternatives = [cases for cases in by_value.values() if cases & wrong]
            if trait.label and trait is not RULE and 1 < len(alternatives) <= MAX_ALTERNATIVES:
                alternatives.append(union(alternatives))
            yield from (Condition(trait, None, cases) for cases in alternatives)

    def _widened(self, condition: Condition, among: Cases) -> Condition:
        """One that was found among some cases, with all the others that meet it."""
        trait, bound, cases = condition
        column, values = self._columns[trait], self.values(trait, cases)

        def meets(value: Any) -> bool:
            if not bound:
                return value in values
            return bool(value >= values[0] if bound == "at least" else value <= values[-1])

        indexes = (index for index in members(among) if index in column and meets(column[index]))
        return condition._replace(cases=union(1 << index for index in indexes))

    def values(self, trait: Trait, cases: Cases) -> list[Any]:
        """In order, each once."""
        column = self._columns[trait]
        return sorted({column[index] for index in members(cases) if index in column})

    def nearest_right(
        self, condition: Condition, conditions: Conditions, wrong: Cases, among: Cases
    ) -> Any:
        """The value just outside a bound, in a right case that meets the other conditions."""
        if not condition.bound:
            return None
        trait, others = condition.trait, (each for each in conditions if each is not condition)
        inside = self.values(trait, fitting(conditions, wrong))
        right = self.values(trait, fitting(others, among & ~wrong))
        if condition.bound == "at least":
            return max((value for value in right if value < inside[0]), default=None)
        return min((value for value in right if value > inside[-1]), default=None)

    def in_words(self, conditions: Conditions, wrong: Cases, among: Cases) -> str:
        """A bound is told as what the wrong cases show, beside the nearest right case."""
        parts = []
        for each in conditions:
            values, amount = self.values(each.trait, fitting(conditions, wrong)), each.trait.amount
            if amount is None:
                parts.append(each.trait.wording.format(" or ".join(values)))
                continue
            low, high = amount(values[0]), amount(values[-1])
            words = each.trait.wording.format(low if low == high else f"{low} to {high}")
            nearest = self.nearest_right(each, conditions, wrong, among)
            is_apart = nearest is not None and amount(nearest) not in (low, high)
            parts.append(f"{words} (right at {amount(nearest)})" if is_apart else words)
        return " and ".join(parts)


def _thresholds(
    trait: Trait, bound: Bound, by_value: Mapping[Any, Cases], wrong: Cases
) -> Iterator[Condition]:
    """Some of the places where wrong cases give way to right ones, and always the last."""
    steps: Sequence[Cases] = [by_value[v] for v in sorted(by_value, reverse=bound == "at least")]
    edges = [
        so_far
        for so_far, step, following in zip(
            accumulate(steps, or_), steps, [*steps[1:], None], strict=False
        )
        if step & wrong and (trait.is_event if following is None else following & ~wrong)
    ]
    some = edges[:: -(len(edges) // _THRESHOLDS + 1)]
    return (Condition(trait, bound, cases) for cases in dict.fromkeys([*some, *edges[:1]]))
