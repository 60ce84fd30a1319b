"""Whether probabilities mean what they say."""

from array import array
from collections.abc import Iterable
from math import fsum
from typing import Any

BINS = 10


def calibration_bins(outcomes: Iterable[tuple[float, bool]]) -> list[dict[str, Any]]:
    """For each tenth of the probability scale, how often what was given so much came true."""
    bins, hits = [array("d") for _ in range(BINS)], [0] * BINS
    for share, hit in outcomes:
        at = min(int(share * BINS), BINS - 1)
        bins[at].append(share)
        hits[at] += hit
    return [
        {
            "synthetic": True,
            "predicted": fsum(held) / len(held),
            "observed": hit_count / len(held),
            "count": len(held),
        }
        for held, hit_count in zip(bins, hits, strict=True)
        if held
    ]
