"""What a system submits for the identity-fabric task. Its rows derive from the truth's records."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from operator import attrgetter
from types import GenericAlias, SimpleNamespace
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from pydantic import (
    AfterValidator,
    Field,
    GetPydanticSchema,
    StringConstraints,
    ValidationInfo,
    create_model,
)

from synthworld.core.records import Model
from synthworld.core.report import Issue
from synthworld.identity_fabric.records import LISTS, QUERY_LISTS, Place
from synthworld.identity_fabric.task.metrics import FIELDS
from synthworld.identity_fabric.truth.answers import Fabric, Sheets
from synthworld.scoring.predictions import AsVerdict, Form, PredictionRow, Word
from synthworld.scoring.submissions import MAX_ISSUES, Reader, Submission
from synthworld.worlds.organisation.peer import Digest
from synthworld.worlds.organisation.topology.fields import SetOf

Rows = tuple[Any, ...]
Unscored = Annotated[Rows, Field(description="Accepted, and not scored.")]


_UNSCORED = {
    "directory_rbac.cells": ("effective_path_ids",),
    "rebac.cells": ("actual_path_ids", "intended_path_ids"),
}


def _as_written(hint: Any) -> Any:
    if get_origin(hint) is tuple:
        return SetOf[Word[str]]
    lenient: Any = AsVerdict if "allow" in get_args(hint) else Word
    return lenient[hint]


def _answer_fields(name: str) -> dict[str, Any]:
    """Of a list's rows, every field but the key. Each may be left out."""
    record, key = LISTS[name]
    fields: dict[str, Any] = dict.fromkeys(_UNSCORED.get(name, ()), (Unscored, ()))
    for field, hint in get_type_hints(record).items():
        if field not in (key, "synthetic"):
            fields[field] = _as_written(hint) | None, None
    return fields


def _row(name: str) -> type[Model]:
    title = f"{name.title().replace('_', '').replace('.', '')}Row"
    key: dict[str, Any] = {LISTS[name][1]: (Word[str], ...)}
    return create_model(title, __base__=Model, **key, **_answer_fields(name))


ROWS = {name: _row(name) for name in LISTS}


def _keyed(name: str, row: Any, memo: dict[Any, Any]) -> tuple[str, SimpleNamespace]:
    """A row's key and its scored fields. Few of those differ, and equal ones are held once."""
    said = tuple([getattr(row, field) for field in FIELDS[name]])
    if (name, said) not in memo:
        memo[name, said] = SimpleNamespace(**dict(zip(FIELDS[name], said, strict=True)))
    return getattr(row, LISTS[name][1]), memo[name, said]


def _of(name: str) -> GetPydanticSchema:
    """While a submission is read, its rows become `_keyed`."""

    def kept(row: Any, info: ValidationInfo) -> Any:
        return _keyed(name, row, info.context.memo) if isinstance(info.context, Submission) else row

    row: Any = Annotated[ROWS[name], AfterValidator(kept)]
    return GetPydanticSchema(lambda _, handler: handler(GenericAlias(tuple, (row, ...))))


class _Address(PredictionRow):
    """Where a flat row belongs. It may leave out a list or a checkpoint that its id implies."""

    form = Form(noun="row", document=lambda: EnterpriseIdentityFabricPredictionV1)

    checkpoint_id: str | None = None
    list: Word[str] | None = None
    query_id: Word[str] | None = None
    cell_id: Word[str] | None = None
    subject_id: Word[str] | None = None
    activation_request_id: Word[str] | None = None


Prediction: Any = create_model(
    "Prediction",
    __base__=_Address,
    __doc__="A row of any list, as in a table.",
    **{field: typed for name in LISTS for field, typed in _answer_fields(name).items()},
)


class _Versioned(Model):
    schema_version: Literal["1.0.0"] = "1.0.0"


class RbacComponent(_Versioned):
    cells: Annotated[Rows, _of("directory_rbac.cells")] = ()
    authorized_role_sets: Annotated[Rows, _of("directory_rbac.authorized_role_sets")] = ()
    activations: Annotated[Rows, _of("directory_rbac.activations")] = ()
    ssd_evaluations: Unscored = ()
    dsd_evaluations: Unscored = ()
    birthright_assignments: Unscored = ()


class AbacComponent(_Versioned):
    cells: Annotated[Rows, _of("abac.cells")] = ()
    predicates: Unscored = ()


class RebacComponent(_Versioned):
    cells: Annotated[Rows, _of("rebac.cells")] = ()


class CheckpointPrediction(Model):
    checkpoint_id: Annotated[str, StringConstraints(strip_whitespace=True)]
    membership: Annotated[Rows, _of("membership")] = ()
    roles: Annotated[Rows, _of("roles")] = ()
    accounts: Annotated[Rows, _of("accounts")] = ()
    access: Annotated[Rows, _of("access")] = ()
    directory_rbac: RbacComponent | None = None
    abac: AbacComponent | None = None
    rebac: RebacComponent | None = None


