"""The one reader of submissions: a JSON document, JSON lines or a table, gzipped or not."""

import codecs
import re
from collections.abc import Callable, Collection, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from pydantic import ValidationError, create_model

from synthworld.core import inputs, tabular
from synthworld.core.errors import SynthWorldError
from synthworld.core.package import Tree
from synthworld.core.records import Model
from synthworld.core.report import Issue, Validation
from synthworld.scoring.cells import rows_of_table
from synthworld.scoring.documents import Listed, read_document
from synthworld.scoring.predictions import Form, PredictionRow, required_fields
from synthworld.scoring.spellings import Spellings, plain_id

P = TypeVar("P", bound=PredictionRow)
T = TypeVar("T")

MAX_ISSUES = 1000


class Submission(Generic[P]):
    """A file of predictions that is being read, and every problem found in it so far."""

    def __init__(self, record: type[P], public: Tree, path: Path) -> None:
        self.record, self.form, self.path = record, record.form, path
        self.issues: list[Issue] = []
        self.unreadable: SynthWorldError | None = None
        """Why the file could not be read to its end."""
        self.document: Any = None
        """What a JSON document holds besides its rows."""
        self.memo: dict[Any, Any] = {}
        """Where validators, whose context is this submission, can keep equal values once."""
        self.row_count = 0
        self.line: int | None = None
        """Of the row that was read last, or its position in a JSON array."""
        self.lines: dict[Any, int | None] = {}
        """The line of each case that has a valid row."""
        self.refused: set[str] = set()
        """The cases whose row has an issue of its own, and so are not also called missing."""
        self._spellings = Spellings(public, required_fields(record), self.form.may_be_empty)
        self.list_key: str | None = None
        """The key of the rows, if they are those of a JSON document."""
        self._unlisted = 0

    def answers(self, cases: Iterable[str]) -> Iterator[tuple[str, P]]:
        """The row of each of the benchmark's cases. Every case needs exactly one."""
        self.lines = dict.fromkeys(cases)
        id_field, noun = str(self.form.id_field), self.form.noun
        for row in self.rows():
            case = self.known(getattr(row, id_field), self.lines, noun)
            if case is not None and self.is_new(case):
                yield case, row
        self.require_all(self.lines)

    def rows(self) -> Iterator[P]:
        """The valid rows, one at a time."""
        validate = self.record.__pydantic_validator__.validate_python
        for written in self.written():
            if (row := self.parsed(validate, written)) is not None:
                yield row

    def rows_in(self, lines: Iterable[bytes]) -> Iterator[P]:
        """The rows of some JSON lines. A problem is not noted: it raises ValueError."""
        validate = self.record.__pydantic_validator__.validate_python
        for line in lines:
            if len(line) > inputs.MAX_LINE_BYTES:
                raise ValueError("the line is too long")
            yield validate(self._spellings.parse(line))

    def parsed(self, validate: Callable[[Any], T], written: Any) -> T | None:
        try:
            return validate(written)
        except ValidationError as error:
            case = written.get(self.form.id_field) if isinstance(written, dict) else None
            case = case.strip() if isinstance(case, str) else None
            if case is not None:
                self.refused.add(case)
            self.reject("invalid_row", "; ".join(inputs.problems(error)), case)
            return None

    def known(self, written: str, ids: Container[str], noun: str) -> str | None:
        """The benchmark's spelling of an id, if it has that id."""
        if written in ids:
            return written
        if (found := plain_id(written)) in ids:
            return found
        self.reject("unknown_id", f"{noun} {written[:80]!r} is not in this benchmark")
        return None

    def is_new(self, case: Hashable, key: Hashable = None) -> bool:
        """A `key` is remembered in place of a case that would take more memory."""
        key = case if key is None else key
        if self.lines.get(key) is None:
            self.lines[key] = self.line
            return True
        self.reject_repeated(case, self.lines[key])
        return False

    def reject_repeated(self, case: Hashable, first_line: int | None = None) -> None:
        also = "" if self.list_key else f", also on line {first_line}"
        self.reject("duplicate_id", f"{self.form.noun} {case} is given twice{also}", case)

    def require_all(self, cases: Collection[Any]) -> None:
        """After the last row: `is_new` must have seen each of these."""
        refused = self.refused | set(map(plain_id, self.refused))
        missing = [case for case in cases if self.lines.get(case) is None and case not in refused]
        if missing and not self.unreadable:
            cause = f"{len(missing):,} of the {len(cases):,} {self.form.noun}s have no prediction"
            self.reject("missing", f"{cause}, such as {', '.join(map(str, missing[:3]))}")

    def reject(self, code: str, message: str, case: object = None) -> None:
        """Notes a problem of the row that was read last or, after the last, of the whole file."""
        line, id = self.line, case if isinstance(case, str) else None
        if line is not None and len(self.issues) >= MAX_ISSUES:
            self._unlisted += 1
            return
        if line is not None and self.list_key:
            line, message = None, f"{self.list_key}[{line}]: {message}"
        self.issues.append(Issue(code=code, message=message, line=line, event_id=id))

    def written(self) -> Iterator[Any]:
        """The rows before they are validated."""
        try:
            with inputs.unpacked(self.path) as path:
                for line, row in self._numbered(path):
                    self.line = line
                    self.row_count += 1
                    if isinstance(row, ValueError):
                        self.reject("malformed_json", f"not JSON: {row}")
                    else:
                        yield row
        except SynthWorldError as error:
            error.place, self.unreadable = self.path, error
            message = "; ".join(filter(None, (f"the file {error.cause}", error.remedy)))
            self.issues.append(Issue(code="unreadable", message=message, line=error.line))
        self.line = None
        if self._unlisted:
            self.reject("unlisted", f"{self._unlisted:,} more problems are not listed")

    def _numbered(self, path: Path) -> Iterable[tuple[int, Any]]:
        """What a file holds decides how it is read. A table's name helps if it has a title."""
        with path.open("rb") as file:
            head = file.read(2 * inputs.MAX_LINE_BYTES).removeprefix(codecs.BOM_UTF8).strip()
        words = set(re.findall(r"[\w{]+", head.partition(b"\n")[0].decode(errors="replace")))
        has_header = not words.isdisjoint(self.record.model_fields) and "{" not in words
        is_table = has_header or path.suffix.lower() in tabular.SUFFIXES
        if (is_table and not head.startswith((b"{", b"["))) or head.startswith(inputs.PARQUET):
            rows = rows_of_table(path, self.record)
            return ((number, self._spellings.of_cells(row)) for number, row in rows)
        if _is_json_lines(head, path, self.form):
            return inputs.read_json_lines(path, self._spellings.parse)
        return self._entries(path)

    def _entries(self, path: Path) -> Iterable[tuple[int, Any]]:
        key, parse = self.form.list_key, self._spellings.parse
        document = read_document(path, parse, nested=bool(self.form.document))
        if isinstance(document, list | Listed):
            self.list_key = key
            return enumerate(document, 0 if key else 1)
        own_fields = self.record.model_fields.keys() - {"synthetic", "schema_version"}
        if isinstance(document, dict) and key not in document and own_fields & document.keys():
            return [(1, inputs.read_json(path, parse))]
        if key and not (
            isinstance(document, dict) and isinstance(document.get(key), list | Listed)
        ):
            remedy = f'write {{"{key}": [...]}}, or check that the file is meant for this task'
            raise SynthWorldError(f"has no list {key!r}", self.path, remedy)
        try:
            model = _document_model(self.form)
            fields = document | {key: []} if key else document
            self.document = model.model_validate(fields, context=self)
        except ValidationError as error:
            for problem in inputs.problems(error)[:MAX_ISSUES]:
                self.reject("invalid_document", problem)
        self.list_key = key
        return enumerate(document[key]) if key else ()


