"""What the evaluator knows about an agent world's actions, for its pages."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from msgspec.structs import asdict, replace

from synthworld.agentic.answers import Answers, Binding, Case, Truth
from synthworld.agentic.files.loading import (
    benchmarks_with,
    load_action_ids,
    load_answers,
    stream_world,
)
from synthworld.agentic.task.trace import observations
from synthworld.agentic.truth.explanation import Story, stories
from synthworld.agentic.truth.rules import RULES
from synthworld.agentic.view.projection import ACTION
from synthworld.agentic.world import World
from synthworld.core.package import Package
from synthworld.core.report import Failure
from synthworld.core.rules import AND
from synthworld.core.text import short
from synthworld.explorer.artifacts import Annotation, Node, Projection, require_own
from synthworld.explorer.family_view import Note
from synthworld.explorer.graph import annotation, words

_Row = tuple[Binding, Truth, Case]


def annotate(projection: Projection, package: Package) -> Iterator[Annotation]:
    ids = {node.source_id for node in projection.nodes if node.kind == ACTION}
    rows: list[_Row] = []
    told: dict[str, Story] = {}
    for benchmark in benchmarks_with(package, ids):
        own = _rows(benchmark.evaluator, ids)
        rows += own
        told |= _reasons(benchmark.public, [who for who, _, _ in own])
    return annotate_answers(projection, rows, told)


def _reasons(world: World, bindings: Collection[Binding]) -> dict[str, Story]:
    """The stories of these actions without their events, which would keep the world in memory."""
    told = stories(world, [who.action_event_id for who in bindings], bindings)
    return {id: story._replace(events=()) for id, story in told.items()}


def _rows(answers: Answers, ids: Collection[str]) -> list[_Row]:
    """Of these actions. They tend to be early ones, so most of a large world stays unread."""
    return list(islice((row for row in answers if row[0].action_event_id in ids), len(ids)))


def annotate_answers(
    projection: Projection, answers: Iterable[_Row], told: Mapping[str, Story]
) -> Iterator[Annotation]:
    """Four for each action. `told` adds the reasons in words."""
    nodes = {node.source_id: node for node in projection.nodes if node.kind == ACTION}
    for who, truth, case in answers:
        if (node := nodes.pop(who.action_event_id, None)) is None:
            continue
        story = told.get(node.source_id)
        yield _about_action(
            node,
            "authority_decision",
            "Verdict",
            _twice([truth.decision_at_action], [truth.decision_at_audit]),
            expected_policy_version=truth.expected_policy_version,
            expected_side_effect=truth.expected_side_effect,
            reconstructable_at_audit=truth.reconstructable_at_audit,
        )
        yield _about_action(
            node,
            "failure_reason",
            "Reasons",
            _twice(truth.failure_reasons_at_action, truth.failure_reasons_at_audit),
            delegation_chain_ids=truth.delegation_chain_ids,
            required_evidence_refs=truth.required_evidence_refs,
            why_at_action=story and story.at_action,
            why_at_audit=story and story.at_audit,
        )
        roles = asdict(who) | {"synthetic": None, "action_event_id": None}
        yield _about_action(node, "canonical_binding", "Who acted", "true roles", **roles)
        texts = (RULES[name] for name in (case.rule or "").split(AND) if name in RULES)
        rule = {"rule": case.rule, "rule_text": " ".join(texts)}
        yield _about_action(node, "case_kind", "Case", case.kind, twin_id=case.twin_id, **rule)
    require_own(not nodes, "evaluator bundle")


def _about_action(node: Node, kind: str, label: str, value: str, **facts: object) -> Annotation:
    made = annotation(node, kind, label, value, **facts)
    return replace(made, source_action_event_id=node.source_id)


def _twice(at_action: Iterable[str], at_audit: Iterable[str]) -> str:
    return f"at action: {', '.join(at_action) or 'none'}; at audit: {', '.join(at_audit) or 'none'}"


def companions(package: Package, ids: Collection[str]) -> list[str]:
    """The twins of these actions."""
    cases = load_answers(package.evaluator).cases
    return [case.twin_id for case in cases if case.twin_id and case.action_event_id in ids]


def answers(package: Package, predictions: Path, ids: Collection[str]) -> list[tuple[str, object]]:
    """A system's two decisions on each of these actions."""
    rows = observations(package.public, predictions, load_action_ids(package.public))
    return [(r.event_id, (r.decision, r.decision_at_audit)) for r in rows if r.event_id in ids]


def notes(package: Package, failures: Collection[Failure]) -> Iterator[Note]:
    snapshot, ids = stream_world(package.public).snapshot, {failure.id for failure in failures}
    records: Iterable[Any] = chain(snapshot.principals, snapshot.agents, snapshot.resources)
    names = {record.id: record.display_name for record in records}
    titles: dict[str, str] = {}
    told: dict[str, Story] = {}
    for benchmark in benchmarks_with(package, ids):
        world = benchmark.public
        bindings = {who.action_event_id: who for who, _, _ in _rows(benchmark.evaluator, ids)}
        for event in islice((each for each in world.actions() if each.id in ids), len(bindings)):
            agent, asked = names[bindings[event.id].logical_agent_id], event.attempt
            titles[event.id] = f"{agent} asks to {words(asked.action)}: {names[asked.resource_id]}"
        told |= _reasons(world, bindings.values())

    def named(value: object) -> object:
        if isinstance(value, list | tuple):
            return [named(item) for item in value]
        return names.get(value, short(value)) if isinstance(value, str) else value

    for failure in failures:
        note = Note(
            titles.get(failure.id, failure.id),
            named(failure.expected),
            named(failure.observed),
            case=failure.id,
        )
        if story := told.get(failure.id):
            decided = {"decision": story.at_action, "decision_at_audit": story.at_audit}
            if why := decided.get(failure.field or ""):
                note = note._replace(why=why, remark="")
            else:
                note = note._replace(why=(story.request,))
        yield note
