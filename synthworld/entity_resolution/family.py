"""The entity resolution family."""

from functools import partial

from synthworld.core.config import DEFAULT_SEED
from synthworld.core.family import Adapter, Family, Task, lazy_within
from synthworld.entity_resolution.config import CONNECTION_BENCHMARK_SIZE, ResolutionConfig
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
    validate=shared("assignments:READER.validate"),
    score=own("task:score"),
    baselines={
        "exact-name": shared("linking:exact_name"),
        "shared-identifier": own("baselines:shared_identifier"),
        "two-fields": own("baselines:two_fields"),
    },
    reference="two-fields",
    questions=shared("linking:QUESTIONS"),
    adapters={"splink": Adapter(own("adapters:run"))},
    headline=("pairwise_precision", "pairwise_recall", "pairwise_f1", "bcubed_f1"),
    unnamed={"size": CONNECTION_BENCHMARK_SIZE},
    ignores_size=True,
    adopt=partial(shared("peer:adopt"), TABLES, own("truth:check")),
)
FAMILY = Family(
    name="entity-resolution",
    description="Cluster noisy records of the same people, among namesakes, twins and changed"
    " names.",
    version=VERSION,
    configure=ResolutionConfig.from_request,
    generate=own("generate.sources:generate"),
    check=own("truth:check"),
    tables=lambda: TABLES,
    secrets=own("truth:secrets"),
    tasks=(TASK,),
    goldens={"entity-resolution-v1": {"seed": DEFAULT_SEED + 4, "size": 200}},
    audit=own("truth:audit"),
    view=shared("view:RecordsView"),
    limits="Some records of one person share nothing but a name, so a perfect score is out of"
    " reach. Scores fall as the population grows: compare systems at one size.",
    fingerprints=shared("fingerprints:of_identity_records"),
)
