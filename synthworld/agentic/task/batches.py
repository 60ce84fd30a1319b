"""Scoring a large trace a batch of lines at a time, in several processes.

That takes flawless JSON lines in the order of the actions. Any other trace is left to
`trace.observations`, which reads every form and words every error.
"""

from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import dataclass
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import NamedTuple

from synthworld.agentic.answers import Answers, Binding, Case, Truth
from synthworld.agentic.files import jsonl_layout as layout
from synthworld.agentic.files.cutting import NotInParts, or_whole
from synthworld.agentic.files.loading import is_in_lines
from synthworld.agentic.files.scenario_lines import ScenarioLines
from synthworld.agentic.task.metrics import Scores
from synthworld.agentic.task.trace import ObservedActionTrace
from synthworld.core.gc_pause import uncollected
from synthworld.core.lines import Cutter, Lines
from synthworld.core.package import Package
from synthworld.core.parallel import ordered_map
from synthworld.core.progress import track
from synthworld.scoring.submissions import Submission

BATCH_ACTIONS = 2000
"""At most `MAX_DETAILED`, so that a batch keeps the details of all its wrong cases."""
MAX_BATCH_BYTES = 1 << 26
"""Of a trace. A file that has more in so few lines is no list of rows."""


def scores_in_batches(package: Package, trace: Path, owed: Collection[str]) -> Scores | None:
    """None if the trace or the package must be read whole."""
    scores = Scores(owed, package.of_peer)
    try:
        batches = _Batches(package, trace)
        submission = Submission(ObservedActionTrace, package.public, trace)
        scorer = _Scorer(submission, batches.scenario, owed, package.of_peer)
        with closing(ordered_map(scorer, batches, package.public.workers)) as results:
            for more in track(results, "Scoring", len(batches)):
                scores.extend(more)
    except NotInParts:
        return None
    return scores


class _Batch(NamedTuple):
    trace: Lines
    action_ids: Lines
    bindings: Lines
    truth: Lines
    cases: Lines


class _Batches:
    @or_whole()
    def __init__(self, package: Package, trace: Path) -> None:
        public, evaluator = package.public, package.evaluator
        if not is_in_lines(public, evaluator) or not trace.is_file():
            raise NotInParts
        self.scenario = ScenarioLines.of(public.file(layout.scenario_file(public)))
        answers = [Lines.of(evaluator.file(table.file)) for table in layout.ANSWERS]
        self._whole = _Batch(Lines.of(trace), self.scenario.ids, *answers)
        self._count = ceil(self.scenario.ids.count() / BATCH_ACTIONS)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[_Batch]:
        files = list(map(Cutter, self._whole))
        for _ in range(self._count - 1):
            yield _Batch(*(file.take(BATCH_ACTIONS) for file in files))
        yield _Batch(*(file.rest for file in files))


@dataclass(frozen=True)
class _Scorer:
    submission: Submission[ObservedActionTrace]
    scenario: ScenarioLines
    owed: Collection[str]
    of_peer: bool

    @uncollected()
    @or_whole()
    def __call__(self, batch: _Batch) -> Scores:
        if batch.trace.stop - batch.trace.start > MAX_BATCH_BYTES:
            raise NotInParts
        ids = self.scenario.ids_in(batch.action_ids)
        rows = self.submission.rows_in(BytesIO(batch.trace.read()))
        answers = Answers(
            batch.bindings.records(Binding), batch.truth.records(Truth), batch.cases.records(Case)
        )
        scores = Scores(self.owed, self.of_peer)
        for id, answer, row in zip(ids, answers, rows, strict=True):
            if row.event_id != id:
                raise NotInParts
            scores.add(*answer, row)
        return scores
