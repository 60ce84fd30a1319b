// Draws a scene in layers. Cytoscape holds the graph, its edges and the viewport. Each node's
// label is a real link laid over it, so that it wraps, prints and takes the keyboard's focus.
//
// A scene is {layers: [{title, weight, cards: [{node, kind, lines, flags}]}], links: [{from, to, via,
// broken}], centred}. A link is drawn whole while one of its `via` nodes holds.

import { address, link, selecting, titleOf } from "./address.js";
import { button, h } from "./dom.js";
import { hooks } from "./model.js";

const SPACE = {
  margin: 12,
  title: 22,
  card: 18,
  layer: 28,
  farthest: 200,
  narrowest: 110,
  widest: 250,
  phone: 600,
};
const INK = "#78859c"; // clear on the light and the dark page, and so in print too
const STYLE = [
  { selector: "node", style: { width: "data(width)", height: "data(height)", opacity: 0 } },
  {
    selector: "edge",
    style: {
      width: 1.6,
      "line-color": INK,
      "target-arrow-color": INK,
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.9,
      "curve-style": "unbundled-bezier",
      "edge-distances": "endpoints",
      "source-endpoint": "data(start)",
      "target-endpoint": "data(end)",
      "control-point-weights": "data(weights)",
      "control-point-distances": "data(distances)",
    },
  },
  { selector: "edge.broken", style: { "line-style": "dashed", "line-dash-pattern": [3, 4] } },
  {
    selector: "edge.near",
    style: { width: 2.6, "line-color": "#5b7cf0", "target-arrow-color": "#5b7cf0" },
  },
];

/** Following a card keeps the instant at which its diagram is shown. */
function cardElement({ node, kind, lines = [], flags = [], chosen }, diagram) {
  const keepsInstant = () => !hooks.isEvent(node) || address().has("at");
  const element = link(
    chosen ? "a.card.chosen" : "a.card",
    () => ({ ...selecting(node), at: keepsInstant() && diagram.entry?.source_event_id }),
    kind && h("span.card-kind", {}, kind),
    titleOf(node),
    lines.map((line) => line && h("small", {}, line)),
    flags.map((flag) => flag && h("small.differs", {}, `▲ ${flag}`)),
    node.entries.length > 0 && hooks.stateAt(node, node.entries[0]) && h("span.pill", {}, "…"),
  );
  element.dataset.kind = node.kind;
  return element;
}

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const weightOf = (layer) => layer.weight ?? 1;

/** Layers side by side, each as wide as its weight. Gives the height that they need. */
function placeAcross(layers, width, centred) {
  const [room, gaps, weights] = [
    width - 2 * SPACE.margin,
    layers.length - 1,
    sum(layers.map(weightOf)),
  ];
  const least = layers.length > 3 ? SPACE.layer : Math.min(2 * SPACE.layer, width / 14);
  const unit = Math.min(SPACE.widest, (room - least * gaps) / weights);
  const gap = Math.min(SPACE.farthest, (room - unit * weights) / (gaps || 1));
  for (const layer of layers) measure(layer.cards, unit * weightOf(layer));
  const spacing = centred ? 12 : SPACE.card;
  const extent = ({ cards }) => sum(cards.map((card) => card.height + spacing)) - spacing;
  const tallest = Math.max(0, ...layers.map(extent));
  let x = (width - unit * weights - gap * gaps) / 2;
  for (const layer of layers) {
    Object.assign(layer, { x, y: SPACE.margin });
    let y = SPACE.margin + SPACE.title + (centred ? (tallest - extent(layer)) / 2 : 0);
    for (const card of layer.cards) {
      Object.assign(card, { x, y });
      y += card.height + spacing;
    }
    x += unit * weightOf(layer) + gap;
  }
  return tallest + SPACE.title + 2 * SPACE.margin;
}

/** One column, for narrow screens. Edges that skip a card run in the margin. */
function placeDown(layers, width) {
  const x = 2.5 * SPACE.margin;
  let y = SPACE.margin;
  measure(
    layers.flatMap((layer) => layer.cards),
    width - x - SPACE.margin,
  );
  for (const layer of layers) {
    Object.assign(layer, { x, y });
    y += SPACE.title - 2;
    for (const card of layer.cards) {
      Object.assign(card, { x, y });
      y += card.height + SPACE.card - 4;
    }
  }
  return y;
}

function measure(cards, width) {
  for (const card of cards) card.element.style.width = `${width}px`;
  for (const card of cards) Object.assign(card, { width, height: card.element.offsetHeight });
}

/** Where an edge starts, bends twice and ends. */
function route(from, to) {
  if (from.x !== to.x) {
    const level = (card) => card.y + Math.min(card.height / 2, 24);
    const [start, end] = to.x > from.x ? [from.x + from.width, to.x] : [from.x, to.x + to.width];
    const reach = (end - start) * 0.35;
    const [y, z] = [level(from), level(to)];
    return [
      [start, y],
      [start + reach, y],
      [end - reach, z],
      [end, z],
    ];
  }
  if (to.index === from.index + 1) {
    const [x, top] = [from.x + from.width * 0.75, from.y + from.height];
    return [0, 0.3, 0.6, 1].map((share) => [x, top + share * (to.y - top)]);
  }
  const [y, z] = [from.y + from.height - 14, to.y + 14];
  return [
    [from.x, y],
    [from.x - 24, y],
    [to.x - 24, z],
    [to.x, z],
  ];
}

