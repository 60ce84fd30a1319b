"""A report's wrong cases, sorted by what the system did wrong and by the slices that count them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from synthworld.core.family import Task
from synthworld.core.glossary import WRONG, Glossary
from synthworld.core.report import Report, Slice, Unlisted
from synthworld.core.rules import AND
from synthworld.core.text import counted
from synthworld.scoring.wrong_cases import batches

ALL, OUTCOME = "all", "outcome"
PARTS = 3


class Part(NamedTuple):
    """Those cases of a mistake that have one rule, kind or other label."""

    code: str
    batches: list[Unlisted]


class Mistake(NamedTuple):
    """Its `parts` are the largest groups of its cases by one `dimension`."""

    words: str
    batches: list[Unlisted]
    dimension: str
    parts: list[Part]

    @property
    def parts_overlap(self) -> bool:
        listed = [id(batch) for part in self.parts for batch in part.batches]
        return len(set(listed)) < len(listed)


def confusion_cell(true: str, given: str) -> tuple[str, str]:
    """For a wrong case's `within`, so that its cell of a confusion matrix leads to it."""
    return OUTCOME, f"{true} as {given}"


def size(some: Iterable[Unlisted]) -> int:
    return sum(len(batch.ids) for batch in some)


def extent(report: Report, task: Task) -> str:
    """How large the test was, such as "459 calls", or empty if the report does not tell."""
    pooled = {metric.name: metric for metric in report.metrics if metric.scope is None}
    if task.extent:
        noun, names = task.extent
        is_known = pooled.keys() >= set(names)
        return counted(sum(pooled[name].support for name in names), noun) if is_known else ""
    totals = Counter[str]()
    for each in report.slices:
        if each.outcome == WRONG and each.dimension != "rule":
            totals[each.dimension] += each.support
    if totals:
        return counted(max(totals.values()), "case")
    main = pooled.get(task.headline[0]) if task.headline else None
    return f"{main.support:,} {main.support_meaning}" if main and main.support_meaning else ""


def mistakes(report: Report, glossary: Glossary) -> list[Mistake]:
    """The largest first. Each wrong case that the report names is in exactly one."""
    found: dict[str, list[Unlisted]] = defaultdict(list)
    for batch in batches(report):
        found[glossary.mistake(batch)].append(batch)
    by_rule = {each.outcome for each in report.slices if each.dimension == "rule"}
    ordered = sorted(found.items(), key=lambda each: -size(each[1]))
    return [Mistake(words, own, *_parts(own, by_rule)) for words, own in ordered]


def _parts(some: list[Unlisted], by_rule: set[str]) -> tuple[str, list[Part]]:
    """By rule, if the report counts this mistake so; else by the first other label, if a few of
    its values hold most of the cases.

    A case that tests a combination of rules is in the part of each.
    """
    labelled: dict[str, dict[str, list[Unlisted]]] = {"rule": {}, "kind": {}}
    for batch in some:
        is_ruled = not by_rule or not by_rule.isdisjoint(_outcomes(batch))
        rules = batch.rule.split(AND) if batch.rule and is_ruled else []
        others = (pair for pair in batch.within if pair[0] not in ("rule", OUTCOME))
        for dimension, code in *(("rule", rule) for rule in rules), ("kind", batch.kind), *others:
            if code:
                labelled.setdefault(dimension, {}).setdefault(code, []).append(batch)
    if len(labelled["kind"]) == 1:
        del labelled["kind"]
    dimension, parts = next((each for each in labelled.items() if each[1]), ("", {}))
    ordered = sorted(parts.items(), key=lambda part: (-size(part[1]), part[0]))
    leading = [Part(*each) for each in ordered[:PARTS]]
    is_telling = 2 * sum(size(own) for _, own in leading) >= size(some)
    return dimension, leading if is_telling or dimension == "rule" else []


def _outcomes(batch: Unlisted) -> set[str | None]:
    own = (value for dimension, value in batch.within if dimension == OUTCOME)
    return {WRONG, batch.kind, *batch.spoils, *own}


def _values(batch: Unlisted, dimension: str, named: set[str]) -> set[str | None]:
    """Where any case names a dimension, those that do not are in none of its slices."""
    own: set[str | None] = {value for name, value in batch.within if name == dimension}
    if dimension == "rule":
        return {batch.rule, *own}
    return own if dimension in named else {ALL, batch.kind, batch.scope}


def counted_by(slices: Sequence[Slice], some: Sequence[Unlisted]) -> dict[Slice, list[Unlisted]]:
    """The wrong cases behind each slice that has any."""
    maps: dict[str, dict[str | None, list[Slice]]] = defaultdict(lambda: defaultdict(list))
    for each in dict.fromkeys(each for each in slices if each.count):
        maps[each.dimension][each.value].append(each)
    named = {dimension for batch in some for dimension, _ in batch.within}
    found: dict[Slice, list[Unlisted]] = defaultdict(list)
    for batch in some:
        outcomes = _outcomes(batch)
        for dimension, by_value in maps.items():
            for value in _values(batch, dimension, named):
                for each in by_value.get(value, ()):
                    if each.outcome in outcomes:
                        found[each].append(batch)
    return dict(found)
