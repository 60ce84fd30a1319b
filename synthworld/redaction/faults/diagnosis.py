"""Comparing what a redactor left and lost with what each faulty one would."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from synthworld.core.package import Package
from synthworld.core.report import Finding
from synthworld.redaction.faults.catalogue import FAULTS, Redactor
from synthworld.redaction.task.judging import Judged, judged
from synthworld.redaction.task.outcome import Outcome, after_masking, size
from synthworld.redaction.task.submission import reader
from synthworld.scoring.diagnosis.marked import Profile, Side
from synthworld.scoring.diagnosis.traits import Trait
from synthworld.scoring.faults import Fault

MAX_DOCUMENTS = 400
"""The first so many that have an error are diagnosed, with as many of the others."""

_LABEL = Trait("the label is {}", label=True)
_LANGUAGE = Trait("the language is {}")
_FORM = Trait("the document's form is {}")
_VARIANT = Trait("a name is written as {}")
_REPEATED = Trait("the value {} earlier in the document")
_POSITION = Trait("{} characters come before the value", amount="{:,}".format)


class Case(NamedTuple):
    """A value by its position in a document or, with None, that document's other text."""

    document: int
    value: int | None


def truth_of(case: Case) -> str:
    return "kept" if case.value is None else "removed"


def _answers(number: int, each: Judged, outcome: Outcome) -> Iterator[tuple[Case, str]]:
    """Those that are wrong."""
    for position, leak in outcome.leaks.items():
        is_whole = size(leak.left) == size(each.spans[position].parts)
        yield Case(number, position), "left" if is_whole else "partly_left"
    if outcome.lost:
        yield Case(number, None), "lost"


class Trial:
    """Some documents, on which each faulty redactor is run at most once."""

    def __init__(self, documents: Iterable[Judged]) -> None:
        self.documents = list(documents)
        self._wrong: dict[str, dict[Case, str]] = {}

    def cases(self, labels: Collection[str]) -> Iterator[Case]:
        for number, each in enumerate(self.documents):
            yield from (
                Case(number, at) for at, span in enumerate(each.spans) if span.label in labels
            )
            yield Case(number, None)

    def wrong_answers(self, fault: Fault[Redactor], cases: Collection[Case]) -> Mapping[Case, str]:
        if fault.name not in self._wrong:
            wrong = self._wrong[fault.name] = {}
            for number, each in enumerate(self.documents):
                masked = fault.system(each.document, each.spans)
                outcome = after_masking(each.document.text, each.spans, each.words, masked)
                wrong.update(_answers(number, each, outcome))
        return self._wrong[fault.name]

    def profile(self, case: Case) -> Profile:
        each = self.documents[case.document]
        traits: dict[Trait, Any] = {_LANGUAGE: each.document.language, _FORM: each.document.form}
        if case.value is None:
            return Profile(each.document.id, "text", traits, "text")
        span = each.spans[case.value]
        is_repeated = any(earlier.text == span.text for earlier in each.spans[: case.value])
        traits |= {_LABEL: span.label, _POSITION: span.start}
        traits[_REPEATED] = "occurs" if is_repeated else "does not occur"
        if span.variant:
            traits[_VARIANT] = span.variant
        return Profile(each.document.id, span.label, traits, "value")


def _wording(side: Side) -> str:
    return "Leaves values" if side.field == "value" else "Loses ordinary text"


def _sampled(documents: Iterable[Judged]) -> Iterator[Judged]:
    right = 0
    for each in documents:
        is_right = not (each.outcome.leaks or each.outcome.lost)
        right += is_right
        if each.answer and not (is_right and right > MAX_DOCUMENTS):
            yield each


def diagnose(package: Package, path: Path, **options: Any) -> list[Finding] | None:
    answers = reader(**options).accepted(package.public, path)
    trial = Trial(islice(_sampled(judged(package, answers)), 2 * MAX_DOCUMENTS))
    given: dict[Case, str] = {}
    for number, each in enumerate(trial.documents):
        given.update(_answers(number, each, each.outcome))
    cases = trial.cases(answers.reading.chosen)
    attempts = ((case, given.get(case, truth_of(case)), truth_of(case)) for case in cases)
    return FAULTS.diagnose(attempts, trial.wrong_answers, trial.profile, _wording)
