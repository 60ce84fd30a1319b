// Who is behind an action, and the state of any node at any point of the timeline.

import {
  bySource,
  entries,
  fact,
  parentOf,
  projection,
  sources,
  sourcesOf,
} from "../../../explorer/web/model.js";

export const ACTION = "action_attempt";

// An id that several nodes have opens the action, and never opens a proposal.
for (const node of projection.nodes) {
  if (node.kind === ACTION || bySource(node.source_id).kind === "proposed_delegation")
    sources.set(node.source_id, node);
}

export const grantsTo = (agent) =>
  sourcesOf(agent, "grants_to").filter((grant) => grant.kind === "delegation");

/** In the whole world, of which a sample holds only some. */
export const grantCount = (agent) =>
  Number(fact(agent, "grants_in_the_world") ?? grantsTo(agent).length);

/** The agent whose runtime made an action; the claimed one where no runtime is known. */
export const agentOf = (action) =>
  parentOf(parentOf(action)) ?? sourcesOf(action, "claims_agent")[0];
export const originatorOf = (action) => sourcesOf(action, "claims_originator")[0];

export const actionText = (action) =>
  `${agentOf(action)?.label ?? "An agent"} asks to ${action.label}`;

const activations = entries.filter((entry) => entry.kind === "policy_activated");

/** The event that ends the policy version which a node names. */
export const retirementOf = (node) =>
  activations.find(
    (entry) => fact(entry, "previous_policy_version") === fact(node, "policy_version"),
  );

const MARKS = { live: "●", waiting: "○", ended: "✕" };
const UNBORN = new Map([
  ["delegation", "not yet granted"],
  ["credential", "not yet issued"],
  ["runtime", "not yet spawned"],
  ["approval", "not yet given"],
]);
const FINAL = new Set(["revoked", "rotated"]);
const RESTORING = new Set(["active", "joined"]);
const status = (tone, text) => ({ tone, text: `${MARKS[tone]} ${text}` });

/** Whether a node holds once `entry` has happened. Null for what has no states. */
export function stateAt(node, entry) {
  const changes = node.entries.filter((each) => fact(each, "state"));
  if (!entry || !(UNBORN.has(node.kind) || changes.length)) return null;
  if (UNBORN.has(node.kind) && node.entries[0].position > entry.position) {
    return status("waiting", UNBORN.get(node.kind));
  }
  const past = changes
    .filter((change) => change.position <= entry.position)
    .map((change) => fact(change, "state"))
    .filter((state) => state !== "moved");
  const last = past.find((state) => FINAL.has(state)) ?? past.at(-1);
  if (last && !RESTORING.has(last)) return status("ended", last);
  const [from, until] = [fact(node, "valid_from"), fact(node, "expires_at")];
  if (!until) return status("live", "active");
  const now = instant(entry.occurred_at);
  if (now >= instant(until)) return status("ended", "expired");
  if (!from) return status("live", "in time");
  return now < instant(from) ? status("waiting", "not yet valid") : status("live", "valid");
}

/** A UTC time that compares as text to the microsecond, which a `Date` would lose. */
const instant = (time) => time.slice(0, 19) + time.slice(20, -1).padEnd(6, "0");
