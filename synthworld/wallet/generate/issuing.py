"""Credentials and status lists before they are signed, so that a recipe can change any part."""

import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from struct import pack
from typing import Any

from synthworld.core.draws import Draws
from synthworld.wallet.generate.world import DAY, Authority, Holder, Signer, random_bytes, vct
from synthworld.wallet.records import Json
from synthworld.wallet.truth.claims import FORMAT
from synthworld.wallet.truth.processing import digest
from synthworld.worlds.tokens import jws
from synthworld.worlds.tokens.curves import SeededKey
from synthworld.worlds.tokens.encoding import base64url

ABSENT: Any = object()
"""The value of a header or claim that is left out."""
LIST_BYTES = 16

Writing = Callable[[Any], str]
"""Encodes a part of a JWT, or a disclosure's salt, name and value."""


def spelt(**options: Any) -> Writing:
    """With spaces, and with an escape for each character outside ASCII."""
    return lambda value: base64url(json.dumps(value, **options).encode())


@dataclass
class Token:
    header: Json
    claims: Json
    key: SeededKey
    forge: Callable[[jws.Jws, SeededKey], object] = lambda signed, key: signed
    written: Writing = jws.encoded

    def sign_with(self, signer: Signer) -> None:
        self.header |= {"alg": signer.key.algorithm, "kid": signer.kid}
        self.key = signer.key

    def text(self, claims: Json | None = None) -> str:
        header, payload = _present(self.header), _present(claims or self.claims)
        return str(self.forge(jws.signed(header, payload, self.key, self.written), self.key))


def _present(members: Json) -> Json:
    return {name: value for name, value in members.items() if value is not ABSENT}


def _issued(authority: Authority, typ: str, claims: Json) -> Token:
    kid, key = authority.current
    return Token({"alg": "ES256", "typ": typ, "kid": kid}, {"iss": authority.url} | claims, key)


@dataclass(slots=True)
class Hidden:
    """A claim or an element that is selectively disclosable."""

    value: Any
    salt: str
    shown: bool = True
    written: Writing = jws.encoded


def salt(draws: Draws) -> str:
    return base64url(random_bytes(draws, 4))


def concealed(value: Any, draws: Draws, shown: bool = False) -> Any:
    """With each innermost value hidden, and each element of an array."""
    if isinstance(value, dict):
        return {name: concealed(each, draws, shown) for name, each in value.items()}
    if isinstance(value, list):
        return [Hidden(each, salt(draws), shown) for each in value]
    return Hidden(value, salt(draws), shown)


def show(value: Any, shown: bool = True) -> None:
    if isinstance(value, Hidden):
        value.shown = shown
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            show(each, shown)


@dataclass(slots=True)
class Packing:
    """Replaces what is hidden by digests, and gathers the disclosures that are shown."""

    hash: object
    disclosures: dict[str, None] = field(default_factory=dict)

    def packed(self, value: Any) -> Any:
        if isinstance(value, list):
            return [
                {"...": self._digest(v)} if type(v) is Hidden else self.packed(v) for v in value
            ]
        if not isinstance(value, dict):
            return value
        plain, digests = {}, []
        for name, member in value.items():
            if type(member) is Hidden:
                digests.append(self._digest(member, name))
            else:
                plain[name] = self.packed(member) if type(member) in (dict, list) else member
        return {"_sd": sorted(digests)} | plain if digests else plain

    def _digest(self, hidden: Hidden, *name: str) -> str:
        disclosure = hidden.written([hidden.salt, *name, self.packed(hidden.value)])
        if hidden.shown:
            self.disclosures[disclosure] = None
        return digest(disclosure, self.hash)


def credential(authority: Authority, holder: Holder, facts: Json, now: int, draws: Draws) -> Token:
    """It was issued after the holder's facts last changed, and at least a few hours ago."""
    issued = draws.between(holder.settled, now - DAY // 2)
    claims = {
        "vct": vct(authority.kind),
        "iat": issued,
        "nbf": issued,
        "exp": issued + draws.between(2, 5) * 365 * DAY,
        "cnf": {"jwk": holder.device.jwk},
        "_sd_alg": "sha-256",
    }
    return _issued(authority, FORMAT, claims | facts)


def sealed(token: Token) -> tuple[str, list[str]]:
    """A credential's JWT, and its shown disclosures, each before any that holds its digest."""
    packing = Packing(token.claims["_sd_alg"])
    return token.text(packing.packed(token.claims)), list(packing.disclosures)


class StatusList:
    """The credential's entry is at `index`. Of the others, about half are revoked."""

    def __init__(self, authority: Authority, now: int, draws: Draws) -> None:
        uri = f"{authority.url}/status/{random_bytes(draws, 2).hex()}"
        self.is_served, self.bits = True, 2
        self.index = draws.between(2, LIST_BYTES - 1)
        self.statuses = {self.index: 0}
        self.pointer: Json = {"idx": self.index, "uri": uri}
        self._noise = int.from_bytes(random_bytes(draws, LIST_BYTES // 4))
        times = {"iat": now - draws.between(DAY // 4, DAY // 2), "exp": now + DAY}
        self.token = _issued(authority, "statuslist+jwt", {"sub": uri} | times)

    def text(self) -> str:
        mask = (1 << self.bits) - 1
        lowest_bits = ((1 << 8 * LIST_BYTES) - 1) // mask
        entries = self._noise & lowest_bits
        for index, status in self.statuses.items():
            entries = entries & ~(mask << index * self.bits) | status << index * self.bits
        packed = base64url(stored(entries.to_bytes(LIST_BYTES, "little")))
        listed = {"status_list": {"bits": self.bits, "lst": packed}}
        return self.token.text(listed | self.token.claims)


def stored(data: bytes) -> bytes:
    """A zlib stream of one stored block (RFC 1951, 3.2.4), since compressors differ by build."""
    block = pack("<BHH", 1, len(data), len(data) ^ 0xFFFF) + data
    return b"\x78\x01" + block + pack(">I", zlib.adler32(data))
