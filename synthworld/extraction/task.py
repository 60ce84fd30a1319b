"""Reading and scoring predicted spans."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, get_args

from msgspec.structs import replace
from pydantic import Field, model_validator

from synthworld.core.package import Package, Tree
from synthworld.core.report import Report, Slice, Validation
from synthworld.extraction.records import ANSWERS, PAGES, Answer, PageKey, Span
from synthworld.scoring import measures
from synthworld.scoring.predictions import Form, PredictionRow, Word
from synthworld.scoring.reports import report
from synthworld.scoring.spans import shapes
from synthworld.scoring.spans.labels import Vocabulary
from synthworld.scoring.spans.matching import Coverage, Found, covered, flags_of, labelled
from synthworld.scoring.spans.reading import Marked, SpanReading
from synthworld.scoring.submissions import Reader, Submission
from synthworld.scoring.wrong_cases import WrongCase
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

Predicted = Mapping[PageKey, Collection[Found]]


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


@dataclass(frozen=True)
class _Gathered:
    marked: Mapping[PageKey, list[Marked]]
    reading: SpanReading


def _gather(public: Tree, submission: Submission[Prediction], **options: Any) -> _Gathered:
    """A page may have many rows, but a JSON document lists its `spans` once."""
    reading = SpanReading(VOCABULARY, **options)
    texts: dict[str, dict[str, str]] = defaultdict(dict)
    for page in PAGES.rows(public):
        texts[page.source_type][page.source_record_id] = page.content
    spans: dict[PageKey, list[PredictedSpan]] = defaultdict(list)
    classes: set[str] = set()
    for written in submission.written():
        if (row := submission.parsed(Prediction.model_validate, written)) is None:
            continue
        source = row.source_type
        id = submission.known(row.source_record_id, texts[source], f"{source} page")
        only_once = submission.list_key and "spans" in written
        if id and (not only_once or submission.is_new((source, id))):
            spans[source, id] += row.spans
            for position, span in enumerate(row.spans):
                if span.data_class not in classes and (
                    cause := _unusable(span.data_class, reading)
                ):
                    submission.reject("invalid_row", f"spans.{position}.data_class: {cause}")
                classes.add(span.data_class)
    marked = {
        key: reading.marked(texts[key[0]][key[1]], ((each.data_class, each) for each in own))
        for key, own in spans.items()
    }
    if not isinstance(public, SingleFile):  # SynthWorld 0.18 scores a span past the end
        for key, found in marked.items():
            reading.refuse_past_end(submission, key[1], texts[key[0]][key[1]], found)
    reading.warn_of_unit(submission)
    if ignored := ", ".join(sorted(label for label in classes if reading.map[label] == ())):
        reading.warn(submission, "ignored_label", f"these labels have no class here: {ignored}")
    return _Gathered(marked, reading)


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


def _page_failures(answer: Answer, said: Collection[Found], content: str) -> Iterator[WrongCase]:
    """One failure for each missed span and each spurious one."""
    key = answer.answer_key
    true = [span.found for span in key.spans]
    close = relaxed_matches(true, said)

    def spoils(side: str, total: int) -> tuple[str, ...]:
        stems = ("exact",) if close == total else ("exact", "relaxed")
        return tuple(f"{stem}_{name}" for stem in stems for name in (side, "f1"))

    case = partial(WrongCase, answer.source_record_id, field="span")
    marked = covered(len(content), (each[1:] for each in said))
    for span in (span for span in key.spans if span.found not in said):
        within = {"data_class": span.data_class, "form": key.form}
        within["style"] = span.style and f"{span.data_class}:{span.style}"
        is_covered = all(flags_of(content, marked, span.start, span.end))
        yield case(
            kind="missed",
            expected=_shown(span.found, content),
            observed=None,
            why=f"{span.style or 'true'} {span.data_class} in {key.form or 'a page'}",
            spoils=spoils("recall", len(true)) + (() if is_covered else _COVERAGE_RECALL),
            within=tuple((name, value) for name, value in within.items() if value),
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


def _failures(package: Package, answers: list[Answer], predicted: Predicted) -> Iterator[WrongCase]:
    by_page = {answer.key: answer for answer in answers}
    for page in PAGES.rows(package):
        yield from _page_failures(by_page[page.key], predicted.get(page.key, ()), page.content)


def _further_slices(
    spans: list[tuple[Answer, Span, bool]], answers: list[Answer], predicted: Predicted
) -> list[Slice]:
    """Only our answers name styles and forms."""
    styles = ((f"{span.data_class}:{span.style}", miss) for _, span, miss in spans if span.style)
    forms = ((form, miss) for answer, _, miss in spans if (form := answer.answer_key.form))
    negatives = (
        ("negative", bool(predicted.get(answer.key)))
        for answer in answers
        if answer.answer_key.form and not answer.answer_key.spans
    )
    return [
        *measures.slices("style", "missed", styles),
        *measures.slices("form", "missed", forms),
        *measures.slices("page", "spurious", negatives),
    ]


def _in_chosen_classes(package: Package, gathered: _Gathered) -> tuple[list[Answer], Predicted]:
    answers, predicted, chosen = [], {}, gathered.reading.chosen
    for answer in ANSWERS.rows(package):
        spans, marked = answer.answer_key.spans, gathered.marked.get(answer.key, ())
        predicted[answer.key] = labelled(marked, [span.found for span in spans], chosen)
        kept = tuple(span for span in spans if span.data_class in chosen)
        answers.append(replace(answer, answer_key=replace(answer.answer_key, spans=kept)))
    return answers, predicted


def _coverage(package: Package, answers: list[Answer], predicted: Predicted) -> Coverage:
    true = {answer.key: [span.found for span in answer.answer_key.spans] for answer in answers}
    coverage = Coverage()
    for page in PAGES.rows(package):
        coverage.add(page.content, true[page.key], predicted[page.key])
    return coverage


def score(package: Package, path: Path, **options: Any) -> Report:
    gathered = _reader(**options).accepted(package.public, path)
    answers, predicted = _in_chosen_classes(package, gathered)
    spans, relaxed = [], 0
    for answer in answers:
        true, said = answer.answer_key.spans, predicted.get(answer.key, ())
        spans += [(answer, span, span.found not in said) for span in true]
        relaxed += relaxed_matches([span.found for span in true], said)
    exact, given = sum(not miss for _, _, miss in spans), sum(map(len, predicted.values()))
    classes = measures.slices(
        "data_class", "missed", ((s.data_class, miss) for _, s, miss in spans)
    )
    numbers = (number_of(answer.answer_key.content_persona_id) for answer in answers)
    f1_of = partial(measures.precision_recall_f1, of_peer=package.of_peer)
    metrics = f1_of("exact", exact, given, len(spans)) + f1_of(
        "relaxed", relaxed, given, len(spans)
    )
    if not package.of_peer:  # whose reports keep the metrics of SynthWorld 0.18
        metrics += _coverage(package, answers, predicted).metrics()
    keys = report_keys(package, "extraction")
    return report(
        package,
        metrics,
        _failures(package, answers, predicted),
        persona_count=max(numbers) if isinstance(package.public, SingleFile) else size_of(package),
        slices=[
            *(each for each in classes if each.count),
            Slice(
                dimension="overall",
                value="all",
                outcome="spurious",
                count=given - exact,
                support=given,
            ),
            *_further_slices(spans, answers, predicted),
        ],
        **keys | gathered.reading.report_keys(keys["scoring_version"]),
    )
