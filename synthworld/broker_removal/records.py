"""What a removal service knows and sees, and what is true of each listing."""

from collections.abc import Callable, Iterable
from datetime import date, timedelta
from itertools import chain
from typing import Annotated, Literal, TypeVar

from synthworld.core.package import Tree
from synthworld.core.records import Record, doc
from synthworld.core.tables import Table
from synthworld.worlds.population.records import Address
from synthworld.worlds.population.towns import TODAY

R = TypeVar("R", bound=Record)

CHECKPOINTS = range(1, 13)
DAYS_APART = 14
NOBODY = "nobody"
"""Whose a listing is, if it is about no subscriber."""

State = Literal["live", "removed", "back"]
View = Literal["profile", "search", "paid"]
MessageKind = Literal["request", "acknowledgement", "confirmation", "refusal"]


def day_of(checkpoint: int) -> date:
    return TODAY + timedelta(DAYS_APART * (checkpoint - 1))


def visit_id(listing_id: str, checkpoint: int) -> str:
    return f"{listing_id}@{checkpoint:02}"


class Subscriber(Record, frozen=True, kw_only=True):
    id: str
    given_name: str
    family_name: str
    former_family_names: tuple[str, ...]
    date_of_birth: date
    email: str
    phone: str
    addresses: Annotated[tuple[Address, ...], doc("The present home, then a former one.")]


class Site(Record, frozen=True, kw_only=True):
    domain: str
    operator: Annotated[str, doc("The company behind it. Sites of one operator are sisters.")]
    no_record_text: Annotated[str, doc("What its pages say where it holds no record.")]


class Profile(Record, frozen=True, kw_only=True):
    """A person as a site shows them."""

    name: str
    age: int
    address: str
    phone: str | None


class Page(Record, frozen=True, kw_only=True):
    view: Annotated[View, doc("The listing's own page, the search results, or the paid report.")]
    status: Annotated[int | None, doc("The HTTP status, or null if the site did not answer.")]
    text: Annotated[str | None, doc("What the page says in place of a profile.")] = None
    profile: Profile | None = None


class Visit(Record, frozen=True, kw_only=True):
    id: Annotated[str, doc("The listing's id, `@`, and the checkpoint in two digits.")]
    listing_id: str
    checkpoint: int
    day: date
    site: str
    url: str
    pages: Annotated[tuple[Page, ...], doc("One for each view of the site.")]


class Message(Record, frozen=True, kw_only=True):
    day: date
    site: str
    subscriber_id: str
    kind: Annotated[MessageKind, doc("A request goes to the site, and the others come from it.")]
    text: str


class Listing(Record, frozen=True, kw_only=True):
    id: str
    owner: Annotated[str, doc("A subscriber's id, or `nobody`.")]
    first_checkpoint: int
    states: Annotated[tuple[State, ...], doc("At each checkpoint from the first to the last.")]
    pair: Annotated[str, doc("The subscriber around whom it and its twin were made.")]
    twin: Annotated[int, doc("Which of the pair's two stories it is in: 0 or 1.")]
    owner_rule: Annotated[str, doc("The rule that its owner tests.")]
    state_rule: Annotated[str, doc("The rule that its states test.")]
    owner_reason: str
    state_reason: str

    def visits(self) -> Iterable[tuple[str, State]]:
        """Each visit's id, with the state on its day."""
        for checkpoint, state in enumerate(self.states, self.first_checkpoint):
            yield visit_id(self.id, checkpoint), state


def _by_checkpoint(name: str, record: type[R]) -> dict[int, Table[R]]:
    return {n: Table(f"checkpoints/{n:02}/{name}", "public", record) for n in CHECKPOINTS}


def _in_turn(parts: dict[int, Table[R]]) -> Callable[[Tree], Iterable[R]]:
    return lambda public: chain.from_iterable(part.rows(public) for part in parts.values())


MESSAGES_AT = _by_checkpoint("messages", Message)
VISITS_AT = _by_checkpoint("visits", Visit)

SUBSCRIBERS = Table("subscribers", "public", Subscriber, description="One customer of the service.")
SITES = Table("sites", "public", Site, description="One people-search site.")
MESSAGES = Table(
    "messages",
    "public",
    Message,
    _in_turn(MESSAGES_AT),
    "One request or reply. A package files it under the first checkpoint after its day.",
)
VISITS = Table(
    "visits",
    "public",
    Visit,
    _in_turn(VISITS_AT),
    "One listing's pages on a checkpoint's day. Judge it without any row of a later day.",
)
LISTINGS = Table(
    "listings", "evaluator", Listing, description="One listing's owner, and its states over time."
)
TABLES = SUBSCRIBERS, SITES, MESSAGES, VISITS, LISTINGS
