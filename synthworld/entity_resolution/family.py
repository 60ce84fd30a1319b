"""The entity resolution family."""

from functools import partial

from synthworld.core.config import DEFAULT_SEED
from synthworld.core.family import Adapter, Family, Task, lazy_within
from synthworld.entity_resolution import flat
from synthworld.entity_resolution.config import CONNECTION_BENCHMARK_SIZE, configure
from synthworld.entity_resolution.records import HARD_CASES
from synthworld.worlds.population.family import VERSION, shared
from synthworld.worlds.population.identity import IDENTITIES, MEMBERSHIPS

own = lazy_within(__package__)

TABLES = IDENTITIES, MEMBERSHIPS, HARD_CASES

TASK = Task(
    name="entity-resolution",
    description="Group the records that are about the same person.",
    glossary=own("glossary:GLOSSARY"),
    suffix=".json",
    prediction=shared("assignments:Prediction"),
    validate=own("submissions:validate"),
    score=own("task:score"),
    baselines={
        "exact-name": shared("linking:exact_name"),
        "shared-identifier": own("baselines:shared_identifier"),
        "two-fields": own("baselines:two_fields"),
        "two-clean-fields": own("baselines:two_clean_fields"),
        "name-and-field": own("baselines:name_and_field"),
        "households": own("matcher.clustering:households"),
    },
    reference="households",
    options=("threshold",),
    diagnose=own("faults:diagnose"),
    flat=flat.LABELLED,
    questions=shared("linking:QUESTIONS"),
    adapters={
        "splink": Adapter(own("adapters.splink:run")),
        "recordlinkage": Adapter(own("adapters.recordlinkage:run")),
    },
    headline=("pairwise_precision", "pairwise_recall", "pairwise_f1", "bcubed_f1"),
    extent=("record", ("bcubed_recall",)),
    unnamed={"size": CONNECTION_BENCHMARK_SIZE},
    ignores_size=True,
    adopt=partial(shared("peer:adopt"), TABLES, own("truth:check")),
)
FAMILY = Family(
    name="entity-resolution",
    description="Cluster noisy records of the same people, among namesakes, twins and changed"
    " names.",
    version=VERSION,
    configure=configure,
    generate=own("generate.tiers:generate"),
    check=own("truth:check"),
    tables=lambda: (*TABLES, flat.CSV),
    secrets=own("truth:secrets"),
    tasks=(TASK,),
    goldens={
        "entity-resolution-v1": {"seed": DEFAULT_SEED + 4, "size": 200},
        "entity-resolution-hard-v1": {"seed": DEFAULT_SEED + 190, "tier": "hard", "size": 1000},
        "entity-resolution-link-only-v1": {
            "seed": DEFAULT_SEED + 191,
            "tier": "link-only",
            "size": 1000,
        },
        "entity-resolution-train": {"seed": DEFAULT_SEED + 192, "tier": "hard", "size": 1000},
        "entity-resolution-validation": {"seed": DEFAULT_SEED + 193, "tier": "hard", "size": 300},
    },
    splits={
        "train": "entity-resolution-train",
        "validation": "entity-resolution-validation",
        "test": "entity-resolution-hard-v1",
    },
    projections={"csv": flat.as_csv},
    audit=own("audit:audit"),
    view=own("view:ResolutionView"),
    limits="Some records of one person share nothing but a name, so a perfect score is out of"
    " reach. Scores fall as the population grows: compare systems at one size.",
    fingerprints=own("truth:fingerprints"),
)
