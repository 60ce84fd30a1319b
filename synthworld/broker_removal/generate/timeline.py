"""Playing each subscriber's twins on days and sites."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from operator import attrgetter
from typing import Any, cast

from synthworld.broker_removal import records
from synthworld.broker_removal.generate.portraits import Neighbourhood, Sitter
from synthworld.broker_removal.generate.sites import MESSAGE_TEXTS, SISTERS, STYLES, pages
from synthworld.broker_removal.generate.stories import TWINS, UNSEEN, Plot, Story, Twins
from synthworld.broker_removal.records import (
    CHECKPOINTS,
    NOBODY,
    Listing,
    Message,
    MessageKind,
    Site,
    State,
    Visit,
    day_of,
    visit_id,
)
from synthworld.core.draws import Draws
from synthworld.core.tables import Table
from synthworld.worlds.population.towns import TableRows, Town


def _phases(draws: Draws) -> list[range]:
    """The checkpoints of each phase."""
    starts = [draws.between(1, 3)]
    for least, most in (1, 3), (1, 3), (1, 2):
        starts.append(starts[-1] + draws.between(least, most))
    return list(map(range, starts, [*starts[1:], CHECKPOINTS.stop]))


class _Pair:
    """One subscriber's twins, which add their rows to the town's."""

    def __init__(
        self, sitter: Sitter, twins: Twins, draws: Draws, rows: dict[Table[Any], list[Any]]
    ) -> None:
        self.sitter, self.twins, self.draws, self.rows = sitter, twins, draws, rows
        self.phases = _phases(draws)
        self.reply_delay = draws.between(3, records.DAYS_APART - 1)

    def play(self) -> None:
        operators = self.draws.sample(SISTERS, 2)
        for twin, story in enumerate(self.twins.stories):
            site, sister = self.draws.shuffled(operators[twin])
            self._correspond(story, site)
            for plot in story.plots:
                self._list(plot, sister if plot.on_sister else site, twin)

    def _correspond(self, story: Story, site: Site) -> None:
        found, answered = self.phases[0].start, self.phases[1].start
        self._send("request", site, found, 1)
        self._send("acknowledgement", site, found, 2)
        if story.reply:
            self._send(story.reply, site, answered - 1, self.reply_delay)

    def _send(self, kind: MessageKind, site: Site, checkpoint: int, days_later: int) -> None:
        message = Message(
            day=day_of(checkpoint) + timedelta(days_later),
            site=site.domain,
            subscriber_id=self.sitter.subscriber.id,
            kind=kind,
            text=self.draws.choice(MESSAGE_TEXTS[kind]),
        )
        self.rows[records.MESSAGES_AT[checkpoint + 1]].append(message)

    def _list(self, plot: Plot, site: Site, twin: int) -> None:
        id, profile = self.draws.uuid(), self.sitter.profile(plot.portrait, STYLES[site.operator])
        url = f"https://{site.domain}/p/{self.draws.word():08x}{self.draws.word():08x}"
        states: list[State] = []
        phases = zip(self.phases, plot.looks.split(), plot.states.split(), strict=True)
        for checkpoints, look, state in phases:
            if look == UNSEEN:
                continue
            shown = pages(look, site, profile, self.draws)
            for checkpoint in checkpoints:
                states.append(cast(State, state))
                visit = Visit(
                    id=visit_id(id, checkpoint),
                    listing_id=id,
                    checkpoint=checkpoint,
                    day=day_of(checkpoint),
                    site=site.domain,
                    url=url,
                    pages=shown,
                )
                self.rows[records.VISITS_AT[checkpoint]].append(visit)
        subscriber = self.sitter.subscriber.id
        listing = Listing(
            id=id,
            owner=subscriber if plot.portrait.is_theirs else NOBODY,
            first_checkpoint=CHECKPOINTS.stop - len(states),
            states=tuple(states),
            pair=subscriber,
            twin=twin,
            owner_rule=self.twins.owner_rule,
            state_rule=self.twins.state_rule,
            owner_reason=plot.portrait.reason,
            state_reason=plot.reason,
        )
        self.rows[records.LISTINGS].append(listing)


def _dealt(town: Town, draws: Draws) -> Sequence[Twins]:
    """Each resident's twins. They are shuffled, so that a subscriber's position says nothing."""
    return draws.shuffled([TWINS[(number - 1) % len(TWINS)] for number in town.numbers])


def town_rows(town: Town) -> TableRows:
    draws = town.draws("broker-removal", "timeline")
    dealt = _dealt(town, draws)
    around = Neighbourhood(town, [each.owner_rule == "owner.former-name" for each in dealt])
    rows: dict[Table[Any], list[Any]] = defaultdict(list)
    rows[records.SUBSCRIBERS] = around.subscribers
    rows[records.SITES] = [site for sites in SISTERS for site in sites] if town.index == 0 else []
    for subscriber, twins in zip(around.subscribers, dealt, strict=True):
        _Pair(Sitter(subscriber, around), twins, draws, rows).play()
    for checkpoint in CHECKPOINTS:
        rows[records.VISITS_AT[checkpoint]].sort(key=attrgetter("id"))
        rows[records.MESSAGES_AT[checkpoint]].sort(key=attrgetter("day", "subscriber_id", "site"))
    return rows
