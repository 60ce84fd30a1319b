"""Baselines that cluster records by exact keys."""

from collections.abc import Hashable, Iterable
from itertools import combinations

from synthworld.entity_resolution.cleaning import cleaned
from synthworld.worlds.population.identity import IdentityRecord
from synthworld.worlds.population.linking import QUESTIONS, Clusters, link
from synthworld.worlds.population.names import folded

_IDENTIFIERS = ("email", "phone", "username")


def _identifiers(record: IdentityRecord) -> list[Hashable]:
    return [(each.kind, each.value) for each in record.attributes if each.kind in _IDENTIFIERS]


def _pairs_of_fields(record: IdentityRecord) -> list[Hashable]:
    name = " ".join(sorted(folded(record.display_name).lower().split()))
    values = [each.value for each in record.attributes if each.kind != "family_name"]
    return [*combinations([name, *values], 2)]


@QUESTIONS.answered_by
def shared_identifier(records: Iterable[IdentityRecord]) -> Clusters:
    """One equal email address, phone number or username links two records."""
    return link(records, _identifiers)


@QUESTIONS.answered_by
def two_fields(records: Iterable[IdentityRecord]) -> Clusters:
    """An equal identifier links two records, and so do any two equal fields."""
    return link(records, lambda record: _identifiers(record) + _pairs_of_fields(record))


def _clean_pairs(record: IdentityRecord) -> list[Hashable]:
    given, family, *others = cleaned(record)
    return [*combinations(filter(None, (f"{given} {family}", *others)), 2)]


def _clean_name_with_another(record: IdentityRecord) -> list[Hashable]:
    given, family, *others = cleaned(record)
    return [(frozenset((given, family)), value) for value in others if value]


@QUESTIONS.answered_by
def two_clean_fields(records: Iterable[IdentityRecord]) -> Clusters:
    """Any two fields that are equal once they are cleaned link two records."""
    return link(records, _clean_pairs)


@QUESTIONS.answered_by
def name_and_field(records: Iterable[IdentityRecord]) -> Clusters:
    """The name and any other field, equal once they are cleaned, link two records."""
    return link(records, _clean_name_with_another)
