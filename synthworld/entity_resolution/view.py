"""The records' view, with the curve and the calibration of scored pairs on report pages."""

from collections.abc import Iterator
from typing import cast

import msgspec

from synthworld.core.package import Tree
from synthworld.core.report import Report
from synthworld.entity_resolution.cleaning import cleaned_fields
from synthworld.entity_resolution.flat import is_hard
from synthworld.explorer.figures import Bin, Calibration, Chart, Curve, Point
from synthworld.explorer.items import Item
from synthworld.worlds.population import standard
from synthworld.worlds.population.identity import Fields, SourceType
from synthworld.worlds.population.view import RecordsView

_KINDS = (
    *("given_name", "family_name", "date_of_birth", "email", "phone"),
    *("full_address", "employer", "school_year", "username"),
)
"""Of each field of a cleaned record."""


class _FurtherKeys(msgspec.Struct):
    curve: list[Point]
    best_threshold: float | None
    calibration: list[Bin]


class ResolutionView(RecordsView):
    _has_formats = False

    def caption(self, public: Tree) -> str:
        cleaned = "Lines join records to the values that they share, once formats are set aside."
        return cleaned if is_hard(public) else super().caption(public)

    def items(self, public: Tree) -> Iterator[Item]:
        self._has_formats = is_hard(public)
        return super().items(public)

    def meant(self, record: Item) -> dict[str, object]:
        """In the hard tiers, values are cleaned. One that cannot be is taken as it is written."""
        written = super().meant(record)
        if not self._has_formats:
            return written
        source = cast(SourceType, str(record.facts["summary"]).split()[0])
        clean = cleaned_fields(record.label, source, cast(Fields, written))
        plain = dict(zip(_KINDS, clean, strict=True))
        plain["name"] = " ".join(sorted(standard.text(record.label).split()))
        return {kind: plain.get(kind) or value for kind, value in written.items()}

    def chart(self, report: Report) -> Chart | None:
        if "curve" not in (report.model_extra or ()):
            return None
        keys = msgspec.convert(report.model_extra, _FurtherKeys)
        caption = (
            "First, the pairwise precision and recall of the clusters at every threshold, with a"
            " dot at the best F1. Then, of the pairs that were given some probability, how many"
            " were one person. A calibrated system's points lie on the diagonal."
        )
        curve = Curve(keys.curve, keys.best_threshold)
        return Chart("Scored pairs", caption, [curve, Calibration(keys.calibration)])
