"""The `synthworld` command. A command's module is imported only when that command runs."""

import gc
import os
import signal
import sys
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from synthworld.cli.commands import COMMANDS, SECTIONS
from synthworld.core.errors import SynthWorldError, UsageError

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""Python's own threshold has it search for cycles again and again among imports and records."""


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        module, summary = COMMANDS[cmd_name]
        function = getattr(import_module(f"synthworld.cli.{module}"), cmd_name.replace("-", "_"))
        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        app.command(cmd_name, help=function.__doc__ or summary)(function)
        return typer.main.get_command(app)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name, summary) for name, (_, summary) in commands.items()])


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"synthworld {version('synthworld')}")
        raise typer.Exit


def _root(
    version: bool = typer.Option(False, "--version", callback=_show_version, help="Show it."),
) -> None:
    """Deterministic, safely fictional identity worlds with an answer key.

    Start with `synthworld materialize`. Exit codes: 0 done, however low the score; 1 invalid
    input or a failed gate; 2 bad usage.
    """


def run(arguments: list[str] | None = None) -> int:
    """Runs one command and gives its exit code."""
    app = typer.Typer(cls=_Commands, callback=_root, add_completion=False, rich_markup_mode=None)
    return exit_code(app, arguments, "synthworld")


def exit_code(app: typer.Typer, arguments: list[str] | None = None, name: str | None = None) -> int:
    """Runs an app, printing what the user can mend in place of a traceback."""
    try:
        typer.main.get_command(app)(arguments, name)
    except SystemExit as stop:
        return int(stop.code or 0)
    except SynthWorldError as error:
        return _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        place = "" if error.filename is None else f"{os.fsdecode(error.filename)}: "
        return _fail(f"{place}{error.strerror or error}", 1)
    except MemoryError:
        return _fail("ran out of memory\n  Remedy: allow more, or use a smaller input", 1)
    return 0


def _fail(message: str, code: int) -> int:
    from synthworld.core.text import printable

    print(f"Error: {printable(message)}", file=sys.stderr)
    return code


def _interrupt_again(lost: Any) -> None:
    """An interrupt that lands in a finaliser cannot be raised there, and Python would drop it."""
    if issubclass(lost.exc_type, Exception | SystemExit):
        sys.__unraisablehook__(lost)
    else:
        from threading import Timer

        Timer(0.01, os.kill, (os.getpid(), signal.SIGTERM)).start()


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that writers clean up
    sys.unraisablehook = _interrupt_again
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    code = run()
    for stop in signal.SIGINT, signal.SIGTERM:
        signal.signal(stop, signal.SIG_IGN)  # a second Ctrl-C must not land in an exit handler
    gc.freeze()  # or Python would search all that is left for cycles, only to exit
    sys.exit(code)
