"""Requests to a wallet. Of each pair of twins, the wallet can answer one."""

from collections.abc import Callable
from typing import Any

from synthworld.wallet.generate import issuing
from synthworld.wallet.generate.drafts import Recipe, Scene, query_for
from synthworld.wallet.generate.issuing import ABSENT, Token
from synthworld.wallet.generate.world import HOUR, vct
from synthworld.wallet.records import Json, Request
from synthworld.wallet.truth.processing import joined

NEEDS = "identity", "age", "education"


class Asking:
    """A wallet with an identity, an age and an education credential, and what is asked of it."""

    def __init__(self, scene: Scene, nonce: str) -> None:
        self.scene, self.query = scene, Json()
        self.held = [self.issued(kind) for kind in NEEDS]

    def issued(self, kind: str) -> Token:
        """Objects, arrays and their elements are hidden, and so is all that they hold."""
        facts = self.scene.holder.facts[kind]
        return self.scene.issue(kind, self.scene.holder, self._hidden(facts).value)

    def _hidden(self, value: Any) -> issuing.Hidden:
        if isinstance(value, dict):
            value = {name: self._hidden(each) for name, each in value.items()}
        elif isinstance(value, list):
            value = list(map(self._hidden, value))
        return self.scene.hidden(value)

    def case(self, id: str) -> Request:
        tokens = sorted((joined(*issuing.sealed(each)) for each in self.held), key=_by_signature)
        return Request(id=id, now=self.scene.now, dcql_query=self.query, credentials=tuple(tokens))


def _by_signature(token: str) -> str:
    return token.rpartition(".")[2]


Edit = Callable[[Asking], object]


def _asks(*queries: Any, **others: Any) -> Edit:
    """A query may be a function of the holder's facts."""

    def edit(asking: Asking) -> None:
        facts = asking.scene.holder.facts
        made = [each(facts) if callable(each) else each for each in queries]
        asking.query = {"credentials": made, **others}

    return edit


def _identity(*paths: list[Any], **others: Any) -> Json:
    return query_for("identity", *paths) | others


def _valued(kind: str, path: list[Any], values: Callable[[Any], list[Any]]) -> Edit:
    """`values` gets the facts of that kind."""
    return _asks(
        lambda facts: query_for(kind) | {"claims": [{"path": path, "values": values(facts[kind])}]}
    )


def _options(*sets: list[str]) -> Edit:
    names = sorted({name for option in sets for name in option})
    claims = [{"id": name, "path": [name]} for name in names]
    return _asks(_identity(claims=claims, claim_sets=list(sets)))


def _sets(*sets: Json) -> Edit:
    named = {id for each in sets for option in each["options"] for id in option}
    queries = (each for each in (_NAME, _ADULT, _PASSPORT, _LICENCE) if each["id"] in named)
    return _asks(*queries, credential_sets=list(sets))


def _second_identity(asking: Asking) -> None:
    asking.held.append(asking.issued("identity"))


def _changed(at: int, **claims: Callable[[Asking], Any]) -> Edit:
    return lambda a: a.held[at].claims.update({name: make(a) for name, make in claims.items()})


def _two_emails(asking: Asking) -> None:
    emails = asking.held[0].claims["emails"].value
    emails[1:] = [asking.scene.hidden(f"second.{emails[0].value}")]


def _one_expired(asking: Asking) -> None:
    _second_identity(asking)
    _expired(0)(asking)
    _asks(_NAME)(asking)


def _expired(at: int) -> Edit:
    return _changed(at, exp=lambda asking: asking.scene.now - HOUR)


def _pair(
    rule: str, good: tuple[str, Edit], bad: tuple[str, Edit], **others: Any
) -> Recipe[Asking]:
    return Recipe(f"dcql.{rule}", (good[0], bad[0]), bad[1], good[1], needs=NEEDS, **others)


_NAME, _ADULT = _identity(["given_name"]), query_for("age", ["age_equal_or_over", "18"])
_PASSPORT, _LICENCE = query_for("passport", ["number"]), query_for("licence", ["class"])
_OVER_18 = ["age_equal_or_over", "18"]
_YEARS: list[Any] = ["qualifications", None, "year"]
_ASKS_A_NAME = "A name is requested", _asks(_NAME)

