"""The families, by name. Each is imported on first use.

Another distribution adds one with an entry point in the group `synthworld.families`.
"""

from collections.abc import Iterator
from pkgutil import resolve_name

from synthworld.core.errors import SynthWorldError, unknown
from synthworld.core.family import Family, Task
from synthworld.core.package import Tree

_FOLDERS = (
    "agentic",
    "core_world",
    "exposure",
    "extraction",
    "entity_resolution",
    "relationship",
    "risk",
    "ambiguity",
    "enterprise_access",
    "authorization",
    "identity_fabric",
    "tool_access",
    "memory",
    "broker_removal",
    "displacement",
    "redaction",
    "wallet",
)
BUILT_IN = {name.replace("_", "-"): f"synthworld.{name}.family:FAMILY" for name in _FOLDERS}
DEFAULT_FAMILY = _FOLDERS[0]
"""Of the pytest fixture and of a systems file. Its task has the same name."""


def _targets() -> dict[str, str]:
    from importlib.metadata import entry_points

    outside = {point.name: point.value for point in entry_points(group="synthworld.families")}
    return BUILT_IN | {name: outside[name] for name in sorted(outside.keys() - BUILT_IN)}


def family_names() -> list[str]:
    return list(_targets())


def family(name: str) -> Family:
    target = BUILT_IN.get(name) or _targets().get(name)
    if target is None:
        raise unknown("family", name, family_names())
    try:
        found: Family = resolve_name(target)
    except (ImportError, AttributeError) as error:
        remedy = "mend the entry point, or uninstall the distribution that has it"
        raise SynthWorldError(f"cannot load {target}: {error}", f"family {name}", remedy) from error
    return found


def families() -> list[Family]:
    return [family(name) for name in family_names()]


def family_of(tree: Tree) -> Family:
    if tree.origin:
        return family(tree.origin.family)
    if tree.adopted_by:
        return family(tree.adopted_by)
    return next(each for each in map(family, BUILT_IN) if each.opens_without_origin)


def task(name: str) -> tuple[Family, Task]:
    """A task and its family. Naming a task after its family spares importing the others."""
    for owner in _likeliest_first(name):
        for found in owner.tasks:
            if name in (found.name, *found.aliases, *found.stored_aliases):
                return owner, found
    raise unknown("task", name, (each.name for owner in families() for each in owner.tasks))


def _likeliest_first(task_name: str) -> Iterator[Family]:
    yield from (family(name) for name in BUILT_IN if name in task_name)
    names = sorted(family_names(), key=lambda name: not task_name.startswith(name))
    yield from map(family, names)
