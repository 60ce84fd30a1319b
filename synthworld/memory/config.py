"""What a memory benchmark depends on."""

from pydantic import ConfigDict, Field, field_validator

from synthworld.core.config import Config, Request
from synthworld.core.errors import unknown
from synthworld.core.rules import Rulebook, names_in
from synthworld.memory.truth.rules import DEFAULT_GROUPS, GROUPS, rulebook

MAX_SIZE = 1_000_000


class MemoryConfig(Config):
    """`size` is the least number of events. A round of every scene is never cut short."""

    model_config = ConfigDict(serialize_by_alias=True)

    size: int = Field(default=1, ge=1, le=MAX_SIZE)
    groups: tuple[str, ...] = Field(default=(), alias="with")
    without: tuple[str, ...] = ()

    @field_validator("groups", "without", mode="before")
    @classmethod
    def _as_names(cls, given: object) -> list[str]:
        return sorted(set(names_in(given)))


def configure(request: Request) -> MemoryConfig:
    """Spells `without` out. Asking for a group that is there by default changes nothing.

    Where only the user's id counts, there is nothing to join it with.
    """
    config = request.resolve(MemoryConfig)
    for group in config.groups:
        if group not in GROUPS:
            raise unknown("group", group, GROUPS)
    groups = tuple(group for group in config.groups if group not in DEFAULT_GROUPS)
    book = rulebook(groups)
    named = Rulebook(book.texts).left_out(config.without)
    has_one_id = {"isolation.tenant", "isolation.agent"} <= {*named}
    without = book.left_out([*named, "isolation.joined"] if has_one_id else named)
    return config.model_copy(update={"groups": groups, "without": without})
