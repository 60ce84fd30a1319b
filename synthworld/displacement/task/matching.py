"""The main task: for each report, a registration, no match, or that one cannot tell."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from synthworld.core.package import Package, Tree
from synthworld.core.progress import track
from synthworld.core.report import Report
from synthworld.displacement.records import (
    ANSWERS,
    CANNOT_TELL,
    NO_MATCH,
    REGISTRATIONS,
    REPORTS,
    Answer,
)
from synthworld.scoring.predictions import Form, PredictionRow
from synthworld.scoring.scorecard import UNANSWERED, Outcome, Scorecard, Share
from synthworld.scoring.spellings import plain_id
from synthworld.scoring.submissions import Reader, Submission
from synthworld.scoring.wrong_cases import WrongCase

_EVERY = "match", NO_MATCH, CANNOT_TELL
_FOUND = "reports that the records match"

SHARES = (
    Share(
        "match_accuracy", "reports", _EVERY, ["false_reunion", "guess", "miss", "doubt"], "accuracy"
    ),
    Share("false_reunion_rate", "reports", _EVERY, ["false_reunion"]),
    Share("missed_reunion_rate", _FOUND, ["match"], ["miss", "doubt"]),
    Share("outdated_rate", _FOUND, ["match"], ["outdated"]),
    Share(
        "no_match_accuracy", "reports of people who never registered", [NO_MATCH], (), "accuracy"
    ),
    Share("cannot_tell_accuracy", "reports that fit two people", [CANNOT_TELL], (), "accuracy"),
)


def _plain(written: str) -> str | None:
    """`No match` and `cannot-tell` are as good as `no_match` and `cannot_tell`."""
    code = "_".join(written.lower().replace("-", " ").split())
    return code if code in (NO_MATCH, CANNOT_TELL) else plain_id(written) or None


class Match(PredictionRow):
    form = Form(
        noun="report", id_field="report_id", aliases={"id": "report_id", "registration_id": "match"}
    )

    report_id: str
    match: Annotated[str, AfterValidator(_plain)] | None = Field(
        default=None,
        description="Their latest registration, `no_match` or `cannot_tell`. Null is no answer.",
    )


def _gather(public: Tree, submission: Submission[Match]) -> dict[str, str | None]:
    """Registrations are several times as many as reports, so their ids are only streamed past."""
    matches = {id: row.match for id, row in submission.answers(REPORTS.ids(public))}
    unknown = set(matches.values()) - {None, NO_MATCH, CANNOT_TELL}
    unknown.difference_update(REGISTRATIONS.ids(public))
    for id, match in matches.items():
        if match and match in unknown:
            submission.line = submission.lines[id]
            submission.known(match, (), "registration")
    return matches


READER = Reader(Match, _gather)

_WITHOUT_REGISTRATION: dict[str | None, str] = {
    None: UNANSWERED,
    NO_MATCH: "miss",
    CANNOT_TELL: "doubt",
}


def _mistake(answer: Answer, given: str | None) -> str:
    if given in answer.registration_ids:
        return "guess" if answer.outcome == CANNOT_TELL else "outdated"
    return _WITHOUT_REGISTRATION.get(given, "false_reunion")


def score(package: Package, predictions: Path) -> Report:
    matches, card = READER.accepted(package.public, predictions), Scorecard(SHARES)
    for answer in track(ANSWERS.rows(package), "Scoring reports"):
        given, outcome = matches[answer.report_id], Outcome(answer.rule, answer.outcome, None)
        if given == answer.expected:
            card.add(outcome)
        else:
            case = WrongCase(answer.report_id, None, "match", answer.expected, given, answer.reason)
            card.add_wrong(outcome._replace(mistake=_mistake(answer, given)), case)
    return card.report(package)
