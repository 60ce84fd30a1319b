"""Whether probabilities mean what they say."""

from collections import defaultdict
from collections.abc import Iterable
from math import fsum
from typing import Any

BINS = 10


def calibration_bins(outcomes: Iterable[tuple[float, bool]]) -> list[dict[str, Any]]:
    """For each tenth of the probability scale, how often what was given so much came true."""
    bins = defaultdict(list)
    for outcome in outcomes:
        bins[min(int(outcome[0] * BINS), BINS - 1)].append(outcome)
    return [
        {
            "synthetic": True,
            "predicted": fsum(share for share, _ in held) / len(held),
            "observed": sum(hit for _, hit in held) / len(held),
            "count": len(held),
        }
        for _, held in sorted(bins.items())
    ]
