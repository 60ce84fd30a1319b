"""Errors by hard pack and by kind of noise, with the records that each slice counts as wrong."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy

from synthworld.core.package import Package
from synthworld.core.report import Slice
from synthworld.entity_resolution.flat import is_hard
from synthworld.entity_resolution.truth import packs
from synthworld.scoring.clusters import Flags, Overlap, pairs
from synthworld.scoring.roster import Numbers, numbered
from synthworld.worlds.population import memberships

PACK, NOISE = "adversarial_pack", "noise"
MISLEADING = "placeholder", "recycled_phone", "same_name", "shared_email", "shared_phone", "twins"
"""The kinds of noise that make two people look like one."""


@dataclass
class Sliced:
    """`merges` and `splits` are as `clusters.wrong_cases` takes them."""

    slices: list[Slice] = field(default_factory=list)
    merges: dict[tuple[str, str], Flags] = field(default_factory=dict)
    splits: dict[tuple[str, str], Flags] = field(default_factory=dict)

    def add(self, dimension: str, value: str, outcome: str, wrong: int, support: int) -> None:
        self.slices.append(
            Slice(dimension=dimension, value=value, outcome=outcome, count=wrong, support=support)
        )


def sliced(package: Package, overlap: Overlap) -> Sliced:
    found = Sliced()
    _by_pack(package, overlap, found)
    _by_noise(package, overlap, found)
    return found


def _by_pack(package: Package, overlap: Overlap, found: Sliced) -> None:
    """Counts the pairs of records within each case."""
    for pack, (positions, sizes) in package.kept(packs).items():
        at = numpy.array(positions, numpy.int64)
        own = overlap.within(at, numpy.repeat(numpy.arange(len(sizes)), sizes))
        right, merged, same = own.pair_counts
        found.add(PACK, pack, "false_merge", merged - right, pairs(sizes) - same)
        found.merges[PACK, pack] = _flags(at[own.shared < own.given], overlap)
        if not is_hard(package.public):  # whose packs do nothing to split a person
            found.add(PACK, pack, "false_split", same - right, same)
            found.splits[PACK, pack] = _flags(at[own.shared < own.true], overlap)


def _flags(positions: Numbers | list[int], overlap: Overlap) -> Flags:
    flags = numpy.zeros(len(overlap.records), bool)
    flags[positions] = True
    return flags


def _by_noise(package: Package, overlap: Overlap, found: Sliced) -> None:
    """Counts the noisy records that are cut off from all others of their person and, where the
    noise misleads, those that are in a cluster with another person's.
    """
    noise = memberships.answers(package).noise
    first, kinds = numbered(noise), defaultdict(list)
    for at in numpy.flatnonzero(_flags(first, overlap)).tolist():
        for kind in noise[at]:
            kinds[kind].append(at)
    has_company = overlap.true > 1
    isolated, merged = has_company & (overlap.shared == 1), overlap.shared < overlap.given
    for kind in sorted(kinds):
        is_noisy = _flags(kinds[kind], overlap)[first]
        if support := int((is_noisy & has_company).sum()):
            found.splits[NOISE, kind] = wrong = is_noisy & isolated
            found.add(NOISE, kind, "isolated", int(wrong.sum()), support)
        if kind in MISLEADING:
            found.merges[NOISE, kind] = wrong = is_noisy & merged
            found.add(NOISE, kind, "false_merge", int(wrong.sum()), int(is_noisy.sum()))
    found.splits["outcome", "isolated"] = isolated
