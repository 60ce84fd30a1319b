"""The view of a family without a timeline, made from a stream of its items and their truth."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from synthworld import registry
from synthworld.core.package import Package, Tree
from synthworld.core.progress import track
from synthworld.core.report import Failure
from synthworld.core.text import short
from synthworld.explorer.artifacts import Annotation, Projection
from synthworld.explorer.family_view import Note, View
from synthworld.explorer.figures import Records
from synthworld.explorer.graph import Graph, Key, Kind, annotation, as_text, unknown_focus, words
from synthworld.explorer.overviews import small_parts

WHOLE_WEIGHT = 24_000
"""Of nodes and edges together. Past it, a page holds a sample."""
FIRST_OF_A_KIND = 200
SAMPLED_LINKS = 40
VALUE = "value"
"""The kind of a node that is no item: a text that several items link to."""

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Link(NamedTuple):
    kind: str
    target: Key
    note: Sequence[str] = ()


class Item(NamedTuple):
    """A node. Its `summary` fact is shown under its label, and its `content` as a text."""

    key: Key
    label: str
    facts: Mapping[str, object] = {}
    links: Sequence[Link] = ()
    parent: Key | None = None

    @property
    def named(self) -> list[Key]:
        targets = [link.target for link in self.links]
        return [self.parent, *targets] if self.parent else targets

    @property
    def weight(self) -> int:
        return 1 + len(self.named)


class Truth(NamedTuple):
    """Something that the evaluator knows about the item with this id."""

    id: str
    label: str
    value: object
    facts: Mapping[str, object] = {}
    kind: str | None = None
    """Its name in the overlay. By default that is the label, in snake case."""


class Names:
    """The labels of the items whose ids some values hold."""

    def __init__(self, items: Iterable[Item], values: Iterable[object]) -> None:
        wanted = {id for text in _texts(list(values)) for id in (text, *_UUID.findall(text))}
        self.items = {item.key[1]: item for item in items if item.key[1] in wanted}

    def of(self, value: Any) -> Any:
        """The value with a name for each id in it."""
        if isinstance(value, list | tuple):
            return tuple(map(self.of, value))
        if not isinstance(value, str):
            return value
        if value in self.items:
            return self.items[value].label
        return with_names(value, self.items)

    def side_by_side(self, ids: Iterable[object]) -> Records:
        """The facts of those items that exist, without their summaries."""
        items = [self.items[id] for id in map(str, ids) if id in self.items]
        facts = [{k: v for k, v in item.facts.items() if k != "summary"} for item in items]
        return Records.of([item.label for item in items], facts)


def with_names(text: str, items: Mapping[Any, Item]) -> str:
    """Each UUID becomes its item's label, or is cut short."""
    return _UUID.sub(lambda id: items[id[0]].label if id[0] in items else short(id[0]), text)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Collection):
        for each in value:
            yield from _texts(each)


