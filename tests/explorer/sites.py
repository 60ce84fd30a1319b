"""Packages with their pages, made once for the tests that read them."""

import json
import re
from functools import cached_property
from pathlib import Path

from synthworld import api, registry
from synthworld.agentic.files.loading import load_benchmark
from synthworld.explorer import views
from synthworld.systems.run import run_system
from tests.support import missing

TIERS = "asteria", "smoke", "standard", "longitudinal", "adversarial"
OTHER_FAMILIES = [name for name in registry.family_names() if name != "agentic"]
SCORED_FAMILIES = [name for name in OTHER_FAMILIES if registry.family(name).tasks]
TASKS = [
    ("smoke" if family.name == "agentic" else family.name, task.name)
    for family in registry.families()
    for task in family.tasks
]
"""Each registered task, after the name of its site."""
_SIZES = {"enterprise-access": None, "authorization": 300, "identity-fabric": 100}
_EXAMPLES = 2


def node_module(name):
    """The folder of a package that `npm ci` installs."""
    folder = Path(__file__).parents[2] / "node_modules" / name
    return folder if folder.is_dir() else missing(f"The npm package {name}")


def embedded(page, id):
    """The JSON of one of a page's script elements, or None."""
    text = page.read_text(encoding="utf-8") if isinstance(page, Path) else page.decode()
    found = re.search(f'<script type="application/json" id="{id}">(.*?)</script>', text, re.DOTALL)
    return found and json.loads(found[1])


class Site:
    def __init__(self, name, folder, size=None):
        self.folder, self.root = folder, folder / "package"
        if name in TIERS:
            self.package = api.build("agentic", self.root, api.Request(seed=7, tier=name))
        else:
            size = size or _SIZES.get(name, 40)
            self.package = api.build(name, self.root, api.Request(7, size=size))
        self.predictions = {}

    @cached_property
    def reports(self):
        """Of a few baselines for each task, leaving out the perfect one."""
        reports = {}
        for task in registry.family_of(self.package.public).tasks:
            for name in [each for each in task.baselines if each != "reference"][:_EXAMPLES]:
                label = f"{name} ({task.name})" if name in reports else name
                path = self.predictions[label] = self.folder / f"{label}{task.suffix}"
                run_system(name, self.package.public, path, task=task.name)
                diagnose = task.name == "agentic" and len(self.answers) < 100
                reports[label] = api.score(task, self.package, path, diagnose=diagnose)
        return reports

    @cached_property
    def answers(self):
        """An agent package's binding, truth and case for each action."""
        return list(load_benchmark(self.package).evaluator)

    @cached_property
    def projection(self):
        return views.project(self.package.public)

    def written(self, name, page):
        (self.folder / name).write_bytes(page)
        return self.folder / name

    @cached_property
    def public(self):
        page = views.public_page(self.projection, views.lay_out(self.projection))
        return self.written("public.html", page)

    @cached_property
    def evaluator(self):
        page = views.explorer_for(self.package, reports=self.reports, predictions=self.predictions)
        return self.written("evaluator page.html", page)

    @cached_property
    def report(self):
        page = views.report_page(self.reports, self.package, explorer=self.evaluator.name)
        return self.written("report.html", page)

    def case(self, **wanted):
        """The binding, truth and case of the first action whose case has these values."""
        return next(
            row for row in self.answers if all(getattr(row[2], k) == v for k, v in wanted.items())
        )
