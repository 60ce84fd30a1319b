"""Twins about the three signed tokens, their times, and the verifier's request."""

from typing import Any

from synthworld.wallet.generate import edits as e
from synthworld.wallet.generate.drafts import Draft, Recipe, Showing
from synthworld.wallet.generate.edits import BINDING, CREDENTIAL, LIST, Edit, after, twins, unusual
from synthworld.wallet.generate.issuing import ABSENT, LIST_BYTES, concealed, spelt, stored
from synthworld.wallet.generate.world import CHANGED_BY, DAY, HOUR, new_key, seconds, vct
from synthworld.wallet.truth.processing import digest, joined
from synthworld.worlds.tokens.curves import as_der
from synthworld.worlds.tokens.encoding import base64url

_WITH_STATUS, _WITHOUT_STATUS = {"needs": ("identity",)}, {"needs": ("education",)}
_TOGETHER = {"needs": ("identity", "employment")}
_ZEROS, _EMPTY_LIST = base64url(bytes(LIST_BYTES)), base64url(stored(bytes(LIST_BYTES)))
_ELSEWHERE = "x509_san_dns:shop.example.net"


def _claim(name: str, ending: str = "") -> Any:
    return lambda d: f"{d.main.credential.claims[name]}{ending}"


def _algorithms(place: str, header: Any) -> dict[str, Edit]:
    return {
        "alg is none, with no signature": header(alg="none"),
        "alg is none, with a signature": e.each(
            header(alg="none"), e.forged(place, e.signed_anyway)
        ),
        "alg is nOnE": header(alg="nOnE"),
        "alg is HS256, keyed with the public key": header(alg="HS256"),
        "alg is ES384, over an ES256 signature": header(alg="ES384"),
    }


def _signatures(place: str) -> dict[str, Edit]:
    return {
        "A bit of the signature is flipped": e.forged(place, e.flipped),
        "The signature is cut off": e.forged(place, e.signature(lambda _: b"")),
        "The signature has bytes after it": e.forged(place, e.signature(lambda each: each * 2)),
        "A stranger signed it": e.signed_by_a_stranger(place),
        "A stranger signed it, and put their key in the header": e.signed_by_a_stranger(
            place, True
        ),
    }


def _issued_by_another(d: Draft) -> None:
    d.main.credential.claims["iss"] = e.another_issuer(d).url
    d.main.credential.sign_with(e.another_issuer(d).current)


def _spoil_second(d: Draft) -> None:
    d.showings[1].credential.forge = e.flipped


ISSUER = [
    *twins("issuer.algorithm", _algorithms(CREDENTIAL, e.header)),
    *twins(
        "issuer.signature",
        _signatures(CREDENTIAL)
        | {
            "The signature is all zeros": e.forged(CREDENTIAL, e.signature(lambda _: bytes(64))),
            "The signature is in DER": e.forged(CREDENTIAL, e.signature(as_der)),
        },
    ),
    *twins("issuer.signature", {"The second credential is forged": _spoil_second}, **_TOGETHER),
    *twins(
        "issuer.signature",
        {"A credential without key binding is forged": e.forged(CREDENTIAL, e.flipped)},
        both=e.unbound,
        uses=("support.unbound",),
    ),
    *twins("issuer.critical", {"An unknown header is critical": e.header(crit=["tier"], tier=1)}),
    *twins(
        "issuer.trusted",
        {
            "The issuer is unknown": e.claims(iss="https://registry.example.net"),
            "iss only starts like a trusted one": e.claims(iss=_claim("iss", ".example.net")),
            "iss is missing": e.claims(iss=ABSENT),
        },
        **_WITHOUT_STATUS,
    ),
    *twins(
        "issuer.key",
        {
            "Another issuer's key signed": e.signed_by(
                CREDENTIAL, lambda d: e.another_issuer(d).current
            )
        },
    ),
    *twins(
        "issuer.rotation",
        {"A withdrawn key signed": e.signed_by(CREDENTIAL, lambda d: d.main.authority.withdrawn)},
        good=e.signed_by(CREDENTIAL, lambda d: d.main.authority.previous),
    ),
    *twins("issuer.authority", {"Another office issued it": _issued_by_another}, **_WITHOUT_STATUS),
    *twins(
        "issuer.audience",
        {"The credential is meant for another verifier": e.claims(aud=_ELSEWHERE)},
        good=e.claims(aud=lambda d: d.client_id),
    ),
]


