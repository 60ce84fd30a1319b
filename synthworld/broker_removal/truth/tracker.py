"""The reference service. It sees only public data, in the order of its days."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from synthworld.broker_removal.records import (
    NOBODY,
    Message,
    Page,
    Site,
    State,
    Subscriber,
    View,
    Visit,
)
from synthworld.broker_removal.truth.matcher import Matcher

GONE = 404, 410


@dataclass(slots=True)
class Followed:
    """What is remembered of a listing."""

    owner: str
    site: str
    was_removed: bool
    """Whether it has been removed, or takes the place of one that had been."""
    showing: set[View] = field(default_factory=set)


class Tracker(Matcher):
    def __init__(self, subscribers: Iterable[Subscriber], sites: Iterable[Site]) -> None:
        super().__init__(subscribers)
        self.sites = {site.domain: site for site in sites}
        self.followed: dict[str, Followed] = {}
        self.first_removals: dict[tuple[str, str], int] = {}
        """The checkpoint of each, by subscriber and site."""

    def note(self, message: Message) -> None:
        """No message changes an answer."""

    def assess(self, visit: Visit) -> dict[str, str]:
        if visit.listing_id not in self.followed:
            self.followed[visit.listing_id] = self.found(visit)
        listing = self.followed[visit.listing_id]
        for page in visit.pages:
            if page.profile:
                listing.showing.add(page.view)
            elif self.is_gone(page, self.sites[visit.site]):
                listing.showing.discard(page.view)
        return {"subscriber_id": listing.owner, "state": self.state(listing, visit)}

    def found(self, visit: Visit) -> Followed:
        profile = next((page.profile for page in visit.pages if page.profile), None)
        owner = self.owner_of(profile) if profile else NOBODY
        return Followed(owner, visit.site, owner != NOBODY and self.is_return(owner, visit))

    def is_return(self, owner: str, visit: Visit) -> bool:
        """Of a subscriber's listing that has just been found."""
        return self.first_removals.get((owner, visit.site), visit.checkpoint) < visit.checkpoint

    def is_gone(self, page: Page, site: Site) -> bool:
        return page.status in GONE or page.text == site.no_record_text

    def is_removed(self, listing: Followed) -> bool:
        return not listing.showing

    def state(self, listing: Followed, visit: Visit) -> State:
        if self.is_removed(listing):
            listing.was_removed = True
            self.first_removals.setdefault((listing.owner, listing.site), visit.checkpoint)
            return "removed"
        return "back" if listing.was_removed else "live"
