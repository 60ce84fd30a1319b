"""Risk in Explorer and on report pages: cases with their breaches, and calibration."""

from collections.abc import Collection, Iterator

import msgspec

from synthworld.core.package import Package, Tree
from synthworld.core.report import Failure, Report
from synthworld.core.text import short
from synthworld.explorer.family_view import Note
from synthworld.explorer.figures import Bin, Calibration, Chart, Confusion
from synthworld.explorer.graph import Kind, words
from synthworld.explorer.items import Item, Truth
from synthworld.risk.records import ASSESSMENTS, BANDS, CASES, Assessment
from synthworld.risk.truth import DATA_POINTS, band_limits
from synthworld.worlds.population.view import EvidenceView


class _FurtherKeys(msgspec.Struct):
    calibration: list[Bin]
    confusion: list[list[int]]


def _steps(case: Assessment) -> tuple[str, ...]:
    """How the formula arrives at a case's band."""
    lines = (
        f"{each.severity.capitalize()} breach ({each.severity_points}) of "
        + ", ".join(f"{words(data)} ({DATA_POINTS[data]})" for data in each.exposed_data)
        + f": {each.points} points"
        for each in case.factors
    )
    total = sum(each.points for each in case.factors)
    capped = f", capped at {case.score}" if total > case.score else ""
    return *lines, f"The score is {total}{capped}, and {band_limits(case.band)}."


class RiskView(EvidenceView):
    kinds = (Kind("case", "Case", "Cases", 0), Kind("breach", "Breach", "Breaches", 1))

    def items(self, public: Tree) -> Iterator[Item]:
        for case in CASES.rows(public):
            key, count = ("case", case.id), len(case.breaches)
            summary = "1 breach" if count == 1 else f"{count} breaches"
            yield Item(key, f"Case {short(case.id)}", {"summary": summary})
            for breach in case.breaches:
                label = f"{breach.severity.capitalize()} breach on {breach.occurred_on}"
                facts = {"summary": words(", ".join(breach.exposed_data))}
                yield Item(("breach", breach.source_record_id), label, facts, parent=key)

    def truth(self, package: Package, ids: Collection[str]) -> Iterator[Truth]:
        for case in ASSESSMENTS.rows(package.evaluator):
            yield Truth(
                case.case_id, "Band", case.band, {"score": case.score, "steps": _steps(case)}
            )
            for factor in case.factors:
                yield Truth(factor.source_record_id, "Points", factor.points)

    def notes(self, package: Package, failures: Collection[Failure]) -> Iterator[Note]:
        ids = {failure.id for failure in failures}
        cases = {each.case_id: each for each in ASSESSMENTS.rows(package) if each.case_id in ids}
        for failure, note in zip(failures, super().notes(package, failures), strict=True):
            yield note._replace(why=_steps(cases[failure.id]), remark="")

    def chart(self, report: Report) -> Chart | None:
        if "calibration" not in (report.model_extra or ()):
            return None
        keys = msgspec.convert(report.model_extra, _FurtherKeys)
        confusion = Confusion("True bands against given bands", BANDS, keys.confusion[: len(BANDS)])
        caption = (
            "Of the bands that a system gave some probability, how many were the true one. "
            "A calibrated system's points lie on the diagonal. "
            "A larger point stands for more cases."
        )
        return Chart("Calibration", caption, [Calibration(keys.calibration), confusion])
