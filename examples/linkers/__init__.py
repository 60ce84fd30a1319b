"""recordlinkage and er-evaluation, in the environment that `.ci/install-linkers.sh` makes."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
PYTHON = ROOT / ".tools" / "linkers" / "bin" / "python"
ER_EVALUATION = Path(__file__).with_name("er_evaluation_scores.py")


def run_recordlinkage(public: Path, output: Path) -> Path:
    command = "run", "recordlinkage", "--public-package", str(public), "--output", str(output)
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run([PYTHON, "-m", "synthworld", *command], env=environment, check=True)
    return output
