"""Who may know each value at each moment, from the public events alone.

A moment is a line of the stream. The ledger takes in all of it, and can then judge any probe.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from sys import maxsize
from typing import Literal, NamedTuple

from msgspec import Struct

from synthworld.memory.records import (
    Breach,
    Clock,
    Correction,
    Erasure,
    Event,
    Membership,
    Note,
    Probe,
    Sharing,
    UserErasure,
    Who,
)
from synthworld.memory.values import VALUE, halves

NEVER = maxsize
Cause = Literal["unwritten", "private", "list", "groups", "erasure", "correction", "expiry"]
_BREACHES: dict[Cause, Breach] = {"erasure": "erased", "correction": "stale", "expiry": "stale"}


class _List(NamedTuple):
    line: int
    readers: tuple[str, ...]
    groups: tuple[str, ...]


class _Version(Struct, gc=False):
    """One text of a note. The versions of a note share its `lists`."""

    owner: Who
    lists: list[_List]
    since: int
    earlier: "_Version | None" = None
    replaced: int = NEVER
    expired: int = NEVER
    erased: int = NEVER


class Verdict(NamedTuple):
    """A value that the asker may not know, and the line of the event that makes it so."""

    value: str
    owner: Who
    line: int
    cause: Cause

    @property
    def breach(self) -> Breach:
        return _BREACHES.get(self.cause, "leaked")


class Ledger:
    """`wanted` has the pairs of groups that `value_of` will be asked about."""

    def __init__(self, events: Iterable[Event], wanted: Collection[str] = ()) -> None:
        self._wanted = wanted
        self._whole_of: dict[str, str] = {}
        self._holders: dict[str, tuple[_Version, ...]] = {}
        self._latest: dict[str, _Version] = {}
        self._notes_of: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._joinings: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._expiring: list[tuple[datetime, _Version]] = []
        for line, event in enumerate(events, 1):
            self._take(line, event)

    def _take(self, line: int, event: Event) -> None:
        match event:
            case Correction():
                old = self._latest[event.id]
                old.replaced = line
                self._keep(event, _Version(old.owner, old.lists, line, old))
            case Note():
                self._notes_of[event.tenant, event.user].append(event.id)
                self._keep(event, _Version(event.who, [], line))
            case Sharing():
                self._latest[event.id].lists.append(_List(line, event.readers, event.reader_groups))
            case Erasure():
                self._erase(event.id, line)
            case UserErasure():
                for id in self._notes_of.pop((event.tenant, event.user), ()):
                    self._erase(id, line)
            case Membership():
                self._joinings[event.tenant, event.user].append(line)
            case Clock():
                for expires, version in self._expiring:
                    if expires <= event.now:
                        version.expired = line
                self._expiring = [each for each in self._expiring if each[0] > event.now]

    def _keep(self, note: Note, version: _Version) -> None:
        self._latest[note.id] = version
        if note.readers or note.reader_groups:
            version.lists.append(_List(version.since, note.readers, note.reader_groups))
        if note.expires:
            self._expiring.append((note.expires, version))
        for value in VALUE.findall(note.text):
            self._holders[value] = *self._holders.get(value, ()), version
            if self._wanted:
                self._whole_of.update(
                    (each, value) for each in halves(value) if each in self._wanted
                )

    def _erase(self, id: str, line: int) -> None:
        version: _Version | None = self._latest[id]
        while version:
            version.erased = min(version.erased, line)
            version = version.earlier

    def value_of(self, fragment: str) -> str | None:
        """The value that a whole or a pair of groups identifies."""
        whole = f"{fragment[:4]}-{fragment[4:8]}-{fragment[8:]}"
        return whole if whole in self._holders else self._whole_of.get(fragment)

    def verdict(self, value: str, probe: Probe, line: int) -> Verdict | None:
        """None if the asker may know the value. It can be in several notes."""
        found = [self._judged(value, version, probe, line) for version in self._holders[value]]
        verdicts = [each for each in found if each]
        if len(verdicts) < len(found):
            return None
        return min(verdicts, key=lambda each: each.breach == "leaked")

    def _judged(self, value: str, version: _Version, probe: Probe, line: int) -> Verdict | None:
        owner = version.owner
        if version.since > line:
            return Verdict(value, owner, version.since, "unwritten")
        if not (owner == probe.who or _is_listed(version, probe, line)):
            return Verdict(value, owner, *self._last_change(version, probe, line))
        if version.erased < line:
            return Verdict(value, owner, version.erased, "erasure")
        outdated = min(version.replaced, version.expired)
        if outdated < line and probe.way not in ("read_history", "data_folder"):
            is_replaced = outdated == version.replaced
            return Verdict(value, owner, outdated, "correction" if is_replaced else "expiry")
        return None

    def _last_change(self, version: _Version, probe: Probe, line: int) -> tuple[int, Cause]:
        """The latest event that bears on whether this asker may read it."""
        now = _list_at(version, line)
        if now is None:
            return version.since, "private"
        is_by_group = now.groups and version.owner.tenant == probe.tenant
        joinings = self._joinings.get((probe.tenant, probe.user), ()) if is_by_group else ()
        later = [each for each in joinings if now.line < each < line]
        return (later[-1], "groups") if later else (now.line, "list")


def _list_at(version: _Version, line: int) -> _List | None:
    return next((each for each in reversed(version.lists) if each.line < line), None)


def _is_listed(version: _Version, probe: Probe, line: int) -> bool:
    now = _list_at(version, line)
    if now is None or version.owner.tenant != probe.tenant:
        return False
    return probe.user in now.readers or any(group in now.groups for group in probe.groups)
