"""Systems' answers and wrong cases, as the evaluator's pages show them."""

from collections.abc import Mapping
from itertools import chain, zip_longest
from pathlib import Path

from synthworld import api
from synthworld.core.errors import SynthWorldError
from synthworld.core.package import Package
from synthworld.core.report import Failure, Report
from synthworld.explorer.artifacts import Projection
from synthworld.explorer.family_view import view_of
from synthworld.scoring.wrong_cases import LISTED_PER_KIND, MAX_FAILURES

MAX_REVIEWED = 200


def listed(report: Report) -> dict[str | None, list[Failure]]:
    """The wrong cases that a report page shows, by kind."""
    kinds: dict[str | None, dict[str, Failure]] = {}
    for failure in report.failures:
        kinds.setdefault(failure.kind, {}).setdefault(failure.id, failure)
    return {kind: list(cases.values())[:LISTED_PER_KIND] for kind, cases in kinds.items()}


def reviewed(package: Package, reports: Mapping[str, Report], focus: str | None) -> list[str]:
    """The cases to add to a sample: some of every system and kind, with their companions."""
    groups = [group for report in reports.values() for group in listed(report).values()]
    wrong = (failure.id for failure in chain(*zip_longest(*groups)) if failure)
    ids = [focus] if focus else list(dict.fromkeys(wrong))[:MAX_REVIEWED]
    ids += [part for id in ids if " " in id for part in id.split(" ")]  # the records of a pair
    if ids and (view := view_of(package.public)):
        ids.extend(view.companions(package, set(ids)))
    return ids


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
        answers, suspects = None, report.suspects or ()
        if package and view and name in predictions:
            path = predictions[name]
            answers = view.answers(package, path, ids)
            lacks_details = any(is_shown(id) for group in report.unlisted for id in group.ids)
            is_abridged = len(report.failures) <= MAX_FAILURES
            if is_abridged and (lacks_details or not report.names_every_failure):
                report = api.score(api.task_of(package, path), package, path, abridge=False)
        failures: list[object] = [each for each in report.failures if is_shown(each.id)]
        for group in report.unlisted:
            failures += ({"id": id, "field": group.field} for id in group.ids if is_shown(id))
        systems.append(
            {
                "name": name,
                "answers": answers,
                "failures": failures,
                "failure_count": report.failure_count,
                "complete": report.names_every_failure,
                "suspects": [each.model_dump(exclude={"cases"}) for each in suspects[:1]],
            }
        )
    return systems
