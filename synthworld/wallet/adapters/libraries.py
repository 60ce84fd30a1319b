"""Starting an adapter's program. The words after `--` are its interpreter."""

import sys
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, PIPE, TimeoutExpired
from typing import BinaryIO

from synthworld.core.errors import SynthWorldError
from synthworld.core.package import Tree
from synthworld.core.system import About, Options
from synthworld.engines import program
from synthworld.engines.child import child
from synthworld.engines.driver import Questions
from synthworld.engines.watch import watching
from synthworld.wallet.questions import DISCLOSING, VERIFYING


@dataclass(frozen=True)
class Library:
    name: str
    interpreter: str
    script: str
    remedy: str
    task: str = "wallet"
    questions: Questions = VERIFYING

    def run(self, public: Tree, out: BinaryIO, options: Options) -> About:
        script = str(Path(__file__).with_name(self.script))
        command = *(options.command or [self.interpreter]), script
        version = self._version(command, options.timeout)
        with watching(options.timeout) as watch:
            opened = partial(program.started, command, self.task, self.questions, watch)
            return replace(self.questions.drive(opened, watch, public, out), version=version)

    def _version(self, command: tuple[str, ...], timeout: float) -> str:
        with child([*command, "--version"], stdin=DEVNULL, stdout=PIPE, stderr=PIPE) as process:
            try:
                version, log = process.communicate(timeout=timeout)
            except TimeoutExpired:
                version, log = b"", b"Error: it did not start in time"
        if process.returncode or not version.strip():
            errors = [line for line in log.decode(errors="replace").splitlines() if "Error" in line]
            cause = ": ".join([f"cannot load {self.name}", *errors[-1:]])
            raise SynthWorldError(cause, command[0], self.remedy)
        return version.decode(errors="replace").strip()


PYTHON = Library(
    "sd-jwt",
    sys.executable,
    "python_verifier.py",
    "`pip install sd-jwt`, or name a Python that has it, as in `-- .venv/bin/python`",
)
JAVASCRIPT = Library(
    "@sd-jwt/sd-jwt-vc",
    "node",
    "node_verifier.mjs",
    "`npm install @sd-jwt/sd-jwt-vc` in this folder, or set NODE_PATH to a node_modules with it",
)
DCQL = Library(
    "dcql",
    "node",
    "node_wallet.mjs",
    "`npm install dcql @sd-jwt/sd-jwt-vc` in this folder, or set NODE_PATH",
    "disclosure",
    DISCLOSING,
)
