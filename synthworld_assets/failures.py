"""A step that the user can mend fails with its cause first, and with a remedy that suits the UI."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from synthworld.core.errors import SynthWorldError

_OF_A_SYSTEM = (
    "task policy request url timeout batch tools resource protocol issuer-port issuer-url "
    "allow-remote rate"
)
_IN_THE_UI = {
    "size": "`size` in the run's config",
    "config": "`config_file` in the run's config",
    "key-file": "`key_file` in the run's config",
    **{flag: f"`{flag.replace('-', '_')}` in the systems file" for flag in _OF_A_SYSTEM.split()},
}
_COMMAND_OR_FLAG = re.compile(r"`[^`]*`|(?<![\w-])--([a-z][a-z-]*)")


class Refusal(dg.Failure):
    """Dagster shows a `Failure` as it is, but buries any other error under its own traceback."""

    def __init__(self, error: SynthWorldError | OSError) -> None:
        self.error = error
        super().__init__(_told(error), allow_retries=False)


@contextmanager
def cause_first() -> Iterator[None]:
    try:
        yield
    except (SynthWorldError, OSError) as error:
        raise Refusal(error) from None


def _told(error: SynthWorldError | OSError) -> str:
    if isinstance(error, OSError):
        place = error.filename and os.fsdecode(error.filename)
        return str(SynthWorldError(error.strerror or str(error), place))
    remedy = error.remedy and _without_flags(error.remedy)
    return str(SynthWorldError(error.cause, error.place, remedy, line=error.line))


def _without_flags(remedy: str) -> str:
    """A flag becomes the setting that stands for it. Where there is none, a command is needed."""
    flags = set(_COMMAND_OR_FLAG.findall(remedy)) - {""}
    if flags - _IN_THE_UI.keys():
        return f"this takes the `synthworld` command, in a terminal: {remedy}"
    return _COMMAND_OR_FLAG.sub(lambda found: _IN_THE_UI.get(found[1], found[0]), remedy)
