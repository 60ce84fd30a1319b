"""Tool access in Explorer: each plain request, with its tool and its variations."""

from collections.abc import Collection, Iterator

from msgspec import structs

from synthworld.core.package import Package, Tree
from synthworld.core.report import Failure
from synthworld.core.text import short
from synthworld.explorer.family_view import DECIDES, Note
from synthworld.explorer.graph import Graph, Key, Kind
from synthworld.explorer.items import Item, ItemView, Link, Names, Truth
from synthworld.tool_access.placeholders import requests_as_seen
from synthworld.tool_access.records import ANSWERS, CHOSEN_RULES, REQUESTS, TOOLS, Request
from synthworld.tool_access.task.wording import token_text

_OPENING_REQUESTS = 6


def _facts(request: Request) -> dict[str, object]:
    facts: dict[str, object] = {"sent_as": request.sent_as, "Mcp-Name": request.names_other_tool}
    if not (token := request.token):
        return facts
    return facts | structs.asdict(token) | token.header | token.claims


def _difference(plain: Request, varied: Request) -> str:
    if varied.token is None:
        return "no token"
    old, new = _facts(plain), _facts(varied)
    names = [name for name in old | new if old.get(name) != new.get(name)]
    names = [name for name in names if name not in ("header", "claims")]
    return f"differs in {', '.join(names)}" if names else "the same again"


class ToolAccessView(ItemView):
    kinds = (
        Kind("tool", "Tool", "Tools", 0),
        Kind("request", "Plain request", "Plain requests", 1),
        Kind("variation", "Variation", "Variations", 2),
    )

    def caption(self, public: Tree) -> str:
        return "A plain request calls a tool, and each of its variations changes one fact."

    def items(self, public: Tree) -> Iterator[Item]:
        for tool in TOOLS.rows(public):
            yield Item(("tool", tool.name), tool.name, {"summary": " ".join(tool.scopes)})
        plain = None
        for stored, request in zip(REQUESTS.rows(public), requests_as_seen(public), strict=True):
            label = f"Request {short(request.id)}"
            facts: dict[str, object] = {
                "summary": f"{request.method}, {request.protocol}",
                "content": token_text(request.token),
            }
            if token := request.token:
                facts |= {"sent_as": request.sent_as, "form": token.form, "revoked": token.revoked}
                facts |= {"signed_by": token.signed_by, "signature": token.signature}
            if request.session_token:
                facts["session_opened_by"] = token_text(request.session_token)
            if stored.follows and plain:
                facts["summary"] = _difference(plain, request)
                yield Item(
                    ("variation", request.id), label, facts, parent=("request", stored.follows)
                )
            else:
                plain = request
                links = [Link("calls", ("tool", request.tool))]
                yield Item(("request", request.id), label, facts, links)

    def overview(self, graph: Graph) -> list[Key]:
        first = [key for key in graph.nodes if key[0] == "request"][:_OPENING_REQUESTS]
        varied = [key for key, node in graph.nodes.items() if node.parent in first]
        return [*(key for key in graph.nodes if key[0] == "tool"), *first, *varied]

    def truth(self, package: Package, ids: Collection[str]) -> Iterator[Truth]:
        rules = {rule.name: rule for rule in CHOSEN_RULES.rows(package)}
        for answer in ANSWERS.rows(package):
            rule = rules[answer.rule]
            facts = {"because": answer.variation, "rule": rule.name, "clause": rule.clause}
            yield Truth(answer.id, "Verdict", answer.expected, facts)

    def note(self, failure: Failure, names: Names) -> Note:
        variation, *lines = (line.strip() for line in failure.why.split("\n"))
        why = f"{DECIDES}Here {variation}.", *lines
        return super().note(failure, names)._replace(remark="", why=why)
