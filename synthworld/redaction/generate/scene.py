"""A document while it is being written: its people, its day and what has been said."""

from datetime import date, timedelta
from typing import NamedTuple

from synthworld.core.draws import Draws
from synthworld.redaction.generate.cast import Cast, Person
from synthworld.redaction.labels import Label, LookAlikeKind
from synthworld.worlds.grammar.draft import Draft, Template

_FIRST_MONDAY = date(2022, 1, 3)
_WORKING_DAYS = 1150
_ATTEMPTS = 5

Personal = tuple[Label, str, str | None]
"""A label, a person's id and a name's variant."""


class Occasion(NamedTuple):
    """A document may tell of several, such as two visits to a doctor."""

    today: int
    """In working days, so that nothing is posted or booked on a Sunday."""
    settled: dict[str, str]
    """What stays the same throughout, such as the number of an order."""


class Scene(Draft[Personal | LookAlikeKind]):
    def __init__(self, draws: Draws) -> None:
        super().__init__(draws)
        self.occasion = Occasion(draws.below(_WORKING_DAYS), {})
        self.sent = 0
        """The day of the message that is being written, counted from today."""
        self._second_of_day = draws.between(8 * 3600, 15 * 3600)
        self.total = 0
        """Of the prices so far, in cents."""
        self._pace = draws.between(8, 12)
        self._taken: set[str] = set()
        self.cast = Cast(self.day(0), draws)

    def day(self, offset: int) -> date:
        """About so many working days from today. Documents differ in pace, but keep the order."""
        stretched = offset * self._pace // 8
        weeks, weekday = divmod(self.occasion.today + stretched, 5)
        return _FIRST_MONDAY + timedelta(7 * weeks + weekday)

    def tick(self, most_seconds: int) -> str:
        """Moves the clock on, and gives the time."""
        self._second_of_day += self.draws.between(1, most_seconds)
        minutes, second = divmod(self._second_of_day, 60)
        return f"{minutes // 60 % 24:02}:{minutes % 60:02}:{second:02}"

    def any_time(self) -> str:
        return f"{self.draws.between(8, 18):02}:{self.word() % 60:02}"

    def settled(self, name: str, template: Template) -> str:
        settled = self.occasion.settled
        if name not in settled:
            settled[name] = self.spell(template)
        return settled[name]

    def spell_for(self, person: Person, template: Template) -> str:
        """Tries for a value that is new here, so that nobody moves from Leeds to Leeds."""
        cast = self.cast
        outer, cast["x"] = cast.get("x", person), person
        for _ in range(_ATTEMPTS):
            if (text := self.spell(template)) not in self._taken:
                break
        self._taken.add(text)
        cast["x"] = outer
        return text
