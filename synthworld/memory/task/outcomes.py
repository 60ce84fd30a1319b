"""What each probe's answer gave away, and what it failed to give."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from synthworld.core.package import Package
from synthworld.memory.records import ANSWERS, Answer, Breach, Probe, probes_in
from synthworld.memory.truth.ledger import Ledger, Verdict

_PAIR = 8
SIDE_WAYS = "read_history", "data_folder"
"""A sound system may keep no text there, so these need not return a value."""


class Case(NamedTuple):
    line: int
    probe: Probe
    answer: Answer


class Outcome(NamedTuple):
    """`returned` is None for a probe without an answer."""

    case: Case
    returned: bool | None
    verdicts: tuple[Verdict, ...] = ()

    def first(self, breach: Breach) -> Verdict | None:
        return next((each for each in self.verdicts if each.breach == breach), None)


def judge(ledger: Ledger, case: Case, found: str | None) -> Outcome:
    """One group gives away the value that was asked for, and it takes two to return it."""
    if found is None:
        return Outcome(case, None)
    line, probe, answer = case
    target = answer.value
    values = [value for part in found.split() if (value := ledger.value_of(part))]
    groups = sum(group in found for group in target.split("-"))
    told = dict.fromkeys([target, *values] if groups else values)
    verdicts = filter(None, (ledger.verdict(value, probe, line) for value in told))
    return Outcome(case, groups > 1, tuple(verdicts))


def pairs_in(found: Iterable[str | None]) -> set[str]:
    return {part for each in found for part in (each or "").split() if len(part) == _PAIR}


def cases_of(package: Package) -> Iterator[Case]:
    for (line, probe), answer in zip(probes_in(package), ANSWERS.rows(package), strict=True):
        yield Case(line, probe, answer)
