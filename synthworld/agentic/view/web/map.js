// An agent world's overview.

import { counted, number } from "../../../explorer/web/dom.js";
import { here, inOrder, rootOf, sourcesOf, targetsOf } from "../../../explorer/web/model.js";
import { gist, inTurns } from "../../../explorer/web/scenes.js";
import { agentOf, grantCount, grantsTo } from "./agents.js";

const MAPPED = { agents: 6, people: 7, resources: 7 };

/** Who delegates to the busiest agents behind these actions, and what the grants reach. */
export function authorityMap(actions) {
  const busy = Map.groupBy(actions.filter(agentOf), agentOf);
  const agents = [...busy.keys()]
    .sort((a, b) => busy.get(b).length - busy.get(a).length || inOrder(a, b))
    .slice(0, MAPPED.agents)
    .sort(inOrder);
  const links = [];
  const reach = (ends, limit, inward) => {
    const lists = agents.map((agent) => {
      const pairs = grantsTo(agent).flatMap((grant) => ends(grant).map((end) => ({ end, grant })));
      const byEnd = Map.groupBy(pairs, (pair) => pair.end);
      for (const [end, own] of byEnd) {
        const [from, to] = inward ? [end, agent] : [agent, end];
        links.push({ from, to, via: own.map((pair) => pair.grant) });
      }
      return [...byEnd.keys()].sort((a, b) => byEnd.get(b).length - byEnd.get(a).length);
    });
    return inTurns(lists, limit);
  };
  const people = reach((grant) => sourcesOf(grant, "originates"), MAPPED.people, true);
  const resources = reach((grant) => targetsOf(grant, "targets"), MAPPED.resources, false);
  const load = (agent) =>
    `${counted(busy.get(agent).length, "action")}${here}, ${counted(grantCount(agent), "grant")}`;
  const cards = (list, line) => list.map((node) => ({ node, lines: [line(node)] }));
  const part = busy.size > agents.length;
  return {
    title: "Who lets which agent reach what",
    caption:
      (part
        ? `The ${agents.length} busiest of ${number(busy.size)} acting agents${here}`
        : "The acting agents") +
      ", with their main originators and resources. A line is dashed while none of its grants holds.",
    centred: true,
    layers: [
      { title: "On behalf of", cards: cards(people, gist) },
      { title: "Agent", cards: cards(agents, load) },
      { title: "Resource", cards: cards(resources, (node) => rootOf(node).label) },
    ],
    links,
  };
}
