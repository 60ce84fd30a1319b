"""The task's codes, pages and answers in plain words."""

from synthworld.broker_removal.records import LISTINGS, MESSAGES, VISITS, Page, Visit
from synthworld.broker_removal.truth.rules import RULES
from synthworld.core.errors import SynthWorldError
from synthworld.core.glossary import Glossary
from synthworld.core.package import Package

GLOSSARY = Glossary(
    meanings={
        **RULES,
        "false_match_rate": "How often another person's listing was taken for a subscriber's.",
        "missed_listing_rate": "How often a subscriber's listing was not given to that subscriber.",
        "false_removed_rate": "How often a listing that the site still shows was called removed.",
        "missed_removal_rate": "How often a removed listing was not called removed.",
        "missed_return_rate": "How often a listing that is back was not called back.",
        "false_return_rate": "How often a listing that never went was called back.",
        "owner_accuracy": "How often the system said rightly whose a listing is.",
        "state_accuracy": "How often the system gave a subscriber's listing its true state.",
        "days_to_notice_return": "The mean days from the first visit that shows a return until the "
        "system calls it back. One that is never noticed counts for as long as it shows.",
    },
    mistakes={
        "false_match": "Took another person's listing for a subscriber's",
        "missed_listing": "Did not recognise a subscriber's listing",
        "wrong_subscriber": "Gave a listing to the wrong subscriber",
        "false_removed": "Called a listing removed that the site still shows",
        "missed_removal": "Did not notice a removal",
        "missed_return": "Called a listing live that had come back",
        "false_return": "Called a listing back that had never gone",
    },
    labels={"subscriber_id": "owner"},
)


def page_text(page: Page) -> str:
    if profile := page.profile:
        parts = profile.name, str(profile.age), profile.address, profile.phone
        return "; ".join(filter(None, parts))
    return f"{page.status} {page.text}" if page.status else "no answer"


def _visit_text(visit: Visit) -> str:
    """Views that say the same are told together."""
    views: dict[str, list[str]] = {}
    for page in visit.pages:
        views.setdefault(page_text(page), []).append(page.view)
    return " | ".join(f"{', '.join(names)}: {text}" for text, names in views.items())


def explain(package: Package, id: str) -> list[str]:
    """A listing's history up to a visit, or all of it for the listing's own id."""
    start, _, last = id.strip().lower().partition("@")
    found = [each for each in LISTINGS.rows(package) if each.id.startswith(start)]
    if len(found) != 1 or (last and f"{found[0].id}@{last}" not in dict(found[0].visits())):
        raise SynthWorldError(f"has no one visit {id!r}", package.public.path, "give a row's id")
    [listing] = found
    states = dict(listing.visits())
    visits = [each for each in VISITS.rows(package) if each.id in states]
    visits = [each for each in visits if not last or each.checkpoint <= int(last)]
    events = [(each.day, f"{states[each.id]}; {_visit_text(each)}") for each in visits]
    for message in MESSAGES.rows(package):
        is_about_it = (message.subscriber_id, message.site) == (listing.pair, visits[0].site)
        if is_about_it and message.day < visits[-1].day:
            events.append((message.day, f"{message.kind}: {message.text}"))
    return [
        f"{visits[0].url} belongs to {listing.owner}: {listing.owner_reason}.",
        f"Rule {listing.owner_rule}: {RULES[listing.owner_rule]}",
        f"It is {states[visits[-1].id]} on {visits[-1].day}: {listing.state_reason}.",
        f"Rule {listing.state_rule}: {RULES[listing.state_rule]}",
        *(f"{day}  {text}" for day, text in sorted(events)),
    ]
