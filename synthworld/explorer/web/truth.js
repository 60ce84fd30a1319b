// Evaluator pages only: the truth and the systems' wrong answers, added around the public views.

import { go, nodeOfCase, SELECTION, selected, selecting } from "./address.js";
import { button, counted, embedded, facts, h, joined, panel, table, unique, words } from "./dom.js";
import { filters, listLink, matches } from "./finder.js";
import { fields, named, shown, sideBySide } from "./inspector.js";
import { bySource, fact, here, hooks, nodes } from "./model.js";

export const annotations = Map.groupBy(
  embedded("synthworld-evaluator-overlay").annotations.sort((a, b) => (a.kind < b.kind ? -1 : 1)),
  (annotation) => nodes.get(annotation.target_id),
);

export const systems = embedded("synthworld-systems").map((system) => ({
  ...system,
  answers: system.answers && new Map(system.answers),
  failures: Map.groupBy(system.failures, (failure) => nodeOfCase(failure.id)),
}));

export const noted = (node, kind) => annotations.get(node)?.find((each) => each.kind === kind);
export const failuresOf = (system, node) => system.failures.get(node) ?? [];
export const wrongPill = (...text) => h("span.pill.wrong", {}, "✗ ", text);

export const VERDICTS = { allow: "✓ Allowed", deny: "⊘ Denied" };
export const verdictPill = (decision) => h(`span.pill.${decision}`, {}, VERDICTS[decision]);
const isVerdict = ({ value }) => Object.hasOwn(VERDICTS, value);
const verdictOf = (node) => annotations.get(node)?.find(isVerdict)?.value;

/** The evaluator's hooks, for `extend`: whether a system got a node wrong, and a pill of its truth. */
hooks.isWrong = (system, node) => failuresOf(system, node).length > 0;
hooks.truthPill = (node) => verdictOf(node) && verdictPill(verdictOf(node));

const NO_DETAILS = "Its report has no room for the details of this case.";

/** The systems' wrong answers about a node, but for the fields that the page has `told` of. */
export function mistakes(node, told = []) {
  const rows = systems.flatMap((system) =>
    failuresOf(system, node)
      .filter(({ field }) => !told.includes(field))
      .map(({ id, mistake, scope, observed, expected, why }) => [
        system.name,
        [
          mistake,
          scope && ` (${scope})`,
          id !== node.source_id && [", with ", shown(id.split(" ")[1])],
        ],
        h("td.differs", {}, why ? shown(observed ?? "nothing") : "a wrong answer"),
        why ? shown(expected) : "",
        h("td.prose.why", {}, why ? named(why.replace(/\n +/g, "\n")) : NO_DETAILS),
      ]),
  );
  return (
    rows.length > 0 &&
    panel(
      "Wrong answers",
      table("Wrong answers", ["System", "Mistake", "✗ It says", "The truth", "Why"], rows),
    )
  );
}

/** A text with its true spans marked. Offsets count code points. */
function marked(text, spans) {
  const points = [...text];
  let done = 0;
  const parts = spans.map((span) => {
    const [start, end, name] = span.split(" ");
    const before = points.slice(done, start).join("");
    done = end;
    return [
      before,
      h("mark.true", { "data-class": words(name) }, points.slice(start, end).join("")),
    ];
  });
  return [parts, points.slice(done).join("")];
}

/** A fact that is a list, from all of a node's annotations. */
const listed = (node, key) =>
  (annotations.get(node) ?? []).flatMap((each) => fact(each, key) ?? []);

hooks.text = (node, text) => marked(text, listed(node, "spans"));

const DECIDES = "▶ ";

function stepsOf(lines) {
  const step = (line) =>
    line.includes(DECIDES) ? h("li.decides", {}, line.replace(DECIDES, "")) : h("li", {}, line);
  const isMarked = lines.some((line) => line.includes(DECIDES));
  return [
    lines.length > 0 && h("ol.prose.reasons", {}, lines.map(step)),
    isMarked && h("p.quiet", {}, "The marked lines decide it."),
  ];
}

