"""The relationship family."""

from functools import partial

from pydantic import Field

from synthworld.core.config import DEFAULT_SEED
from synthworld.core.family import Family, Task, lazy_within
from synthworld.relationship.records import ASSOCIATIONS, CONTROLS, EDGES
from synthworld.worlds.population.config import DEFAULT_SIZE, MAX_PEOPLE, PeopleConfig
from synthworld.worlds.population.family import VERSION, by_town, shared
from synthworld.worlds.population.identity import IDENTITIES, MEMBERSHIPS

own = lazy_within(__package__)

TABLES = IDENTITIES, ASSOCIATIONS, MEMBERSHIPS, EDGES, CONTROLS


class RelationshipConfig(PeopleConfig):
    size: int = Field(DEFAULT_SIZE, ge=3, le=MAX_PEOPLE)


TASK = Task(
    name="relationship",
    title="Relationship inference",
    description="Find the pairs of people who are neighbours or contacts, where public links "
    "point both ways between them, and cite those links.",
    glossary=own("glossary:GLOSSARY"),
    suffix=".json",
    prediction=own("task:Prediction"),
    validate=own("task:READER.validate"),
    score=own("task:score"),
    baselines={
        "exact": own("baselines:exact"),
        "one-sided": own("baselines:one_sided"),
        "normalising": own("baselines:normalising"),
        "reference": own("baselines:reference"),
    },
    questions=own("questions:QUESTIONS"),
    headline=(
        "edge_precision",
        "edge_recall",
        "edge_f1",
        "evidence_backed_recall",
        "citation_precision",
    ),
    extent=("true tie", ("edge_recall",)),
    unnamed={"size": 10},
    adopt=partial(shared("peer:adopt"), TABLES, own("truth:fits")),
)
FAMILY = Family(
    name="relationship",
    description="Infer the ties that have evidence from both sides, from noisily written"
    " references.",
    version=VERSION,
    configure=RelationshipConfig.from_request,
    generate=by_town(own("generate.associations:town_rows")),
    check=own("truth:check"),
    tables=lambda: TABLES,
    secrets=own("truth:secrets"),
    tasks=(TASK,),
    goldens={"relationship-v1": {"seed": DEFAULT_SEED + 5, "size": 200}},
    audit=own("truth:audit"),
    view=own("view:RelationshipView"),
    limits="Only neighbours and social ties are scored. Every reference can be read back by rule.",
    fingerprints=shared("fingerprints:of_identity_records"),
)
