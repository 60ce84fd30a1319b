// The selection and the filters live in the address, so that any view can be linked.

import { h } from "./dom.js";
import { bySource, nameOf, nodes } from "./model.js";

export const SELECTION = { case: null, node: null, at: null, kind: null };
/** An empty address opens the page's focus, so the overview has a name. */
const OVERVIEW = "overview";
const hashOf = (parameters) => `#${String(parameters) || OVERVIEW}`;

let unwritten = null;
addEventListener("popstate", () => {
  unwritten = null;
});

export const address = () => new URLSearchParams(unwritten ?? location.hash.slice(1));

/**
 * Null or empty values leave the address. Small steps replace the entry in the history. Those of a
 * drag are `passing`, and stay out of it: browsers refuse to change it many times a second.
 */
export function go(changes, { replace = false, passing = false } = {}) {
  const next = address();
  next.delete(OVERVIEW);
  for (const [name, value] of Object.entries(changes)) {
    if (value) next.set(name, value);
    else next.delete(name);
  }
  unwritten = passing ? next : null;
  if (!passing) history[replace ? "replaceState" : "pushState"](null, "", hashOf(next));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/**
 * A link that keeps the filters when it is followed, and is short when it is copied. `changes` may
 * be a function, which is asked again when the link is used.
 */
export function link(selector, changes, ...children) {
  const now = typeof changes === "function" ? changes : () => changes;
  const href = () => hashOf(new URLSearchParams(Object.entries(now()).filter(([, set]) => set)));
  const click = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go({ ...SELECTION, ...now() });
  };
  const refresh = ({ currentTarget }) => currentTarget.setAttribute("href", href());
  return h(selector, { href: href(), click, focus: refresh, pointerdown: refresh }, children);
}

export const selecting = (node) =>
  bySource(node.source_id) === node ? { case: node.source_id } : { node: node.id };
export const titleOf = (node) =>
  h("b", {}, node.label, node.tag && h("span.tag", {}, ` (${node.tag})`));
export const linkTo = (node) => link("a", selecting(node), nameOf(node));

/** The id of a pair that is no node opens the first of the two. */
export const nodeOfCase = (id) => bySource(id) ?? bySource(id?.split(" ")[0]);

export function selected() {
  const now = address();
  return nodes.get(now.get("node")) ?? nodeOfCase(now.get("case"));
}
