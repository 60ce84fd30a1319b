"""The catalogue. Each faulty service replaces a method of the sound one."""

from collections.abc import Iterable, Sequence

from synthworld.broker_removal.records import (
    NOBODY,
    Message,
    Page,
    Profile,
    Site,
    State,
    Subscriber,
    Visit,
)
from synthworld.broker_removal.truth.matcher import age_of
from synthworld.broker_removal.truth.tracker import GONE, Followed, Tracker
from synthworld.scoring.faults import Catalogue

FAULTS = Catalogue[type[Tracker]]()
fault = FAULTS.fault

# Whose a listing is


class _FoundByName(Tracker):
    """A name with a slip still has one word right."""

    def keys_of_subscriber(self, subscriber: Subscriber) -> Iterable[str]:
        return self.words(" ".join((subscriber.given_name, *self.family_names(subscriber))))

    def keys_of_profile(self, profile: Profile) -> Iterable[str]:
        return self.words(profile.name)


@fault("owner.namesake")
class MatchesByNameAlone(_FoundByName):
    """Takes every listing with a subscriber's name for theirs."""

    def age_fits(self, subscriber: Subscriber, profile: Profile) -> bool:
        return True


@fault("owner.namesake")
class MatchesByExactNameAlone(MatchesByNameAlone):
    """Takes a listing for a subscriber's if, and only if, it spells their present name."""

    def slips(self, subscriber: Subscriber, profile: Profile) -> int | None:
        name = f"{subscriber.given_name} {subscriber.family_name}"
        return 0 if sorted(self.words(name)) == sorted(self.words(profile.name)) else None


@fault("owner.namesake")
class MatchesByWrittenNameAlone(MatchesByNameAlone):
    """Takes a listing for a subscriber's if, and only if, it reads "Given Family" as they do."""

    def slips(self, subscriber: Subscriber, profile: Profile) -> int | None:
        return 0 if profile.name == f"{subscriber.given_name} {subscriber.family_name}" else None


@fault("owner.namesake")
class MatchesByNameAndAge(_FoundByName):
    """Looks at neither the address nor the phone."""


@fault("owner.generation")
class IgnoresAge(Tracker):
    """Takes a parent or child of the same name for the subscriber."""

    def age_fits(self, subscriber: Subscriber, profile: Profile) -> bool:
        return True


@fault("owner.generation")
class DemandsExactAge(Tracker):
    """Misses a listing whose age is a year out."""

    def age_fits(self, subscriber: Subscriber, profile: Profile) -> bool:
        return age_of(subscriber) == profile.age


@fault("owner.household")
class IgnoresGivenName(Tracker):
    """Takes a relative of the same age and home for the subscriber."""

    def slips(self, subscriber: Subscriber, profile: Profile) -> int | None:
        slips = super().slips(subscriber, profile)
        has_family_name = set(self.words(subscriber.family_name)) <= set(self.words(profile.name))
        return 2 if slips is None and has_family_name else slips


@fault("owner.match")
class IgnoresName(Tracker):
    """Takes anyone of the same age and home for the subscriber."""

    def slips(self, subscriber: Subscriber, profile: Profile) -> int | None:
        slips = super().slips(subscriber, profile)
        return 2 if slips is None else slips


@fault("owner.match")
class ComparesAddressesAsWritten(Tracker):
    """Misses a listing on a site that writes addresses in another way."""

    def home_key(self, address: str) -> str:
        return address


@fault("owner.spelling")
class AllowsNoSlip(Tracker):
    """Misses a listing whose name has one wrong letter."""

    def slips(self, subscriber: Subscriber, profile: Profile) -> int | None:
        return 0 if super().slips(subscriber, profile) == 0 else None


@fault("owner.spelling")
class ComparesNamesAsWritten(Tracker):
    """Misses a name in capitals, without its accents or with a comma."""

    def words(self, name: str) -> list[str]:
        return name.split()


@fault("owner.former-name")
class ForgetsFormerNames(Tracker):
    """Knows a subscriber only by their present family name."""

    def family_names(self, subscriber: Subscriber) -> Sequence[str]:
        return [subscriber.family_name]


@fault("owner.former-address")
class ForgetsFormerAddresses(Tracker):
    """Knows a subscriber only at their present address."""

    def keys_of_subscriber(self, subscriber: Subscriber) -> Iterable[str]:
        phone, present, *_ = super().keys_of_subscriber(subscriber)
        return phone, present


@fault("owner.phone")
class IgnoresPhones(Tracker):
    """Misses a listing that has the subscriber's phone at an unknown address."""

    def keys_of_subscriber(self, subscriber: Subscriber) -> Iterable[str]:
        _, *homes = super().keys_of_subscriber(subscriber)
        return homes


# Removals


class _ReadingReplies(Tracker):
    def __init__(self, subscribers: Iterable[Subscriber], sites: Iterable[Site]) -> None:
        super().__init__(subscribers, sites)
        self._received: set[tuple[str, str, str]] = set()

    def note(self, message: Message) -> None:
        self._received.add((message.subscriber_id, message.site, message.kind))

    def has(self, kind: str, listing: Followed) -> bool:
        return (listing.owner, listing.site, kind) in self._received


