"""Answering every query of an identity fabric from its evidence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from synthworld.core.errors import SynthWorldError
from synthworld.core.package import RESTORE
from synthworld.identity_fabric import records as f
from synthworld.worlds.organisation import records as r
from synthworld.worlds.organisation.engine.decisions import Engine, decision
from synthworld.worlds.organisation.terms import MECHANISMS
from synthworld.worlds.organisation.world import World, grouped

Sheets = dict[f.Place, dict[str, Any]]
"""Rows by place, and then by key."""


@dataclass(frozen=True)
class Fabric:
    """Ordered checkpoints of one organisation, and the queries about them."""

    checkpoints: Mapping[str, World]
    benchmark: f.Queries
    benchmark_digest: str = ""
    """The SHA-256 that a prediction may give, to show which queries it answers."""

    @cached_property
    def asked(self) -> dict[f.Place, dict[str, Any]]:
        """What each row of a whole prediction is about, by place and key."""
        found: dict[f.Place, dict[str, Any]] = {}
        for name, world in self.checkpoints.items():
            cells = {cell.cell_id: cell for cell in world.cells}
            subjects = sorted([*world.principals, *world.accounts])
            found |= {(name, listed): {} for listed in f.LISTS if listed != "accumulation"}
            found |= {
                (name, f"{part}.cells"): cells for part in ("directory_rbac", "abac", "rebac")
            }
            found[name, "directory_rbac.authorized_role_sets"] = {key: key for key in subjects}
            sessions = {row.activation_request_id: row for row in world.sessions}
            found[name, "directory_rbac.activations"] = sessions
        found[None, "accumulation"] = {}
        for listed, field in f.QUERY_LISTS.items():
            for query in getattr(self.benchmark, field):
                place = getattr(query, "checkpoint_id", None), listed
                if place not in found:
                    cause = f"query {query.query_id} names no checkpoint of the package"
                    raise SynthWorldError(cause, remedy=RESTORE)
                found[place][query.query_id] = query
        return found


def membership(engine: Engine, query: f.MembershipQuery) -> f.MembershipAnswer:
    return f.MembershipAnswer(
        query_id=query.query_id,
        direct_member=query.group_id in engine.index.groups.get(query.subject_id, ()),
        effective_member=query.group_id in engine.effective_groups(query.subject_id),
    )


def role(engine: Engine, query: f.RoleQuery) -> f.RoleAnswer:
    holder, wanted = engine.holder(query.subject_id) or query.subject_id, query.role_id
    effective = wanted in engine.authorized(holder)
    given, own = (engine.group_roles(holder), engine.own_roles(holder)) if effective else ([], [])
    return f.RoleAnswer(
        query_id=query.query_id,
        direct_role_assignment=holder == query.subject_id and wanted in own,
        group_derived_role=any(wanted in engine.with_juniors(each) for each in given),
        hierarchy_inherited_role=any(
            wanted in engine.with_juniors(each) for each in (*given, *own) if each != wanted
        ),
        effective_role=effective,
    )


def account(engine: Engine, query: f.AccountQuery) -> f.AccountAnswer:
    binding = engine.binding(query.account_id)
    lifecycle = engine.lifecycle(query.account_id, query.tick)
    return f.AccountAnswer(
        query_id=query.query_id,
        canonical_principal_id=engine.owner(query.account_id),
        binding_status=binding,
        lifecycle_status=lifecycle,
        orphaned=binding == "missing",
        inactive=lifecycle != "active",
    )


def access(engine: Engine, query_id: str, cell: r.Cell) -> f.AccessAnswer:
    verdict, birthright = engine.verdict(cell), engine.birthright(cell)
    effective = verdict.effective_decision == "allow"
    return f.AccessAnswer(
        query_id=query_id,
        direct_entitlement=engine.live_entitlements(cell) > 0,
        role_entitlement=engine.role_routes(cell) > 0,
        birthright_access=birthright,
        approved_exception=engine.excepted(cell),
        intended_decision=verdict.intended_decision,
        effective_decision=verdict.effective_decision,
        final_decision=verdict.final_decision,
        policy_conflict=verdict.policy_conflict,
        redundant_derivation=engine.results(MECHANISMS[cell.profile][0], cell).count("allow") > 1,
        outside_birthright=effective and not birthright,
        outside_intent=effective and verdict.intended_decision == "deny",
    )


def rbac_cell(engine: Engine, cell: r.Cell) -> f.RbacCell:
    effective = engine.derivations(cell) > 0
    return f.RbacCell(
        cell_id=cell.cell_id,
        birthright_decision=decision(engine.birthright(cell)),
        intended_decision=decision(engine.rbac_intended(cell)),
        effective_decision=decision(effective),
        final_decision=decision(effective and engine.gates_pass(cell)),
    )


def role_set(engine: Engine, subject: str) -> f.RoleSet:
    roles, violation = tuple(sorted(engine.roles_of(subject))), engine.ssd_violation(subject)
    return f.RoleSet(subject_id=subject, role_ids=roles, ssd_violation=violation)


def activation(engine: Engine, session: r.Session) -> f.ActivationAnswer:
    held, activated = engine.roles_of(session.subject_id), engine.activated(session)
    return f.ActivationAnswer(
        activation_request_id=session.activation_request_id,
        expected_outcome="accepted" if engine.should_accept(session) else "rejected",
        observed_outcome=session.observed_outcome,
        actual_activated_role_ids=tuple(sorted(activated)),
        usable_activated_role_ids=tuple(sorted(each for each in activated if each in held)),
        unauthorized_activated_role_ids=tuple(sorted(set(activated) - held.keys())),
    )


def _mechanism_cell(mechanism: str) -> Callable[[Engine, r.Cell], f.MechanismCell]:
    return lambda engine, cell: f.MechanismCell(
        cell_id=cell.cell_id,
        actual_outcome=engine.outcome(engine.results(mechanism, cell)),
        intended_outcome=engine.intended_outcome(mechanism, cell),
    )


_ANSWERERS: dict[str, Callable[[Engine, Any], Any]] = {
    "membership": membership,
    "roles": role,
    "accounts": account,
    "directory_rbac.cells": rbac_cell,
    "directory_rbac.authorized_role_sets": role_set,
    "directory_rbac.activations": activation,
    "abac.cells": _mechanism_cell("abac"),
    "rebac.cells": _mechanism_cell("rebac"),
}


class Answerer:
    """One evaluator, at every checkpoint."""

    def __init__(self, fabric: Fabric, engine: type[Engine] = Engine) -> None:
        self.fabric = fabric
        self.engines = {name: engine(world) for name, world in fabric.checkpoints.items()}
        self._access: dict[tuple[str, str], f.AccessAnswer] = {}

    @cached_property
    def _cells_of(self) -> Mapping[str, Sequence[r.Cell]]:
        return grouped(next(iter(self.fabric.checkpoints.values())).cells, "subject_id")

    def access(self, checkpoint: str, cell_id: str, query_id: str = "") -> f.AccessAnswer:
        if query_id or (checkpoint, cell_id) not in self._access:
            cell = self.fabric.asked[checkpoint, "abac.cells"][cell_id]
            self._access[checkpoint, cell_id] = access(self.engines[checkpoint], query_id, cell)
        return self._access[checkpoint, cell_id]

    def accumulation(self, query: f.AccumulationQuery) -> f.AccumulationAnswer:
        gained = (
            cell.cell_id
            for cell in self._cells_of.get(query.subject_id, ())
            if self.access(query.to_checkpoint_id, cell.cell_id).outside_intent
            and not self.access(query.from_checkpoint_id, cell.cell_id).outside_intent
        )
        return f.AccumulationAnswer(
            query_id=query.query_id, accumulated_cell_ids=tuple(sorted(gained))
        )

    def row(self, place: f.Place, key: str) -> Any:
        (checkpoint, name), about = place, self.fabric.asked[place][key]
        if checkpoint is None:
            return self.accumulation(about)
        if name == "access":
            return self.access(checkpoint, about.cell_id, key)
        return _ANSWERERS[name](self.engines[checkpoint], about)

    def sheet(self, place: f.Place) -> dict[str, Any]:
        return {key: self.row(place, key) for key in self.fabric.asked[place]}

    def sheets(self) -> Sheets:
        return {place: self.sheet(place) for place in self.fabric.asked}
