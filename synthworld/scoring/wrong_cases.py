"""Collecting a submission's wrong cases: every id, and the details of as many as people read."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from operator import attrgetter
from typing import Any, NamedTuple

from synthworld.core.report import Failure, Report, Unlisted

MAX_FAILURES = 1000
"""Wrong cases with details, in a report."""
MAX_DETAILED = 10_000
"""The same in memory, where a page can use them."""
LISTED_PER_KIND = 8
"""Each kind of wrong case keeps the details of this many, however common the others are."""

_SHARED = "kind", "field", "rule", "scope", "spoils", "within", "is_blank"
"""What the cases of one `Unlisted` have in common."""
_Group = tuple[Any, ...]


class WrongCase(NamedTuple):
    """The fields of a `Failure`, cheap enough to make for each of a million cases."""

    id: str
    kind: str | None
    field: str | None
    expected: object
    observed: object
    why: str
    rule: str | None = None
    scope: str | None = None
    spoils: tuple[str, ...] = ()
    within: tuple[tuple[str, str], ...] = ()

    @property
    def is_blank(self) -> bool:
        return self.observed is None


group_of = attrgetter(*_SHARED)


class WrongCases:
    def __init__(self, cases: Iterable[WrongCase] = ()) -> None:
        self.detailed: list[WrongCase] = []
        self._counts: Counter[_Group] = Counter()
        self._unlisted: dict[_Group, list[str]] = defaultdict(list)
        for case in cases:
            self.add(case)

    def add(self, case: WrongCase) -> None:
        group = group_of(case)
        self._counts[group] += 1
        if len(self.detailed) < MAX_DETAILED or self._counts[group] <= LISTED_PER_KIND:
            self.detailed.append(case)
        else:
            self._unlisted[group].append(case.id)

    def report_fields(self) -> dict[str, Any]:
        return {
            "failure_count": self._counts.total(),
            "failures": tuple(Failure(**case._asdict()) for case in self.detailed),
            "unlisted": _unlisted(self._unlisted),
        }


def abridged(report: Report) -> Report:
    """With the details of at most `MAX_FAILURES` cases.

    Those are the first few of each kind, and then the first of each rule and metric in turns, so
    that whichever gate fails has some to show.
    """
    if len(report.failures) <= MAX_FAILURES:
        return report
    of_kind: Counter[str | None] = Counter()
    of_group: Counter[_Group] = Counter()
    ranks = []
    for position, failure in enumerate(report.failures):
        of_kind[failure.kind] += 1
        of_group[group_of(failure)] += 1
        early = min(of_kind[failure.kind], LISTED_PER_KIND + 1)
        ranks.append((early, of_group[group_of(failure)], position))
    kept = {position for *_, position in sorted(ranks)[:MAX_FAILURES]}
    failures: list[Failure] = []
    ids: dict[_Group, list[str]] = defaultdict(list)
    for position, failure in enumerate(report.failures):
        if position in kept:
            failures.append(failure)
        else:
            ids[group_of(failure)].append(failure.id)
    for each in report.unlisted:
        ids[group_of(each)] += each.ids
    return report.model_copy(update={"failures": tuple(failures), "unlisted": _unlisted(ids)})


def batches(report: Report) -> tuple[Unlisted, ...]:
    """Every wrong case that a report names, with those that are alike. The detailed come first."""
    ids: dict[_Group, list[str]] = defaultdict(list)
    for failure in report.failures:
        ids[group_of(failure)].append(failure.id)
    for each in report.unlisted:
        ids[group_of(each)] += each.ids
    return _unlisted(ids)


def _unlisted(ids: dict[_Group, list[str]]) -> tuple[Unlisted, ...]:
    return tuple(
        Unlisted(**dict(zip(_SHARED, group, strict=True)), ids=tuple(ids[group])) for group in ids
    )
