"""What holds for a system on every registered task."""

import json
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from tempfile import mkdtemp
from types import SimpleNamespace

import msgspec
import pytest

from synthworld import api, registry
from synthworld.core.canonical import json_lines
from synthworld.core.errors import SynthWorldError
from synthworld.engines.methods import Question
from synthworld.extraction.records import ANSWERS
from synthworld.redaction.truth import annotated
from synthworld.systems.fixture import Trial
from synthworld.systems.run import run_system
from synthworld.worlds.population.identity import MEMBERSHIPS
from synthworld.worlds.population.linking import clusters_of

TASKS = {task.name: (family, task) for family in registry.families() for task in family.tasks}
SIZES = {"agentic": 200}

REPLAYING_PROGRAM = """
import json, sys
start = json.loads(input())
assert (start["type"], start["task"]) == ("start", sys.argv[1])
for line, call in zip(sys.stdin, map(json.loads, open(sys.argv[2])), strict=True):
    message = json.loads(line)
    if "reply" in call:
        print(json.dumps({"id": message.pop("id"), **call["reply"]}), flush=True)
    assert message == call["message"]
"""


def true_spans(package):
    return [[span.found for span in row.answer_key.spans] for row in ANSWERS.rows(package)]


def true_redactions(package):
    return [
        [(each.label, each.start, each.end) for each in spans] for _, spans, _ in annotated(package)
    ]


def true_clusters(package):
    return [clusters_of((row.record_id, row.entity_id) for row in MEMBERSHIPS.rows(package))]


ANSWER_KEYS = {
    "extraction": true_spans,
    "redaction": true_redactions,
    "entity-resolution": true_clusters,
    "ambiguity-memberships": true_clusters,
}
"""The true answer to each question in turn, for the tasks whose public data does not settle it."""


def calls_of_reference(task, public, output, monkeypatch):
    """Runs `reference`, and gives each call that it got: the method, its arguments, its answer."""
    questions, calls = resolve_name(task.questions.target), []
    ask = questions.ask

    def noted(method, function, *arguments):
        arguments = arguments if method.about else tuple(map(list, arguments))
        answer = function(*arguments)
        answer = list(answer) if isinstance(answer, Iterator) else answer
        calls.append((method, arguments, answer))
        return answer

    def noting(start, *given):
        system, methods = start(*given), questions.methods
        return SimpleNamespace(
            **{each.name: partial(noted, each, getattr(system, each.name)) for each in methods}
        )

    with monkeypatch.context() as patch:
        patch.setitem(vars(questions), "ask", lambda tree, start: ask(tree, partial(noting, start)))
        run_system("reference", public, output, task=task.name)
    return calls


def as_class(task, calls):
    """A class that expects these calls, and gives their answers."""

    def begin(self, *given):
        self.calls = iter(calls)

    def replaying(method):
        def replay(self, *arguments):
            expected = next(self.calls)
            assert (method, arguments) == expected[:2]
            return expected[2]

        return replay

    methods = {each.name: replaying(each) for each in task.questions.methods}
    return type("Replaying", (), {"__init__": begin, **methods})


def as_program(task, calls, folder):
    """The words of a program that does the same."""
    lines = []
    for method, arguments, answer in calls:
        named = dict(zip(method.arguments, arguments, strict=True))
        lines.append({"message": {"type": method.name, **named}})
        if isinstance(method, Question):
            plain = msgspec.to_builtins(answer)
            lines[-1]["reply"] = plain if isinstance(plain, dict) else {method.main: plain}
    (script := folder / "calls.jsonl").write_bytes(json_lines(lines))
    return sys.executable, "-S", "-c", REPLAYING_PROGRAM, task.name, script


def withheld(calls, nothing, every):
    """The calls with no answer to all questions or to every other one, or to part of a list."""
    for number, (method, arguments, answer) in enumerate(calls):
        if not method.about and every > 1:
            answer = answer[1::every]
        elif isinstance(method, Question) and number % every == 0:
            answer = nothing(method)
        yield method, arguments, answer


def scores(report):
    return json.loads(report.model_dump_json(exclude={"system", "predictions_sha256"}))


@pytest.mark.parametrize("name", TASKS)
def test_every_task_drives_a_class_and_a_program(name, tmp_path, monkeypatch):
    family, task = TASKS[name]
    request = api.Request(3, size=SIZES.get(family.name, 60))
    package = api.verify(api.build(family.name, tmp_path / "package", request))
    trial = Trial(package, lambda: Path(mkdtemp(dir=tmp_path)))
    public = shutil.copytree(package.public.path, tmp_path / "alone" / "public")
    submission = tmp_path / f"reference{task.suffix}"
    calls = calls_of_reference(task, public, submission, monkeypatch)
    expected = scores(api.score(task, package, submission, diagnose=True))

    assert scores(trial.run(as_class(task, calls))) == expected
    program = as_program(task, calls, tmp_path)
    assert scores(trial.run("command", command=program, task=name)) == expected

    if name in ANSWER_KEYS:
        assert expected["failure_count"] > 0
        answers = zip(calls, ANSWER_KEYS[name](package), strict=True)
        calls = [(method, arguments, answer) for (method, arguments, _), answer in answers]
    else:
        assert trial.check("reference", task=name).failure_count == 0
    assert trial.check(as_class(task, calls)).failure_count == 0

    for every in 1, 2:
        for nothing in lambda _: None, lambda _: [], lambda _: {}, lambda it: {it.main: None}:
            silent = as_class(task, list(withheld(calls, nothing, every)))
            with pytest.raises((AssertionError, SynthWorldError)) as refusal:
                trial.check(silent)
            assert "the system raised" not in str(refusal.value)
