"""The displacement family."""

from synthworld.core.config import DEFAULT_SEED
from synthworld.core.family import Family, Task, lazy_within
from synthworld.displacement.config import DisplacementConfig
from synthworld.displacement.records import TABLES
from synthworld.displacement.task.wording import GLOSSARY, explain
from synthworld.worlds.population.family import by_town

own = lazy_within(__package__)

MATCHING = Task(
    name="displacement",
    title="Tracing missing people",
    description="Find each missing person's latest registration, or say that there is none, or "
    "that one cannot tell.",
    glossary=GLOSSARY,
    suffix=".jsonl",
    prediction=own("task.matching:Match"),
    validate=own("task.matching:READER.validate"),
    score=own("task.matching:score"),
    explain=explain,
    diagnose=own("faults.running:diagnose_matches"),
    questions=own("questions:MATCHING"),
    baselines={
        "names-alone": own("baselines:names_alone"),
        "exact-spelling": own("baselines:exact_spelling"),
        "reference": own("baselines:reference"),
    },
    headline=("match_accuracy", "false_reunion_rate", "missed_reunion_rate", "outdated_rate"),
)
DUPLICATES = Task(
    name="displacement-duplicates",
    title="Double registrations",
    description="Put each person's registrations together, without merging a household.",
    glossary=GLOSSARY,
    suffix=".json",
    prediction=own("task.duplicates:Prediction"),
    validate=own("task.duplicates:READER.validate"),
    score=own("task.duplicates:score"),
    explain=explain,
    diagnose=own("faults.running:diagnose_clusters"),
    questions=own("questions:DUPLICATES"),
    baselines={
        "names-alone": own("baselines:clusters_by_names_alone"),
        "shared-relative": own("baselines:clusters_by_relatives"),
        "reference": own("baselines:reference_clusters"),
    },
    headline=(
        "pairwise_f1",
        "merged_household_rate",
        "merged_strangers_rate",
        "missed_duplicate_rate",
    ),
    extent=("registration", ("merged_strangers_rate",)),
)
FAMILY = Family(
    name="displacement",
    description="People without papers in shelters after a disaster, and reports of the missing.",
    version="1.0.0",
    configure=DisplacementConfig.from_request,
    generate=by_town(own("generate.district:town_rows")),
    check=own("truth.check:check"),
    tables=lambda: TABLES,
    secrets=own("truth.check:secrets"),
    tasks=(MATCHING, DUPLICATES),
    goldens={"displacement-v1": {"seed": DEFAULT_SEED + 42}},
    audit=own("faults.running:audit"),
    view=own("view:DisplacementView"),
    limits=(
        "Its errors stay within stated bounds, and real records' do not. A perfect score is no "
        "ground for telling anyone where a relative is without a person checking it."
    ),
)