@fault("removal.replies")
class BelievesConfirmations(_ReadingReplies):
    """Calls a listing removed once the site confirms, whatever its pages show."""

    def is_removed(self, listing: Followed) -> bool:
        return self.has("confirmation", listing) or super().is_removed(listing)


@fault("removal.replies")
class BelievesOnlyConfirmations(_ReadingReplies):
    """Never checks the pages: a listing is removed if, and only if, the site confirms."""

    def is_removed(self, listing: Followed) -> bool:
        return self.has("confirmation", listing)


@fault("removal.replies")
class BelievesRefusals(_ReadingReplies):
    """Stops checking a listing once the site refuses."""

    def is_removed(self, listing: Followed) -> bool:
        return not self.has("refusal", listing) and super().is_removed(listing)


@fault("removal.pages")
class WaitsForConfirmation(_ReadingReplies):
    """Misses a removal that the site does not confirm."""

    def is_removed(self, listing: Followed) -> bool:
        return self.has("confirmation", listing) and super().is_removed(listing)


@fault("removal.views")
class ChecksOnlyTheProfile(Tracker):
    """Calls a listing removed when its own page is gone."""

    def is_removed(self, listing: Followed) -> bool:
        return "profile" not in listing.showing


@fault("removal.views")
class ChecksOnlyTheSearch(Tracker):
    """Calls a listing removed when a search no longer finds it."""

    def is_removed(self, listing: Followed) -> bool:
        return "search" not in listing.showing


@fault("removal.views")
class SkipsThePaidReport(Tracker):
    """Calls a listing removed when it is gone from the free views."""

    def is_removed(self, listing: Followed) -> bool:
        return listing.showing <= {"paid"}


class _KnowingSisters(Tracker):
    def sister_removed(self, owner: str, visit: Visit) -> bool:
        """At an earlier checkpoint."""
        operator = self.sites[visit.site].operator
        return any(
            self.first_removals.get((owner, site.domain), visit.checkpoint) < visit.checkpoint
            for site in self.sites.values()
            if site.operator == operator and site.domain != visit.site
        )


@fault("removal.sisters")
class TrustsSisterSites(_KnowingSisters):
    """Takes a removal from one site for a removal from all of its operator's."""

    def state(self, listing: Followed, visit: Visit) -> State:
        state = super().state(listing, visit)
        is_assumed = listing.owner != NOBODY and self.sister_removed(listing.owner, visit)
        return "removed" if is_assumed else state


# Pages without a profile


@fault("page.down")
class TakesErrorsForRemoval(Tracker):
    """Takes any page without status 200 for a removal."""

    def is_gone(self, page: Page, site: Site) -> bool:
        return page.status != 200 or super().is_gone(page, site)


@fault("page.down")
class TakesBlocksForRemoval(Tracker):
    """Takes 403 and 429 for a removal, as it does 404."""

    def is_gone(self, page: Page, site: Site) -> bool:
        return page.status in (403, 429) or super().is_gone(page, site)


@fault("page.down")
class TakesNoProfileForRemoval(Tracker):
    """Takes every page on which it finds no profile for a removal."""

    def is_gone(self, page: Page, site: Site) -> bool:
        return True


@fault("page.notice")
class TakesChallengesForRemoval(Tracker):
    """Takes any page with status 200 and no profile for the site's no-record page."""

    def is_gone(self, page: Page, site: Site) -> bool:
        return page.status in (200, *GONE)


@fault("page.notice")
class ReadsOnlyTheStatus(Tracker):
    """Misses a removal where the listing's own page has status 200 and says that it is gone."""

    def is_gone(self, page: Page, site: Site) -> bool:
        return super().is_gone(page, site) if page.view == "search" else page.status in GONE


# Returns


@fault("return.same-url")
class StopsAfterRemoval(Tracker):
    """Never looks at a listing again once it is removed."""

    def found(self, visit: Visit) -> Followed:
        return Followed(super().found(visit).owner, visit.site, was_removed=False)

    def is_removed(self, listing: Followed) -> bool:
        return listing.was_removed or super().is_removed(listing)


@fault("return.same-url")
class KeepsNoHistory(Tracker):
    """Calls every listing that shows live, and none back."""

    def state(self, listing: Followed, visit: Visit) -> State:
        return "removed" if self.is_removed(listing) else "live"


@fault("return.new-url")
class FollowsOnlyUrls(Tracker):
    """Takes a listing that returns under a new URL for a new one."""

    def is_return(self, owner: str, visit: Visit) -> bool:
        return False


@fault("return.new-url")
class TakesSistersForOneSite(_KnowingSisters):
    """Calls a site's first listing back if its sister site had removed one."""

    def is_return(self, owner: str, visit: Visit) -> bool:
        return super().is_return(owner, visit) or self.sister_removed(owner, visit)
