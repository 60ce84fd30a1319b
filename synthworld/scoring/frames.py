"""Predictions that are in memory, saved once so that they are read like any file."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from stat import S_ISREG
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from pydantic import BaseModel
from pydantic_core import PydanticSerializationError, to_json

from synthworld.core.errors import SynthWorldError
from synthworld.core.family import Task


def spare_columns(task: Task) -> set[str]:
    """Those of a task's flat table that no submission has. Predictions may lie beside them."""
    if not (task.flat and task.prediction):
        return set()
    form = task.prediction.form
    read = {*task.prediction.model_fields, *form.aliases, *chain(*form.parts.values())}
    return {field.name for field in msgspec.structs.fields(task.flat.record)} - read


@contextmanager
def saved(predictions: Any, without: Collection[str] = ()) -> Iterator[Path]:
    """A file of the predictions: a path, a data frame, an iterable of rows, or a whole document.

    What is in memory is saved `without` some columns.
    """
    if isinstance(predictions, str | os.PathLike):
        if not S_ISREG(Path(predictions).stat().st_mode):  # a pipe cannot be read twice
            raise SynthWorldError("is not a file", predictions, "give the saved submission")
        yield Path(predictions)
        return
    with TemporaryDirectory() as scratch:
        if hasattr(predictions, "__arrow_c_stream__"):
            path = _save_frame(predictions, Path(scratch, "predictions.parquet"), without)
        else:
            path = _save_rows(predictions, Path(scratch, "predictions.jsonl"), without)
        try:
            yield path
        except SynthWorldError as error:
            error.place = "predictions" if error.place == path else error.place
            raise


def _save_frame(frame: Any, path: Path, without: Collection[str]) -> Path:
    import pyarrow
    import pyarrow.parquet

    try:
        batches = pyarrow.RecordBatchReader.from_stream(frame)
        kept = [at for at, name in enumerate(batches.schema.names) if name not in without]
        schema = pyarrow.schema(_writable(batches.schema.field(at)) for at in kept)
        with pyarrow.parquet.ParquetWriter(path, schema) as writer:
            for batch in batches:
                writer.write_batch(batch.select(kept).cast(schema))
    except (pyarrow.ArrowException, ValueError) as error:
        if isinstance(error, pyarrow.ArrowException) and hasattr(frame, "itertuples"):
            # A pandas column may mix types, as Arrow's cannot.
            frame = frame.reset_index(drop=not any(frame.index.names))
            return _save_rows(frame.to_dict("records"), path.with_suffix(".jsonl"), without)
        remedy = "give each column one name and one type, or pass the rows as a list of dicts"
        raise SynthWorldError(f"are not an Arrow table: {error}", "predictions", remedy) from None
    return path


def _writable(field: Any) -> Any:
    """Polars keeps text as views, which pyarrow cannot write to Parquet inside a struct."""
    import pyarrow

    if pyarrow.types.is_struct(field.type):
        return field.with_type(pyarrow.struct(map(_writable, field.type)))
    if pyarrow.types.is_large_list(field.type):
        return field.with_type(pyarrow.large_list(_writable(field.type.value_field)))
    if pyarrow.types.is_dictionary(field.type):
        text = _writable(field.with_type(field.type.value_type)).type
        return field.with_type(pyarrow.dictionary(field.type.index_type, text))
    plain = {"string_view": pyarrow.large_string(), "binary_view": pyarrow.large_binary()}
    return field.with_type(plain.get(str(field.type), field.type))


def _save_rows(given: Any, path: Path, without: Collection[str]) -> Path:
    remedy = "give a path, a data frame, or an iterable of dicts or records"
    if not isinstance(given, Iterable):
        raise SynthWorldError(
            f"cannot be of the type {type(given).__name__}", "predictions", remedy
        )
    if isinstance(given, Mapping) and any(hasattr(each, "num_rows") for each in given.values()):
        remedy = f"give one of them: {', '.join(given)}"
        raise SynthWorldError("hold several splits", "predictions", remedy)
    rest = iter([given] if isinstance(given, Mapping | BaseModel) else given)
    first = list(islice(rest, 1))
    rows: Iterable[Any] = chain(first, rest)
    if first and isinstance(first[0], list | tuple | set):  # a line that is a list is a document
        rows = [list(rows)]
    try:
        with path.open("wb") as file:
            file.writelines(to_json(_kept(row, without), fallback=_plain) + b"\n" for row in rows)
    except PydanticSerializationError as error:
        raise SynthWorldError(f"cannot be saved: {error}", "predictions", remedy) from None
    return path


def _kept(row: Any, without: Collection[str]) -> Any:
    """pandas' missing time passes for a `datetime`, but has no JSON form."""
    if not isinstance(row, dict):
        return row
    return {
        name: value
        for name, value in row.items()
        if name not in without and type(value).__name__ != "NaTType"
    }


def _plain(value: Any) -> Any:
    """Of the values that pydantic cannot write: numpy's, pandas' missing value, and our records."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return None if str(value) == "<NA>" else msgspec.to_builtins(value)
