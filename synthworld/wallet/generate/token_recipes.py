"""Twins about the issuer's token, its times, and the token that binds the holder's key."""

from typing import Any

from synthworld.wallet.generate import edits as e
from synthworld.wallet.generate.drafts import Draft
from synthworld.wallet.generate.edits import (
    BINDING,
    CREDENTIAL,
    TOGETHER,
    WITHOUT_STATUS,
    Edit,
    after,
    twins,
    unusual,
)
from synthworld.wallet.generate.issuing import ABSENT
from synthworld.wallet.generate.world import DAY, HOUR, new_key
from synthworld.wallet.truth.processing import digest, joined
from synthworld.worlds.tokens.curves import as_der

_ELSEWHERE = "x509_san_dns:shop.example.net"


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
    *twins("issuer.signature", {"The second credential is forged": _spoil_second}, **TOGETHER),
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
            "iss only starts like a trusted one": e.claims(iss=e.claim_text("iss", ".example.net")),
            "iss is missing": e.claims(iss=ABSENT),
        },
        **WITHOUT_STATUS,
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
    *twins("issuer.authority", {"Another office issued it": _issued_by_another}, **WITHOUT_STATUS),
    *twins(
        "issuer.audience",
        {"The credential is meant for another verifier": e.claims(aud=_ELSEWHERE)},
        good=e.claims(aud=lambda d: d.client_id),
    ),
]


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
            "exp is a number in a string": e.claims(exp=e.claim_text("exp")),
            "exp is a date in words": e.claims(exp="2025-01-01"),
            "exp is null": e.claims(exp=None),
            "nbf is a word": e.claims(nbf="tomorrow"),
            "iat is a number in a string": e.claims(iat=e.claim_text("iat")),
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
            "A disclosed exp has passed": e.disclosed("exp", after(-HOUR)),
            "A disclosed nbf has not come": e.disclosed("nbf", after(HOUR)),
        },
        good=e.disclosed("iat"),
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
    *twins("binding.nonce", {"The second credential is replayed": _replayed_second}, **TOGETHER),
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
