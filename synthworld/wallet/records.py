"""The rows of a wallet package."""

from typing import Annotated, Any, Literal

from synthworld.core.records import Record, doc
from synthworld.core.tables import Table

Json = dict[str, Any]
Now = Annotated[int, doc("The time at which to judge it, in seconds since 1970.")]


class Issuer(Record, frozen=True, kw_only=True):
    issuer: Annotated[str, doc("The `iss` of its credentials.")]
    vct_values: Annotated[tuple[str, ...], doc("The types that it is trusted for.")]
    keys: Annotated[tuple[dict[str, str], ...], doc("Public JWKs of test keys. Never trust them.")]


class Policy(Record, frozen=True, kw_only=True):
    issuers: Annotated[tuple[Issuer, ...], doc("The trust list.")]
    algorithms: Annotated[tuple[str, ...], doc("Allowed for any signature.")] = ("ES256", "EdDSA")
    hashes: Annotated[tuple[str, ...], doc("Allowed as `_sd_alg`.")] = (
        "sha-256",
        "sha-384",
        "sha-512",
    )
    max_binding_age: Annotated[int, doc("Of a key binding JWT, in seconds.")] = 300


class Presentation(Record, frozen=True, kw_only=True):
    id: str
    now: Now
    client_id: Annotated[str, doc("The verifier, which a key binding JWT must have as `aud`.")]
    nonce: Annotated[str, doc("Of the verifier's request.")]
    dcql_query: Annotated[Json, doc("What the verifier asked for.")]
    vp_token: Annotated[dict[str, list[str]], doc("One SD-JWT for each credential query's id.")]
    status_lists: Annotated[dict[str, str], doc("The token at each address. Any other is down.")]


class Request(Record, frozen=True, kw_only=True):
    id: str
    now: Now
    dcql_query: Annotated[Json, doc("What a verifier asks for.")]
    credentials: Annotated[tuple[str, ...], doc("The wallet's SD-JWTs, with every disclosure.")]


class Answer(Record, frozen=True, kw_only=True):
    id: str
    twin: Annotated[str | None, doc("The case that differs from this one in one fact.")]
    expected: Annotated[Literal["allow", "deny"], doc("To accept or answer it, or to refuse.")]
    rule: Annotated[str, doc("The rule that the twins test.")]
    variation: Annotated[str, doc("What is particular about the case.")]
    broken: Annotated[tuple[str, ...], doc("Every check that a presentation fails.")]
    claims: Annotated[str, doc("JSON text: the claims that are disclosed, by query id.")]


POLICY = Table("policy", "public", Policy, description="What the verifier trusts and allows.")
PRESENTATIONS = Table(
    "presentations", "public", Presentation, description="One response for a verifier to judge."
)
REQUESTS = Table("requests", "public", Request, description="One request, and the wallet it asks.")
VERDICTS = Table("verdicts", "evaluator", Answer, description="The truth about one presentation.")
SELECTIONS = Table("selections", "evaluator", Answer, description="The truth about one request.")
TABLES = POLICY, PRESENTATIONS, REQUESTS, VERDICTS, SELECTIONS
