"""Every rule, with the clause behind it. The part of a name before the dot is its group."""

from typing import Literal, NamedTuple

from synthworld.core.rules import Rulebook


class Rule(NamedTuple):
    """A rule is the "spec"'s only if a clause demands it of the verifier or wallet under test."""

    demanded_by: Literal["spec", "policy"]
    clause: str
    text: str


_RFC, _VC, _LIST, _VP = "RFC 9901 §", "SD-JWT VC §", "Token Status List §", "OpenID4VP 1.0 §"
_STEP, _BINDING = f"{_RFC}7.1, step ", f"{_RFC}7.3, step "


def _spec(clause: str, text: str) -> Rule:
    return Rule("spec", clause, text)


def _policy(clause: str, text: str) -> Rule:
    return Rule("policy", clause, text)


CHECKS = {
    "format.compact": _spec(f"{_RFC}4", "A JWT and each disclosure are followed by one tilde."),
    "issuer.algorithm": _spec(f"{_STEP}2.a", "The issuer signs with an allowed algorithm."),
    "issuer.signature": _spec(f"{_STEP}2.b", "The issuer's signature is valid."),
    "issuer.critical": _spec("RFC 7515 §4.1.11", "No unknown header is marked as critical."),
    "issuer.trusted": _spec(f"{_STEP}2.c", "`iss` is exactly an issuer on the trust list."),
    "issuer.key": _spec(f"{_STEP}2.c; {_VC}2.5", "The signing key is one of that issuer's."),
    "issuer.authority": _policy(f"{_VP}8.6", "The issuer is trusted for the credential's type."),
    "issuer.audience": _spec(f"{_STEP}6", "A credential with an `aud` names this verifier."),
    "digest.algorithm": _spec(f"{_STEP}2.d", "`_sd_alg` is exactly the name of an allowed hash."),
    "digest.top-level": _policy(f"{_RFC}4.1.1", "`_sd_alg` is in no nested object."),
    "digest.list": _policy(f"{_RFC}4.2.4.1", "`_sd` is an array of strings."),
    "digest.placeholder": _policy(f"{_RFC}4.2.4.2", "`...` in an array holds one digest, alone."),
    "digest.unique": _spec(f"{_STEP}4", "No digest occurs twice, disclosed or not."),
    "disclosure.base64url": _policy(f"{_RFC}4", "A disclosure is base64url without padding."),
    "disclosure.json": _spec(f"{_STEP}3.c", "A disclosure is JSON in UTF-8."),
    "disclosure.shape": _spec(
        f"{_STEP}3.c", "A disclosure is an array of three for a property, and two for an element."
    ),
    "disclosure.strings": _policy(f"{_RFC}4.2.1", "A disclosure's salt and name are strings."),
    "disclosure.reserved": _spec(f"{_STEP}3.c.ii.2", "No disclosure is named `_sd` or `...`."),
    "disclosure.collision": _spec(f"{_STEP}3.c.ii.3", "A disclosed name is new to its object."),
    "disclosure.referenced": _spec(f"{_STEP}5", "The issuer's digests lead to every disclosure."),
    "disclosure.once": _policy(f"{_RFC}4", "No disclosure is sent twice."),
    "time.expiry": _spec(f"{_STEP}6", "The credential has not expired."),
    "time.not-before": _spec(f"{_STEP}6", "The credential's `nbf` has come."),
    "time.issued": _policy("RFC 7519 §4.1.6", "The credential's `iat` is not in the future."),
    "time.numeric": _spec("RFC 7519 §4.1.4 to §4.1.6", "`exp`, `nbf` and `iat` are numbers."),
    "status.revoked": _policy(f"{_VC}2.4; {_LIST}7.1", "A revoked credential is refused."),
    "status.suspended": _policy(f"{_VC}2.4; {_LIST}7.1", "Any other status but 0 is refused."),
    "status.available": _policy(f"{_LIST}8.3", "A status list that cannot be had is a refusal."),
    "status.signature": _spec(f"{_LIST}5.1", "The credential's issuer signed the status list."),
    "status.form": _spec(
        f"{_LIST}5.1 and §8.3", "The list has its `typ`, `iat`, `bits` and `lst`."
    ),
    "status.subject": _spec(f"{_LIST}8.3, step 4.a", "The list's `sub` is the credential's `uri`."),
    "status.expiry": _spec(f"{_LIST}8.3, step 4.c", "The status list has not expired."),
    "status.index": _spec(f"{_LIST}6.2 and §8.3, step 6", "`idx` is a position in the list."),
    "binding.required": _spec(f"{_BINDING}2", "Key binding is there if the request demands it."),
    "binding.key": _spec(f"{_BINDING}5.a", "A bound credential has the holder's key in `cnf`."),
    "binding.algorithm": _spec(f"{_BINDING}5.b", "The holder signs with an allowed algorithm."),
    "binding.signature": _spec(f"{_BINDING}5.c", "The key in `cnf` signed the key binding JWT."),
    "binding.type": _spec(f"{_BINDING}5.d", "The key binding JWT's `typ` is `kb+jwt`."),
    "binding.age": _spec(f"{_BINDING}5.e", "The key binding JWT's `iat` is in the recent past."),
    "binding.nonce": _spec(f"{_BINDING}5.f", "The key binding JWT has exactly the nonce."),
    "binding.audience": _spec(f"{_BINDING}5.f", "Its `aud` is one string, the `client_id`."),
    "binding.hash": _spec(f"{_BINDING}5.g", "`sd_hash` is the digest of what is presented."),
    "binding.validity": _spec(f"{_BINDING}5.h", "A key binding JWT's `exp` and `nbf` hold."),
    "type.header": _policy(f"{_VC}2.2.1", "The credential's `typ` is `dc+sd-jwt`."),
    "type.requested": _spec(f"{_VP}8.6 and §B.3.5", "The type is exactly one that was requested."),
    "type.plain-claims": _policy(f"{_VC}2.2.2.3", "Claims such as `exp` are in no disclosure."),
    "request.credentials": _spec(f"{_VP}8.6", "Every requested credential is presented."),
    "request.claims": _spec(f"{_VP}8.6", "Every requested claim is disclosed."),
    "request.values": _spec(f"{_VP}8.6 and §6.4.1", "A claim has one of the requested values."),
    "holder.same-person": _policy(
        f"{_VP}8.6", "Credentials shown together agree in their key, names and birth date."
    ),
}
"""What a verifier finds broken in a presentation."""

