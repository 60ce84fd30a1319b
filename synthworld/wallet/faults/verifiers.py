"""Verifiers that lack one check, and verifiers that get one subtly wrong."""

from typing import Any

import msgspec

from synthworld.scoring.faults import Catalogue
from synthworld.wallet.records import Json
from synthworld.wallet.truth.processing import Jwt, Path, Processing, digest
from synthworld.wallet.truth.rules import CHECKS
from synthworld.wallet.truth.verifier import Verifier, agree
from synthworld.worlds.tokens.encoding import from_base64url
from synthworld.worlds.tokens.jws import encoded

FAULTS = Catalogue[type[Verifier]]()
fault = FAULTS.fault


class Lacking(Verifier):
    """Is sound but for the checks that it `lacks`."""


def lacking(*rules: str) -> type[Verifier]:
    return type("Lacking", (Lacking,), {"lacks": frozenset(rules)})


for _name, _rule in CHECKS.items():
    _fault = "ignores_" + _name.replace(".", "_").replace("-", "_")
    fault(_name, _fault, f"Does not check this: {_rule.text}")(lacking(_name))


@fault("issuer.algorithm")
class AcceptsAlgNone(Verifier):
    """Takes a credential whose `alg` is `none` as signed."""

    def check_issuer(self, jwt: Jwt) -> None:
        if jwt.header["alg"] != "none":
            super().check_issuer(jwt)


@fault("issuer.signature")
class TrustsKeyInHeader(Verifier):
    """Verifies a credential with the key that its own header offers."""

    def named(self, jwt: Jwt, keys: list[Json]) -> list[Json]:
        return [jwt.header["jwk"]] if "jwk" in jwt.header else super().named(jwt, keys)


@fault("issuer.trusted")
class MatchesIssuerByPrefix(Verifier):
    """Trusts any `iss` that starts like a trusted one."""

    def keys_of(self, claims: Json) -> list[Json]:
        fitting = (
            each for url, each in self.issuers.items() if claims.get("iss", "").startswith(url)
        )
        return [key for issuer in fitting for key in issuer.keys]


@fault("issuer.rotation")
class KnowsOneKey(Verifier):
    """Knows only an issuer's newest key for each algorithm."""

    def keys_of(self, claims: Json) -> list[Json]:
        return list({key["crv"]: key for key in reversed(super().keys_of(claims))}.values())


@fault("support.optional")
class NeedsKid(Verifier):
    """Finds no key for a credential without `kid`."""

    def named(self, jwt: Jwt, keys: list[Json]) -> list[Json]:
        return super().named(jwt, keys) if "kid" in jwt.header else []


@fault("support.eddsa")
class KnowsOnlyEs256(Verifier):
    """Refuses EdDSA."""

    def is_allowed(self, jwt: Jwt) -> bool:
        return jwt.header.get("alg") == "ES256"


@fault("time.disclosed")
class ChecksTimesBeforeDisclosure(Verifier):
    """Reads times in the signed payload alone, and lets a disclosure hold them."""

    lacks = frozenset({"type.plain-claims"})

    def check_times(self, claims: Json, signed: Json) -> None:
        super().check_times(signed, signed)


@fault("time.expiry")
class TakesZeroAsNoExpiry(Verifier):
    """Checks `exp` only if it is not 0."""

    def has_expired(self, claims: Json) -> bool:
        return bool(claims.get("exp")) and super().has_expired(claims)


@fault("time.boundary")
class AcceptsAtExpiry(Verifier):
    """Still accepts a credential in the second in which it expires."""

    def has_expired(self, claims: Json) -> bool:
        return "exp" in claims and claims["exp"] < self.case.now


