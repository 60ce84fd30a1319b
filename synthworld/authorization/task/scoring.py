"""Validating and scoring an authorization submission."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from synthworld.authorization import peer
from synthworld.authorization.task.causes import ByGroup, ByRule, cause
from synthworld.authorization.task.metrics import MARKED, MEASURES, Traits, marks
from synthworld.authorization.task.prediction import (
    MECHANISM_FIELDS,
    Answers,
    CellPrediction,
    Execution,
    answers_by_cell,
    answers_of,
)
from synthworld.authorization.tested import Tested, rules_left_out
from synthworld.authorization.truth import truth_of
from synthworld.core.canonical import file_sha256
from synthworld.core.package import Package, Tree
from synthworld.core.progress import track
from synthworld.core.report import Report
from synthworld.scoring.measures import Tally, slices, spoiled
from synthworld.scoring.reports import report
from synthworld.scoring.submissions import Reader, Submission
from synthworld.scoring.wrong_cases import WrongCase, WrongCases
from synthworld.worlds.organisation.peer import report_keys
from synthworld.worlds.organisation.records import Verdict
from synthworld.worlds.organisation.terms import MECHANISMS
from synthworld.worlds.organisation.world import CELLS, read_world

_PROFILES = {frozenset(mechanisms): profile for profile, mechanisms in MECHANISMS.items()}


class _Identified(msgspec.Struct, gc=False):
    cell_id: str


def _gather(
    public: Tree, submission: Submission[CellPrediction]
) -> tuple[dict[str, Answers], Execution | None]:
    cells: Iterable[str]
    if CELLS.file in public.files:
        cells = (row.cell_id for row in public.rows(CELLS.file, _Identified))
    else:
        cells = peer.scope(public)
    answers = answers_by_cell(track(submission.answers(cells), "Reading predictions"))
    for name, file in peer.DIGESTED.items():
        digest = getattr(submission.document, name, None)
        if digest and (file not in public.files or digest.value != file_sha256(public.files[file])):
            submission.reject("digest_mismatch", f"{name} is not that of this package's {file}")
    return answers, submission.document and submission.document.execution


READER = Reader(CellPrediction, _gather)


def reported_fields(answers: dict[str, Answers]) -> list[str]:
    """The fields that some row gives."""
    rows = set(answers.values())
    return [name for name in Answers._fields if any(getattr(r, name) is not None for r in rows)]


def score(package: Package, path: Path) -> Report:
    answers, execution = READER.accepted(package.public, path)
    owed = reported_fields(answers) or ["final_decision"]

    def first_wrong_field(cell: Traits, given: Answers) -> str | None:
        """A field that no row reports scores 0 in its metric, but makes no cell a wrong case."""
        differing = (name for name in owed if getattr(cell.truth, name) != getattr(given, name))
        return next((field for field in differing if field in cell.scored), None)

    @cache
    def spoils(cell: Traits, given: Answers) -> tuple[str, ...]:
        marked = zip(MARKED, marks(cell.truth, given), strict=True)
        faulty = {name for name, mark in marked if mark is False or (not mark and name in owed)}
        return spoiled(MEASURES, cell, faulty)

    @cache
    def judged(
        truth: tuple[Any, ...], scored: frozenset[str], given: Answers
    ) -> tuple[Traits, str | None, Counter[str | None]]:
        """What cells with these answers share, and the count of them by case kind."""
        cell = Traits(Answers(*truth), scored)
        return cell, first_wrong_field(cell, given), counts.setdefault((cell, given), Counter())

    counts: dict[tuple[Traits, Answers], Counter[str | None]] = {}
    world = read_world(package.public) if CELLS.file in package.public.files else None
    by_rule, by_group = ByRule(world), ByGroup(world, answers)

    def wrong_cases() -> Iterator[WrongCase]:
        for verdict, scored in track(truth_of(package), "Scoring", len(answers)):
            given = answers[verdict.cell_id]
            cell, field, kinds = judged(answers_of(verdict), scored, given)
            kinds[verdict.case_kind] += 1
            rule = by_rule.filed(verdict, given.final_decision)
            if field:
                yield _wrong_case(verdict, given, field, rule, spoils(cell, given))

    wrong = WrongCases(by_group.named(wrong_cases()))
    tally: Tally[Traits] = Tally(MARKED)
    by_kind, by_profile = Counter[tuple[str, bool]](), Counter[tuple[str, bool]]()
    for (cell, given), kinds in counts.items():
        tally.add(cell, marks(cell.truth, given), kinds.total())
        is_wrong = first_wrong_field(cell, given) is not None
        by_profile[_profile(cell.truth), is_wrong] += kinds.total()
        by_kind.update({(kind, is_wrong): times for kind, times in kinds.items() if kind})
    found = slices("case_kind", "wrong", by_kind) + slices("profile", "wrong", by_profile)
    keys: dict[str, Any] = report_keys(package.public)
    if world:
        found += [*by_group.slices, *by_rule.slices()]
        tested = Tested.of(world, rules_left_out(package.public))
        keys |= {"rules_tested": tested.rules_tested, "rules_left_out": tested.rules_left_out}
    return report(
        package,
        map(tally.metric, MEASURES),
        wrong,
        task="authorization",
        slices=found,
        evaluated_system=execution,
        **keys,
    )


def _wrong_case(
    verdict: Verdict, given: Answers, field: str, rule: str | None, spoils: tuple[str, ...]
) -> WrongCase:
    return WrongCase(
        id=verdict.cell_id,
        kind=verdict.case_kind,
        field=field,
        rule=rule,
        spoils=spoils,
        within=(("profile", _profile(verdict)), ("case_kind", verdict.case_kind or "")),
        expected=getattr(verdict, field),
        observed=getattr(given, field),
        why=cause(verdict, field),
    )


def _profile(truth: Verdict | Answers) -> str:
    return _PROFILES[frozenset(name for name in MECHANISM_FIELDS if getattr(truth, name))]
