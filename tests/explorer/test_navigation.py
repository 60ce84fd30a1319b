"""Explorer's labels, filters, counts and keys, in Chromium."""

import pytest
from playwright.sync_api import expect

from synthworld.agentic.files.loading import load_world
from synthworld.agentic.view import sample
from synthworld.core.text import counted
from synthworld.explorer import views
from synthworld.worlds.organisation.world import VERDICTS
from tests.explorer.test_browser import card, open_case, reload

pytestmark = pytest.mark.slow

_TWIN_ROWS = """(ids) => ids.map((id) => {
  location.hash = new URLSearchParams({case: id});
  dispatchEvent(new HashChangeEvent("hashchange"));
  return [...document.querySelectorAll(".twins tbody th")].map((cell) => cell.textContent);
})"""
_TOTALS = """() => [...document.querySelectorAll(".totals a, .systems a")].map((link) => {
  link.click();
  const number = (element) => element.textContent.match(/\\d[\\d,]*/)?.[0];
  return [number(link), number(document.getElementById("found"))];
})"""


def grants_of(world):
    events = load_world(world.package.public).events
    return [e.payload.delegation for e in events if e.payload.event_type == "delegation_granted"]


def test_an_agents_page_its_filter_and_its_twins_are_true(tab, site):
    """In one test, since this page takes long to load."""
    world = site("adversarial")
    grants = {grant.id: grant for grant in grants_of(world)}
    child = next(grant for grant in grants.values() if grant.parent_delegation_id)
    parent = grants[child.parent_delegation_id]
    open_case(tab, world.evaluator, parent.id)
    expect(card(tab, "delegation").filter(has_text=child.id[:8])).to_contain_text("Child deleg")
    open_case(tab, world.evaluator, child.id)
    expect(card(tab, "delegation").filter(has_text=parent.id[:8])).to_contain_text("Parent deleg")

    agent = parent.grantee_agent_id
    own = [grant for grant in grants.values() if grant.grantee_agent_id == agent]
    open_case(tab, world.evaluator, agent)
    expect(tab.get_by_label("The agent's grants").locator("tbody tr")).to_have_count(len(own))
    node = next(node for node in world.projection.nodes if node.source_id == agent)
    tab.locator("#agent").select_option(node.id)
    tab.locator("#type").select_option(label="Delegations")
    expect(tab.locator("#found")).to_have_text(counted(len(own), "delegation"))

    for term in "delegator", "originator", "parent":
        cases = [case for *_, case in world.answers if case.rule == f"proposal.{term}"]
        tables = tab.evaluate(_TWIN_ROWS, [case.action_event_id for case in cases[:12]])
        assert all(any(term in row for row in rows if "Proposal" in row) for rows in tables), term


@pytest.mark.parametrize("name", ["smoke", "identity-fabric", "ambiguity"])
def test_each_count_of_the_overview_lists_as_many_whatever_the_filters(tab, site, name):
    tab.set_viewport_size({"width": 390, "height": 700})
    tab.goto(f"{site(name).evaluator.as_uri()}#q=nothing-has-this&show=deny")
    counts = tab.evaluate(_TOTALS)
    assert len(counts) > 2 and all(said == listed for said, listed in counts)
    tab.locator(".systems a").last.click()
    expect(tab.locator("#results a").first).to_be_in_viewport()


def test_requests_have_a_tenant_a_badge_a_filter_and_a_deciding_line(tab, site):
    world = site("authorization")
    denied = sum(verdict.final_decision == "deny" for verdict in VERDICTS.rows(world.package))
    tab.goto(world.evaluator.as_uri())
    tab.locator("#show").select_option(label="Denied")
    expect(tab.locator("#found")).to_have_text(f"{denied} requests")
    tab.locator("#tenant").select_option(index=1)
    expect(tab.locator("#results a").first.locator(".deny")).to_be_visible()
    tab.locator("#results a").first.click()
    expect(tab.locator(".decides").first).to_be_visible()


def test_a_fabrics_truth_is_a_table_with_a_column_for_each_checkpoint(tab, site):
    world = site("identity-fabric")
    cell = next(node for node in world.projection.nodes if node.kind == "cell")
    open_case(tab, world.evaluator, cell.source_id)
    headings = tab.get_by_label("The true answers").locator("thead th")
    expect(headings).to_have_text(["Question", "checkpoint-0", "checkpoint-1", "checkpoint-2"])


