"""Systems' answers and wrong cases, as the evaluator's pages show them."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, zip_longest
from pathlib import Path

from synthworld import api, registry
from synthworld.core.errors import SynthWorldError
from synthworld.core.family import Family, Task
from synthworld.core.glossary import Glossary
from synthworld.core.package import Package
from synthworld.core.report import Failure, Report, Unlisted
from synthworld.core.text import accounts, left_undiagnosed
from synthworld.explorer.artifacts import Projection
from synthworld.explorer.family_view import view_of
from synthworld.scoring.wrong_cases import MAX_FAILURES, abridged, batches

_DETAILS = {"id", "expected", "observed", "why"}


def task_of(report: Report) -> tuple[Family, Task] | None:
    """A report that does not name its task is known by having most of the task's headline."""
    tasks = [(family, task) for family in registry.families() for task in family.tasks]
    if report.task_name:
        return next((each for each in tasks if each[1].name == report.task_name), None)
    names = {metric.name for metric in report.metrics}

    def share(task: Task) -> float:
        return len(names.intersection(task.headline)) / max(1, len(task.headline))

    family, task = max(tasks, key=lambda each: share(each[1]))
    return (family, task) if share(task) > 0.5 else None


def glossary_of(report: Report) -> Glossary:
    found = task_of(report)
    return found[1].glossary if found else Glossary()


def _in_turns(lists: Iterable[Iterable[str]]) -> Iterator[str]:
    return filter(None, chain.from_iterable(zip_longest(*lists)))


def _under_review(reports: Iterable[Report], room: int) -> list[str]:
    """Some wrong cases of every system and batch, in turns. Those with details come first."""
    shown = [abridged(report) for report in reports]
    detailed = [report.model_copy(update={"unlisted": ()}) for report in shown]
    alike = (batch.ids for report in detailed for batch in batches(report))
    others = (batch.ids[:room] for report in shown for batch in report.unlisted)
    return list(dict.fromkeys(chain(_in_turns(alike), _in_turns(others))))[:room]


def held(package: Package, reports: Mapping[str, Report]) -> set[str] | None:
    """The wrong cases of one task that the package's Explorer is sure to hold. None means all."""
    view = view_of(package.public)
    if view is None or view.fits(package.public):
        return None
    return set(_under_review(reports.values(), view.room))


def reviewed(package: Package, reports: Mapping[str, Report], focus: str | None) -> list[str]:
    """The cases to add to a sample, with their companions."""
    view, ids = view_of(package.public), [focus] if focus else []
    if view is None:
        return ids
    for task in () if focus else dict.fromkeys(report.task for report in reports.values()):
        ids += _under_review((each for each in reports.values() if each.task == task), view.room)
    ids += [part for id in ids if " " in id for part in id.split(" ")]  # the records of a pair
    return [*ids, *view.companions(package, set(ids))] if ids else []


def check_reports(reports: Mapping[str, Report], digests: tuple[str, str]) -> None:
    for name, report in reports.items():
        if tuple(digest for _, digest in report.artifact_checksums) != digests:
            remedy = "give the package that it was scored on, or score the system on this one"
            raise SynthWorldError("was scored on another package", f"the report of {name}", remedy)


def scored(
    package: Package, predictions: Mapping[str, Path], reports: Mapping[str, Report]
) -> dict[str, Report]:
    """`reports`, and one more for each submission that has none."""
    return dict(reports) | {
        name: api.score(api.task_of(package, path), package, path, diagnose=True, abridge=False)
        for name, path in predictions.items()
        if name not in reports
    }


def submissions(
    projection: Projection,
    package: Package | None,
    predictions: Mapping[str, Path],
    reports: Mapping[str, Report],
) -> list[dict[str, object]]:
    """For each system, what it said about the projection's cases."""
    ids = {node.source_id for node in projection.nodes}

    def is_shown(id: str) -> bool:
        return id in ids or id.partition(" ")[0] in ids

    view = package and view_of(package.public)
    systems: list[dict[str, object]] = []
    for name, report in reports.items():
        found, glossary = task_of(report), glossary_of(report)
        likeliest = [
            f"Likely fault: {each.description} {accounts(report, each)} "
            f"{each.caveat or ''} {left_undiagnosed(report)}"
            for each in filter(None, [report.first_suspect])
        ]
        answers = None
        if package and view and name in predictions:
            path = predictions[name]
            answers = view.answers(package, path, ids)
            lacks_details = any(is_shown(id) for group in report.unlisted for id in group.ids)
            is_abridged = len(report.failures) <= MAX_FAILURES
            if is_abridged and (lacks_details or not report.names_every_failure):
                task = found[1] if found else api.task_of(package, path)
                report = api.score(task, package, path, abridge=False)
        failures = [
            each.model_dump(include=_DETAILS) | _in_words(each, glossary)
            for each in report.failures
            if is_shown(each.id)
        ]
        for group in report.unlisted:
            told = _in_words(group, glossary)
            failures += ({"id": id} | told for id in group.ids if is_shown(id))
        systems.append(
            {
                "name": name,
                "answers": answers,
                "failures": failures,
                "failure_count": report.failure_count,
                "complete": report.names_every_failure,
                "suspects": likeliest,
            }
        )
    return systems


def _in_words(case: Failure | Unlisted, glossary: Glossary) -> dict[str, object]:
    return {"field": case.field, "scope": case.scope, "mistake": glossary.mistake(case)}
