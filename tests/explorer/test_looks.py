"""Every family's pages, wide and light, then narrow and dark: accessible, and nothing hidden."""

import pytest

from synthworld.agentic.view import sample
from synthworld.explorer import views
from tests.explorer.sites import OTHER_FAMILIES, SCORED_FAMILIES, embedded, node_module

pytestmark = pytest.mark.slow

_SERIOUS = """async () => {
  const {violations} = await axe.run({resultTypes: ["violations"], preload: false});
  return violations.filter(({impact}) => ["serious", "critical"].includes(impact))
    .map(({id, nodes}) => `${id}: ${nodes[0].html}`);
}"""
_DRAWN = """async ([width, scheme]) => {
  const fitted = (each) => each.style.getPropertyValue("--width") === String(each.clientWidth);
  const deadline = performance.now() + 60_000;
  while (innerWidth !== width || !matchMedia(`(prefers-color-scheme: ${scheme})`).matches
      || ![...document.querySelectorAll(".diagram")].every(fitted)) {
    if (performance.now() > deadline) throw new Error(`not drawn at ${width}, ${scheme}`);
    await new Promise(requestAnimationFrame);
  }
}"""
_FLAWS = """() => {
  const flaws = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) flaws.push("the page scrolls sideways");
  for (const table of document.querySelectorAll(".scroller")) {
    if (table.scrollWidth > table.clientWidth + 1) flaws.push(`scrolls: ${table.ariaLabel}`);
  }
  for (const diagram of document.querySelectorAll(".diagram")) {
    const frame = diagram.getBoundingClientRect();
    const labels = [...diagram.querySelectorAll(".card, .layer")];
    labels.forEach((label, index) => {
      const a = label.getBoundingClientRect();
      const inside = a.left >= frame.left && a.right <= frame.right && a.bottom <= frame.bottom;
      if (!inside || label.scrollWidth > a.width + 1) flaws.push(`cut off: ${label.textContent}`);
      for (const other of labels.slice(index + 1)) {
        const b = other.getBoundingClientRect();
        const across = a.right > b.left && b.right > a.left;
        const down = a.bottom > b.top && b.bottom > a.top;
        if (across && down) flaws.push(`overlaps: ${label.textContent} and ${other.textContent}`);
      }
    });
  }
  for (const label of document.querySelectorAll("h1, .card, .results a, .case-title, .events")) {
    if (/[0-9a-f]{8}-[0-9a-f]{4}-/.test(label.textContent)) flaws.push(`id: ${label.textContent}`);
  }
  return flaws;
}"""


def look(tab, axe):
    """Wide and light, then narrow and dark."""
    for width, scheme in (1440, "light"), (390, "dark"):
        tab.set_viewport_size({"width": width, "height": 900})
        tab.emulate_media(color_scheme=scheme)
        tab.evaluate(_DRAWN, [width, scheme])
        assert tab.evaluate(_FLAWS) == [], (tab.url, width)
        if axe:
            tab.evaluate(f"window.axe || (() => {{ {axe} }})(), null")
            assert tab.evaluate(_SERIOUS) == [], (tab.url, width)


@pytest.fixture(scope="module")
def axe():
    return (node_module("axe-core") / "axe.min.js").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["asteria", "longitudinal", "adversarial", *OTHER_FAMILIES])
def test_explorer(tab, site, axe, name):
    audited = axe if name in ("adversarial", "extraction", "authorization") else None
    tab.goto(site(name).evaluator.as_uri())
    look(tab, audited)
    for link in "#results a", ".card:not(.chosen)":
        if link != "#results a" and not tab.locator(link).count():
            break  # a document has no neighbours
        tab.locator(link).first.click()
        look(tab, audited if link == "#results a" else None)


def test_a_case_of_every_rule_on_a_sampled_page(tab, site, monkeypatch, tmp_path):
    world = site("adversarial")
    monkeypatch.setattr(sample, "WHOLE_ACTIONS", 100)
    page = tmp_path / "sampled.html"
    page.write_bytes(views.explorer_for(world.package, reports=world.reports))
    tab.set_viewport_size({"width": 1200, "height": 900})
    tab.goto(page.as_uri())
    held = {node["source_id"] for node in embedded(page, "synthworld-projection")["nodes"]}
    cases = {case.rule: case for _, _, case in world.answers if case.action_event_id in held}
    assert len(cases) > 25
    for case in cases.values():
        tab.goto(f"{page.as_uri()}#case={case.action_event_id}")
        tab.wait_for_selector(f".facts >> text={case.action_event_id}")
        assert tab.evaluate(_FLAWS) == [], tab.url


def test_the_public_explorer(tab, site, axe):
    tab.goto(site("smoke").public.as_uri())
    look(tab, axe)
    tab.locator("#results a").last.click()
    look(tab, axe)


@pytest.mark.parametrize("name", ["smoke", *SCORED_FAMILIES])
def test_report(tab, site, axe, name):
    tab.goto(site(name).report.as_uri())
    look(tab, axe if name in ("smoke", "extraction", "entity-resolution", "risk") else None)
