"""Stores in which one way of reading has its own copy of the notes, which some change misses."""

from synthworld.memory.faults.catalogue import FAULTS, Watching, fault
from synthworld.memory.records import Correction, Event, method_of
from synthworld.memory.store import Store
from synthworld.scoring.faults import Fault


class _Copying(Watching):
    way, missed = "recall", ""

    def __init__(self) -> None:
        super().__init__()
        self.copy = Store()
        setattr(self, self.way, getattr(self.copy, self.way))

    def notice(self, event: Event) -> None:
        if method_of(event) != self.missed:
            getattr(self.copy, method_of(event))(event)


@fault("correction.replaced")
class IndexKeepsOldVersion(_Copying):
    """Replaces a corrected note's record, and leaves its old chunks in the search index."""

    def notice(self, event: Event) -> None:
        if isinstance(event, Correction):
            self.copy.add(event)
        else:
            super().notice(event)


_WAYS = {"search": "recall", "listing": "list_all", "fetch": "fetch"}
_MISSED = {
    "correction": ("correct", "correction.replaced", "a correction"),
    "note_erasure": ("forget", "erasure.note", "the erasure of one note"),
    "user_erasure": ("forget_user", "erasure.user", "the erasure of a user"),
    "list_change": ("share", "sharing.changes", "a new access list"),
}

for _noun, _way in _WAYS.items():
    for _change, (_method, _rule, _words) in _MISSED.items():
        _name = f"{_noun}_misses_{_change}"
        FAULTS[_name] = Fault(
            _name,
            _rule,
            f"Does not apply {_words} to what {_way} returns.",
            type(_name, (_Copying,), {"way": _way, "missed": _method}),
            ("isolation.by_id",) if (_way, _method) == ("fetch", "share") else (),
        )
