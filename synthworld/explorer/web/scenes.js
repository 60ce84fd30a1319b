// The overview, and the neighbourhood of any node.

import { counted, number, unique, words } from "./dom.js";
import { fact, here, hooks, inOrder, kinds, nodes, projection } from "./model.js";

const NEIGHBOURS = 7;

export const gist = (node) => hooks.gist(node);

export function kindOf(node) {
  const own = fact(node, `${node.kind}_kind`);
  return own ? words(own) : kinds.get(node.kind).label;
}

/** Takes from each list in turn, so that a limit leaves none of them out. */
export function inTurns(lists, limit) {
  const rounds = Array.from({ length: limit }, (_, turn) => lists.map((list) => list[turn]));
  const kept = new Set(unique(rounds.flat()).slice(0, limit));
  return unique(lists.flat()).filter((item) => kept.has(item));
}

/** The nodes that the projection names for its overview, in its order and the layout's columns. */
export function excerpt() {
  const shown = projection.overview_node_ids
    .map((id) => nodes.get(id))
    .sort((a, b) => a.box.x - b.box.x);
  const layers = [...Map.groupBy(shown, (node) => node.box.x).values()].map((column) => {
    const titles = unique(column.map((node) => kinds.get(node.kind).plural));
    const card = (node) => ({
      node,
      kind: titles.length > 1 && kindOf(node),
      lines: [fact(node, "summary")],
    });
    return { title: titles.join(", "), cards: column.map(card) };
  });
  const column = new Map(
    layers.flatMap(({ cards }, index) => cards.map(({ node }) => [node, index])),
  );
  const links = shown
    .flatMap((node) => node.out)
    .filter(({ source, target }) => Math.abs(column.get(source) - column.get(target)) <= 1)
    .map(({ source, target }) => ({ from: source, to: target }));
  const caption = `${number(shown.length)} of this page's ${number(nodes.size)} items. Select one to see all that it touches.`;
  return { title: "A first look", caption, centred: true, layers, links };
}

/** What points at a node, and what it points at. */
export function neighbourhood(node) {
  const taken = new Set([node]);
  const side = (edges, end, phrase) => {
    const free = edges.filter((edge) => !taken.has(edge[end]));
    const groups = Map.groupBy(free, (edge) => `${edge[end].kind} ${edge.kind}`);
    const lists = [...groups.values()].map((own) => own.map((edge) => edge[end]).sort(inOrder));
    const shown = inTurns(lists, NEIGHBOURS).sort(inOrder);
    for (const other of shown) taken.add(other);
    return shown.map((other) => {
      const own = free.filter((edge) => edge[end] === other);
      const labels = own.map((edge) => edge.label).sort();
      return {
        node: other,
        kind: hooks.role(own[0], end) ?? phrase(labels.join(", "), kindOf(other)),
        lines: [gist(other)],
      };
    });
  };
  const before = side(node.in, "source", (label, kind) => `${kind} · ${label}`);
  const after = side(node.out, "target", (label, kind) => `${label} · ${kind}`);
  const all = unique([
    ...node.in.map((edge) => edge.source),
    ...node.out.map((edge) => edge.target),
  ]);
  return {
    title: "Connections",
    caption: `${taken.size - 1} of ${counted(all.length, "connected item")}${here}. The inspector lists them by relation.`,
    centred: true,
    layers: [
      { title: "From", cards: before },
      { title: kindOf(node), cards: [{ node, lines: [gist(node)], chosen: true }] },
      { title: "To", cards: after },
    ],
    links: [
      ...before.map((card) => ({ from: card.node, to: node, via: [card.node] })),
      ...after.map((card) => ({ from: node, to: card.node, via: [card.node] })),
    ],
  };
}
