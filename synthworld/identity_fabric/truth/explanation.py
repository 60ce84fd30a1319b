"""Explaining one row of an identity fabric."""

from collections.abc import Iterator

from msgspec.structs import asdict, replace

from synthworld.core.package import Package
from synthworld.identity_fabric import records as f
from synthworld.identity_fabric.truth.answers import Answerer
from synthworld.identity_fabric.truth.files import read_fabric
from synthworld.worlds.organisation import explanation
from synthworld.worlds.organisation import records as r
from synthworld.worlds.organisation.engine.decisions import Engine
from synthworld.worlds.organisation.explanation import Step

_MECHANISMS = {"directory_rbac.cells": "rbac", "abac.cells": "abac", "rebac.cells": "rebac"}
_SYNONYMS = {"effective_decision": "actual_outcome", "intended_decision": "intended_outcome"}


def explain(package: Package, case_id: str) -> list[str]:
    """Takes the id of a query, or the key of a component's row."""
    answerer, key = Answerer(read_fabric(package.public)), case_id.strip().lower()
    places = [place for place, keys in answerer.fabric.asked.items() if key in keys]
    if not places:
        raise explanation.no_such_case(package, case_id)
    lines = []
    for place in places:
        fields = asdict(answerer.row(place, key))
        shown = (f"{name} {value}" for name, value in fields.items() if name != "synthetic")
        lines.append(f"{' '.join(filter(None, place))}: {', '.join(shown)}")
        lines += (f"  {line}" for line, _ in reasons(answerer, place, key))
    return lines


def reasons(answerer: Answerer, place: f.Place, key: str) -> Iterator[Step]:
    """Why one row has its values."""
    asked, (scope, name) = answerer.fabric.asked, place
    query = asked[place][key]
    checkpoint = scope or query.to_checkpoint_id
    engine, cells = answerer.engines[checkpoint], asked[checkpoint, "abac.cells"]
    match query:
        case f.AccessQuery():
            yield from explanation.cell_steps(engine, cells[query.cell_id])
        case f.AccumulationQuery():
            gained = answerer.accumulation(query).accumulated_cell_ids
            for cell_id in gained:
                yield from map(Step, explanation.cell_lines(engine, cells[cell_id]))
            if not gained:
                yield Step(f"{query.subject_id} gains no access that is not intended")
        case r.Cell():
            yield from _by_one_mechanism(engine, query, _MECHANISMS[name])
        case _:
            yield from map(Step, _lines(engine, query))


def _by_one_mechanism(engine: Engine, cell: r.Cell, mechanism: str) -> Iterator[Step]:
    for text, fields in explanation.cell_steps(engine, replace(cell, profile=mechanism)):
        yield Step(text, [*fields, *(_SYNONYMS[name] for name in fields if name in _SYNONYMS)])


def _lines(engine: Engine, query: object) -> Iterator[str]:
    match query:
        case f.MembershipQuery() if query.subject_id in engine.world.accounts:
            yield "an account is never a member"
        case f.MembershipQuery():
            yield explanation.route(engine, query.subject_id, query.group_id)
        case f.RoleQuery():
            yield from explanation.role_routes(engine, query.subject_id, query.role_id)
        case f.AccountQuery():
            yield from explanation.account_lines(engine, query.account_id, query.tick)
        case r.Session():
            yield from _session_lines(engine, query)
        case str(subject):
            held = sorted(engine.roles_of(subject))
            yield from (explanation.route(engine, subject, role) for role in held)
            yield from explanation.held_apart(engine, subject) if held else ["no role is held"]


def _session_lines(engine: Engine, session: r.Session) -> Iterator[str]:
    lists = session.requested_role_ids, session.activated_role_ids
    asked, used = (", ".join(roles) or "no role" for roles in lists)
    yield f"the session asks for {asked}, was {session.observed_outcome}, and activates {used}"
    for role in dict.fromkeys(lists[0] + lists[1]):
        yield explanation.route(engine, session.subject_id, role)
    yield from explanation.activated_apart(engine, session)
