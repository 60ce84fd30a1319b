"""Deriving a package's answers again, and what identifies its answers and its people."""

from collections.abc import Iterator

from synthworld.broker_removal.records import (
    CHECKPOINTS,
    LISTINGS,
    MESSAGES_AT,
    SITES,
    SUBSCRIBERS,
    VISITS_AT,
    day_of,
    visit_id,
)
from synthworld.broker_removal.truth.rules import RULES
from synthworld.broker_removal.truth.tracker import Tracker
from synthworld.core.package import Package, Tree
from synthworld.core.progress import track
from synthworld.worlds.population import fingerprints as people
from synthworld.worlds.population.packages import require
from synthworld.worlds.population.safety import are_safe, is_safe_email, is_safe_phone, is_safe_url


def check(package: Package) -> list[str]:
    """The generator states its answers, and the tracker must find the same in the pages."""
    for each in SUBSCRIBERS.rows(package):
        is_safe = is_safe_email(each.email) and is_safe_phone(each.phone) and all(are_safe(each))
        require(is_safe, "has an identifier outside the reserved ranges", package)
    tracker = Tracker(SUBSCRIBERS.rows(package), SITES.rows(package))
    for checkpoint in track(CHECKPOINTS, "Replaying checkpoints"):
        day, cause = day_of(checkpoint), f"checkpoint {checkpoint} holds evidence of a later day"
        require(
            all(each.day < day for each in MESSAGES_AT[checkpoint].rows(package)), cause, package
        )
        expected = {
            visit_id(each.id, checkpoint): (each.owner, state)
            for each in LISTINGS.rows(package)
            for at, state in enumerate(each.states, each.first_checkpoint)
            if at == checkpoint
        }
        for visit in VISITS_AT[checkpoint].rows(package):
            require(visit.day == day, cause, package)
            is_known = visit.site in tracker.sites and is_safe_url(visit.url)
            require(is_known, f"visit {visit.id} is to an unknown site", package)
            follows = expected.pop(visit.id, None) == tuple(tracker.assess(visit).values())
            require(follows, f"the answer to visit {visit.id} does not follow from it", package)
        require(not expected, f"has answers without a visit at checkpoint {checkpoint}", package)
    for listing in LISTINGS.rows(package):
        is_whole = listing.first_checkpoint in CHECKPOINTS and (
            listing.first_checkpoint + len(listing.states) == CHECKPOINTS.stop
        )
        is_filed = listing.owner_rule in RULES and listing.state_rule in RULES
        require(is_whole and is_filed, f"listing {listing.id} has unknown days or rules", package)
    return ["safe ranges", "days", "owners and states"]


def secrets(package: Package) -> set[str]:
    reasons = {
        text for each in LISTINGS.rows(package) for text in (each.owner_reason, each.state_reason)
    }
    return {'"states"', '"twin"', *RULES, *reasons}


def fingerprints(public: Tree) -> Iterator[str]:
    for each in SUBSCRIBERS.rows(public):
        identifiers = each.email, each.phone, each.date_of_birth.isoformat()
        yield from people.fingerprints(identifiers, (home.text for home in each.addresses))
