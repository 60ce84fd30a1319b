"""Collecting nodes and edges under the ids of their records, and sealing them as artifacts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from synthworld.core.errors import SynthWorldError
from synthworld.core.text import counted as counted
from synthworld.core.text import in_utc
from synthworld.core.uuids import encoded, uuid5_after
from synthworld.explorer import artifacts as a

Key = tuple[str, str | None]
"""A node's kind and source id. A null id stands for a reference that a record leaves out."""

_uuid = uuid5_after("8d21366a-84bf-5fa8-87bc-7e36aa36e782")


class Kind(NamedTuple):
    """A kind of node. `layer` is its column, counted from the left."""

    name: str
    label: str
    plural: str
    layer: int


class _Draft(NamedTuple):
    label: str
    parent: Key | None
    facts: Mapping[str, object]


def identify(domain: str, *parts: str | None) -> str:
    return domain + ":" + _uuid(f"{domain}\0{encoded(*parts)}")


def words(name: str) -> str:
    return name.replace("_", " ")


def properties(facts: Mapping[str, object]) -> tuple[a.Property, ...]:
    """Sorted by key, without the null and empty ones."""
    pairs = ((key, as_text(facts[key])) for key in sorted(facts))
    return tuple(a.Property(key=key, value=value) for key, value in pairs if value)


def as_text(value: object) -> str | tuple[str, ...]:
    if isinstance(value, tuple | list):
        return tuple(value)
    if isinstance(value, datetime):
        return in_utc(value).isoformat().replace("+00:00", "Z")
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def annotation(node: a.Node, kind: str, label: str, value: str, /, **facts: object) -> a.Annotation:
    return a.Annotation(
        id=identify("annotation", kind, node.id),
        source_action_event_id=None,
        target_id=node.id,
        kind=kind,
        label=label,
        value=value,
        properties=properties(facts),
    )


def seal_overlay(
    projection: a.Projection, annotations: Iterable[a.Annotation], evaluator_digest: str
) -> a.Overlay:
    return a.Overlay(
        public_projection_digest=projection.digest,
        evaluator_artifact_set_digest=evaluator_digest,
        annotations=tuple(sorted(annotations, key=lambda each: each.id)),
    )


def unknown_focus(focus: str) -> SynthWorldError:
    remedy = "give a whole id, as the package, a report or a page's inspector shows it"
    return SynthWorldError(f"nothing in this package has the id {focus!r}", "--focus", remedy)


class Graph:
    """Edges and parents that name a missing node are dropped, so a sample needs no care."""

    def __init__(self, kinds: Iterable[Kind]) -> None:
        self.kinds = {kind.name: kind for kind in kinds}
        self.nodes: dict[Key, _Draft] = {}
        self.edges: dict[tuple[Key, str, Key], Mapping[str, object]] = {}
        self.counts: dict[str, int | None] = {}
        """Of the whole world, by kind, where that is not the number of nodes. None: unknown."""
        self.sample: str | None = None
        self._ids: dict[Key, str] = {}

    def node(self, key: Key, label: str, parent: Key | None = None, /, **facts: object) -> Key:
        self.nodes[key] = _Draft(label, parent, facts)
        return key

    def edge(self, source: Key, kind: str, target: Key, /, **facts: object) -> None:
        self.edges[source, kind, target] = facts

    def id(self, key: Key) -> str:
        if key not in self._ids:
            self._ids[key] = identify("node", *key)
        return self._ids[key]

    def ids(self, keys: Iterable[Key]) -> tuple[str, ...]:
        return tuple(self.id(key) for key in keys if key in self.nodes)

    def edge_id(self, source: Key, kind: str, target: Key) -> str:
        return identify("edge", kind, self.id(source), self.id(target))

    def find(self, focus: str) -> Key:
        for kind in self.kinds:
            if (kind, focus) in self.nodes:
                return kind, focus
        raise unknown_focus(focus)

    def seal(self, focus: str | None, overview: Sequence[Key] = (), **fields: Any) -> a.Projection:
        nodes = (
            a.Node(
                id=self.id(key),
                source_id=str(key[1]),
                kind=key[0],
                label=label,
                parent_node_id=self.id(parent) if parent and parent in self.nodes else None,
                properties=properties(facts),
            )
            for key, (label, parent, facts) in self.nodes.items()
        )
        edges = (
            a.Edge(
                id=self.edge_id(source, kind, target),
                kind=kind,
                source_node_id=self.id(source),
                target_node_id=self.id(target),
                label=words(kind),
                properties=properties(facts),
            )
            for (source, kind, target), facts in self.edges.items()
            if source in self.nodes and target in self.nodes
        )
        held = Counter(kind for kind, _ in self.nodes)
        return a.Projection(
            totals=tuple(
                a.Total(
                    kind=name,
                    label=label,
                    plural=plural,
                    layer=layer,
                    count=self.counts.get(name, held[name]),
                )
                for name, label, plural, layer in self.kinds.values()
                if held[name] or self.counts.get(name)
            ),
            sample=self.sample,
            focus_node_id=None if focus is None else self.id(self.find(focus)),
            overview_node_ids=self.ids(overview),
            nodes=tuple(sorted(nodes, key=lambda node: node.id)),
            edges=tuple(sorted(edges, key=lambda edge: edge.id)),
            **fields,
        )
