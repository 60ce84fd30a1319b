"""An authored policy as public records, and what it puts in scope for each permission."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, get_args

from synthworld.core.draws import Streams
from synthworld.worlds.organisation import records as r
from synthworld.worlds.organisation import terms
from synthworld.worlds.organisation.compiler import Compiled
from synthworld.worlds.organisation.directory import ordered, window
from synthworld.worlds.organisation.engine.abac import READS
from synthworld.worlds.organisation.generate.leaving_out import policy_without, profiles_without
from synthworld.worlds.organisation.generate.sample_policy import sample_policy
from synthworld.worlds.organisation.topology import policy as authored
from synthworld.worlds.organisation.universe import Atom

_CLASSES: tuple[terms.ActionClass, ...] = get_args(terms.ActionClass)


@dataclass(frozen=True)
class Scope:
    """What the policy says about one action on one resource set."""

    rule_ids: dict[terms.Profile, tuple[str, ...]]
    """For each profile that it may be asked under, the rules of that profile's mechanisms."""
    reads: tuple[str, ...]
    """The facts that its ABAC rules read."""
    classification: terms.Classification
    action_class: terms.ActionClass

    @cached_property
    def profiles(self) -> dict[str, tuple[terms.Profile, ...]]:
        """The profiles that use each mechanism, and under "" all of them."""
        return {
            name: tuple(each for each in self.rule_ids if name in ("", *terms.MECHANISMS[each]))
            for name in ("", "rbac", "abac", "rebac")
        }

    @cached_property
    def covering(self) -> set[str]:
        return set[str]().union(*self.rule_ids.values())


class Rules:
    def __init__(self, compiled: Compiled, streams: Streams, without: Collection[str] = ()) -> None:
        self.compiled, self.names, self.streams = compiled, compiled.names, streams
        policy = compiled.topology.policy or sample_policy(compiled.topology)
        self.policy, self.profiles = policy_without(policy, without), profiles_without(without)
        self.sets = {target: key for key, ids in self.names.targets.items() for target in ids}
        self.levels = {r.resource_set_key: r.classification for r in self.policy.classifications}
        self.classes: dict[str, terms.ActionClass] = {name: name for name in _CLASSES}
        self.classes |= {row.action: row.action_class for row in self.policy.action_classes}
        self.scope, self._shared = cache(self._scope), cache(self._scope_from)
        self.id_of = cache(self.names.rule)

    def scope_of(self, atom: Atom) -> Scope:
        return self.scope(self.sets[atom.authorization_target_id], atom.action)

    def _scope(self, resource_set: str, action: str) -> Scope:
        """Permissions that the policy treats alike share one scope."""
        policy = self.policy
        covering = (
            tuple(row for row in rows if row.covers(resource_set, action))
            for rows in (policy.abac_rules, policy.rebac_rules, policy.profiles)
        )
        return self._shared(*covering, self._level(resource_set), self._class(action))

    def _scope_from(
        self,
        abac: Sequence[authored.AttributeRule],
        rebac: Sequence[authored.RelationRule],
        profiles: Sequence[authored.ProfileRule],
        level: terms.Classification,
        action_class: terms.ActionClass,
    ) -> Scope:
        ids = {
            "rbac": [],
            "abac": [self.id_of("abac", rule.rule_key) for rule in abac],
            "rebac": [self.id_of("rebac", rule.rule_key) for rule in rebac],
        }
        named = {row.profile for row in profiles}
        asked = [each for each in self.profiles if each in named] or [
            each
            for each in self.profiles
            if all(ids[name] for name in terms.MECHANISMS[each] if name != "rbac")
        ]
        rule_ids = {
            profile: tuple(sorted(each for name in terms.MECHANISMS[profile] for each in ids[name]))
            for profile in asked or self.profiles[:1]
        }
        reads = {name for rule in abac for test in rule.predicates for name in READS[test.kind]}
        return Scope(rule_ids, tuple(sorted(reads)), level, action_class)

    def _level(self, resource_set: str) -> terms.Classification:
        draws = self.streams.draws("classification", self.names.targets[resource_set][0])
        return self.levels.get(resource_set) or draws.choice(terms.CLASSIFICATIONS[1:])

    def _class(self, action: str) -> terms.ActionClass:
        """An action that is not listed has the class of its own name, or else a seeded one."""
        return self.classes.get(action) or self.streams.draws("class", action).choice(_CLASSES)

    def _predicates(self, tests: Iterable[Any]) -> tuple[r.Predicate, ...]:
        def values(test: authored.AuthoredPredicate) -> Iterator[str]:
            yield from (*test.values, *test.actions)
            yield from (self.names.units[key] for key in test.unit_keys)
            yield from (self.names.tenants[key] for key in test.tenant_keys)

        return ordered(
            r.Predicate(kind=test.kind, values=tuple(sorted(values(test))), minimum=test.minimum)
            for test in tests
        )

    def of_layer(self, layer: str) -> dict[str, Any]:
        """The `abac_rules` and `rebac_rules` of the state or of the intent."""

        def shared(kind: str, rule: authored.EffectRule) -> dict[str, Any]:
            rule_id = self.id_of(kind, rule.rule_key)
            return {"rule_id": rule_id, "effect": rule.effect, **window(rule)}

        abac = (
            r.AbacRule(
                operator=rule.operator,
                predicates=self._predicates(rule.predicates),
                **shared("abac", rule),
            )
            for rule in self.policy.abac_rules
            if rule.layer in (layer, "both")
        )
        rebac = (
            r.RebacRule(template=rule.template, relation=rule.relation, **shared("rebac", rule))
            for rule in self.policy.rebac_rules
            if rule.layer in (layer, "both")
        )
        return {"abac_rules": ordered(abac), "rebac_rules": ordered(rebac)}

    def birthrights(self) -> tuple[r.BirthrightRule, ...]:
        atoms: dict[tuple[str, str], list[str]] = {}
        for atom in self.compiled.universe.access_atoms if self.policy.birthright_rules else ():
            key = self.sets[atom.authorization_target_id], atom.action
            atoms.setdefault(key, []).append(atom.access_atom_id)
        return ordered(
            r.BirthrightRule(
                rule_id=self.id_of("birthright", rule.rule_key),
                operator=rule.operator,
                predicates=self._predicates(rule.predicates),
                access_atom_ids=tuple(
                    sorted(each for key in atoms if rule.covers(*key) for each in atoms[key])
                ),
            )
            for rule in self.policy.birthright_rules
        )

    def exceptions(self) -> Iterator[r.ApprovedException]:
        for row, subjects in self.compiled.picked(self.policy.approved_exceptions):
            targets = self.names.targets[row.resource_set_key]
            for subject in subjects:
                atoms = (self.names.ids.of("atom", subject, each, row.action) for each in targets)
                yield r.ApprovedException(
                    subject_id=subject,
                    access_atom_ids=tuple(sorted(atoms)),
                    reason=row.reason,
                    **window(row),
                )

    def constraints(self, kind: str) -> tuple[r.Constraint, ...]:
        """Those of `ssd` or of `dsd`."""
        return ordered(
            r.Constraint(
                constraint_id=self.id_of(kind, row.rule_key),
                role_ids=tuple(sorted(self.names.roles[key] for key in row.role_keys)),
                cardinality=row.cardinality,
            )
            for row in getattr(self.policy, f"{kind}_constraints")
        )
