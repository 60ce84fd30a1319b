"""The extraction family."""

from functools import partial

from synthworld.core.config import DEFAULT_SEED
from synthworld.core.family import Adapter, Family, Task, lazy_within
from synthworld.extraction.glossary import GLOSSARY
from synthworld.extraction.records import ANSWERS, PAGES
from synthworld.worlds.population.config import PeopleConfig
from synthworld.worlds.population.family import VERSION, by_town, shared

own = lazy_within(__package__)

TABLES = PAGES, ANSWERS

TASK = Task(
    name="extraction",
    description="Each page is about one person. Mark that person's own data, and nobody else's, "
    "and say what each piece is, such as an email or an address.",
    suffix=".json",
    prediction=own("task:Prediction"),
    validate=own("task:validate"),
    score=own("task:score"),
    options=("labels", "label_map", "offsets"),
    baselines={
        "regex": own("baselines.everyday:regex"),
        "fitted-regex": own("baselines.fitted:fitted_regex"),
    },
    reference="fitted-regex",
    questions=own("questions:QUESTIONS"),
    adapters={"presidio": Adapter(own("adapters:run"))},
    headline=(
        "exact_precision",
        "exact_recall",
        "exact_f1",
        "relaxed_f1",
        "coverage_recall",
        "coverage_f1",
    ),
    extent=("true span", ("exact_recall",)),
    glossary=GLOSSARY,
    unnamed={"size": 10},
    adopt=partial(shared("peer:adopt"), TABLES, own("truth:check")),
    flat=own("flat:TABLE"),
)
FAMILY = Family(
    name="extraction",
    description="Find a person's data in prose, tables, chat, logs, HTML and JSON, among decoys.",
    version=VERSION,
    configure=PeopleConfig.from_request,
    generate=by_town(own("generate.pages:town_rows")),
    check=own("truth:check"),
    tables=lambda: TABLES,
    secrets=own("truth:secrets"),
    tasks=(TASK,),
    goldens={
        "extraction-v1": {"seed": DEFAULT_SEED + 3, "size": 200},
        "extraction-train": {"seed": DEFAULT_SEED + 103, "size": 400},
        "extraction-validation": {"seed": DEFAULT_SEED + 203, "size": 60},
    },
    splits={
        "train": "extraction-train",
        "validation": "extraction-validation",
        "test": "extraction-v1",
    },
    audit=own("audit:audit"),
    view=own("view:ExtractionView"),
    limits="Pages come from a finite set of English templates, which a model trained on them can"
    " learn. People's names are not labelled.",
    fingerprints=own("generate.fingerprints:of_pages"),
)
