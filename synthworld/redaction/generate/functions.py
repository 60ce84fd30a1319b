"""What `{!name ...}` does to the text inside it."""

import re
from collections.abc import Callable
from functools import lru_cache

from synthworld.redaction.generate.cast import Cast
from synthworld.redaction.generate.check_digits import CHECK_DIGITS
from synthworld.redaction.generate.scene import Occasion, Scene
from synthworld.worlds.grammar.draft import Node, Template
from synthworld.worlds.population.names import folded


@lru_cache(maxsize=1 << 12)
def _slug(text: str) -> str:
    return re.sub("[^a-z]", "", folded(text.replace("ł", "l").replace("ø", "o")).lower())


_OF_WHOLE_TEXT: dict[str, Callable[[str], str]] = {
    **CHECK_DIGITS,
    "slug": _slug,
    "initial": lambda text: text[0],
    "fours": lambda text: " ".join(re.findall("..?.?.?", text)),
    "birth_month": lambda iso: f"{iso[2:4]} {iso[5:7]}",
}
"""For making values. What they give carries no mark."""

_OF_EACH_PIECE: dict[str, Callable[[str], str]] = {
    "upper": str.upper,
    "lower": str.lower,
    "quote": lambda text: text.replace("\n", "\n> "),
    "sql": lambda text: text.replace("'", "''"),
}


def _earlier_message(scene: Scene, inner: Template) -> None:
    scene.sent -= 2
    scene.write(inner)
    scene.sent += 2


def _earlier_occasion(scene: Scene, inner: Template) -> None:
    occasion, chosen = scene.occasion, scene.chosen
    scene.occasion, scene.chosen = Occasion(occasion.today - scene.draws.between(60, 120), {}), {}
    scene.write(inner)
    scene.occasion, scene.chosen = occasion, chosen


def _other_people(scene: Scene, inner: Template) -> None:
    outer, scene.cast = scene.cast, Cast(scene.day(0), scene.draws)
    _earlier_occasion(scene, inner)
    scene.cast = outer


_SHIFTS = {"earlier": _earlier_message, "before": _earlier_occasion, "others": _other_people}
"""These write it about another day, or other people."""


def function(name: str, inner: Template) -> Node:
    if name in _OF_WHOLE_TEXT:
        return lambda scene: scene.pieces.append(_OF_WHOLE_TEXT[name](scene.spell(inner)))
    if name in _OF_EACH_PIECE:
        return lambda scene: scene.write_changed(inner, _OF_EACH_PIECE[name])
    shift = _SHIFTS[name]
    return lambda scene: shift(scene, inner)
