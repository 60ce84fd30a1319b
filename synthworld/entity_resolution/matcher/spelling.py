"""Mending records from each other: common spellings correct rare ones, and order a name's parts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from synthworld.entity_resolution.cleaning import Clean
from synthworld.worlds.population.standard import is_close

_COMMONER = 3
"""How many times commoner a spelling must be to correct another."""
_DATE_PARTS = slice(4), slice(5, 7), slice(8, 10)


def is_slip(field: str, one: str, other: str) -> bool:
    """Whether one slip explains how two values differ. Another number is no slip in an address."""
    if field == "born":
        differing = sum(one[part] != other[part] for part in _DATE_PARTS)
        is_swapped = one[:4] == other[:4] and (one[5:7], one[8:]) == (other[8:], other[5:7])
        return differing == 1 or is_swapped
    if field == "phone":
        return one[:-1] == other[:-1]
    return is_close(one, other) and _numbers(one) == _numbers(other)


def _numbers(value: str) -> list[str]:
    return [word for word in value.split() if word.isdigit()]


def _shortened(value: str) -> set[str]:
    """Two values that are one slip apart nearly always have one of these in common."""
    return {value, *(value[:at] + value[at + 1 :] for at in range(len(value)))}


def _corrections(values: Iterable[str]) -> dict[str, str]:
    counts = Counter(value for value in values if len(value) > 2)
    common = defaultdict(list)
    for value in (value for value, count in counts.items() if count >= _COMMONER):
        for key in _shortened(value):
            common[key].append(value)
    found = {}
    for value, count in counts.items():
        near = {each for key in _shortened(value) for each in common.get(key, ())}
        better = [(counts[each], each) for each in near if is_slip("text", value, each)]
        if better and max(better)[0] >= _COMMONER * count:
            found[value] = max(better)[1]
    return found


def _respelt(records: list[Clean]) -> Iterator[Clean]:
    names = _corrections(name for record in records for name in (record.given, record.family))
    employers = _corrections(record.employer for record in records)
    schools = _corrections(record.school for record in records)
    for record in records:
        yield record._replace(
            given=names.get(record.given, record.given),
            family=names.get(record.family, record.family),
            employer=employers.get(record.employer, record.employer),
            school=schools.get(record.school, record.school),
        )


def mended(records: list[Clean]) -> Iterator[Clean]:
    """Respelt, and with the two names exchanged where most records have them the other way."""
    records = list(_respelt(records))
    lean = Counter(record.given for record in records)
    lean.subtract(record.family for record in records)
    for record in records:
        if lean[record.family] > lean[record.given]:
            record = record._replace(given=record.family, family=record.given)
        yield record
