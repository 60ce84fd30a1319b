"""Issuers with their keys, and what they attest about people as their lives change."""

from dataclasses import dataclass
from datetime import date
from struct import pack
from typing import NamedTuple

from synthworld.core.draws import Draws, Streams
from synthworld.wallet.records import Issuer, Json, Policy
from synthworld.worlds.population.people import residents
from synthworld.worlds.population.records import Address, Persona
from synthworld.worlds.population.towns import TODAY, Town
from synthworld.worlds.tokens.curves import Algorithm, SeededKey

HOUR, DAY = 3600, 86_400
PEOPLE = 80
"""In each round."""

HOSTS = {
    "identity": "civil-registry",
    "age": "age-check",
    "employment": "labour-office",
    "education": "diploma-office",
    "guardianship": "family-court",
}
"""Each kind of credential has one issuer."""
REVOCABLE = "identity", "employment", "guardianship"
CHANGED_BY = {"move": "identity", "name_change": "identity", "job_change": "employment"}


def vct(kind: str) -> str:
    return f"https://types.example.org/{kind}/1"


def seconds(day: date) -> int:
    return (day - date(1970, 1, 1)).days * DAY


def random_bytes(draws: Draws, words: int) -> bytes:
    return pack(f"<{words}I", *[draws.word() for _ in range(words)])


def new_key(draws: Draws, algorithm: Algorithm = "ES256") -> SeededKey:
    return SeededKey(random_bytes(draws, 8), algorithm)


class Signer(NamedTuple):
    kid: str
    key: SeededKey


class Authority:
    """An issuer. Its `withdrawn` key is no longer on the trust list."""

    def __init__(self, kind: str, draws: Draws) -> None:
        self.kind, self.url = kind, f"https://{HOSTS[kind]}.example.com"
        algorithms: tuple[Algorithm, ...] = "ES256", "ES256", "ES256", "EdDSA"
        self.current, self.previous, self.withdrawn, self.edwards = (
            Signer(f"test-{draws.word():08x}", new_key(draws, each)) for each in algorithms
        )

    def listed(self) -> Issuer:
        signers = self.current, self.previous, self.edwards
        keys = tuple(key.jwk | {"kid": kid} for kid, key in signers)
        return Issuer(issuer=self.url, vct_values=(vct(self.kind),), keys=keys)


class Trust:
    def __init__(self, streams: Streams) -> None:
        self.authorities = {kind: Authority(kind, streams.draws("issuer", kind)) for kind in HOSTS}
        self.policy = Policy(issuers=tuple(each.listed() for each in self.authorities.values()))


def _address(home: Address) -> Json:
    return {
        "street_address": f"{home.house_number} {home.street_name}",
        "locality": home.city,
        "postal_code": home.postal_code,
    }


def _age(person: Persona) -> int:
    born = person.date_of_birth
    return TODAY.year - born.year - ((TODAY.month, TODAY.day) < (born.month, born.day))


def _names(person: Persona) -> Json:
    return {"given_name": person.given_name, "family_name": person.family_name}


@dataclass(frozen=True)
class Holder:
    """A person with their `device`. `facts` has the claims of each kind of their credentials."""

    person: Persona
    device: SeededKey
    facts: dict[str, Json]

    @property
    def settled(self) -> int:
        """Since when the facts have held: the last change in their life, or birthday."""
        born = self.person.date_of_birth
        birthday = date(born.year + _age(self.person), born.month, 1).toordinal() + born.day - 1
        days = date.fromordinal(birthday), *(change.on for change in self.person.changes)
        return seconds(max(days))

    def facts_before(self, kind: str, day: date) -> Json:
        """With each change of that day or later undone."""
        person, facts = self.person, dict(self.facts[kind])
        for change in (each for each in person.changes if each.on >= day):
            if change.kind == "name_change":
                facts["family_name"] = change.previous
            elif (change.kind, kind) == ("move", "identity"):
                facts["address"] = _address(person.addresses[1])
            elif (change.kind, kind) == ("job_change", "employment"):
                facts |= {"employer": change.previous, "role": person.employment[1].role}
        return facts

    def has(self, need: str) -> bool:
        """A kind of credential, or a kind of change."""
        return need in self.facts or any(change.kind == need for change in self.person.changes)


def _facts(person: Persona, household: list[Persona]) -> dict[str, Json]:
    named = _names(person) | {"birthdate": person.date_of_birth.isoformat()}
    over = {str(years): _age(person) >= years for years in (16, 18, 21, 65)}
    facts: dict[str, Json] = {
        "identity": named
        | {"address": _address(person.addresses[0]), "emails": [e.value for e in person.emails]},
        "age": {"age_equal_or_over": over},
    }
    for job in person.employment[:1]:
        facts["employment"] = named | {"employer": job.organization, "role": job.role}
    for school in person.education:
        if school.graduation_year < TODAY.year:
            degree = {"institution": school.institution, "year": school.graduation_year}
            facts["education"] = named | {"qualifications": [degree]}
    wards = [each for each in household if _age(each) < 18 <= _age(person) - _age(each)]
    if wards:
        facts["guardianship"] = named | {"wards": list(map(_names, wards))}
    return facts


def holders(streams: Streams) -> list[Holder]:
    people, draws = residents(Town(0, PEOPLE, streams)), streams.draws("devices")
    households: dict[Address, list[Persona]] = {}
    for person in people:
        households.setdefault(person.addresses[0], []).append(person)
    return [
        Holder(person, new_key(draws), _facts(person, households[person.addresses[0]]))
        for person in people
    ]
