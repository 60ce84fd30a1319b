"""How much speaks for two clusters being one person, in bits. A rarer value weighs more."""

from collections import Counter
from itertools import product
from math import log2

from synthworld.entity_resolution.cleaning import Clean
from synthworld.entity_resolution.matcher.spelling import is_slip

Profile = dict[str, set[str]]
"""The values that a cluster's records have, by field."""

_OF_A_HOUSEHOLD = "family", "address", "email", "phone"
_DISAGREEMENT = {
    "given": -9,
    "family": -4,
    "born": -8,
    "email": -1,
    "phone": -1,
    "address": -2,
    "employer": -3,
    "school": -7,
    "username": -8,
}
"""The less a field changes in a life, the more its disagreement weighs."""
_MOST = {"given": 7, "born": 12}
"""Relatives share these more often than their rarity suggests."""
_SLIP = 3
"""By how much a value that is one slip away weighs less than an equal one."""
_INITIAL = 2


class Evidence:
    def __init__(self, records: list[Clean]) -> None:
        columns = zip(Clean._fields, zip(*records, strict=True), strict=True)
        self._counts = {field: Counter(filter(None, values)) for field, values in columns}
        self._totals = {field: counts.total() for field, counts in self._counts.items()}
        self.needed = log2(len(records) / 2)
        """To single out one of about so many people."""

    def between(self, one: Profile, other: Profile) -> float:
        """All that a household shares can single out the household, and never a member of it."""
        shared = (field for field in Clean._fields if field in one and field in other)
        bits = {field: self._bits(field, one[field], other[field]) for field in shared}
        household = sum(bits.pop(field, 0) for field in _OF_A_HOUSEHOLD)
        return min(household, self.needed - 1) + sum(bits.values())

    def _bits(self, field: str, ours: set[str], theirs: set[str]) -> float:
        if shared := ours & theirs:
            return max(self._rarity(field, value) for value in shared)
        best: float = _DISAGREEMENT[field]
        for one, other in product(ours, theirs):
            if field == "given" and 1 in (len(one), len(other)):
                best = max(best, _INITIAL) if one[0] == other[0] else best
            elif is_slip(field, one, other):
                rarity = min(self._rarity(field, one), self._rarity(field, other))
                best = max(best, rarity - _SLIP)
        return best

    def _rarity(self, field: str, value: str) -> float:
        if len(value) == 1:
            return _INITIAL
        bits = log2(self._totals[field] / self._counts[field][value])
        return round(min(bits, _MOST.get(field, bits)), 6)  # the same on every platform
