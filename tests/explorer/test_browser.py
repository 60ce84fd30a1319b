"""The pages, driven in Chromium. The `tab` fixture fails on any console message or request."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from synthworld import api
from synthworld.agentic.files.loading import load_world
from synthworld.agentic.truth import explanation
from synthworld.explorer import views
from synthworld.explorer.artifacts import WATERMARK
from tests.explorer.hostile import MARKUP, write_hostile
from tests.scoring.documents import answers_of, report_of

pytestmark = pytest.mark.slow


def card(tab, kind):
    return tab.locator(".diagram").first.locator(f'.card[data-kind="{kind}"]')


def open_case(tab, page, id):
    tab.goto(f"{page.as_uri()}#{urlencode({'case': id})}")


def reload(tab):
    """From within the page, as the browser hears of a new address only a moment later."""
    with tab.expect_event("load"):
        tab.evaluate("setTimeout(() => location.reload())")


def test_search_for_a_case_and_follow_its_chain(tab, site):
    world = site("adversarial")
    who, truth, _ = next(row for row in world.answers if len(row[1].delegation_chain_ids) == 3)
    names = {node.source_id: node.label for node in world.projection.nodes}
    tab.goto(world.public.as_uri())
    expect(tab.get_by_role("heading", name="Who lets which agent reach what")).to_be_visible()
    tab.get_by_label("Search").fill(who.action_event_id)
    tab.locator("#results a").click()
    expect(tab.locator("h1")).to_contain_text(names[who.logical_agent_id])
    chain = [names[id] for id in truth.delegation_chain_ids]
    expect(card(tab, "delegation").locator("b")).to_contain_text(chain)
    card(tab, "principal").click()
    expect(tab.locator("h1")).to_have_text(names[who.originating_principal_id])
    tab.evaluate("history.back()")
    expect(tab.locator("h1")).to_contain_text(names[who.logical_agent_id])
    card(tab, "delegation").first.click()
    for label in [*chain[1:], names[who.logical_agent_id], names[who.runtime_id]]:
        tab.locator("main a", has_text=label).first.click()
        expect(tab.locator("h1")).to_have_text(label)


def test_the_timeline_crosses_a_revocation_and_the_address_keeps_it(tab, site):
    world = site("smoke")
    open_case(tab, world.public, world.case(kind="valid_then_revoked")[0].action_event_id)
    state = card(tab, "delegation").last.locator(".pill")
    expect(state).to_have_text("● valid")
    slider = tab.get_by_role("slider")
    while "is revoked" not in slider.get_attribute("aria-valuetext"):
        expect(state).to_have_text("● valid")
        assert slider.input_value() != slider.get_attribute("max")
        slider.press("ArrowRight")
    expect(state).to_have_text("✕ revoked")
    reload(tab)
    expect(state).to_have_text("✕ revoked")
    slider.press("Home")
    expect(tab.locator(".card", has_text="not yet").first).to_be_visible()
    tab.get_by_role("button", name="At the action").click()
    expect(state).to_have_text("● valid")


def test_a_drag_shows_each_step_and_changes_the_address_only_at_its_end(tab, site):
    tab.goto(site("smoke").public.as_uri())
    slider, shown = tab.get_by_role("slider"), set()
    slider.hover()
    tab.mouse.down()
    for x in 20, 200:
        slider.hover(position={"x": x, "y": 5})
        shown.add(slider.get_attribute("aria-valuetext"))
    assert len(shown) > 1 and tab.evaluate("location.hash") == ""
    tab.mouse.up()
    last = slider.get_attribute("aria-valuetext")
    reload(tab)
    expect(slider).to_have_attribute("aria-valuetext", last)


_READ_CARDS = """(ids) => ids.map((id) => {
  location.hash = new URLSearchParams({case: id});
  dispatchEvent(new HashChangeEvent("hashchange"));
  const cards = [...document.querySelectorAll(".card")];
  return cards.map((card) => [card.dataset.kind, card.querySelector("b").textContent,
    card.dataset.tone ?? "live", card.textContent]);
})"""


def test_the_states_on_the_cards_agree_with_the_truth_for_every_rule(tab, site):
    world = site("adversarial")
    rows = list({(c.rule, t.decision_at_action): (w, t) for w, t, c in world.answers}.values())
    names = {node.source_id: node.label for node in world.projection.nodes}
    tab.goto(world.public.as_uri())
    drawn = tab.evaluate(_READ_CARDS, [who.action_event_id for who, _ in rows])
    for (_, truth), cards in zip(rows, drawn, strict=True):
        reasons = truth.failure_reasons_at_action
        holds = {kind: tone == "live" for kind, _, tone, _ in cards}
        text = " ".join(each[3] for each in cards)
        assert holds["credential"] == ("credential_invalid" not in reasons)
        assert holds["logical_agent"] == ("agent_offboarded" not in reasons)
        assert holds["principal"] == ("originator_left" not in reasons)
        assert "wrong_runtime" not in reasons or "runtime not listed" in text
        assert "delegation_revoked" not in reasons or "revoked" in text
        live = {label for _, label, tone, _ in cards if tone == "live"}
        assert {names[id] for id in truth.delegation_chain_ids} <= live


def test_filters_narrow_the_list_and_the_timeline(tab, site):
    world = site("longitudinal")
    public = load_world(world.package.public)
    agents = {agent.id: agent for agent in public.snapshot.agents}
    agent = agents[world.answers[0][0].logical_agent_id]
    home = next(o for o in public.snapshot.organisations if o.id == agent.organisation_id)
    actors = [agents[who.logical_agent_id] for who, _, _ in world.answers]
    tab.goto(world.public.as_uri())
    rotations = sum(e.payload.event_type == "credential_rotated" for e in public.lifecycle_events)
    tab.locator("#kind").select_option("credential_rotated")
    expect(tab.locator(".lanes")).to_contain_text(f"Rotations{rotations} event")
    tab.locator("#kind").select_option("action_attempted")
    tab.locator("#type").select_option(label="Actions")
    for name, label, count in (
        ("tenant", home.display_name, sum(each.organisation_id == home.id for each in actors)),
        ("agent", agent.display_name, actors.count(agent)),
    ):
        tab.locator(f"#{name}").select_option(label=label)
        reload(tab)
        expect(tab.locator("#results a")).to_have_count(count)
        expect(tab.locator(".lanes")).to_contain_text(f"Actions{count} event")


def test_a_case_is_shown_beside_its_twin(tab, site):
    world = site("adversarial")
    row = world.case(rule="credential.expiry", kind="credential_invalid")
    open_case(tab, world.evaluator, row[0].action_event_id)
    expect(tab.locator(".verdict").first).to_contain_text("Denied at the action")
    expect(tab.locator(".verdict").first).to_contain_text("expired at")
    expect(tab.locator(".twins tbody tr").first.locator(".pill")).to_have_text(
        ["⊘ Denied", "✓ Allowed"]
    )
    expect(tab.locator(".twins .card").first).to_be_visible()
    tab.get_by_role("link", name="Open its twin").click()
    expect(tab.locator(".verdict").first).to_contain_text("Allowed at the action")
    assert row[2].twin_id in tab.evaluate("location.hash")


def test_two_clicks_lead_from_the_heat_map_to_a_wrong_decision_and_its_cause(tab, site):
    tab.goto(site("smoke").report.as_uri())
    tab.locator(".heat tr", has_text="post revocation action").first.locator("a").first.click()
    expect(tab.locator(".case-panel h2")).to_contain_text("post revocation action")
    expect(tab.locator(".case").first).to_be_in_viewport()
    expect(tab.locator(".case").first).to_contain_text("was revoked at")
    tab.locator(".case-title a").first.click()
    verdict = tab.locator(".verdict").first
    expect(verdict.get_by_text("was revoked at")).to_be_in_viewport()
    expect(verdict.get_by_text("rbac wrongly says allow")).to_be_in_viewport()
    expect(card(tab, "delegation").last).to_contain_text("revoked")


def test_two_clicks_lead_from_a_failed_gate_to_the_cause(tab, site, cli, tmp_path):
    world = site("adversarial")
    scores, gates, page = (tmp_path / name for name in ("report.json", "gates.toml", "why.html"))
    scores.write_text(world.reports["abac"].model_dump_json())
    gates.write_text('[[gate]]\nmetric = "excess_authority_rate"\nmax = 0\n')
    flags = "--gates", gates, "--benchmark-root", world.root, "--html", page
    assert cli("gate", scores, *flags).code == 1
    first = next(each for each in world.reports["abac"].failures if each.observed == "allow")
    cause = explanation.stories(load_world(world.package.public), [first.id])[first.id].at_action[0]
    tab.goto(page.as_uri())
    expect(tab.locator(".failed")).to_contain_text("excess_authority_rate")
    count = int(tab.locator(".failed .count").inner_text().split()[0])
    tab.locator(".failed .count").click()
    assert count == world.reports["abac"].metric("excess_authority_rate").numerator
    expect(tab.get_by_role("status")).to_contain_text(f"of {count} cases")
    expect(tab.locator(".case .prose").first).to_be_in_viewport()
    tab.locator(".case", has_text=first.id).locator(".case-title a").click()
    verdict = tab.locator(".verdict").first
    expect(verdict).to_be_in_viewport(ratio=1)
    expect(verdict).to_contain_text(cause)
    expect(verdict).to_contain_text(f"abac wrongly says {first.observed}")


def test_the_keyboard_reaches_a_case_and_its_cards(tab, site):
    tab.goto(site("smoke").evaluator.as_uri())
    tab.keyboard.press("/")
    tab.keyboard.type("wrong runtime")
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_be_focused()
    expect(card(tab, "credential")).to_contain_text("runtime not listed")
    for _ in range(15):
        if not tab.locator('.card[data-kind="credential"]:focus').count():
            tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_contain_text("Credential ")


def test_zooming_keeps_the_labels_on_the_graph(tab, site):
    tab.goto(site("smoke").public.as_uri())
    first = tab.locator(".card").first
    before = first.bounding_box()
    tab.get_by_role("button", name="Zoom in").click()
    assert first.bounding_box()["width"] == pytest.approx(1.25 * before["width"], abs=1)
    tab.get_by_role("button", name="Fit").click()
    assert first.bounding_box() == before


def test_a_window_of_no_width_does_no_harm(tab, site):
    tab.goto(site("smoke").public.as_uri())
    for width in 1, 1440:
        tab.set_viewport_size({"width": width, "height": 900})
        expect(tab.locator(".diagram.compact")).to_have_count(int(width == 1))


def test_an_address_that_names_nothing_says_what_to_do(tab, site):
    tab.goto(f"{site('smoke').evaluator.as_uri()}#case=%3Cb%3E&at=x&kind=constructor&tenant=%")
    expect(tab.locator("#view .notice")).to_contain_text("does not hold <b>")


def test_the_watermark_stays_in_view_and_is_fixed_to_each_printed_sheet(tab, site):
    for page in site("smoke").evaluator, site("smoke").report:
        tab.goto(page.as_uri())
        mark = tab.get_by_text(WATERMARK)
        for media in "screen", "print":
            tab.emulate_media(media=media)
            assert tab.evaluate("(scrollTo(0, 1e6), scrollY)") > 0
            expect(mark).to_be_in_viewport(ratio=1)
        expect(mark).to_have_css("position", "fixed")


def test_markup_in_labels_ids_and_traces_stays_text(tab, site, tmp_path):
    root, trace = write_hostile(site("smoke").package.public, tmp_path)
    package, predictions = api.verify(root), {MARKUP: trace}
    (tmp_path / "truth.html").write_bytes(views.explorer_for(package, predictions=predictions))
    page = views.report_page({}, package, predictions=predictions, explorer="truth.html")
    (tmp_path / "report.html").write_bytes(page)
    tab.goto((tmp_path / "report.html").as_uri())
    for link in ".case-title a", ".card", ".brand":
        expect(tab.locator("img")).to_have_count(0)
        tab.locator(link).first.click()
        expect(tab.locator("h1")).to_contain_text(MARKUP)
    expect(tab.locator("img")).to_have_count(0)


def test_an_unanswered_decision_and_a_case_that_its_report_does_not_detail_are_marked(
    tab, site, tmp_path
):
    package = site("adversarial").package
    silent, *others = answers_of("reference", "agentic", package, tmp_path)
    misattributed = [row | {"attributed_actor_id": "nobody"} for row in others]
    report = report_of([silent | {"decision": None}, *misattributed], "agentic", package, tmp_path)
    page = tmp_path / "page.html"
    page.write_bytes(views.explorer_for(package, reports={"mine": report}))
    open_case(tab, page, silent["event_id"])
    expect(tab.locator(".verdict").first).to_contain_text("✗ mine gives no answer")
    undetailed = report.unlisted[-1].ids[-1]
    assert undetailed not in {failure.id for failure in report.failures}
    open_case(tab, page, undetailed)
    row = tab.get_by_role("group", name="Wrong answers").locator("tbody tr")
    expect(row).to_contain_text("Gave the wrong attributed actor")
    expect(row).to_contain_text("no room for the details")
    tab.get_by_label("Search").fill(undetailed)
    expect(tab.locator("#results a .wrong")).to_have_text(["✗ mine"])
