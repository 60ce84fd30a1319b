"""How many people a benchmark has, and how noisy their records are."""

from typing import Annotated, Literal

from pydantic import Field

from synthworld.core.config import Request
from synthworld.core.errors import unknown
from synthworld.core.records import Plain
from synthworld.worlds.population.config import DEFAULT_SIZE, MAX_PEOPLE, PeopleConfig

CONNECTION_BENCHMARK_SIZE = 100
"""Of the benchmark that is named by its seed alone."""

TIERS = "standard", "hard", "link-only"
HARD_SIZE = 1000

Rate = Annotated[float, Field(ge=0, le=1)]


class Noise(Plain):
    """How often each kind of noise is tried on a record."""

    stale: Rate = 0.3
    romanised: Rate = 0.25
    nickname: Rate = 0.2
    initial: Rate = 0.04
    swapped: Rate = 0.06
    typo: Rate = 0.25
    ocr: Rate = 0.08
    missing: Rate = 0.3


class ResolutionConfig(PeopleConfig):
    """The five hard packs take ten people."""

    size: int = Field(DEFAULT_SIZE, ge=10, le=MAX_PEOPLE)
    noise: Noise = Noise()


class HardNoise(Plain):
    """How often each kind of noise is tried: on a household, on a person, and then on a record."""

    shared_email: Rate = 0.4
    shared_phone: Rate = 0.5
    same_name: Rate = 0.25
    twins: Rate = 0.1

    recycled_phone: Rate = 0.06
    large_cluster: Rate = 0.005
    copied_error: Rate = 0.2

    stale: Rate = 0.3
    romanised: Rate = 0.3
    nickname: Rate = 0.25
    initial: Rate = 0.05
    swapped: Rate = 0.06
    typo: Rate = 0.2
    ocr: Rate = 0.05
    missing: Rate = 0.3
    name_format: Rate = 1
    date_format: Rate = 1
    phone_format: Rate = 1
    address_format: Rate = 1
    placeholder: Rate = 0.08
    wrong_column: Rate = 0.08


class HardConfig(PeopleConfig):
    """`link-only` has two sources, each with at most one record of a person."""

    tier: Literal["hard", "link-only"]
    size: int = Field(HARD_SIZE, ge=10, le=MAX_PEOPLE)
    noise: HardNoise = HardNoise()
    largest_cluster: int = Field(30, ge=8, le=10_000)
    """A large cluster has from a third of so many records to all of them."""


def configure(request: Request) -> ResolutionConfig | HardConfig:
    """The standard tier's config does not name it."""
    fields = request.merged()
    tier = fields.pop("tier", TIERS[0])
    if tier not in TIERS:
        raise unknown("tier", str(tier), TIERS)
    if tier == TIERS[0]:
        return request.resolve(ResolutionConfig, fields=fields)
    return request.resolve(HardConfig, fields=fields | {"tier": tier})
