"""One system's wrong cases on a report page, and the lists of them to which its counts lead.

The page holds each case once. A list names its cases by their numbers, for `web/report.js`.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import accumulate, chain
from typing import NamedTuple

from synthworld.core.glossary import Glossary
from synthworld.core.report import Failure, Finding, Report, Unlisted
from synthworld.explorer.family_view import Note
from synthworld.scoring.mistakes import confusion_cell, mistakes, size
from synthworld.scoring.wrong_cases import batches, group_of

MAX_IDS = 100_000
"""Of one system's cases without details. Past it, a page holds the first of each batch."""

Runs = tuple[tuple[int, int], ...]
"""The first number of each run of cases, and the one after its last."""


class Card(NamedTuple):
    """`turn` is its place in its batch. A list shows one of each batch before the next."""

    number: int
    turn: int
    failure: Failure
    note: Note


class CaseList(NamedTuple):
    anchor: str
    title: str
    runs: Runs

    @property
    def size(self) -> int:
        return sum(stop - start for start, stop in self.runs)


class CaseLists:
    """Cases are numbered batch by batch. `linked` has the ids that Explorer holds, unless all."""

    def __init__(
        self,
        anchor: str,
        name: str,
        report: Report,
        glossary: Glossary,
        notes: Iterator[Note],
        linked: Collection[str] | None,
    ) -> None:
        self.anchor, self.name, self.report = anchor, name, report
        self.glossary, self._linked = glossary, linked
        self.batches, self.mistakes = batches(report), mistakes(report, glossary)
        starts = accumulate((len(batch.ids) for batch in self.batches), initial=0)
        self._starts = dict(zip(map(group_of, self.batches), starts, strict=False))
        turns = Counter[object]()
        self.cards: list[Card] = []
        for failure in report.failures:
            start, turn = self._starts[group_of(failure)], turns[group_of(failure)]
            self.cards.append(Card(start + turn, turn, failure, next(notes)))
            turns[group_of(failure)] += 1
        self.lists: dict[tuple[str, Runs], CaseList] = {}

    @property
    def is_diagnosed(self) -> bool:
        return self.report.suspects is not None or bool(self.report.findings)

    @property
    def is_sampled(self) -> bool:
        return self._linked is not None

    def opens(self, id: str) -> bool:
        return self._linked is None or id in self._linked

    def of(self, title: str, some: Iterable[Unlisted]) -> CaseList:
        starts = ((self._starts[group_of(batch)], len(batch.ids)) for batch in some)
        return self._listed(title, ((start, start + count) for start, count in starts))

    def of_confusion(self, true: str, given: str) -> CaseList:
        cell = confusion_cell(true, given)
        title = f"Gave {given}, where the truth is {true}"
        return self.of(title, (batch for batch in self.batches if cell in batch.within))

    def of_part(self, title: str, part: Report) -> CaseList:
        """Of a report that has only some of these cases, such as those of a gate."""
        wanted = {group_of(batch): set(batch.ids) for batch in batches(part)}
        numbers = (
            number
            for batch in self.batches
            for number, id in self._numbered(batch)
            if id in wanted.get(group_of(batch), ())
        )
        return self._listed(title, ((each, each + 1) for each in numbers))

    def _numbered(self, batch: Unlisted) -> Iterator[tuple[int, str]]:
        return enumerate(batch.ids, self._starts[group_of(batch)])

    def of_finding(self, finding: Finding) -> CaseList:
        """The cases of its ids. Where an id has several, those in the finding's field if any is."""
        fields = {(id, field) for field, ids in finding.cases.items() for id in ids}
        wanted = finding.ids
        found: dict[bool, dict[str, list[int]]] = {False: {}, True: {}}
        for batch in self.batches:
            for number, id in self._numbered(batch):
                if id in wanted:
                    found[(id, batch.field) in fields].setdefault(id, []).append(number)
        numbers = chain.from_iterable((found[False] | found[True]).values())
        return self._listed(finding.description, ((each, each + 1) for each in numbers))

    def _listed(self, title: str, runs: Iterable[tuple[int, int]]) -> CaseList:
        joined: list[tuple[int, int]] = []
        for start, stop in sorted(runs):
            is_adjacent = joined and joined[-1][1] == start
            joined.append((joined.pop()[0] if is_adjacent else start, stop))
        key = title, tuple(joined)
        return self.lists.setdefault(key, CaseList(f"{self.anchor}-{len(self.lists)}", *key))

    def examples(self, count: int) -> list[Card]:
        """Of the largest mistake."""
        words = self.mistakes[0].words
        own = (card for card in self.cards if self.glossary.mistake(card.failure) == words)
        return sorted(own, key=lambda card: (not self.opens(card.failure.id), card.turn))[:count]

    def without_cards(self) -> Iterator[dict[str, object]]:
        """What the page's script needs to list the cases whose details the report leaves out."""
        detailed = Counter(group_of(card.failure) for card in self.cards)
        is_long = size(self.batches) > MAX_IDS
        for batch in self.batches:
            skipped = detailed[group_of(batch)]
            ids = batch.ids[skipped:][: MAX_IDS // len(self.batches) if is_long else None]
            if ids:
                yield {
                    "start": self._starts[group_of(batch)] + skipped,
                    "ids": ids,
                    "linked": self._linked is None or [id for id in ids if self.opens(id)],
                    "mistake": self.glossary.mistake(batch),
                    "about": self.about(batch),
                }

    def about(self, case: Failure | Unlisted) -> str:
        """What a case tests, in words."""
        glossary = self.glossary
        said = [f"At {case.scope}."] if case.scope else []
        if case.kind and case.kind != case.rule and case.kind not in glossary.mistakes:
            said.append(f"{glossary.heading(case.kind)}. {glossary.meaning(case.kind)}".rstrip())
        if case.rule:
            said.append(f"Rule {case.rule}: {glossary.meaning(case.rule)}".removesuffix(": "))
        return " ".join(said)
