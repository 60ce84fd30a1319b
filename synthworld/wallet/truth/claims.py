"""Finding claims by a DCQL path (OpenID4VP 1.0, section 7.1), and comparing them."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from synthworld.wallet.records import Json
from synthworld.wallet.truth.processing import Path

FORMAT = "dc+sd-jwt"
NEVER_DISCLOSED = frozenset({"iss", "nbf", "exp", "cnf", "vct", "aka_vcts", "status"})
_ABOUT_THE_TOKEN = NEVER_DISCLOSED | {"iat", "aud"}
_SORTED = msgspec.json.Encoder(order="sorted")


def selected(claims: Json, pointer: Sequence[str | int | None]) -> dict[Path, Any]:
    """Nothing, where the specification has an error."""
    found: dict[Path, Any] = {(): claims}
    for step in pointer:
        if not all(isinstance(v, dict if isinstance(step, str) else list) for v in found.values()):
            return {}
        found = {
            (*path, key): inner
            for path, value in found.items()
            for key, inner in (value.items() if isinstance(value, dict) else enumerate(value))
            if step is None or key == step
        }
    return found


def is_among(value: object, values: Sequence[object]) -> bool:
    """True is not 1 here."""
    return any(type(value) is type(each) and value == each for each in values)


def types_of(claims: Json) -> list[Any]:
    return [claims.get("vct"), *claims.get("aka_vcts", ())]


def needs_binding(query: Json) -> bool:
    return bool(query.get("require_cryptographic_holder_binding", True))


def as_text(by_query: Mapping[str, Json]) -> str:
    """The form in which claims are stored and compared: without those about the token itself."""
    return _SORTED.encode(
        {
            id: {name: value for name, value in claims.items() if name not in _ABOUT_THE_TOKEN}
            for id, claims in by_query.items()
        }
    ).decode()