def _is_json_lines(head: bytes, path: Path, form: Form) -> bool:
    """A file of one line is read as a document, which may then prove to be one row."""
    if not head.startswith(b"[") and not (form.list_key or form.document):
        return True
    if not head:
        return path.suffix.lower() in (".jsonl", ".ndjson")
    first, _, rest = (part.strip() for part in head.partition(b"\n"))
    opens_a_document = first.endswith((b"[", b","))
    is_whole_row = first.startswith(b"{") and first.count(b"{") == first.count(b"}")
    return bool(rest) and not opens_a_document and (is_whole_row or rest[0] == first[0])


def _document_model(form: Form) -> type[Model]:
    if form.document:
        return form.document()
    version: Any = Literal[form.version]
    fields: dict[Any, Any] = {"schema_version": (version, form.version), form.list_key: (list, ...)}
    return create_model("Document", __base__=Model, **fields)


def refusal(issues: Sequence[Issue], path: Path) -> SynthWorldError:
    remedy = "correct these predictions; `synthworld validate` lists every problem"
    if any(issue.code == "unknown_id" for issue in issues):
        remedy = "give the benchmark that they were made for: ids differ by seed, size and key"
    return SynthWorldError(inputs.listed([str(issue) for issue in issues]), path, remedy)


@dataclass(frozen=True)
class Reader(Generic[P, T]):
    """A task's record, and the function that gathers its rows and rejects what is wrong."""

    record: type[P]
    gather: Callable[[Tree, Submission[P]], T]

    def validate(self, public: Tree, path: Path) -> Validation:
        submission = Submission(self.record, public, path)
        self.gather(public, submission)
        return Validation.of(submission.issues, submission.row_count)

    def accepted(self, public: Tree, path: Path) -> T:
        """The predictions, if nothing is wrong with them."""
        submission = Submission(self.record, public, path)
        predictions = self.gather(public, submission)
        if errors := [issue for issue in submission.issues if issue.severity == "error"]:
            raise submission.unreadable or refusal(errors, path)
        return predictions
