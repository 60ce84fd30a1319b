"""Running a system on a public tree, and leaving its submission and receipt."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import chdir
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from synthworld import registry
from synthworld.core.canonical import canonical, file_sha256
from synthworld.core.config import StrPath
from synthworld.core.errors import SynthWorldError, UsageError, unknown
from synthworld.core.family import Adapter, Task
from synthworld.core.inputs import listed
from synthworld.core.outputs import check_target, new_file
from synthworld.core.package import Tree, open_public
from synthworld.core.receipt import Receipt, receipt_path
from synthworld.core.system import About, Options
from synthworld.core.tabular import SUFFIXES
from synthworld.engines import python
from synthworld.engines.driver import Questions, Start
from synthworld.engines.methods import Listing
from synthworld.engines.watch import watching


def find_system(
    system: str | Start, public: Tree, task: str | None, options: Options
) -> tuple[Task, Adapter]:
    """A system for a tree's family, given its name, its import path or its class.

    Among several tasks, `task` chooses, or else a class's methods, or the first that has the name.
    """
    if not (isinstance(system, str) or callable(system)):
        remedy = "give its class, or a system's name"
        raise UsageError(f"an instance of {type(system).__name__} is no system", remedy=remedy)
    family = registry.family_of(public)
    tasks = [each for each in family.tasks if task in (None, each.name, *each.aliases)]
    if not tasks:
        if task and family.tasks:
            raise unknown("task", task, (each.name for each in family.tasks))
        raise UsageError(f"the family {family.name} has no task to run a system on", public.path)
    if isinstance(system, str) and ":" not in system and system != "command":
        return _named(system, tasks)
    if len(tasks) > 1:
        tasks = [_task_by_methods(system, tasks, options.timeout)]
    taken = ("command",) if system == "command" else ()
    return tasks[0], Adapter(partial(_drive, system, tasks[0]), taken)


def _named(name: str, tasks: Sequence[Task]) -> tuple[Task, Adapter]:
    known: list[str] = []
    for task in tasks:
        systems = {key: Adapter(run) for key, run in task.baselines.items()} | {**task.adapters}
        if task.reference in systems:
            systems["reference"] = systems[task.reference]
        if name in systems:
            return task, systems[name]
        known += systems
    raise unknown("system", name, dict.fromkeys([*known, "command", "FILE.py:CLASS"]))


def _task_by_methods(system: str | Start, tasks: Sequence[Task], timeout: float) -> Task:
    if isinstance(system, str) and system != "command":
        with chdir("."), watching(timeout) as watch:
            system = watch.call("at the start", python.load, system)
    fitting = [each for each in tasks if not python.missing(system, _questions(each).methods)]
    if len(fitting) != 1:
        methods = (f"{each.name} (for {_questions(each).methods[0].name})" for each in tasks)
        remedy = f"give --task {' or '.join(methods)}"
        raise UsageError("it is not clear which task the system is for", remedy=remedy)
    return fitting[0]


def _questions(task: Task) -> Questions:
    if task.questions is None:
        remedy = f"write its predictions yourself, then run `synthworld evaluate {task.name}`"
        raise UsageError(f"the task {task.name} cannot drive a class or a program", remedy=remedy)
    questions: Questions = task.questions
    return questions


def _drive(system: str | Start, task: Task, public: Tree, out: BinaryIO, options: Options) -> About:
    """Runs a user's class or program. A class is imported at the start, so that is watched too."""
    from synthworld.engines import program

    questions = _questions(task)
    if questions.notice:
        print(questions.notice, file=sys.stderr)
    with watching(options.timeout) as watch:
        if system == "command":
            opened = partial(program.started, options.command, task.name, questions, watch)
        else:
            opened = partial(python.started, system, questions.methods, watch)
        about = questions.drive(opened, watch, _absolute(public), out)
    if any(isinstance(method, Listing) for method in questions.methods):
        out.flush()  # a list's ids and offsets can be checked only against the public data
        issues = task.validate(public, Path(out.name)).issues
        if errors := [issue.message for issue in issues if issue.severity == "error"]:
            raise SynthWorldError(f"the system gave an invalid answer: {listed(errors)}")
    return about


def _absolute(tree: Tree) -> Tree:
    """Rows are read while the system runs, and it may change the working folder."""
    files = {name: path.absolute() for name, path in tree.files.items()}
    return replace(tree, path=tree.path.absolute(), files=files)


def _refuse_untaken(options: Options, name: str, adapter: Adapter, task: Task) -> None:
    """An option that a system ignored would put a score under a policy that never ran."""
    for field in fields(Options):
        given = getattr(options, field.name) != field.default
        if given and field.name not in ("timeout", "version", *adapter.options):
            takers = [key for key, each in task.adapters.items() if field.name in each.options]
            remedy = f"leave it out; it is for {', '.join(takers)}" if takers else "leave it out"
            cause = f"the system {name} takes no {field.name} on the task {task.name}"
            raise UsageError(cause, remedy=remedy)


def run_system(
    system: str | Start,
    public: StrPath | Tree,
    output: StrPath,
    options: Options | None = None,
    *,
    task: str | None = None,
    label: str | None = None,
    same_ok: bool = False,
    measured: Callable[[Mapping[str, float]], object] | None = None,
    workers: int = 1,
) -> Receipt:
    """Writes a system's submission to `output`, whole or not at all, and its receipt beside it.

    `label` names the system in the receipt. `measured` is given the latencies, if there are any.
    Only our own baselines use `workers`.
    """
    options, output = options or Options(), Path(output)
    name = system if isinstance(system, str) else getattr(system, "__name__", "python")
    check_target(output, may_exist=same_ok)
    tree = public if isinstance(public, Tree) else open_public(Path(public))
    found, adapter = find_system(system, tree, task, options)
    _refuse_untaken(options, name, adapter, found)
    if output.suffix.lower() in {*SUFFIXES} - {found.suffix}:
        remedy = f"name the output {output.with_suffix(found.suffix).name}"
        raise UsageError("a system's answers are written as JSON, not as a table", output, remedy)
    if not same_ok:
        receipt_path(output).unlink(missing_ok=True)  # left by a submission that was removed
    with (
        new_file(receipt_path(output), same_ok=same_ok) as receipt_file,
        new_file(output, same_ok=same_ok) as file,
    ):
        about = adapter.run(tree.with_workers(workers), file, options) or About()
        file.flush()
        receipt = Receipt(
            task=found.name,
            public_artifact_set_sha256=tree.digest,
            system=label or name.rpartition(":")[2],
            system_version=options.version or about.version,
            policy_sha256=about.policy_sha256,
            predictions_sha256=file_sha256(Path(file.name)),
        )
        receipt_file.write(canonical(receipt))
        receipt_file.flush()  # a full disk must fail before either file appears
    if measured and about.timings:
        measured(about.timings)
    return receipt