class ItemView(View):
    """A family gives `items` and `truth`. All the rest has a default."""

    profile = "items-v1"
    kinds: tuple[Kind, ...] = ()
    """A kind of item that is not listed is named after itself, and gets a column of its own."""

    @abstractmethod
    def items(self, public: Tree) -> Iterable[Item]:
        """Called several times for a large world, which is never held whole."""

    @abstractmethod
    def truth(self, package: Package, ids: Collection[str]) -> Iterable[Truth]:
        """About at least the items with these ids, which are the ones on the page."""

    def caption(self, public: Tree) -> str:
        """What the graph's lines mean."""
        return ""

    def overview(self, graph: Graph) -> Sequence[Key]:
        """The nodes that the page opens on."""
        return small_parts(graph)

    def note(self, failure: Failure, names: Names) -> Note:
        is_item = failure.id in names.items
        return Note(
            title=names.of(failure.id) if is_item else f"Case {names.of(failure.id)}",
            expected=names.of(failure.expected),
            observed=names.of(failure.observed),
            case=failure.id if is_item else None,
            remark=names.of(failure.why),
        )

    def notes(self, package: Package, failures: Collection[Failure]) -> Iterator[Note]:
        values = [(each.id, each.expected, each.observed, each.why) for each in failures]
        names = Names(self.items(package.public), values)
        return (self.note(failure, names) for failure in failures)

    def annotate(self, projection: Projection, package: Package) -> Iterator[Annotation]:
        nodes = {node.source_id: node for node in projection.nodes}
        for id, label, value, facts, kind in self.truth(package, nodes.keys()):
            if id in nodes:
                kind = kind or label.lower().replace(" ", "_")
                yield annotation(nodes[id], kind, label, str(as_text(value)), **facts)

    def fits(self, public: Tree) -> bool:
        weights = accumulate(item.weight for item in self.items(public))
        return all(weight <= WHOLE_WEIGHT for weight in weights)

    def project(self, public: Tree, focus: str | None, include: Collection[str]) -> Projection:
        items, counts = _chosen(partial(self.items, public), focus, set(include))
        kinds = {kind.name: kind for kind in self.kinds}
        for name in *counts, VALUE:
            label = words(name).capitalize()
            kinds.setdefault(name, Kind(name, label, f"{label}s", len(kinds)))
        graph = _graph(kinds.values(), items)
        graph.counts = {**counts, VALUE: None}
        if len(items) < counts.total():
            which = f"the first {FIRST_OF_A_KIND} of each kind"
            if focus:
                which = graph.nodes[graph.find(focus)].label
            elif include:
                which += ", the cases under review"
            graph.sample = (
                f"This page holds {len(items):,} of {counts.total():,} items: {which}, "
                "and some neighbours."
            )
        family = registry.family_of(public)
        source = {
            "synthetic": True,
            "family": family.name,
            "public_artifact_set_sha256": public.digest,
        }
        if public.origin:
            source["seed"] = public.origin.seed
        return graph.seal(
            focus,
            self.overview(graph),
            profile=self.profile,
            source=source,
            title=family.name.replace("-", " ").capitalize(),
            description=f"{family.description} {self.caption(public)}".rstrip(),
        )


def _chosen(
    read: Callable[[], Iterable[Item]], focus: str | None, include: set[str]
) -> tuple[list[Item], Counter[str]]:
    whole: list[Item] = []
    starts: list[Item] = []
    counts, weight = Counter[str](), 0
    for item in track(read(), "Sampling"):
        kind, id = item.key
        counts[kind] += 1
        weight += item.weight
        if weight <= WHOLE_WEIGHT:
            whole.append(item)
        if id in include or id == focus or (not focus and counts[kind] <= FIRST_OF_A_KIND):
            starts.append(item)
    if focus and all(item.key[1] != focus for item in starts):
        raise unknown_focus(focus)
    if not focus and weight <= WHOLE_WEIGHT:
        return whole, counts
    return _with_neighbours(read, starts, 200 if focus else 3), counts


def _with_neighbours(
    read: Callable[[], Iterable[Item]], starts: list[Item], breadth: int
) -> list[Item]:
    """Adds up to `breadth` items for each thing that a start is or names, then what those name."""
    kept = {item.key: item._replace(links=item.links[:SAMPLED_LINKS]) for item in starts}
    named = {key for item in kept.values() for key in item.named}
    room = dict.fromkeys([*kept, *named], breadth)
    weight = sum(item.weight for item in kept.values())
    for item in track(read(), "Collecting"):
        hub = next((key for key in item.named if room.get(key)), None)
        if item.key not in kept and (item.key in named or (hub and weight < WHOLE_WEIGHT // 2)):
            links = sorted(item.links, key=lambda link: link.target not in room)[:SAMPLED_LINKS]
            kept[item.key] = item._replace(links=links)
            weight += 2 + len(links)
            if hub:
                room[hub] -= 1
    missing = {key for item in kept.values() for key in item.named if key not in kept}
    if any(kind != VALUE for kind, _ in missing):
        ends = (item._replace(links=()) for item in read() if item.key in missing)
        kept |= {item.key: item for item in ends}
    return list(kept.values())


def _graph(kinds: Iterable[Kind], items: list[Item]) -> Graph:
    graph = Graph(kinds)
    holders = Counter(link.target for item in items for link in item.links)
    for item in items:
        graph.node(item.key, item.label, item.parent, **item.facts)
        if item.parent:
            graph.edge(item.parent, "contains", item.key)
        for kind, target, note in item.links:
            graph.edge(item.key, kind, target, note=note)
            if target[0] == VALUE and holders[target] > 1:
                graph.node(
                    target, str(target[1]), summary=f"in {holders[target]:,} items of this page"
                )
    return graph
