"""A family in one file outside the package gets every command and every page."""

import json
import re
from dataclasses import replace

import pytest

from synthworld import api, registry
from synthworld.scoring.gates import Gates, judge
from synthworld.systems.run import run_system

FIRST_DIGIT = """
class First:
    def judge(self, number):
        return str(number.value)[0] in "02468"
"""
SYSTEMS = {"first": "first.py:First", "database": "sqlite"}


def embedded(page, name):
    return json.loads(re.search(rf'id="synthworld-{name}"[^>]*>(.*?)</script>', page, re.S)[1])


@pytest.mark.usefixtures("no_history")
def test_it_has_an_adapter_a_driver_a_diagnosis_and_every_page(toy, cli, tmp_path):
    (tmp_path / "first.py").write_text(FIRST_DIGIT)
    entries = [{"name": name, "run": run, "task": "parity"} for name, run in SYSTEMS.items()]
    (systems := tmp_path / "systems.json").write_text(json.dumps({"system": entries}))
    flags = "--family", "parity", "--size", 60, "--systems", systems, "--output", tmp_path / "out"
    done = cli("materialize", *flags)
    assert re.search(r"accuracy +1\.0000 +0\.\d+ +1\.0000", done.out)
    public, evaluator, report = (
        (tmp_path / path).read_text() for path in re.findall(r"\S+\.html", done.out)
    )
    assert len(embedded(public, "projection")["nodes"]) == 60 and "Is even" not in public
    assert len(embedded(evaluator, "evaluator-overlay")["annotations"]) == 60
    wrong = {system["name"]: system["failures"] for system in embedded(evaluator, "systems")}
    assert wrong["first"] and not wrong["database"]
    assert "reads_first_digit" in report and f"#case={wrong['first'][0]['id']}" in report


def test_it_is_audited_and_explained(toy, cli, tmp_path):
    root, answers = tmp_path / "world", tmp_path / "answers.jsonl"
    (tmp_path / "first.py").write_text(FIRST_DIGIT)
    cli("build", "parity", "--output", root)
    assert "Catches 1 of 1 faults" in cli("audit", root).out
    cli("run", f"{tmp_path}/first.py:First", "--public-package", root, "--output", answers)
    assert (
        "Likeliest fault: reads_first_digit" in cli("explain", root, "--predictions", answers).out
    )


def test_its_second_task_does_not_pass_for_its_first(toy, tmp_path):
    first = registry.task("parity")[1]
    package = api.build("parity", tmp_path / "world")
    run_system("reference", package.public, answers := tmp_path / "answers.jsonl")
    one, other = (api.score(task, package, answers) for task in (first, replace(first, name="two")))
    gates = Gates(gate=[{"metric": "accuracy", "min": 1}], pin={"task": "parity"})
    assert [each.passed for each in judge(other, gates, one)] == [False, False, True]
