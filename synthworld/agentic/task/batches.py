"""Scoring a large trace a batch of lines at a time, in several processes.

That takes flawless JSON lines in the order of the actions. Any other trace is left to
`trace.observations`, which reads every form and words every error.
"""

from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from synthworld.agentic.answers import Answers
from synthworld.agentic.files import jsonl_layout as layout
from synthworld.agentic.files.loading import is_in_lines
from synthworld.agentic.files.scenario_lines import ScenarioLines
from synthworld.agentic.task.metrics import Scores
from synthworld.agentic.task.trace import ObservedActionTrace
from synthworld.core.gc_pause import uncollected
from synthworld.core.lines import Lines
from synthworld.core.package import Package
from synthworld.core.parallel import ordered_map
from synthworld.core.progress import track
from synthworld.scoring.submissions import Submission

BATCH_ACTIONS = 2000
"""At most `MAX_DETAILED`, so that a batch keeps the details of all its wrong cases."""
MAX_BATCH_BYTES = 1 << 26
"""Of a trace. A file that has more in so few lines is no list of rows."""


class _Batch(NamedTuple):
    trace: Lines
    action_ids: Lines
    bindings: Lines
    truth: Lines
    cases: Lines


def scores_in_batches(package: Package, trace: Path, owed: Collection[str]) -> Scores | None:
    """None if the trace or the package must be read whole."""
    try:
        scenario, batches = _cut(package, trace)
    except (ValueError, RecursionError):
        return None
    submission = Submission(ObservedActionTrace, package.public, trace)
    scorer = _Scorer(submission, scenario, owed, package.of_peer)
    scores = Scores(owed, package.of_peer)
    with closing(ordered_map(scorer, batches, package.public.workers)) as results:
        for more in track(results, "Scoring", len(batches)):
            if more is None:
                return None
            scores.extend(more)
    return scores


def _cut(package: Package, trace: Path) -> tuple[ScenarioLines, list[_Batch]]:
    public, evaluator = package.public, package.evaluator
    if not is_in_lines(public, evaluator) or not trace.is_file():
        raise ValueError("these are not files of lines")
    scenario = ScenarioLines.of(public.file(layout.scenario_file(public)))
    answers = [Lines.of(evaluator.file(table.file)) for table in layout.ANSWERS]
    counts = [BATCH_ACTIONS] * ((scenario.ids.count() - 1) // BATCH_ACTIONS)
    pieces = [lines.cut_after(counts) for lines in (Lines.of(trace), scenario.ids, *answers)]
    return scenario, list(map(_Batch, *pieces))


@dataclass(frozen=True)
class _Scorer:
    submission: Submission[ObservedActionTrace]
    scenario: ScenarioLines
    owed: Collection[str]
    of_peer: bool

    @uncollected()
    def __call__(self, batch: _Batch) -> Scores | None:
        try:
            return self._scores(batch)
        except (ValueError, RecursionError):
            return None

    def _scores(self, batch: _Batch) -> Scores:
        if batch.trace.stop - batch.trace.start > MAX_BATCH_BYTES:
            raise ValueError("the lines are too long")
        rows = self.submission.rows_in(BytesIO(batch.trace.read()))
        answers = Answers(
            batch.bindings.records(layout.BINDINGS.record),
            batch.truth.records(layout.TRUTH.record),
            batch.cases.records(layout.CASES.record),
        )
        scores = Scores(self.owed, self.of_peer)
        for id, answer, row in zip(
            self.scenario.ids_in(batch.action_ids), answers, rows, strict=True
        ):
            if row.event_id != id:
                raise ValueError("the rows are in another order")
            scores.add(*answer, row)
        return scores
