"""The wallet family."""

from synthworld.core.config import DEFAULT_SEED
from synthworld.core.family import Adapter, Family, Task, lazy_within
from synthworld.core.glossary import Glossary
from synthworld.wallet.records import TABLES
from synthworld.wallet.truth.rules import RULEBOOK

own = lazy_within(__package__)

VERIFICATION = Task(
    name="wallet",
    aliases=("verification",),
    title="Wallet verification",
    description="A person's wallet proves facts about them, such as their age, by showing parts of "
    "a signed credential (an SD-JWT VC presentation). Accept just the valid ones, and give the "
    "facts that they show.",
    suffix=".jsonl",
    prediction=own("task.predictions:Verification"),
    validate=own("task.scoring:VERIFICATION.validate"),
    score=own("task.scoring:VERIFICATION.score"),
    explain=own("task.scoring:VERIFICATION.explain"),
    suggest=own("task.scoring:VERIFICATION.suggest"),
    diagnose=own("faults.running:VERIFIERS.diagnose"),
    questions=own("questions:VERIFYING"),
    baselines={
        "signature-only": own("baselines:signature_only"),
        "reference": own("baselines:verifier"),
    },
    adapters={
        "sd-jwt": Adapter(own("adapters.libraries:PYTHON.run"), ("command",)),
        "sd-jwt-vc": Adapter(own("adapters.libraries:JAVASCRIPT.run"), ("command",)),
    },
    headline=("false_allow_rate", "false_deny_rate", "claims_accuracy"),
    extent=("presentation", ("false_allow_rate", "false_deny_rate")),
    optional=("claims_accuracy",),
    glossary=Glossary(
        {
            "false_allow_rate": "The share of flawed presentations that were not rejected.",
            "false_deny_rate": "The share of valid presentations that were not accepted.",
            "claims_accuracy": "The share of valid presentations whose claims were read rightly.",
            "left_to_caller": "The library does not set out to check this, so its caller must.",
            **RULEBOOK.texts,
        },
        {
            "left_to_caller": "Left a check to its caller",
            "false_allow_rate": "Accepted a flawed presentation",
            "false_deny_rate": "Rejected a valid presentation",
            "claims": "Read other claims than were disclosed",
        },
    ),
)
DISCLOSURE = Task(
    name="disclosure",
    title="Wallet disclosure",
    description="A service asks a person's wallet to prove some facts about them (a DCQL request). "
    "Show the signed credentials and the facts in them that it needs, and no more.",
    suffix=".jsonl",
    prediction=own("task.predictions:Selection"),
    validate=own("task.scoring:DISCLOSURE.validate"),
    score=own("task.scoring:DISCLOSURE.score"),
    explain=own("task.scoring:DISCLOSURE.explain"),
    diagnose=own("faults.running:WALLETS.diagnose"),
    questions=own("questions:DISCLOSING"),
    baselines={
        "shows-everything": own("baselines:shows_everything"),
        "reference": own("baselines:wallet"),
    },
    adapters={"dcql": Adapter(own("adapters.libraries:DCQL.run"), ("command",))},
    headline=("false_allow_rate", "false_deny_rate", "over_disclosure_rate"),
    extent=("request", ("false_allow_rate", "false_deny_rate")),
    glossary=Glossary(
        {
            "false_allow_rate": "The share of unanswerable requests that were not declined.",
            "false_deny_rate": "The share of answerable requests that were not satisfied.",
            "over_disclosure_rate": "The share of answerable requests that got more than needed.",
            **RULEBOOK.texts,
        },
        {
            "false_allow_rate": "Answered a request that nothing satisfies",
            "false_deny_rate": "Did not satisfy a request",
            "vp_token": "Disclosed more than was requested",
        },
        {"vp_token": "presentation"},
    ),
)
FAMILY = Family(
    name="wallet",
    description="Signed SD-JWT VC presentations for verifiers, and DCQL requests for wallets.",
    version="1.0.0",
    configure=own("config:configure"),
    generate=own("generate.rounds:generate"),
    check=own("truth.check:check"),
    tables=lambda: TABLES,
    secrets=own("truth.check:secrets"),
    tasks=(VERIFICATION, DISCLOSURE),
    goldens={"wallet-v1": {"seed": DEFAULT_SEED + 90}},
    audit=own("faults.running:audit"),
    view=own("view:WalletView"),
    limits=(
        "It covers compact SD-JWT VCs, and neither mdoc nor JSON-LD credentials, X.509 trust or "
        "the transport of OpenID4VP. Its keys are public test keys: never trust them elsewhere."
    ),
)
