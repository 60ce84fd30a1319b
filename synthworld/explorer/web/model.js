// The projection, indexed, and the hooks by which later scripts change the page.

import { embedded, shortId } from "./dom.js";

export const projection = embedded("synthworld-projection");
export const kinds = new Map(projection.totals.map((total) => [total.kind, total]));
export const nodes = new Map();
export const entries = projection.timeline;
/** By their ids in the package. */
export const sources = new Map();

/** What a family's scripts may change, and the general answer of each. */
export const hooks = {
  /** A line that tells a node from others of its kind. */
  gist: (node) => fact(node, "summary") ?? parentOf(node)?.label,
  /** The parts of a search result's second line, in place of its kind and gist. */
  listing: () => null,
  /** The texts that a search looks at, besides a node's names. */
  searched: (node) => node.properties.flatMap(({ value }) => value),
  /** `{tone, text}` of a node at an entry of the timeline. The tone is live, waiting or ended. */
  stateAt: () => null,
  /** A link for a text that names a node by more than its id. */
  reference: () => null,
  /** What the node at an edge's `end`, "source" or "target", is to the node at the other. */
  role: () => null,
  /** Whether a node is an event, and so opens at its own instant. */
  isEvent: () => false,
  /** Any of the parts of `main.js`'s view of a node, or of the overview, in place of the general. */
  view: () => ({}),
  badges: () => [],
  /** Links that follow the heading. */
  shortcuts: () => [],
  keywords: () => "",
  text: (_, text) => text,
  panels: () => ({}),
};

/** Puts these hooks before the present ones, which still answer where these give `undefined`. */
export function extend(own) {
  for (const [name, hook] of Object.entries(own)) {
    const earlier = hooks[name];
    hooks[name] = (...given) => hook(...given) ?? earlier(...given);
  }
}

for (const node of projection.nodes) {
  node.out = [];
  node.in = [];
  node.entries = [];
  nodes.set(node.id, node);
  if (!sources.has(node.source_id)) sources.set(node.source_id, node);
}
for (const alike of Map.groupBy(nodes.values(), (node) => `${node.kind} ${node.label}`).values()) {
  for (const node of alike.length > 1 ? alike : []) node.tag = shortId(node.source_id);
}
for (const edge of projection.edges) {
  edge.source = nodes.get(edge.source_node_id);
  edge.target = nodes.get(edge.target_node_id);
  edge.source.out.push(edge);
  edge.target.in.push(edge);
}
for (const box of embedded("synthworld-layout").coordinates) nodes.get(box.node_id).box = box;
entries.forEach((entry, position) => {
  entry.position = position;
  entry.nodes = entry.related_node_ids.map((id) => nodes.get(id));
  for (const node of entry.nodes) node.entries.push(entry);
});

export const bySource = (id) => sources.get(id);
/** A label, with the start of the id where another node of its kind has the same. */
export const nameOf = (node) => (node.tag ? `${node.label} (${node.tag})` : node.label);
export const fact = (item, key) => item?.properties.find((each) => each.key === key)?.value;
export const inOrder = (a, b) => a.box.x - b.box.x || a.box.y - b.box.y;
export const inTime = (a, b) => (a.entries[0]?.position ?? 0) - (b.entries[0]?.position ?? 0);
export const ofKind = (kind) => projection.nodes.filter((node) => node.kind === kind);
export const parentOf = (node) => nodes.get(node?.parent_node_id);
export const rootOf = (node) => (parentOf(node) ? rootOf(parentOf(node)) : node);

export const targetsOf = (node, kind) =>
  (node?.out ?? []).filter((edge) => edge.kind === kind).map((edge) => edge.target);
export const sourcesOf = (node, kind) =>
  (node?.in ?? []).filter((edge) => edge.kind === kind).map((edge) => edge.source);

/** Where counts are of a sample, the words that say so. */
export const here = projection.sample ? " on this page" : "";
