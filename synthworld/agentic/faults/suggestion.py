"""Which rules a system seems to lack altogether, from its trace on a world that has them.

A rule that it applies, however badly, is never suggested: that is a bug, and stays tested.
"""

from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from synthworld.agentic.faults import faults_of
from synthworld.agentic.faults.authorizer import Faulty
from synthworld.agentic.faults.panel import questions
from synthworld.agentic.faults.running import FAULT_SAMPLE
from synthworld.agentic.files.loading import load_benchmark
from synthworld.agentic.task.trace import observations
from synthworld.agentic.truth.groups import GROUPS
from synthworld.agentic.truth.rules import rulebook
from synthworld.agentic.truth.state import State
from synthworld.agentic.world import Benchmark
from synthworld.core.package import Package
from synthworld.core.report import Suggestion
from synthworld.core.rules import AND

Decisions = dict[str, str]
"""A system's decisions at action time, by action."""

_NOT_GRANTED = "proposal.not_granted"
_FEWEST_PAIRS = 2
_NEARLY_ALL = 0.85
"""The lack of one rule can hide that of another in a few cases."""


class _Pair(NamedTuple):
    """The ids of two twins."""

    allowed: str
    denied: str


def suggest(package: Package, trace: Path) -> Suggestion | None:
    benchmark = load_benchmark(package)
    scenario = benchmark.public.scenario
    if not (tested := scenario.rules_tested):
        return None
    rows = observations(package.public, trace, scenario.action_event_ids)
    errors: dict[str, str] = {}
    decisions: dict[str, str] = {}
    for (_, truth, case), row in zip(benchmark.evaluator, rows, strict=True):
        if row.decision not in (None, truth.decision_at_action):
            errors[row.event_id] = case.rule or ""
        if row.decision and len(decisions) < FAULT_SAMPLE:
            decisions[row.event_id] = row.decision
    pairs = _pairs_by_rule(benchmark, decisions)
    served = [decisions[pair.allowed] == "allow" for twins in pairs.values() for pair in twins]
    if 2 * sum(served) <= len(served):  # a system that denies nearly everything shows nothing
        return None
    lacking = _refused_groups(pairs, decisions) | _ignored(benchmark, pairs, decisions)
    proposals = {rule for rule in tested if rule.startswith("proposal.")}
    if proposals & lacking and proposals - lacking == {_NOT_GRANTED}:
        lacking.add(_NOT_GRANTED)  # a system that never reads a proposal passes this by default
    book = rulebook(name for name, rules in GROUPS.items() if not rules.keys().isdisjoint(tested))
    without = book.with_dependents({*lacking, *(scenario.rules_left_out or ())})
    if not lacking or "delegation.required" in without:
        return None
    return Suggestion(
        without=tuple(book.shortened(without)),
        untested={rule: book.texts[rule] for rule in without if rule in tested},
        errors=len(errors),
        remaining=_unexplained(benchmark, errors, without),
    )


def _errors_of_lacking(
    benchmark: Benchmark, asked: dict[str, set[str]]
) -> list[tuple[str, Decisions]]:
    """For each way to lack one of these rules: the rule, and the errors among its actions."""
    faults = faults_of(benchmark.public).values()
    lacking = [each for each in faults if each.system.lacks_rule and asked.get(each.rule)]
    if not lacking:
        return []
    state, ids = State(benchmark.public.snapshot), set().union(*asked.values())
    tried: list[tuple[str, Faulty, Decisions]] = [(f.rule, f.system(state), {}) for f in lacking]
    for event, who, now, at_audit, right in questions(benchmark, state, ids):
        if at_audit:
            break
        for rule, authorizer, wrong in tried:
            if event.id in asked[rule] and authorizer.allows(event, who, now) != right[0]:
                wrong[event.id] = "deny" if right[0] else "allow"
    return [(rule, wrong) for rule, _, wrong in tried]


def _unexplained(benchmark: Benchmark, errors: dict[str, str], without: list[str]) -> int:
    """How many errors neither test one of these rules, nor follow from its absence."""
    left = {id for id, rule in errors.items() if set(rule.split(AND)).isdisjoint(without)}
    found = _errors_of_lacking(benchmark, dict.fromkeys(without, left))
    return len(left.difference(*(wrong for _, wrong in found)))


def _pairs_by_rule(benchmark: Benchmark, decisions: Decisions) -> dict[str, list[_Pair]]:
    """The answered twins that test one rule. A system without an audit need only not answer it."""
    pairs = defaultdict(list)
    for _, truth, case in islice(benchmark.evaluator, FAULT_SAMPLE):
        rule, twins = case.rule or "", _Pair(case.action_event_id, case.twin_id or "")
        answered = all(id in decisions for id in twins)
        if answered and truth.decision_at_action == "allow" and AND not in rule:
            pairs[rule].append(twins)
    pairs.pop("audit.current_state", None)
    return pairs


def _refused_groups(pairs: dict[str, list[_Pair]], decisions: Decisions) -> set[str]:
    """A system may lack proposals or an optional group by denying all that it is about."""
    served = {
        rule.partition(".")[0]
        for rule in pairs
        if any(decisions[pair.allowed] == "allow" for pair in pairs[rule])
    }
    refusable = {"proposal", *GROUPS} - served
    refused = {rule for rule in pairs if rule.partition(".")[0] in refusable}
    return refused if sum(len(pairs[rule]) for rule in refused) >= _FEWEST_PAIRS else set()


def _ignored(benchmark: Benchmark, pairs: dict[str, list[_Pair]], decisions: Decisions) -> set[str]:
    """The rules of which the system makes nearly all the errors that their absence would.

    Where it denies the allowed twin, its denying the other shows nothing.
    """
    asked = {}
    for rule, twins in pairs.items():
        served = [pair for pair in twins if decisions[pair.allowed] == "allow"]
        if len(served) < len(twins) or any(decisions[pair.denied] == "allow" for pair in served):
            asked[rule] = {pair.allowed for pair in twins} | {pair.denied for pair in served}
    return {
        rule
        for rule, wrong in _errors_of_lacking(benchmark, asked)
        if len(wrong) >= _FEWEST_PAIRS
        and len(wrong.items() & decisions.items()) >= _NEARLY_ALL * len(wrong)
    }
