// Search and filters, and the list of what they find.

import { address, go, link, selected, selecting, titleOf } from "./address.js";
import { button, byId, choice, fill, h, number } from "./dom.js";
import {
  here,
  hooks,
  inOrder,
  inTime,
  kinds,
  nameOf,
  nodes,
  ofKind,
  projection,
  rootOf,
} from "./model.js";
import { gist, kindOf } from "./scenes.js";

const PAGE = 30;
const UNNAMED = 1e6;
const settings = byId("finder").dataset;
const firstKind = kinds.has(settings.firstKind) ? settings.firstKind : projection.totals[0]?.kind;

export const optionsOf = (kind) =>
  ofKind(kind)
    .map((node) => [node.id, nameOf(node)])
    .sort((a, b) => (a[1] < b[1] ? -1 : 1));

/** What lies in no tenant, such as a request, belongs to those of the items that it names. */
function isWithin(tenant, node) {
  const roots = new Set([rootOf(node)]);
  for (const root of roots) {
    for (const { target } of root.kind === tenant.kind ? [] : root.out) roots.add(rootOf(target));
  }
  return roots.has(tenant);
}

/** Filters that narrow the overview too. `within` turns the chosen node into a test of nodes. */
export const scopes = [
  {
    name: "tenant",
    label: "Tenant",
    options: optionsOf(settings.tenantKind),
    within: (tenant) => (node) => isWithin(tenant, node),
  },
];

/** Filters of the list alone. */
export const filters = [
  {
    name: "type",
    label: "List",
    options: projection.totals.map(({ kind, plural }) => [kind, plural]),
    test: (node, kind) => node.kind === kind,
  },
];

/** A test of nodes against the scopes that the address names. */
export function inScope() {
  const tests = scopes.flatMap(({ name, within }) => {
    const chosen = nodes.get(address().get(name));
    return chosen ? [within(chosen)] : [];
  });
  return (node) => tests.every((test) => test(node));
}

/** A link to a list. It drops the search and the filters that it does not set, and shows the list. */
export function listLink(selector, changes, ...children) {
  const cleared = Object.fromEntries([...scopes, ...filters].map(({ name }) => [name, null]));
  const element = link(selector, { ...cleared, q: null, ...changes }, children);
  element.addEventListener("click", () => {
    byId("found").scrollIntoView({ block: isNarrow() ? "start" : "nearest" });
    byId("results").querySelector("a")?.focus({ preventScroll: true });
  });
  return element;
}

/** The chosen scopes, for a `listLink` that counts within them. */
export const chosenScopes = () =>
  Object.fromEntries(scopes.map(({ name }) => [name, address().get(name)]));

/** Whether the list is above the view, and not beside it. */
export const isNarrow = () => byId("view").getBoundingClientRect().left < 100;

function haystack(node) {
  node.text ??= [node.label, node.source_id, gist(node), kindOf(node)]
    .concat(hooks.searched(node), hooks.keywords(node))
    .join(" ")
    .toLowerCase();
  return node.text;
}

/** What the search and the filters find. A name that holds the search comes first, the shortest first. */
export function matches() {
  const now = address();
  const query = (now.get("q") ?? "").trim().toLowerCase();
  const terms = query.split(/\s+/).filter(Boolean);
  const tests = filters.filter(({ name }) => now.get(name));
  const scoped = inScope();
  const rank = (node) => {
    const label = node.label.toLowerCase();
    if (node.source_id.toLowerCase() === query) return 0;
    if (query && terms.every((term) => label.includes(term))) return label.length;
    return UNNAMED + (node.kind === firstKind ? 0 : 1);
  };
  return projection.nodes
    .filter(scoped)
    .filter((node) => tests.every(({ name, test }) => test(node, now.get(name))))
    .filter((node) => terms.every((term) => haystack(node).includes(term)))
    .map((node) => [rank(node), node])
    .sort(([r, a], [s, b]) => r - s || a.box.x - b.box.x || inTime(a, b) || inOrder(a, b))
    .map(([, node]) => node);
}

function result(node) {
  const kind = gist(node)?.includes(kindOf(node).toLowerCase()) ? "" : kindOf(node);
  const about = hooks.listing(node) ?? [kind, gist(node)];
  const badges = hooks.badges(node);
  const item = link(
    "a",
    selecting(node),
    titleOf(node),
    h("small", {}, about.filter(Boolean).join(" · ")),
    badges.length > 0 && h("span.pills", {}, badges),
  );
  item.dataset.node = node.id;
  return h("li", {}, item);
}

function listResults(found, count) {
  const more = () => {
    listResults(found, count + 5 * PAGE);
    byId("results").children[count].firstChild.focus();
  };
  const rest = found.length > count && h("li", {}, button("Show more", more));
  fill(byId("results"), found.slice(0, count).map(result), rest);
}

let listedFor;

export function updateFinder() {
  const now = address();
  const controls = [...byId("filters").querySelectorAll("select")];
  const key = JSON.stringify(["q", ...controls.map(({ id }) => id)].map((name) => now.get(name)));
  if (key !== listedFor) {
    listedFor = key;
    for (const control of controls) control.value = now.get(control.id) ?? "";
    byId("search").value = now.get("q") ?? "";
    const found = matches();
    const kind = found.every((node) => node.kind === found[0].kind) && kinds.get(found[0]?.kind);
    const noun = kind ? (found.length > 1 ? kind.plural : kind.label).toLowerCase() : "found";
    byId("found").textContent = found.length
      ? `${number(found.length)} ${noun}${here}`
      : `Nothing${here} matches.`;
    listResults(found, PAGE);
    byId("results").scrollTop = 0;
  }
  const current = selected()?.id;
  for (const item of byId("results").querySelectorAll("a")) {
    item.ariaCurrent = item.dataset.node === current ? "true" : null;
  }
}

export function startFinder() {
  const control = ({ name, label, options }) =>
    choice(label, name, [["", "All"], ...options], (value) => go({ [name]: value }));
  fill(
    byId("filters"),
    [...scopes, ...filters].filter(({ options }) => options.length).map(control),
  );
  const search = byId("search");
  search.addEventListener("input", () => go({ q: search.value }, { replace: true }));
  search.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") byId("results").querySelector("a")?.click();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
}