def test_a_search_starts_at_the_top_with_what_it_names(tab, site):
    world = site("longitudinal")
    names = {node.source_id: node.label for node in world.projection.nodes}
    agent = names[world.answers[0][0].logical_agent_id]
    tab.goto(world.public.as_uri())
    tab.locator("#results").evaluate("(list) => list.scrollTo(0, 500)")
    tab.get_by_label("Search").fill(agent[:-1])
    expect(tab.locator("#results a").first).to_be_in_viewport()
    expect(tab.locator("#results small").first).to_contain_text("Agent")


def test_following_a_card_keeps_the_instant(tab, site):
    world = site("smoke")
    open_case(tab, world.public, world.case(kind="valid_then_revoked")[0].action_event_id)
    instant = tab.get_by_role("slider").get_attribute("aria-valuetext")[:23]
    card(tab, "delegation").last.click()
    expect(tab.locator(".card.chosen .pill")).to_have_text("● valid")
    assert tab.get_by_role("slider").get_attribute("aria-valuetext").startswith(instant)


def test_one_key_goes_to_the_next_wrong_case(tab, site):
    world = site("smoke")
    wrong = {id for report in world.reports.values() for id in report.wrong_ids}
    tab.goto(world.evaluator.as_uri())
    visited = []
    for key in "n" * len(wrong) + "p":
        tab.keyboard.press(key)
        visited.append(tab.evaluate("location.hash").removeprefix("#case="))
    assert set(visited) == wrong and visited[-1] == visited[-3]


def test_equal_names_are_told_apart(tab, site):
    tab.goto(site("entity-resolution").public.as_uri())
    labels = tab.locator("#results b").all_inner_texts()
    assert len(set(labels)) == len(labels) > len({label.split(" (")[0] for label in labels})


def test_a_sample_says_what_it_leaves_out(tab, site, monkeypatch, tmp_path):
    world, page = site("adversarial"), tmp_path / "part.html"
    monkeypatch.setattr(sample, "WHOLE_ACTIONS", 5)
    monkeypatch.setattr(sample, "SAMPLED_ACTIONS", 1)
    who, _, case = world.answers[0]
    page.write_bytes(views.explorer_for(world.package))
    open_case(tab, page, who.action_event_id)
    expect(tab.locator("main")).to_contain_text(f"visualize --focus {case.twin_id}")
    card(tab, "logical_agent").click()
    total = sum(grant.grantee_agent_id == who.logical_agent_id for grant in grants_of(world))
    expect(tab.locator(".grants")).to_contain_text(f"It has {total} grant")
    open_case(tab, page, case.twin_id)
    expect(tab.locator("#view .notice")).to_contain_text("visualize --focus")


def test_the_overview_of_a_focused_page_has_an_address(tab, site, tmp_path):
    world, page = site("smoke"), tmp_path / "focus.html"
    page.write_bytes(views.explorer_for(world.package, focus=world.answers[0][0].action_event_id))
    tab.goto(page.as_uri())
    tab.get_by_role("link", name="Overview").click()
    reload(tab)
    expect(tab.locator(".totals")).to_be_visible()


def test_a_link_to_a_list_or_a_filter_that_a_page_lacks_says_so(tab, site):
    tab.goto(f"{site('smoke').report.as_uri()}#cases-9-9-9")
    expect(tab.locator(".notice")).to_contain_text("does not hold the list")
    tab.goto(f"{site('smoke').evaluator.as_uri()}#show=wrong:another")
    tab.get_by_role("link", name="List everything").click()
    expect(tab.locator(".notice")).to_have_count(0)


def test_a_count_opens_its_cases_in_a_notebooks_frame(tab, site, tmp_path):
    scores = next(iter(site("smoke").reports.values()))
    (tmp_path / "notebook.html").write_text(f'<meta charset="utf-8">{scores._repr_html_()}')
    tab.goto((tmp_path / "notebook.html").as_uri())
    frame = tab.frame_locator("iframe")
    frame.locator("a.count").first.click()
    expect(frame.locator(".case-panel h2")).to_contain_text("All wrong cases")
