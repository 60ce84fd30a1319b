// Evaluator pages only: a case beside the one that differs from it in one fact.

import { linkTo } from "../../../explorer/web/address.js";
import { Diagram } from "../../../explorer/web/diagram.js";
import { clock, h, panel, table, words } from "../../../explorer/web/dom.js";
import { shown } from "../../../explorer/web/inspector.js";
import {
  bySource,
  fact,
  nameOf,
  parentOf,
  rootOf,
  sourcesOf,
  targetsOf,
} from "../../../explorer/web/model.js";
import { verdictPill } from "../../../explorer/web/truth.js";
import { stateAt } from "./agents.js";
import { amountOf, approverOf } from "./groups.js";
import { partsOf, story } from "./story.js";
import { causes, decisionsOf, MOMENTS } from "./verdicts.js";

/** What the twin's table compares, given the parts of a case. */
const stated = (node, entry) =>
  node ? `${nameOf(node)} ${stateAt(node, entry)?.text ?? ""}`.trim() : "none";
function namedText(action, key, entry) {
  const id = fact(action, key);
  return id && !bySource(id) ? `${id.slice(0, 8)}, which is unknown` : stated(bySource(id), entry);
}
const ASPECTS = {
  "On behalf of": ({ person, entry }) => stated(person, entry),
  "Nearest grant": ({ near, entry }) => stated(near[0], entry),
  Agent: ({ agent, entry }) => stated(agent, entry),
  Runtime: ({ runtime }) => stated(runtime),
  Credential: ({ credential, entry }) => stated(credential, entry),
  Resource: ({ resource }) => `${nameOf(resource)}, ${rootOf(resource).label}`,
  Action: ({ action }) => fact(action, "action"),
  Scopes: ({ action }) => fact(action, "requested_scope").join(", "),
  Purpose: ({ action }) => fact(action, "purpose"),
  Policy: ({ action }) => fact(action, "policy_version"),
  Path: ({ action }) => fact(action, "path") ?? "none",
  Amount: ({ action }) => amountOf(action)[0] ?? "none",
  "Named delegation": ({ action }) => namedText(action, "presented_delegation_id"),
  Approval: ({ action, entry }) => namedText(action, "approval_id", entry),
  Proposal: ({ proposal }) => proposal?.label ?? "none",
  "Proposal: delegator's runtime": ({ proposal, entry }) =>
    stated(sourcesOf(sourcesOf(proposal, "delegates")[0], "runs_as")[0], entry),
  Time: ({ entry }) => clock(entry.occurred_at),
};

/** Where the twins name two different grants or proposals: the terms in which those differ. */
function differingTerms(title, one, other) {
  if (!one || !other) return [];
  const terms = (node) =>
    new Map([
      ...node.properties.map(({ key, value }) => [words(key.replace(/_id$/, "")), value]),
      [
        "resources",
        targetsOf(node, "targets")
          .map((each) => each.source_id)
          .sort(),
      ],
      [node.kind === "approval" ? "agent" : "grantee", parentOf(node).source_id],
      ["approver", approverOf(node)?.source_id],
      ["originator", sourcesOf(node, "originates")[0]?.source_id],
      ["delegator", sourcesOf(node, "delegates")[0]?.source_id],
    ]);
  const [own, others] = [one, other].map(terms);
  return [...new Set([...own.keys(), ...others.keys()])]
    .filter((key) => String(own.get(key)) !== String(others.get(key)))
    .map((key) => [
      `${title}: ${key}`,
      shown(own.get(key) ?? null),
      shown(others.get(key) ?? null),
    ]);
}

export function twinPanel(action, twin) {
  const both = [action, twin].map(partsOf);
  const diagram = new Diagram(story(both[1]), "The twin's chain of authority");
  diagram.showAt(both[1].entry);
  const aspects = Object.entries(ASPECTS).map(([name, of]) => [name, ...both.map(of)]);
  const same = aspects.filter(([, own, other]) => own === other && own !== "none");
  const outcome = (node, moment) => [
    verdictPill(decisionsOf(node)[moment.index]),
    causes(node, moment),
  ];
  const differing = MOMENTS.filter(
    ({ index }) => !index || decisionsOf(action)[index] !== decisionsOf(twin)[index],
  );
  const rows = [
    ...differing.map((moment) => [moment.title, outcome(action, moment), outcome(twin, moment)]),
    ...aspects.filter(([, own, other]) => own !== other),
    ...differingTerms("Grant", both[0].near[0], both[1].near[0]),
    ...differingTerms("Approval", both[0].approval, both[1].approval),
    ...differingTerms("Proposal", both[0].proposal, both[1].proposal),
  ];
  const element = panel(
    "Beside its twin",
    table(
      "The case and its twin",
      ["What differs", "This case", ["Its twin, ", linkTo(twin)]],
      rows,
    ),
    same.length > 0 &&
      h("p.quiet", {}, `The same in both: ${same.map(([name]) => name.toLowerCase()).join(", ")}.`),
    h("h3", {}, "The twin's chain, at its own instant"),
    diagram.element,
  );
  element.classList.add("twins");
  return { below: element, diagrams: [diagram] };
}
