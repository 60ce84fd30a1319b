"""Invented people-search sites, and what their pages and replies say."""

from collections.abc import Mapping

from synthworld.broker_removal.records import MessageKind, Page, Profile, Site, View
from synthworld.core.draws import Draws
from synthworld.worlds.population.formats import Style

_OPERATORS = {
    "Galdarix Data": {
        "galdarix-people": "No records found.",
        "galdarix-lookup": "We could not find this person.",
    },
    "Oskelvane Records": {
        "oskelvane-search": "This profile is not available.",
        "oskelvane-directory": "0 results.",
    },
    "Quorumtis Group": {
        "quorumtis-finder": "Nothing matches your search.",
        "quorumtis-pages": "This listing does not exist.",
    },
    "Yestinova Media": {
        "yestinova-who": "Sorry, there is nobody here by that name.",
        "yestinova-trace": "The record that you asked for is not in our index.",
    },
}
SISTERS = [
    [
        Site(domain=f"{name}.example.com", operator=operator, no_record_text=text)
        for name, text in sites.items()
    ]
    for operator, sites in _OPERATORS.items()
]
"""The sites of each operator."""
STYLES = {
    "Galdarix Data": Style(),
    "Oskelvane Records": Style(phone="bracketed", address="postal"),
    "Quorumtis Group": Style(phone="e164", address="number_last"),
    "Yestinova Media": Style(phone="dotted"),
}

_VIEWS: tuple[View, ...] = ("profile", "search", "paid")
_WITHOUT_PROFILE: Mapping[str, list[tuple[int | None, str | None]]] = {
    "gone": [(404, "Not Found"), (410, "Gone")],
    "down": [
        (500, "Internal Server Error"),
        (502, "Bad Gateway"),
        (503, "Back soon."),
        (None, None),
    ],
    "blocked": [(403, "Access denied."), (429, "Too many requests.")],
    "challenge": [
        (200, "Please confirm that you are a human."),
        (200, "Checking your browser before you continue."),
        (200, "We are updating our records. Please try again later."),
    ],
}

MESSAGE_TEXTS: Mapping[MessageKind, tuple[str, ...]] = {
    "request": ("Please delete every record of this person, and do not publish it again.",),
    "acknowledgement": (
        "We have received your request.",
        "Your request is in our queue. Please allow up to 45 days.",
    ),
    "confirmation": (
        "The record has been removed.",
        "Your opt-out is complete.",
        "We have deleted this person's information from all of our services.",
    ),
    "refusal": (
        "We could not verify this request, and have closed it.",
        "This information comes from public records, and will stay.",
    ),
}


def pages(look: str, site: Site, profile: Profile, draws: Draws) -> tuple[Page, ...]:
    """A look has a word for each view, with `/` between them, or one word for all three."""
    words = look.split("/") if "/" in look else [look] * len(_VIEWS)
    found = []
    for view, word in zip(_VIEWS, words, strict=True):
        if word == "shown":
            found.append(Page(view=view, status=200, profile=profile))
        elif word == "notice" or (word, view) == ("gone", "search"):
            found.append(Page(view=view, status=200, text=site.no_record_text))
        else:
            status, text = draws.choice(_WITHOUT_PROFILE[word])
            found.append(Page(view=view, status=status, text=text))
    return tuple(found)
