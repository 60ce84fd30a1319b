// Building elements. Text only ever enters the page as text nodes.

const present = (child) => child || child === 0;

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(present));
  return element;
}

function configure(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (present(value) || value === "") element.setAttribute(name, value);
  }
  return element;
}

/** `h("p.quiet", {id: "x"}, "text")`. A function among the attributes listens to that event. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = configure(document.createElement(tag), attributes);
  element.classList.add(...classes.filter(Boolean));
  return fill(element, children);
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(configure(element, attributes), children);
}

export const byId = (id) => document.getElementById(id);
export const embedded = (id) => JSON.parse(byId(id).textContent);
export const words = (name) => name.replaceAll("_", " ");
export const sentence = (name) => words(name).replace(/^./, (first) => first.toUpperCase());
export const clock = (time) => time.replace("T", " ").replace("Z", " UTC");
export const shortId = (id) => id.replace(/(?<=\b[0-9a-f]{8})-[0-9a-f-]{27}/g, "");
export const number = (count) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const joined = (items, mark = ", ") => items.flatMap((item) => [mark, item]).slice(1);
export const unique = (items) => [...new Set(items)].filter(Boolean);

export function few(names, limit = 2) {
  const more = names.length - limit;
  return names.slice(0, limit).join(", ") + (more > 0 ? ` and ${number(more)} more` : "");
}

export const button = (label, click, attributes) =>
  h("button", { type: "button", click, ...attributes }, label);

export const panel = (title, ...children) => h("section.panel", {}, h("h2", {}, title), children);

export const facts = (pairs) =>
  h(
    "dl.facts",
    {},
    pairs.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );

/** A row starts with its heading, or is only one. A cell is content, or a `td` of its own. */
export function table(label, headings, rows) {
  const titles = headings.map((heading) => h("th", { scope: "col" }, heading));
  const cell = (content, index) =>
    configure(content?.tagName === "TD" ? content : h("td", {}, content), {
      "data-label": titles[index + 1].textContent,
    });
  const line = ([first, ...rest]) =>
    rest.length
      ? h("tr", {}, h("th", { scope: "row" }, first), rest.map(cell))
      : h("tr", {}, h("th.group", { colspan: headings.length }, first));

  return h(
    "div.scroller",
    { tabindex: 0, role: "group", "aria-label": label },
    h("table.terms", {}, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, rows.map(line))),
  );
}

/** `options` are pairs of value and text. */
export function choice(label, id, options, change) {
  const items = options.map(([value, text]) => h("option", { value }, text));
  const select = h("select", { id, change: () => change(select.value) }, items);
  return h("label", {}, `${label} `, select);
}
