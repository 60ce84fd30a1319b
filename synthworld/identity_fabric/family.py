"""The identity fabric family."""

from synthworld.core.config import DEFAULT_SEED
from synthworld.core.family import Family, Task, lazy_within
from synthworld.worlds.organisation.family import LIMITS, PROJECTIONS, VERSION, secrets

own = lazy_within(__package__)

TASK = Task(
    name="identity-fabric",
    description="Say who holds which groups, roles, accounts and access in an organisation's "
    "directory, at each of several points in time (checkpoints).",
    glossary=own("task.glossary:GLOSSARY"),
    suffix=".json",
    prediction=own("task.prediction:Prediction"),
    validate=own("task.scoring:validate"),
    score=own("task.scoring:score"),
    baselines={
        "reference": own("baselines:reference"),
        "naive": own("baselines:naive"),
        "deny-all": own("baselines:deny_all"),
    },
    questions=own("questions:QUESTIONS"),
    headline=(
        "effective_membership_accuracy",
        "effective_role_accuracy",
        "canonical_account_owner_accuracy",
        "outside_intent_detection_recall",
        "outside_intent_detection_precision",
        "privilege_accumulation_detection_recall",
        "privilege_accumulation_detection_precision",
        "final_access_accuracy",
    ),
    adopt=own("peer:adopt"),
    explain=own("truth.explanation:explain"),
    diagnose=own("faults:diagnose"),
)
FAMILY = Family(
    name="identity-fabric",
    description="Governance queries about a directory that drifts between checkpoints.",
    version=VERSION,
    configure=own("config:FabricConfig.from_request"),
    generate=own("generate.checkpoints:generate"),
    check=own("truth.files:check"),
    tables=own("tables:tables"),
    secrets=secrets,
    tasks=(TASK,),
    goldens={"identity-fabric-starter": {"seed": DEFAULT_SEED + 3, "size": 400, "checkpoints": 2}},
    audit=own("faults:audit"),
    projections=PROJECTIONS,
    view=own("view:FabricView"),
    limits=LIMITS,
)
