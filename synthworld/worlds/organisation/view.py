"""An organisation in Explorer: its universe, with the directory and the requests of a benchmark."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from msgspec.structs import asdict

from synthworld.core.package import Package, Tree
from synthworld.explorer.family_view import DECIDES
from synthworld.explorer.graph import Graph, Key, Kind, counted, words
from synthworld.explorer.items import Item, ItemView, Link, Truth, with_names
from synthworld.explorer.overviews import hierarchy
from synthworld.worlds.organisation.explanation import Step
from synthworld.worlds.organisation.records import Layer
from synthworld.worlds.organisation.universe import BINDINGS, Bindings, Universe, read_universe
from synthworld.worlds.organisation.world import CELLS, STATE

_KINDS = (
    Kind("tenant", "Tenant", "Tenants", 0),
    Kind("organisation", "Organisation", "Organisations", 1),
    Kind("unit", "Unit", "Units", 2),
    Kind("principal", "Principal", "Principals", 3),
    Kind("account", "Account", "Accounts", 4),
    Kind("group", "Group", "Groups", 5),
    Kind("role", "Role", "Roles", 6),
    Kind("authorization_target", "Target", "Targets", 7),
    Kind("cell", "Request", "Requests", 8),
)
_OVERVIEW = "tenant", "organisation", "unit", "authorization_target"
_PARENTS = "parent_unit_id", "owner_unit_id", "unit_id", "organisation_id", "tenant_id"
_IN_WORDS = {"rbac:": "By roles:", "abac:": "By attributes:", "rebac:": "By relationships:"}
_MECHANISM = re.compile("|".join(_IN_WORDS))
_DIRECTORY = (
    ("memberships", "subject_id", "member_of", "group_id"),
    ("group_nesting", "child_group_id", "nested_in", "parent_group_id"),
    ("group_role_assignments", "group_id", "holds", "role_id"),
    ("subject_role_assignments", "subject_id", "holds", "role_id"),
    ("role_hierarchy", "senior_role_id", "senior_to", "junior_role_id"),
    ("role_grants", "role_id", "grants", "permission_id"),
    ("role_denials", "role_id", "is_denied", "permission_id"),
    ("direct_entitlements", "subject_id", "entitled_to", "permission_id"),
    ("account_observations", "account_id", "observed_as", "observed_principal_id"),
)


class OrganisationView(ItemView):
    profile = "enterprise-universe-v1"
    kinds: tuple[Kind, ...] = _KINDS
    first_kind = "principal"
    tenant_kind = "tenant"
    moment = ""
    """When the directory that is drawn holds, as part of a sentence."""

    def __init__(self) -> None:
        self._read: dict[str, dict[str, Item]] = {}

    def state_file(self, public: Tree) -> str:
        return STATE

    def caption(self, public: Tree) -> str:
        if self.state_file(public) not in public.files:
            return "It has no grants: a line to a target is a question that may be asked."
        return (
            f"Lines show the directory{self.moment}, "
            "without its time windows, relation tuples or rules."
        )

    def overview(self, graph: Graph) -> list[Key]:
        return hierarchy(_OVERVIEW, graph)

    def entities(self, public: Tree) -> dict[str, Item]:
        """The universe's items by id. They are kept, since a sample reads them several times."""
        if public.digest not in self._read:
            name = self.state_file(public)
            state = public.read(name, Layer) if name in public.files else None
            self._read[public.digest] = _entities(read_universe(public), state)
        return self._read[public.digest]

    def items(self, public: Tree) -> Iterator[Item]:
        entities = self.entities(public)
        yield from entities.values()
        for cell in CELLS.rows(public) if CELLS.file in public.files else ():
            subject, target = entities[cell.subject_id], entities[cell.authorization_target_id]
            facts = asdict(cell.facts) | {
                "profile": cell.profile,
                "summary": f"at tick {cell.tick}",
            }
            label = f"May {subject.label} {words(cell.action)} {target.label}?"
            links = [Link("by", subject.key), Link("on", target.key)]
            yield Item(("cell", cell.cell_id), label, facts, links)

    def lines(self, public: Tree, steps: Iterable[Step], field: str | None) -> tuple[str, ...]:
        """With a name for each id, and a mark on the steps that decide this field."""
        marked = (DECIDES + text if field in decides else text for text, decides in steps)
        plain = (_MECHANISM.sub(lambda code: _IN_WORDS[code[0]], words(line)) for line in marked)
        return tuple(with_names(line, self.entities(public)) for line in plain)

    def truth(self, package: Package, ids: Collection[str]) -> Iterator[Truth]:
        for account, owner in package.evaluator.read(BINDINGS, Bindings).owners.items():
            yield Truth(account, "True owner", owner, kind="canonical_binding")


def _relations(
    universe: Universe, state: Layer | None
) -> Iterator[tuple[str, str, str, str | None]]:
    """Source, kind, target and action. A bare universe has only what may be asked."""
    for account in universe.accounts:
        yield account.account_id, "on", account.authorization_target_id, None
    if state is None:
        for atom in universe.access_atoms:
            yield atom.subject_id, "may_be_asked_about", atom.authorization_target_id, atom.action
        return
    permissions = {each.permission_id: each for each in universe.permissions}
    for name, source, kind, target in _DIRECTORY:
        for row in getattr(state, name) or ():
            start, end = getattr(row, source), getattr(row, target)
            if permission := permissions.get(end):
                yield start, kind, permission.authorization_target_id, permission.action
            elif end:
                yield start, kind, end, None


def _entities(universe: Universe, state: Layer | None) -> dict[str, Item]:
    records: dict[Key, Any] = {
        (kind, getattr(record, f"{kind}_id")): record
        for kind, *_ in _KINDS
        for record in getattr(universe, f"{kind}s", ())
    }
    keys = {key[1]: key for key in records}
    actions: dict[str, dict[tuple[str, str], set[str]]] = defaultdict(lambda: defaultdict(set))
    for source, kind, target, action in _relations(universe, state):
        actions[source][kind, target].update([action] if action else [])
    people = Counter(
        id
        for each in universe.principals
        for id in (each.unit_id, each.organisation_id, each.tenant_id)
    )
    inactive = {row.principal_id for row in (state and state.inactive_principals) or ()}
    items = {}
    for key, record in records.items():
        id, fields = str(key[1]), asdict(record)
        parents = (keys[fields[name]] for name in _PARENTS if fields.get(name) not in (None, id))
        facts = {name: fields[name] for name in fields if name.endswith(("_kind", "actions"))}
        summary = [words(facts[name]) for name in facts if name.endswith("_kind")]
        if id in inactive:
            summary.append("inactive")
        if people[id]:
            summary.append(counted(people[id], "principal"))
        facts["summary"] = ", ".join(summary)
        related = actions.get(id, {}).items()
        links = [Link(kind, keys[end], sorted(note)) for (kind, end), note in related]
        items[id] = Item(key, record.display_label, facts, links, next(parents, None))
    return items