def _disclosed(name: str, value: Any = None) -> Edit:
    """Moves a claim into a disclosure, with a new value if one is given."""
    return e.claims(
        **{name: lambda d: d.scene.hidden(value(d) if value else d.main.credential.claims[name])}
    )


def _half_way(d: Draft) -> int:
    return int(d.main.credential.claims["iat"] + d.now) // 2


TIMES = [
    *twins(
        "time.expiry",
        {
            "It expired an hour ago": e.claims(exp=after(-HOUR)),
            "It expired long ago": e.claims(exp=_half_way),
            "exp is 0": e.claims(exp=0),
        },
        good=e.claims(exp=after(HOUR)),
    ),
    *twins(
        "time.not-before",
        {"It is valid only in an hour": e.claims(nbf=after(HOUR))},
        good=e.claims(nbf=after(-HOUR)),
    ),
    *twins("time.issued", {"It is issued tomorrow": e.claims(iat=after(DAY))}),
    *twins(
        "time.numeric",
        {
            "exp is a number in a string": e.claims(exp=_claim("exp")),
            "exp is a date in words": e.claims(exp="2025-01-01"),
            "exp is null": e.claims(exp=None),
            "nbf is a word": e.claims(nbf="tomorrow"),
            "iat is a number in a string": e.claims(iat=_claim("iat")),
        },
    ),
    *twins("time.boundary", {"exp is now": e.claims(exp=after(0))}, good=e.claims(exp=after(1))),
    *twins(
        "time.boundary",
        {"nbf is a second away": e.claims(nbf=after(1))},
        good=e.claims(nbf=after(0)),
    ),
    *twins(
        "time.disclosed",
        {
            "A disclosed exp has passed": _disclosed("exp", after(-HOUR)),
            "A disclosed nbf has not come": _disclosed("nbf", after(HOUR)),
        },
        good=_disclosed("iat"),
    ),
    *unusual(
        "support.times",
        {
            "It expires in a hundred years": e.claims(exp=after(36_500 * DAY)),
            "The times have fractions": e.each(
                e.claims(exp=after(DAY + 0.5)), e.binding(iat=after(-2.5))
            ),
        },
    ),
]


