"""The ambiguity family."""

from functools import partial

from synthworld.ambiguity.records import PAIRS, VERDICTS
from synthworld.core.config import DEFAULT_SEED
from synthworld.core.family import Family, Task, lazy, lazy_within
from synthworld.worlds.population.config import PeopleConfig
from synthworld.worlds.population.family import VERSION, by_town, shared
from synthworld.worlds.population.identity import IDENTITIES, MEMBERSHIPS

own = lazy_within(__package__)

DISPOSITIONS = Task(
    name="ambiguity-dispositions",
    title="Ambiguous pairs",
    description="Say whether the evidence shows two records to be one person (merge), two people "
    "(separate), or is not enough to tell (insufficient).",
    glossary=own("task.glossary:DISPOSITIONS"),
    suffix=".json",
    prediction=own("task.dispositions:Prediction"),
    validate=own("task.dispositions:READER.validate"),
    score=own("task.dispositions:score"),
    baselines={
        "same-name": own("baselines:same_name"),
        "any-identifier": own("baselines:any_identifier"),
        "reference": own("baselines:reference"),
    },
    questions=own("questions:QUESTIONS"),
    headline=("accuracy", "coverage", "decided_precision", "decided_recall"),
    descriptive=("coverage",),
    unnamed={},
    adopt=partial(
        shared("peer:adopt"),
        (IDENTITIES, PAIRS, VERDICTS),
        own("truth:fits"),
        keys={VERDICTS: "pairs"},
    ),
    flat=own("flat:TABLE"),
)
CLUSTERS = Task(
    name="ambiguity-memberships",
    title="Clusters of ambiguous records",
    description="Group the records by person, where the evidence is thin or conflicts.",
    glossary=lazy("synthworld.worlds.population.glossary:CLUSTERS"),
    suffix=".json",
    prediction=shared("assignments:Prediction"),
    validate=shared("assignments:READER.validate"),
    score=own("task.memberships:score"),
    baselines={
        "exact-name": shared("linking:exact_name"),
        "justified-merges": own("baselines:justified_merges"),
    },
    reference="justified-merges",
    questions=shared("linking:QUESTIONS"),
    headline=("pairwise_precision", "pairwise_recall", "pairwise_f1", "b_cubed_f1"),
    extent=("record", ("b_cubed_recall",)),
    unnamed={},
    adopt=partial(shared("peer:adopt"), (IDENTITIES, MEMBERSHIPS), shared("memberships:fits")),
)
FAMILY = Family(
    name="ambiguity",
    description="Decide whether two records justify a merge, a split or neither, and whose they"
    " are.",
    version=VERSION,
    configure=PeopleConfig.from_request,
    generate=by_town(own("generate.pairs:town_rows")),
    check=own("truth:check"),
    tables=lambda: (IDENTITIES, PAIRS, MEMBERSHIPS, VERDICTS),
    secrets=own("truth:secrets"),
    tasks=(DISPOSITIONS, CLUSTERS),
    goldens={
        "ambiguity-v1": {"seed": DEFAULT_SEED + 7, "size": 200},
        "ambiguity-train": {"seed": DEFAULT_SEED + 107, "size": 600},
        "ambiguity-validation": {"seed": DEFAULT_SEED + 207, "size": 100},
    },
    splits={
        "train": "ambiguity-train",
        "validation": "ambiguity-validation",
        "test": "ambiguity-v1",
    },
    audit=own("truth:audit"),
    view=own("view:AmbiguityView"),
    limits="Dispositions follow from a published rule. A third of the pairs have too little"
    " evidence by design, so their memberships can only be guessed.",
    fingerprints=shared("fingerprints:of_identity_records"),
)