/** Each line is a row, with tabs between its cells. The first has the headings. */
function tableOf([headings, ...rows]) {
  const cells = (line) => line.split("\t").map(named);
  return headings && table("The true answers", headings.split("\t"), rows.map(cells));
}

function nodePanels(node) {
  const own = annotations.get(node) ?? [];
  const same = unique(listed(node, "records").map(bySource));
  const pairs = own.flatMap((each) => [
    ...(each.value
      ? [[each.label, isVerdict(each) ? verdictPill(each.value) : shown(each.value)]]
      : []),
    ...fields(each, ["spans", "steps", "table"]),
  ]);
  const details = [tableOf(listed(node, "table")), stepsOf(listed(node, "steps"))];
  // A text with marks is itself the truth. Any other may be long, and must not hide it.
  return {
    [listed(node, "spans").length ? "above" : "top"]: [
      own.length > 0 && panel("The truth", pairs.length > 0 && facts(pairs), details),
      mistakes(node),
    ],
    below: sideBySide("Beside the records that belong with it", [node, ...same.slice(0, 3)]),
  };
}

/** A link's number is always that of the items which it lists. */
function wrongCases(system) {
  const [count, show] = [system.failure_count, `wrong:${system.name}`];
  const items = [...nodes.values()].filter((node) => hooks.isWrong(system, node)).length;
  const total = `✗ ${counted(count, "wrong case")}`;
  if (!count) return system.complete && "✓ No wrong case";
  if (items === count) return listLink("a", { show }, total);
  return [total, items > 0 && [", in ", listLink("a", { show }, counted(items, "item")), here]];
}

const systemTile = (system) =>
  h(
    "li",
    {},
    h("h2", {}, system.name),
    h("p", {}, wrongCases(system)),
    !system.complete &&
      h("p.quiet", {}, "Its report does not name every wrong case: an unmarked one may be wrong."),
    system.suspects.map((text) => h("p.quiet", {}, text)),
  );

export const systemTiles = () =>
  systems.length > 0 && h("ul.tiles.systems", {}, systems.map(systemTile));

/** The choices of the outcome filter: a value, its text, and its test of a node. */
export const outcomes = systems.map((system) => [
  `wrong:${system.name}`,
  `Wrong in ${system.name}`,
  (node) => hooks.isWrong(system, node),
]);

for (const verdict of ["deny", "allow"]) {
  const has = (node) => verdictOf(node) === verdict;
  if ([...annotations.keys()].some(has))
    outcomes.unshift([verdict, VERDICTS[verdict].slice(2), has]);
}

filters.push({
  name: "show",
  label: "Outcome",
  options: outcomes,
  test: (node, chosen) => outcomes.some(([value, , test]) => value === chosen && test(node)),
});
hooks.badges = (node) => {
  const wrong = systems.filter((system) => hooks.isWrong(system, node)).map(({ name }) => name);
  return [hooks.truthPill(node), wrong.length > 0 && wrongPill(joined(wrong))].filter(Boolean);
};
hooks.panels = (node) => (node ? nodePanels(node) : { above: systemTiles() });

const isAnyWrong = (node) => systems.some((system) => hooks.isWrong(system, node));
const STEPS = { p: -1, n: 1 };

/** The next or previous wrong case of the list. After its last comes its first. */
function neighbour(step) {
  const found = matches();
  const at = found.indexOf(selected());
  const onward = [...found.slice(at + 1), ...found.slice(0, Math.max(at, 0))];
  return step > 0 ? onward.find(isAnyWrong) : onward.findLast(isAnyWrong);
}

function stepTo(step) {
  const node = neighbour(step);
  if (node) go({ ...SELECTION, ...selecting(node) });
}

if (systems.some((system) => system.failures.size)) {
  const control = (label, key) =>
    button([label, " ", h("kbd", {}, key)], () => stepTo(STEPS[key]), { "aria-keyshortcuts": key });
  hooks.shortcuts = (node) =>
    h("p.pills", {}, control("Next wrong case", "n"), node && control("Previous wrong case", "p"));
  addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
    const isTaken = ctrlKey || metaKey || altKey || target.matches("select, [type=search]");
    if (Object.hasOwn(STEPS, key) && !isTaken) stepTo(STEPS[key]);
  });
}
