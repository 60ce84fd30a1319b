"""A system under test: what it may be told, and what it says of itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from synthworld.core.config import as_paths
from synthworld.core.errors import UsageError
from synthworld.core.package import Tree

MAX_TIMEOUT = 86_400
MIN_RATE, MAX_RATE = 0.1, 10_000


@dataclass(frozen=True)
class Options:
    """What a user may tell a system under test."""

    policy: Path | None = None
    url: str | None = None
    command: tuple[str, ...] = ()
    timeout: float = 30.0
    """Seconds for one answer."""
    batch: int = 1
    """Questions in one request."""
    version: str | None = None
    """For the receipt, in place of what the system says of itself."""
    request: Path | None = None
    """A file that says what a request to the policy looks like."""
    tools: Path | None = None
    """The tools of an MCP server that are safe to call."""
    resource: str | None = None
    """Its tokens' audience, if that is not its `url`."""
    protocol: str | None = None
    """The one revision of MCP to speak."""
    issuer_port: int | None = None
    issuer_url: str | None = None
    """The address under which the server reaches that port, if not directly."""
    allow_remote: bool = False
    rate: float | None = None
    """HTTP requests a second, at most."""
    model: str | None = None
    """A Hugging Face model's name or folder."""

    def __post_init__(self) -> None:
        as_paths(self, "policy", "request", "tools")
        if self.issuer_port is not None and not 0 < self.issuer_port < 65_536:
            raise UsageError("must be from 1 to 65535", "issuer port")
        if self.rate is not None and not MIN_RATE <= self.rate <= MAX_RATE:
            raise UsageError(f"must be from {MIN_RATE} to {MAX_RATE:,} requests a second", "rate")
        if not 0 < self.timeout <= MAX_TIMEOUT:
            raise UsageError(f"must be above 0 and at most {MAX_TIMEOUT:,} seconds", "timeout")
        if self.batch < 1:
            raise UsageError("must be at least 1", "batch")


@dataclass(frozen=True)
class About:
    """What a system says of itself, for the receipt."""

    version: str | None = None
    policy_sha256: str | None = None
    timings: Mapping[str, float] = field(default_factory=dict)
    """Latencies. They differ from run to run, so no digested file holds them."""


System = Callable[[Tree, BinaryIO, Options], About | None]
"""Reads a public tree and writes a submission."""
