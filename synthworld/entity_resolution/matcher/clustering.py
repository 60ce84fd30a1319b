"""Joining clusters. They are compared whole, so one vague record cannot chain two people."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from synthworld.entity_resolution.cleaning import Clean, is_link_only, repaired
from synthworld.entity_resolution.matcher.evidence import Evidence, Profile
from synthworld.entity_resolution.matcher.spelling import mended
from synthworld.scoring.partition import Partition
from synthworld.worlds.population.identity import IdentityRecord
from synthworld.worlds.population.linking import QUESTIONS, Clusters, clusters_of

_WINDOW = 20
"""With how many of the records before it, under each key, a record is compared."""
_MAX_VALUES = 8
"""Of one field, in a profile."""
_MARGINS = 12, 4, 0, 0
"""The bits to spare in each round. Clear cases go first, so doubtful ones meet whole clusters."""


def _keys(record: Clean) -> Iterator[Hashable]:
    """Records that share any of these are compared."""
    yield record.given, record.family
    yield from filter(None, (record.born, record.email, record.address, record.username))
    yield from filter(None, [record.phone])
    for other in filter(None, (record.employer, record.school, record.born[:4], record.phone[:-1])):
        yield other, record.given
        yield other, record.family


def _candidates(records: dict[str, Clean]) -> set[tuple[str, str]]:
    earlier: dict[Hashable, list[str]] = defaultdict(list)
    found = set()
    for id, record in records.items():
        for key in _keys(record):
            found |= {(other, id) for other in earlier[key][-_WINDOW:]}
            earlier[key].append(id)
    return found


def _absorb(kept: Profile, lost: Profile) -> None:
    for field, values in lost.items():
        held = kept.setdefault(field, set())
        held.update(sorted(values - held)[: _MAX_VALUES - len(held)])


@QUESTIONS.answered_by
def households(records: Iterable[IdentityRecord]) -> Clusters:
    sources: dict[str, str] = {record.id: record.source_type for record in records}
    clean = dict(zip(sources, mended(list(map(repaired, records))), strict=True))
    evidence, partition = Evidence(list(clean.values())), Partition(clean)
    profiles: dict[str, Profile] = {
        id: {field: {value} for field, value in record._asdict().items() if value}
        | {"source": {sources[id]}}
        for id, record in clean.items()
    }
    has_no_duplicates = is_link_only(sources.values())

    def spare_bits(pair: tuple[str, str]) -> float:
        one, other = (profiles[partition.find(record)] for record in pair)
        if has_no_duplicates and one["source"] & other["source"]:
            return -evidence.needed
        return evidence.between(one, other) - evidence.needed

    waiting = _candidates(clean)
    for margin in _MARGINS:
        for bits, pair in sorted(((spare_bits(pair), pair) for pair in waiting), reverse=True):
            if bits > margin and spare_bits(pair) > margin and (joined := partition.join(*pair)):
                _absorb(profiles[joined[0]], profiles.pop(joined[1]))
        roots = (sorted(map(partition.find, pair)) for pair in waiting)
        waiting = {(one, other) for one, other in roots if one != other}
    return clusters_of(partition.labels().items())
