"""A record's values in one form each, so that equal values are equal text."""

from collections.abc import Iterable
from typing import NamedTuple

from synthworld.entity_resolution.records import STYLES
from synthworld.worlds.population import standard
from synthworld.worlds.population.identity import Fields, IdentityRecord, SourceType


class Clean(NamedTuple):
    """What a record lacks, or holds a placeholder for, is ""."""

    given: str
    family: str
    born: str
    email: str
    phone: str
    address: str
    employer: str
    school: str
    username: str


def is_link_only(sources: Iterable[str]) -> bool:
    """From each record's source. Only a link-only job has just two."""
    return len(set(sources)) == 2


def cleaned(record: IdentityRecord) -> Clean:
    """What linkers' manuals ask for: one format and letter case, and no placeholders."""
    return cleaned_fields(record.display_name, record.source_type, record.fields)


def repaired(record: IdentityRecord) -> Clean:
    """Also with each value in its own column, and with names in Latin letters and in full."""
    clean = cleaned_fields(record.display_name, record.source_type, _sorted_out(record.fields))
    given, family = standard.given_name(clean.given), standard.family_name(clean.family)
    return clean._replace(given=given, family=family)


def cleaned_fields(name: str, source: SourceType, fields: Fields) -> Clean:
    given, family = standard.name_parts(name)
    if "given_name" in fields:
        given, family = fields["given_name"], fields.get("family_name", "")
    month_first = STYLES[source].date == "month_first"
    profile = fields.get("social_profile", "").rpartition("/")[2]
    return Clean(
        given=standard.text(given),
        family=standard.text(family),
        born=standard.date(fields.get("date_of_birth", ""), month_first=month_first),
        email=standard.email(fields.get("email", "")),
        phone=standard.phone(fields.get("phone", "")),
        address=standard.address(fields.get("full_address", "")),
        employer=standard.text(fields.get("employer", "")),
        school=standard.text(fields.get("school_year", "")),
        username=_username(fields.get("username", profile)),
    )


def _username(value: str) -> str:
    return "" if standard.is_placeholder(value) else value.lower()


def _sorted_out(fields: Fields) -> Fields:
    """Each value goes where its shape says that it belongs."""
    found = dict(fields)
    contacts = [found.pop(kind) for kind in ("email", "phone", "username") if kind in found]
    for value in contacts:
        if not standard.is_placeholder(value):
            kind = "email" if "@" in value else "phone" if standard.phone(value) else "username"
            found[kind] = value  # type: ignore[index]
    places = [found.pop(kind) for kind in ("employer", "full_address") if kind in found]
    for value in places:
        if words := standard.text(value).split():
            found["full_address" if any(map(str.isdigit, words)) else "employer"] = value
    return found