RECIPES = [
    _pair(
        "type",
        (
            "The second listed type is held",
            _asks(_NAME | {"meta": {"vct_values": [vct("passport"), vct("identity")]}}),
        ),
        (
            "No listed type is held",
            _asks(_NAME | {"meta": {"vct_values": [vct("passport"), vct("identity") + "0"]}}),
        ),
    ),
    _pair(
        "type",
        _ASKS_A_NAME,
        (
            "Another format is requested",
            _asks(_NAME | {"format": "jwt_vc_json", "meta": {"type_values": [[vct("identity")]]}}),
        ),
    ),
    _pair(
        "claims",
        ("Two claims are requested", _asks(_identity(["family_name"], ["birthdate"]))),
        ("One of two claims is not held", _asks(_identity(["family_name"], ["birthplace"]))),
    ),
    _pair(
        "no-claims",
        ("No claim is requested", _asks(_identity())),
        ("No claim of a type that is not held is requested", _asks(query_for("passport"))),
    ),
    _pair(
        "nested",
        ("A part of the address is requested", _asks(_identity(["address", "locality"]))),
        ("That part is requested at the top", _asks(_identity(["locality"]))),
    ),
    _pair(
        "nested",
        ("The whole address is requested", _asks(_identity(["address"]))),
        ("A part that the address lacks is requested", _asks(_identity(["address", "region"]))),
    ),
    _pair(
        "arrays",
        ("The first of two elements is requested", _asks(_identity(["emails", 0]))),
        ("An element past the end is requested", _asks(_identity(["emails", 2]))),
        both=_two_emails,
    ),
    _pair(
        "arrays",
        ("Every element is requested", _asks(_identity(["emails", None]))),
        ("Every element of an object is requested", _asks(_identity(["address", None]))),
        both=_two_emails,
    ),
    _pair(
        "arrays",
        ("A part of every element is requested", _asks(query_for("education", _YEARS))),
        ("The path skips the array", _asks(query_for("education", ["qualifications", "year"]))),
    ),
    _pair(
        "values",
        ("The age check is met", _valued("age", _OVER_18, lambda f: [f[_OVER_18[0]]["18"]])),
        (
            "The age check is not met",
            _valued("age", _OVER_18, lambda f: [not f[_OVER_18[0]]["18"]]),
        ),
    ),
    _pair(
        "values",
        (
            "The second listed year fits",
            _valued("education", _YEARS, lambda f: [1900, f[_YEARS[0]][0]["year"]]),
        ),
        (
            "The year is listed as text",
            _valued("education", _YEARS, lambda f: [1900, str(f[_YEARS[0]][0]["year"])]),
        ),
        uses=("dcql.arrays",),
    ),
    _pair(
        "claim-sets",
        ("Only the second option is whole", _options(["given_name", "title"], ["birthdate"])),
        ("No option is whole", _options(["given_name", "title"], ["birthplace"])),
    ),
    _pair(
        "preference",
        ("Both options can be satisfied", _options(["family_name"], ["birthdate", "given_name"])),
        (
            "Neither option can be satisfied",
            _options(["maiden_name"], ["birthplace", "given_name"]),
        ),
    ),
    _pair(
        "all-or-none",
        ("Two credentials are requested", _asks(_NAME, query_for("education", ["birthdate"]))),
        ("One of two credentials is not held", _asks(_NAME, query_for("passport", ["birthdate"]))),
    ),
    _pair(
        "credential-sets",
        (
            "Two of three options are held",
            _sets({"options": [["passport"], ["age"], ["identity"]]}),
        ),
        ("No option is wholly held", _sets({"options": [["passport"], ["age", "licence"]]})),
    ),
    _pair(
        "credential-sets",
        (
            "An optional set is not held",
            _sets({"options": [["identity"]]}, {"options": [["licence"]], "required": False}),
        ),
        (
            "A required set is not held",
            _sets({"options": [["identity"]]}, {"options": [["licence"]]}),
        ),
    ),
    _pair(
        "single",
        ("Two credentials match", _asks(_NAME)),
        ("Neither of two credentials has the claim", _asks(_identity(["title"]))),
        both=_second_identity,
    ),
    _pair(
        "binding",
        (
            "Binding is waived for a credential without a key",
            _asks(_NAME | {"require_cryptographic_holder_binding": False}),
        ),
        ("Binding is required of a credential without a key", _asks(_NAME)),
        both=_changed(0, cnf=lambda asking: ABSENT),
    ),
    _pair(
        "current",
        ("An expired credential lies beside its successor", _asks(_NAME)),
        ("Both credentials have expired", _expired(-1)),
        both=_one_expired,
    ),
]
