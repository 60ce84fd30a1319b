"""Scoring predicted clusters, with slices for the hard packs and for each kind of noise."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from synthworld.core.package import Package
from synthworld.core.report import Report, Slice
from synthworld.entity_resolution.records import HARD_CASES
from synthworld.scoring import clusters, measures
from synthworld.scoring.clusters import Labels, Overlap, Within
from synthworld.scoring.reports import report
from synthworld.worlds.population import memberships
from synthworld.worlds.population.assignments import READER
from synthworld.worlds.population.identity import MEMBERSHIPS
from synthworld.worlds.population.peer import report_keys


def _pack_slices(
    package: Package, predicted: Labels, true: Labels, within: Within
) -> Iterator[Slice]:
    counts, supports = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for case in HARD_CASES.rows(package):
        own = {record: true[record] for record in case.record_ids}
        overlap = Overlap.of(predicted, own)
        right, merged, same = overlap.pair_counts
        for (cluster, entity), size in overlap.shared.items():
            if size < overlap.clusters[cluster]:
                within["false_merge", cluster].add(("adversarial_pack", case.pack))
            if size < overlap.entities[entity]:
                within["false_split", entity].add(("adversarial_pack", case.pack))
        counts[case.pack, "false_merge"] += merged - right
        supports[case.pack, "false_merge"] += clusters.pairs([len(own)]) - same
        counts[case.pack, "false_split"] += same - right
        supports[case.pack, "false_split"] += same
    for (pack, outcome), support in supports.items():
        count = counts[pack, outcome]
        yield Slice(
            dimension="adversarial_pack", value=pack, outcome=outcome, count=count, support=support
        )


def _noise_slices(
    package: Package, predicted: Labels, overlap: Overlap, within: Within
) -> list[Slice]:
    """How often a noisy record is cut off from all other records of its person."""
    cases = Counter[tuple[str, bool]]()
    for each in MEMBERSHIPS.rows(package):
        is_isolated = overlap.shared[predicted[each.record_id], each.entity_id] == 1
        for noise in each.noise if overlap.entities[each.entity_id] > 1 else ():
            cases[noise, is_isolated] += 1
            if is_isolated:
                within["false_split", each.entity_id] |= {("noise", noise), ("outcome", "isolated")}
    return measures.slices("noise", "isolated", cases)


def score(package: Package, path: Path) -> Report:
    predicted, true = READER.accepted(package.public, path), memberships.entities(package)
    overlap = Overlap.of(predicted, true)
    within: Within = defaultdict(set)
    slices = [
        *_pack_slices(package, predicted, true, within),
        *_noise_slices(package, predicted, overlap, within),
    ]
    return report(
        package,
        overlap.metrics("bcubed", package.of_peer),
        clusters.wrong_cases(predicted, true, overlap, "bcubed", within),
        persona_count=len(overlap.entities),
        slices=slices,
        **report_keys(package, "entity_resolution", "benchmark"),
    )
