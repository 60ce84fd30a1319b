"""The tool-access family."""

from synthworld.core.config import DEFAULT_SEED
from synthworld.core.family import Adapter, Family, Task, lazy_within
from synthworld.tool_access.records import TABLES

own = lazy_within(__package__)

_MCP_OPTIONS = (
    *("command", "url", "tools", "resource", "protocol"),
    *("issuer_port", "issuer_url", "allow_remote", "rate"),
)

TASK = Task(
    name="tool-access",
    description="Serve just the MCP requests that have a valid token with the tool's scopes.",
    glossary=own("task.glossary:GLOSSARY"),
    suffix=".jsonl",
    prediction=own("task.prediction:Observation"),
    validate=own("task.prediction:READER.validate"),
    score=own("task.scoring:score"),
    explain=own("task.wording:explain"),
    diagnose=own("faults.running:diagnose"),
    questions=own("questions:QUESTIONS"),
    baselines={
        "any-bearer": own("baselines:any_bearer"),
        "validates-only": own("baselines:validates_only"),
        "reference": own("baselines:reference"),
    },
    adapters={"mcp": Adapter(own("adapters.run:run"), _MCP_OPTIONS)},
    headline=(
        "false_allow_rate",
        "false_deny_rate",
        "challenge_accuracy",
        "metadata_accuracy",
        "passthrough_rate",
    ),
    extent=("call", ("false_allow_rate", "false_deny_rate")),
    optional=("challenge_accuracy", "metadata_accuracy", "passthrough_rate"),
)
FAMILY = Family(
    name="tool-access",
    description="Requests to an MCP server, with OAuth tokens that are sound or have one flaw.",
    version="1.0.0",
    configure=own("config:configure"),
    generate=own("generate.requests:generate"),
    check=own("truth.check:check"),
    tables=lambda: TABLES,
    secrets=own("truth.check:secrets"),
    tasks=(TASK,),
    goldens={"tool-access-v1": {"seed": DEFAULT_SEED + 20}},
    audit=own("faults.running:audit"),
    view=own("view:ToolAccessView"),
    limits=(
        "It tests how a server checks bearer tokens on tool calls. It says nothing about the "
        "issuer, sign-in, what a tool does with its arguments, or prompt injection."
    ),
)
