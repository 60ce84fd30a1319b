"""The strength of an identity fabric, and the likely fault behind a prediction."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from synthworld.core.package import Package
from synthworld.core.report import Audit, Finding
from synthworld.identity_fabric import records as f
from synthworld.identity_fabric.task.glossary import GLOSSARY
from synthworld.identity_fabric.task.metrics import FIELDS
from synthworld.identity_fabric.task.prediction import reader
from synthworld.identity_fabric.truth.answers import Answerer, Fabric
from synthworld.identity_fabric.truth.files import read_fabric, read_truth
from synthworld.scoring.diagnosis.marked import Profile, Side
from synthworld.scoring.diagnosis.patterns import plainly
from synthworld.scoring.diagnosis.traits import KIND, Trait
from synthworld.scoring.faults import sample
from synthworld.worlds.organisation.engine.decisions import Engine
from synthworld.worlds.organisation.engine.faults import FAULTS, MAX_DIAGNOSED_ERRORS, faults_of
from synthworld.worlds.organisation.shortcuts import guesses

MAX_ROWS = 2000
"""Of each list, how many rows an audit or a diagnosis looks at."""

_CHECKPOINT = Trait("the checkpoint is {}", label=True)

Case = tuple[f.Place, str]
"""A list, and the key of one of its rows."""


def _answers(fabric: Fabric, engine: type[Engine], cases: Iterable[Case]) -> dict[Case, Any]:
    answerer = Answerer(fabric, engine)
    return {case: answerer.row(*case) for case in cases}


def audit(package: Package) -> Audit:
    fabric = read_fabric(package.public)
    *_, (last, world) = fabric.checkpoints.items()
    cases = [
        (place, key)
        for place, keys in fabric.asked.items()
        if place[0] == last
        for key in islice(keys, MAX_ROWS)
    ]
    return faults_of(world).audit(
        "identity-fabric",
        _answers(fabric, Engine, cases),
        lambda fault, cases: _answers(fabric, fault.system, cases),
        guesses(world, list(islice(world.cells, MAX_ROWS))),
        f"The audit covers {last}, and at most {MAX_ROWS:,} rows of each list.",
    )


def diagnose(package: Package, predictions: Path) -> list[Finding] | None:
    """Each list contributes at most its share of `MAX_DIAGNOSED_ERRORS` errors."""
    fabric, truth = read_truth(package)
    given = reader(lambda: fabric).accepted(package.public, predictions)
    cases = []
    for place, rows in truth.items():
        said, fields = given[place], FIELDS[place[1]]
        answered = (
            ((place, key), {field: getattr(said[key], field) for field in fields}, row)
            for key, row in islice(rows.items(), MAX_ROWS)
            if key in said
        )
        cases += sample(answered, MAX_DIAGNOSED_ERRORS // len(f.LISTS))
    return FAULTS.diagnose(
        cases, lambda fault, cases: _answers(fabric, fault.system, cases), _profile, _wording
    )


def _wording(side: Side) -> str:
    said = {True: ".no", False: ".yes"}[side.true] if isinstance(side.true, bool) else ""
    return GLOSSARY.mistakes.get(side.field + said) or plainly(side)


def _profile(case: Case) -> Profile:
    (checkpoint, name), key = case
    return Profile(key, name, {KIND: name} | ({_CHECKPOINT: checkpoint} if checkpoint else {}))
