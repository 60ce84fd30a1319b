"""The options with which `run` finds each real library, in what `.ci/install-wallet.sh` made."""

from pathlib import Path
from typing import Any

INSTALLED = Path(__file__).parents[2] / ".tools" / "wallet"
PYTHON = INSTALLED / "python" / "bin" / "python"


def node(environment: str = "node-current") -> dict[str, Any]:
    return {"command": ("env", f"NODE_PATH={INSTALLED / environment / 'node_modules'}", "node")}


CURRENT = {"sd-jwt": {"command": (str(PYTHON),)}, "sd-jwt-vc": node(), "dcql": node()}
