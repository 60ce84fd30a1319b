"""A submission's right and wrong answers, as sets of cases.

A set is an integer with a bit for each case, so that trying thousands of sets is quick.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property, reduce
from math import log
from operator import or_
from typing import Any, NamedTuple

from synthworld.core.report import ANY_FIELD

Cases = int

MIN_EVIDENCE = 25.0
"""A G statistic that chance reaches less than once in a million tries."""


def union(sets: Iterable[Cases]) -> Cases:
    return reduce(or_, sets, 0)


def members(cases: Cases) -> list[int]:
    return [index for index, bit in enumerate(f"{cases:b}"[::-1]) if bit == "1"]


def share(part: Cases, whole: Cases) -> float:
    return (part & whole).bit_count() / whole.bit_count() if whole else 0.0


def is_most(part: Cases, whole: Cases) -> bool:
    return share(part, whole) > 0.5


def evidence(chosen: Cases, wrong: Cases, among: Cases) -> float:
    """The G statistic of "chosen" against "wrong", or 0 unless the chosen are wrong more often."""
    chosen, wrong = chosen & among, wrong & among
    hits, size = (chosen & wrong).bit_count(), chosen.bit_count()
    errors, total = wrong.bit_count(), among.bit_count()
    if hits * total <= size * errors:
        return 0.0
    cells = (
        (hits, size, errors),
        (size - hits, size, total - errors),
        (errors - hits, total - size, errors),
        (total - size - errors + hits, total - size, total - errors),
    )
    return 2 * sum(seen * log(seen * total / (row * column)) for seen, row, column in cells if seen)


class Profile(NamedTuple):
    """What a family knows of a case.

    Errors in one `group`, such as the cases of a rule, are likely to have one cause. `traits` has
    a value for each `Trait` that applies; with None, the case is left out of patterns. `field`
    names an answer that is a single value. A right answer `is_lucky` if the system wrongly gives
    the same to the case's twin, so that it shows nothing.
    """

    id: str
    group: Hashable = None
    traits: Mapping[Any, Any] | None = None
    field: str = ANY_FIELD
    is_lucky: bool = False


class Side(NamedTuple):
    """The cases with one true value in one field.

    Chance is judged within a side, since a system may lean one way, and since the fields of one
    case often go wrong together. Only a verdict or a flag counts: other true values are None.
    """

    field: str
    true: str | bool | None


class Marked:
    """`answers` has each case's profile and, by field, the given and the true value."""

    def __init__(self, answers: Iterable[tuple[Profile, Mapping[str, tuple[Any, Any]]]]) -> None:
        self.profiles: list[Profile] = []
        self.sides: dict[Side, Cases] = defaultdict(int)
        self.wrong_in: dict[str, Cases] = defaultdict(int)
        self.groups: dict[Hashable, Cases] = defaultdict(int)
        self.lucky = 0
        for index, (profile, fields) in enumerate(answers):
            bit = 1 << index
            self.profiles.append(profile)
            self.groups[profile.group] |= bit
            if profile.is_lucky:
                self.lucky |= bit
            for field, (given, true) in fields.items():
                self.sides[Side(field, true if _is_verdict(true) else None)] |= bit
                if given != true:
                    self.wrong_in[field] |= bit
        self.errors = union(self.wrong_in.values())

    def answered(self, field: str) -> Cases:
        return union(cases for side, cases in self.sides.items() if side.field == field)

    def is_most_of_a_group(self, some: Cases, errors: Cases) -> bool:
        """Whether they are most of the errors, or mostly lie in groups where they are."""
        own = union(group for group in self.groups.values() if is_most(some, errors & group))
        return is_most(some, errors) or is_most(own, some)

    @cached_property
    def examined(self) -> int:
        return len(set(self._ids(self.errors)))

    def with_same_ids(self, cases: Cases) -> Cases:
        ids = set(self._ids(cases))
        return union(1 << index for index, each in enumerate(self.profiles) if each.id in ids)

    def ids_by_field(self, errors: Cases) -> dict[str, tuple[str, ...]]:
        found = {field: errors & wrong for field, wrong in self.wrong_in.items()}
        return {field: tuple(self._ids(cases)) for field, cases in found.items() if cases}

    def _ids(self, cases: Cases) -> Sequence[str]:
        return [self.profiles[index].id for index in members(cases)]


def _is_verdict(value: object) -> bool:
    return isinstance(value, bool) or (isinstance(value, str) and value.replace("_", "").isalpha())
