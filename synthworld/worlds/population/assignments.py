"""Reading predicted clusters: lists of records, or a row for each record with its cluster's label.

A tool that has no cluster for a record writes a mark in place of a label, and any text can be that
mark. Read as a label, it would merge all who have it, so a label that acts like one is refused.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, field_validator

from synthworld.core.package import Tree
from synthworld.scoring.cells import columns_of_table
from synthworld.scoring.clusters import Labels
from synthworld.scoring.predictions import Form, PredictionRow
from synthworld.scoring.submissions import Reader, Submission
from synthworld.worlds.population.memberships import record_ids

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
    """Records with their label. That of a cluster which is given as a list is its position."""
    as_cluster = TypeAdapter(Annotated[list[str], Field(min_length=1)]).validator.validate_python
    for written in submission.written():
        if not isinstance(written, dict):
            yield submission.parsed(as_cluster, written) or [], submission.row_count
        elif row := submission.parsed(Prediction.model_validate, written):
            yield [row.record_id], row.cluster_id


def _suspected_marks(found: Labels) -> Iterator[tuple[str, str]]:
    """Each shared label that acts like a mark, and how. A record's own id is never one."""
    sizes = Counter(label for label in found.values() if isinstance(label, str))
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
        if sizes[label] > 1 and label not in found:
            yield label, f"{sizes[label]:,} records share it, {why}"


def _characters(label: str) -> frozenset[str]:
    """Its punctuation, which tells a word from an email address or a UUID."""
    return frozenset(re.findall(r"[\W_]", label))


def _at_once(submission: Submission[Prediction], ids: Sequence[str]) -> Labels | None:
    """The labels of a large table that has a row for each record and needs no mending."""
    records, written = columns_of_table(submission.path, Prediction) or ((), ())
    labels = list(map(str, written))
    if not (labels and all(map(_PLAIN_LABEL.fullmatch, set(labels)))):
        return None
    found = dict(zip(records, labels, strict=True)) if set(map(type, records)) == {str} else {}
    if len(records) != len(ids) or not all(map(found.__contains__, ids)):
        return None
    submission.row_count = len(records)
    return found


def _row_by_row(submission: Submission[Prediction], ids: Sequence[str]) -> Labels:
    known = set(ids)
    found: dict[str, Hashable] = {}
    for records, cluster in _assignments(submission):
        for written in records:
            record = submission.known(written, known, "record")
            if record and submission.is_new(record):
                found[record] = cluster
    if len(found) < len(ids):
        submission.require_all(ids)
    return found


def labels_of(records: Iterable[str], submission: Submission[Prediction]) -> Labels:
    """The cluster of each of the records with these ids."""
    ids = list(records)
    found = _at_once(submission, ids) or _row_by_row(submission, ids)
    for label, why in _suspected_marks(found):
        remedy = f"{_REMEDY}. If it is one cluster, give the clusters as lists of record ids"
        message = f"the cluster_id {label!r:.80} may mean no cluster: {why}; {remedy}"
        submission.reject("suspected_mark", message)
    return found


def _gather(public: Tree, submission: Submission[Prediction]) -> Labels:
    return labels_of(record_ids(public), submission)


READER = Reader(Prediction, _gather)