VERIFICATION = CHECKS | {
    "issuer.rotation": _spec(f"{_VC}2.5", "An earlier key counts while it is listed, not after."),
    "time.boundary": _policy("RFC 7519 §4.1.4 and §4.1.5", "Times hold to the second."),
    "time.disclosed": _spec(f"{_STEP}6", "Times are checked after disclosures are processed."),
    "status.widths": _spec(f"{_LIST}4.1", "Entries have 1, 2, 4 or 8 bits, lowest bits first."),
    "claims.none": _spec(f"{_RFC}4; {_VC}2.2.2.5", "A presentation may have no disclosure."),
    "claims.order": _spec(f"{_STEP}3", "Disclosures may come in any order."),
    "claims.recursive": _spec(f"{_STEP}3.c", "A disclosure may hold further digests."),
    "claims.arrays": _spec(f"{_STEP}3.d", "Withheld elements and decoys leave an array."),
    "claims.cleanup": _spec(f"{_STEP}3.e and 3.f", "`_sd` and `_sd_alg` go; empty objects stay."),
    "claims.values": _spec(f"{_RFC}4.2.1", "A value may be any JSON, such as false or null."),
    "claims.text": _spec(f"{_RFC}4.2.1; RFC 7515 §5.2", "JSON may be spelt in any valid way."),
    "claims.names": _spec(f"{_RFC}4.2.1", "A claim's name may be any other string."),
    "claims.built-in-names": _spec(f"{_RFC}4.2.1", "A claim may be named like a language's own."),
    "support.optional": _spec(f"{_RFC}4.1.1; {_VC}2.2.2.3", "What is optional may be left out."),
    "support.extensions": _spec("RFC 7515 §4; RFC 7519 §4", "Unknown headers and claims pass."),
    "support.times": _spec("RFC 7519 §2", "A time may have a fraction, or lie past 2038."),
    "support.unbound": _spec(f"{_BINDING}1; {_VP}6.1", "A request may waive key binding."),
    "support.eddsa": _policy(f"{_STEP}2.a", "Issuers and holders may sign with EdDSA."),
    "support.hashes": _policy(f"{_RFC}4.1.1", "Digests may be SHA-384 or SHA-512."),
    "support.other-types": _policy(f"{_VC}2.2.2.2", "`aka_vcts` may hold the requested type."),
}

DISCLOSURE = {
    "dcql.type": _spec(f"{_VP}6.4.2 and §B.3.5", "Only a requested format and type answers."),
    "dcql.claims": _spec(f"{_VP}6.4.1", "All the requested claims are sent, and no other."),
    "dcql.no-claims": _spec(f"{_VP}6.4.1", "Without `claims`, no disclosure is sent."),
    "dcql.nested": _spec(f"{_VP}7.1", "A path takes what lies above and below it, not beside."),
    "dcql.arrays": _spec(f"{_VP}7.1", "An index selects one element, and null selects all."),
    "dcql.values": _policy(f"{_VP}6.3 and §6.4.1", "`values` match in both type and value."),
    "dcql.claim-sets": _spec(f"{_VP}6.4.1", "One whole option of `claim_sets` is sent."),
    "dcql.preference": _policy(f"{_VP}6.4.1", "It is the first option that can be satisfied."),
    "dcql.all-or-none": _spec(f"{_VP}6.4.2", "If a required credential lacks, nothing is sent."),
    "dcql.credential-sets": _spec(f"{_VP}6.4.2", "Each required set gets one whole option."),
    "dcql.single": _spec(f"{_VP}6.1 and §8.1", "Without `multiple`, one credential answers."),
    "dcql.binding": _spec(f"{_VP}6.1", "Unless binding is waived, the credential has a `cnf`."),
    "dcql.current": _policy(f"{_RFC}7.2", "A wallet offers no credential that has expired."),
}

RULES = VERIFICATION | DISCLOSURE
BASIC = {f"claims.{name}" for name in ("order", "arrays", "cleanup", "values", "text")} | {
    f"dcql.{name}" for name in ("type", "claims", "nested")
}
"""Plain cases rest on these, so they cannot be left out."""
RULEBOOK = Rulebook(
    {name: rule.text for name, rule in RULES.items()},
    {
        "issuer.rotation": ("issuer.key",),
        "time.boundary": ("time.expiry", "time.not-before"),
        "time.disclosed": ("time.expiry", "time.not-before"),
        "status.widths": ("status.revoked",),
        "dcql.preference": ("dcql.claim-sets",),
    },
)


def rule_text(name: str) -> str:
    demanded_by, clause, text = RULES[name]
    source = "the specification" if demanded_by == "spec" else "the stated policy"
    return f"{name}: {text} Demanded by {source} ({clause})."
