"""Broker removal in Explorer: each site's listings with their visits, and each subscriber."""

from collections.abc import Collection, Iterator

from synthworld.broker_removal.records import (
    LISTINGS,
    MESSAGES,
    SUBSCRIBERS,
    VISITS,
    Subscriber,
    Visit,
)
from synthworld.broker_removal.task.wording import page_text
from synthworld.broker_removal.truth.matcher import age_of
from synthworld.core.package import Package, Tree
from synthworld.core.report import Failure
from synthworld.explorer.family_view import Note
from synthworld.explorer.graph import Graph, Key, Kind
from synthworld.explorer.items import Item, ItemView, Names, Truth
from synthworld.worlds.population.formats import ADDRESS_FORMATS
from synthworld.worlds.population.names import full_name

_OPENING = "subscriber", "listing"
"""A page opens on the first of each, with its messages or visits."""


def _subscriber(person: Subscriber) -> Item:
    name = full_name(person.given_name, person.family_name)
    facts = {
        "summary": f"born {person.date_of_birth}",
        "name": ", formerly ".join((name, *person.former_family_names)),
        "age": age_of(person),
        "address": "; formerly ".join(map(ADDRESS_FORMATS["plain"], person.addresses)),
        "phone": person.phone,
    }
    return Item(("subscriber", person.id), name, facts)


def _listing(first: Visit) -> Item:
    profile = next(page.profile for page in first.pages if page.profile)
    facts = {name: getattr(profile, name) or "" for name in ("name", "age", "address", "phone")}
    label = f"{profile.name} on {first.site.partition('.')[0]}"
    return Item(("listing", first.listing_id), label, {"summary": first.url, **facts})


class BrokerRemovalView(ItemView):
    kinds = (
        Kind("subscriber", "Subscriber", "Subscribers", 0),
        Kind("message", "Message", "Messages", 1),
        Kind("listing", "Listing", "Listings", 2),
        Kind("visit", "Visit", "Visits", 3),
    )

    def caption(self, public: Tree) -> str:
        return "A subscriber has requests and replies, and a listing has a visit every fortnight."

    def items(self, public: Tree) -> Iterator[Item]:
        yield from map(_subscriber, SUBSCRIBERS.rows(public))
        for number, message in enumerate(MESSAGES.rows(public), 1):
            yield Item(
                ("message", f"message-{number}"),
                f"{message.kind.capitalize()}, {message.day}",
                {"summary": message.site, "content": message.text},
                parent=("subscriber", message.subscriber_id),
            )
        labels: dict[str, str] = {}
        for visit in VISITS.rows(public):
            if visit.listing_id not in labels:
                yield (listing := _listing(visit))
                labels[visit.listing_id] = listing.label
            showing = sum(page.profile is not None for page in visit.pages)
            facts = {"summary": f"shown in {showing} of {len(visit.pages)} views"}
            facts |= {f"{page.view}_view": page_text(page) for page in visit.pages}
            label = f"{visit.day}: {labels[visit.listing_id]}"
            yield Item(("visit", visit.id), label, facts, parent=("listing", visit.listing_id))

    def overview(self, graph: Graph) -> list[Key]:
        firsts = {kind: (kind, id) for kind, id in reversed(graph.nodes) if kind in _OPENING}
        first = list(firsts.values())
        return [*first, *(key for key, node in graph.nodes.items() if node.parent in first)]

    def truth(self, package: Package, ids: Collection[str]) -> Iterator[Truth]:
        names = {
            each.id: full_name(each.given_name, each.family_name)
            for each in SUBSCRIBERS.rows(package)
        }
        for listing in LISTINGS.rows(package):
            facts = {"because": listing.owner_reason, "rule": listing.owner_rule}
            yield Truth(listing.id, "Owner", names.get(listing.owner, listing.owner), facts)
            facts = {"because": listing.state_reason, "rule": listing.state_rule}
            yield from (Truth(id, "State", state, facts) for id, state in listing.visits())

    def note(self, failure: Failure, names: Names) -> Note:
        """Shows the visit's pages or, for a wrong owner, the listing beside the subscribers."""
        ids = [failure.id]
        if failure.field != "state":
            ids = [failure.id.partition("@")[0], failure.expected, failure.observed]
        figure = names.side_by_side(ids)
        return super().note(failure, names)._replace(figure=figure)
