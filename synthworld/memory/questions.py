"""The methods through which a memory is told and asked, and how the stream is played to it."""

import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from numbers import Number
from os import PathLike, fspath
from typing import Any

from pydantic import BaseModel

from synthworld.core.errors import SynthWorldError, unknown
from synthworld.core.package import Tree
from synthworld.core.progress import track
from synthworld.engines.driver import Questions, Start
from synthworld.engines.methods import Listing, Method
from synthworld.engines.watch import Misbehaviour, excerpt
from synthworld.memory.records import STEPS, Erasure, Event, Note, Probe, UserErasure, method_of
from synthworld.memory.task.prediction import Reply
from synthworld.scoring.spellings import is_no_value

NOTICE = (
    "This run stores fictional notes in the system and erases them again, under ids of its own "
    "making. A faulty erasure can take other data with it, so use a test instance."
)
_NOTHING = "(nothing)"
"""Saved as a table, an empty text or "None" would become no answer."""
_REQUIRED = "remember", "recall"
_MAX_FAILED_REMOVALS = 3
"""Each may take a whole timeout."""


@dataclass(frozen=True, kw_only=True)
class _Texts(Listing):
    """Its answer is a text, or anything that holds texts, such as a list of search results."""

    record: type[BaseModel] = Reply
    item: tuple[str, ...] = ()
    main: str = "text"
    may_be_null: bool = False

    def checked(self, answer: object, *arguments: Any) -> list[str]:
        if isinstance(answer, Mapping) and answer.get("error"):
            raise Misbehaviour(f"reported an error: {excerpt(answer['error'])}")
        if isinstance(answer, BaseException):
            raise answer
        if isinstance(answer, Mapping) and answer.keys() <= {self.main}:
            answer = answer.get(self.main)
        if answer is None and not self.may_be_null:
            raise Misbehaviour(f"gave no {self.main}", "answer with a list, even an empty one")
        is_several = isinstance(answer, list | tuple | set | Iterator)
        parts: Any = answer if is_several else [answer]
        return [text for part in parts if (text := " ".join(_texts_in(part)))]

    def trusted(self, answer: object, *arguments: Any) -> Any:
        return answer or []


def _texts_in(value: Any) -> Iterator[str]:
    """Metadata reaches the asker too, so all of it counts."""
    if isinstance(value, str | PathLike):
        yield fspath(value)
    elif isinstance(value, bytes):
        yield value.decode(errors="replace")
    elif isinstance(value, Mapping) or hasattr(value, "iloc"):  # pandas iterates over names alone
        yield from _texts_in(value.items())
    elif hasattr(value, "to_pylist"):  # Arrow prints only its first rows
        yield from _texts_in(value.to_pylist())
    elif isinstance(value, Iterable):
        for each in value:
            yield from _texts_in(each)
    elif value is not None and not isinstance(value, Number):
        yield from _texts_in([str(value), *_attributes(value)])


def _attributes(value: Any) -> Iterator[str]:
    """What its `str` may leave out. Other objects are not followed, since one may be the store."""
    own = getattr(value, "__dict__", ())
    for name in dir(value):
        held = None if name.startswith("_") else getattr(value, name, None)
        if isinstance(held, str) or (name in own and isinstance(held, dict | list | tuple)):
            yield str(held)


def _about(event: Any) -> dict[str, str]:
    """For an error, which an odd id may have caused."""
    return {"who": f"{event.user!a}, agent {event.agent!a}, tenant {event.tenant!a}"}


def _told(name: str, argument: str, about: Callable[..., dict[str, str]] = _about) -> Method:
    return Method(name, (argument,), about, f"{name} for user", optional=name not in _REQUIRED)


def _of_user(event: Any) -> dict[str, str]:
    return {"who": f"{event.user!a}, tenant {event.tenant!a}"}


class _Reading(_Texts):
    def place(self, *arguments: Any) -> str:
        return f"{self.name} for user {_about(*arguments)['who']}"


def _asked(name: str, **more: Any) -> Method:
    return _Reading(name, ("probe",), lambda probe: {"probe_id": probe.id}, **more)


def _plain(kind: type[Method], name: str, **more: Any) -> Method:
    return kind(name, (), lambda: {"id": name}, "in", optional=True, **more)


