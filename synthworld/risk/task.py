"""Reading and scoring risk predictions."""

from array import array
from collections import Counter
from collections.abc import Iterator
from functools import cache
from math import fsum
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from msgspec.structs import replace
from pydantic import BeforeValidator, Field, field_validator, model_validator

from synthworld.core.package import Package, Tree
from synthworld.core.report import Metric, Report
from synthworld.risk.records import ASSESSMENTS, BANDS, CASES, Assessment, Band
from synthworld.risk.truth import band_limits
from synthworld.scoring import measures
from synthworld.scoring.calibration import calibration_bins
from synthworld.scoring.mistakes import confusion_cell
from synthworld.scoring.predictions import Form, PredictionRow, Word
from synthworld.scoring.reports import report
from synthworld.scoring.submissions import Reader, Submission
from synthworld.scoring.wrong_cases import WrongCase
from synthworld.worlds.population.peer import report_keys

_SHARES = {f"p_{band}": band for band in BANDS}
_ROUNDING = len(BANDS) * 0.00005 + 1e-9
"""How far from 1 probabilities can sum when each is rounded to four places."""
_METRICS_OF = {
    "band": ("band_accuracy", "macro_f1", "mean_band_distance"),
    "score": ("mean_absolute_error",),
    "band_probabilities": ("brier",),
}

Probability = Annotated[float, Field(ge=0, le=1)]
PairedBand = Annotated[Word[Band], BeforeValidator(lambda band: str(band).strip('"'))]
"""DuckDB keeps each half of a pair of two types as JSON text, with its quotes."""


class Prediction(PredictionRow):
    """One case."""

    form = Form(
        noun="case",
        id_field="case_id",
        list_key="cases",
        aliases={f"band_probabilities.{band}": column for column, band in _SHARES.items()}
        | {"risk_score": "score"},
        parts={"band_probabilities": list(_SHARES)},
    )

    case_id: str
    band: Word[Band]
    score: int | None = Field(None, ge=0, le=100)
    band_probabilities: list[tuple[PairedBand, Probability]] | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_columns(cls, row: Any) -> Any:
        """In a table, each band's probability may have a column of its own."""
        if not isinstance(row, dict) or "band_probabilities" in row:
            return row
        cells = {band: row.pop(name, None) for name, band in _SHARES.items()}
        shares = {band: str(p).replace(",", ".") for band, p in cells.items() if p is not None}
        return row | {"band_probabilities": shares or None}

    @field_validator("band_probabilities", mode="before")
    @classmethod
    def _from_object(cls, value: Any) -> Any:
        return list(value.items()) if isinstance(value, dict) else value

    @field_validator("band_probabilities")
    @classmethod
    def _is_distribution(cls, pairs: list[tuple[Band, float]] | None) -> Any:
        if pairs is not None and sorted(band for band, _ in pairs) != sorted(BANDS):
            raise ValueError(f"must name each of {', '.join(BANDS)} once")
        if pairs is not None and abs(fsum(share for _, share in pairs) - 1) > _ROUNDING:
            raise ValueError("must sum to 1")
        return pairs


class Said(NamedTuple):
    """A prediction in a fraction of the memory."""

    band: Band
    score: int | None
    bands: tuple[Band, ...]
    shares: bytes

    @classmethod
    def of(cls, row: Prediction) -> "Said":
        shares = dict(row.band_probabilities or ())
        return cls(row.band, row.score, _once(tuple(shares)), array("d", shares.values()).tobytes())

    @property
    def band_probabilities(self) -> list[tuple[Band, float]]:
        return list(zip(self.bands, array("d", self.shares), strict=True))


@cache
def _once(bands: tuple[Band, ...]) -> tuple[Band, ...]:
    return bands


Outcomes = list[tuple[Assessment, Said]]


def _gather(public: Tree, submission: Submission[Prediction]) -> dict[str, Said]:
    found = {case: Said.of(row) for case, row in submission.answers(CASES.ids(public))}
    lacks = {
        "score": [case for case, said in found.items() if said.score is None],
        "band_probabilities": [case for case, said in found.items() if not said.bands],
    }
    for name, lacking in lacks.items():
        if 0 < len(lacking) < len(found):
            cause = f"{name}: must be given for all cases or none, and case {lacking[0]} lacks it"
            submission.reject("partial_field", cause)
    return found


