"""From an author's keys to the ids that they have under every seed."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from synthworld.core.uuids import encoded
from synthworld.worlds.organisation.ids import Ids
from synthworld.worlds.organisation.topology import schema


class IdsByKey:
    def __init__(self, topology: schema.Topology) -> None:
        plan = topology.blueprint
        self.ids = ids = Ids(plan.id_namespace_salt)
        self.tenants = {row.key: ids.of("tenant", row.key) for row in plan.tenants}
        self.organisations = {
            row.key: ids.of("organisation", row.tenant_key, row.key) for row in plan.organisations
        }
        self.units = self._scoped("unit", plan.units)
        self.groups = self._scoped("group", plan.groups)
        self.roles = self._scoped("role", plan.roles)
        self.principals = {
            row.key: ids.slots("principal", row.key, row.count) for row in plan.populations
        }
        self.targets = {
            row.key: ids.slots("target", row.key, row.instance_count) for row in plan.resource_sets
        }
        self._permission = ids.maker("permission")

    def _scoped(self, kind: str, rows: Iterable[schema.Scoped]) -> dict[str, str]:
        return {r.key: self.ids.of(kind, r.tenant_key, r.organisation_key, r.key) for r in rows}

    def permission(self, target: str, action: str) -> str:
        return self._permission(encoded(target, action))

    def rule(self, kind: str, key: str) -> str:
        return self.ids.of("rule", kind, key)

    def accounts(
        self, row: schema.Allocation, slots: Iterable[int]
    ) -> Iterator[tuple[str, str, str]]:
        """The (account, owner, target) that an allocation gives to these slots."""
        make = self.ids.maker("account", row.key, row.population_key)
        principals = self.principals[row.population_key]
        targets = self.targets[row.resource_set_key]
        copies = range(row.accounts_per_selected_subject)
        ends = [
            (encoded(row.resource_set_key, slot, copy), targets[slot])
            for slot, copy in product(range(len(targets)), copies)
        ]
        for slot in slots:
            start = encoded(slot)
            for end, target in ends:
                yield make(start + end), principals[slot], target

    def scope(self, row: schema.Scoped) -> dict[str, Any]:
        organisation = self.organisations[row.organisation_key]
        return {"tenant_id": self.tenants[row.tenant_key], "organisation_id": organisation}

    def owned(self, row: schema.Owned) -> dict[str, Any]:
        return self.scope(row) | {"owner_unit_id": self.units.get(row.owner_unit_key or "")}
