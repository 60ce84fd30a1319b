"""What a matcher is asked: the clusters of all identity records. Also linking by exact keys."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from synthworld.core.package import Tree
from synthworld.core.tables import Table
from synthworld.engines.driver import Questions, Start
from synthworld.engines.methods import Listing
from synthworld.engines.watch import Misbehaviour
from synthworld.scoring.documents import Listed
from synthworld.scoring.partition import Partition
from synthworld.worlds.population.assignments import Prediction
from synthworld.worlds.population.identity import IDENTITIES, IdentityRecord

Clusters = list[list[str]]


def clusters_of(labelled: Iterable[tuple[str, Hashable]]) -> Clusters:
    """From each record's id and its cluster's label."""
    clusters = defaultdict(list)
    for record, label in labelled:
        clusters[label].append(record)
    return list(clusters.values())


class _Clustering(Listing):
    """Its answer is lists of ids, rows, or labels: each under a record's id or at its position."""

    def checked(self, answer: object, *arguments: Any) -> Clusters:
        fields, ids = self.fields(answer), dict(enumerate(each.id for each in arguments[0]))
        given = fields.get(self.main, fields)
        keyed = given if isinstance(given, dict) else dict(enumerate(self.items(fields)))
        if all(isinstance(each, dict) for each in keyed.values()):
            rows = list(keyed.values())
        elif all(isinstance(each, list | tuple) for each in keyed.values()):
            rows = [(id, number) for number, cluster in enumerate(keyed.values()) for id in cluster]
        elif len(keyed) == len(ids):
            rows = [(ids.get(key, key), label) for key, label in keyed.items()]
        else:
            raise Misbehaviour(f"gave {len(keyed):,} labels for {len(ids):,} records")
        return clusters_of(super().checked(rows))


_CLUSTER = _Clustering(
    "cluster", ("records",), record=Prediction, main="clusters", item=("record_id", "cluster_id")
)


def questions_about(table: Table[Any]) -> Questions:
    """Asks for the clusters of a table's rows, each of which has an `id`."""

    def ask(public: Tree, start: Start) -> object:
        return {"clusters": Listed(sorted(map(sorted, start().cluster(table.rows(public)))))}

    return Questions((_CLUSTER,), ask)


QUESTIONS = questions_about(IDENTITIES)


def link(
    records: Iterable[IdentityRecord], keys: Callable[[IdentityRecord], Iterable[Hashable]]
) -> Clusters:
    """Records that share any key are one cluster, directly or through others."""
    partition, holders = Partition(), dict[Hashable, str]()
    for each in records:
        partition.add(each.id)
        for key in keys(each):
            partition.join(each.id, holders.setdefault(key, each.id))
    return clusters_of(partition.labels().items())


@QUESTIONS.answered_by
def exact_name(records: Iterable[IdentityRecord]) -> Clusters:
    return link(records, lambda record: [record.display_name])
