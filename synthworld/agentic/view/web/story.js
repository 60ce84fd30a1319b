// One action's story: from the person, through the delegations, to the resource.

import { linkTo } from "../../../explorer/web/address.js";
import {
  clock,
  counted,
  few,
  h,
  joined,
  panel,
  table,
  unique,
  words,
} from "../../../explorer/web/dom.js";
import {
  fact,
  parentOf,
  projection,
  rootOf,
  sourcesOf,
  targetsOf,
} from "../../../explorer/web/model.js";
import { gist } from "../../../explorer/web/scenes.js";
import { agentOf, grantsTo, originatorOf, retirementOf, stateAt } from "./agents.js";
import { amountOf, conditionsOf, differences, PATH, prefixesOf } from "./groups.js";

const DRAWN_GRANTS = 3;
const LISTED_GRANTS = 6;

const resourcesOf = (node) => [...targetsOf(node, "attempts"), ...targetsOf(node, "targets")];

/** What a request and a grant both state, and how heavily each counts towards a near match. */
const TERMS = [
  { title: "Resource", weight: 16, of: resourcesOf },
  { title: "Action", weight: 4, of: (node) => fact(node, "actions") ?? [fact(node, "action")] },
  {
    title: "Scopes",
    weight: 4,
    of: (node) => fact(node, "scopes") ?? fact(node, "requested_scope"),
  },
  { title: "Purpose", weight: 4, of: (node) => [fact(node, "purpose")] },
  PATH,
  { title: "Policy", weight: 0, of: (node) => [fact(node, "policy_version")] },
];
const within = (term, inner, outer) =>
  term.within?.(inner, outer) ?? term.of(inner).every((each) => term.of(outer).includes(each));

function chainTo(grant) {
  const [parent] = sourcesOf(grant, "parent_delegation");
  return parent ? [...chainTo(parent), grant] : [grant];
}

/** Everything that an action names. `held` has the agent's grants, nearest to the request first. */
export function partsOf(action) {
  const [agent, person, entry] = [agentOf(action), originatorOf(action), action.entries[0]];
  const nearness = (grant) =>
    TERMS.reduce((sum, term) => sum + term.weight * within(term, action, grant), 0) +
    (stateAt(grant, entry).tone === "live");
  const held = grantsTo(agent)
    .filter((grant) => sourcesOf(grant, "originates")[0] === person)
    .map((grant) => ({ grant, score: nearness(grant) }))
    .sort((a, b) => b.score - a.score || (a.grant.source_id < b.grant.source_id ? -1 : 1))
    .map(({ grant }) => grant);
  const near = fact(action, "presented_delegation_id")
    ? targetsOf(action, "names_delegation")
    : held.filter((grant, rank) => !rank || within(TERMS[0], action, grant));
  return {
    action,
    entry,
    agent,
    person,
    held: unique([...near.filter((grant) => held.includes(grant)), ...held]),
    near: near.slice(0, DRAWN_GRANTS),
    runtime: parentOf(action),
    credential: targetsOf(action, "presents")[0],
    resource: targetsOf(action, "attempts")[0],
    proposal: targetsOf(action, "proposes_delegation")[0],
    approval: targetsOf(action, "names_approval")[0],
  };
}

function listsRuntime({ action, credential }) {
  return targetsOf(credential, "allows_runtime").includes(sourcesOf(action, "claims_runtime")[0]);
}

const isNamed = (action, grant) => fact(action, "presented_delegation_id") === grant.source_id;

function approvalCards({ action, approval }) {
  if (!approval) return [];
  const other = differences(action, approval).join(", ").toLowerCase();
  return [{ node: approval, lines: [gist(approval)], flags: [other && `other ${other}`] }];
}

function grantCard(grant, { action, near, agent, held }) {
  const others = TERMS.filter((term) => !within(term, action, grant)).map((term) => term.title);
  const holder = parentOf(grant);
  return {
    node: grant,
    lines: [
      gist(grant),
      prefixesOf(grant),
      conditionsOf(grant).join(", "),
      holder !== agent && `held by ${holder.label}`,
      isNamed(action, grant) && "named by the request",
    ],
    flags: [
      near.includes(grant) && !held.includes(grant) && "not this agent's for this originator",
      near.includes(grant) && others.length > 0 && `other ${others.join(", ").toLowerCase()}`,
    ],
  };
}

