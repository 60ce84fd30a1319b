"""A small OAuth issuer for one run. Its keys are never stored, so its tokens die with it."""

import re
import secrets
from collections.abc import Sequence
from time import time
from typing import Any

from joserfc.jwk import RSAKey
from msgspec.structs import replace

from synthworld.core.canonical import canonical
from synthworld.tool_access.placeholders import FOREIGN_PATH
from synthworld.tool_access.records import TIME_CLAIMS, Deployment, KeyName, Token
from synthworld.worlds.tokens import jws

PATH = "/synthworld-issuer"
CLIENT_ID, CLIENT_SECRET = "synthworld", "not-a-secret"
"""For introspection. They are fixed, so that a running server's settings last."""

_OPAQUE = "synthworld-test-token-"
_SECRET_PART = re.compile(rf"{_OPAQUE}[0-9a-f]+|[\w-]{{300,}}")
"""An opaque token, or what may be a signature."""
_TOKEN = re.compile(rf"eyJ[\w.-]{{20,}}|{_SECRET_PART.pattern}")


def without_tokens(text: str) -> str:
    return _TOKEN.sub("[token]", text)


def metadata(issuer: str) -> dict[str, Any]:
    """RFC 8414's document. Nobody can sign in, so the first two endpoints only fill its form."""
    return {
        "issuer": issuer,
        "authorization_endpoint": f"{issuer}/authorize",
        "token_endpoint": f"{issuer}/token",
        "jwks_uri": f"{issuer}/jwks.json",
        "introspection_endpoint": f"{issuer}/introspect",
        "response_types_supported": ["code"],
        "code_challenge_methods_supported": ["S256"],
        "subject_types_supported": ["public"],
        "id_token_signing_alg_values_supported": ["RS256"],
    }


class Issuer:
    """`base` is the address under which the server reaches us."""

    def __init__(self, base: str, deployment: Deployment) -> None:
        self.url, self.foreign_url = base + PATH, base + FOREIGN_PATH
        self.was_asked = False
        """Whether anything has fetched our keys or introspected a token."""
        self._published = deployment.keys
        self._rotated = deployment.keys_after_rotation
        self._run = secrets.token_hex(4)  # new key ids make a server that has old keys ask again
        self._keys: dict[KeyName, RSAKey] = {}
        for name in (*self._published, "stranger"):
            self._key(name)
        self._opaque: dict[bytes, str] = {}
        self._issued: dict[str, Token] = {}
        self._revoked: set[str] = set()
        self._secret_parts: set[str] = set()

    def rotate(self) -> None:
        for name in self._rotated:
            self._key(name)
        self._published = self._rotated

    def key_set(self) -> dict[str, Any]:
        self.was_asked = True
        return self._key_set(self._published)

    def foreign_key_set(self) -> dict[str, Any]:
        return self._key_set(["stranger"])

    def introspect(self, text: str) -> dict[str, Any]:
        """RFC 7662. The audience and the scopes are left for the server to judge."""
        self.was_asked = True
        token = self._issued.get(text)
        if token is None or text in self._revoked or token.signed_by not in self._published:
            return {"active": False}
        claims, now = token.claims, time()
        if claims.get("iss") == self.url and claims.get("nbf", now) <= now <= claims.get(
            "exp", now
        ):
            return {"active": True, "token_type": "Bearer", **claims}
        return {"active": False}

    def has_token_in(self, text: str) -> bool:
        return not self._secret_parts.isdisjoint(_SECRET_PART.findall(text))

    def dated(self, token: Token, now: int) -> Token:
        times = {name: now + token.claims[name] for name in TIME_CLAIMS if name in token.claims}
        return replace(token, claims=token.claims | times)

    def mint(self, token: Token, plain: Token | None) -> str:
        """The text of a dated token. `plain` is the one from which a signature may be copied."""
        is_genuine = token.form != "made_up"
        if token.form in ("opaque", "made_up"):
            identity = canonical(replace(token, revoked=False))
            text = self._opaque.setdefault(identity, _OPAQUE + secrets.token_hex(16))
        else:
            signed = self._signed(token, plain)
            text = signed.content if token.form == "two_parts" else str(signed)
            how = token.form, token.header["alg"], token.signature, token.signed_by
            is_genuine = how == ("jwt", "RS256", "whole", token.header["kid"])
        self._secret_parts.add(text.rpartition(".")[2])
        if is_genuine:
            self._issued[text] = token
        if token.revoked:
            self._revoked.add(text)
        return text

    def _signed(self, token: Token, plain: Token | None) -> jws.Jws:
        key = self._key(token.signed_by)
        header = token.header | {"kid": self._key(token.header["kid"]).kid}
        if "jwk" in header:
            header["jwk"] = jws.public_jwk(key)
        signed = jws.signed(header, token.claims, key)
        if token.signature == "flipped":
            return signed.with_a_bit_flipped()
        if token.signature == "empty":
            return signed._replace(signature=b"")
        if token.signature == "copied" and plain:
            return signed._replace(signature=self._signed(plain, None).signature)
        return signed

    def _key(self, name: KeyName) -> RSAKey:
        if name not in self._keys:
            self._keys[name] = jws.fresh_rsa_key(f"synthworld-test-{name}-{self._run}")
        return self._keys[name]

    def _key_set(self, names: Sequence[KeyName]) -> dict[str, Any]:
        return {"keys": [jws.public_jwk(self._keys[name]) for name in names]}
