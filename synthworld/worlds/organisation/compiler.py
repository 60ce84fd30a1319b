"""Compiling a topology into a universe of opaque ids."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import Any, TypeVar

from synthworld.core.canonical import canonical
from synthworld.core.uuids import encoded
from synthworld.core.writer import PackageWriter
from synthworld.worlds.organisation import universe as u
from synthworld.worlds.organisation.selection import Pick, picked_slots
from synthworld.worlds.organisation.topology import schema
from synthworld.worlds.organisation.topology.fields import Selector
from synthworld.worlds.organisation.topology.names import IdsByKey
from synthworld.worlds.organisation.topology.policy import Exemption
from synthworld.worlds.organisation.topology.reading import read_topology

T = TypeVar("T")
S = TypeVar("S", bound=schema.Selection | Exemption)
_PIECE = 2048


@dataclass(frozen=True)
class Compiled:
    """A topology under one seed. Only `universe` is public."""

    topology: schema.Topology
    seed: int
    workers: int = field(default=1, compare=False)
    """How many processes may rank populations. They never change a result."""

    def __repr__(self) -> str:
        return f"Compiled(seed={self.seed})"

    @cached_property
    def names(self) -> IdsByKey:
        """The id of each of the author's keys."""
        return IdsByKey(self.topology)

    def _pick(self, rule_key: str, population_key: str, selector: Selector) -> Pick:
        members = len(self.names.principals[population_key])
        salt = self.names.ids.ranking_salt(self.seed, population_key, rule_key)
        return Pick(salt, selector.size(members), members)

    def picked(self, rules: Sequence[S]) -> Iterator[tuple[S, list[str]]]:
        """Each rule, with the principals that it selects."""
        picks = (self._pick(row.rule_key, row.population_key, row.selector) for row in rules)
        for row, slots in zip(rules, picked_slots(picks, self.workers), strict=True):
            principals = self.names.principals[row.population_key]
            yield row, [principals[slot] for slot in slots]

    @cached_property
    def allocated(self) -> dict[str, list[tuple[str, str, str]]]:
        """Each allocation's accounts, as (account, owner, target)."""
        rows = self.topology.iam_universe_extension.account_allocations
        picks = (self._pick(row.key, row.population_key, row.selector) for row in rows)
        return {
            row.key: list(self.names.accounts(row, slots))
            for row, slots in zip(rows, picked_slots(picks, self.workers), strict=True)
        }

    @cached_property
    def owners(self) -> dict[str, str]:
        """Each account's true owner, in the order of the accounts' ids."""
        return dict(sorted(row[:2] for rows in self.allocated.values() for row in rows))

    @cached_property
    def universe(self) -> u.Universe:
        return _universe(self)


def compile_topology(path: Path, seed: int) -> Compiled:
    """Reads, checks and compiles a YAML or JSON file, a CSV folder or a ZIP archive."""
    return Compiled(read_topology(path), seed)


def write_universe(universe: u.Universe, owners: dict[str, str], writer: PackageWriter) -> None:
    digest = hashlib.sha256()
    for piece in _canonical_pieces(universe):
        writer.public.write(u.UNIVERSE, piece)
        digest.update(piece)
    truth = u.Bindings(
        identity_access_universe_digest=u.Digest(value=digest.hexdigest()),
        bindings=tuple(u.Binding(account_id=key, principal_id=owners[key]) for key in owners),
    )
    writer.evaluator.write(u.BINDINGS, canonical(truth))


def _canonical_pieces(universe: u.Universe) -> Iterator[bytes]:
    """`canonical(universe)`, a few thousand records at a time."""
    for number, name in enumerate(sorted(universe.__struct_fields__)):
        value = getattr(universe, name)
        yield b'%b"%b":' % (b"," if number else b"{", name.encode())
        if not isinstance(value, tuple) or not value:
            yield canonical(value).rstrip()
            continue
        for start in range(0, len(value), _PIECE):
            yield (b"," if start else b"[") + canonical(value[start : start + _PIECE])[1:-2]
        yield b"]"
    yield b"}\n"


def _labelled(
    record: type[T], id_field: str, rows: Iterable[tuple[str, str, dict[str, Any]]], digits: int = 3
) -> tuple[T, ...]:
    """Records from (id, noun, other fields). Numbering by id keeps labels free of meaning."""
    make: Any = record
    return tuple(
        [
            make(display_label=f"Example {noun} {number:0{digits}}", **{id_field: key}, **fields)
            for number, (key, noun, fields) in enumerate(sorted(rows, key=itemgetter(0)), 1)
        ]
    )


