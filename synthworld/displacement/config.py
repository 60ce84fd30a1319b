"""What a displacement benchmark depends on."""

from pydantic import Field

from synthworld.worlds.population.config import MAX_PEOPLE, PeopleConfig


class DisplacementConfig(PeopleConfig):
    """`size` counts residents. Each household gives one report, and twins need two households."""

    size: int = Field(default=600, ge=10, le=MAX_PEOPLE)
