"""Agent authority in Cedar, which cannot search: it is asked about each candidate in turn."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

from synthworld.agentic.adapters.facts import KEPT_GRANTS, Facts, Grant, Ledger, conditional_links
from synthworld.agentic.questions import QUESTIONS
from synthworld.agentic.records import Event, Snapshot
from synthworld.core.system import Options
from synthworld.engines.cedar import Cedar, Uid, entity, ref, uid
from synthworld.engines.policy import PolicyFile

_USE, _ACT = uid("Action", "use"), uid("Action", "act")
_ASKED = "now", "action", "scopes", "purpose", "presented", "path"


class CedarAuthorizer(Ledger):
    def __init__(self, snapshot: Snapshot, engine: Cedar) -> None:
        super().__init__(snapshot)
        self._engine, self.about = engine, engine.about
        self._parsed = lru_cache(KEPT_GRANTS)(lambda tree: engine.entities(list(_entities(tree))))

    def decide(self, event: Event, now: datetime) -> bool:
        """The first delegation that Cedar lets the runtime use goes with the real question."""
        context = self.facts(event, now)
        grants, agent, wanted = context.pop("delegations"), context.get("agent"), _for_use(context)
        runtime, resource = uid("Principal", context["runtime"]), context["resource"]["id"]
        used = self._first_usable(runtime, wanted, grants)
        held = list(_entities([used])) if used else []
        if used:
            context["delegation"] = ref("Delegation", used["id"])
        if agent:
            context["agent"] = ref("Agent", agent["id"])
        if proposal := context.get("proposal"):
            proposal["delegator_entity"] = ref("Principal", proposal["delegator"])
        entities = self._engine.entities([*held, *(_agent(agent) if agent else ())])
        allowed = all(
            self._engine.allows(runtime, _ACT, uid("Resource", resource), context | part, entities)
            for part in _parts(context, used)
        )
        if allowed and used:
            self.charge(event, now, used)
        return allowed

    def _first_usable(self, runtime: Uid, wanted: Facts, grants: list[Grant]) -> Grant | None:
        """Candidates with one root share their entities, so a long chain is parsed only once."""
        roots = [(grant["ancestors"] or [grant])[-1]["id"] for grant in grants]
        trees: dict[str, list[Grant]] = {}
        for root, grant in zip(roots, grants, strict=True):
            trees.setdefault(root, []).append(grant)
        may_use = self._engine.asking(runtime, _USE, wanted)
        for root, grant in zip(roots, grants, strict=True):
            if may_use(uid("Delegation", grant["id"]), self._parsed(tuple(trees[root]))):
                return grant
        return None


def _parts(context: Facts, grant: Facts | None) -> list[Facts]:
    """Cedar has no loop, so it is asked for each link with conditions and each proposed prefix."""
    links = [{"link": _attributes(link)} for link in conditional_links(grant)] if grant else []
    paths = [{"proposed_path": path} for path in context.get("proposal", {}).get("paths", ())]
    return links + paths or [{}]


def _attributes(link: Facts) -> Facts:
    return {name: value for name, value in link.items() if name != "ancestors"}


def _for_use(facts: Facts) -> Facts:
    """Cedar spends most of a request on parsing its context, so this one is small."""
    named = (name for name in ("agent", "originator", "resource") if name in facts)
    asked = {name: facts[name] for name in _ASKED if name in facts}
    return asked | {name: {"id": facts[name]["id"]} for name in named}


def _agent(agent: Facts) -> Iterator[Any]:
    above = [uid("Principal", id) for id in (agent["owner"], *agent["runtimes"])]
    yield entity("Agent", agent["id"], {k: agent[k] for k in ("id", "organisation", "last")}, above)
    for principal, owner in agent["owners"].items():
        yield entity("Principal", principal, {}, [uid("Principal", owner)])


def _entities(grants: Sequence[Facts]) -> Iterator[Any]:
    """A delegation's parents are the one it came from and, once revoked, Status::"revoked"."""
    links = {grant["id"]: (grant, grant["parent"]) for grant in grants}
    for grant in grants:
        for link, parent in zip_longest(grant["ancestors"], grant["ancestors"][1:]):
            if link["id"] in links:
                break
            links[link["id"]] = link, parent and parent["id"]
    for id, (link, parent_id) in links.items():
        above = [uid("Delegation", parent_id)] if parent_id else []
        above += [uid("Status", "revoked")] if link["revoked"] else []
        yield entity("Delegation", id, _attributes(link), above)


@QUESTIONS.adapter
def run(options: Options, snapshot: Snapshot) -> Iterator[CedarAuthorizer]:
    policy = PolicyFile.read(options.policy, Path(__file__).with_name("agentic.cedar"))
    yield CedarAuthorizer(snapshot, Cedar(policy))