const middle = (card) => ({ x: card.x + card.width / 2, y: card.y + card.height / 2 });

/** Cytoscape places a bend by its share along, and its distance from, the straight line. */
function curve(from, to) {
  const [start, first, second, end] = route(from, to);
  const [dx, dy] = [end[0] - start[0], end[1] - start[1]];
  const length = Math.hypot(dx, dy);
  const bends = [first, second].map(([x, y]) => [x - start[0], y - start[1]]);
  const offset = ([x, y], card) => `${x - middle(card).x}px ${y - middle(card).y}px`;
  return {
    start: offset(start, from),
    end: offset(end, to),
    weights: bends.map(([x, y]) => (x * dx + y * dy) / length ** 2),
    distances: bends.map(([x, y]) => (y * dx - x * dy) / length),
  };
}

export class Diagram {
  constructor(scene, label) {
    this.scene = scene;
    this.layers = scene.layers.filter((layer) => layer.cards.length);
    this.cards = new Map();
    for (const layer of this.layers) {
      layer.element = h("span.layer", {}, layer.title);
      for (const card of layer.cards) this.#add(card);
    }
    const drawn = ({ from, to }) => from !== to && this.cards.has(from) && this.cards.has(to);
    this.links = scene.links.filter(drawn);
    const parts = this.layers.map((layer) => [layer, ...layer.cards].map((each) => each.element));
    this.labels = h("div.cards", {}, parts);
    this.canvas = h("div.canvas", { "aria-hidden": "true" });
    this.element = h(
      "div.diagram",
      { role: "group", "aria-label": label },
      this.canvas,
      this.labels,
    );
  }

  #add(card) {
    Object.assign(card, { element: cardElement(card, this), index: this.cards.size });
    this.cards.set(card.node, card);
    const light = (on) => () => this.cy.$id(card.node.id).connectedEdges().toggleClass("near", on);
    for (const name of ["mouseenter", "focus"]) card.element.addEventListener(name, light(true));
    for (const name of ["mouseleave", "blur"]) card.element.addEventListener(name, light(false));
  }

  controls() {
    const zoom = (factor) => () => {
      const renderedPosition = { x: this.cy.width() / 2, y: this.cy.height() / 2 };
      this.cy.zoom({ level: this.cy.zoom() * factor, renderedPosition });
    };
    return [
      button("−", zoom(0.8), { "aria-label": "Zoom out" }),
      button("+", zoom(1.25), { "aria-label": "Zoom in" }),
      button("Fit", () => this.cy.viewport({ zoom: 1, pan: { x: 0, y: 0 } })),
    ];
  }

  /** Once the element is in the page, and again when its width changes. */
  draw() {
    this.destroy();
    if (!this.element.isConnected) return;
    const width = Math.max(2 * SPACE.narrowest, this.element.clientWidth);
    const roomy = width >= this.layers.length * (SPACE.narrowest + SPACE.layer);
    const wide = roomy || (this.scene.centred && this.layers.length < 4);
    this.element.classList.toggle("compact", Boolean(wide && !roomy));
    const height = (wide ? placeAcross : placeDown)(this.layers, width, this.scene.centred);
    for (const { element, x, y } of [...this.layers, ...this.cards.values()]) {
      Object.assign(element.style, { left: `${x}px`, top: `${y}px` });
    }
    this.labels.style.transform = "";
    this.element.style.height = `${height}px`;
    this.element.style.setProperty("--width", width);
    this.canvas.style.pointerEvents = width > SPACE.phone ? "" : "none"; // a finger on it scrolls the page
    this.cy = cytoscape({
      container: this.canvas,
      elements: this.#elements(),
      style: STYLE,
      layout: { name: "preset", fit: false },
      minZoom: 0.4,
      maxZoom: 2.5,
      userZoomingEnabled: false,
      autounselectify: true,
      autoungrabify: true,
    });
    this.cy.on("viewport", () => {
      const { x, y } = this.cy.pan();
      this.labels.style.transform = `translate(${x}px, ${y}px) scale(${this.cy.zoom()})`;
    });
    this.showAt(this.entry);
  }

  #elements() {
    const boxes = [...this.cards.values()].map((card) => ({
      data: { id: card.node.id, width: card.width - 4, height: card.height - 4 },
      position: middle(card),
    }));
    const lines = this.links.map(({ from, to }, index) => {
      const shape = curve(this.cards.get(from), this.cards.get(to));
      return { data: { id: `link-${index}`, source: from.id, target: to.id, ...shape } };
    });
    return [...boxes, ...lines];
  }

  #label({ node, element }, entry) {
    const [state, pill] = [hooks.stateAt(node, entry), element.querySelector(".pill")];
    if (!state) return;
    element.dataset.tone = pill.dataset.tone = state.tone;
    pill.textContent = state.text;
  }

  showAt(entry) {
    this.entry = entry;
    for (const card of this.cards.values()) this.#label(card, entry);
    const holds = (node) => (hooks.stateAt(node, entry)?.tone ?? "live") === "live";
    this.links.forEach(({ via, broken }, index) => {
      const whole = !broken && (!via || via.some(holds));
      this.cy?.$id(`link-${index}`).toggleClass("broken", !whole);
    });
  }

  destroy() {
    this.cy?.destroy();
  }
}
