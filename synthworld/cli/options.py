"""Options that several commands share, and how commands print."""

import os
import shlex
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from synthworld.core.canonical import indented
from synthworld.core.errors import UsageError
from synthworld.core.text import printable

Output = Annotated[Path, Option(help="Where to write. It must not exist.")]
Seed = Annotated[int | None, Option(help="The world's seed.  [default: 20260719]")]
Size = Annotated[int | None, Option(help="Actions, people or cells, as the family counts.")]
Tier = Annotated[
    str | None, Option(help="A size and style, if the family has any. A wrong name lists them.")
]
ConfigFile = Annotated[Path | None, Option(help="Settings as JSON, TOML or YAML.")]
Without = Annotated[
    list[str] | None,
    Option(metavar="RULE", help="A rule that your system lacks. Repeat it; * is a wildcard."),
]
With = Annotated[
    list[str] | None, Option("--with", metavar="GROUP", help="An optional group of rules to add.")
]
Preset = Annotated[
    str | None, Option(help="The rules of a common kind of system. A wrong name lists them.")
]
Access = Annotated[
    Path | None, Option(help="With a directory's export: a CSV file of which group may do what.")
]
OwnNames = Annotated[
    bool, Option("--own-names", help="Keep your names of groups, roles and resources.")
]
KeyFile = Annotated[Path | None, Option(help="A key from `keygen`, for a blind run.")]
Workers = Annotated[int, Option(min=1, help="Processes to use. They never change the bytes.")]
PublicOnly = Annotated[bool, Option("--public-only", help="Leave out evaluator/.")]
PublicPackage = Annotated[Path, Option(help="A package's public/ folder.")]
BenchmarkRoot = Annotated[Path | None, Option(help="The folder that holds public/ and evaluator/.")]
Predictions = Annotated[Path, Option(help="The system's trace or predictions.")]
Program = Annotated[
    list[str] | None, Argument(metavar="[-- PROGRAM...]", help="For command and mcp.")
]
Command = Annotated[str | None, Option(help="That program, as one string.")]
Policy = Annotated[Path | None, Option(help="For a policy engine: your own.")]
Url = Annotated[str | None, Option(help="For a server: its address.")]
Batch = Annotated[int, Option(help="For a server: questions in one request.")]
Timeout = Annotated[float, Option(help="Seconds for one answer.")]
Labels = Annotated[
    list[str] | None, Option(help="For spans: score only these labels, with commas between them.")
]
LabelMap = Annotated[
    str | None, Option(help="For spans: a file that maps your labels to ours, or a built-in map.")
]
Offsets = Annotated[
    str | None, Option(help="For spans: code-points, utf-16 or bytes.  [default: code-points]")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]

WORKERS = min(os.cpu_count() or 1, 8)


def given(**settings: object) -> dict[str, object]:
    """The settings whose options were typed. `with_` stands for `with`."""
    return {name.rstrip("_"): value for name, value in settings.items() if value}


def program_words(program: list[str] | None, command: str | None) -> tuple[str, ...]:
    if program and command:
        raise UsageError("the program is given twice", remedy="use either --command or --")
    try:
        return tuple(program or shlex.split(command or ""))
    except ValueError as error:
        raise UsageError(str(error), "--command", "quote it as in a shell") from None


def say(text: str) -> None:
    print(printable(text))


def say_json(value: object) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(indented(value))
    sys.stdout.buffer.flush()
