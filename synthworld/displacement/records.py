"""What shelters and tracing desks write down, and whom it is about."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby
from operator import attrgetter
from typing import Annotated, Literal, NamedTuple

from synthworld.core.package import Package
from synthworld.core.records import Record, doc
from synthworld.core.tables import Table
from synthworld.worlds.population.households import Relation

Outcome = Literal["match", "no_match", "cannot_tell"]
NO_MATCH: Outcome = "no_match"
CANNOT_TELL: Outcome = "cannot_tell"


class Relative(Record, frozen=True, kw_only=True):
    relation: Annotated[Relation, doc("What the relative is to the person described.")]
    name: str


class Description(Record, frozen=True, kw_only=True):
    id: str
    district: Annotated[str, doc("Where the person lived. It is always right.")]
    shelter: Annotated[str, doc("Where this was written down.")]
    day: date
    name: Annotated[str | None, doc("As heard. Null for a child who could not give one.")]
    age: Annotated[int, doc("In years, and often an estimate.")]
    relatives: Annotated[tuple[Relative, ...], doc("Some of the household, or none.")]


class Registration(Description, frozen=True, kw_only=True):
    """A person who arrived at a shelter."""


class MissingReport(Description, frozen=True, kw_only=True):
    """A person for whom somebody is looking."""


class Identity(Record, frozen=True, kw_only=True):
    registration_id: str
    district: str
    person: Annotated[int, doc("Numbered within the district.")]
    household: Annotated[int, doc("Likewise.")]
    rule: Annotated[str, doc("The rule that the registration tests.")]


class Answer(Record, frozen=True, kw_only=True):
    report_id: str
    district: str
    outcome: Outcome
    registration_ids: Annotated[tuple[str, ...], doc("All of the person's, the latest last.")]
    pair: Annotated[int, doc("It shares this number with its twin, within the district.")]
    rule: str
    reason: str

    @property
    def expected(self) -> str:
        """What a system should answer."""
        return self.registration_ids[-1] if self.outcome == "match" else self.outcome


REGISTRATIONS = Table(
    "registrations", "public", Registration, description="One arrival at a shelter."
)
REPORTS = Table("reports", "public", MissingReport, description="One report of a missing person.")
IDENTITIES = Table("identities", "evaluator", Identity, description="Whom one registration is of.")
ANSWERS = Table("answers", "evaluator", Answer, description="Where one reported person is.")
TABLES = REGISTRATIONS, REPORTS, IDENTITIES, ANSWERS


class District(NamedTuple):
    """One district's rows. No answer depends on another district's."""

    registrations: list[Registration]
    reports: list[MissingReport]
    identities: list[Identity]
    answers: list[Answer]


def districts(package: Package) -> Iterator[District]:
    """Every table holds the districts in one order, so only one is in memory at a time."""
    grouped = (groupby(table.rows(package), attrgetter("district")) for table in TABLES)
    for groups in zip(*grouped, strict=False):
        yield District(*(list(rows) for _, rows in groups))
