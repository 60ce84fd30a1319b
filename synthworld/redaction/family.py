"""The redaction family."""

from synthworld.core.config import DEFAULT_SEED
from synthworld.core.family import Family, lazy_within
from synthworld.redaction.records import SPLITS
from synthworld.redaction.tables import TABLES
from synthworld.redaction.task.definition import TASK

own = lazy_within(__package__)

FAMILY = Family(
    name="redaction",
    description="Documents in four languages, with every mention of personal data labelled.",
    version="1.0.0",
    configure=own("config:RedactionConfig.from_request"),
    generate=own("generate.documents:generate"),
    check=own("truth:check"),
    tables=lambda: TABLES,
    secrets=own("truth:secrets"),
    tasks=(TASK,),
    audit=own("audit:audit"),
    view=own("view:RedactionView"),
    goldens={
        "redaction-train-v1": {"seed": DEFAULT_SEED + 170, "split": "train"},
        "redaction-validation-v1": {"seed": DEFAULT_SEED + 171, "split": "validation", "size": 200},
        "redaction-test-v1": {"seed": DEFAULT_SEED + 172, "split": "test"},
    },
    splits={split: f"redaction-{split}-v1" for split in SPLITS},
    limits="The documents come from a finite grammar, and are cleaner than scanned or dictated"
    " text. They hold no personal data that follows only from a description of events.",
)
