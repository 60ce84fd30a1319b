"""The memory family."""

from synthworld.core.config import DEFAULT_SEED
from synthworld.core.family import Adapter, Family, Task, lazy_within
from synthworld.memory.records import TABLES
from synthworld.memory.task.glossary import GLOSSARY

own = lazy_within(__package__)

TASK = Task(
    name="memory",
    description="Return notes to those who may read them, and to nobody once they are erased.",
    suffix=".jsonl",
    prediction=own("task.prediction:Reply"),
    validate=own("task.prediction:READER.validate"),
    score=own("task.scoring:score"),
    explain=own("task.wording:explain"),
    diagnose=own("faults.diagnosis:diagnose"),
    suggest=own("faults.diagnosis:suggest"),
    questions=own("questions:QUESTIONS"),
    glossary=GLOSSARY,
    baselines={
        "by-user-name": own("baselines:by_user_name"),
        "reference": own("baselines:reference"),
    },
    adapters={
        name: Adapter(own(f"adapters.{name}:run")) for name in ("langgraph", "mem0", "qdrant")
    },
    headline=(
        "leak_rate",
        "recall",
        "erased_leak_rate",
        "over_erasure_rate",
        "stale_rate",
        "history_leak_rate",
    ),
    optional=("stale_rate", "history_leak_rate"),
)
FAMILY = Family(
    name="memory",
    description="Notes that users and agents store, share, correct, erase and ask for.",
    version="1.0.0",
    configure=own("config:configure"),
    generate=own("generate.stream:generate"),
    check=own("truth.check:check"),
    tables=lambda: TABLES,
    secrets=own("truth.check:secrets"),
    tasks=(TASK,),
    goldens={"memory-v1": {"seed": DEFAULT_SEED + 160, "with": ["expiry", "sharing"]}},
    audit=own("faults.audit:audit"),
    view=own("view:MemoryView"),
    limits=(
        "It finds a leak by the value that a note holds. It says nothing about a paraphrase "
        "without that value, prompt injection, backups, or the quality of search in a large store."
    ),
)
