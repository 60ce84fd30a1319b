"""Reading predicted clusters: lists of records, or a row for each record with its cluster's label.

A tool that has no cluster for a record writes a mark in place of a label, and any text can be that
mark. Read as a label, it would merge all who have it, so a label that acts like one is refused.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Annotated, Any, NamedTuple

import numpy
from pydantic import Field, TypeAdapter, field_validator

from synthworld.core.package import Tree
from synthworld.scoring.cells import columns_of_table
from synthworld.scoring.predictions import Form, PredictionRow
from synthworld.scoring.roster import Clustering, Numbers, Roster, numbered
from synthworld.scoring.submissions import Reader, Submission
from synthworld.worlds.population import memberships

_NO_CLUSTER = -1
_FEWEST_OTHER_LABELS = 4
"""With fewer, the labels show no pattern from which one could stand out."""
_OUTSIZE = 2
"""How many times larger than the next a cluster is when it stands out by its size."""

_FEW_ALONE = 0.1
"""Lone records, as a share of a cluster's size, that leave it looking like the home of the rest."""

_NO_LABEL = re.compile(
    r"\W*|\\N|#.*[!?]|#?n/?a|<na>|nan|null|none|nil|undefined|unknown|unassigned|missing|noise"
    r"|-1|\d([.,]\d+)?e\+\d+",
    re.IGNORECASE,
)
_WHOLE_NUMBER = re.compile(r"(-?\d{1,300})([.,]0+)?|(\d)e\+0(\d)")
_NUMBER = re.compile(r"[a-f]*\d[\da-f]*|[a-f]{4,}", re.IGNORECASE)
_PLAIN_LABEL = re.compile(r"0|[1-9]\d{0,99}|(\w+-__-)?[\da-f]{8}-[\da-f-]{27}", re.ASCII)
"""A number, an id, or Splink's id behind its source: labels that stay as they are written."""
_REMEDY = "give every cluster, and each record that is alone, a label of its own"


class Prediction(PredictionRow):
    """One record's cluster."""

    form = Form(
        noun="record",
        id_field="record_id",
        list_key="clusters",
        aliases={"unique_id": "record_id", "id": "record_id", "cluster": "cluster_id"},
        schema="cluster-prediction",
    )

    record_id: str
    cluster_id: str | int

    @field_validator("cluster_id", mode="before")
    @classmethod
    def _names_a_cluster(cls, written: Any) -> Any:
        """`12`, `"012"` and `12.0` are one label, and so are `100000` and R's `1e+05`."""
        if not isinstance(written, str | int | float):
            return written
        label = str(written).strip()
        if whole := _WHOLE_NUMBER.fullmatch(label):
            label = str(int(whole[1]) if whole[1] else int(whole[3]) * 10 ** int(whole[4]))
        if _NO_LABEL.fullmatch(label):
            cause = "may mean no cluster, or be a number that a spreadsheet has rounded"
            raise ValueError(f"{label!r} {cause}; {_REMEDY}")
        return label


def _assignments(submission: Submission[Prediction]) -> Iterator[tuple[list[str], Hashable]]:
    """Records with their label. A cluster that is given as a list has none."""
    as_cluster = TypeAdapter(Annotated[list[str], Field(min_length=1)]).validator.validate_python
    for written in submission.written():
        if not isinstance(written, dict):
            yield submission.parsed(as_cluster, written) or [], None
        elif row := submission.parsed(Prediction.model_validate, written):
            yield [row.record_id], row.cluster_id


def _suspected_marks(sizes: Counter[str], roster: Roster) -> Iterator[tuple[str, str]]:
    """Each shared label that acts like a mark, and how. A record's own id is never one."""
    if len(sizes) <= _FEWEST_OTHER_LABELS:
        return
    patterns = {label: "0" if label.isdigit() else _NUMBER.sub("0", label) for label in sizes}
    uses = Counter(patterns.values())
    unlike = [label for label in sizes if uses[patterns[label]] == 1]
    (largest, size), (_, next_size) = sizes.most_common(2)
    suspects = {}
    if size > _OUTSIZE * next_size:
        others = {_characters(label) for label in sizes if label != largest}
        if list(sizes.values()).count(1) <= _FEW_ALONE * size:
            suspects[largest] = "far more than share any other, while hardly any record is alone"
        elif _characters(largest) not in others:
            suspects[largest] = "far more than share any other, and no other has such characters"
    if len(unlike) <= 2 and len(uses) - len(unlike) <= 2:  # lone records may have their own pattern
        suspects |= dict.fromkeys(unlike, "and it is written unlike the other labels")
    for label, why in suspects.items():
        if sizes[label] > 1 and label not in roster.position:
            yield label, f"{sizes[label]:,} records share it, {why}"


def _characters(label: str) -> frozenset[str]:
    """Its punctuation, which tells a word from an email address or a UUID."""
    return frozenset(re.findall(r"[\W_]", label))


class _Labelled(NamedTuple):
    """Each record's cluster by its position, and the number of each label."""

    numbers: Numbers
    number_of: dict[Hashable, int]


def _at_once(submission: Submission[Prediction], roster: Roster) -> _Labelled | None:
    """The labels of a large table that has a row for each record and needs no mending."""
    records, written = columns_of_table(submission.path, Prediction) or ((), ())
    number_of: dict[Any, int] = {}
    numbers = numbered(map(str, written), number_of)
    if len(numbers) != len(roster) or not all(map(_PLAIN_LABEL.fullmatch, number_of)):
        return None
    found = numpy.full(len(roster), _NO_CLUSTER)
    try:
        found[roster.positions(records)] = numbers
    except (KeyError, TypeError):
        return None
    if _NO_CLUSTER in found or not number_of:
        return None
    submission.row_count = len(roster)
    return _Labelled(found, number_of)


def _row_by_row(submission: Submission[Prediction], roster: Roster) -> _Labelled:
    position, found = roster.position, _Labelled(numpy.full(len(roster), _NO_CLUSTER), {})
    submission.lines, clusters = dict.fromkeys(roster.ids), 0
    for records, label in _assignments(submission):
        number = found.number_of.get(label, clusters)
        for written in records:
            record = submission.known(written, position, "record")
            if record and submission.is_new(record):
                found.numbers[position[record]] = number
                if number == clusters:
                    clusters += 1
                    if label is not None:
                        found.number_of[label] = number
    if _NO_CLUSTER in found.numbers:
        submission.require_all(roster.ids)
    return found


def labels_of(roster: Roster, submission: Submission[Prediction]) -> Clustering:
    """The cluster of each of these records."""
    numbers, number_of = _at_once(submission, roster) or _row_by_row(submission, roster)
    counts = numpy.bincount(numbers[numbers != _NO_CLUSTER]).tolist()
    sizes = Counter({label: counts[n] for label, n in number_of.items() if isinstance(label, str)})
    for label, why in _suspected_marks(sizes, roster):
        remedy = f"{_REMEDY}. If it is one cluster, give the clusters as lists of record ids"
        message = f"the cluster_id {label!r:.80} may mean no cluster: {why}; {remedy}"
        submission.reject("suspected_mark", message)
    return Clustering(roster, numbers)


def _gather(public: Tree, submission: Submission[Prediction]) -> Clustering:
    return labels_of(memberships.roster(public), submission)


READER = Reader(Prediction, _gather)
