// Shows the list of wrong cases that the address names. `case_lists.py` describes the lists.

import { button, byId, counted, embedded, fill, h, number, shortId } from "./dom.js";

const EXAMPLES = 6;
const FIRST_CARDS = 24;
const MORE_CARDS = 100;
const NO_DETAILS =
  "Its report has room for the details of 1,000 cases, and keeps only the id of this one.";

/** The card of a case whose details its report leaves out. */
function bareCard(id, { mistake, about }, explorer) {
  const title = `Case ${shortId(id)}`;
  const href = `${explorer}#${new URLSearchParams({ case: id })}`;
  return h(
    "li.case",
    {},
    h("p.case-title", {}, explorer ? h("a", { href }, title) : title),
    h("p", {}, `${mistake}. ${about}`),
    h("p.quiet", {}, `${NO_DETAILS} `, h("code", {}, id)),
  );
}

/** A system's cases by number. Those of a lower `rank` have more to show, and are listed first. */
function casesOf(anchor, explorer) {
  const cases = [];
  for (const card of byId(anchor).content.children) {
    const rank = card.querySelector("a") ? 0 : 1;
    cases[card.dataset.number] = {
      rank,
      turn: Number(card.dataset.turn),
      draw: () => card.cloneNode(true),
    };
  }
  for (const batch of embedded(`${anchor}-others`)) {
    const linked = batch.linked === true ? null : new Set(batch.linked);
    batch.ids.forEach((id, index) => {
      const page = (linked?.has(id) ?? true) && explorer;
      cases[batch.start + index] = {
        rank: page ? 2 : 3,
        turn: index,
        draw: () => bareCard(id, batch, page),
      };
    });
  }
  return cases;
}

const known = new Map();

function showList(list, first) {
  const [panel, { of, title, runs }] = [list.parentElement, list.dataset];
  if (!known.has(of)) known.set(of, casesOf(of, panel.dataset.explorer));
  const ranges = JSON.parse(runs);
  const total = ranges.reduce((sum, [start, stop]) => sum + stop - start, 0);
  const cases = ranges
    .flatMap(([start, stop]) => known.get(of).slice(start, stop))
    .sort((a, b) => a.rank - b.rank || a.turn - b.turn);
  const cards = fill(panel.querySelector(".cases"));
  const add = (count) => {
    const from = cards.children.length;
    cards.append(...cases.slice(from, from + count).map((each) => each.draw()));
    const shown = cards.children.length;
    const left = Math.min(MORE_CARDS, cases.length - shown);
    fill(
      panel.querySelector("[role=status]"),
      `Showing ${number(shown)} of ${counted(total, "case")}.`,
      cases.length < total &&
        ` This page holds ${number(cases.length)}; the report's JSON names all.`,
    );
    const more = () => {
      add(MORE_CARDS);
      cards.children[shown].tabIndex = -1;
      cards.children[shown].focus();
    };
    fill(panel.querySelector(".buttons"), left > 0 && button(`Show ${left} more`, more));
  };
  fill(panel.querySelector("h2"), `Wrong cases of ${byId(of).dataset.name}: ${title}`);
  add(first);
}

function followAddress() {
  const target = location.hash && byId(location.hash.slice(1));
  byId("unknown-link").hidden = !location.hash || Boolean(target);
  if (!target?.dataset?.runs) return;
  showList(target, FIRST_CARDS);
  target.scrollIntoView();
  target.parentElement.querySelector("h2").focus({ preventScroll: true });
}

for (const panel of document.querySelectorAll(".case-panel"))
  showList(byId(panel.dataset.first), EXAMPLES);
followAddress();
addEventListener("hashchange", followAddress);
// In a notebook's frame, a link to "#x" would otherwise load the notebook's own address.
addEventListener("click", (event) => {
  const hash = event.target.closest('a[href^="#"]')?.getAttribute("href");
  if (!hash || location.protocol !== "about:") return;
  event.preventDefault();
  location.hash = hash;
  followAddress();
});
