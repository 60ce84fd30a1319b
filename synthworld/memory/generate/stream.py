"""Rounds of every scene, in a drawn order, until the stream is long enough."""

from datetime import UTC, datetime
from itertools import count

from synthworld.core.draws import Streams
from synthworld.core.progress import track
from synthworld.core.writer import PackageWriter
from synthworld.memory.config import MemoryConfig
from synthworld.memory.generate import changes, erasure, isolation, shared_changes, sharing
from synthworld.memory.generate.scene import Round, Scene
from synthworld.memory.records import ANSWERS, CHOSEN_RULES, STEPS, Rule
from synthworld.memory.truth.rules import rulebook
from synthworld.memory.values import Mint

RECIPES = (
    *isolation.RECIPES,
    *erasure.RECIPES,
    *changes.RECIPES,
    *sharing.RECIPES,
    *shared_changes.RECIPES,
)
"""Each makes scenes, if the benchmark has the rules that are named beside it."""
_START = datetime(2026, 7, 1, 12, tzinfo=UTC)


def _scenes(round: Round) -> list[Scene]:
    """Shuffled, but those that set the clock keep their order, so that it never goes back."""
    chosen = (recipe for recipe, needs in RECIPES if round.has(*needs.split()))
    scenes = [scene for recipe in chosen for scene in recipe(round)]
    timed = (scene for scene in scenes if "set_time" in scene.needs)
    return [next(timed) if "set_time" in it.needs else it for it in round.draws.shuffled(scenes)]


def generate(config: MemoryConfig, streams: Streams, writer: PackageWriter) -> None:
    texts = rulebook(config.groups).texts
    rules = texts.keys() - config.without
    CHOSEN_RULES.write(
        writer, (Rule(name=name, text=text, tested=name in rules) for name, text in texts.items())
    )
    mint, written, now = Mint(streams.draws("values")), 0, _START
    for number in track(count(), "Writing rounds"):
        round = Round(number, streams, mint.values(number), rules, now)
        for scene in _scenes(round):
            STEPS.write(writer, scene.steps())
            ANSWERS.write(writer, scene.answers)
            written += len(scene.events)
        if written >= config.size:
            return
        now = round.now
