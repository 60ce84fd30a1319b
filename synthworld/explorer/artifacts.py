"""Explorer's JSON artifacts: a public projection, its layout, and the evaluator's overlay."""

from datetime import datetime
from functools import cached_property
from typing import Any, Literal

from synthworld.core.canonical import canonical, sha256
from synthworld.core.errors import SynthWorldError
from synthworld.core.records import Record

WATERMARK = "EVALUATOR VIEW - CONTAINS REFERENCE TRUTH"


class Property(Record, frozen=True, kw_only=True):
    key: str
    value: str | tuple[str, ...]


class Node(Record, frozen=True, kw_only=True):
    id: str
    source_id: str
    kind: str
    label: str
    parent_node_id: str | None
    properties: tuple[Property, ...]


class Edge(Record, frozen=True, kw_only=True):
    id: str
    kind: str
    source_node_id: str
    target_node_id: str
    label: str
    properties: tuple[Property, ...]


class Entry(Record, frozen=True, kw_only=True):
    """One event. A lifecycle event's index counts within the lifecycle stream."""

    source_event_id: str
    source_event_index: int
    occurred_at: datetime
    kind: str
    related_node_ids: tuple[str, ...]
    related_edge_ids: tuple[str, ...]
    properties: tuple[Property, ...]


class Total(Record, frozen=True, kw_only=True):
    """How many nodes of one kind the whole world has, if known, and the layer that they fill."""

    kind: str
    label: str
    plural: str
    layer: int
    count: int | None


class Projection(Record, frozen=True, kw_only=True, dict=True, gc=True):
    """A public tree as a graph. `sample` says which part it holds, when it is not the whole."""

    schema_version: Literal["1.0.0"] = "1.0.0"
    profile: str
    visibility: Literal["public"] = "public"
    source: dict[str, Any]
    title: str
    description: str
    totals: tuple[Total, ...]
    sample: str | None = None
    focus_node_id: str | None = None
    overview_node_ids: tuple[str, ...] = ()
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    timeline: tuple[Entry, ...] = ()

    @cached_property
    def digest(self) -> str:
        return sha256(canonical(self))

    @property
    def public_digest(self) -> str:
        return str(self.source["public_artifact_set_sha256"])


class Box(Record, frozen=True, kw_only=True):
    node_id: str
    x: int
    y: int
    width: int
    height: int


class Viewport(Record, frozen=True, kw_only=True):
    width: int
    height: int


class Layout(Record, frozen=True, kw_only=True):
    schema_version: Literal["1.0.0"] = "1.0.0"
    digest_algorithm: Literal["sha256"] = "sha256"
    public_projection_digest: str
    world_id: str | None
    world_seed: int | None
    options: dict[str, Any]
    viewport: Viewport
    coordinates: tuple[Box, ...]


class Annotation(Record, frozen=True, kw_only=True):
    id: str
    source_action_event_id: str | None
    target_id: str
    kind: str
    label: str
    value: str
    properties: tuple[Property, ...]


class Overlay(Record, frozen=True, kw_only=True):
    """The truth about a projection's nodes. It holds no coordinates."""

    schema_version: Literal["1.0.0"] = "1.0.0"
    digest_algorithm: Literal["sha256"] = "sha256"
    visibility: Literal["evaluator"] = "evaluator"
    watermark: str = WATERMARK
    public_projection_digest: str
    evaluator_artifact_set_digest: str
    annotations: tuple[Annotation, ...]


def check_layout(projection: Projection, layout: Layout) -> None:
    """Raises unless the layout is this projection's and places each node exactly once."""
    placed = sorted(box.node_id for box in layout.coordinates)
    bound = layout.public_projection_digest == projection.digest
    require_own(bound and placed == [node.id for node in projection.nodes], "layout")


def check_overlay(projection: Projection, overlay: Overlay) -> None:
    """Raises unless the overlay is this projection's and annotates only its nodes."""
    targets = {annotation.target_id for annotation in overlay.annotations}
    bound = overlay.public_projection_digest == projection.digest
    require_own(bound and targets <= {node.id for node in projection.nodes}, "overlay")


def require_own(belongs: bool, what: str) -> None:
    if not belongs:
        remedy = "make it again from the package that this page shows"
        raise SynthWorldError(
            f"the {what} was made for another package or projection", None, remedy
        )
