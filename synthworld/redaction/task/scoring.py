"""The metrics, slices and wrong cases of a redaction."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from synthworld.core.package import Package
from synthworld.core.report import Metric, Report, Slice
from synthworld.redaction.records import Document, LookAlike, Span
from synthworld.redaction.task.judging import Judged, judged
from synthworld.redaction.task.outcome import Leak, Range, in_a_row, size
from synthworld.redaction.task.submission import reader
from synthworld.scoring.reports import report
from synthworld.scoring.spans.matching import ExactCounts, labelled
from synthworld.scoring.wrong_cases import WrongCase, WrongCases

SCORING_VERSION = "1.0.0"
LEAK, DIRECT_LEAK = "leak_rate", "direct_leak_rate"
OVER_REDACTION, LOOK_ALIKE = "over_redaction_rate", "look_alike_redaction_rate"
PROTECTED = "people_protected_rate"

_MEANINGS = {
    LEAK: "values",
    OVER_REDACTION: "other words",
    DIRECT_LEAK: "values that identify directly",
    PROTECTED: "people with a direct identifier",
    LOOK_ALIKE: "look-alikes",
}
_MAX_QUOTED = 120

Within = tuple[tuple[str, str], ...]
"""The dimension and value of each slice that counts a case."""


class _Counts:
    """Cases by metric and slices: how many there are, are wrong, and have no answer."""

    def __init__(self) -> None:
        self._cases = Counter[tuple[str, Within, bool, bool]]()

    def add(
        self, metric: str, within: Within, is_wrong: bool, answered: bool, times: int = 1
    ) -> None:
        self._cases[metric, within, is_wrong, answered] += times

    def _sums(self) -> dict[tuple[str, str, str], Counter[str]]:
        """By metric, dimension and value. The last two are empty for the whole."""
        sums = {(metric, "", ""): Counter[str]() for metric in _MEANINGS}
        for (metric, within, is_wrong, answered), times in self._cases.items():
            for dimension, value in ("", ""), *within:
                counts = sums.setdefault((metric, dimension, value), Counter())
                counts["support"] += times
                counts["count"] += times if is_wrong else 0
                counts["unanswered"] += 0 if answered else times
        return sums

    def metrics(self) -> Iterator[Metric]:
        """A document without an answer loses no word, so the rates of loss may be too good."""
        for (name, dimension, _), counts in self._sums().items():
            if not dimension:
                wrong, support = counts["count"], counts["support"]
                yield Metric.proportion(
                    name,
                    support - wrong if name == PROTECTED else wrong,
                    support,
                    support_meaning=_MEANINGS[name],
                    lower_is_better=name != PROTECTED,
                    unanswered=counts["unanswered"],
                    optimistic=counts["unanswered"] > 0 and name in (OVER_REDACTION, LOOK_ALIKE),
                )

    def slices(self) -> Iterator[Slice]:
        for (name, dimension, value), counts in sorted(self._sums().items()):
            if dimension:
                yield Slice.model_validate(
                    {"dimension": dimension, "value": value, "outcome": name, **counts}
                )


def score(package: Package, path: Path, **options: Any) -> Report:
    answers = reader(**options).accepted(package.public, path)
    chosen = frozenset(answers.reading.chosen)
    counts, exact, wrong = _Counts(), ExactCounts(), WrongCases()
    for each in judged(package, answers):
        for case in (*_leaks(each, chosen, counts), *_losses(each, counts)):
            wrong.add(case)
        true = [(span.label, span.start, span.end) for span in each.spans]
        given = labelled((each.answer and each.answer.spans) or (), true, chosen)
        exact.add([span for span in true if span[0] in chosen], given)
    reported = sum(answer.spans is not None for answer in answers.by_document.values())
    exact_metrics = (each.model_copy(update={"reported": reported}) for each in exact.metrics())
    return report(
        package,
        [*counts.metrics(), *exact_metrics],
        wrong,
        slices=list(counts.slices()),
        exact_by_label=exact.by_label() if reported else [],
        **answers.reading.report_keys(SCORING_VERSION),
    )


def _of_document(document: Document) -> Within:
    return ("language", document.language), ("form", document.form)


def _leaks(each: Judged, chosen: Collection[str], counts: _Counts) -> Iterator[WrongCase]:
    answered, exposed = each.answer is not None, dict[str, bool]()
    of_document = _of_document(each.document)
    for position, span in enumerate(each.spans):
        if span.label not in chosen:
            continue
        leak = each.outcome.leaks.get(position)
        within: Within = ("label", span.label), *of_document
        if span.variant:
            within += (("name_variant", span.variant),)
        counts.add(LEAK, within, leak is not None, answered)
        if span.direct:
            counts.add(DIRECT_LEAK, (), leak is not None, answered)
            exposed[span.person_id] = leak is not None or exposed.get(span.person_id, False)
        if leak:
            yield _leak_case(each, span, leak, within)
    for is_exposed in exposed.values():
        counts.add(PROTECTED, (), is_exposed, answered)


def _leak_case(each: Judged, span: Span, leak: Leak, within: Within) -> WrongCase:
    text, is_whole = each.document.text, size(leak.left) == size(span.parts)
    left = span.text if is_whole else " … ".join(text[start:end] for start, end in leak.left)
    if each.answer is None:
        why = "the document has no answer"
    elif leak.elsewhere:
        why = "it stands elsewhere in the redacted text"
    else:
        why = "nothing that identifies is masked" if is_whole else "only some of it is masked"
    return WrongCase(
        id=each.document.id,
        kind="value_left" if is_whole else "part_left",
        field="value",
        expected="removed",
        observed={"label": span.label, "start": span.start, "end": span.end, "text": left}
        | {"left": [list(part) for part in leak.left]},
        why=why,
        spoils=(LEAK, DIRECT_LEAK, PROTECTED) if span.direct else (LEAK,),
        within=within,
    )


def _losses(each: Judged, counts: _Counts) -> Iterator[WrongCase]:
    """A case for each look-alike that is damaged, and for each run of the other lost words."""
    answered, lost, within = each.answer is not None, each.outcome.lost, _of_document(each.document)
    counts.add(OVER_REDACTION, within, True, answered, len(lost))
    counts.add(OVER_REDACTION, within, False, answered, len(each.words) - len(lost))
    taken: set[Range] = set()
    for look_alike in each.look_alikes:
        words, kind = lost_of(look_alike, lost), (("look_alike", look_alike.kind),)
        counts.add(LOOK_ALIKE, kind, bool(words), answered)
        if words:
            taken.update(words)
            yield _loss_case(each.document, words)._replace(
                kind="look_alike_lost",
                why=f"this {look_alike.kind.replace('_', ' ')} only looks like personal data",
                spoils=(OVER_REDACTION, LOOK_ALIKE),
                within=within + kind,
            )
    for words in in_a_row([word for word in lost if word not in taken], each.words):
        yield _loss_case(each.document, words)


def lost_of(look_alike: LookAlike, lost: Sequence[Range]) -> Sequence[Range]:
    return lost[bisect_left(lost, (look_alike.start,)) : bisect_left(lost, (look_alike.end,))]


def _loss_case(document: Document, words: Sequence[Range]) -> WrongCase:
    start, end = words[0][0], words[-1][1]
    return WrongCase(
        id=document.id,
        kind="text_lost",
        field="text",
        expected={"start": start, "end": end, "text": document.text[start:end][:_MAX_QUOTED]},
        observed="removed",
        why="it is not personal data",
        spoils=(OVER_REDACTION,),
        within=_of_document(document),
    )
