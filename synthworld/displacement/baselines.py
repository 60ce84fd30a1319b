"""Our own desks, for both tasks. Each indexes one district at a time."""

from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import groupby
from operator import attrgetter, itemgetter

from synthworld.core.system import System
from synthworld.displacement.faults.catalogue import (
    DemandsExactSpelling,
    IgnoresRelatives,
    MergesHouseholds,
)
from synthworld.displacement.questions import DUPLICATES, MATCHING
from synthworld.displacement.records import MissingReport, Registration
from synthworld.displacement.truth.desk import Desk
from synthworld.scoring.joins import Alongside
from synthworld.worlds.population.linking import Clusters


class _ByDistrict:
    """Each table has a district's rows together."""

    def __init__(self, desk: type[Desk], registrations: Iterable[Registration]) -> None:
        groups = groupby(registrations, attrgetter("district"))
        districts = Alongside(((name, list(rows)) for name, rows in groups), itemgetter(0))

        def desk_of(name: str) -> Desk:
            _, rows = districts.take(name) or (name, [])
            return desk(rows)

        self._desk_of = lru_cache(maxsize=1)(desk_of)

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
