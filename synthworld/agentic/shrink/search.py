"""Choosing what stays: what the case is about, then what its truth, its rule and a system need."""

from collections.abc import Callable, Iterable, Iterator, Set

from synthworld.agentic import records as r
from synthworld.agentic.faults import faults_of, staleness
from synthworld.agentic.faults.authorizer import Faults
from synthworld.agentic.faults.panel import DecisionKey
from synthworld.agentic.faults.running import wrong_decisions
from synthworld.agentic.shrink.parts import Parts
from synthworld.agentic.shrink.reduction import reduced
from synthworld.agentic.truth.decision import Authorizer
from synthworld.agentic.world import Benchmark, World
from synthworld.core.rules import AND

NEAR_MISSES = 3
"""How many of the agent's grants that cover the request, or all but one part of it, stay."""
CHANGES_EACH = 4
"""How many changes to one credential, grant, agent, person or policy stay without being needed."""
NEIGHBOURS = 64
"""How many related events are searched for what makes the case catch a catalogued fault."""
_CIRCLES = 0, 8, NEIGHBOURS, 512

Test = Callable[[Benchmark], bool]


class Search:
    """Each step only adds to what is `kept`."""

    def __init__(self, parts: Parts, action_id: str) -> None:
        self._parts, self._id, self._at = parts, action_id, parts.actions[action_id]
        self._who, _, self._case = parts.excerpt.rows[action_id]
        twin = [parts.actions[id] for id in (self._case.twin_id,) if id in parts.actions]
        subjects = parts.references.closed([self._at, *twin])
        self._related = [*twin, *parts.references.related(subjects, self._at)]
        self._kept = self._with_changes({self._at, *parts.audits, *self._near_misses()})

    def smallest(self, fails: Test | None) -> Benchmark | None:
        """None if the excerpt lacks something that the truth, or the failure, needs."""
        if not self._add(self._circles(), lambda benchmark: True):
            return None
        self._keep_catching()
        if fails and not self._add(self._circles(), fails):
            return None
        return self._parts.benchmark(self._kept)

    def _near_misses(self) -> set[int]:
        """The agent's closest grants, and the chain on which the twin rests."""
        parts, attempt = self._parts, self._parts.items[self._at].attempt
        rules = Authorizer(parts.excerpt.state)
        clauses = rules.lists_resource, rules.lists_action, rules.holds_scopes, rules.has_purpose

        def misses(grant: r.Delegation) -> int:
            return sum(not clause(grant, attempt) for clause in clauses)

        held = sorted(rules.held(self._who), key=misses)[:NEAR_MISSES]
        ids = [grant.id for grant in held if misses(grant) <= 1]
        if twin := parts.excerpt.rows.get(self._case.twin_id or ""):
            ids += twin[1].delegation_chain_ids
        return parts.references.providers(ids)

    def _keep_catching(self) -> None:
        """A fault of the case's rule that gets it wrong among its neighbours must still do so."""
        near = self._circle(NEIGHBOURS)
        benchmark = self._parts.benchmark(near)
        if benchmark is None:
            return
        faults = _faults_of_kind(self._case.rule, benchmark.public)
        before = self._mistakes(benchmark, faults)
        caught = Faults({name: faults[name] for name, _ in before})
        self._add([self._kept, near], lambda smaller: before <= self._mistakes(smaller, caught))

    def _mistakes(self, benchmark: Benchmark, faults: Faults) -> set[tuple[str, DecisionKey]]:
        """On the case. Every action is asked, since a fault may remember an earlier one."""
        wrong = wrong_decisions(benchmark, set(benchmark.public.scenario.action_event_ids), faults)
        return {(name, key) for name in wrong for key in wrong[name] if key.action_id == self._id}

    def _with_changes(self, chosen: Iterable[int]) -> set[int]:
        return self._parts.references.with_changes(chosen, self._at, CHANGES_EACH)

    def _circle(self, count: int) -> set[int]:
        return self._with_changes(self._kept.union(self._related[:count])) if count else self._kept

    def _circles(self) -> Iterator[set[int]]:
        """What is kept, with ever more of the related events, and at last with everything."""
        yield from map(self._circle, _CIRCLES)
        yield set(range(len(self._parts.items)))

    def _add(self, pools: Iterable[set[int]], test: Test) -> bool:
        """From the first pool that passes the test, keeps the little that passing needs."""
        closed, results = self._parts.references.closed, {}

        def holds(more: Set[int]) -> bool:
            chosen = self._kept | more
            if (key := tuple(sorted(closed(chosen)))) not in results:
                benchmark = self._parts.benchmark(chosen)
                results[key] = benchmark is not None and test(benchmark)
            return results[key]

        for pool in pools:
            if holds(more := pool - self._kept):
                more = closed(self._kept | reduced(more, self._parts.kind, holds))
                # An action may have stayed only for the sake of what it refers to.
                bare = more.difference(self._parts.actions.values())
                self._kept = closed(self._kept | bare) if holds(bare) else more
                return True
        return False


def _faults_of_kind(rule: str | None, world: World) -> Faults:
    """Those of the rule and its kin, such as `credential.*`, or for a case without a rule, all.

    What a cache needs is history and no part of the case, so that stays only for a system.
    """
    kinds = tuple(f"{name.partition('.')[0]}." for name in rule.split(AND)) if rule else ""
    return Faults(
        {
            name: fault
            for name, fault in faults_of(world).items()
            if fault.rule.startswith(kinds) and name not in staleness.faults
        }
    )