export function story(parts) {
  const { action, agent, person, near, runtime, credential, resource, proposal } = parts;
  const grants = unique(near.flatMap(chainTo));
  const [claimed] = sourcesOf(action, "claims_agent");
  const listed = !runtime || listsRuntime(parts);
  const binding = projection.source.lifecycle_is_binding;
  const retired = binding && retirementOf(action)?.position < parts.entry.position;
  const abroad = agent && rootOf(agent) !== rootOf(resource);
  const card = (node, lines, ...flags) => (node ? [{ node, lines, flags }] : []);
  const request = `${words(fact(action, "action"))} in ${few(fact(action, "requested_scope"))}`;
  const lack = fact(action, "presented_delegation_id")
    ? "names an unknown delegation"
    : "holds no grant from this originator";
  const agentCards = [
    ...card(
      agent,
      [agent && rootOf(agent).label],
      claimed && claimed !== agent && `claims to be ${claimed.label}`,
      person && !near.length && lack,
      fact(action, "approval_id") && !parts.approval && "names an unknown approval",
    ),
    ...card(proposal, [
      proposal && gist(proposal),
      prefixesOf(proposal),
      `for ${parentOf(proposal)?.label}`,
    ]),
  ];
  return {
    title: "Chain of authority",
    caption: "A card shows its state at the timeline's instant. A dashed line does not hold then.",
    layers: [
      { title: "On behalf of", cards: card(person, [person && gist(person)]) },
      { title: "Delegation", weight: 1.7, cards: grants.map((grant) => grantCard(grant, parts)) },
      { title: "Agent", cards: agentCards },
      { title: "Runtime", cards: card(runtime, []) },
      {
        title: parts.approval ? "Presents" : "Credential",
        cards: [
          ...card(credential, [`issued to ${gist(credential)}`], !listed && "runtime not listed"),
          ...approvalCards(parts),
        ],
      },
      {
        title: "Resource",
        cards: card(
          resource,
          [request, fact(action, "path"), ...amountOf(action).map((each) => `amount ${each}`)],
          abroad && `in ${rootOf(resource).label}`,
          retired && "under a retired policy",
        ),
      },
    ],
    links: [
      ...grants.map((to) => ({
        from: sourcesOf(to, "parent_delegation")[0] ?? person,
        to,
        via: [to],
      })),
      ...near.map((from) => ({ from, to: agent, via: [from], broken: !parts.held.includes(from) })),
      ...(near.length ? [] : [{ from: person, to: agent, broken: true }]),
      { from: agent, to: proposal },
      { from: agent, to: runtime, via: [runtime] },
      { from: runtime, to: credential, via: [credential], broken: !listed },
      { from: credential, to: resource, via: [credential] },
      { from: parts.approval, to: resource, via: [parts.approval] },
    ],
  };
}

const termText = (term, node) => joined(term.of(node).map((each) => each.label ?? each));

const unbroken = (text) =>
  joined(
    text.split(" ").map((word) => h("span.nowrap", {}, word)),
    " ",
  );

export function windowText(node) {
  const ends = [fact(node, "valid_from"), fact(node, "expires_at")].map(clock);
  return unbroken(`${ends[0]} until ${ends[1]}`);
}

/** The request over each grant that the agent holds, with the terms that differ marked. */
export function termsPanel({ action, entry, held, proposal }) {
  const nodes = unique([action, ...held.slice(0, LISTED_GRANTS), proposal]);
  const terms = TERMS.filter((term) => nodes.some((node) => term.of(node).length));
  const cells = (node, inner, outer) =>
    terms.map((term) =>
      !outer || within(term, inner, outer)
        ? termText(term, node)
        : h("td.differs", {}, "≠ ", termText(term, node)),
    );
  const remarks = (grant) => {
    const said = [
      isNamed(action, grant) && "named by the request",
      fact(grant, "may_delegate") === "true" && "may be passed on",
      ...conditionsOf(grant),
    ].filter(Boolean);
    return said.length > 0 && h("small", {}, ` ${said.join(", ")}`);
  };
  const rows = [
    ["This request", ...cells(action), unbroken(clock(entry.occurred_at)), ""],
    ...held.slice(0, LISTED_GRANTS).map((grant) => {
      const { tone, text } = stateAt(grant, entry);
      const state = h("span.pill", { "data-tone": tone }, text);
      return [
        [linkTo(grant), remarks(grant)],
        ...cells(grant, action, grant),
        windowText(grant),
        state,
      ];
    }),
  ];
  if (proposal) {
    rows.push([
      linkTo(proposal),
      ...cells(proposal, proposal, held[0]),
      windowText(proposal),
      "proposed",
    ]);
  }
  const more = held.length > LISTED_GRANTS ? `; the nearest ${LISTED_GRANTS} are listed` : "";
  return panel(
    "The request beside the grants",
    h(
      "p.quiet",
      {},
      `The agent has ${counted(held.length, "grant")} from this originator${more}. ≠ marks a term that does not match.`,
    ),
    table("Terms", ["Item", ...terms.map((term) => term.title), "Time", "At the action"], rows),
  );
}
