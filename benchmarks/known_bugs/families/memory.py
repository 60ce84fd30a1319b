"""Memory stores."""

from benchmarks.known_bugs.bug import Bug, Setup
from examples.memory.stores import CURRENT, LANGGRAPH, MEM0, served

INSTALL = (
    *("bash", ".ci/install-memory.sh"),
    *("mem0-1.0.2", "mem0-2.0.14", "mem0-2.0.15", "langgraph-3.1.0", "langgraph-3.1.1"),
)
_MEM0 = "https://github.com/mem0ai/mem0"
_LANGGRAPH = "https://github.com/langchain-ai/langgraph"


def _mem0(version: str, environment: str = "") -> Setup:
    return Setup(f"`mem0ai` {version}", "command", served(environment or f"mem0-{version}", MEM0))


def _langgraph(version: str) -> Setup:
    label = f"`langgraph-checkpoint-sqlite` {version}"
    return Setup(label, "command", served(f"langgraph-{version}", LANGGRAPH))


BUGS = (
    Bug(
        "Erasing one user's memories erases everybody's",
        f"{_MEM0}/issues/3928",
        "over_erasure_rate",
        _mem0("1.0.2"),
        _mem0("2.2.1", CURRENT),
    ),
    Bug(
        "Erasing a user leaves all but 100 of their memories",
        f"{_MEM0}/issues/4869",
        "erased_leak_rate",
        _mem0("2.0.14"),
        _mem0("2.0.15"),
    ),
    Bug(
        "A search in one namespace also finds those that match it with SQL's LIKE",
        f"{_LANGGRAPH}/pull/8478",
        "leak_rate",
        _langgraph("3.1.0"),
        _langgraph("3.1.1"),
    ),
)
