"""Twins about what the verifier asked for: types, claims, and credentials of one holder."""

from synthworld.wallet.generate import edits as e
from synthworld.wallet.generate.drafts import Draft, Showing
from synthworld.wallet.generate.edits import (
    BINDING,
    CREDENTIAL,
    LIST,
    TOGETHER,
    WITH_STATUS,
    Edit,
    twins,
    unusual,
)
from synthworld.wallet.generate.issuing import ABSENT, spelt
from synthworld.wallet.generate.world import DAY, vct


def _withheld(*path: str) -> Edit:
    return lambda d: setattr(d.main.claim(path), "shown", False)


def _age_check(is_met: bool) -> Edit:
    def edit(d: Draft) -> None:
        path = "age_equal_or_over", d.scene.draws.choice(("18", "21", "65"))
        d.main.ask(path)
        d.main.query["claims"][0]["values"] = [d.main.claim(path).value == is_met]

    return edit


def _ask_names(d: Draft) -> None:
    for each in d.showings:
        each.ask(["given_name"], ["family_name"], ["birthdate"])


def _lent(shares_device: bool) -> Edit:
    """The second credential is another person's. Without one device, only the keys tell."""

    def edit(d: Draft) -> None:
        own = d.scene.holder
        born = own.person.date_of_birth
        other = next(each for each in d.scene.people if each.person.date_of_birth != born)
        paths = [each["path"] for each in d.showings[1].query["claims"]]
        lent = d.showings[1] = Showing(d, "employment", other)
        lent.ask(*paths)
        if shares_device:
            lent.binding.key, lent.credential.claims["cnf"] = own.device, {"jwk": own.device.jwk}

    return edit


def _second_missing(d: Draft) -> None:
    d.unanswered.append(d.showings.pop().query)


def _second_type(d: Draft) -> None:
    d.main.query["meta"]["vct_values"].insert(0, vct("passport"))


def _subtype(d: Draft) -> None:
    claims = d.main.credential.claims
    claims |= {"vct": f"{claims['vct']}/regional", "aka_vcts": [claims["vct"]]}


RECIPES = [
    *twins(
        "type.header", {"typ is JWT": e.header(typ="JWT"), "typ is missing": e.header(typ=ABSENT)}
    ),
    *twins(
        "type.requested",
        {
            "It is of another type": e.claims(vct=vct("membership")),
            "vct only starts like the type": e.claims(vct=e.claim_text("vct", "0")),
            "vct is in capitals": e.claims(vct=lambda d: vct(d.main.kind.upper())),
            "vct is missing": e.claims(vct=ABSENT),
        },
        both=_second_type,
    ),
    *twins(
        "type.plain-claims",
        {
            f"{name} is in a disclosure": e.disclosed(name)
            for name in ("exp", "vct", "cnf", "status")
        },
        good=e.disclosed("iat"),
        **WITH_STATUS,
    ),
    *twins(
        "request.credentials", {"One of two credentials is missing": _second_missing}, **TOGETHER
    ),
    *twins(
        "request.claims",
        {
            "A requested claim is withheld": _withheld("birthdate"),
            "A requested part of the address is withheld": _withheld("address", "locality"),
        },
        both=lambda d: d.main.ask(["birthdate"], ["address", "locality"]),
        needs=("identity",),
    ),
    *twins(
        "request.values",
        {"The age check fails": _age_check(False)},
        good=_age_check(True),
        needs=("age",),
    ),
    *twins(
        "holder.same-person",
        {"Two people's credentials are on one device": _lent(True)},
        both=_ask_names,
        **TOGETHER,
    ),
    *twins(
        "holder.same-person",
        {"The second credential is on another person's device": _lent(False)},
        both=lambda d: d.showings[1].ask(["employer"]),
        **TOGETHER,
    ),
    *unusual("support.other-types", {"The requested type is in aka_vcts": _subtype}),
    *unusual(
        "support.optional",
        {
            "It has no times": e.claims(iat=ABSENT, nbf=ABSENT, exp=ABSENT),
            "It has no _sd_alg": e.claims(_sd_alg=ABSENT),
            "It has no kid": e.header(kid=ABSENT),
        },
    ),
    *unusual(
        "support.optional",
        {
            "Its status list has a ttl, and no iss or exp": e.list_claims(
                iss=ABSENT, exp=ABSENT, ttl=DAY
            )
        },
        **WITH_STATUS,
    ),
    *unusual(
        "claims.text",
        {
            "The credential's JSON has spaces and escapes": e.setting(CREDENTIAL, written=spelt()),
            "The key binding JWT's JSON has line breaks": e.setting(
                BINDING, written=spelt(indent=1)
            ),
            "The status list's JSON has spaces": e.setting(LIST, written=spelt()),
            "A plain claim has letters of several scripts": e.claims(office="Ämter 役所 🏛"),
        },
        **WITH_STATUS,
    ),
    *unusual(
        "support.extensions",
        {
            "Each token has unknown headers and claims": e.each(
                e.header(tier=1), e.claims(tier=1), e.binding_header(tier=1), e.binding(tier=1)
            )
        },
    ),
]
