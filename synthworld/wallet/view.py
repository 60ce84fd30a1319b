"""Wallet in Explorer: each case with its decoded tokens, linked to the types that it asks for."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from synthworld.core.canonical import indented
from synthworld.core.package import Package, Tree
from synthworld.core.report import Failure
from synthworld.core.text import short
from synthworld.explorer.family_view import Note
from synthworld.explorer.graph import Graph, Key, Kind
from synthworld.explorer.items import Item, ItemView, Link, Names, Truth
from synthworld.wallet.records import PRESENTATIONS, REQUESTS, Json
from synthworld.wallet.truth.check import SIDES, policy_of
from synthworld.wallet.truth.holder import Held
from synthworld.wallet.truth.processing import Jwt, Malformed
from synthworld.wallet.truth.rules import RULES, rule_text
from synthworld.worlds.tokens.encoding import from_base64url

_OPENING_CASES = 8


def _decoded(part: str) -> str:
    """A JWT's header and claims, or a disclosure, however malformed it is."""
    with suppress(Malformed):
        return indented(Jwt.read(part)[:2]).decode().strip()
    with suppress(ValueError):
        return from_base64url(part).decode()
    return part


def _path(steps: list[str | int | None]) -> str:
    """In DCQL, a null stands for every element of an array."""
    return ".".join("*" if step is None else str(step) for step in steps)


def _asked(query: Json) -> str:
    def one(credential: Json) -> str:
        paths = (_path(each["path"]) for each in credential.get("claims", ()))
        return f"{credential['id']}: {', '.join(paths) or 'no claim'}"

    return "; ".join(map(one, query["credentials"]))


class WalletView(ItemView):
    kinds = (
        Kind("presentation", "Presentation", "Presentations", 0),
        Kind("issuer", "Issuer", "Issuers", 1),
        Kind("request", "Request to a wallet", "Requests to wallets", 2),
    )

    def caption(self, public: Tree) -> str:
        return "Each case points to the issuers that are trusted for the types that it asks for."

    def items(self, public: Tree) -> Iterator[Item]:
        issuers = policy_of(public).issuers

        def links(query: Json) -> list[Link]:
            types = {t for each in query["credentials"] for t in each["meta"].get("vct_values", ())}
            trusted = (each.issuer for each in issuers if types.intersection(each.vct_values))
            return [Link("asks_for", ("issuer", url)) for url in trusted]

        for issuer in issuers:
            facts = {"summary": issuer.vct_values[0], "keys": [key["kid"] for key in issuer.keys]}
            yield Item(("issuer", issuer.issuer), issuer.issuer.removeprefix("https://"), facts)
        for case in PRESENTATIONS.rows(public):
            parts = (part for [token] in case.vp_token.values() for part in token.split("~"))
            content = "\n".join(map(_decoded, [*parts, *case.status_lists.values()]))
            about = {"summary": _asked(case.dcql_query), "now": case.now, "content": content}
            about |= {"client_id": case.client_id, "nonce": case.nonce}
            label = f"Presentation {short(case.id)}"
            yield Item(("presentation", case.id), label, about, links(case.dcql_query))
        for request in REQUESTS.rows(public):
            held = [Held.read(each).claims for each in request.credentials]
            content = indented({"dcql_query": request.dcql_query, "wallet": held}).decode()
            about = {"summary": _asked(request.dcql_query), "now": request.now, "content": content}
            label = f"Request {short(request.id)}"
            yield Item(("request", request.id), label, about, links(request.dcql_query))

    def overview(self, graph: Graph) -> list[Key]:
        of_kind = ([key for key in graph.nodes if key[0] == kind.name] for kind in self.kinds)
        return [key for keys in of_kind for key in keys[:_OPENING_CASES]]

    def truth(self, package: Package, ids: Collection[str]) -> Iterator[Truth]:
        for answer in (each for _, table in SIDES for each in table.rows(package)):
            facts = {"because": answer.variation, "rule": answer.rule, "twin": answer.twin}
            facts |= {"clause": RULES[answer.rule].clause, "claims": answer.claims}
            yield Truth(answer.id, "Verdict", answer.expected, facts)

    def note(self, failure: Failure, names: Names) -> Note:
        why = (rule_text(failure.rule),) if failure.rule else ()
        return super().note(failure, names)._replace(remark=failure.why, why=why)
