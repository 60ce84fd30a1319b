"""Worlds too large for a page. The limits are lowered, so that small worlds pass them."""

import re
from urllib.parse import unquote_plus

import pytest

from synthworld.agentic.view import sample
from synthworld.explorer import items, views
from synthworld.explorer.family_view import view_of
from tests.explorer.sites import embedded


@pytest.fixture
def small_pages(monkeypatch):
    monkeypatch.setattr(sample, "WHOLE_ACTIONS", 5)
    monkeypatch.setattr(sample, "SAMPLED_ACTIONS", 3)
    monkeypatch.setattr(items, "WHOLE_WEIGHT", 60)
    monkeypatch.setattr(items, "FIRST_OF_A_KIND", 3)


@pytest.fixture
def world(site):
    world = site("longitudinal")
    assert world.projection.sample is None
    return world


def source_ids(projection):
    return {node.source_id for node in projection.nodes}


def assert_stories_are_whole(world, part):
    """Each action has its true chain and its parties, and each of those all of its events."""
    held = source_ids(part)
    for who, truth, _ in world.answers:
        if who.action_event_id in held:
            parties = who.originating_principal_id, who.logical_agent_id, who.runtime_id
            assert {*parties, *truth.delegation_chain_ids} <= held
    nodes, events = {n.id for n in part.nodes}, {entry.source_event_id for entry in part.timeline}
    for entry in world.projection.timeline:
        if entry.kind != "evidence_discarded" and nodes.intersection(entry.related_node_ids):
            assert entry.source_event_id in events
    versions = {
        p.value for node in part.nodes for p in node.properties if p.key == "policy_version"
    }
    for entry in world.projection.timeline:
        retired = {p.value for p in entry.properties if p.key == "previous_policy_version"}
        assert not retired or (entry.source_event_id in events) == (retired <= versions)
    actions = {node.id for node in part.nodes if node.kind == "action_attempt"}
    assert {e for e in world.projection.edges if e.source_node_id in actions} <= set(part.edges)


def test_a_sample_is_stated_and_totals_count_the_whole(world, small_pages):
    part = views.project(world.package.public)
    assert "holds 3 of 31 actions" in part.sample
    assert len(part.nodes) < len(world.projection.nodes) / 4
    totals = {total.kind: total.count for total in world.projection.totals}
    assert all(total.count in (None, totals[total.kind]) for total in part.totals)
    assert_stories_are_whole(world, part)


def test_every_action_can_be_the_focus(world):
    for who, _, _ in world.answers:
        part = views.project(world.package.public, who.action_event_id)
        focus = next(node for node in part.nodes if node.id == part.focus_node_id)
        assert focus.source_id == who.action_event_id
        assert_stories_are_whole(world, part)
        views.lay_out(part)


@pytest.mark.parametrize("name", ["longitudinal", "relationship", "risk", "authorization"])
def test_a_node_of_any_kind_can_be_the_focus(site, name):
    whole = site(name).projection
    kinds = {node.kind: node for node in whole.nodes}
    for kind in kinds.keys() - {"value"}:
        part = views.project(site(name).package.public, kinds[kind].source_id)
        assert part.focus_node_id == kinds[kind].id
        assert source_ids(part) <= source_ids(whole)


@pytest.mark.parametrize(
    "name", ["longitudinal", "entity-resolution", "ambiguity", "authorization"]
)
def test_an_evaluator_sample_holds_the_wrong_cases_and_a_public_one_does_not(site, name, request):
    world = site(name)
    assert world.projection.sample is None
    request.getfixturevalue("small_pages")
    wrong = {report.failures[0].id for report in world.reports.values()}
    page = views.explorer_for(world.package, reports=world.reports)
    held = {node["source_id"] for node in embedded(page, "synthworld-projection")["nodes"]}
    part = views.project(world.package.public)
    assert part.sample and wrong <= held
    assert len(source_ids(part)) < len(held)


@pytest.mark.parametrize("name", ["longitudinal", "authorization", "relationship", "ambiguity"])
def test_a_report_links_just_to_cases_that_the_sample_holds(site, name, request, monkeypatch):
    world = site(name)
    assert world.reports
    request.getfixturevalue("small_pages")
    monkeypatch.setattr(type(view_of(world.package.public)), "room", 3, raising=False)
    explorer = views.explorer_for(world.package, reports=world.reports)
    held = {node["source_id"] for node in embedded(explorer, "synthworld-projection")["nodes"]}
    page = views.report_page(world.reports, world.package, explorer="e.html").decode()
    linked = set(map(unquote_plus, re.findall(r'href="e.html#case=([^"]+)"', page)))
    assert linked and linked <= held
    assert "visualize --focus ID" in page
