"""The second task: the clusters of registrations that are of one person."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from synthworld.core.package import Package
from synthworld.core.progress import track
from synthworld.core.report import Report
from synthworld.displacement.records import IDENTITIES, REGISTRATIONS, Identity
from synthworld.scoring import measures
from synthworld.scoring.clusters import Labels, pairs
from synthworld.scoring.roster import Roster
from synthworld.scoring.scorecard import Outcome, Scorecard, Share
from synthworld.scoring.submissions import Reader
from synthworld.scoring.wrong_cases import WrongCase
from synthworld.worlds.population.assignments import Prediction, labels_of

NAME = "displacement-duplicates"
READER = Reader(Prediction, lambda public, rows: labels_of(Roster(REGISTRATIONS.ids(public)), rows))

SHARES = (
    Share(
        "merged_household_rate", "registrations with a registered relative", ["merged_household"]
    ),
    Share("merged_strangers_rate", "registrations", ["merged_strangers"]),
    Share("missed_duplicate_rate", "registrations of people with several", ["missed_duplicate"]),
)
_WHY = {
    "merged_household": "they are two members of one household",
    "merged_strangers": "they are of different households",
    "missed_duplicate": "they are of one person",
}

Trait = Callable[[Identity], Hashable]
_person: Trait = attrgetter("person")
_household: Trait = attrgetter("household")


def _unlike(rows: Iterable[Identity], group: Trait, trait: Trait) -> dict[str, str]:
    """For each registration, one in its group with another trait, if there is any."""
    groups = defaultdict(list)
    for row in rows:
        groups[group(row)].append(row)
    found = {}
    for first, *rest in groups.values():
        if other := next((row for row in rest if trait(row) != trait(first)), None):
            for row in first, *rest:
                unlike = other if trait(row) == trait(first) else first
                found[row.registration_id] = unlike.registration_id
    return found


def _judge(
    card: Scorecard, rows: Sequence[Identity], labels: Labels, sizes: Counter[Hashable]
) -> None:
    """Puts each of a district's registrations to up to three tests, each named by its mistake."""

    def cluster(row: Identity) -> Hashable:
        return labels[row.registration_id]

    has_relative, registered = _unlike(rows, _household, _person), Counter(map(_person, rows))
    relatives = _unlike(rows, lambda row: (cluster(row), row.household), _person)
    strangers = _unlike(rows, cluster, _household)
    missed = _unlike(rows, _person, cluster)
    within = Counter(map(cluster, rows))
    for row in rows:
        id = row.registration_id
        if within[cluster(row)] < sizes[cluster(row)]:
            strangers.setdefault(id, "a registration of another district")
        others = {"merged_strangers": strangers.get(id)}
        if id in has_relative:
            others["merged_household"] = relatives.get(id)
        if registered[row.person] > 1:
            others["missed_duplicate"] = missed.get(id)
        for test, other in others.items():
            if other is None:
                card.add(Outcome(row.rule, test, None))
                continue
            values = f"apart from {other}", f"with {other}"
            true, given = reversed(values) if test == "missed_duplicate" else values
            case = WrongCase(id, None, "cluster_id", true, given, _WHY[test])
            card.add_wrong(Outcome(row.rule, test, test), case)


def score(package: Package, predictions: Path) -> Report:
    labels, card = READER.accepted(package.public, predictions), Scorecard(SHARES)
    sizes, right, true = Counter[Hashable](labels.values()), 0, 0
    by_district = groupby(IDENTITIES.rows(package), attrgetter("district"))
    for rows in track((list(rows) for _, rows in by_district), "Scoring districts"):
        _judge(card, rows, labels, sizes)
        right += pairs(
            Counter((labels[each.registration_id], each.person) for each in rows).values()
        )
        true += pairs(Counter(map(_person, rows)).values())
    predicted = pairs(sizes.values())
    pairwise = measures.precision_recall_f1("pairwise", right, predicted, true)
    return card.report(package, pairwise, task=NAME)
