"""Hard cases, and the sources' formats. Records and memberships are in `population.identity`."""

from typing import Annotated

from synthworld.core.records import Record, doc
from synthworld.core.tables import Table
from synthworld.worlds.population.formats import Style
from synthworld.worlds.population.identity import SourceType

STYLES: dict[SourceType, Style] = {
    "directory": Style(name="listed", date="day_first", phone="national", address="plain"),
    "conference": Style(name="badge", date="words", phone="plain", address="number_last"),
    "alumni": Style(name="plain", date="plain", phone="dotted", address="short"),
    "broker": Style(name="capitals", date="month_first", phone="bracketed", address="postal"),
    "social": Style(name="lower_case", date="digits", phone="e164"),
}
"""The formats of each source in the hard tiers."""


class HardCase(Record, frozen=True, kw_only=True):
    pack: Annotated[str, doc("What makes these records hard to resolve.")]
    record_ids: tuple[str, ...]
    entity_ids: tuple[str, ...]


HARD_CASES = Table(
    "adversarial_cases",
    "evaluator",
    HardCase,
    description="The records of a few people who are easily taken for each other.",
)
