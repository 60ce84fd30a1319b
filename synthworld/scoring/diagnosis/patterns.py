"""What some wrong cases share, where that really tells them from the right ones."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from synthworld.core.report import ANY_FIELD, Pattern
from synthworld.core.rules import AND
from synthworld.scoring.diagnosis.marked import (
    MIN_EVIDENCE,
    Cases,
    Marked,
    Side,
    evidence,
    share,
    union,
)
from synthworld.scoring.diagnosis.traits import RULE, Conditions, Trait, TraitIndex, fitting

MIN_PURITY = 0.75
"""The share of a pattern's cases that must be wrong."""
MIN_BROAD_PURITY = 0.25
"""The same for one that takes in nearly every error of its side."""
MIN_BREADTH = 0.25
"""The share of its side's remaining errors that a pattern must take in."""
NEARLY_ALL = 0.9
MIN_CASES = 4
"""In a pattern, unless it has every error of its side."""
MAX_PATTERNS = 3
"""For each side."""

Wording = Callable[[Side], str]
"""How a pattern begins."""


def plainly(side: Side) -> str:
    field = side.field.replace("_", " ")
    if side.true in ("allow", "deny"):
        said = "Wrongly allowed" if side.true == "deny" else "Wrongly denied"
        return said if field in ("decision", ANY_FIELD) else f"{said} in the {field}"
    if isinstance(side.true, bool):
        return f"Wrongly said {'no' if side.true else 'yes'} to “{field}”"
    truth = f" when the right answer was “{side.true.replace('_', ' ')}”" if side.true else ""
    return f"Got the {field} wrong{truth}"


class Shared(NamedTuple):
    """Conditions that fit the `wrong` cases of one side, `among` those that they were told from."""

    side: Side
    conditions: Conditions
    wrong: Cases
    among: Cases

    @property
    def alike(self) -> Cases:
        return fitting(self.conditions, self.among)

    @property
    def purity(self) -> float:
        return share(self.wrong, self.alike)


class Patterns:
    """`names_rules` is off beside a fault, since two mistakes can break a third rule's cases."""

    def __init__(self, marked: Marked, wording: Wording, names_rules: bool) -> None:
        self._marked, self._wording, self._names_rules = marked, wording, names_rules
        profiles = enumerate(marked.profiles)
        self._described = union(1 << index for index, each in profiles if each.traits is not None)

    @cached_property
    def _traits(self) -> TraitIndex:
        def is_told(trait: Trait, value: Any) -> bool:
            """A wrong case that combines several rules does not say which of them is broken."""
            return trait is not RULE or (self._names_rules and AND not in value)

        return TraitIndex(
            {trait: value for trait, value in (each.traits or {}).items() if is_told(trait, value)}
            for each in self._marked.profiles
        )

    def within(self, errors: Cases) -> Iterator[Shared]:
        """The patterns in these errors, each for those that the earlier ones leave."""
        errors &= self._described
        left, wrong_in = errors, self._marked.wrong_in
        for side, cases in sorted(
            self._marked.sides.items(),
            key=lambda each: -(errors & each[1] & wrong_in[each[0].field]).bit_count(),
        ):
            wrong_here = wrong_in[side.field]
            right = cases & self._described & ~wrong_here
            for turn in range(MAX_PATTERNS):
                if not (wrong := left & cases & wrong_here):
                    break
                whole = Shared(side, (), wrong, wrong | right)
                found = self._narrowed(whole)
                if not found and not turn and self._is_one_way(whole, errors):
                    found = whole
                if not found:
                    break
                yield found
                left &= ~found.wrong

    def _narrowed(self, whole: Shared) -> Shared | None:
        if not (conditions := self._traits.best(whole.wrong, whole.among)):
            return None
        found = whole._replace(conditions=conditions, wrong=fitting(conditions, whole.wrong))
        breadth = share(found.wrong, whole.wrong)
        is_pure = found.purity >= (MIN_BROAD_PURITY if breadth >= NEARLY_ALL else MIN_PURITY)
        is_group = breadth >= MIN_BREADTH and self._marked.is_most_of_a_group(
            found.wrong, whole.wrong
        )
        of_side = self._marked.sides[whole.side] & self._marked.wrong_in[whole.side.field]
        is_enough = found.wrong.bit_count() >= MIN_CASES or found.wrong == of_side & self._described
        return found if is_pure and is_group and is_enough else None

    def _is_one_way(self, whole: Shared, errors: Cases) -> bool:
        """Whether the side alone says something: it is mostly wrong, or the other sides are not."""
        field = self._marked.answered(whole.side.field)
        among = field & self._described & (errors | ~self._marked.errors)
        wrong = errors & self._marked.wrong_in[whole.side.field]
        is_telling = whole.purity >= MIN_PURITY or share(whole.wrong, wrong) >= NEARLY_ALL
        return is_telling and evidence(whole.among, wrong, among) >= MIN_EVIDENCE

    def limit_of(self, errors: Cases) -> str:
        """In words, a bound that tells exactly these errors from right cases, if there is one."""
        sides = (side for side in self._marked.sides.values() if side & errors & self._described)
        first = next(self.within(errors & next(sides, 0)), None)
        if not first or first.purity < 1 or errors & first.among != first.wrong:
            return ""
        _, conditions, wrong, among = first
        nearest = (self._traits.nearest_right(c, conditions, wrong, among) for c in conditions)
        return self._in_words(first) if any(each is not None for each in nearest) else ""

    def _in_words(self, found: Shared) -> str:
        where = self._traits.in_words(found.conditions, found.wrong, found.among)
        return self._wording(found.side) + (f", where {where}." if where else ".")

    def finding(self, found: Shared, unexplained: Cases) -> Pattern:
        """It also takes the other errors of its cases, such as a second decision."""
        return Pattern(
            description=self._in_words(found),
            cases=self._marked.ids_by_field(self._marked.with_same_ids(found.wrong) & unexplained),
            examined=self._marked.examined,
            wrong=found.wrong.bit_count(),
            support=found.alike.bit_count(),
        )
