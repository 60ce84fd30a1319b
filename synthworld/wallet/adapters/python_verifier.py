"""The reference library `sd-jwt` as a program of JSON lines. It imports nothing of SynthWorld."""

import json
import sys
from importlib.metadata import version
from typing import Any

from jwcrypto.common import JWException
from jwcrypto.jwk import JWK
from sd_jwt.verifier import SDJWTVerifier

LEFT_TO_CALLER = (
    "time.*,status.*,type.*,request.*,holder.*,"
    "issuer.authority,issuer.audience,binding.age,binding.validity"
)
"""It verifies SD-JWTs, not SD-JWT VCs, and takes no time."""


def payload(presentation: str, query: Any, case: Any, policy: Any) -> Any:
    def issuer_key(iss: object, header: Any = None) -> Any:
        """The first releases pass no header."""
        kid = (header or {}).get("kid")
        for issuer in policy["issuers"]:
            for key in issuer["keys"]:
                if issuer["issuer"] == iss and kid in (None, key["kid"]):
                    return JWK(**key)
        raise ValueError("the trust list has no such key")

    is_bound = query.get("require_cryptographic_holder_binding", True)
    binding = (case["client_id"], case["nonce"]) if is_bound else ()
    return SDJWTVerifier(presentation, issuer_key, *binding).get_verified_payload()


def verify(case: Any, policy: Any) -> dict[str, Any]:
    """The library refuses with ValueError or JWException. Anything else is a crash."""
    queries = {query["id"]: query for query in case["dcql_query"]["credentials"]}
    try:
        tokens = case["vp_token"].items()
        claims = {id: payload(token, queries[id], case, policy) for id, [token] in tokens}
    except (ValueError, JWException) as error:
        return {"decision": "deny", "reason": repr(error)[:200]}
    except Exception as error:
        return {"decision": None, "reason": f"It crashed: {error!r}"[:200]}
    return {"decision": "allow", "claims": json.dumps(claims)}


def main() -> None:
    if "--version" in sys.argv:
        print(version("sd-jwt"))
        return
    lines = map(json.loads, sys.stdin.buffer)
    policy = next(lines)["policy"]
    for line in lines:
        answer = verify(line["presentation"], policy)
        print(
            json.dumps({"id": line["id"], **answer, "left_to_caller": LEFT_TO_CALLER}), flush=True
        )


if __name__ == "__main__":
    main()
