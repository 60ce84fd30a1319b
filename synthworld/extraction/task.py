"""Reading and scoring predicted spans."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any, get_args

import msgspec
from msgspec.structs import replace
from pydantic import Field, model_validator

from synthworld.core.canonical import json_lines
from synthworld.core.package import Package, Tree
from synthworld.core.progress import track
from synthworld.core.report import Report, Slice, Validation
from synthworld.extraction.records import ANSWERS, PAGES, Answer, AnswerKey, Span
from synthworld.scoring import measures
from synthworld.scoring.joins import Alongside, by_position
from synthworld.scoring.predictions import Form, PredictionRow, Word
from synthworld.scoring.reports import report
from synthworld.scoring.spans import shapes
from synthworld.scoring.spans.labels import Vocabulary
from synthworld.scoring.spans.matching import Coverage, Found, covered, flags_of, labelled
from synthworld.scoring.spans.reading import Given, Marked, SpanReading
from synthworld.scoring.submissions import Reader, Submission
from synthworld.scoring.wrong_cases import WrongCase, WrongCases
from synthworld.worlds.population.checks import number_of
from synthworld.worlds.population.exposure_records import SourceType, SpanClass
from synthworld.worlds.population.packages import size_of
from synthworld.worlds.population.peer import SingleFile, report_keys

VOCABULARY = Vocabulary(
    get_args(SpanClass),
    {"street_address": ("address",), "organisation": ("employer", "education")},
)
_PAGE_FIELDS = "synthetic", "source_type", "source_record_id"
_COVERAGE_RECALL = "coverage_recall", "coverage_f1"
_COVERAGE_PRECISION = "coverage_precision", "coverage_f1"


class PredictedSpan(shapes.MarkedSpan):
    data_class: str = Field(
        description=f"One of {', '.join(VOCABULARY.labels)}, or a tool's label."
    )


class Prediction(PredictionRow):
    """One page's spans."""

    form = Form(
        noun="page",
        list_key="predictions",
        aliases=shapes.column_names("data_class"),
        parts={"spans": ("data_class", "start", "end")},
    )

    source_type: Word[SourceType]
    source_record_id: str
    spans: list[PredictedSpan]

    @model_validator(mode="before")
    @classmethod
    def _from_tool(cls, row: Any) -> Any:
        """A flat row, as in a table, is one span or a page that has none."""
        if not isinstance(row, dict):
            return row
        spans = shapes.spans_of_row(row, "data_class")
        if spans is not None and "spans" not in row:  # a tool's reply, with keys of its own
            return {name: row[name] for name in _PAGE_FIELDS if name in row} | {"spans": spans}
        read = {"offsets"} if "spans" in row else PredictedSpan.model_fields.keys()
        page = {name: cell for name, cell in row.items() if name not in read}
        return page | {"spans": [] if spans is None and "spans" not in row else spans}


_as_given = attrgetter("data_class", "start", "end", "offsets")
_unpack_given = msgspec.json.Decoder(Given).decode_lines
_unpack_marked = msgspec.json.Decoder(Marked).decode_lines


@dataclass(frozen=True)
class _Gathered:
    """Spans are kept as JSON lines by their page's position, in a fifth of the memory."""

    packed: Mapping[int, bytearray]
    reading: SpanReading

    def marked(self, position: int) -> list[Marked]:
        return _unpack_marked(self.packed.get(position, b""))


def _positions(public: Tree) -> dict[str, dict[str, int]]:
    """Of the pages, by source type and id."""
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for at, page in enumerate(PAGES.rows(public)):
        found[page.source_type][page.source_record_id] = at
    return found


def _given(
    public: Tree, submission: Submission[Prediction], reading: SpanReading
) -> tuple[dict[int, bytearray], set[str]]:
    """Each page's spans, and all labels. A page may have many rows, but a JSON document lists its
    `spans` once.
    """
    positions, classes = _positions(public), set[str]()
    listed = bytearray(1 + max((max(each.values()) for each in positions.values()), default=0))
    packed: dict[int, bytearray] = defaultdict(bytearray)
    for written in submission.written():
        if (row := submission.parsed(Prediction.model_validate, written)) is None:
            continue
        source = row.source_type
        if not (id := submission.known(row.source_record_id, positions[source], f"{source} page")):
            continue
        at = positions[source][id]
        if submission.list_key and "spans" in written:
            if listed[at]:
                submission.reject_repeated((source, id))
                continue
            listed[at] = True
        packed[at] += json_lines(map(_as_given, row.spans))
        for position, span in enumerate(row.spans):
            if span.data_class not in classes and (cause := _unusable(span.data_class, reading)):
                submission.reject("invalid_row", f"spans.{position}.data_class: {cause}")
            classes.add(span.data_class)
    return packed, classes


