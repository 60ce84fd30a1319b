// A node's every field and relation, in text.

import { linkTo } from "./address.js";
import {
  button,
  clock,
  facts,
  h,
  joined,
  number,
  panel,
  sentence,
  table,
  unique,
  words,
} from "./dom.js";
import { bySource, fact, hooks, inOrder, kinds } from "./model.js";

const UUID = /([0-9a-f]{8}-[0-9a-f-]{27})/;
const LISTED_LINKS = 12;
const TIME = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;

/** An id shows as the name of what it names. */
export function shown(value) {
  if (value === null || value.length === 0) return "none";
  if (Array.isArray(value[0]))
    return value.map((group, index) => h("div", {}, `Group ${index + 1}: `, shown(group)));
  if (Array.isArray(value)) return joined(value.map(shown));
  if (typeof value === "object") return described(value);
  const text = String(value);
  const link = hooks.reference(text) ?? (bySource(text) && linkTo(bySource(text)));
  if (link) return link;
  return TIME.test(text) ? clock(text) : text;
}

/** An object's fields in a line. One with `text`, `start` and `end` is a span of a text. */
function described(object) {
  const { text, start, end, ...others } = object;
  if (text && end)
    return `${words(Object.values(others).join(" "))} “${text}” at ${start} to ${end}`;
  if (text) return `“${text}”`;
  const pairs = Object.entries(object).map(([key, value]) => [`${words(key)} `, shown(value)]);
  return joined(pairs, "; ");
}

/** A sentence, with a name for each id in it. */
export const named = (text) =>
  text.split(UUID).map((part, index) => (index % 2 ? shown(part) : part));

export const fields = (item, hidden = []) =>
  item.properties
    .filter(({ key }) => !hidden.includes(key))
    .map(({ key, value }) => [sentence(key.replace(/_id(s?)$/, "$1")), shown(value)]);

function related(edges, end) {
  const item = (edge) => {
    const note = edge.properties.flatMap(({ value }) => value).join(", ");
    return [linkTo(edge[end]), note && ` (${note})`];
  };
  const sorted = edges.toSorted((a, b) => inOrder(a[end], b[end]));
  const rest = sorted.slice(LISTED_LINKS);
  const reveal = () => {
    const holder = h("span", {}, joined(rest.map(item)));
    more.replaceWith(holder);
    holder.querySelector("a").focus();
  };
  const more = button(`${number(rest.length)} more`, reveal);
  return joined([...sorted.slice(0, LISTED_LINKS).map(item), ...(rest.length ? [more] : [])]);
}

function relations(edges, end, phrase) {
  const groups = Map.groupBy(
    edges,
    (edge) => hooks.role(edge, end) ?? phrase(edge.label, kinds.get(edge[end].kind)),
  );
  return [...groups.keys()].sort().map((name) => [sentence(name), related(groups.get(name), end)]);
}

/** A few records' fields in columns, with their shared and their differing values marked. */
export function sideBySide(title, records) {
  if (records.length < 2) return null;
  const keys = unique(records.flatMap((record) => record.properties.map(({ key }) => key)));
  const row = (key) => {
    const values = records.map((record) => fact(record, key));
    const cell = (value) => {
      if (!value || values.filter(Boolean).length < 2) return value;
      const isShared = values.indexOf(value) !== values.lastIndexOf(value);
      return isShared
        ? h("td.shared", {}, `=\u00a0${value}`)
        : h("td.differs", {}, `≠\u00a0${value}`);
    };
    return [sentence(key), ...values.map(cell)];
  };
  const rows = keys.filter((key) => !["summary", "source_url"].includes(key)).map(row);
  const element = table(title, ["Field", ...records.map(linkTo)], rows);
  element.classList.add("even");
  return panel(
    title,
    h("p.quiet", {}, "= marks a value that two of the records share, and ≠ one that differs."),
    element,
  );
}

export function textPanel(node) {
  const content = fact(node, "content");
  return content && panel("Text", h("p.prose", {}, hooks.text(node, content)));
}

export function inspector(node, hidden = [], incoming = node.in) {
  return panel(
    "Inspector",
    facts([
      ["Id", h("code", {}, node.source_id)],
      ...fields(node, ["summary", "content", ...hidden]),
      ...relations(incoming, "source", (label, kind) => `${kind.label} → ${label}`),
      ...relations(node.out, "target", (label, kind) => `${label} → ${kind.label.toLowerCase()}`),
    ]),
  );
}
