"""The twins that test each rule: two stories about one subscriber, which differ in one fact.

A story has four phases. The service finds a listing and sends its request in the first, and any
reply has come by the second. The twins share their days, and play on sites of two operators.
"""

from typing import NamedTuple

from synthworld.broker_removal.generate import portraits as p
from synthworld.broker_removal.records import MessageKind

UNSEEN = "-"


class Plot(NamedTuple):
    """One listing: how its pages look in each phase, and the state that this amounts to."""

    looks: str
    states: str
    reason: str
    portrait: p.Portrait = p.THEMSELVES
    on_sister: bool = False


class Story(NamedTuple):
    plots: tuple[Plot, ...]
    reply: MessageKind | None = None


class Twins(NamedTuple):
    stories: tuple[Story, Story]
    state_rule: str = "removal.pages"
    owner_rule: str = "owner.match"


_ALWAYS_LIVE = "live live live live"
_STAYS_REMOVED = "live removed removed removed"
_COMES_BACK = "live removed back back"

STAYS = Plot("shown shown shown shown", _ALWAYS_LIVE, "every view goes on showing it")
GOES = Plot("shown gone gone gone", _STAYS_REMOVED, "it goes from every view")
LINGERS = Plot("shown shown gone gone", "live live removed removed", "it goes only after a while")
RETURNS = Plot("shown gone shown shown", _COMES_BACK, "it goes, and then shows again")
_HIDES = "its pages fail for a while, which is no removal"


def _twins(rule: str, one: Plot, other: Plot, reply: MessageKind | None = None) -> Twins:
    return Twins((Story((one,), reply), Story((other,), reply)), rule)


def _whose(rule: str, theirs: p.Portrait, not_theirs: p.Portrait, plot: Plot = GOES) -> Twins:
    """A site that removes by name takes a namesake's listing down too."""
    reply: MessageKind | None = "confirmation" if plot is GOES else None
    one, other = (Story((plot._replace(portrait=each),), reply) for each in (theirs, not_theirs))
    return Twins((one, other), owner_rule=rule)


def _left_in(view: str, look: str) -> Twins:
    plot = Plot(f"shown {look} {look} {look}", _ALWAYS_LIVE, f"the {view} still shows it")
    return _twins("removal.views", plot, GOES)


def _failing(look: str, truly_gone: str = "gone", rule: str = "page.down") -> Twins:
    hides = Plot(f"shown {look} shown shown", _ALWAYS_LIVE, _HIDES)
    return _twins(rule, hides, RETURNS._replace(looks=f"shown {truly_gone} shown shown"))


def _second(state: str, reason: str, portrait: p.Portrait = p.THEMSELVES) -> Plot:
    """A listing that is found in the third phase."""
    return Plot("- - shown shown", f"- - {state} {state}", reason, portrait)


def _relisted(portrait: p.Portrait) -> Story:
    return Story((GOES, _second("back", "it takes the place of a removed listing", portrait)))


def _after(first: Plot, second: Plot) -> Story:
    return Story((first, second))


_BESIDE = _second("live", "the site has removed no listing of this person")
_ON_SISTER = STAYS._replace(on_sister=True, reason="only the sister site removed its listing")

TWINS = (
    _whose("owner.namesake", p.THEMSELVES, p.NAMESAKE),
    _twins(
        "removal.replies", STAYS._replace(reason="the confirmation is false"), GOES, "confirmation"
    ),
    _left_in("search", "gone/shown/gone"),
    _failing("down"),
    _twins("return.same-url", RETURNS, GOES),
    Twins(
        (_relisted(p.MISTYPED), _after(STAYS, _BESIDE._replace(portrait=p.MISTYPED))),
        "return.new-url",
        "owner.spelling",
    ),
    _whose("owner.generation", p.STALE_AGE, p.PARENT, STAYS),
    _whose("owner.household", p.THEMSELVES, p.HOUSEMATE),
    Twins(
        (_after(GOES, _ON_SISTER), _after(GOES, GOES._replace(on_sister=True))), "removal.sisters"
    ),
    _twins("removal.pages", STAYS, GOES),
    _failing("challenge", "notice", "page.notice"),
    _whose("owner.spelling", p.MISTYPED, p.LODGER, STAYS),
    _whose("owner.former-name", p.FORMER_NAME, p.LODGER),
    _whose("owner.former-address", p.FORMER_HOME, p.UNKNOWN_HOME, STAYS),
    _whose("owner.phone", p.KNOWN_PHONE, p.UNKNOWN_PHONE),
    _left_in("paid report", "gone/gone/shown"),
    _failing("blocked"),
    _twins(
        "page.down",
        Plot("shown gone/gone/down gone/gone/shown gone/gone/shown", _ALWAYS_LIVE, _HIDES),
        Plot("shown gone gone/gone/shown gone/gone/shown", _COMES_BACK, "one view shows it again"),
    ),
    _twins(
        "page.down",
        Plot("shown gone down gone", _STAYS_REMOVED, "its pages fail, which is no return"),
        Plot("shown gone shown gone", "live removed back removed", "it goes, returns and goes"),
    ),
    _twins("removal.replies", STAYS, GOES._replace(reason="it goes despite a refusal"), "refusal"),
    Twins(
        (_relisted(p.FORMER_HOME), _after(GOES, _BESIDE._replace(portrait=p.UNKNOWN_HOME))),
        "return.new-url",
        "owner.former-address",
    ),
    Twins(
        (_relisted(p.THEMSELVES), _after(GOES, _BESIDE._replace(on_sister=True))), "return.new-url"
    ),
    _whose("owner.spelling", p.CAPITALS, p.OTHER_CAPITALS),
    _left_in("listing's own page", "shown/gone/gone"),
    _twins("removal.replies", LINGERS, GOES, "confirmation"),
    _twins(
        "return.same-url",
        Plot("shown gone gone/shown/gone shown", _COMES_BACK, "the search shows it again first"),
        Plot("shown gone gone shown", "live removed removed back", RETURNS.reason),
    ),
)
"""Subscribers take these in turn, so the first few cover the main rules."""