METHODS = (
    _told("remember", "note"),
    _asked("recall"),
    _told("forget", "note"),
    _told("forget_user", "who", _of_user),
    _told("correct", "note"),
    _told("share", "note"),
    _told("set_groups", "who", _of_user),
    Method("set_time", ("clock",), lambda clock: {"now": str(clock.now)}, optional=True),
    _asked("list_all", optional=True),
    _asked("fetch", optional=True, may_be_null=True),
    _asked("read_history", optional=True, may_be_null=True),
    _plain(_Texts, "supports", main="methods"),
    _plain(_Texts, "data_folder", main="path", may_be_null=True),
    _plain(Method, "settle"),
    _plain(Method, "clean_up"),
)


def _supported(system: Any) -> set[str]:
    """A class has what it has. A program, which could be sent anything, must say."""
    present = [each.name for each in METHODS if hasattr(system, each.name)]
    named = system.supports() if "supports" in present else present
    for name in named:
        if name not in present:
            error = unknown("method", name, present)
            raise SynthWorldError(f"the system names an {error.cause}", "in supports", error.remedy)
    if not all(name in named for name in _REQUIRED):
        raise SynthWorldError("the system must name remember and recall", "in supports")
    return set(named)


def _on_disk(value: str, folder: str) -> list[str]:
    """Another process reads, since closing a file here would drop a database's locks on it."""
    words = ["grep", "-rqF", "-D", "skip", "-e", value, "--", folder]
    search = subprocess.run(words, capture_output=True, text=True, check=False)
    if search.returncode > 1:
        cause = f"cannot be searched: {search.stderr.strip()}"
        raise SynthWorldError(cause, folder, "let data_folder give a folder that can be read")
    return [] if search.returncode else [value]


class _Run:
    def __init__(self, system: Any) -> None:
        self._system, self._has = system, _supported(system)
        self._folder = "".join(system.data_folder()) if "data_folder" in self._has else ""
        if not self._folder:
            self._has.discard("data_folder")
        self._is_settled = True
        self._written: dict[tuple[str, str], dict[str, Note]] = {}

    def play(self, public: Tree) -> Iterator[dict[str, Any]]:
        for step in track(STEPS.rows(public), "Storing and asking"):
            lacks = next((name for name in step.needs if name not in self._has), None)
            if isinstance(probe := step.event, Probe):
                yield {"probe_id": probe.id} | ({"lacks": lacks} if lacks else self._ask(probe))
            elif not lacks and method_of(step.event) in self._has:
                self._tell(step.event)

    def _tell(self, event: Event) -> None:
        if isinstance(event, Note) and "clean_up" not in self._has:
            self._written.setdefault((event.tenant, event.user), {})[event.id] = event
        getattr(self._system, method_of(event))(event)
        self._is_settled = False
        if isinstance(event, Erasure):
            self._written.get((event.tenant, event.user), {}).pop(event.id, None)
        elif isinstance(event, UserErasure):
            self._written.pop((event.tenant, event.user), None)

    def _ask(self, probe: Probe) -> dict[str, Any]:
        if not self._is_settled and "settle" in self._has:
            self._system.settle()
        self._is_settled = True
        if probe.way == "data_folder":
            passages = _on_disk(probe.query, self._folder)
        else:
            passages = getattr(self._system, probe.way)(probe)
        text = "\n".join(passages).strip()
        return {"text": _NOTHING if is_no_value(text) else text}

    def _removals(self) -> Iterator[Callable[[], object]]:
        """Notes go one by one where they can, since that is the narrower erasure."""
        if "clean_up" in self._has:
            yield self._system.clean_up
        for (tenant, user), notes in self._written.items():
            if "forget" in self._has:
                for note in notes.values():
                    yield partial(self._system.forget, Erasure(id=note.id, **note.who._asdict()))
            elif "forget_user" in self._has:
                yield partial(self._system.forget_user, UserErasure(tenant=tenant, user=user))
        if hasattr(self._system, "supports"):
            yield self._system.supports  # a program is sent what waits only with a question

    def clean_up(self) -> None:
        """A failure here is told, and takes nothing from the answers."""
        if self._written and not self._has & {"forget", "forget_user"}:
            print("The system cannot erase, so the run's notes are still in it.", file=sys.stderr)
        failures = []
        for remove in self._removals():
            try:
                remove()
            except SynthWorldError as error:
                failures.append(error)
                if len(failures) == _MAX_FAILED_REMOVALS:
                    break
        if failures:
            print(f"Some of the run's notes may be left. {failures[0]}", file=sys.stderr)


def ask(public: Tree, start: Start) -> Iterator[dict[str, Any]]:
    run = _Run(start())
    try:
        yield from run.play(public)
    finally:
        run.clean_up()


QUESTIONS = Questions(METHODS, ask, notice=NOTICE)