def _structure(plan: schema.Blueprint, names: IdsByKey) -> dict[str, Any]:
    def scope(row: schema.Organisation) -> dict[str, Any]:
        return {"tenant_id": names.tenants[row.tenant_key]}

    def unit(row: schema.Unit) -> dict[str, Any]:
        parent = names.units.get(row.parent_unit_key or "")
        return names.scope(row) | {"unit_kind": row.unit_kind, "parent_unit_id": parent}

    tenants = ((names.tenants[row.key], "Tenant", dict[str, Any]()) for row in plan.tenants)
    firms = ((names.organisations[r.key], "Organisation", scope(r)) for r in plan.organisations)
    units = ((names.units[row.key], "Organisational Unit", unit(row)) for row in plan.units)
    groups = ((names.groups[row.key], "Access Group", names.owned(row)) for row in plan.groups)
    roles = ((names.roles[row.key], "Access Role", names.owned(row)) for row in plan.roles)
    return {
        "tenants": _labelled(u.Tenant, "tenant_id", tenants),
        "organisations": _labelled(u.Organisation, "organisation_id", firms),
        "units": _labelled(u.Unit, "unit_id", units),
        "groups": _labelled(u.Group, "group_id", groups),
        "roles": _labelled(u.Role, "role_id", roles),
    }


def _principals(compiled: Compiled) -> Iterator[tuple[str, str, dict[str, Any]]]:
    names = compiled.names
    for row in compiled.topology.blueprint.populations:
        noun = f"{row.population_kind.title()} Principal"
        own = {"unit_id": names.units[row.unit_key], "principal_kind": row.population_kind}
        yield from product(names.principals[row.key], [noun], [names.scope(row) | own])


def _targets(compiled: Compiled) -> Iterator[tuple[str, str, dict[str, Any]]]:
    names = compiled.names
    for row in compiled.topology.blueprint.resource_sets:
        fields = names.owned(row) | {"target_kind": row.target_kind, "actions": row.actions}
        yield from product(names.targets[row.key], ["Authorization Target"], [fields])


def _accounts(compiled: Compiled) -> Iterator[tuple[str, str, dict[str, Any]]]:
    names, topology = compiled.names, compiled.topology
    tenants = {row.key: names.tenants[row.tenant_key] for row in topology.blueprint.populations}
    for row in topology.iam_universe_extension.account_allocations:
        shared = {"tenant_id": tenants[row.population_key], "account_kind": row.account_kind}
        fields = {
            target: shared | {"authorization_target_id": target}
            for target in names.targets[row.resource_set_key]
        }
        for account, _, target in compiled.allocated[row.key]:
            yield account, "Account", fields[target]


def _atoms(compiled: Compiled) -> tuple[u.Atom, ...]:
    """Rules that overlap declare an atom once."""
    make, topology = compiled.names.ids.maker("atom"), compiled.topology
    atoms: dict[str, u.Atom] = {}

    def declare(pairs: Iterable[tuple[str, str]], action: str) -> None:
        end = encoded(action)
        for subject, target in pairs:
            key = make(f"36:{subject}36:{target}{end}")
            atoms[key] = u.Atom(
                access_atom_id=key,
                subject_id=subject,
                authorization_target_id=target,
                action=action,
            )

    for rule, subjects in compiled.picked(topology.blueprint.principal_access_atom_rules):
        declare(product(subjects, compiled.names.targets[rule.resource_set_key]), rule.action)
    for row in topology.iam_universe_extension.account_access_atom_rules:
        declare(map(itemgetter(0, 2), compiled.allocated[row.account_allocation_key]), row.action)
    return tuple([atoms[key] for key in sorted(atoms)])


def _anchors(names: IdsByKey, lists: dict[str, Any]) -> tuple[u.Anchor, ...]:
    anchors = []
    kind: Any
    for kind in "principal", "account", "group", "unit", "authorization_target":
        make = names.ids.maker("anchor", kind)
        anchors += [
            u.Anchor(anchor_id=make(f"36:{key}"), tenant_id=tenant, entity_kind=kind, entity_id=key)
            for key, tenant in map(attrgetter(f"{kind}_id", "tenant_id"), lists[f"{kind}s"])
        ]
    return tuple(sorted(anchors, key=attrgetter("anchor_id")))


def _universe(compiled: Compiled) -> u.Universe:
    names = compiled.names
    lists = _structure(compiled.topology.blueprint, names)
    lists["principals"] = _labelled(u.Principal, "principal_id", _principals(compiled), 6)
    lists["accounts"] = _labelled(u.Account, "account_id", _accounts(compiled), 6)
    targets = _labelled(u.Target, "authorization_target_id", _targets(compiled), 6)
    lists["authorization_targets"] = targets
    kinds: tuple[Any, ...] = "principal", "account"
    subjects = [
        u.Subject(subject_id=key, tenant_id=tenant, subject_kind=kind)
        for kind in kinds
        for key, tenant in map(attrgetter(f"{kind}_id", "tenant_id"), lists[f"{kind}s"])
    ]
    permissions = [
        u.Permission(
            permission_id=names.permission(target.authorization_target_id, action),
            authorization_target_id=target.authorization_target_id,
            action=action,
        )
        for target in targets
        for action in target.actions
    ]
    return u.Universe(
        seed=compiled.seed,
        permissions=tuple(sorted(permissions, key=attrgetter("permission_id"))),
        access_subjects=tuple(sorted(subjects, key=attrgetter("subject_id"))),
        access_atoms=_atoms(compiled),
        relationship_anchors=_anchors(names, lists),
        **lists,
    )
