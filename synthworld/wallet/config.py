"""What a wallet benchmark depends on."""

from pydantic import Field, field_validator

from synthworld.core.config import Config, Request
from synthworld.core.errors import UsageError
from synthworld.core.package import Package
from synthworld.core.rules import names_in
from synthworld.wallet.truth.rules import BASIC, RULEBOOK

MAX_SIZE = 1_000_000


class WalletConfig(Config):
    """`size` is the least number of presentations. A round of every case is never cut short."""

    size: int = Field(default=1000, ge=1, le=MAX_SIZE)
    without: tuple[str, ...] = ()

    @field_validator("without", mode="before")
    @classmethod
    def _as_names(cls, given: object) -> list[str]:
        return names_in(given)


def configure(request: Request) -> WalletConfig:
    config = request.resolve(WalletConfig)
    without = RULEBOOK.left_out(config.without)
    if basic := sorted(BASIC.intersection(without)):
        raise UsageError(f"plain cases rest on {', '.join(basic)}", "without", "keep these rules")
    return config.model_copy(update={"without": without})


def left_out(package: Package) -> tuple[str, ...]:
    manifest = package.evaluator.manifest
    return tuple(manifest.config.get("without", ())) if manifest and manifest.config else ()
