"""Issues and presents with `sd-jwt`, in that library's environment, for the benchmark suite.

Its input lists a person's number, the plain claims and the facts for each presentation. It prints
the CPU seconds for issuing and presenting, and those for verifying.
"""

import json
import sys
from time import process_time
from typing import Any

from jwcrypto.jwk import JWK
from sd_jwt.common import SDObj
from sd_jwt.holder import SDJWTHolder
from sd_jwt.issuer import SDJWTIssuer
from sd_jwt.verifier import SDJWTVerifier

NONCE, AUDIENCE = "n" * 64, "x509_san_dns:bank.example.net"


def concealed(facts: dict[str, Any]) -> dict[Any, Any]:
    """The same claims are hidden as in our plain credentials."""
    found: dict[Any, Any] = {}
    for name, value in facts.items():
        if isinstance(value, dict):
            found[name] = concealed(value)
        elif isinstance(value, list):
            found[name] = list(map(SDObj, value))
        else:
            found[SDObj(name)] = value
    return found


def main() -> None:
    jobs = json.load(sys.stdin)
    issuer = JWK.generate(kty="EC", crv="P-256")
    devices = {person: JWK.generate(kty="EC", crv="P-256") for person, _, _ in jobs}
    started, presentations = process_time(), []
    for person, plain, facts in jobs:
        issued = SDJWTIssuer(plain | concealed(facts), issuer, devices[person])
        holder = SDJWTHolder(issued.sd_jwt_issuance)
        shown = {"given_name": True, "birthdate": True, "age_equal_or_over": {"18": True}}
        holder.create_presentation(shown, NONCE, AUDIENCE, devices[person])
        presentations.append(holder.sd_jwt_presentation)
    presented = process_time()
    for each in presentations:
        SDJWTVerifier(each, lambda *_: issuer, AUDIENCE, NONCE).get_verified_payload()
    print(presented - started, process_time() - presented)


if __name__ == "__main__":
    main()
