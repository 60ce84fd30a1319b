"""Reading an SD-JWT, and putting its disclosures in place (RFC 9901, section 7.1).

A broken rule is noted and the work goes on where it can, so that a case shows all that it breaks.
"""

import hashlib
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from synthworld.wallet.records import Json
from synthworld.worlds.tokens.encoding import base64url, from_base64url

Path = tuple[str | int, ...]

_BASE64URL = re.compile(r"[\w-]+", re.ASCII)
_JWT = re.compile(r"([\w-]+)\.([\w-]+)\.([\w-]*)", re.ASCII)
_OBJECT = msgspec.json.Decoder(Json)
_WITHHELD = object()


class Malformed(Exception):
    """Nothing more can be read. The argument is the broken rule."""


class Jwt(NamedTuple):
    header: Json
    claims: Json
    content: bytes
    signature: bytes

    @classmethod
    def read(cls, text: str) -> "Jwt":
        if not (parts := _JWT.fullmatch(text)):
            raise Malformed("format.compact")
        try:
            header, claims, signature = map(from_base64url, parts.groups())
            content = text[: parts.end(2)].encode()
            return cls(_OBJECT.decode(header), _OBJECT.decode(claims), content, signature)
        except ValueError:
            raise Malformed("format.compact") from None


def split(presentation: str) -> tuple[str, list[str], str]:
    """The issuer's JWT, the disclosures, and the key binding JWT or nothing."""
    jwt, *rest = presentation.split("~")
    if not rest or not all(rest[:-1]) or rest[-1].count(".") != (2 if rest[-1] else 0):
        raise Malformed("format.compact")
    return jwt, rest[:-1], rest[-1]


def joined(jwt: str, disclosures: Sequence[str]) -> str:
    return "~".join([jwt, *disclosures, ""])


def digest(text: str, name: object = "sha-256") -> str:
    """`name` is as in IANA's registry, where "sha-256-32" keeps 32 bits. Any other is SHA-256."""
    data = text.encode()
    match name:
        case "sha-1" | "sha-384" | "sha-512" | "md5":
            return base64url(hashlib.new(name.replace("-", ""), data).digest())
        case "sha-256-32":
            return base64url(hashlib.sha256(data).digest()[:4])
    return base64url(hashlib.sha256(data).digest())


class Processing:
    """`claims` is the processed payload, and `places` has the path of each disclosure in it."""

    def __init__(self, payload: Json, disclosures: Sequence[str]) -> None:
        self.broken: list[str] = []
        self.places: dict[str, Path] = {}
        self.hash = payload.get("_sd_alg", "sha-256")
        self.by_digest = {self.digest(each): each for each in disclosures}
        self.seen: set[str] = set()
        self.claims = self.object(payload, ())
        self.claims.pop("_sd_alg", None)
        self.require("disclosure.once", len(self.by_digest) == len(disclosures))
        self.require("disclosure.referenced", self.seen.issuperset(self.by_digest))

    def require(self, rule: str, holds: object) -> bool:
        if not holds:
            self.broken.append(rule)
        return bool(holds)

    def digest(self, disclosure: str) -> str:
        return digest(disclosure, self.hash)

    def value(self, value: Any, path: Path) -> Any:
        if isinstance(value, dict):
            return self.object(value, path)
        return self.array(value, path) if isinstance(value, list) else value

    def object(self, given: Json, path: Path) -> Json:
        found = {k: self.value(v, (*path, k)) for k, v in given.items() if k != "_sd"}
        digests = given.get("_sd", [])
        is_list = isinstance(digests, list) and all(isinstance(each, str) for each in digests)
        for each in digests if self.require("digest.list", is_list) else ():
            if parts := self.opened(each, 3):
                name = str(parts[1])
                self.require("disclosure.reserved", name not in ("_sd", "..."))
                self.require("disclosure.collision", self.is_new(name, found, given))
                self.places[self.by_digest[each]] = (*path, name)
                found[name] = self.value(parts[2], (*path, name))
        self.require("digest.top-level", not path or "_sd_alg" not in found)
        return found

    def is_new(self, name: str, found: Json, plain: Json) -> bool:
        return name not in found

    def array(self, given: list[Any], path: Path) -> list[Any]:
        found: list[Any] = []
        for element in given:
            if (value := self.element(element, (*path, len(found)))) is not _WITHHELD:
                found.append(value)
        return found

    def element(self, given: Any, path: Path) -> Any:
        if not (isinstance(given, dict) and "..." in given):
            return self.value(given, path)
        if not self.require("digest.placeholder", len(given) == 1 and type(given["..."]) is str):
            return given
        if not (parts := self.opened(given["..."], 2)):
            return _WITHHELD
        self.places[self.by_digest[given["..."]]] = path
        return self.value(parts[1], path)

    def opened(self, digest: str, length: int) -> list[Any] | None:
        """The parts of this digest's disclosure, if one was sent and has the right shape."""
        if not self.require("digest.unique", digest not in self.seen):
            return None
        self.seen.add(digest)
        if (disclosure := self.by_digest.get(digest)) is None:
            return None
        self.require("disclosure.base64url", _BASE64URL.fullmatch(disclosure))
        try:
            parts = self.parsed(from_base64url(disclosure))
        except ValueError:
            self.broken.append("disclosure.json")
            return None
        if not self.require("disclosure.shape", isinstance(parts, list) and len(parts) == length):
            return None
        self.require("disclosure.strings", all(isinstance(each, str) for each in parts[:-1]))
        return list(parts)

    def parsed(self, data: bytes) -> Any:
        return msgspec.json.decode(data)