@fault("status.revoked")
class ReadsStatusFromTopBit(Verifier):
    """Counts the entries of a status list's byte from its highest bit."""

    def entry(self, entries: bytes, bits: int, index: int) -> int:
        return super().entry(entries, bits, index ^ (8 // bits - 1))


@fault("status.revoked")
class SkipsStatusAtIndexZero(Verifier):
    """Takes an `idx` of 0 for none."""

    def entry(self, entries: bytes, bits: int, index: int) -> int:
        return index and super().entry(entries, bits, index)


@fault("support.unbound")
class AlwaysDemandsBinding(Verifier):
    """Demands key binding though the request waives it."""

    def needs_binding(self, query: Json) -> bool:
        return True


@fault("binding.signature")
class BindsToKeyInHeader(Verifier):
    """Verifies a key binding JWT with the key that its own header offers."""

    def holder_key(self, binding: Jwt, credential: Json) -> Any:
        return binding.header.get("jwk") or super().holder_key(binding, credential)


@fault("binding.age")
class AcceptsBindingFromFuture(Verifier):
    """Limits a key binding JWT's age in one direction only."""

    def is_fresh(self, issued: float) -> bool:
        return self.case.now - issued <= self.policy.max_binding_age


@fault("binding.nonce")
class ComparesOnlyWhatIsThere(Verifier):
    """Passes a key binding JWT that has no `nonce`, `aud` or `sd_hash`."""

    def binds(self, claims: Json, name: str, expected: str) -> bool:
        return name not in claims or super().binds(claims, name, expected)


@fault("binding.audience")
class FindsAudienceWithin(Verifier):
    """Accepts an `aud` that merely contains the verifier."""

    def binds(self, claims: Json, name: str, expected: str) -> bool:
        if name == "aud":
            return expected in claims.get(name, "")
        return super().binds(claims, name, expected)


@fault("type.requested")
class ReadsFirstRequestedType(Verifier):
    """Accepts only the first of `vct_values`."""

    def has_type(self, claims: Json, wanted: list[str]) -> bool:
        return super().has_type(claims, wanted[:1])


@fault("request.credentials")
class VerifiesFirstCredential(Verifier):
    """Looks only at the first of several credentials."""

    def queries(self) -> list[Json]:
        return super().queries()[:1]


@fault("holder.same-person")
class ComparesOnlyKeys(Verifier):
    """Takes credentials on one device to be about one person."""

    def are_of_one_person(self, credentials: list[Json]) -> bool:
        return agree(credentials, "cnf")


def _processing_fault(rule: str) -> Any:
    def add(processing: type[Processing]) -> None:
        members = {"processing": processing, "__doc__": processing.__doc__}
        fault(rule)(type(processing.__name__, (Verifier,), members))

    return add


@_processing_fault("support.hashes")
class AlwaysHashesWithSha256(Processing):
    """Computes digests with SHA-256, whatever `_sd_alg` says."""

    def digest(self, disclosure: str) -> str:
        return digest(disclosure)


@_processing_fault("claims.text")
class HashesItsOwnSpelling(Processing):
    """Writes a disclosure anew before hashing it."""

    def digest(self, disclosure: str) -> str:
        try:
            return super().digest(encoded(self.parsed(from_base64url(disclosure))))
        except ValueError:
            return super().digest(disclosure)


@_processing_fault("claims.text")
class ReadsLatin1(Processing):
    """Decodes a disclosure as Latin-1, as JavaScript's `atob` does."""

    def parsed(self, data: bytes) -> Any:
        return msgspec.json.decode(data.decode("latin-1"))


@_processing_fault("claims.values")
class DropsFalseValues(Processing):
    """Takes a disclosed false, 0 or null for no disclosure."""

    def opened(self, digest: str, length: int) -> list[Any] | None:
        parts = super().opened(digest, length)
        return None if parts and parts[-1] in (False, None) else parts


@_processing_fault("claims.arrays")
class KeepsPlaceholders(Processing):
    """Leaves the placeholder of a withheld element in its array."""

    def element(self, given: Any, path: Path) -> Any:
        found = super().element(given, path)
        is_digest = isinstance(given, dict) and isinstance(given.get("..."), str)
        return given if is_digest and given["..."] not in self.by_digest else found


@_processing_fault("claims.recursive")
class StopsAtOneLevel(Processing):
    """Looks for no digest within a disclosure."""

    def value(self, value: Any, path: Path) -> Any:
        return value if path in self.places.values() else super().value(value, path)


@_processing_fault("disclosure.collision")
class LetsDisclosuresCollide(Processing):
    """Compares a disclosed name with plain claims, and not with other disclosures."""

    def is_new(self, name: str, found: Json, plain: Json) -> bool:
        return name not in plain
