"""Enterprise authorization in Casbin. Each mechanism, and the gates, is a question of its own."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from synthworld.authorization.questions import QUESTIONS
from synthworld.core.system import Options
from synthworld.engines.casbin import Casbin, sortable
from synthworld.engines.policy import PolicyFile
from synthworld.worlds.organisation import records as r
from synthworld.worlds.organisation.engine.abac import READS, listed_values
from synthworld.worlds.organisation.engine.rebac import Relations
from synthworld.worlds.organisation.terms import CLASSIFICATIONS, MECHANISMS
from synthworld.worlds.organisation.world import World

_RANKED = "resource_classification", "subject_clearance"
_ALWAYS = r.Window()


class CasbinAuthorizer:
    def __init__(self, world: World, engine: Casbin) -> None:
        self._world, self._index, self._relations = world, world.actual, Relations(world)
        self._engine, self.about = engine, engine.about
        index = world.actual
        graphs = index.groups, index.parents, index.group_roles, index.own_roles, index.juniors
        engine.link({"g": lambda node: [end for graph in graphs for end in graph.get(node, ())]})

    def decide(self, cell: r.Cell) -> bool:
        lists: dict[str, tuple[str, ...]] = {}
        sections = {
            "gates": ("", []),
            "rbac": ("2", self._grants(cell)),
            "abac": ("3", self._conditions(cell, lists)),
            "rebac": ("4", self._paths(cell)),
        }
        request = self._request(cell) | {"lists": lists}
        if "rbac" in MECHANISMS[cell.profile] and (
            denied := self._index.denying.get(cell.permission_id)
        ):
            holds = (["role", role, role, *_span(_ALWAYS)] for role in denied)
            if self._engine.allows(holds, request, section="2"):
                return False
        asked = (sections[name] for name in ("gates", *MECHANISMS[cell.profile]))
        return all(self._engine.allows(rows, request, section=section) for section, rows in asked)

    def _request(self, cell: r.Cell) -> dict[str, Any]:
        facts = {name: value or "" for name, value in asdict(cell.facts).items()}
        ranks: dict[str, str] = {name: str(rank) for rank, name in enumerate(CLASSIFICATIONS)}
        seen = self._index.observations.get(cell.subject_id)
        start, end = _span(seen or _ALWAYS)
        return {
            "tick": sortable(cell.tick),
            "subject": cell.subject_id,
            "inactive": ((seen and seen.observed_principal_id) or cell.subject_id)
            in self._index.inactive,
            "is_account": cell.subject_id in self._world.accounts,
            "owner": self._world.owners.get(cell.subject_id, ""),
            "observed": (seen and seen.observed_principal_id) or "",
            "state": seen.administrative_state if seen else "",
            "start": start,
            "end": end,
            "facts": facts | {name: ranks.get(facts[name], "") for name in _RANKED},
        }

    def _grants(self, cell: r.Cell) -> Iterator[list[str]]:
        session = self._world.session.get(cell.session_state_id or "")
        for role in self._index.granting.get(cell.permission_id, ()):
            for via in session.activated_role_ids if session else [role]:
                yield ["role", role, via, *_span(_ALWAYS)]
        for row in self._index.entitlements.get((cell.subject_id, cell.permission_id), ()):
            yield ["entitlement", "", "", *_span(row)]

    def _conditions(self, cell: r.Cell, lists: dict[str, tuple[str, ...]]) -> Iterator[list[str]]:
        yield ["allow", "1 == 0", *_span(_ALWAYS)]  # Casbin refuses `eval` without a row
        for rule in filter(None, map(self._index.abac_rules.get, cell.rule_ids)):
            tests = [_test(predicate, lists) for predicate in rule.predicates]
            joined = (" && " if rule.operator == "all" else " || ").join(tests)
            yield [rule.effect, joined, *_span(rule)]

    def _paths(self, cell: r.Cell) -> Iterator[list[str]]:
        for rule in filter(None, map(self._index.rebac_rules.get, cell.rule_ids)):
            for path in self._relations.rule_paths(rule, cell):
                ends = [[*_span(row), row.snapshot_id] for row in (path[0], path[-1])]
                yield [rule.effect, *_span(rule), *ends[0], *ends[1]]


def _span(window: r.Window) -> tuple[str, str]:
    until = window.valid_until_tick
    return sortable(window.valid_from_tick), "never" if until is None else sortable(until)


def _test(predicate: r.Predicate, lists: dict[str, tuple[str, ...]]) -> str:
    """A predicate as an expression. Its values go with the request, so that they stay text."""
    names = READS[predicate.kind]
    first, last = f"r.it.facts.{names[0]}", f"r.it.facts.{names[-1]}"
    if len(names) == 2:
        return f'({first} != "" && {first} {"<=" if names == _RANKED else "=="} {last})'
    name = f"list{len(lists)}"
    lists[name] = listed_values(predicate)
    return f"({first} in r.it.lists.{name})"


@QUESTIONS.adapter
def run(options: Options, world: World) -> Iterator[CasbinAuthorizer]:
    policy = PolicyFile.read(options.policy, Path(__file__).with_name("authorization.conf"))
    yield CasbinAuthorizer(world, Casbin(policy, sections=("", "2", "3", "4")))
