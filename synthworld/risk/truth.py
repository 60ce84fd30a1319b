"""The formula `breach-exposure-v1`, and the check that a benchmark's answers follow it."""

from collections.abc import Hashable
from functools import cache
from operator import attrgetter

from synthworld.core.package import Package
from synthworld.core.report import Audit
from synthworld.risk.records import (
    ASSESSMENTS,
    BANDS,
    CASES,
    Assessment,
    Band,
    Case,
    Factor,
    ObservedBreach,
)
from synthworld.scoring import shortcuts
from synthworld.scoring.joins import Alongside
from synthworld.worlds.population.exposure_records import DataClass, Severity
from synthworld.worlds.population.packages import require

SECRETS = ["severity_points", "data_points", '"factors"']

SEVERITY_POINTS: dict[Severity, int] = {"low": 5, "medium": 10, "high": 15, "critical": 20}
DATA_POINTS: dict[DataClass, int] = {
    "email": 1,
    "username": 1,
    "employer": 1,
    "education": 1,
    "phone": 3,
    "address": 4,
    "date_of_birth": 5,
    "national_id": 10,
    "password": 10,
}


def band_of(score: int) -> Band:
    return BANDS[min(score // 25 + 1, 4)] if score else "none"


@cache
def band_limits(band: Band) -> str:
    scores = [score for score in range(101) if band_of(score) == band]
    limits = f"from {scores[0]} to {scores[-1]}" if len(scores) > 1 else f"just {scores[0]}"
    return f"the band “{band}” is {limits}"


def _factor(breach: ObservedBreach) -> Factor:
    severity = SEVERITY_POINTS[breach.severity]
    data = sum(DATA_POINTS[each] for each in breach.exposed_data)
    return Factor(
        source_record_id=breach.source_record_id,
        severity=breach.severity,
        exposed_data=breach.exposed_data,
        severity_points=severity,
        data_points=data,
        points=severity + data,
    )


def assess(case: Case) -> Assessment:
    factors = tuple(map(_factor, case.breaches))
    score = min(100, sum(factor.points for factor in factors))
    return Assessment(case_id=case.id, score=score, band=band_of(score), factors=factors)


def check(package: Package) -> list[str]:
    cases, answered = Alongside(CASES.rows(package), attrgetter("id")), set()
    for answer in ASSESSMENTS.rows(package):
        case = None if answer.case_id in answered else cases.take(answer.case_id)
        cause = f"case {answer.case_id} is not what the formula gives for a public case"
        require(case and assess(case) == answer, cause, package)
        answered.add(answer.case_id)
    left = cases.count_untaken()
    require(answered or left, "has no cases", package)
    require(not left, f"has no answer for {left:,} cases", package)
    return ["truth"]


def secrets(package: Package) -> list[str]:
    return SECRETS


def audit(package: Package) -> Audit:
    true = {answer.case_id: answer.band for answer in ASSESSMENTS.rows(package)}
    breaches = {case.id: len(case.breaches) for case in CASES.rows(package)}
    bands = [true[case] for case in breaches]
    features: dict[str, list[Hashable]] = {
        "position": [10 * at // len(bands) for at in range(len(bands))],
        "position_parity": [at % 2 for at in range(len(bands))],
        "the start of an id": [case[0] for case in breaches],
        "the end of an id": [case[-1] for case in breaches],
    }
    (counting,) = shortcuts.learnt({"breaches": list(breaches.values())}, bands).values()
    note = (
        "The formula is published, so this is a conformance test. As a baseline, counting breaches"
        f" has a band accuracy of {counting.right / counting.total:.3f}."
    )
    tried = shortcuts.learnt(features, bands)
    return shortcuts.audit("risk", tried, note)
