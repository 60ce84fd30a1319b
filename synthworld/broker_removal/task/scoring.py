"""The metrics, and each wrong answer with its cause."""

from collections.abc import Container, Iterator, Mapping
from itertools import takewhile, zip_longest
from pathlib import Path

from synthworld.broker_removal.records import CHECKPOINTS, DAYS_APART, LISTINGS, NOBODY, Listing
from synthworld.broker_removal.task.prediction import READER, Said
from synthworld.core.package import Package
from synthworld.core.progress import track
from synthworld.core.report import Metric, Report
from synthworld.scoring.scorecard import UNANSWERED, Outcome, Scorecard, Share
from synthworld.scoring.wrong_cases import WrongCase

_THEIRS = "a subscriber's"
_SHOWN = "live", "back"
_DELAY = "days_to_notice_return"
_RUNS_HELD = 1000

Wrong = tuple[Outcome, WrongCase]

SHARES = (
    Share("false_match_rate", "visits to listings of other people", [NOBODY]),
    Share("missed_listing_rate", "visits to subscribers' listings", [_THEIRS]),
    Share("false_removed_rate", "visits to listings that still show", _SHOWN, ["false_removed"]),
    Share("missed_removal_rate", "visits to removed listings", ["removed"]),
    Share("missed_return_rate", "visits to listings that are back", ["back"]),
    Share("false_return_rate", "visits to live listings", ["live"], ["false_return"]),
    Share("owner_accuracy", "visits", [NOBODY, _THEIRS], form="accuracy"),
    Share(
        "state_accuracy", "visits to subscribers' listings", [*_SHOWN, "removed"], (), "accuracy"
    ),
)


def _owner_mistake(true: str, given: str | None) -> str:
    if given is None:
        return UNANSWERED
    if true == NOBODY:
        return "false_match"
    return "missed_listing" if given == NOBODY else "wrong_subscriber"


def _state_mistake(true: str, given: str | None) -> str:
    if given is None:
        return UNANSWERED
    if given == "removed":
        return "false_removed"
    return {"removed": "missed_removal", "back": "missed_return", "live": "false_return"}[true]


def _wrong_owners(card: Scorecard, listing: Listing, said: Mapping[str, Said]) -> Iterator[Wrong]:
    true = listing.owner
    right = Outcome(listing.owner_rule, NOBODY if true == NOBODY else _THEIRS, None)
    for id, _ in listing.visits():
        if (given := said[id].subscriber_id) == true:
            card.add(right)
        else:
            case = WrongCase(id, None, "subscriber_id", true, given, listing.owner_reason)
            yield right._replace(mistake=_owner_mistake(true, given)), case


def _wrong_states(
    card: Scorecard, listing: Listing, said: Mapping[str, Said], late: Container[str]
) -> Iterator[Wrong]:
    for id, true in listing.visits():
        if (given := said[id].state) == true:
            card.add(Outcome(listing.state_rule, true, None))
        else:
            spoils = (_DELAY,) if id in late else ()
            case = WrongCase(id, None, "state", true, given, listing.state_reason, spoils=spoils)
            yield Outcome(listing.state_rule, true, _state_mistake(true, given)), case


def _add_in_turns(card: Scorecard, runs: list[list[Wrong]]) -> None:
    """A mistake lasts for many visits. Taking listings in turns, a report opens with many kinds."""
    for turn in zip_longest(*runs):
        for outcome, case in filter(None, turn):
            card.add_wrong(outcome, case)
    runs.clear()


def score(package: Package, predictions: Path) -> Report:
    said, card = READER.accepted(package.public, predictions), Scorecard(SHARES)
    returns = days = unanswered = 0
    runs: list[list[Wrong]] = []
    for listing in track(LISTINGS.rows(package), "Scoring listings"):
        runs.append(list(_wrong_owners(card, listing, said)))
        if listing.owner != NOBODY:
            back = [id for id, state in listing.visits() if state == "back"]
            late = list(takewhile(lambda id: said[id].state != "back", back))
            runs.append(list(_wrong_states(card, listing, said, late)))
            if back:  # a listing returns at most once
                returns += 1
                days += DAYS_APART * len(late)
                unanswered += said[back[0]].state is None
        if len(runs) >= _RUNS_HELD:
            _add_in_turns(card, runs)
    _add_in_turns(card, runs)
    delay = Metric(
        name=_DELAY,
        value=days / returns if returns else None,
        support=returns,
        support_meaning="returns",
        lower_is_better=True,
        highest=DAYS_APART * len(CHECKPOINTS),
        unanswered=unanswered,
    )
    return card.report(package, [delay])
