"""Compact JSON Web Signatures (RFC 7515), with the forgeries that a verifier must refuse.

A token is put together from its parts, since a JOSE library rightly refuses to write most of the
bad ones. The signature itself is that of a `SeededKey`, or joserfc's with a key of its own.
"""

import hmac
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from synthworld.worlds.tokens.curves import SeededKey
from synthworld.worlds.tokens.encoding import base64url

if TYPE_CHECKING:
    from joserfc.jwk import ECKey, RSAKey


class Jws(NamedTuple):
    """`str` gives the compact form. Replace the signature to forge one."""

    content: str
    """The encoded header and claims, which the signature covers."""
    signature: bytes

    def __str__(self) -> str:
        return f"{self.content}.{base64url(self.signature)}"

    def with_a_bit_flipped(self) -> "Jws":
        signature = bytearray(self.signature)
        signature[len(signature) // 2] ^= 1
        return self._replace(signature=bytes(signature))


def encoded(part: object) -> str:
    return base64url(msgspec.json.encode(part))


def signed(
    header: Mapping[str, Any],
    claims: Mapping[str, Any],
    key: "SeededKey | RSAKey | ECKey",
    encode: Callable[[object], str] = encoded,
) -> Jws:
    """Signs as the header's `alg` says, except that a seeded key knows only its own algorithm.

    "none" gives no signature. HS256 takes the public key's PEM text as its secret, which a verifier
    accepts if it lets the token choose the algorithm.
    """
    content, name = f"{encode(header)}.{encode(claims)}", header["alg"]
    if name.lower() == "none":
        return Jws(content, b"")
    if name == "HS256":
        secret = key.public_pem() if isinstance(key, SeededKey) else key.as_pem(private=False)
        return Jws(content, hmac.digest(secret, content.encode(), "sha256"))
    if isinstance(key, SeededKey):
        return Jws(content, key.sign(content.encode()))
    from joserfc.jws import JWSRegistry

    return Jws(content, JWSRegistry(algorithms=[name]).get_alg(name).sign(content.encode(), key))


def fresh_rsa_key(id: str) -> "RSAKey":
    """A key for RS256 that exists only in this process."""
    from joserfc.jwk import RSAKey

    return RSAKey.generate_key(2048, {"kid": id, "use": "sig", "alg": "RS256"})


def public_jwk(key: "RSAKey | ECKey") -> dict[str, Any]:
    return dict(key.as_dict(private=False))
