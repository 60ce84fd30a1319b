"""Putting the faulty services to a package, to audit it or to diagnose a submission."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, islice
from operator import attrgetter
from pathlib import Path

from synthworld.broker_removal.faults.catalogue import FAULTS
from synthworld.broker_removal.records import (
    LISTINGS,
    MESSAGES,
    NOBODY,
    SITES,
    SUBSCRIBERS,
    VISITS,
    Listing,
    Message,
    Visit,
)
from synthworld.broker_removal.task.prediction import READER
from synthworld.broker_removal.truth.tracker import Tracker
from synthworld.core.package import Package
from synthworld.core.report import Audit, Finding
from synthworld.scoring import shortcuts
from synthworld.scoring.diagnosis.marked import Profile
from synthworld.scoring.diagnosis.traits import RULE, Trait
from synthworld.scoring.faults import Fault, FaultyAnswers

Key = tuple[str, str]
"""A visit's id, and a field of its answer."""
Pair = list[Listing]
"""The listings of one subscriber's twins."""

MAX_AUDITED = 1000
MAX_DIAGNOSED = 200
"""Of pairs with an error, and as many without."""

_SITE = Trait("the site is {}")
_CHECKPOINT = Trait("the checkpoint is {}", amount=str, bounds=("at least", "at most"))
_RANKS: dict[str, Callable[[Listing], int]] = {
    "whose a listing is": lambda listing: listing.owner != NOBODY,
    "which twin stays live longer": lambda listing: listing.states.count("live"),
}


def _pairs(package: Package) -> Iterator[Pair]:
    return (list(pair) for _, pair in groupby(LISTINGS.rows(package), attrgetter("pair")))


def _truth(listings: Iterable[Listing]) -> dict[Key, str]:
    truth = {}
    for listing in listings:
        for id, state in listing.visits():
            truth[id, "subscriber_id"] = listing.owner
            if listing.owner != NOBODY:
                truth[id, "state"] = state
    return truth


class _Excerpt:
    """Some pairs with their evidence, which is all that the answers about them depend on."""

    def __init__(self, package: Package, pairs: Sequence[Pair]) -> None:
        self._package = package
        self.listings = {listing.id: listing for pair in pairs for listing in pair}
        self.truth = _truth(self.listings.values())
        self.visits = {v.id: v for v in VISITS.rows(package) if v.listing_id in self.listings}
        subscribers = {pair[0].pair for pair in pairs}
        messages = (each for each in MESSAGES.rows(package) if each.subscriber_id in subscribers)
        evidence: list[Message | Visit] = [*messages, *self.visits.values()]
        self._evidence = sorted(evidence, key=attrgetter("day"))

    def faulty_answers(self) -> FaultyAnswers[type[Tracker]]:
        subscribers, sites = list(SUBSCRIBERS.rows(self._package)), list(SITES.rows(self._package))

        @cache
        def errors_of(name: str) -> dict[Key, str]:
            service, errors = FAULTS[name].system(subscribers, sites), {}
            for each in self._evidence:
                if isinstance(each, Message):
                    service.note(each)
                    continue
                for field, given in service.assess(each).items():
                    if self.truth.get((each.id, field), given) != given:
                        errors[each.id, field] = given
            return errors

        def answer(fault: Fault[type[Tracker]], cases: Collection[Key]) -> dict[Key, str]:
            return errors_of(fault.name)

        return answer

    def profile(self, key: Key) -> Profile:
        visit = self.visits[key[0]]
        listing = self.listings[visit.listing_id]
        rule = listing.state_rule if key[1] == "state" else listing.owner_rule
        traits = {RULE: rule, _SITE: visit.site, _CHECKPOINT: visit.checkpoint}
        return Profile(visit.id, rule, traits, key[1])


def _features(first: Visit, position: int) -> dict[str, Hashable]:
    """What a listing's first visit shows, without any subscriber to compare it with."""
    [profile] = {page.profile for page in first.pages if page.profile}
    return {
        "id": first.id[0],
        "position": position % 2,
        "site": first.site,
        "URL": first.url[-1],
        "first day": first.day,
        "length of the name": len(profile.name) // 3,
        "age": profile.age // 10,
        "length of the address": len(profile.address) // 3,
        "presence of a phone": profile.phone is None,
    }


def _guesses(excerpt: _Excerpt, pairs: Sequence[Pair]) -> dict[str, shortcuts.Guesses]:
    """Tries to tell twins apart by the last listing of each, which is where they differ."""
    firsts: dict[str, dict[str, Hashable]] = {}
    for position, visit in enumerate(excerpt.visits.values()):
        if visit.listing_id not in firsts:
            firsts[visit.listing_id] = _features(visit, position)
    guesses: dict[str, shortcuts.Guesses] = {}
    for answer, rank in _RANKS.items():
        lasts = (sorted({each.twin: each for each in pair}.values(), key=rank) for pair in pairs)
        differing = [each for low, high in lasts if rank(low) != rank(high) for each in (low, high)]
        features: dict[str, list[Hashable]] = defaultdict(list)
        for listing in differing:
            for name, value in firsts[listing.id].items():
                features[f"{answer} from the {name}"].append(value)
        is_high = [False, True] * (len(differing) // 2)
        guesses |= shortcuts.learnt(features, is_high, [each.pair for each in differing])
    return guesses


def audit(package: Package) -> Audit:
    pairs = list(islice(_pairs(package), MAX_AUDITED))
    excerpt = _Excerpt(package, pairs)
    note = f"It covers {len(excerpt.visits):,} visits, around the first {len(pairs):,} subscribers."
    guesses = _guesses(excerpt, pairs)
    return FAULTS.audit("broker-removal", excerpt.truth, excerpt.faulty_answers(), guesses, note)


def diagnose(package: Package, predictions: Path) -> list[Finding] | None:
    said = READER.accepted(package.public, predictions)

    def given(key: Key) -> str | None:
        answer: str | None = getattr(said[key[0]], key[1])
        return answer

    kept: dict[bool, list[Pair]] = {True: [], False: []}
    for pair in _pairs(package):
        has_error = any(given(key) not in (true, None) for key, true in _truth(pair).items())
        kept[has_error].append(pair)
        del kept[has_error][MAX_DIAGNOSED:]
        if len(kept[True]) == MAX_DIAGNOSED:
            break
    if not kept[True]:
        return None
    excerpt = _Excerpt(package, kept[True] + kept[False])
    cases = ((key, given(key), true) for key, true in excerpt.truth.items())
    return FAULTS.diagnose(cases, excerpt.faulty_answers(), excerpt.profile)
