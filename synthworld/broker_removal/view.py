"""Broker removal in Explorer: each site's listings with their visits, and each subscriber."""

from collections.abc import Collection, Iterator

from synthworld.broker_removal.records import LISTINGS, MESSAGES, SUBSCRIBERS, VISITS
from synthworld.broker_removal.task.wording import page_text, visit_text
from synthworld.core.package import Package, Tree
from synthworld.core.report import Failure
from synthworld.explorer.family_view import Note
from synthworld.explorer.figures import Records
from synthworld.explorer.graph import Graph, Key, Kind
from synthworld.explorer.items import Item, ItemView, Names, Truth
from synthworld.worlds.population.names import full_name

_OPENING = 3
"""How many subscribers and listings a page opens on."""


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
        for each in SUBSCRIBERS.rows(public):
            facts: dict[str, object] = {
                "summary": f"born {each.date_of_birth}",
                "former_names": ", ".join(each.former_family_names),
                "addresses": [home.text.replace("|", " ") for home in each.addresses],
                "phone": each.phone,
            }
            yield Item(("subscriber", each.id), full_name(each.given_name, each.family_name), facts)
        for number, message in enumerate(MESSAGES.rows(public), 1):
            yield Item(
                ("message", f"message-{number}"),
                f"{message.kind.capitalize()}, {message.day}",
                {"summary": message.site, "content": message.text},
                parent=("subscriber", message.subscriber_id),
            )
        labels: dict[str, str] = {}
        for visit in VISITS.rows(public):
            listing = "listing", visit.listing_id
            if visit.listing_id not in labels:
                name = next((page.profile.name for page in visit.pages if page.profile), "Nobody")
                labels[visit.listing_id] = f"{name} on {visit.site.partition('.')[0]}"
                facts = {"summary": visit.url, "content": visit_text(visit)}
                yield Item(listing, labels[visit.listing_id], facts)
            showing = sum(page.profile is not None for page in visit.pages)
            facts = {"summary": f"shown in {showing} of {len(visit.pages)} views"}
            facts |= {f"{page.view}_view": page_text(page) for page in visit.pages}
            label = f"{visit.day}: {labels[visit.listing_id]}"
            yield Item(("visit", visit.id), label, facts, parent=listing)

    def overview(self, graph: Graph) -> list[Key]:
        first = [
            key
            for kind in ("subscriber", "listing")
            for key in [key for key in graph.nodes if key[0] == kind][:_OPENING]
        ]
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
        """Shows the visit's pages or, where the owner is wrong, the subscribers in question."""
        ids = [failure.id] if failure.field == "state" else [failure.expected, failure.observed]
        items = [names.items[id] for id in dict.fromkeys([failure.id, *ids]) if id in names.items]
        figure = Records.of([item.label for item in items], [item.facts for item in items])
        return super().note(failure, names)._replace(figure=figure)
