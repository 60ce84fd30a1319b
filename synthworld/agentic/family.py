"""The agent authority family."""

from synthworld.agentic.config import GENERATOR_VERSION, configure
from synthworld.core.family import Adapter, Family, Task, lazy_within

own = lazy_within(__package__)

POLICIES = ("rbac", "abac", "rebac", "combined")

FAMILY = Family(
    name="agentic",
    description="Agents act under delegated authority; decide each action, then again at an audit.",
    version=GENERATOR_VERSION,
    configure=configure,
    generate=own("generate.tiers:generate"),
    check=own("files.loading:check"),
    tables=own("files.tables:tables"),
    secrets=own("files.tables:secrets"),
    tasks=(
        Task(
            name="agentic",
            title="Agent authority",
            description="Allow or deny each action that an AI agent attempts on someone's behalf, "
            "when it happens and again at a later audit.",
            glossary=own("task.glossary:GLOSSARY"),
            suffix=".jsonl",
            prediction=own("task.trace:ObservedActionTrace"),
            validate=own("task.scoring:validate"),
            score=own("task.scoring:score"),
            baselines={
                **{name: own(f"baselines.policies:{name}") for name in POLICIES},
                "reference": own("baselines.reference:reference"),
            },
            questions=own("questions:QUESTIONS"),
            adapters={
                "cedar": Adapter(own("adapters.cedar:run"), ("policy",)),
                "opa": Adapter(own("adapters.opa:run"), ("policy",)),
                "casbin": Adapter(own("adapters.casbin:run"), ("policy",)),
                "authzen": Adapter(own("adapters.authzen:run"), ("url",)),
            },
            headline=(
                "authorization_decision_accuracy",
                "authorization_decision_recall",
                "excess_authority_rate",
                "audit_decision_accuracy",
            ),
            unnamed={"tier": "asteria"},
            ignores_size=True,
            explain=own("truth.explanation:explain"),
            diagnose=own("faults.diagnosis:diagnose"),
            suggest=own("faults.suggestion:suggest"),
            shrinker=own("shrink.shrinker:Shrinker"),
            aliases=("agentic-trace",),
            stored_aliases=("generated-enterprise-agentic", "generated-enterprise-agentic-trace"),
        ),
    ),
    goldens={
        tier: {"tier": tier}
        for tier in ("asteria", "smoke", "standard", "longitudinal", "adversarial")
    },
    audit=own("faults.running:audit"),
    opens_without_origin=True,
    view=own("view:AgentView"),
    limits=(
        "The truth follows from the public events by design, so a score shows that a system "
        "applies these rules to these cases, not that a deployment enforces them. Asteria, "
        "smoke, standard and longitudinal are too small to catch most faults: gate on adversarial."
    ),
)
