"""People and their ties."""

from datetime import date
from typing import Annotated, Literal

from synthworld.core.records import Record, doc
from synthworld.core.tables import Table
from synthworld.worlds.population.names import full_name

TieKind = Literal["family", "colleague", "classmate", "neighbor", "social"]
ChangeKind = Literal["move", "name_change", "job_change"]


class Email(Record, frozen=True, kw_only=True):
    value: Annotated[str, doc("An address under example.com, example.net or example.org.")]
    kind: Literal["primary", "managed_alias"]


class Username(Record, frozen=True, kw_only=True):
    value: str


class Phone(Record, frozen=True, kw_only=True):
    value: Annotated[str, doc("A number from a range that is reserved for fiction.")]


class Address(Record, frozen=True, kw_only=True):
    house_number: int
    street_name: str
    city: str
    postal_code: Annotated[str, doc("Names one street.")]
    country_code: Literal["ZZ"] = "ZZ"

    @property
    def street(self) -> str:
        return f"{self.street_name}|{self.city}|{self.postal_code}"

    @property
    def text(self) -> str:
        return f"{self.house_number}|{self.street_name}|{self.city}|{self.postal_code}"


class Employment(Record, frozen=True, kw_only=True):
    organization: str
    role: str


class Education(Record, frozen=True, kw_only=True):
    institution: str
    graduation_year: Annotated[int, doc("In the future for those who still study.")]

    @property
    def text(self) -> str:
        return f"{self.institution}|{self.graduation_year}"


class NationalId(Record, frozen=True, kw_only=True):
    value: Annotated[str, doc("Shaped like a US social security number, and never issued.")]
    checksum_valid: Literal[False] = False


class Change(Record, frozen=True, kw_only=True):
    kind: ChangeKind
    on: date
    previous: Annotated[str, doc("The address, family name or employer until that day.")]


class Persona(Record, frozen=True, kw_only=True):
    id: str
    given_name: str
    family_name: str
    date_of_birth: date
    emails: tuple[Email, ...]
    usernames: tuple[Username, ...]
    phones: Annotated[tuple[Phone, ...], doc("Empty for those who have none.")]
    addresses: Annotated[tuple[Address, ...], doc("The present home, then any former one.")]
    employment: Annotated[tuple[Employment, ...], doc("The present job, if any, then a former.")]
    education: tuple[Education, ...]
    national_ids: tuple[NationalId, ...]
    changes: Annotated[tuple[Change, ...], doc("Moves, name changes and job changes.")] = ()

    @property
    def name(self) -> str:
        return full_name(self.given_name, self.family_name)


class Evidence(Record, frozen=True, kw_only=True):
    signal: str
    value: str


class Relationship(Record, frozen=True, kw_only=True):
    id: str
    source_person_id: str
    target_person_id: str
    kind: TieKind
    evidence: Annotated[tuple[Evidence, ...], doc("What the two people have in common.")]


class Document(Record, frozen=True, kw_only=True):
    """A whole benchmark, or one half of it, as one JSON file."""

    schema_version: Literal["1.0.0"] = "1.0.0"
    seed: int


class World(Document, frozen=True, kw_only=True):
    personas: tuple[Persona, ...]
    relationships: tuple[Relationship, ...]


PERSONAS = Table("personas", "public", Persona, description="One fictional person.")
TIES = Table(
    "ties", "evaluator", Relationship, description="One tie between two people, with its evidence."
)
