"""The options with which `run command` starts a store that `.ci/install-memory.sh` installed."""

from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
CURRENT = "current"
LANGGRAPH = "synthworld.memory.adapters.langgraph:LangGraph"
MEM0 = "synthworld.memory.adapters.mem0:Mem0"
_WITH_MODELS = "examples.memory.with_models"


def python(environment: str) -> tuple[str, ...]:
    """Its interpreter, which imports SynthWorld from this checkout."""
    interpreter = ROOT / ".tools" / "memory" / environment / "bin" / "python"
    return "env", f"PYTHONPATH={ROOT}", "HF_HUB_DISABLE_TELEMETRY=1", str(interpreter)


def served(environment: str, target: str) -> dict[str, Any]:
    return {"command": (*python(environment), str(HERE / "serve.py"), target), "timeout": 600}


STOCK = {
    "langgraph": {
        "langgraph-checkpoint-sqlite 3.2.0": served(CURRENT, f"{_WITH_MODELS}:EmbeddedLangGraph")
    },
    "mem0": {"mem0ai 2.2.1": served(CURRENT, f"{_WITH_MODELS}:EmbeddedMem0")},
    "qdrant": {
        "Qdrant pipeline": served(CURRENT, f"{_WITH_MODELS}:EmbeddedQdrant"),
        "Qdrant pipeline, answering through flan-t5-small": served(
            "language", f"{_WITH_MODELS}:AnsweringQdrant"
        ),
    },
}
"""What the page of results shows for each adapter."""
