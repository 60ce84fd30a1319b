"""Rounds of every scene, in a drawn order, until the stream is long enough."""

from datetime import UTC, datetime
from itertools import count

from synthworld.core.draws import Streams
from synthworld.core.progress import track
from synthworld.core.writer import PackageWriter
from synthworld.memory.config import MemoryConfig
from synthworld.memory.generate import changes, erasure, isolation, sharing
from synthworld.memory.generate.scene import Round
from synthworld.memory.records import ANSWERS, CHOSEN_RULES, STEPS, Rule
from synthworld.memory.truth.rules import rulebook
from synthworld.memory.values import Mint

RECIPES = (*isolation.RECIPES, *erasure.RECIPES, *changes.RECIPES, *sharing.RECIPES)
"""Each makes scenes, if the benchmark has the rules that are named beside it."""
_START = datetime(2026, 7, 1, 12, tzinfo=UTC)


def generate(config: MemoryConfig, streams: Streams, writer: PackageWriter) -> None:
    texts = rulebook(config.groups).texts
    rules = texts.keys() - config.without
    CHOSEN_RULES.write(
        writer, (Rule(name=name, text=text, tested=name in rules) for name, text in texts.items())
    )
    mint, written, now = Mint(streams.draws("values")), 0, _START
    for number in track(count(), "Writing rounds"):
        round = Round(number, streams, mint.values(number), rules, now)
        chosen = (recipe for recipe, needs in RECIPES if round.has(*needs.split()))
        for scene in round.draws.shuffled([scene for recipe in chosen for scene in recipe(round)]):
            STEPS.write(writer, scene.steps())
            ANSWERS.write(writer, scene.answers)
            written += len(scene.events)
        if written >= config.size:
            return
        now = round.now
