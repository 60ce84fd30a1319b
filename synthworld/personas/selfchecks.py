"""The `*metrics` commands: they describe generated data, and score no system."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from synthworld.core.canonical import canonical, sha256
from synthworld.core.config import DEFAULT_SEED
from synthworld.entity_resolution import truth as resolution
from synthworld.entity_resolution.generate.packs import PACKS
from synthworld.exposure.truth import controls, fits_world
from synthworld.personas.documents import (
    ConnectionBenchmark,
    ExposureCorpus,
    PublicRiskCorpus,
    RiskAnswers,
    generate_relationship_benchmark,
    generate_resolution_benchmark,
    generate_risk,
)
from synthworld.relationship import truth as relationship
from synthworld.relationship.records import EDGE_KINDS
from synthworld.relationship.truth import inferred, links, meaning
from synthworld.risk import truth as risk
from synthworld.risk.truth import assess
from synthworld.scoring.clusters import pairs
from synthworld.worlds.population.checks import is_evidenced
from synthworld.worlds.population.records import World
from synthworld.worlds.population.safety import are_safe

Metrics = dict[str, Any]

FROZEN_CONNECTIONS = "912190d3e416d382614ed95fb53f517f7fcbd3e4954a115771c429d633f1c52c"
FROZEN_RISK = "016df258d1bfbfe9dc0c2c718e40ed299c3125db79d584d3c9a0cd582ca2e1c8"
"""Digests of the documents for the default seed and, for risk, ten people."""


def _share(outcomes: Iterable[object], of_none: float = 1.0) -> float:
    counts = Counter(map(bool, outcomes))
    return counts[True] / counts.total() if counts else of_none


def _holds_none(public: object, secrets: Iterable[str]) -> bool:
    text = canonical(public).decode()
    return not any(secret in text for secret in secrets)


def _is_connected(world: World) -> bool:
    known = defaultdict(list)
    for tie in world.relationships:
        known[tie.source_person_id].append(tie.target_person_id)
        known[tie.target_person_id].append(tie.source_person_id)
    reached, waiting = set(), [world.personas[0].id]
    while waiting:
        reached.add(person := waiting.pop())
        waiting += known.pop(person, ())
    return len(reached) == len(world.personas)


def world_metrics(world: World) -> Metrics:
    people = {person.id: person for person in world.personas}
    evidenced = (is_evidenced(tie, people) for tie in world.relationships)
    return {
        "persona_count": len(people),
        "relationship_count": len(world.relationships),
        "safely_fake_record_rate": _share(are_safe(world)),
        "relationship_evidence_integrity": _share(evidenced),
        "graph_connected": _is_connected(world),
    }


def corpus_metrics(corpus: ExposureCorpus) -> Metrics:
    people, scripts = {each.id: each for each in corpus.world.personas}, corpus.exposure_scripts
    counts = Counter(script.persona_id for script in scripts)
    return {
        "persona_count": len(people),
        "script_count": len(scripts),
        "script_coverage": _share(counts[person] == 1 for person in people),
        "exposure_reference_integrity": _share(fits_world(script, people) for script in scripts),
        "safely_fake_record_rate": _share(are_safe(corpus)),
        **controls(scripts),
    }


def _pair_counts(sizes: list[int]) -> Metrics:
    same = pairs(sizes)
    return {
        "same_entity_pair_count": same,
        "different_entity_pair_count": pairs([sum(sizes)]) - same,
    }


def resolution_metrics(benchmark: ConnectionBenchmark) -> Metrics:
    records, key = benchmark.public.identity_records, benchmark.answer_key
    members = Counter(each.record_id for each in key.record_memberships)
    entities = {each.record_id: each.entity_id for each in key.record_memberships}
    sizes = [
        (case.pack, sorted(Counter(map(entities.get, case.record_ids)).values(), reverse=True))
        for case in key.adversarial_cases
    ]
    return {
        "adversarial_record_count": len(records),
        "truth_entity_count": len(set(entities.values())),
        "possible_record_pair_count": pairs([len(records)]),
        **_pair_counts(list(Counter(entities.values()).values())),
        "packs": [
            {"synthetic": True, "pack": pack, "record_count": sum(each), "entity_count": len(each)}
            | _pair_counts(each)
            for pack, each in sizes
        ],
        "membership_integrity": _share(members[record.id] == 1 for record in records),
        "pack_integrity": _share((tuple(each) == PACKS[pack].sizes for pack, each in sizes), 0.0),
    }


def relationship_metrics(benchmark: ConnectionBenchmark) -> Metrics:
    public, key = benchmark.public, benchmark.answer_key
    found = list(links(public.identity_records, public.association_records, meaning))
    proven = set(inferred(found))
    cited = {each for edge in proven for each in edge.reciprocal_association_ids}
    resolved = {association.id for _, _, association in found}
    associations = Counter(each.kind for each in public.association_records)
    lone = Counter(each.kind for each in key.unilateral_controls)
    edges = {kind: [e for e in key.relationships if e.kind == kind] for kind in EDGE_KINDS.values()}
    return {
        "public_identity_record_count": len(public.identity_records),
        **{f"{kind}_record_count": associations[kind] for kind in EDGE_KINDS},
        **{f"{kind}_relationship_count": len(each) for kind, each in edges.items()},
        "unilateral_property_control_count": lone["property_adjacency"],
        "unilateral_profile_control_count": lone["profile_link"],
        **{
            f"{kind}_reciprocal_evidence_coverage": _share((edge in proven for edge in each), 0.0)
            for kind, each in edges.items()
        },
        "unilateral_control_integrity": _share(
            each.association_id not in cited for each in key.unilateral_controls
        ),
        "public_reference_integrity": _share(
            each.id in resolved for each in public.association_records
        ),
    }


def connection_metrics(seed: int, persona_count: int) -> Metrics:
    linked = generate_relationship_benchmark(seed, persona_count)
    records = generate_resolution_benchmark(seed)
    again = (
        generate_resolution_benchmark(seed),
        generate_relationship_benchmark(seed, persona_count),
    )
    made = records, linked
    frozen = sha256(canonical(generate_resolution_benchmark(DEFAULT_SEED)))
    entities = [each.entity_id for each in records.answer_key.record_memberships]
    separate = (
        _holds_none(records.public, [*resolution.SECRETS, *entities]),
        _holds_none(linked.public, relationship.SECRETS),
    )
    return {
        **resolution_metrics(records),
        **relationship_metrics(linked),
        "safely_fake_record_rate": _share(are_safe(made)),
        "deterministic_replay_integrity": float(canonical(made) == canonical(again)),
        "manifest_integrity": float(frozen == FROZEN_CONNECTIONS),
        "answer_key_separation_integrity": _share(separate),
    }


def risk_integrity(public: PublicRiskCorpus, answers: RiskAnswers) -> Metrics:
    derived = {case.id: assess(case) for case in public.cases}
    matched = [(each, derived[each.case_id]) for each in answers.cases if each.case_id in derived]
    return {
        "safely_fake_record_rate": _share(are_safe([public, answers])),
        "answer_key_separation_integrity": float(_holds_none(public, risk.SECRETS)),
        "cross_file_case_integrity": len(matched) / max(len(derived), len(answers.cases)),
        "factor_arithmetic_integrity": _share(
            one.factors == other.factors for one, other in matched
        ),
        "score_integrity": _share(one.score == other.score for one, other in matched),
        "band_integrity": _share(one.band == other.band for one, other in matched),
    }


def risk_metrics(seed: int, persona_count: int) -> Metrics:
    public, answers = made = generate_risk(seed, persona_count)
    again = generate_risk(seed, persona_count)
    frozen = (seed, persona_count) == (DEFAULT_SEED, 10)
    return {
        "seed": seed,
        "persona_count": persona_count,
        "case_count": len(public.cases),
        "factor_count": sum(len(each.factors) for each in answers.cases),
        "score_sum": sum(each.score for each in answers.cases),
        "band_distribution": dict(Counter(each.band for each in answers.cases)),
        **risk_integrity(public, answers),
        "deterministic_replay_integrity": float(canonical(made) == canonical(again)),
        "frozen_artifact_checked": frozen,
        "frozen_artifact_integrity": float(sha256(canonical(made)) == FROZEN_RISK)
        if frozen
        else None,
    }
