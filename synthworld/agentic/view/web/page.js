// Puts an agent world's own views, filter and words into the page.

import { linkTo } from "../../../explorer/web/address.js";
import { clock, few, words } from "../../../explorer/web/dom.js";
import { inScope, optionsOf, scopes } from "../../../explorer/web/finder.js";
import { inspector } from "../../../explorer/web/inspector.js";
import {
  bySource,
  entries,
  extend,
  fact,
  kinds,
  ofKind,
  projection,
  sourcesOf,
  targetsOf,
} from "../../../explorer/web/model.js";
import { gist } from "../../../explorer/web/scenes.js";
import { ACTION, actionText, agentOf, grantsTo, originatorOf, stateAt } from "./agents.js";
import { audit, eventsOf, timelineOf } from "./events.js";
import { grantsPanel } from "./grants.js";
import { approvalPanel, approverOf, rivalsOf } from "./groups.js";
import { authorityMap } from "./map.js";
import { partsOf, story, termsPanel } from "./story.js";

/** An agent with its runtimes, actions, grants and credentials, and the people behind them. */
function circleOf(agent) {
  const runtimes = targetsOf(agent, "executes_on");
  const principals = runtimes.flatMap((runtime) => targetsOf(runtime, "runs_as"));
  const actions = ofKind(ACTION).filter((action) => agentOf(action) === agent);
  const grants = grantsTo(agent);
  const isHeld = ({ kind }) => kind === "delegation" || kind === "approval";
  const named = [...actions, ...grants].flatMap((node) => node.out.map((edge) => edge.target));
  return new Set([
    agent,
    ...runtimes,
    ...principals,
    ...actions,
    ...grants,
    ...sourcesOf(agent, "lets_act"),
    ...principals.flatMap((principal) => sourcesOf(principal, "allows_runtime")),
    ...named.filter((node) => !isHeld(node)),
    ...grants.flatMap((grant) => sourcesOf(grant, "originates")),
  ]);
}

scopes.push({
  name: "agent",
  label: "Agent",
  options: optionsOf("logical_agent"),
  within(agent) {
    const circle = circleOf(agent);
    return (node) => circle.has(node);
  },
});

function agentsOverview() {
  const scoped = inScope();
  const events = entries.filter((entry) => entry.nodes.some(scoped) || !entry.nodes.length);
  const timeline = timelineOf(events, audit);
  if (!kinds.has(ACTION)) return { timeline };
  return { timeline, scene: authorityMap(ofKind(ACTION).filter(scoped)) };
}

function actionView(action) {
  const parts = partsOf(action);
  const scene = story(parts);
  const drawn = scene.layers.flatMap((layer) => layer.cards.map((card) => card.node));
  const behalf = originatorOf(action) ? `On behalf of ${originatorOf(action).label}, ` : "";
  return {
    title: actionText(action),
    lede: behalf + clock(parts.entry.occurred_at),
    scene,
    timeline: timelineOf(eventsOf([action, ...drawn, ...rivalsOf(parts, drawn)]), parts.entry),
    foot: [
      termsPanel(parts),
      approvalPanel(parts),
      inspector(action, ["presented_credential_id"], []),
    ],
  };
}

function otherView(node) {
  const touching = [...node.in.map((edge) => edge.source), ...node.out.map((edge) => edge.target)];
  const timeline = timelineOf(eventsOf([node, ...touching]), audit);
  if (node.kind !== "logical_agent") return { timeline };
  const { element, showAt } = grantsPanel(node);
  return { timeline, head: element, showAt, foot: inspector(node, ["grants_in_the_world"]) };
}

const lifecycleRemark =
  projection.source.lifecycle_is_binding === false &&
  entries.some((entry) => entry.kind.endsWith("_status_changed")) &&
  "In this package, lifecycle events only describe: authority follows the other events.";

extend({
  stateAt,
  isEvent: (node) => node.kind === ACTION,
  role(edge, end) {
    const [, noun] = edge.kind.match(/^parent_(.+)$/) ?? [];
    if (!noun) return undefined;
    const child = edge.target.kind === "proposed_delegation" ? "Proposed child" : "Child";
    return `${end === "source" ? "Parent" : child} ${noun}`;
  },
  gist(node) {
    if (node.kind === ACTION) return agentOf(node)?.label;
    if (node.kind === "approval") return `by ${approverOf(node)?.label}`;
    if (!fact(node, "scopes")) return undefined;
    const resources = targetsOf(node, "targets").map((resource) => resource.label);
    return `${few(fact(node, "actions").map(words), 3)} on ${few(resources, 1)}`;
  },
  listing(node) {
    if (node.kind === ACTION) return [gist(node), clock(node.entries[0].occurred_at).slice(0, 16)];
  },
  searched(node) {
    if (node.kind === ACTION) return [originatorOf(node)?.label];
  },
  reference(text) {
    const [, kind, id] = text.match(/^evidence:(\w+):(.+)$/) ?? [];
    if (bySource(id)) return [kind === "runtime" && "Runtime ", linkTo(bySource(id))];
  },
  view(node) {
    if (!node) return { ...agentsOverview(), remark: lifecycleRemark };
    const view = node.kind === ACTION ? actionView(node) : otherView(node);
    return { ...view, remark: lifecycleRemark };
  },
});
