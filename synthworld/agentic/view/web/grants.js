// What an agent may do, and who granted it.

import { linkTo } from "../../../explorer/web/address.js";
import { counted, fill, h, joined, panel, table, words } from "../../../explorer/web/dom.js";
import { fact, inTime, sourcesOf, targetsOf } from "../../../explorer/web/model.js";
import { grantCount, grantsTo, stateAt } from "./agents.js";
import { audit } from "./events.js";
import { conditionsOf, prefixesOf } from "./groups.js";
import { windowText } from "./story.js";

const HEADINGS = ["Grant", "May", "On", "Granted by", "Time", "State"];

function grantRow(grant, state) {
  const [[delegator], [originator]] = ["delegates", "originates"].map((by) => sourcesOf(grant, by));
  const terms = [
    `scopes ${fact(grant, "scopes").join(", ")}`,
    `for ${fact(grant, "purpose")}`,
    prefixesOf(grant),
    ...conditionsOf(grant),
    fact(grant, "may_delegate") === "true" && "may be passed on",
  ];
  return [
    linkTo(grant),
    [
      fact(grant, "actions").map(words).join(", "),
      h("br"),
      h("small", {}, terms.filter(Boolean).join("; ")),
    ],
    joined(targetsOf(grant, "targets").map(linkTo)),
    [linkTo(delegator), originator !== delegator && [", on behalf of ", linkTo(originator)]],
    windowText(grant),
    state,
  ];
}

/** Gives the panel, and a function that shows each grant's state at an event. */
export function grantsPanel(agent) {
  const hasEnded = (grant) => stateAt(grant, audit).tone !== "live";
  const grants = grantsTo(agent).sort((a, b) => hasEnded(a) - hasEnded(b) || inTime(a, b));
  const total = grantCount(agent);
  const states = grants.map(() => h("span.pill"));
  const rows = grants.map((grant, index) => grantRow(grant, states[index]));
  const command = h("code", {}, `synthworld visualize --focus ${agent.source_id}`);
  const element = panel(
    "What it may do, and who granted it",
    h(
      "p.quiet",
      {},
      `It has ${counted(total, "grant")}. `,
      grants.length < total && [`This page holds ${grants.length}; for all, run `, command, ". "],
      grants.length > 0 &&
        "Those that hold at the audit come first. A state is that at the timeline's instant.",
    ),
    grants.length > 0 && table("The agent's grants", HEADINGS, rows),
  );
  element.classList.add("grants");
  const showAt = (entry) =>
    grants.forEach((grant, index) => {
      const { tone, text } = stateAt(grant, entry);
      fill(states[index], text).dataset.tone = tone;
    });
  return { element, showAt };
}
