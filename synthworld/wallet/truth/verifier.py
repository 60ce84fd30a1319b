"""The verifier that gives every verdict, from a presentation's bytes alone."""

import zlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from synthworld.wallet.records import Json, Policy, Presentation
from synthworld.wallet.truth import claims as dcql
from synthworld.wallet.truth.processing import Jwt, Malformed, Processing, digest, joined, split
from synthworld.worlds.tokens.curves import verifies
from synthworld.worlds.tokens.encoding import from_base64url

MAX_LIST_BYTES = 1 << 24
PERSONAL = "cnf", "given_name", "family_name", "birthdate"


class Verdict(NamedTuple):
    broken: tuple[str, ...]
    claims: dict[str, Json]
    """By query id. Empty if any rule is broken."""


@lru_cache(maxsize=4096)
def _verifies(crv: str, x: str, y: str | None, alg: str, content: bytes, signature: bytes) -> bool:
    """Twins share some of their tokens, and an audit reads each token many times."""
    return verifies({"crv": crv, "x": x, "y": y}, alg, content, signature)


def _inflated(text: str) -> bytes:
    try:
        return zlib.decompressobj().decompress(from_base64url(text), MAX_LIST_BYTES)
    except zlib.error:
        return b""


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


class Verifier:
    """Each check is a method, so that a faulty verifier can replace it."""

    processing = Processing
    lacks: frozenset[str] = frozenset()
    """The rules that it does not enforce."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.issuers = {each.issuer: each for each in policy.issuers}

    def verify(self, case: Presentation) -> Json:
        broken, claims = self.judge(case)
        if broken:
            return {"decision": "deny", "reason": ", ".join(broken)}
        return {"decision": "allow", "claims": dcql.as_text(claims)}

    def judge(self, case: Presentation) -> Verdict:
        self.case, self.broken = case, list[str]()
        found = {}
        for query in self.queries():
            if self.require("request.credentials", tokens := case.vp_token.get(query["id"])):
                try:
                    found[query["id"]] = self.credential(query, *tokens or ())
                except Malformed as error:
                    self.broken += error.args
        self.require("holder.same-person", self.are_of_one_person(list(found.values())))
        broken = tuple(rule for rule in dict.fromkeys(self.broken) if rule not in self.lacks)
        return Verdict(broken, {} if broken else found)

    def require(self, rule: str, holds: object) -> bool:
        if not holds:
            self.broken.append(rule)
        return bool(holds)

    def queries(self) -> list[Json]:
        return list(self.case.dcql_query["credentials"])

    def credential(self, query: Json, presentation: str) -> Json:
        text, disclosures, binding = split(presentation)
        jwt = self.read(text)
        self.check_issuer(jwt)
        processed = self.process(jwt, tuple(disclosures))
        self.broken += processed.broken
        claims = processed.claims
        self.require("digest.algorithm", processed.hash in self.policy.hashes)
        disclosed = {path[0] for path in processed.places.values()}
        self.require("type.plain-claims", disclosed.isdisjoint(dcql.NEVER_DISCLOSED))
        self.require("type.header", jwt.header.get("typ") == dcql.FORMAT)
        self.check_times(claims, jwt.claims)
        self.check_request(claims, query)
        if "status" in claims:
            self.check_status(claims["status"]["status_list"], self.keys_of(claims))
        if self.needs_binding(query) and self.require("binding.required", binding):
            presented = digest(joined(text, disclosures), processed.hash)
            self.check_binding(self.read(binding), claims, presented)
        return claims

    def read(self, token: str) -> Jwt:
        return Jwt.read(token)

    def process(self, jwt: Jwt, disclosures: tuple[str, ...]) -> Processing:
        return self.processing(jwt.claims, disclosures)

    def check_issuer(self, jwt: Jwt) -> None:
        self.require("issuer.critical", "crit" not in jwt.header)
        if (
            self.require("issuer.algorithm", self.is_allowed(jwt))
            and self.require("issuer.trusted", keys := self.keys_of(jwt.claims))
            and self.require("issuer.key", keys := self.named(jwt, keys))
        ):
            self.require("issuer.signature", self.is_signed(jwt, keys))

    def is_allowed(self, jwt: Jwt) -> bool:
        return jwt.header.get("alg") in self.policy.algorithms

    def keys_of(self, claims: Json) -> list[Json]:
        issuer = self.issuers.get(claims.get("iss", ""))
        return list(issuer.keys) if issuer else []

    def named(self, jwt: Jwt, keys: list[Json]) -> list[Json]:
        return [key for key in keys if jwt.header.get("kid") in (None, key.get("kid"))]

    def is_signed(self, jwt: Jwt, keys: Iterable[Json]) -> bool:
        signed = jwt.header["alg"], jwt.content, jwt.signature
        return any(_verifies(key["crv"], key["x"], key.get("y"), *signed) for key in keys)

    def check_times(self, claims: Json, signed: Json) -> None:
        """`signed` is the payload before disclosure, which a sound verifier has no use for."""
        times: Json = {name: claims[name] for name in ("exp", "nbf", "iat") if name in claims}
        if self.require("time.numeric", all(map(_is_number, times.values()))):
            self.require("time.expiry", not self.has_expired(times))
            self.require("time.not-before", times.get("nbf", 0) <= self.case.now)
            self.require("time.issued", times.get("iat", 0) <= self.case.now)

    def has_expired(self, claims: Json) -> bool:
        return "exp" in claims and claims["exp"] <= self.case.now

    def check_request(self, claims: Json, query: Json) -> None:
        wanted = query["meta"]["vct_values"]
        if self.require("type.requested", self.has_type(claims, wanted)):
            issuer = self.issuers.get(claims.get("iss", ""))
            self.require("issuer.authority", not issuer or {*issuer.vct_values} & {*wanted})
        audience = claims.get("aud", self.case.client_id)
        audiences = audience if isinstance(audience, list) else [audience]
        self.require("issuer.audience", self.case.client_id in audiences)
        for claim in query.get("claims", ()):
            values = dcql.selected(claims, claim["path"]).values()
            if self.require("request.claims", values) and "values" in claim:
                fits = any(dcql.is_among(each, claim["values"]) for each in values)
                self.require("request.values", fits)

    def has_type(self, claims: Json, wanted: list[str]) -> bool:
        return any(each in wanted for each in dcql.types_of(claims))

    def check_status(self, reference: Json, keys: list[Json]) -> None:
        if not self.require("status.available", reference["uri"] in self.case.status_lists):
            return
        token = self.read(self.case.status_lists[reference["uri"]])
        self.require("status.signature", self.is_signed(token, self.named(token, keys)))
        self.require("status.subject", token.claims.get("sub") == reference["uri"])
        self.require("status.expiry", not self.has_expired(token.claims))
        listed, index = token.claims["status_list"], reference.get("idx")
        bits, entries = listed["bits"], _inflated(listed["lst"])
        is_whole = token.header.get("typ") == "statuslist+jwt" and "iat" in token.claims
        if not self.require("status.form", is_whole and entries and bits in (1, 2, 4, 8)):
            return
        if type(index) is int and 0 <= index * bits < 8 * len(entries):
            status = self.entry(entries, bits, index)
            self.require("status.revoked", status != 1)
            self.require("status.suspended", status <= 1)
        else:
            self.broken.append("status.index")

    def entry(self, entries: bytes, bits: int, index: int) -> int:
        byte, shift = divmod(index * bits, 8)
        return entries[byte] >> shift & (1 << bits) - 1

    def needs_binding(self, query: Json) -> bool:
        return dcql.needs_binding(query)

    def check_binding(self, jwt: Jwt, credential: Json, presented: str) -> None:
        case, claims, key = self.case, jwt.claims, self.holder_key(jwt, credential)
        is_allowed = self.require("binding.algorithm", self.is_allowed(jwt))
        if self.require("binding.key", key) and is_allowed:
            self.require("binding.signature", self.is_signed(jwt, [key]))
        self.require("binding.type", jwt.header.get("typ") == "kb+jwt")
        self.require("binding.age", _is_number(claims.get("iat")) and self.is_fresh(claims["iat"]))
        self.require("binding.nonce", self.binds(claims, "nonce", case.nonce))
        self.require("binding.audience", self.binds(claims, "aud", case.client_id))
        self.require("binding.hash", self.binds(claims, "sd_hash", presented))
        has_begun = claims.get("nbf", 0) <= case.now
        self.require("binding.validity", has_begun and not self.has_expired(claims))

    def holder_key(self, binding: Jwt, credential: Json) -> Any:
        return credential.get("cnf", {}).get("jwk")

    def is_fresh(self, issued: float) -> bool:
        return 0 <= self.case.now - issued <= self.policy.max_binding_age

    def binds(self, claims: Json, name: str, expected: str) -> bool:
        return claims.get(name) == expected

    def are_of_one_person(self, credentials: list[Json]) -> bool:
        return all(agree(credentials, name) for name in PERSONAL)


def agree(credentials: Iterable[Mapping[str, Any]], name: str) -> bool:
    values = [each[name] for each in credentials if name in each]
    return all(value == values[0] for value in values)
