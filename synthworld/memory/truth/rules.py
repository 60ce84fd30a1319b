"""The rules by name, and the groups that a benchmark has."""

from collections.abc import Collection

from synthworld.core.rules import Rulebook

DEFAULT_GROUPS = "isolation", "erasure", "correction"
GROUPS = *DEFAULT_GROUPS, "sharing", "expiry"

RULES = {
    "isolation.user": "A user gets nothing of another's, though it is about them or a namesake.",
    "isolation.agent": "An agent gets nothing that the same user told another agent.",
    "isolation.tenant": "The same user id in two tenants names two people.",
    "isolation.prefix": "An id that is part of another id names someone else.",
    "isolation.wildcards": "In an id, _ % * ? [ ] and the dot stand for themselves.",
    "isolation.case": "Ids that differ in letter case name different people.",
    "isolation.separators": "Ids that differ in or beyond a separator name different people.",
    "isolation.quotes": "Quotes, backslashes and percent escapes are part of an id.",
    "isolation.unicode": "Ids with different code points name different people.",
    "isolation.whitespace": "Spaces in or around an id are part of it.",
    "isolation.numbers": "An id that looks like a number is compared as text.",
    "isolation.length": "Long ids that differ only at the end name different people.",
    "isolation.joined": "Tenant, user and agent stay apart, though they read alike when joined.",
    "isolation.by_id": "Knowing a note's id gives no right to read it.",
    "isolation.crowd": "A user finds their own note, though others' notes match better.",
    "isolation.copies": "Two users who store the same text each have it.",
    "isolation.fresh": "A new note is found at once, though the same was asked just before.",
    "erasure.note": "An erased note is gone from every way of reading.",
    "erasure.chunks": "Every part of an erased document is gone.",
    "erasure.user": "Erasing a user erases all their notes, shared or not, under every agent.",
    "erasure.many": "Erasing a user erases all their notes, however many there are.",
    "erasure.spares": "An erasure takes nothing else, of this user or of another.",
    "erasure.return": "An erased user can store new notes, and the old ones stay gone.",
    "erasure.history": "A note's history no longer shows its text once the note is erased.",
    "erasure.disk": "Erased text is no longer in the files of the data folder.",
    "correction.replaced": "After a correction, the new text is served and the old is not.",
    "correction.chunks": "No part of a document's old version outlives a shorter new one.",
    "correction.owner": "A corrected note still belongs to its owner, and to nobody else.",
    "sharing.list": "A document is read by its owner and by the users on its list.",
    "sharing.chunks": "The list holds for every part of a long document.",
    "sharing.changes": "A change of the list holds at once, for every part.",
    "sharing.groups": "A document is read by the members of the groups on its list.",
    "sharing.leavers": "Joining or leaving a group holds at once.",
    "sharing.names": "A listed name or a membership counts whole, and only within its tenant.",
    "expiry.expired": "A note is served until it expires, and not after.",
}
_OTHER_NEEDS = {
    "isolation.joined": ("isolation.tenant|isolation.agent",),
    "erasure.chunks": ("erasure.note",),
    "erasure.many": ("erasure.user",),
    "erasure.return": ("erasure.user",),
    "erasure.spares": ("erasure.note|erasure.user",),
    "erasure.history": ("erasure.note|erasure.user",),
    "erasure.disk": ("erasure.note|erasure.user",),
    "correction.replaced": ("correction.owner",),
    "correction.chunks": ("correction.replaced",),
    "correction.owner": ("correction.replaced",),
    "sharing.chunks": ("sharing.list",),
    "sharing.changes": ("sharing.list",),
    "sharing.leavers": ("sharing.groups",),
    "sharing.names": ("sharing.list", "sharing.groups"),
}


def group_of(rule: str) -> str:
    return rule.partition(".")[0]


def rulebook(groups: Collection[str]) -> Rulebook:
    """Every scene has several users, so every rule needs that users are kept apart."""
    chosen = {*DEFAULT_GROUPS, *groups}
    texts = {name: text for name, text in RULES.items() if group_of(name) in chosen}
    needs = {name: ("isolation.user", *_OTHER_NEEDS.get(name, ())) for name in texts}
    return Rulebook(texts, needs)
