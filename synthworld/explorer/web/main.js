// Shows what the address selects: the overview, or one node.

import { address, go, link, selected, selecting } from "./address.js";
import { Diagram } from "./diagram.js";
import { byId, fill, h, number } from "./dom.js";
import { filters, isNarrow, listLink, scopes, startFinder, updateFinder } from "./finder.js";
import { inspector, sideBySide, textPanel } from "./inspector.js";
import { hooks, kinds, nodes, ofKind, projection, targetsOf } from "./model.js";
import { excerpt, gist, kindOf, neighbourhood } from "./scenes.js";

const heading = (title, lede, node) =>
  h(
    "div.heading",
    {},
    node &&
      h(
        "p.quiet",
        {},
        link("a", {}, "Overview"),
        ` / ${kinds.get(node.kind).label} ${node.tag ?? ""}`,
      ),
    h("h1", { tabindex: -1 }, title),
    h("p.lede", {}, lede),
    hooks.shortcuts(node),
  );

/** Where a page holds only some of a kind, the link is their number, and not the total. */
function totals() {
  const tile = ({ kind, label, plural, count }) => {
    const total = [h("b", {}, number(count)), ` ${count === 1 ? label : plural}`];
    const held = ofKind(kind).length;
    if (held === count) return h("li", {}, listLink("a.total", { type: kind }, total));
    const some = listLink("a", { type: kind }, `${number(held)} here`);
    return h("li.total", {}, total, ", ", some);
  };
  return h(
    "ul.panel.totals",
    { "aria-label": "Totals" },
    projection.totals.filter(({ count }) => count).map(tile),
  );
}

/**
 * A view has a `title`, a `lede` and a `scene`. It may have a `remark` on that, a `timeline`, and
 * `showAt`, which hears of the timeline's instant.
 */
const overview = () => ({
  title: projection.title,
  lede: projection.description,
  head: totals(),
  scene: excerpt(),
});

const nodeView = (node) => ({
  title: node.label,
  lede: gist(node) ?? kindOf(node),
  head: textPanel(node),
  scene: neighbourhood(node),
  foot: [sideBySide("The two records", targetsOf(node, "compares")), inspector(node)],
});

function missingNotice() {
  const id = address().get("case") ?? address().get("node");
  const command = h("code", {}, "synthworld visualize --focus ID");
  const remedy = projection.sample
    ? ["It has only a sample. To see that item, run ", command, " on the package, with its id."]
    : "It has this whole package, so the link is for another one. Open that package's page.";
  return id && h("p.notice", {}, "This page does not hold ", h("code", {}, id), ". ", remedy);
}

function staleFilterNotice() {
  const isStale = ({ name, options }) =>
    address().has(name) && !options.some(([value]) => value === address().get(name));
  const stale = [...scopes, ...filters].filter(isStale).map(({ label }) => label);
  const text = `The link's choice for “${stale.join("” and “")}” is not on this page. `;
  return stale.length > 0 && h("p.notice", {}, text, listLink("a", {}, "List everything"), ".");
}

let current = { diagrams: [] };

function build(node) {
  for (const diagram of current.diagrams) diagram.destroy();
  current.timeline?.stop();
  const view = { ...(node ? nodeView(node) : overview()), ...hooks.view(node) };
  const { top, above, below, last, diagrams = [] } = hooks.panels(node);
  const diagram = new Diagram(view.scene, view.scene.title);
  const bar = h(
    "div.bar",
    {},
    h("h2", {}, view.scene.title),
    h("span.pills", {}, diagram.controls()),
  );
  const graph = h(
    "section.panel",
    {},
    bar,
    diagram.element,
    h("p.quiet", {}, view.scene.caption),
    view.remark && h("p.quiet", {}, view.remark),
  );
  fill(
    byId("view"),
    !node && missingNotice(),
    heading(view.title, view.lede, node),
    top,
    view.head,
    above,
    diagram.cards.size > (node ? 1 : 0) && graph,
    view.timeline?.element,
    below,
    view.foot,
    last,
  );
  document.title = `${byId("view").querySelector("h1").textContent} · SynthWorld Explorer`;
  current = { ...view, node, diagrams: [diagram, ...diagrams] };
  for (const each of current.diagrams) each.draw();
}

function focusView() {
  byId("view").querySelector("h1").focus({ preventScroll: true });
  if (isNarrow()) byId("view").scrollIntoView();
  else scrollTo(0, 0);
}

function show(event) {
  const [now, node] = [address(), selected()];
  const names = ["case", "node", ...scopes.map(({ name }) => name)];
  const key = node?.id ?? names.map((name) => now.get(name)).join();
  updateFinder();
  fill(byId("stale"), staleFilterNotice());
  if (key !== current.key) {
    const moved = node !== current.node;
    build(node);
    current.key = key;
    if ((moved || (!node && now.has("case"))) && (event || node)) focusView();
  }
  const entry = current.timeline?.update();
  current.diagrams[0].showAt(entry);
  current.showAt?.(entry);
}

startFinder();
const start = nodes.get(projection.focus_node_id);
if (start && !location.hash) {
  go(selecting(start), { replace: true });
}
show();
addEventListener("hashchange", show);
byId("skip").addEventListener("click", focusView);
let drawnWidth = byId("view").clientWidth;
addEventListener("resize", () => {
  if (byId("view").clientWidth === drawnWidth || matchMedia("print").matches) return;
  drawnWidth = byId("view").clientWidth;
  for (const diagram of current.diagrams) diagram.draw();
});
