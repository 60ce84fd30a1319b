"""Which faults may be named, and with which caveat."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import sqrt
from typing import Any, NamedTuple

from synthworld.core.report import INEXACT, Finding, Suspect
from synthworld.scoring.diagnosis.marked import (
    MIN_EVIDENCE,
    Cases,
    Marked,
    evidence,
    is_most,
    share,
    union,
)
from synthworld.scoring.diagnosis.patterns import MIN_PURITY, NEARLY_ALL, Patterns, Shared, Wording

MAX_MASKED = 0.25
"""The largest share of a fault's errors that the system's other mistakes may be taken to hide."""
REFUTING = 4
"""A fault is refuted by a group that has no other errors, and lacks most of so many predicted."""
MAX_LIMITS = 3
"""For how many faults the limit that the cases show is looked for."""
_HIDDEN = "Another mistake hides the errors that were not made."
_EXAMPLE = "A nearby limit would make the same errors."


class Candidate(NamedTuple):
    """A fault, with the errors that it repeats and those that it predicts in vain."""

    about: Mapping[str, Any]
    hits: Cases
    misses: Cases
    has_limit: bool


def findings(marked: Marked, candidates: Iterable[Candidate], wording: Wording) -> list[Finding]:
    """The faults in turn, and then the patterns. Of equal faults, the earlier is named."""
    standing = [each for each in candidates if not _is_contradicted(marked, each)]
    explained = union(taken for _, taken in _named(marked, standing))
    patterns = Patterns(marked, wording, names_rules=not explained)
    wider = _wider(marked, patterns, explained)
    named = _named(marked, [each for each in standing if not _is_small_part(each, wider)])
    left = marked.errors & ~union(taken for _, taken in named)
    neighbourhoods = *marked.groups.values(), *(each.wrong for each in wider)
    found: list[Finding] = []
    for fault, taken in named:
        goes_further = any(each & taken and each & left for each in neighbourhoods)
        is_exact = not goes_further and not fault.misses & ~marked.lucky
        caveats = [INEXACT] if not is_exact else [_HIDDEN] if fault.misses else []
        if is_exact and fault.has_limit:
            caveats += _EXAMPLE, patterns.limit_of(taken) if len(found) < MAX_LIMITS else ""
        found.append(
            Suspect(
                **fault.about,
                cases=marked.ids_by_field(taken),
                examined=marked.examined,
                explained=taken.bit_count(),
                errors=marked.errors.bit_count(),
                contradicted=fault.misses.bit_count(),
                kind_only=fault.has_limit and not is_exact,
                caveat=" ".join(filter(None, (*caveats, _rivals(fault, standing)))) or None,
            )
        )
    rest = left & ~marked.with_same_ids(union(each.wrong for each in wider))
    fields = [side.field for side in marked.sides]
    shared = sorted(
        (*wider, *patterns.within(rest)),
        key=lambda each: (fields.index(each.side.field), -each.wrong.bit_count()),
    )
    described = (patterns.finding(each, left) for each in shared)
    return found + [each for each in described if each.cases]


def _is_contradicted(marked: Marked, fault: Candidate) -> bool:
    """Another mistake can hide a fault's error, but only one that errs the opposite way."""
    misses = fault.misses & ~marked.lucky
    if not misses:
        return False
    predicted = fault.hits | misses
    others = marked.errors & ~fault.hits
    in_groups = (predicted & group for group in marked.groups.values() if not group & others)
    if any(each.bit_count() >= REFUTING and is_most(misses, each) for each in in_groups):
        return True
    expected = 0.0
    for side, cases in marked.sides.items():
        opposite = (marked.answered(side.field) & ~cases or cases) & ~predicted
        rate = share(marked.wrong_in[side.field], opposite)
        expected += rate * (cases & predicted).bit_count()
    hidden = min(expected + 3 * sqrt(expected), MAX_MASKED * predicted.bit_count())
    return misses.bit_count() > hidden


def _named(marked: Marked, faults: Sequence[Candidate]) -> list[tuple[Candidate, Cases]]:
    """Where mistakes meet, they can look like a further fault, most of whose errors are theirs."""
    while True:
        named = list(_in_turn(marked, faults))
        overlaps = [
            (share(union(other.hits for other, _ in named if other is not each), each.hits), each)
            for each, _ in named
        ]
        overlap, redundant = max(overlaps, key=lambda pair: pair[0], default=(0, None))
        if overlap <= 0.5:
            return named
        faults = [each for each in faults if each is not redundant]


def _in_turn(marked: Marked, faults: Sequence[Candidate]) -> Iterator[tuple[Candidate, Cases]]:
    """Each fault that is named, with the errors that the earlier ones leave to it."""
    left = marked.errors

    def worth(fault: Candidate) -> tuple[int, int]:
        misses = (fault.misses & ~marked.lucky).bit_count()
        return (fault.hits & left).bit_count() - misses, -fault.misses.bit_count()

    def fits(fault: Candidate) -> bool:
        fresh = fault.hits & left
        if not fresh or not marked.is_most_of_a_group(fresh, left):
            return False
        chosen, still_open = fresh | fault.misses, left | ~(marked.errors | marked.lucky)
        peers = (
            cases if cases & ~chosen else marked.answered(side.field)
            for side, cases in marked.sides.items()
        )
        strengths = (evidence(chosen, left, cases & still_open) for cases in peers)
        return chosen == marked.errors or max(strengths) >= MIN_EVIDENCE

    while best := next(filter(fits, sorted(faults, key=worth, reverse=True)), None):
        yield best, best.hits & left
        left &= ~best.hits


def _wider(marked: Marked, patterns: Patterns, explained: Cases) -> list[Shared]:
    """Circumstances that account for errors which faults explain, and for more besides."""
    if explained in (0, marked.errors):
        return []
    return [
        each
        for each in patterns.within(marked.errors)
        if 0 < share(explained, each.wrong) < NEARLY_ALL
        and each.purity >= MIN_PURITY
        and not all(condition.trait.label for condition in each.conditions)
    ]


def _is_small_part(fault: Candidate, wider: Iterable[Shared]) -> bool:
    """Such a fault is only one of the ways in which a wider mistake shows."""
    return any(
        is_most(each.wrong, fault.hits & each.among) and not is_most(fault.hits, each.wrong)
        for each in wider
    )


def _rivals(fault: Candidate, standing: Sequence[Candidate]) -> str:
    alike = (each for each in standing if each.hits == fault.hits and not each.misses)
    rivals = [each.about for each in alike if each is not fault]
    if not rivals:
        return ""
    first = f"{rivals[0]['description'].removesuffix('.')} ({rivals[0]['fault']})"
    further = ", ".join(each["fault"] for each in rivals[1:])
    said = f"Another fault would make the same errors: {first}."
    return f"{said} So would {further}." if further else said
