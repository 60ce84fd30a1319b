"""Why a cell has its answer, step by step."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from synthworld.core.errors import SynthWorldError
from synthworld.core.package import Package
from synthworld.worlds.organisation import records as r
from synthworld.worlds.organisation.engine.abac import READS, listed_values
from synthworld.worlds.organisation.engine.decisions import Engine
from synthworld.worlds.organisation.engine.rebac import shape

_TRUTH = {True: "true", False: "false", None: "unknown"}
_DECISIONS = ["effective_decision", "final_decision"]


def no_such_case(package: Package, case_id: str) -> SynthWorldError:
    remedy = "take an id from a report's failures"
    return SynthWorldError(f"has no case {case_id!r}", package.public.path, remedy)


class Step(NamedTuple):
    """A line of an explanation, and the fields of a verdict that it decides."""

    text: str
    decides: Collection[str] = ()


Reason = tuple[str, str | None]
"""A line about a mechanism, and the outcome for which it argues."""


def cell_lines(engine: Engine, cell: r.Cell) -> Iterator[str]:
    yield (
        f"Cell {cell.cell_id}: may {cell.subject_id} {cell.action} "
        f"{cell.authorization_target_id} at tick {cell.tick}? Profile {cell.profile}."
    )
    yield from (step.text for step in cell_steps(engine, cell))


def cell_steps(engine: Engine, cell: r.Cell) -> Iterator[Step]:
    verdict = engine.verdict(cell)
    is_gated = verdict.final_decision != verdict.effective_decision
    for name, reasons in ("rbac", _rbac), ("abac", _abac), ("rebac", _rebac):
        if outcome := getattr(verdict, name):
            fields = [name, "policy_conflict"]
            if outcome != "allow" or verdict.effective_decision == "allow":
                fields += ["effective_decision"] if is_gated else _DECISIONS
            yield Step(f"{name}: {outcome}", fields)
            yield from _causes(list(reasons(engine, cell)), outcome, fields)
    conflict = ", with a policy conflict" if verdict.policy_conflict else ""
    yield Step(f"Effective decision: {verdict.effective_decision}{conflict}")
    yield from _gates(engine, cell, ["final_decision"] if is_gated else [])
    yield Step(f"Final decision: {verdict.final_decision}")
    yield from _intent(engine, cell, verdict)


def _causes(reasons: list[Reason], outcome: str, fields: list[str]) -> Iterator[Step]:
    """Where no line argues for the outcome, it is that of all the rules that fell short."""
    has_cause = any(argues == outcome for _, argues in reasons)
    for text, argues in reasons:
        is_cause = argues == outcome if has_cause else not text.startswith(" ")
        yield Step(f"  {text}", fields if is_cause else ())


def _gates(engine: Engine, cell: r.Cell, if_closed: list[str]) -> Iterator[Step]:
    subject = cell.subject_id
    if subject in engine.world.accounts:
        binding, lifecycle = account_lines(engine, subject, cell.tick)
        is_bound = engine.binding(subject) == "matches_canonical"
        is_active = engine.lifecycle(subject, cell.tick) == "active"
        yield Step(binding, ["binding_status", *([] if is_bound else if_closed)])
        yield Step(lifecycle, ["lifecycle_status", *([] if is_active else if_closed)])
    if engine.is_inactive(subject):
        holder = engine.holder(subject)
        yield Step(f"Lifecycle: {holder} is inactive", ["lifecycle_status", *if_closed])


def _intent(engine: Engine, cell: r.Cell, verdict: r.Verdict) -> Iterator[Step]:
    findings = {
        "birthright": engine.birthright(cell),
        "approved exception": engine.excepted(cell),
        "SSD violation": verdict.ssd_violation,
        "DSD violation": verdict.dsd_violation,
    }
    found = [name for name, holds in findings.items() if holds]
    intended = ["intended_decision"]
    yield Step("; ".join([f"Intended decision: {verdict.intended_decision}", *found]), intended)
    if verdict.rbac and verdict.intended_decision != verdict.effective_decision:
        owner = engine.owner(cell.subject_id) or cell.subject_id
        for role in engine.intended.index.granting.get(cell.permission_id, ()):
            yield Step(f"  as intended, {route(engine.intended, owner, role)}", intended)
    for line in held_apart(engine, cell.subject_id) if verdict.ssd_violation else ():
        yield Step(f"  {line}", ["ssd_violation"])
    if verdict.dsd_violation and (session := engine.session_of(cell)):
        for line in activated_apart(engine, session):
            yield Step(f"  {line}", ["dsd_violation"])


def held_apart(engine: Engine, subject: str) -> Iterator[str]:
    """The roles of a subject that break a static separation of duty."""
    rules = engine.world.intent.ssd_constraints
    for roles in _apart(engine, rules, subject, engine.roles_of(subject)):
        yield f"{subject} holds {' and '.join(roles)}, which must not be held together"
        yield from (route(engine, subject, role) for role in roles)


def activated_apart(engine: Engine, session: r.Session) -> Iterator[str]:
    """The roles that a session asks for or activates, and that break a dynamic separation."""
    used = {*session.requested_role_ids, *session.activated_role_ids}
    for roles in _apart(engine, engine.world.intent.dsd_constraints, session.subject_id, used):
        yield f"{' and '.join(roles)} must not be activated together"


def _apart(
    engine: Engine, rules: Iterable[r.Constraint], subject: str, roles: Collection[str]
) -> Iterator[list[str]]:
    for rule in rules:
        if engine.violates([rule], subject, roles):
            yield [role for role in rule.role_ids if role in roles]


def account_lines(engine: Engine, account: str, tick: int) -> Iterator[str]:
    seen = engine.index.observations.get(account)
    yield (
        f"Binding: {engine.binding(account)} (provisioned to {engine.owner(account)}, "
        f"observed as {engine.holder(account) or 'nobody'})"
    )
    state = f"{seen.administrative_state}, {_span(seen)}" if seen else "no observation"
    yield f"Lifecycle: {engine.lifecycle(account, tick)} ({state})"


def _span(window: r.Window) -> str:
    until = window.valid_until_tick
    return f"valid from {window.valid_from_tick}" + ("" if until is None else f" until {until}")


def route(engine: Engine, subject: str, goal: str) -> str:
    """One shortest route from a subject to a group or a role, in words."""
    index, start = engine.index, engine.holder(subject) or subject
    edges: Sequence[tuple[str, Mapping[str, list[str]]]] = [
        ("is in group", index.groups),
        ("is in group", index.parents),
        ("has role", index.group_roles),
        ("has role", index.own_roles),
        ("is senior to", index.juniors),
    ]
    told, waiting = {start: start}, [start]
    for node in waiting:
        for verb, onward in edges:
            for after in onward.get(node, ()):
                if after not in told:
                    before = start if node == start else f"{told[node]}, which"
                    told[after] = f"{before} {verb} {after}"
                    waiting.append(after)
    return told.get(goal, f"no route leads from {start} to {goal}")


def role_routes(engine: Engine, subject: str, role: str) -> list[str]:
    """A route through each assigned role that leads to this one."""
    holder = engine.holder(subject) or subject
    assigned = sorted({*engine.group_roles(holder), *engine.own_roles(holder)})
    routes = []
    for each in assigned:
        if each == role:
            routes.append(route(engine, subject, role))
        elif role in engine.with_juniors(each):
            routes.append(f"{route(engine, subject, each)}, which is senior to {role}")
    return routes or [route(engine, subject, role)]


def _rbac(engine: Engine, cell: r.Cell) -> Iterator[Reason]:
    for row in engine.entitlements(cell):
        live, argues = ("live", "allow") if row.covers(cell.tick) else ("not live", None)
        yield f"direct entitlement, {_span(row)}: {live}", argues
    if session := engine.session_of(cell):
        roles = ", ".join(session.activated_role_ids) or "no role"
        yield f"the session was {session.observed_outcome} and activates {roles}", None
    usable, granting = engine.usable(cell), engine.index.granting.get(cell.permission_id, ())
    for role in granting:
        use, argues = ("usable", "allow") if role in usable else ("not usable", None)
        yield f"role {role} grants it, and is {use}: {route(engine, cell.subject_id, role)}", argues
    if not granting:
        yield "no role grants it", None
    for role in engine.denied_by(cell.permission_id, engine.roles_of(cell.subject_id)):
        yield f"role {role} is denied it: {route(engine, cell.subject_id, role)}", "deny"


def _abac(engine: Engine, cell: r.Cell) -> Iterator[Reason]:
    for rule in filter(None, map(engine.index.abac_rules.get, cell.rule_ids)):
        if not rule.covers(cell.tick):
            yield f"{rule.effect} rule {rule.rule_id}, {_span(rule)}: not live", None
            continue
        met = engine.condition(rule, cell.facts)
        argues = {True: rule.effect, False: None, None: "unknown"}[met]
        yield f"{rule.effect} rule {rule.rule_id}, {rule.operator} of these: {_TRUTH[met]}", argues
        for test in rule.predicates:
            facts = " and ".join(
                getattr(cell.facts, name) or "unknown" for name in READS[test.kind]
            )
            wanted = f" [{', '.join(values)}]" if (values := listed_values(test)) else ""
            holds = engine.holds(test, cell.facts)
            line = f"  {test.kind}{wanted}, given {facts}: {_TRUTH[holds]}"
            yield line, argues if holds == met else None


def _rebac(engine: Engine, cell: r.Cell) -> Iterator[Reason]:
    for rule in filter(None, map(engine.index.rebac_rules.get, cell.rule_ids)):
        head = f"{rule.effect} rule {rule.rule_id} ({shape(rule)})"
        paths = engine.rule_paths(rule, cell)
        if not rule.covers(cell.tick):
            yield f"{head}, {_span(rule)}: not live", None
            continue
        if not paths:
            incomplete = ", and the evidence is incomplete" if cell.unknown_evidence else ""
            yield f"{head}: no path{incomplete}", None
        for path in paths:
            steps = (
                f"{row.relation} {row.object_entity_id} ({_span(row)}, snapshot {row.snapshot_id})"
                for row in path
            )
            connects = engine.connects(path, cell.tick)
            holds, argues = ("holds", rule.effect) if connects else ("does not hold", None)
            yield f"{head}: {holds}: {', which '.join(steps)}", argues
