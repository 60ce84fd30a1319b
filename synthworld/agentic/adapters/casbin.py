"""Agent authority in Casbin. A matcher cannot range over a list, so each scope is a question."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache, lru_cache
from itertools import zip_longest
from pathlib import Path

from synthworld.agentic.adapters.facts import KEPT_GRANTS, Facts, Grant, Ledger, lineage, ownership
from synthworld.agentic.questions import QUESTIONS
from synthworld.agentic.records import Event, Snapshot
from synthworld.core.system import Options
from synthworld.engines.casbin import Casbin, Roles, sortable
from synthworld.engines.policy import PolicyFile

_COLUMNS = "id", "grantee", "originator", "delegator", "policy", "purpose"
_LISTS = {"g2": "resources", "g3": "actions", "g4": "scopes"}
_OPTIONAL = (
    "agent",
    "originator",
    "credential",
    "proposal",
    "presented",
    "amount",
    "path",
    "approval",
)
_ENDS = "valid_from", "expires_at"


class CasbinAuthorizer(Ledger):
    def __init__(self, snapshot: Snapshot, engine: Casbin) -> None:
        super().__init__(snapshot)
        self._engine, self.about = engine, engine.about
        self._row = lru_cache(KEPT_GRANTS)(_row)

    def decide(self, event: Event, now: datetime) -> bool:
        return self.decided(event, now, self._allows)

    def _allows(self, facts: Facts) -> bool:
        facts = dict(facts)
        grants = facts.pop("delegations")
        rows = list(map(self._row, grants))
        self._engine.link(_links(grants, facts.get("agent")))
        facts["has"] = {name: name in facts for name in _OPTIONAL}
        facts["now"] = sortable(facts["now"])
        for name in "credential", "proposal", "approval":
            if record := facts.get(name):
                facts[name] = record | {
                    end: sortable(record[end]) for end in _ENDS if end in record
                }
        return all(self._engine.allows(rows, facts, scope) for scope in facts["scopes"])


def _row(grant: Grant) -> list[str]:
    window = sortable(grant["valid_from"]), sortable(grant["expires_at"])
    return [*(grant[name] for name in _COLUMNS), *window, str(grant["may_delegate"]).lower()]


def _links(grants: list[Grant], agent: Facts | None) -> dict[str, Roles]:
    by_id = {grant["id"]: grant for grant in grants}
    above = cache(lambda: _above(grants))

    def listed(field: str) -> Roles:
        return lambda id: by_id[id][field] if id in by_id else None

    return {
        "g": lambda id: above().get(id),
        **{name: listed(field) for name, field in _LISTS.items()},
        "g5": lambda id: ownership(agent).get(id) if agent else None,
    }


def _above(grants: list[Grant]) -> dict[str, list[str]]:
    """A delegation has its parent and, once revoked, "revoked"."""
    above: dict[str, list[str]] = {}
    for grant in grants:
        for link, parent in zip_longest(lineage(grant), grant["ancestors"]):
            if link["id"] in above:
                break
            roles = above[link["id"]] = [parent["id"]] if parent else []
            if link["revoked"]:
                roles.append("revoked")
    return above


@QUESTIONS.adapter
def run(options: Options, snapshot: Snapshot) -> Iterator[CasbinAuthorizer]:
    policy = PolicyFile.read(options.policy, Path(__file__).with_name("agentic.conf"))
    yield CasbinAuthorizer(snapshot, Casbin(policy))
