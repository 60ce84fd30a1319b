"""The metrics, and each wrong answer with its cause."""

from collections.abc import Mapping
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


def _judge_owner(card: Scorecard, listing: Listing, said: Mapping[str, Said]) -> None:
    true = listing.owner
    right = Outcome(listing.owner_rule, NOBODY if true == NOBODY else _THEIRS, None)
    for id, _ in listing.visits():
        if (given := said[id].subscriber_id) == true:
            card.add(right)
        else:
            case = WrongCase(id, None, "subscriber_id", true, given, listing.owner_reason)
            card.add_wrong(right._replace(mistake=_owner_mistake(true, given)), case)


def _judge_states(card: Scorecard, listing: Listing, said: Mapping[str, Said]) -> int:
    """Gives the days for which a return went unnoticed. A listing returns at most once."""
    days, is_noticed = 0, False
    for id, true in listing.visits():
        given = said[id].state
        is_noticed = is_noticed or given == true == "back"
        if given == true:
            card.add(Outcome(listing.state_rule, true, None))
            continue
        case = WrongCase(id, None, "state", true, given, listing.state_reason)
        if true == "back" and not is_noticed:
            days += DAYS_APART
            case = case._replace(spoils=(_DELAY,))
        card.add_wrong(Outcome(listing.state_rule, true, _state_mistake(true, given)), case)
    return days


def score(package: Package, predictions: Path) -> Report:
    said, card = READER.accepted(package.public, predictions), Scorecard(SHARES)
    returns = days = unanswered = 0
    for listing in track(LISTINGS.rows(package), "Scoring listings"):
        _judge_owner(card, listing, said)
        if listing.owner != NOBODY:
            days += _judge_states(card, listing, said)
            if back := [id for id, state in listing.visits() if state == "back"]:
                returns += 1
                unanswered += said[back[0]].state is None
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
