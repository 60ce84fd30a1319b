"""What a broker-removal benchmark depends on."""

from pydantic import Field

from synthworld.worlds.population.config import PeopleConfig


class BrokerRemovalConfig(PeopleConfig):
    """`size` counts subscribers, each of whom adds about 24 visits."""

    size: int = Field(default=104, ge=2, le=1_000_000)