READER = Reader(Prediction, _gather)


def _macro_f1(confusion: Counter[tuple[Band, Band]]) -> float:
    true, predicted = Counter[Band](), Counter[Band]()
    for (expected, observed), count in confusion.items():
        true[expected] += count
        predicted[observed] += count
    bands = [band for band in BANDS if true[band] or predicted[band]]
    scores = [measures.f1(confusion[band, band], predicted[band], true[band]) for band in bands]
    return fsum(scores) / len(bands)


def _mean(name: str, errors: list[float], support: int, highest: int) -> Metric:
    value = fsum(errors) / support if errors else None
    return Metric(
        name=name,
        value=value,
        support=support,
        reported=len(errors),
        lower_is_better=True,
        highest=highest,
    )


def _metrics(outcomes: Outcomes, confusion: Counter[tuple[Band, Band]]) -> list[Metric]:
    count = len(outcomes)
    distances = [BANDS.index(true.band) - BANDS.index(said.band) for true, said in outcomes]
    errors = [true.score - said.score for true, said in outcomes if said.score is not None]
    briers = [
        fsum((share - (band == true.band)) ** 2 for band, share in said.band_probabilities)
        for true, said in outcomes
        if said.bands
    ]
    return [
        Metric.proportion("band_accuracy", distances.count(0), count),
        Metric(name="macro_f1", value=_macro_f1(confusion), support=count, highest=1),
        _mean("mean_band_distance", [abs(each) for each in distances], count, len(BANDS) - 1),
        _mean("mean_absolute_error", [abs(each) for each in errors], count, 100),
        _mean("brier", briers, count, 2),
    ]


def _calibration(outcomes: Outcomes) -> list[dict[str, Any]]:
    return calibration_bins(
        (share, band == true.band)
        for true, said in outcomes
        for band, share in said.band_probabilities
    )


def _within(true: Assessment, said: Said) -> tuple[tuple[str, str], ...]:
    gap = BANDS.index(said.band) - BANDS.index(true.band)
    if not gap and said.score is not None:
        gap = said.score - true.score
    direction = [("direction", "too_high" if gap > 0 else "too_low")] if gap else []
    return *direction, ("true_band", true.band), confusion_cell(true.band, said.band)


def _wrong_cases(outcomes: Outcomes) -> Iterator[WrongCase]:
    """Each case once, for the worst of its band, its score and its probabilities."""
    for true, said in outcomes:
        id, why = true.case_id, f"its breaches score {true.score}, and {band_limits(true.band)}"
        shares = dict(said.band_probabilities)
        wrong: list[tuple[str, str, object, object]] = []
        if said.band != true.band:
            wrong.append(("misband", "band", true.band, said.band))
        if said.score not in (None, true.score):
            wrong.append(("wrong_score", "score", true.score, said.score))
        if shares and shares[true.band] < max(shares.values()):
            likeliest = max(shares, key=shares.__getitem__)
            wrong.append(("wrong_likeliest_band", "band_probabilities", true.band, likeliest))
        if wrong:
            spoils = tuple(name for _, field, _, _ in wrong for name in _METRICS_OF[field])
            yield WrongCase(id, *wrong[0], why, spoils=spoils, within=_within(true, said))


def score(package: Package, path: Path) -> Report:
    said = READER.accepted(package.public, path)
    outcomes = [
        (replace(true, factors=()), said.pop(true.case_id)) for true in ASSESSMENTS.rows(package)
    ]
    confusion = Counter((true.band, each.band) for true, each in outcomes)
    cases = ((true.band, true.band != each.band) for true, each in outcomes)
    slices = {each.value: each for each in measures.slices("true_band", "misband", cases)}
    return report(
        package,
        _metrics(outcomes, confusion),
        _wrong_cases(outcomes),
        persona_count=len(outcomes),
        slices=[slices[band] for band in BANDS if band in slices],
        confusion=[[confusion[true, each] for each in BANDS] for true in BANDS],
        calibration=_calibration(outcomes),
        **report_keys(package, "risk_calibration"),
    )
