"""Every link of every task's report, followed in Chromium and in Firefox."""

import os
from functools import cache
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from synthworld.explorer import case_lists, views
from synthworld.scoring import wrong_cases
from tests.explorer import firefox
from tests.explorer.sites import TASKS, embedded
from tests.support import program

pytestmark = pytest.mark.slow

OPENED = None if os.environ.get("SYNTHWORLD_EVERY_LINK") else 4
"""How many of a report's cases are drawn in Explorer. The others are only looked up in it."""

_FOLLOW_COUNTS = """async () => {
  const seen = {lists: [], cases: new Set(), flaws: []};
  document.querySelector("main").style.display = "none"; // laying out each list is most of the cost
  for (const link of document.querySelectorAll('a[href^="#"]')) {
    const shown = new Promise((done) => addEventListener("hashchange", done, {once: true}));
    const isNew = link.hash !== location.hash;
    link.click();
    if (isNew) await shown;
    const panel = document.querySelector(":target")?.closest(".case-panel");
    if (!panel) return {flaws: [`${link.hash} leads to no cases`]};
    for (let more; (more = panel.querySelector(".buttons button")); ) more.click();
    const cards = [...panel.querySelectorAll(".cases > li")];
    const number = Number(link.textContent.match(/^[\\d,]+/)[0].replaceAll(",", ""));
    if (number !== cards.length) seen.flaws.push(`${link.textContent} lists ${cards.length}`);
    for (const card of cards) {
      const target = card.querySelector(".case-title a")?.getAttribute("href");
      if (target) seen.cases.add(target);
      else seen.flaws.push(`does not open in Explorer: ${card.textContent}`);
    }
    seen.lists.push(number);
  }
  for (const cell of document.querySelectorAll(".heat td:not(.level-0, .quiet)")) {
    if (!cell.querySelector("a")) seen.flaws.push(`no link: ${cell.parentElement.textContent}`);
  }
  return {...seen, cases: [...seen.cases]};
}"""
_OPEN_CASES = """(hashes) => hashes.map((hash) => {
  location.hash = hash;
  dispatchEvent(new HashChangeEvent("hashchange"));
  const view = document.getElementById("view");
  return !view.querySelector(".notice") && view.textContent.includes("✗");
})"""


@pytest.fixture(scope="module")
def firefox_tab(tmp_path_factory):
    with firefox.started(program("firefox-esr"), tmp_path_factory.mktemp("firefox")) as tab:
        yield tab
        assert tab.problems == []


@pytest.fixture(params=["tab", "firefox_tab"], ids=["chromium", "firefox"])
def any_tab(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def pages_of():
    """A task's report and Explorer, made from stored reports with room for `room` cases."""

    @cache
    def make(world, task, room):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(wrong_cases, "MAX_FAILURES", room)
            reports = {name: wrong_cases.abridged(each) for name, each in world.reports.items()}
        own = {name: report for name, report in reports.items() if report.task_name == task}
        explorer = world.written(
            f"{task}-x.html", views.explorer_for(world.package, reports=reports)
        )
        page = views.report_page(own, world.package, explorer=explorer.name)
        return own, world.written(f"{task}-links.html", page), explorer

    return make


def follow_links(tab, reports, page, explorer):
    tab.goto(page.as_uri())
    seen = tab.evaluate(_FOLLOW_COUNTS)
    assert seen["flaws"][:3] == []
    assert {each.failure_count for each in reports.values()} - {0} <= set(seen["lists"])
    files, hashes = zip(*(target.split("#") for target in seen["cases"]), strict=True)
    assert set(files) == {explorer.name}
    held = {node["source_id"] for node in embedded(explorer, "synthworld-projection")["nodes"]}
    ids = [parse_qs(each)["case"][0] for each in hashes]
    assert [id for id in ids if id not in held and id.split(" ")[0] not in held] == []
    tab.goto(explorer.as_uri())
    spread = hashes[:: len(hashes) // OPENED + 1] if OPENED else hashes
    assert all(tab.evaluate(_OPEN_CASES, list(spread)))


@pytest.mark.parametrize(("name", "task"), TASKS)
def test_each_count_lists_as_many_cases_and_each_case_opens(any_tab, site, pages_of, name, task):
    """The reports have room for few cases, so that every task has some without details."""
    follow_links(any_tab, *pages_of(site(name), task, 10))


def test_so_it_is_past_a_thousand_errors(any_tab, site, pages_of):
    reports, *pages = pages_of(site("risk", 1700), "risk", wrong_cases.MAX_FAILURES)
    assert any(report.unlisted for report in reports.values())
    follow_links(any_tab, reports, *pages)


def test_a_page_that_holds_only_some_ids_says_so(tab, site, monkeypatch):
    world = site("risk", 1700)
    monkeypatch.setattr(case_lists, "MAX_IDS", 50)
    scores = world.reports["severity-only"]
    tab.goto(world.written("capped.html", views.report_page({"mine": scores})).as_uri())
    tab.locator("a.count").first.click()
    said = f"of {scores.failure_count:,} cases. This page holds 1,0"
    expect(tab.get_by_role("status")).to_contain_text(said)
