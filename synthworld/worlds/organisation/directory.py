"""A topology's directory, expanded from keys and selectors to ids."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import msgspec
from msgspec import UNSET

from synthworld.core.errors import SynthWorldError
from synthworld.worlds.organisation import records as r
from synthworld.worlds.organisation.compiler import Compiled
from synthworld.worlds.organisation.engine.rbac import Routes, reach
from synthworld.worlds.organisation.topology.fields import Windowed

T = TypeVar("T")


def expand(compiled: Compiled) -> r.Layer:
    """The directory as authored. Each list is sorted, and rules that overlap give one edge."""
    state, names = compiled.topology.directory_rbac_state, compiled.names
    groups, roles = names.groups, names.roles
    members = {
        (subject, groups[row.group_key])
        for row, subjects in compiled.picked(state.memberships)
        for subject in subjects
    }
    holders = {
        (subject, roles[row.role_key])
        for row, subjects in compiled.picked(state.population_role_assignments)
        for subject in subjects
    }
    nesting = [(groups[e.child_group_key], groups[e.parent_group_key]) for e in state.group_nesting]
    holders.update(_combined(compiled, members, nesting))
    given = [(groups[row.group_key], roles[row.role_key]) for row in state.group_role_assignments]
    ranks = [(roles[e.senior_role_key], roles[e.junior_role_key]) for e in state.role_hierarchy]
    grants, denials = (
        [
            (roles[row.role_key], names.permission(target, row.action))
            for row in rows
            for target in names.targets[row.resource_set_key]
        ]
        for rows in (state.role_grants, state.role_denials)
    )
    away = (row.key for row in compiled.topology.blueprint.populations if not row.active)
    inactive = (r.Inactive(principal_id=each) for key in away for each in names.principals[key])
    entitlements, observations = _named_by_id(compiled)
    return r.Layer(
        memberships=tuple(r.Membership(subject_id=a, group_id=b) for a, b in sorted(members)),
        group_nesting=tuple(
            r.Nesting(child_group_id=a, parent_group_id=b) for a, b in sorted(nesting)
        ),
        group_role_assignments=tuple(r.GroupRole(group_id=a, role_id=b) for a, b in sorted(given)),
        subject_role_assignments=tuple(
            r.SubjectRole(subject_id=a, role_id=b) for a, b in sorted(holders)
        ),
        role_hierarchy=tuple(
            r.Seniority(senior_role_id=a, junior_role_id=b) for a, b in sorted(ranks)
        ),
        role_grants=tuple(r.Grant(role_id=a, permission_id=b) for a, b in sorted(grants)),
        role_denials=ordered(r.Denial(role_id=a, permission_id=b) for a, b in denials) or UNSET,
        inactive_principals=ordered(inactive) or UNSET,
        direct_entitlements=ordered(entitlements),
        account_observations=ordered(observations),
    )


def _combined(
    compiled: Compiled, members: Iterable[tuple[str, str]], nesting: Iterable[tuple[str, str]]
) -> Iterator[tuple[str, str]]:
    """Each principal whose groups together give it a role, with that role."""
    rows, names = compiled.topology.directory_rbac_state.combined_role_assignments, compiled.names
    if not rows:
        return
    parents, within = defaultdict(list), defaultdict(set)
    for child, parent in nesting:
        parents[child].append(parent)
    above: dict[str, Routes] = {}
    for subject, group in members:
        for each in reach(group, parents, above):
            within[each].add(subject)
    for row in rows:
        chosen = set.intersection(*(within[names.groups[key]] for key in row.group_keys))
        chosen.difference_update(*(within[names.groups[key]] for key in row.except_group_keys))
        yield from ((subject, names.roles[row.role_key]) for subject in chosen)


def _named_by_id(compiled: Compiled) -> tuple[list[r.Entitlement], list[r.Observation]]:
    """The rows that name compiled ids. None may be about an account that only other seeds make."""
    state, names = compiled.topology.directory_rbac_state, compiled.names
    subjects = set(compiled.owners).union(*names.principals.values())
    entitlements = [
        r.Entitlement(
            subject_id=row.subject_id,
            permission_id=names.permission(row.authorization_target_id, row.action),
            **window(row),
        )
        for row in state.direct_entitlements
        if row.subject_id in subjects
    ]
    observations = [
        r.Observation(**row.model_dump(exclude={"revision_id"}))
        for row in state.account_observations
        if row.account_id in subjects
    ]
    authored = len(state.direct_entitlements) + len(state.account_observations)
    if left_out := authored - len(entitlements) - len(observations):
        raise SynthWorldError(
            f"{left_out:,} observations or entitlements name accounts that seed {compiled.seed} "
            "does not allocate",
            "the topology",
            "use the seed that their ids were copied from, or allocate them with {kind: all}",
        )
    return entitlements, observations


def window(row: Windowed | r.Window) -> dict[str, Any]:
    return {"valid_from_tick": row.valid_from_tick, "valid_until_tick": row.valid_until_tick}


def ordered(rows: Iterable[T]) -> tuple[T, ...]:
    """Distinct records in the order of their bytes, which tells nothing of where each came from."""
    by_bytes = {msgspec.json.encode(row): row for row in rows}
    return tuple([by_bytes[key] for key in sorted(by_bytes)])
