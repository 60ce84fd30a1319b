"""The people of a document, how they are connected, and what can be said about them."""

from datetime import date, timedelta
from typing import Literal, NamedTuple

from synthworld.core.draws import Draws
from synthworld.redaction.labels import Label

Scope = Literal["own", "family", "home", "work"]
"""Who shares a fact."""


class Role(NamedTuple):
    ages: tuple[int, int] = (25, 62)
    tied_to: str = ""
    shares: tuple[Scope, ...] = ()
    older_by: tuple[int, int] | None = None
    """In years, than the person they are tied to. It takes the place of `ages`."""


ROLES = {
    "a": Role(ages=(33, 56)),  # whom the document is mainly about
    "p": Role(tied_to="a", shares=("home", "family"), older_by=(-5, 5)),  # their partner
    "k": Role(ages=(6, 11), tied_to="a", shares=("home", "family")),  # child
    "m": Role(tied_to="a", shares=("family",), older_by=(28, 38)),  # parent
    "f": Role(),  # friend, neighbour or witness
    "q": Role(),  # another, for asides
    "e": Role(tied_to="a", shares=("work",)),  # manager
    "j": Role(tied_to="a", shares=("work",)),  # colleague
    "h": Role(tied_to="a", shares=("work",)),  # in their employer's personnel office
    "b": Role(),  # who serves them at a company or an office
    "c": Role(tied_to="b", shares=("work",)),  # that person's colleague
    "r": Role(tied_to="b", shares=("work",)),  # another, for asides
    "d": Role(ages=(32, 64)),  # their doctor
    "g": Role(tied_to="d", shares=("work",)),  # the doctor's colleague
}
NEWCOMER = "n"
"""Somebody else each time, as in the rows of a table."""
SUBJECTS = "xy"
"""Whom a rule was called for: in `{ab>rule}`, `x` is `a` and `y` is `b`."""


class Fact(NamedTuple):
    label: Label
    scope: Scope = "own"
    variant: str | None = None


FACTS = {
    "name": Fact("person_name", variant="full"),
    "listed": Fact("person_name", variant="full"),
    "first": Fact("person_name", variant="first"),
    "last": Fact("person_name", "family", "last"),
    "maiden": Fact("person_name", variant="last"),
    "short": Fact("person_name", variant="short"),
    "initials": Fact("person_name", variant="initials"),
    "email": Fact("email"),
    "workmail": Fact("email"),
    "spokenmail": Fact("email"),
    "phone": Fact("phone"),
    "workphone": Fact("phone"),
    "street": Fact("street_address", "home"),
    "newstreet": Fact("street_address", "home"),
    "office": Fact("street_address", "work"),
    "city": Fact("city", "home"),
    "town": Fact("city"),
    "nearby": Fact("city"),
    "hometown": Fact("city", "family"),
    "workcity": Fact("city", "work"),
    "postcode": Fact("postcode", "home"),
    "workcode": Fact("postcode", "work"),
    "country": Fact("country"),
    "abroad": Fact("country"),
    "origin": Fact("country"),
    "nationality": Fact("nationality"),
    "brand": Fact("organisation", "work"),
    "org": Fact("organisation", "work"),
    "clinic": Fact("organisation", "work"),
    "firm": Fact("organisation"),
    "bank": Fact("organisation", "home"),
    "insurer": Fact("organisation", "home"),
    "school": Fact("organisation"),
    "college": Fact("organisation"),
    "hospital": Fact("organisation"),
    "club": Fact("organisation"),
    "job": Fact("job_title"),
    "post": Fact("job_title"),
    "salary": Fact("salary"),
    "username": Fact("username"),
    "login": Fact("username"),
    "url": Fact("url"),
    "id": Fact("national_id"),
    "tax": Fact("tax_id"),
    "passport": Fact("passport_number"),
    "licence": Fact("driving_licence"),
    "health": Fact("health_id"),
    "mrn": Fact("medical_record_number"),
    "customer": Fact("customer_id"),
    "staff": Fact("employee_id"),
    "card": Fact("payment_card"),
    "iban": Fact("bank_account"),
    "plate": Fact("licence_plate"),
    "ip": Fact("ip_address"),
    "mac": Fact("mac_address"),
    "imei": Fact("device_id"),
    "password": Fact("password"),
    "key": Fact("api_key"),
}
"""Each is spelt by the rule of its name, once for all who share it."""


class Person:
    __slots__ = ("born", "facts", "id", "is_female")

    def __init__(self, ages: tuple[int, int], on: date, draws: Draws) -> None:
        self.id = draws.uuid()
        self.is_female = bool(draws.word() & 1)
        self.born = on - timedelta(draws.between(366 * ages[0], 365 * ages[1]))
        self.facts: dict[Scope, dict[str, str]] = {"own": {}, "family": {}, "home": {}, "work": {}}


class Cast(dict[str, Person]):
    """People by role. Each is made when first mentioned."""

    def __init__(self, today: date, draws: Draws) -> None:
        self._today, self._draws = today, draws

    def __missing__(self, letter: str) -> Person:
        if letter == NEWCOMER:
            return Person(Role().ages, self._today, self._draws)
        role = ROLES[letter]
        on = self[role.tied_to].born if role.older_by else self._today
        self[letter] = person = Person(role.older_by or role.ages, on, self._draws)
        for scope in role.shares:
            person.facts[scope] = self[role.tied_to].facts[scope]
        if letter == "p":
            if self._draws.chance(0.8):
                person.is_female = not self["a"].is_female
            if self._draws.chance(0.5):
                person.facts["family"] = {}
        return person
