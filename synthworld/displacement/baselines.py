"""Our own desks, for both tasks. Each indexes one district at a time."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import groupby
from operator import attrgetter

from synthworld.core.system import System
from synthworld.displacement.faults.catalogue import (
    DemandsExactSpelling,
    IgnoresRelatives,
    MergesHouseholds,
)
from synthworld.displacement.questions import DUPLICATES, MATCHING
from synthworld.displacement.records import MissingReport, Registration
from synthworld.displacement.truth.desk import Desk
from synthworld.worlds.population.linking import Clusters


class _ByDistrict:
    def __init__(self, desk: type[Desk], registrations: Iterable[Registration]) -> None:
        districts = defaultdict(list)
        for each in registrations:
            districts[each.district].append(each)
        self._desk_of = lru_cache(maxsize=1)(lambda district: desk(districts[district]))

    def match(self, report: MissingReport) -> str:
        return self._desk_of(report.district).match(report)


def _clusters(desk: type[Desk], registrations: Iterable[Registration]) -> Clusters:
    districts = groupby(registrations, attrgetter("district"))
    return [cluster for _, rows in districts for cluster in desk(rows).clusters()]


def matching(desk: type[Desk]) -> System:
    return MATCHING.baseline(partial(_ByDistrict, desk))


def clustering(desk: type[Desk]) -> System:
    return DUPLICATES.answered_by(partial(_clusters, desk))


exact_spelling = matching(DemandsExactSpelling)
names_alone = matching(IgnoresRelatives)
reference = matching(Desk)

clusters_by_names_alone = clustering(IgnoresRelatives)
clusters_by_relatives = clustering(MergesHouseholds)
reference_clusters = clustering(Desk)
