"""Bringing a submission's spans into code points and a task's labels, and saying what is amiss."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from synthworld.core.report import Issue
from synthworld.scoring.spans import offsets as units
from synthworld.scoring.spans.labels import (
    GivenMap,
    LabelMap,
    Labels,
    Vocabulary,
    continues_a_span,
    untagged,
)
from synthworld.scoring.submissions import Submission

Marked = tuple[int, int, Labels | None]
"""A start and an end in code points, and the labels that it stands for, if it is mapped."""

MAX_NAMED = 20
"""Unmapped labels."""
_SAMPLE = 3000
"""Spans after which it is clear enough which unit fits."""
_MIN_GAIN = 3
"""How many more spans another unit must fit, so that it is not chance."""


class Given(NamedTuple):
    """What is kept of a submitted span until its text is at hand."""

    label: str | None
    start: int
    end: int
    offsets: str | None


class SpanReading:
    """The options under which one submission is read, and what has been noticed in it so far."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        labels: str | Sequence[str] | None = None,
        label_map: GivenMap | None = None,
        offsets: str | None = None,
    ) -> None:
        self.chosen = vocabulary.chosen(labels)
        self.map = LabelMap(vocabulary, label_map)
        self._is_subset = self.chosen != vocabulary.labels
        self._unit = units.unit_named(offsets)
        self._misfits = Counter[str]()
        self._sampled = 0
        self._issues: list[Issue] = []

    def marked(self, text: str, spans: Sequence[Given]) -> list[Marked]:
        """From all the spans of one text. Tagged tokens are joined."""
        self._try_units(text, [span for span in spans if span.offsets is None])
        used = {span.offsets or self._unit for span in spans}
        converters = {unit: units.to_code_points(unit, text) for unit in used}
        placed = []
        for span in spans:
            convert = converters[span.offsets or self._unit]
            placed.append((convert(span.start), convert(span.end), span.label or ""))
        found: list[Marked] = []
        before = ""
        for start, end, label in sorted(set(placed)):
            if continues_a_span(label) and untagged(label) == untagged(before):
                first, last, _ = found[-1]
                if not text[last:start].strip():
                    found.pop()
                    start, end = first, max(end, last)
            if label != "O":  # a token classifier's word for no span
                found.append((start, end, self.map[label] if label else None))
                before = label
        return found

    def _try_units(self, text: str, spans: list[Given]) -> None:
        if self._sampled < _SAMPLE and not text.isascii():
            self._sampled += len(spans)
            for unit in units.UNITS:
                convert = units.to_code_points(unit, text)
                misfits = (units.is_misfit(text, convert(s.start), convert(s.end)) for s in spans)
                self._misfits[unit] += sum(misfits)

    @property
    def unit_hint(self) -> str | None:
        best = min(units.UNITS, key=self._misfits.__getitem__)
        gain = self._misfits[self._unit] - self._misfits[best]
        if gain < max(_MIN_GAIN, 2 * self._misfits[best] ** 0.5):
            return None
        return (
            f"the offsets fit {best} better than {self._unit}: of {self._sampled:,} spans in texts"
            f" that are not ASCII, {self._misfits[self._unit]:,} cut a word, and with"
            f" --offsets {best} only {self._misfits[best]:,} would"
        )

    def refuse_past_end(
        self, submission: Submission[Any], id: str, text: str, marked: Iterable[Marked]
    ) -> None:
        """After the last text, when it is known which unit fits."""
        if (end := max((end for _, end, _ in marked), default=0)) > len(text):
            noun = submission.form.noun
            cause = f"{noun} {id}: a span ends at {end}, past the {noun}'s {len(text)} characters"
            remedy = self.unit_hint or "if offsets do not count code points, give --offsets"
            submission.reject("span_past_end", f"{cause}; {remedy}", id)

    def warn(self, submission: Submission[Any], code: str, message: str) -> None:
        issue = Issue(severity="warning", code=code, message=message)
        submission.issues.append(issue)
        self._issues.append(issue)

    def warn_of_labels(self, submission: Submission[Any]) -> None:
        unmapped = sorted({untagged(label) for label, ours in self.map.items() if ours is None})
        for label in unmapped[:MAX_NAMED]:
            self.warn(submission, "unmapped_label", self.map.complaint(label))

    def warn_of_unit(self, submission: Submission[Any]) -> None:
        if hint := self.unit_hint:
            self.warn(submission, "offset_unit", hint)

    def report_keys(self, scoring_version: str) -> dict[str, Any]:
        """A score on some labels has its own version, and is never compared with the whole."""
        notes = [f"{each.message[0].upper()}{each.message[1:]}." for each in self._issues]
        if self._is_subset:
            notes.insert(0, f"Only these labels are scored: {', '.join(self.chosen)}.")
            scoring_version += f"+{'.'.join(self.chosen)}"
        return {"scoring_version": scoring_version, "notes": tuple(notes)}
