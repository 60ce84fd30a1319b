"""Runs a command in a process of its own, and stops it at a chosen moment or limits its room.

A moment is a count of the calls that change a disk or reach a server, so it does not depend on
timing. SYNTHWORLD_TEST_STOPS sets how many moments a test tries.
"""

import multiprocessing
import os
import random
import resource
import signal
import sys
from tempfile import NamedTemporaryFile

from synthworld import cli, registry
from tests.exports import loopback
from tests.lineage.support import PATIENCE, environment

STOPS = int(os.environ.get("SYNTHWORLD_TEST_STOPS", 3))
CHANGES = {"os.mkdir", "os.rename", "os.link", "os.remove", "sqlite3.connect", "socket.connect"}

FILE_OPERATIONS = {"open", "os.mkdir", "os.rename", "os.link", "os.remove", "os.rmdir"}
RIVAL = "rival"
"""In place of a signal: the same command runs from start to end while this one stands still."""
PRELOADED = [
    __name__,
    *(f"synthworld.cli.{module}" for module, _ in cli.COMMANDS.values()),
    *(target.partition(":")[0] for target in registry.BUILT_IN.values()),
    "synthworld_assets.lineage",
]

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(PRELOADED)


class Command:
    """Starts at once, and gets the signal `stop` just before its `moment`.

    With the folder `within`, the moments are the operations on files there, reads included.
    `room` is the size in bytes past which no file can grow.
    """

    def __init__(self, *arguments, variables=None, stop=None, moment=None, room=None, within=None):
        self._errors = NamedTemporaryFile()  # noqa: SIM115
        self._moments = _processes.RawValue("i")
        words = [str(argument) for argument in arguments]
        faults = stop, moment, room, within, self._moments
        settings = words, environment(**variables or {}), self._errors.name, *faults
        self._process = _processes.Process(target=_run, args=settings)
        self._process.start()
        self.pid = self._process.pid

    def wait(self):
        self._process.join(PATIENCE)
        if self._process.is_alive():
            self._process.kill()
            raise AssertionError("the command did not end")
        with self._errors:
            self.err = self._errors.read().decode()
        self.code, self.moments = self._process.exitcode, self._moments.value
        assert "Traceback" not in self.err, self.err
        return self


def _is_moment(event, arguments, within):
    if within:
        return event in FILE_OPERATIONS and str(arguments[0]).startswith(str(within))
    return event in CHANGES or (event == "open" and arguments[2] & os.O_CREAT)


def _strike(stop, words):
    if stop != RIVAL:
        os.kill(os.getpid(), stop)
    elif rival := os.fork():
        os.waitpid(rival, 0)
    else:
        os._exit(cli.run(words))


def _run(words, variables, errors, stop, moment, room, within, moments):
    process = os.getpid()

    def count(event, arguments):
        if _is_moment(event, arguments, within) and os.getpid() == process:
            moments.value += 1
            if moments.value == moment:
                _strike(stop, words)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ.clear()
    os.environ.update(variables)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(os.open(errors, os.O_WRONLY), 2)
    loopback.confine()
    if "HF_ENDPOINT" in variables:
        loopback.read_hub_settings()
    sys.argv[1:], sys.dont_write_bytecode = words, True
    if room:
        os.environ["PYTHONDONTWRITEBYTECODE"] = "1"  # a child would leave files that are cut short
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    sys.addaudithook(count)
    cli.main()


def stops(clean):
    """Faults for `Command`, spread over the moments of a clean run: each signal in turn."""
    draws, signals = random.Random(0), (signal.SIGTERM, signal.SIGKILL, signal.SIGINT)
    for number in range(STOPS):
        moment = 1 + int(clean.moments * (number + draws.random()) / STOPS)
        yield {"stop": signals[number % 3], "moment": moment}


def assert_stopped(command, stop, moment):
    """A signal that comes as the work ends may be too late."""
    assert command.code in (-signal.SIGKILL if stop == signal.SIGKILL else 130, 0), command.err
