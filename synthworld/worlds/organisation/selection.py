"""Whom selectors pick. This is the seed's only use in a universe.

As in SynthWorld 0.18, a rule ranks each member of its population by a SHA-256 of its own. So a
rule that picks a part costs one hash for each member, however few it picks.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from heapq import nsmallest
from itertools import chain
from typing import NamedTuple

from synthworld.core.parallel import ordered_map
from synthworld.core.progress import track

HASHES_A_SHARD = 300_000
_FEW = 1 / 16
"""Up to this share of a population, a heap finds the first ranks faster than sorting does."""


class Pick(NamedTuple):
    """The first `size` of so many `members`, in the ranking that `salt` gives."""

    salt: str
    size: int
    members: int


def picked_slots(picks: Iterable[Pick], workers: int = 1) -> Iterator[Sequence[int]]:
    """For each pick, the places of its members in their population."""
    shards: list[list[Pick]] = [[]]
    hashes = 0
    for pick in picks:
        if hashes >= HASHES_A_SHARD:
            shards.append([])
            hashes = 0
        shards[-1].append(pick)
        hashes += pick.members if pick.size < pick.members else 0
    done = track(ordered_map(_slots_of_shard, shards, workers), "Selecting members", len(shards))
    return chain.from_iterable(done)


def _slots_of_shard(picks: list[Pick]) -> list[Sequence[int]]:
    most = max((pick.members for pick in picks if pick.size < pick.members), default=0)
    names = [f"{len(slot)}:{slot}".encode() for slot in map(str, range(most))]
    return [_slots(pick, names) for pick in picks]


def _slots(pick: Pick, names: list[bytes]) -> Sequence[int]:
    salt, size, members = pick
    if size in (0, members):
        return range(size)
    salted, ranks = hashlib.sha256(salt.encode()).copy, []
    for name in names[:members]:
        rank = salted()
        rank.update(name)
        ranks.append(rank.digest())
    if size <= _FEW * members:
        return nsmallest(size, range(members), key=ranks.__getitem__)
    return sorted(range(members), key=ranks.__getitem__)[:size]
