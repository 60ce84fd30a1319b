"""The authorization family."""

from synthworld.core.config import DEFAULT_SEED
from synthworld.core.family import Adapter, Family, Task, lazy_within
from synthworld.worlds.organisation.family import LIMITS, PROJECTIONS, VERSION, secrets

own = lazy_within(__package__)

TASK = Task(
    name="authorization",
    description="Allow or deny each request for access in an organisation. Also say what "
    "the person's roles, the rules on attributes (such as a department) and the relationships "
    "(such as owning a document) would each decide alone.",
    glossary=own("task.glossary:GLOSSARY"),
    suffix=".jsonl",
    prediction=own("task.prediction:CellPrediction"),
    validate=own("task.scoring:READER.validate"),
    score=own("task.scoring:score"),
    baselines={
        "reference": own("baselines:reference"),
        "naive": own("baselines:naive"),
        "deny-all": own("baselines:deny_all"),
    },
    questions=own("questions:QUESTIONS"),
    adapters={
        "cedar": Adapter(own("adapters.cedar:run"), ("policy", "request")),
        "opa": Adapter(own("adapters.opa:run"), ("policy", "request")),
        "casbin": Adapter(own("adapters.casbin:run"), ("policy",)),
        "authzen": Adapter(own("adapters.authzen:run"), ("url", "batch")),
    },
    headline=(
        "final_decision_accuracy",
        "false_allow_rate",
        "false_deny_rate",
        "mechanism_outcome_exact_match_rate",
        "runtime_gate_decision_accuracy",
    ),
    optional=("mechanism_outcome_exact_match_rate",),
    adopt=own("peer:adopt"),
    explain=own("truth:explain"),
    diagnose=own("faults:diagnose"),
    suggest=own("suggestion:suggest"),
)
FAMILY = Family(
    name="authorization",
    description="Access requests under RBAC, ABAC, ReBAC, their compositions and account gates.",
    version=VERSION,
    configure=own("config:AuthorizationConfig.from_request"),
    generate=own("generate:generate"),
    check=own("truth:check"),
    tables=own("tables:tables"),
    secrets=secrets,
    tasks=(TASK,),
    goldens={"authorization-starter": {"seed": DEFAULT_SEED + 2, "size": 1000}},
    audit=own("faults:audit"),
    projections=PROJECTIONS,
    view=own("view:AuthorizationView"),
    limits=LIMITS,
    notes=own("own_names.withheld:notes"),
)