def _gather(public: Tree, submission: Submission[Prediction], **options: Any) -> _Gathered:
    reading, past_end = SpanReading(VOCABULARY, **options), []
    packed, classes = _given(public, submission, reading)
    with by_position(PAGES.rows(public)) as page_at:
        for at, spans in packed.items():
            text = page_at(at).content
            marked = reading.marked(text, _unpack_given(spans))
            spans[:] = json_lines(marked)
            if any(end > len(text) for _, end, _ in marked):
                past_end.append(at)
        if not isinstance(public, SingleFile):  # SynthWorld 0.18 scores a span past the end
            for at, page in zip(past_end, map(page_at, past_end), strict=True):
                marked = _unpack_marked(packed[at])
                reading.refuse_past_end(submission, page.source_record_id, page.content, marked)
    reading.warn_of_unit(submission)
    if ignored := ", ".join(sorted(label for label in classes if reading.map[label] == ())):
        reading.warn(submission, "ignored_label", f"these labels have no class here: {ignored}")
    return _Gathered(packed, reading)


def _unusable(label: str, reading: SpanReading) -> str | None:
    """A word in small letters is meant as a class, so it is not passed over as PERSON is."""
    if label == "O" or reading.map[label] or reading.map.was_given(label):
        return None
    if reading.map[label] is None:
        return reading.map.complaint(label)
    choices = f"choose from {', '.join(VOCABULARY.labels)}, or map it with --label-map"
    return f"{label!r} is no class; {choices}" if label.islower() else None


def _reader(**options: Any) -> Reader[Prediction, _Gathered]:
    """`options` are `labels`, `label_map` and `offsets`."""
    return Reader(Prediction, partial(_gather, **options))


def validate(public: Tree, path: Path, **options: Any) -> Validation:
    return _reader(**options).validate(public, path)


def _overlap(one: Found, other: Found) -> int:
    return min(one[2], other[2]) - max(one[1], other[1])


def _is_close(one: Found, other: Found) -> bool:
    union = max(one[2], other[2]) - min(one[1], other[1])
    return one[0] == other[0] and 2 * _overlap(one, other) >= union


def relaxed_matches(true: Iterable[Found], predicted: Collection[Found]) -> int:
    """The size of a maximum matching, for true spans that are in order and never overlap.

    A prediction is close to two true spans only if it is exactly both, and then no other candidate
    of the first ends as late. So each true span can safely take the candidate that ends first.
    """
    free = set(predicted)
    for span in true:
        if close := [each for each in free if _is_close(span, each)]:
            free.remove(min(close, key=lambda each: each[2]))
    return len(predicted) - len(free)


def _shown(span: Found, content: str) -> dict[str, Any]:
    data_class, start, end = span
    return {"data_class": data_class, "start": start, "end": end, "text": content[start:end][:200]}


def _difference(true: Found, said: Found) -> str:
    """How a span differs from the true one that it overlaps."""
    found = [] if said[0] == true[0] else ["is of another class"]
    for verb, by in ("starts", said[1] - true[1]), ("ends", said[2] - true[2]):
        if by:
            characters = "1 character" if abs(by) == 1 else f"{abs(by):,} characters"
            found.append(f"{verb} {characters} {'late' if by > 0 else 'early'}")
    return f"it {' and '.join(found)}"


def _within(span: Span, key: AnswerKey) -> tuple[tuple[str, str], ...]:
    """The slices that count a true span. Only our answers name styles and forms."""
    style = span.style and f"{span.data_class}:{span.style}"
    found = ("data_class", span.data_class), ("form", key.form), ("style", style)
    return tuple([(name, value) for name, value in found if value])