def _marked(status: int, bits: int = 2, index: int | None = None) -> dict[str, Any]:
    """Twins share a list. The bad one's entry lies where a reader from the top bit looks."""

    def both(d: Draft) -> None:
        listed = d.main.status
        assert listed
        marked = listed.index if index is None else index
        listed.bits, listed.index = bits, marked ^ max(8 // bits - 1, 1)
        listed.statuses = {marked: status, listed.index: 0}
        listed.pointer["idx"] = listed.index

    return {"both": both, "bad": e.reference(idx=lambda d: next(iter(d.main.status.statuses)))}


def _replaced(change: str, text: str) -> Recipe[Draft]:
    """The credential from before a change in the holder's life, and the one that replaced it."""

    def outdated(d: Draft) -> None:
        holder, claims = d.scene.holder, d.main.credential.claims
        if change in CHANGED_BY:
            day = next(each.on for each in holder.person.changes if each.kind == change)
            claims |= concealed(holder.facts_before(d.main.kind, day), d.scene.draws)
            claims["iat"] = claims["nbf"] = seconds(day) - DAY
            d.main.ask(*(each["path"] for each in d.main.query["claims"]))
        else:
            d.main.binding.key = new_key(d.scene.draws)
            claims["cnf"] = {"jwk": d.main.binding.key.jwk}
            claims["iat"] = claims["nbf"] = claims["iat"] - HOUR

    edits = _marked(1)
    needs = (CHANGED_BY[change], change) if change in CHANGED_BY else ("identity",)
    texts = f"It was issued anew after {text}", f"It was revoked after {text}"
    bad = e.each(edits["bad"], outdated)
    return Recipe("status.revoked", texts, bad, both=edits["both"], needs=needs)


def _status(rule: str, text: str, edits: dict[str, Any]) -> Recipe[Draft]:
    return Recipe(rule, (e.SOUND, text), needs=("identity",), **edits)


def _own_list(d: Draft) -> None:
    """Where twins' lists differ, so do their addresses, since a verifier may cache a list."""
    listed = d.main.status
    assert listed
    listed.pointer["uri"] = listed.token.claims["sub"] = f"{listed.pointer['uri']}-{d.nonce[:8]}"


_OWN_LIST: dict[str, Any] = {"both": _own_list, **_WITH_STATUS}

STATUS = [
    _replaced("move", "a move"),
    _replaced("name_change", "a change of name"),
    _replaced("job_change", "a change of job"),
    _replaced("lost_device", "the loss of a device"),
    _status("status.revoked", "It is revoked, at index 0", _marked(1, index=0)),
    _status("status.suspended", "It is suspended", _marked(2)),
    _status("status.suspended", "Its status is 3", _marked(3)),
    _status(
        "status.suspended", "Its status is 128", _marked(128, 8) | {"uses": ("status.widths",)}
    ),
    *(
        _status("status.widths", f"It is revoked in a list of width {bits}", _marked(1, bits))
        for bits in (1, 4, 8)
    ),
    *twins(
        "status.available",
        {"The list cannot be fetched": e.setting("main.status", is_served=False)},
        **_OWN_LIST,
    ),
    *twins(
        "status.signature",
        {
            "The list's signature is spoilt": e.forged(LIST, e.flipped),
            "The list's signature has bytes after it": e.forged(
                LIST, e.signature(lambda each: each * 2)
            ),
            "A stranger signed the list, with their key in its header": e.signed_by_a_stranger(
                LIST, True
            ),
            "The list's alg is none": e.list_header(alg="none"),
            "Another issuer signed the list": e.signed_by(
                LIST, lambda d: e.another_issuer(d).current
            ),
        },
        **_OWN_LIST,
    ),
    *twins(
        "status.form",
        {
            "The list's typ is JWT": e.list_header(typ="JWT"),
            "The list has no iat": e.list_claims(iat=ABSENT),
            "The list is not compressed": e.list_claims(status_list={"bits": 2, "lst": _ZEROS}),
            "The list has 3 bits an entry": e.list_claims(
                status_list={"bits": 3, "lst": _EMPTY_LIST}
            ),
        },
        **_OWN_LIST,
    ),
    *twins(
        "status.subject",
        {
            "It is the issuer's list for another address": e.list_claims(
                sub=_claim("iss", "/status/0")
            ),
            "The list has no sub": e.list_claims(sub=ABSENT),
        },
        **_OWN_LIST,
    ),
    *twins("status.expiry", {"The list has expired": e.list_claims(exp=after(-HOUR))}, **_OWN_LIST),
    *twins(
        "status.index",
        {
            "idx is just past the end": e.reference(idx=LIST_BYTES * 4),
            "idx is -1": e.reference(idx=-1),
            "idx is a word": e.reference(idx="first"),
        },
        both=lambda d: d.main.status.statuses.update({LIST_BYTES * 4 - 1: 0}),
        good=e.reference(idx=LIST_BYTES * 4 - 1),
        **_WITH_STATUS,
    ),
]


def _edwards_holder(d: Draft) -> None:
    d.main.binding.key = new_key(d.scene.draws, "EdDSA")
    d.main.binding.header["alg"] = "EdDSA"
    d.main.credential.claims["cnf"] = {"jwk": d.main.binding.key.jwk}


def _replayed_second(d: Draft) -> None:
    d.showings[1].binding.claims["nonce"] = d.nonce[::-1]


_TWO_MORE = e.claims(one=lambda d: d.scene.hidden(1), two=lambda d: d.scene.hidden(2))

KEY_BINDING = [
    *twins(
        "binding.required",
        {
            "The key binding JWT is stripped": e.setting("main", is_bound=False),
            "It has neither key binding nor cnf": e.each(
                e.setting("main", is_bound=False), e.keyless
            ),
        },
    ),
    *twins(
        "binding.key",
        {
            "It has no cnf, and a stranger binds it": e.each(
                e.keyless, e.signed_by_a_stranger(BINDING, True)
            )
        },
    ),
    *twins("binding.algorithm", _algorithms(BINDING, e.binding_header)),
    *twins(
        "binding.signature",
        _signatures(BINDING)
        | {"The issuer's key signed it": e.signed_by(BINDING, lambda d: d.main.authority.current)},
    ),
    *twins(
        "binding.type",
        {"typ is JWT": e.binding_header(typ="JWT"), "typ is missing": e.binding_header(typ=ABSENT)},
    ),
    *twins(
        "binding.age",
        {
            "It was made 20 minutes ago": e.binding(iat=after(-1200)),
            "It is made in an hour": e.binding(iat=after(HOUR)),
            "iat is 0": e.binding(iat=0),
            "iat is missing": e.binding(iat=ABSENT),
            "iat is a string": e.binding(iat=lambda d: str(d.now)),
        },
        good=e.binding(iat=after(-240)),
    ),
    *twins(
        "binding.nonce",
        {
            "It has another nonce": e.binding(nonce=lambda d: d.nonce[::-1]),
            "The nonce is in other letter case": e.binding(nonce=lambda d: d.nonce.swapcase()),
            "The nonce is in an array": e.binding(nonce=lambda d: [d.nonce]),
            "The nonce only starts like the right one": e.binding(nonce=lambda d: d.nonce * 2),
            "The nonce is empty": e.binding(nonce=""),
            "The nonce is missing": e.binding(nonce=ABSENT),
        },
    ),
    *twins("binding.nonce", {"The second credential is replayed": _replayed_second}, **_TOGETHER),
    *twins(
        "binding.audience",
        {
            "It is for another verifier": e.binding(aud=_ELSEWHERE),
            "aud only starts like the verifier": e.binding(aud=lambda d: f"{d.client_id}.example"),
            "aud lacks the client's prefix": e.binding(aud=lambda d: d.client_id.partition(":")[2]),
            "aud lists two verifiers": e.binding(aud=lambda d: [d.client_id, _ELSEWHERE]),
            "aud is missing": e.binding(aud=ABSENT),
        },
    ),
    *twins(
        "binding.hash",
        {
            "A disclosure was added afterwards": e.hashed(lambda j, ds: digest(joined(j, ds[:-1]))),
            "The disclosures were reordered": e.hashed(lambda j, ds: digest(joined(j, ds[::-1]))),
            "sd_hash omits the last tilde": e.hashed(lambda j, ds: digest(joined(j, ds)[:-1])),
            "sd_hash covers no disclosure": e.hashed(lambda j, ds: digest(joined(j, []))),
            "sd_hash is made with SHA-512": e.hashed(
                lambda j, ds: digest(joined(j, ds), "sha-512")
            ),
            "sd_hash is missing": e.binding(sd_hash=ABSENT),
            "sd_hash has an early draft's name": e.setting("main", hash_claim="_sd_hash"),
        },
        both=_TWO_MORE,
    ),
    *twins(
        "binding.hash",
        {"sd_hash is not made with _sd_alg": e.hashed(lambda j, ds: digest(joined(j, ds)))},
        both=e.claims(_sd_alg="sha-384"),
        uses=("support.hashes",),
    ),
    *twins(
        "binding.hash",
        {
            "Every disclosure was removed afterwards": e.hashed(
                lambda j, ds: digest(joined(j, ["W10"]))
            )
        },
        both=lambda d: d.main.ask(),
        uses=("claims.none",),
    ),
    *twins(
        "binding.validity",
        {
            "It has expired": e.binding(exp=after(-HOUR)),
            "Its nbf has not come": e.binding(nbf=after(HOUR)),
        },
        good=e.binding(exp=after(HOUR)),
    ),
    *unusual(
        "support.unbound",
        {
            "Key binding is waived": e.unbound,
            "It is waived, with no cnf": e.each(e.unbound, e.keyless),
        },
    ),
    *unusual(
        "support.eddsa",
        {
            "The issuer signs with EdDSA": e.signed_by(
                CREDENTIAL, lambda d: d.main.authority.edwards
            ),
            "The holder signs with EdDSA": _edwards_holder,
        },
    ),
]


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


REQUEST = [
    *twins(
        "type.header", {"typ is JWT": e.header(typ="JWT"), "typ is missing": e.header(typ=ABSENT)}
    ),
    *twins(
        "type.requested",
        {
            "It is of another type": e.claims(vct=vct("membership")),
            "vct only starts like the type": e.claims(vct=_claim("vct", "0")),
            "vct is in capitals": e.claims(vct=lambda d: vct(d.main.kind.upper())),
            "vct is missing": e.claims(vct=ABSENT),
        },
        both=_second_type,
    ),
    *twins(
        "type.plain-claims",
        {
            f"{name} is in a disclosure": _disclosed(name)
            for name in ("exp", "vct", "cnf", "status")
        },
        good=_disclosed("iat"),
        **_WITH_STATUS,
    ),
    *twins(
        "request.credentials", {"One of two credentials is missing": _second_missing}, **_TOGETHER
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
        **_TOGETHER,
    ),
    *twins(
        "holder.same-person",
        {"The second credential is on another person's device": _lent(False)},
        both=lambda d: d.showings[1].ask(["employer"]),
        **_TOGETHER,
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
        **_WITH_STATUS,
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
        **_WITH_STATUS,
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

RECIPES = [*ISSUER, *TIMES, *STATUS, *KEY_BINDING, *REQUEST]
