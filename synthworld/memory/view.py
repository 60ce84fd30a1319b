"""Memory in Explorer: each user, with their notes, what became of them, and their probes."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from synthworld.core.package import Package, Tree
from synthworld.core.report import Failure
from synthworld.core.text import short
from synthworld.explorer.family_view import Note as CaseNote
from synthworld.explorer.graph import Graph, Key, Kind
from synthworld.explorer.items import Item, ItemView, Link, Names, Truth
from synthworld.memory.records import (
    ANSWERS,
    STEPS,
    Clock,
    Correction,
    Erasure,
    Event,
    Membership,
    Note,
    Probe,
    Sharing,
    UserErasure,
)
from synthworld.memory.task.wording import asked

_OPENING_USERS = 4


def _user(tenant: str, user: str) -> Key:
    return "user", f"{tenant!a} {user!a}"


def _abridged(id: str) -> str:
    """Ids that are nearly alike differ at an end, so a UUID can do without its middle."""
    return re.sub(r"(-[0-9a-fA-F]{4}){3}-", "…", id)


def _readers(event: Note | Sharing) -> str:
    return ", ".join((*event.readers, *event.reader_groups))


def _change(event: Event) -> tuple[str, dict[str, object]]:
    match event:
        case Correction():
            return "Correction", {"content": event.text}
        case Sharing():
            return "New access list", {"readers": _readers(event) or "nobody"}
        case Membership():
            return "New groups", {"groups": ", ".join(event.groups)}
        case Clock():
            return "New time", {"now": str(event.now)}
    return "Erasure of the user" if isinstance(event, UserErasure) else "Erasure", {}


def _item(line: int, event: Event) -> Item:
    owner = None if isinstance(event, Clock) else _user(event.tenant, event.user)
    if isinstance(event, Probe):
        facts = {"summary": asked(event), "event": line, "agent": event.agent}
        return Item(("probe", event.id), f"Probe {short(event.id)}", facts, parent=owner)
    if type(event) is Note:
        facts = {"summary": f"event {line}", "content": event.text, "agent": event.agent}
        facts |= {
            "readers": _readers(event) or None,
            "expires": event.expires and str(event.expires),
        }
        label = f"{event.kind.capitalize()} {short(event.id)}"
        return Item(("note", event.id), label, facts, parent=owner)
    label, details = _change(event)
    links = []
    if isinstance(event, Correction | Sharing | Erasure):
        links.append(Link("changes", ("note", event.id)))
    return Item(
        ("change", f"event-{line}"), label, {"summary": f"event {line}"} | details, links, owner
    )


class MemoryView(ItemView):
    kinds = (
        Kind("user", "User", "Users", 0),
        Kind("note", "Note", "Notes", 1),
        Kind("change", "Change", "Changes", 2),
        Kind("probe", "Probe", "Probes", 3),
    )

    def caption(self, public: Tree) -> str:
        return "Lines lead from a user to what they stored, changed and asked."

    def items(self, public: Tree) -> Iterator[Item]:
        seen: set[Key] = set()
        for line, step in enumerate(STEPS.rows(public), 1):
            event = step.event
            if not isinstance(event, Clock) and _user(event.tenant, event.user) not in seen:
                seen.add(key := _user(event.tenant, event.user))
                facts = {"summary": _abridged(event.tenant), "user": event.user}
                yield Item(key, _abridged(event.user), facts | {"tenant": event.tenant})
            yield _item(line, event)

    def overview(self, graph: Graph) -> list[Key]:
        """The first few users who have only a handful of notes and probes."""
        sizes = Counter(node.parent for node in graph.nodes.values())
        users = [key for key in graph.nodes if key[0] == "user" and 1 < sizes[key] < 10]
        first = users[:_OPENING_USERS]
        return [*first, *(key for key, node in graph.nodes.items() if node.parent in first)]

    def truth(self, package: Package, ids: Collection[str]) -> Iterator[Truth]:
        for answer in ANSWERS.rows(package):
            if answer.id in ids:
                facts = {"because": answer.variation, "rule": answer.rule, "twin": answer.twin}
                yield Truth(answer.id, "Must", f"{answer.expected} {answer.value}", facts)

    def companions(self, package: Package, ids: Collection[str]) -> Iterable[str]:
        return (answer.twin for answer in ANSWERS.rows(package) if answer.id in ids)

    def note(self, failure: Failure, names: Names) -> CaseNote:
        variation, *lines = (line.strip() for line in failure.why.split("\n"))
        return super().note(failure, names)._replace(remark=variation, why=tuple(lines))
