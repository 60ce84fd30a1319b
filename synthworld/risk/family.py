"""The risk family."""

from functools import partial

from synthworld.core.config import DEFAULT_SEED
from synthworld.core.family import Family, Task, lazy_within
from synthworld.risk.records import ASSESSMENTS, CASES
from synthworld.worlds.population.config import PeopleConfig
from synthworld.worlds.population.family import VERSION, by_town, shared

own = lazy_within(__package__)

TABLES = CASES, ASSESSMENTS

TASK = Task(
    name="risk",
    title="Risk calibration",
    description="From the data breaches that a person was caught in, give a risk score from 0 to "
    "100, its band, and a probability for each band.",
    glossary=own("glossary:GLOSSARY"),
    suffix=".json",
    prediction=own("task:Prediction"),
    validate=own("task:READER.validate"),
    score=own("task:score"),
    baselines={
        "severity-only": own("baselines:severity_only"),
        "reference": own("baselines:reference"),
    },
    questions=own("questions:QUESTIONS"),
    headline=("band_accuracy", "macro_f1", "mean_absolute_error", "brier"),
    extent=("case", ("band_accuracy",)),
    optional=("mean_absolute_error", "brier"),
    unnamed={"size": 10},
    adopt=partial(shared("peer:adopt"), TABLES, own("truth:check"), keys={ASSESSMENTS: "cases"}),
    flat=own("flat:TABLE"),
)
FAMILY = Family(
    name="risk",
    description="Give each person's breaches the score and the band of a published formula.",
    version=VERSION,
    configure=PeopleConfig.from_request,
    generate=by_town(own("generate:town_rows")),
    check=own("truth:check"),
    tables=lambda: TABLES,
    secrets=own("truth:secrets"),
    tasks=(TASK,),
    goldens={
        "risk-v1": {"seed": DEFAULT_SEED + 6, "size": 200},
        "risk-train": {"seed": DEFAULT_SEED + 106, "size": 600},
        "risk-validation": {"seed": DEFAULT_SEED + 206, "size": 100},
    },
    splits={"train": "risk-train", "validation": "risk-validation", "test": "risk-v1"},
    audit=own("truth:audit"),
    view=own("view:RiskView"),
    limits="A conformance test of one formula. It says nothing about real harm.",
)
