"""Reading and scoring a decision for each pair."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any, Literal

from synthworld.ambiguity import peer
from synthworld.ambiguity.records import PAIRS, VERDICTS, Disposition, Verdict
from synthworld.core.package import Package, Tree
from synthworld.core.report import Metric, Report
from synthworld.scoring import measures
from synthworld.scoring.predictions import Form, PredictionRow, Word
from synthworld.scoring.reports import report
from synthworld.scoring.submissions import Reader, Submission
from synthworld.scoring.wrong_cases import WrongCase, WrongCases
from synthworld.worlds.population import memberships

_EVIDENCE = {
    "merge": "two facts besides the name agree, and the birth dates do not differ",
    "separate": "the given names differ, or both the emails and the phones do",
    "insufficient": "too little agrees to merge them, and too little differs to part them",
}


class Prediction(PredictionRow):
    """One pair."""

    form = Form(noun="pair", list_key="pairs", version="1.0.0", schema="disposition-prediction")

    schema_version: Literal["1.0.0"] = "1.0.0"
    left_record_id: str
    right_record_id: str
    disposition: Word[Disposition]


def _gather(public: Tree, submission: Submission[Prediction]) -> dict[tuple[str, ...], Any]:
    roster = memberships.roster(public)
    keys = (tuple(map(roster.shared, pair.key)) for pair in PAIRS.rows(public))
    wanted: dict[tuple[str, ...], Any] = dict.fromkeys(keys)
    submission.lines = dict.fromkeys(wanted)
    for row in submission.rows():
        left = submission.known(row.left_record_id, roster.position, "record")
        right = submission.known(row.right_record_id, roster.position, "record")
        if left and right:
            key = (left, right) if (left, right) in wanted else (right, left)
            if key not in wanted:
                submission.reject("unknown_pair", f"{left} and {right} are not to be decided")
            elif submission.is_new(key):
                wanted[key] = row.disposition
    submission.require_all(wanted)
    return wanted


READER = Reader(Prediction, _gather)


def _metrics(outcomes: peer.Outcomes) -> list[Metric]:
    seen, true, given = Counter[tuple[str, str]](), Counter[str](), Counter[str]()
    for (_, expected, said), times in outcomes.items():
        seen[expected, said] += times
        true[expected] += times
        given[said] += times
    count = outcomes.total()
    decided = count - given["insufficient"]
    correct = seen["merge", "merge"] + seen["separate", "separate"]
    unwarranted = seen["insufficient", "merge"] + seen["insufficient", "separate"]
    error_rate = partial(Metric.proportion, lower_is_better=True)
    return [
        Metric.proportion("coverage", decided, count),
        Metric.proportion("decided_precision", correct, decided),
        Metric.proportion("decided_recall", correct, count - true["insufficient"]),
        Metric.proportion("accuracy", correct + seen["insufficient", "insufficient"], count),
        error_rate("false_merge_rate", seen["separate", "merge"], true["separate"]),
        error_rate("false_split_rate", seen["merge", "separate"], true["merge"]),
        error_rate("unwarranted_decision_rate", unwarranted, true["insufficient"]),
    ]


def _spoiled(true: Disposition, said: Disposition) -> tuple[str, ...]:
    if said == "insufficient":
        return "accuracy", "coverage", "decided_recall"
    if true == "insufficient":
        return "accuracy", "decided_precision", "unwarranted_decision_rate"
    rate = "false_merge_rate" if said == "merge" else "false_split_rate"
    return "accuracy", "decided_precision", "decided_recall", rate


def _failure(true: Verdict, said: Disposition) -> WrongCase:
    people = "one person" if true.same_entity else "two people"
    return WrongCase(
        id=" ".join(true.key),
        kind=true.scenario,
        field="disposition",
        expected=true.disposition,
        observed=said,
        why=f"{_EVIDENCE[true.disposition]}; in truth they are {people}",
        spoils=_spoiled(true.disposition, said),
    )


def score(package: Package, path: Path) -> Report:
    said = READER.accepted(package.public, path)
    outcomes, cases, wrong = peer.Outcomes(), Counter[tuple[str, bool]](), WrongCases()
    for true in VERDICTS.rows(package):
        given = said[true.key]
        outcomes[true.scenario, true.disposition, given] += 1
        if true.scenario:
            cases[true.scenario, given != true.disposition] += 1
        if given != true.disposition:
            wrong.add(_failure(true, given))
    metrics = _metrics(outcomes)
    return report(
        package,
        metrics,
        wrong,
        slices=measures.slices("scenario", "wrong", cases),
        **peer.disposition_keys(package, outcomes, metrics),
    )
