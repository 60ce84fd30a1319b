"""The dataset card, with the baselines' scores, and the release's data dictionary."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from synthworld import registry
from synthworld.core.building import is_small
from synthworld.core.family import Family, Task
from synthworld.core.package import Package
from synthworld.core.report import Report
from synthworld.core.text import score_rows
from synthworld.systems.baselines import run_baselines, score_baselines

from .croissant import OWN_LICENSE, RELEASED
from .dictionary import render
from .manifest import Release, ReleasedTable
from .wheel import wheel_name

DICTIONARY = "data-dictionary.md"

Scores = dict[str, list[tuple[str, ...]]]
"""For each task, a header of metrics and a row for each baseline."""


def baseline_scores(package: Package) -> Scores:
    """Empty for a large package, on which the baselines would take longer than the export."""
    if not is_small(package):
        return {}
    with TemporaryDirectory() as scratch:
        run_baselines(package.public, Path(scratch))
        return {
            task.name: _by_baseline(task, reports)
            for task, reports in score_baselines(package, Path(scratch))
            if reports
        }


def _by_baseline(task: Task, reports: Mapping[str, Report]) -> list[tuple[str, ...]]:
    """A metric that has an overall value is given without its scopes."""
    header, *rows = score_rows(task.headline, reports)
    overall = [row for row in rows if row[0] in task.headline]
    return list(zip(header, *(overall or rows), strict=True))


def card(
    release: Release, scores: Mapping[str, Scores], repo: str | None, published: date | None
) -> str:
    families, splits = _families(release), _splits(release)
    flat = [task for each in families for task in each.tasks if task.flat and task.name in splits]
    default = next((table for table in release.tables if table.visibility == "public"), None)
    scorable = (
        task
        for task in flat
        if task.flat and task.flat.example and release.licensed
        if "test" in (table.split for table in splits[task.name])
    )
    runnable = (
        (package, task)
        for package in release.packages
        for task in registry.family(package.family).tasks
        if package.evaluator_sha256 and task.baselines
    )
    return render(
        "card.md.j2",
        front_matter=yaml.safe_dump(_front_matter(release, flat, default), sort_keys=False),
        release=release,
        repo=repo,
        year=(published or RELEASED).year,
        wheel=wheel_name(),
        dictionary=DICTIONARY,
        families=families,
        splits=splits,
        flat=flat,
        default=default,
        scorable=next(scorable, None),
        runnable=next(runnable, None),
        scores=scores,
    )


def data_dictionary(release: Release) -> str:
    return render("release-dictionary.md.j2", families=_families(release), splits=_splits(release))


def _families(release: Release) -> list[Family]:
    names = dict.fromkeys(package.family for package in release.packages)
    return [registry.family(name) for name in names]


def _splits(release: Release) -> dict[str, list[ReleasedTable]]:
    """Each config's splits, with the Hub's usual three first and in their usual order."""
    usual = {"train": -3, "validation": -2, "test": -1}
    splits: dict[str, list[ReleasedTable]] = {table.config: [] for table in release.tables}
    for table in sorted(release.tables, key=lambda table: usual.get(table.split, 0)):
        splits[table.config].append(table)
    return splits


def _front_matter(
    release: Release, flat: list[Task], default: ReleasedTable | None
) -> dict[str, Any]:
    splits, tables = _splits(release), [task.flat for task in flat if task.flat]
    configs = [
        {
            "config_name": name,
            **({"default": True} if default and name == default.config else {}),
            "data_files": [{"split": each.split, "path": each.path} for each in splits[name]],
        }
        for name in dict.fromkeys([*(task.name for task in flat), *splits])
    ]
    own_license = {"license": "other", "license_name": OWN_LICENSE}
    return {
        "pretty_name": "SynthWorld",
        **({"license": "apache-2.0"} if release.licensed else own_license),
        "language": sorted({code for table in tables for code in table.languages}) or ["en"],
        "task_categories": sorted({table.category for table in tables}) or ["other"],
        "annotations_creators": ["machine-generated"],
        "tags": ["synthetic", "identity", "authorization", "privacy", "benchmark"],
        "configs": configs,
    }