def _page_failures(
    answer: Answer, said: Collection[Found], content: str, close: int
) -> Iterator[WrongCase]:
    """One failure for each missed span and each spurious one. `close` counts relaxed matches."""
    key = answer.answer_key
    true = [span.found for span in key.spans]

    def spoils(side: str, total: int) -> tuple[str, ...]:
        stems = ("exact",) if close == total else ("exact", "relaxed")
        return tuple(f"{stem}_{name}" for stem in stems for name in (side, "f1"))

    case = partial(WrongCase, answer.source_record_id, field="span")
    marked = covered(len(content), (each[1:] for each in said))
    for span in (span for span in key.spans if span.found not in said):
        is_covered = all(flags_of(content, marked, span.start, span.end))
        yield case(
            kind="missed",
            expected=_shown(span.found, content),
            observed=None,
            why=f"{span.style or 'true'} {span.data_class} in {key.form or 'a page'}",
            spoils=spoils("recall", len(true)) + (() if is_covered else _COVERAGE_RECALL),
            within=_within(span, key),
        )
    inside = covered(len(content), (each[1:] for each in true))
    for each in sorted(set(said) - set(true)):
        near = next((span for span in true if _overlap(span, each) > 0), None)
        is_inside = all(flags_of(content, inside, each[1], each[2]))
        yield case(
            kind="spurious",
            expected=near and _shown(near, content),
            observed=_shown(each, content),
            why="no personal value is there" if near is None else _difference(near, each),
            spoils=spoils("precision", len(said)) + (() if is_inside else _COVERAGE_PRECISION),
            within=(("page", "negative" if key.form and not true else "positive"),),
        )


class _Counts:
    """What the pages add up to."""

    def __init__(self) -> None:
        self.true = self.given = self.exact = self.close = 0
        self.coverage, self.wrong = Coverage(), WrongCases()
        self._cases: dict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)

    def add(self, answer: Answer, said: Collection[Found], content: str) -> None:
        key = answer.answer_key
        true = [span.found for span in key.spans]
        close, exact = relaxed_matches(true, said), sum(span in said for span in true)
        self.true, self.given = self.true + len(true), self.given + len(said)
        self.exact, self.close = self.exact + exact, self.close + close
        self.coverage.add(content, true, said)
        for span in key.spans:
            for dimension, value in _within(span, key):
                self._cases[dimension][value, span.found not in said] += 1
        if key.form and not true:
            self._cases["page"]["negative", bool(said)] += 1
        if not exact == len(true) == len(said):
            for case in _page_failures(answer, said, content, close):
                self.wrong.add(case)

    def slices(self) -> list[Slice]:
        def by(dimension: str, outcome: str = "missed") -> list[Slice]:
            return measures.slices(dimension, outcome, self._cases[dimension])

        spurious = self.given - self.exact
        return [
            *(each for each in by("data_class") if each.count),
            Slice(
                dimension="overall",
                value="all",
                outcome="spurious",
                count=spurious,
                support=self.given,
            ),
            *by("style"),
            *by("form"),
            *by("page", "spurious"),
        ]


def _counted(package: Package, gathered: _Gathered) -> _Counts:
    """Only the chosen classes count."""
    counts, chosen = _Counts(), gathered.reading.chosen
    answers = Alongside(ANSWERS.rows(package), attrgetter("key"))
    for at, page in enumerate(track(PAGES.rows(package), "Scoring pages")):
        answer = answers[page.key]
        spans = answer.answer_key.spans
        said = labelled(gathered.marked(at), [span.found for span in spans], chosen)
        kept = replace(answer.answer_key, spans=tuple(s for s in spans if s.data_class in chosen))
        counts.add(replace(answer, answer_key=kept), said, page.content)
    return counts


def score(package: Package, path: Path, **options: Any) -> Report:
    gathered = _reader(**options).accepted(package.public, path)
    counts = _counted(package, gathered)
    numbers = (number_of(answer.answer_key.content_persona_id) for answer in ANSWERS.rows(package))
    f1_of = partial(measures.precision_recall_f1, of_peer=package.of_peer)
    metrics = f1_of("exact", counts.exact, counts.given, counts.true)
    metrics += f1_of("relaxed", counts.close, counts.given, counts.true)
    if not package.of_peer:  # whose reports keep the metrics of SynthWorld 0.18
        metrics += counts.coverage.metrics()
    keys = report_keys(package, "extraction")
    return report(
        package,
        metrics,
        counts.wrong,
        persona_count=max(numbers) if isinstance(package.public, SingleFile) else size_of(package),
        slices=counts.slices(),
        **keys | gathered.reading.report_keys(keys["scoring_version"]),
    )
