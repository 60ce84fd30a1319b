"""Identity records: what one source says about one person."""

from typing import Annotated, Literal, get_args

from msgspec.structs import replace

from synthworld.core.draws import Draws
from synthworld.core.records import Record, doc
from synthworld.core.tables import Table
from synthworld.worlds.population.identifiers import MAIL_DOMAINS, PROFILES
from synthworld.worlds.population.names import slug
from synthworld.worlds.population.records import Email, Persona, Username

SourceType = Literal["directory", "conference", "alumni", "broker", "social"]
Kind = Literal[
    "date_of_birth",
    "email",
    "employer",
    "family_name",
    "full_address",
    "given_name",
    "phone",
    "school_year",
    "social_profile",
    "username",
]
KINDS: tuple[Kind, ...] = get_args(Kind)
Fields = dict[Kind, str]


class Attribute(Record, frozen=True, kw_only=True):
    kind: Kind
    value: Annotated[
        str,
        doc(
            "An address is house|street|city|postal|ZZ, and a school year institution|year, unless"
            " the sources have formats of their own."
        ),
    ]
    confidence: float = 1.0


class IdentityRecord(Record, frozen=True, kw_only=True):
    id: Annotated[str, doc("Opaque, and found in no other benchmark.")]
    source_type: SourceType
    source_url: str
    display_name: str
    confidence: float = 1.0
    attributes: tuple[Attribute, ...]

    @property
    def fields(self) -> Fields:
        return {attribute.kind: attribute.value for attribute in self.attributes}


class Membership(Record, frozen=True, kw_only=True):
    record_id: str
    entity_id: Annotated[str, doc("Shared by the records of one person.")]
    noise: Annotated[tuple[str, ...], doc("The kinds of noise that changed the record.")] = ()


IDENTITIES = Table(
    "identity_records",
    "public",
    IdentityRecord,
    description="What one source says about one person.",
    sorted_by="id",
)
MEMBERSHIPS = Table(
    "record_memberships",
    "evaluator",
    Membership,
    description="Whom a record describes.",
    sorted_by="record_id",
)


def fields_of(person: Persona) -> Fields:
    """Everything that a record may say about a person today."""
    username = person.usernames[0].value
    fields: Fields = {
        "date_of_birth": person.date_of_birth.isoformat(),
        "email": person.emails[0].value,
        "family_name": person.family_name,
        "full_address": f"{person.addresses[0].text}|ZZ",
        "school_year": person.education[0].text,
        "social_profile": PROFILES + username,
        "username": username,
    }
    if person.employment:
        fields["employer"] = person.employment[0].organization
    if person.phones:
        fields["phone"] = person.phones[0].value
    return fields


def identity_record(own_id: str, source: SourceType, name: str, fields: Fields) -> IdentityRecord:
    return IdentityRecord(
        id=own_id,
        source_type=source,
        source_url=f"https://{source}.example.test/{own_id}",
        display_name=name,
        attributes=tuple([Attribute(kind=kind, value=fields[kind]) for kind in sorted(fields)]),
    )


def renamed(person: Persona, given: str, family: str, draws: Draws) -> Persona:
    """The person under another name, with an email address and a username to match."""
    local = f"{slug(given)}.{slug(family)}{draws.between(100, 9999)}"
    return replace(
        person,
        given_name=given,
        family_name=family,
        emails=(Email(value=f"{local}@{draws.choice(MAIL_DOMAINS)}", kind="primary"),),
        usernames=(Username(value=f"{slug(given)}_{draws.between(100, 99999)}"),),
        changes=tuple(change for change in person.changes if change.kind != "name_change"),
    )
