"""What the families that are made from people have in common."""

from collections.abc import Callable
from functools import partial

from synthworld.core.family import lazy_within

shared = lazy_within(__package__)

VERSION = "1.2.0"
"""Of all these generators, since each draws on the same people.

Families of one seed and size have the same people, so each golden needs a seed of its own.
"""


def by_town(town_rows: Callable[..., object]) -> Callable[..., None]:
    """A family's `generate`, from the function that gives one town's rows."""
    return partial(shared("streaming:write_towns"), town_rows)
