"""ES256 and EdDSA with test keys, such that one seed always gives the same signatures."""

from collections.abc import Mapping
from typing import Any, Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, utils
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from synthworld.worlds.tokens.encoding import base64url, from_base64url

Algorithm = Literal["ES256", "EdDSA"]

_P256 = ec.SECP256R1()
_RFC_6979 = ec.ECDSA(SHA256(), deterministic_signing=True)
_BYTES = 32
"""Of a seed, a coordinate, and each half of a signature."""


class SeededKey:
    """Whoever knows the 32 bytes of `seed` has the private key."""

    def __init__(self, seed: bytes, algorithm: Algorithm = "ES256") -> None:
        self.algorithm = algorithm
        self._key: ec.EllipticCurvePrivateKey | ed25519.Ed25519PrivateKey
        if algorithm == "EdDSA":
            self._key = ed25519.Ed25519PrivateKey.from_private_bytes(seed)
            point = self._key.public_key().public_bytes_raw()
            self.jwk = {"kty": "OKP", "crv": "Ed25519", "x": base64url(point)}
        else:
            below_the_order = (int.from_bytes(seed) >> 1) + 1
            self._key = ec.derive_private_key(below_the_order, _P256)
            numbers = self._key.public_key().public_numbers()
            x, y = (base64url(each.to_bytes(_BYTES)) for each in (numbers.x, numbers.y))
            self.jwk = {"kty": "EC", "crv": "P-256", "x": x, "y": y}

    def sign(self, content: bytes) -> bytes:
        if isinstance(self._key, ed25519.Ed25519PrivateKey):
            return self._key.sign(content)
        r, s = utils.decode_dss_signature(self._key.sign(content, _RFC_6979))
        return r.to_bytes(_BYTES) + s.to_bytes(_BYTES)

    def public_pem(self) -> bytes:
        return self._key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)


def as_der(signature: bytes) -> bytes:
    """An ES256 signature as OpenSSL writes it, which a JWS must not."""
    halves = signature[:_BYTES], signature[_BYTES:]
    return utils.encode_dss_signature(*map(int.from_bytes, halves))


def verifies(jwk: Mapping[str, Any], algorithm: str, content: bytes, signature: bytes) -> bool:
    """False too if the key is not one for this algorithm."""
    try:
        if (algorithm, jwk["crv"], len(signature)) == ("ES256", "P-256", 2 * _BYTES):
            point = b"\x04" + from_base64url(jwk["x"]) + from_base64url(jwk["y"])
            key = ec.EllipticCurvePublicKey.from_encoded_point(_P256, point)
            key.verify(as_der(signature), content, _RFC_6979)
            return True
        if (algorithm, jwk["crv"]) == ("EdDSA", "Ed25519"):
            edwards = ed25519.Ed25519PublicKey.from_public_bytes(from_base64url(jwk["x"]))
            edwards.verify(signature, content)
            return True
    except InvalidSignature:
        pass
    return False
