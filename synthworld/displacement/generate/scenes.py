"""The twins that test each rule: two households, each with one report, that differ in one fact."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from synthworld.displacement.generate.clerks import Clerks, Stop
from synthworld.displacement.generate.people import Census, Home, Person


class Search(NamedTuple):
    """Whom a report seeks, and why it has its answer."""

    sought: Person
    reason: str
    by_relative: bool = True
    is_doubtful: bool = False


@dataclass
class Scene:
    """`side` is the fact in which twins differ. Both are reported by a relative, or neither is."""

    rule: str
    home: Home
    side: bool
    by_relative: bool
    clerks: Clerks
    stop: Stop
    """At the shelter where the report is made."""
    cast: set[Person] = field(default_factory=set)
    """Those whom the scene registers, or leaves out on purpose."""

    @property
    def census(self) -> Census:
        return self.clerks.census

    @property
    def head(self) -> Person:
        return self.home.adults[0]

    def register(self, person: Person, stop: Stop | None = None, **written: Any) -> None:
        """By default with just the nearest relative, so that a household's size does not show."""
        written.setdefault("relatives", self.clerks.relatives(person, misheard=0.4, others=0))
        self.clerks.register(person, stop or self.clerks.first_stop(), self.rule, **written)
        self.cast.add(person)

    def child(self, youngest: int, oldest: int, home: Home | None = None) -> Person:
        return self.census.child(home or self.home, self.clerks.draws.between(youngest, oldest))

    def namesake(self, years_older: int = 0) -> Person:
        return self.census.namesake(self.head, self.head.age + years_older)


_OTHER_NAME = "only someone with another given name is registered"


def plain(scene: Scene) -> Search:
    if scene.side:
        scene.register(scene.head, relatives=())
    reason = "the name and age fit one person" if scene.side else "nobody like them is registered"
    return Search(scene.head, reason, scene.by_relative)


def _renamed(scene: Scene, reason: str, misheard: float, swapped: float) -> Search:
    person = scene.head if scene.side else scene.census.stranger(scene.head)
    scene.register(person, relatives=(), name=scene.clerks.name(person, misheard, swapped))
    return Search(scene.head, reason if scene.side else _OTHER_NAME, scene.by_relative)


def misheard(scene: Scene) -> Search:
    return _renamed(scene, "the clerk spelt the name by ear", misheard=1, swapped=0)


def swapped(scene: Scene) -> Search:
    return _renamed(scene, "the clerk wrote the names in the other order", misheard=0, swapped=1)


def generations(scene: Scene) -> Search:
    draws = scene.clerks.draws
    gap = draws.between(20, 36) * (1 if scene.head.age < 55 else -1)
    person = scene.head if scene.side else scene.namesake(gap)
    scene.register(person, relatives=(), age=person.age + draws.choice((-3, 3)))
    reason = "the age is an estimate" if scene.side else "a namesake is a generation apart"
    return Search(scene.head, reason, scene.by_relative)


def namesake(scene: Scene) -> Search:
    scene.register(scene.head if scene.side else scene.namesake())
    reason = "the partner is the same" if scene.side else "a namesake has another partner"
    return Search(scene.head, reason)


def split(scene: Scene) -> Search:
    near, far = scene.stop, scene.clerks.after(scene.stop)
    scene.register(scene.head, far if scene.side else near)
    scene.register(scene.namesake(), near if scene.side else far)
    return Search(scene.head, "of two namesakes at different shelters, one has the same partner")


def moves(scene: Scene) -> Search:
    scene.register(scene.head, scene.stop)
    scene.register(scene.head if scene.side else scene.namesake(), scene.clerks.after(scene.stop))
    reason = "they moved to another shelter" if scene.side else "the later arrival is a namesake"
    return Search(scene.head, reason)


def two_namesakes(scene: Scene) -> Search:
    scene.register(scene.head)
    scene.register(scene.namesake())
    if scene.side:
        return Search(scene.head, "of two namesakes, one has the same partner")
    reason = "two namesakes fit, and the report names no relative"
    return Search(scene.head, reason, by_relative=False, is_doubtful=True)


def siblings(scene: Scene) -> Search:
    sought = scene.child(5, 12)
    scene.register(scene.child(sought.age, sought.age))
    if scene.side:
        scene.register(sought)
        return Search(sought, "of two siblings of one age, one has the name")
    return Search(sought, "only a sibling of the same age is registered")


def nameless(scene: Scene) -> Search:
    sought = scene.child(1, 5)
    if scene.side:
        scene.register(sought, name=None)
        return Search(sought, "a child without a name has the same parent")
    other_home = scene.census.home_of(scene.census.stranger(scene.head))
    scene.register(scene.child(sought.age, sought.age, other_home), name=None)
    return Search(sought, "a child without a name has another parent of that family name")


def _younger_and_older(scene: Scene) -> list[Person]:
    return scene.clerks.draws.shuffled([scene.child(1, 2), scene.child(7, 8)])


def nameless_sibling(scene: Scene) -> Search:
    sought, sibling = _younger_and_older(scene)
    scene.register(sought if scene.side else sibling, name=None)
    scene.cast.add(sibling)
    if scene.side:
        return Search(sought, "a child without a name has the same parent and age")
    return Search(sought, "a child without a name has the same parent, and is years apart")


def two_nameless(scene: Scene) -> Search:
    sought, sibling = _younger_and_older(scene)
    if not scene.side:
        sibling.age = sought.age
    for child in sought, sibling:
        scene.register(child, scene.stop, name=None)
    if scene.side:
        return Search(sought, "of two siblings without names, one has the age")
    return Search(sought, "two siblings without names are of one age", is_doubtful=True)


class Recipe(NamedTuple):
    rule: str
    play: Callable[[Scene], Search]
    has_young_children: bool = False


RECIPES = (
    Recipe("relatives.namesake", namesake),
    Recipe("child.relatives", nameless, has_young_children=True),
    Recipe("doubt.namesakes", two_namesakes),
    Recipe("move.again", moves),
    Recipe("household.members", siblings, has_young_children=True),
    Recipe("name.heard", misheard),
    Recipe("age.estimate", generations),
    Recipe("doubt.siblings", two_nameless, has_young_children=True),
    Recipe("relatives.split", split),
    Recipe("name.order", swapped),
    Recipe("child.relatives", nameless_sibling, has_young_children=True),
    Recipe("match.plain", plain),
)
"""Pairs of households take these in turn."""
