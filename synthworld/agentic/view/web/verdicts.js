// Evaluator pages only: an action's verdicts in words, and each system's decisions.

import { link } from "../../../explorer/web/address.js";
import { h, sentence } from "../../../explorer/web/dom.js";
import { bySource, fact, ofKind } from "../../../explorer/web/model.js";
import { failuresOf, noted, systems } from "../../../explorer/web/truth.js";

export const MOMENTS = [
  { index: 0, title: "At the action", field: "decision", why: "why_at_action" },
  { index: 1, title: "At the audit", field: "decision_at_audit", why: "why_at_audit" },
];

const atBoth = (node, kind) =>
  noted(node, kind)
    ?.value.match(/^at action: (.*); at audit: (.*)$/)
    .slice(1) ?? [];
export const decisionsOf = (node) => atBoth(node, "authority_decision");
export const reasonsOf = (node) => atBoth(node, "failure_reason");
export const caseKindOf = (node) => noted(node, "case_kind")?.value;
export const twinIdOf = (node) => fact(noted(node, "case_kind"), "twin_id");
export const twinOf = (node) => bySource(twinIdOf(node));

/** At each moment, whether a system gives any decision for it. */
const decides = new Map(
  systems.map((system) => [
    system,
    MOMENTS.map(({ index }) => [...(system.answers?.values() ?? [])].some((both) => both[index])),
  ]),
);

/** A system's decision. Without its trace, only the wrong ones that its report lists are known. */
export function answerOf(system, node, moment) {
  if (system.answers) return system.answers.get(node.source_id)?.[moment.index];
  return failuresOf(system, node).find(({ field }) => field === moment.field)?.observed;
}

/** A decision that is left out is wrong too, if the system gives such decisions at all. */
export function wrongAt(system, node, moment) {
  if (failuresOf(system, node).some(({ field }) => field === moment.field)) return true;
  if (!decides.get(system)[moment.index] || !system.answers.has(node.source_id)) return false;
  return answerOf(system, node, moment) !== decisionsOf(node)[moment.index];
}

const NAMED_KINDS = ["delegation", "credential", "approval"];
let byShortId;

/** A sentence with links on the records that it names by short id. */
function linked(line) {
  byShortId ??= Map.groupBy(
    NAMED_KINDS.flatMap((kind) => ofKind(kind)),
    (node) => node.source_id.slice(0, 8),
  );
  return line.split(/\b([0-9a-f]{8})\b/).map((part) => {
    const found = byShortId.get(part);
    return found?.length === 1 ? link("a", { node: found[0].id }, part) : part;
  });
}

export function causes(action, moment) {
  const reasons = reasonsOf(action)[moment.index];
  const plain = reasons === "none" ? "Every check passes." : `${sentence(reasons)}.`;
  return (fact(noted(action, "failure_reason"), moment.why) ?? [plain]).map((line) =>
    h("p", {}, linked(line)),
  );
}
