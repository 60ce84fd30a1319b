// Evaluator pages only: puts an action's verdicts, case kind and twin into the page.

import { link } from "../../../explorer/web/address.js";
import {
  clock,
  facts,
  h,
  number,
  panel,
  sentence,
  table,
  unique,
  words,
} from "../../../explorer/web/dom.js";
import { chosenScopes, filters, inScope, listLink } from "../../../explorer/web/finder.js";
import { fields } from "../../../explorer/web/inspector.js";
import { extend, fact, hooks, ofKind } from "../../../explorer/web/model.js";
import {
  mistakes,
  noted,
  outcomes,
  systems,
  systemTiles,
  VERDICTS,
  verdictPill,
  wrongPill,
} from "../../../explorer/web/truth.js";
import { ACTION } from "./agents.js";
import { audit } from "./events.js";
import { twinPanel } from "./twins.js";
import {
  answerOf,
  caseKindOf,
  causes,
  decisionsOf,
  MOMENTS,
  reasonsOf,
  twinIdOf,
  twinOf,
  wrongAt,
} from "./verdicts.js";

function answerPill(system, action, moment) {
  const answer = answerOf(system, action, moment);
  if (wrongAt(system, action, moment)) {
    if (answer) return wrongPill(`${system.name} wrongly says ${answer}`);
    return wrongPill(`${system.name} ${answer === null ? "gives no answer" : "gets this wrong"}`);
  }
  if (!answer) return system.answers && h("span.pill", {}, `${system.name}: not reported`);
  return h("span.pill", {}, `${system.name} agrees`);
}

function verdict(action, moment) {
  const [decision, reasons] = [decisionsOf, reasonsOf].map((of) => of(action)[moment.index]);
  const when = clock([action.entries[0], audit][moment.index].occurred_at);
  const pills = systems.map((system) => answerPill(system, action, moment)).filter(Boolean);
  return h(
    `li.verdict.${decision}`,
    {},
    h("h2", {}, `${VERDICTS[decision]} ${moment.title.toLowerCase()} `, h("small", {}, when)),
    causes(action, moment),
    reasons !== "none" && h("p.quiet", {}, h("code", {}, reasons)),
    pills.length > 0 && h("p.pills", {}, pills),
  );
}

const focusCommand = (id) => h("code", {}, `synthworld visualize --focus ${id}`);

function caseLine(action) {
  const [label, twin] = [noted(action, "case_kind"), twinIdOf(action)];
  return h(
    "p",
    {},
    h("b", {}, `${sentence(label.value)}. `),
    fact(label, "rule") && [
      `Tests the rule `,
      h("code", {}, fact(label, "rule")),
      `: ${fact(label, "rule_text") ?? ""} `,
    ],
    twinOf(action)
      ? link("a", { case: twin }, "Open its twin")
      : twin && ["Its twin is not in this sample. To see it, run ", focusCommand(twin), "."],
  );
}

function actionPanels(action) {
  const hidden = MOMENTS.map(({ why }) => why);
  const details = ["canonical_binding", "failure_reason", "authority_decision"];
  const pairs = details.flatMap((kind) => fields(noted(action, kind), hidden));
  return {
    above: [
      caseLine(action),
      h(
        "ul.tiles.wide",
        {},
        MOMENTS.map((moment) => verdict(action, moment)),
      ),
      mistakes(
        action,
        MOMENTS.map(({ field }) => field),
      ),
    ],
    ...(twinOf(action) && twinPanel(action, twinOf(action))),
    last: panel("Who acted, and what a full trace reports", facts(pairs)),
  };
}

function kindsPanel() {
  const groups = Map.groupBy(ofKind(ACTION).filter(inScope()), caseKindOf);
  const row = (kind) => {
    const cases = groups.get(kind);
    const count = (selector, show, test, text = number) => {
      const found = cases.filter(test).length;
      const changes = { ...chosenScopes(), show, tests: kind };
      return found ? listLink(selector, changes, text(found)) : "0";
    };
    const decided = ["allow", "deny"].map((verdict) =>
      count("a", verdict, (action) => decisionsOf(action)[0] === verdict),
    );
    const wrong = systems.map((system) => {
      const text = (found) => `✗ ${system.complete ? "" : "at least "}${number(found)} wrong`;
      const isWrong = (action) => hooks.isWrong(system, action);
      return count("a.pill.wrong", `wrong:${system.name}`, isWrong, text);
    });
    return [sentence(kind), ...decided, ...wrong];
  };
  const headings = ["Case kind", "Allowed", "Denied", ...systems.map(({ name }) => name)];
  return (
    groups.size > 0 &&
    panel(
      "This page's cases, by kind",
      table("Cases by kind", headings, [...groups.keys()].sort().map(row)),
    )
  );
}

outcomes.unshift(
  ["allow", "Allowed", (node) => decisionsOf(node)[0] === "allow"],
  ["deny", "Denied", (node) => decisionsOf(node)[0] === "deny"],
  ["changed", "Changed by the audit", (node) => unique(decisionsOf(node)).length > 1],
);

filters.push({
  name: "tests",
  label: "Case kind",
  options: unique(ofKind(ACTION).map(caseKindOf))
    .sort()
    .map((kind) => [kind, sentence(kind)]),
  test: (node, value) => caseKindOf(node) === value,
});

extend({
  isWrong(system, node) {
    if (MOMENTS.some((moment) => wrongAt(system, node, moment))) return true;
  },
  truthPill: (node) => decisionsOf(node).map(verdictPill)[0],
  keywords(node) {
    const rule = fact(noted(node, "case_kind"), "rule");
    const terms = [caseKindOf(node), rule, reasonsOf(node)[0]].join(" ");
    return `${terms} ${words(terms)}`;
  },
  panels(node) {
    if (!node) return { above: systemTiles(), below: kindsPanel() };
    if (node.kind === ACTION) return actionPanels(node);
  },
});
