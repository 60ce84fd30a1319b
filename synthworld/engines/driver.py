"""The driver: it puts a task's questions to a system, and writes the submission."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace
from typing import Any, BinaryIO

from synthworld.core.canonical import json_lines
from synthworld.core.package import Tree
from synthworld.core.system import About, Options, System
from synthworld.engines.methods import Method, Question
from synthworld.engines.watch import Watch, timings, watching
from synthworld.scoring.documents import pieces

Start = Callable[..., Any]
"""A class, or anything else that makes a system from what exists at the start."""

RECORDS_AN_ANSWER = 100
"""An answer about a whole population has the time and the size of one for each so many records."""


@dataclass(frozen=True)
class Questions:
    """How a task is put to a system."""

    methods: tuple[Method, ...]
    ask: Callable[[Tree, Start], object]
    """Starts the system, calls its methods, and gives the submission: a document, whose long lists
    may be `Listed`, or an iterator of the rows of a JSON lines file.
    """
    start_line: Callable[..., Mapping[str, Any]] = dict
    """What a program's first line holds, from the arguments of a class's constructor."""
    notice: str = ""
    """What a user is told before their class or program starts, if a run changes what it holds."""
    handed: Callable[[Any], object] = lambda argument: argument
    """A constructor's argument as a user's system gets it. Our baselines get it as it is."""

    def baseline(self, start: Start) -> System:
        """A class of our own as a system. It is neither watched nor checked."""
        return lambda public, out, options: write(self.ask(public, self.trusting(start)), out)

    def trusting(self, start: Start) -> Start:
        """What `ask` is given for a class of our own."""
        return lambda *given: self._wrapped(start(*given), _trusted)

    def answered_by(self, function: Callable[..., object]) -> System:
        """A function as a baseline, for a task that has one method."""
        [method] = self.methods
        return self.baseline(lambda: SimpleNamespace(**{method.name: function}))

    def adapter(self, opening: Callable[..., Iterator[Any]]) -> System:
        """Real software as a system.

        `opening` gets the options and a constructor's arguments, and yields the system once.
        """

        def run(public: Tree, out: BinaryIO, options: Options) -> About:
            opened = partial(contextmanager(opening), options)
            with watching(options.timeout) as watch:
                return self.drive(opened, watch, public, out)

        return run

    def drive(
        self,
        opened: Callable[..., AbstractContextManager[Any]],
        watch: Watch,
        public: Tree,
        out: BinaryIO,
    ) -> About:
        """Writes what the system that `opened` gives answers. Every call to it is watched."""
        system = None

        def start(*given: object) -> SimpleNamespace:
            nonlocal system
            given = tuple(map(self.handed, given))
            system = watch.call("at the start", lambda: stack.enter_context(opened(*given)))
            return self._wrapped(system, partial(_watched, watch))

        with ExitStack() as stack:
            write(self.ask(public, start), out)
            watch.call("at the end", stack.close)
        about = getattr(system, "about", About())  # an engine may have timed its own requests
        return replace(about, timings=about.timings or timings(watch.latencies))

    def _wrapped(self, system: object, wrap: Callable[..., object]) -> SimpleNamespace:
        wrapped = SimpleNamespace()
        for method in self.methods:
            if found := getattr(system, method.name, getattr(system, method.fallback, None)):
                setattr(wrapped, method.name, wrap(method, found))
        return wrapped


def _trusted(method: Method, function: Callable[..., object]) -> Callable[..., Any]:
    if not isinstance(method, Question):
        return function
    return lambda *arguments: method.trusted(function(*arguments), *arguments)


def _watched(watch: Watch, method: Method, function: Callable[..., object]) -> Callable[..., Any]:
    place = method.place
    if not isinstance(method, Question):
        return lambda *arguments: watch.call(partial(place, *arguments), function, *arguments)

    def answer(arguments: tuple[Any, ...]) -> Any:
        return method.checked(function(*arguments), *arguments)

    def ask_all(*tables: Iterable[object]) -> Any:
        lists = tuple(map(list, tables))
        watch.answers = 1 + sum(map(len, lists)) // RECORDS_AN_ANSWER
        answered = watch.ask(f"in {method.name}", answer, lists)
        watch.answers = 1
        return answered

    if method.about is None:
        return ask_all
    return lambda *arguments: watch.ask(partial(place, *arguments), answer, arguments)


def write(submission: object, out: BinaryIO) -> None:
    """An iterator's rows are written as JSON lines, and anything else as one JSON document."""
    if isinstance(submission, Iterator):
        out.writelines(json_lines([row]) for row in submission)
    else:
        out.writelines(pieces(submission))
        out.write(b"\n")