class EnterpriseIdentityFabricPredictionV1(_Versioned):
    """A row or field that is left out counts as wrong. A `benchmark_digest` must match."""

    benchmark_digest: Digest | None = None
    checkpoints: tuple[CheckpointPrediction, ...] = ()
    accumulation: Annotated[Rows, _of("accumulation")] = ()

    def lists(self) -> Iterator[tuple[Place, tuple[Any, ...]]]:
        for checkpoint in self.checkpoints:
            for name in LISTS:
                if name != "accumulation" and getattr(checkpoint, name.partition(".")[0]):
                    yield (checkpoint.checkpoint_id, name), attrgetter(name)(checkpoint)
        yield (None, "accumulation"), self.accumulation


_Placed = Iterator[tuple[Place, Any]]


def _flat_rows(rows: Iterable[Any], submission: Submission[Any], fabric: Fabric) -> _Placed:
    """Each as a row of the one list and checkpoint where it can belong."""
    for row in rows:
        given = row.model_dump(exclude_defaults=True)
        checkpoint, name = given.pop("checkpoint_id", None), given.pop("list", None)
        places = [
            place
            for place, asked in fabric.asked.items()
            if given.get(LISTS[place[1]][1]) in asked
            and (place[0] is None or checkpoint in (None, place[0]))
            and name in (None, place[1])
        ]
        if not places:
            submission.reject("unknown_id", "its id, list and checkpoint_id name no query")
        elif len(places) > 1:
            some = " and ".join(map(_named, places[:2]))
            submission.reject("ambiguous_id", f"it fits {some}; give its list and checkpoint_id")
        elif answer := submission.parsed(ROWS[places[0][1]].model_validate, given):
            yield places[0], _keyed(places[0][1], answer, submission.memo)


def _document_rows(submission: Submission[Any], fabric: Fabric) -> _Placed:
    if (document := submission.document) is None:
        return
    if document.benchmark_digest and document.benchmark_digest.value != fabric.benchmark_digest:
        message = "benchmark_digest is not that of this package's queries"
        submission.reject("digest_mismatch", message)
    for name, count in Counter(each.checkpoint_id for each in document.checkpoints).items():
        if name not in fabric.checkpoints:
            submission.reject("unknown_checkpoint", f"there is no checkpoint {name!r}")
        elif count > 1:
            submission.reject("duplicate_checkpoint", f"checkpoint {name} is given twice")
    for place, rows in document.lists():
        if place in fabric.asked:
            submission.row_count += len(rows)
            yield from ((place, row) for row in rows)


def _gather(load: Callable[[], Fabric], submission: Submission[Any]) -> Sheets:
    """A submission's rows by place and key."""
    rows = submission.rows()
    first = list(islice(rows, 1))  # a document is parsed now, before the fabric takes memory
    fabric = load()
    flat = _flat_rows(chain(first, rows), submission, fabric)
    sheets: Sheets = {place: {} for place in fabric.asked}
    for place, (key, row) in chain(flat, _document_rows(submission, fabric)):
        if len(submission.issues) > MAX_ISSUES and submission.document:
            break
        if key not in fabric.asked[place]:
            submission.reject("unknown_id", f"{_named(place)}: {key} is not asked there")
        elif key in sheets[place]:
            submission.reject("duplicate_id", f"{_named(place)}: {key} is given twice")
        sheets[place][key] = row
    was_read = submission.document or submission.row_count or not submission.issues
    for place, asked in fabric.asked.items() if was_read else ():
        if (place[1] in QUERY_LISTS or sheets[place]) and (left := asked.keys() - sheets[place]):
            message = f"{_named(place)}: {len(left):,} rows are left out"
            submission.issues.append(
                Issue(severity="warning", code="missing_rows", message=message)
            )
    return sheets


def reader(load: Callable[[], Fabric]) -> Reader[Any, Sheets]:
    return Reader(Prediction, lambda public, submission: _gather(load, submission))


def _named(place: Place) -> str:
    return " ".join(filter(None, place))


def prediction_document(fabric: Fabric, sheets: Sheets) -> dict[str, Any]:
    """Sheets of records, in the shape of a prediction."""
    checkpoints: dict[str, Any] = {name: {"checkpoint_id": name} for name in fabric.checkpoints}
    for (checkpoint, name), rows in sheets.items():
        if checkpoint:
            component, _, listed = name.rpartition(".")
            entry = checkpoints[checkpoint]
            (entry.setdefault(component, {}) if component else entry)[listed] = list(rows.values())
    return {
        "benchmark_digest": {"algorithm": "sha256", "value": fabric.benchmark_digest},
        "checkpoints": list(checkpoints.values()),
        "accumulation": list(sheets[None, "accumulation"].values()),
    }
