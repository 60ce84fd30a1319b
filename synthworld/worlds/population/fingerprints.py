"""What shows that two public trees describe the same people, though they share no id.

Any one email address, phone number or birth date recurs between unrelated worlds, since they come
from small ranges. Two of them side by side hardly ever do, and neither does a whole address.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations

from synthworld.core.package import Tree
from synthworld.worlds.population import standard
from synthworld.worlds.population.identity import IDENTITIES
from synthworld.worlds.population.records import PERSONAS


def fingerprints(identifiers: Iterable[str], addresses: Iterable[str]) -> Iterator[str]:
    """Each pair of one person's identifiers, however they are written, and each address."""
    plain = {standard.phone(each) or each.lower() for each in identifiers}
    yield from map(" with ".join, combinations(sorted(plain), 2))
    yield from addresses


def of_personas(public: Tree) -> Iterator[str]:
    for person in PERSONAS.rows(public):
        identifiers = [each.value for each in person.emails] + [p.value for p in person.phones]
        addresses = (address.text for address in person.addresses)
        yield from fingerprints([*identifiers, person.date_of_birth.isoformat()], addresses)


def of_identity_records(public: Tree) -> Iterator[str]:
    for record in IDENTITIES.rows(public):
        fields = record.fields
        identifiers = fields.get("email"), fields.get("phone"), fields.get("date_of_birth")
        address = fields.get("full_address", "").removesuffix("|ZZ")
        yield from fingerprints(filter(None, identifiers), [address] if address else [])
