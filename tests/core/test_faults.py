"""Whatever strikes a writer, its output is whole or absent, and running it again works."""

import random
import resource
import shlex
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from examples.mcp import servers
from synthworld import api
from synthworld.core.canonical import indented
from synthworld.core.inputs import MAX_DOCUMENT_BYTES
from synthworld.core.outputs import digests
from synthworld.systems.run import run_system
from tests.agentic.worlds import rows
from tests.damage import BOMB
from tests.enterprise import company
from tests.faults import RIVAL, Command
from tests.support import program

pytestmark = pytest.mark.slow
SYNTHWORLD = [sys.executable, "-m", "synthworld"]
SALT = "ab" * 32
WRITERS = {
    "build": "build agentic --tier smoke --output",
    "build streamed": "build core-world --size 300 --output",
    "build memory": "build memory --output",
    "build redaction": "build redaction --size 30 --output",
    "build hard": "build entity-resolution --tier hard --size 60 --output",
    "build displacement": "build displacement --size 60 --output",
    "build broker-removal": "build broker-removal --size 10 --output",
    "build wallet": "build wallet --size 60 --output",
    "build tool-access": "build tool-access --size 60 --output",
    "generate-agentic": "generate-agentic --output",
    "generate": "generate --output",
    "scaffold": f"scaffold-enterprise-access --id-namespace-salt {SALT} --format csv --output",
    "compile": "compile-enterprise-access --input {0}/topology.yaml --output",
    "import": "import-directory {0}/export --output",
    "project": "project scim --public-package {0}/authorization --output",
    "project flat": "project csv --public-package {0}/entity-resolution --output",
    "run": "run reference --public-package {0}/agents --output",
    "run class": "run tests.memory.rag:Rag --public-package {0}/memory --output",
    "run program": "run command --public-package {0}/memory --command {store} --output",
    "run wallet": "run reference --task wallet --public-package {0}/wallet --output",
    "visualize": "visualize --public-package {0}/agents --output",
    "shrink": "shrink {0}/agents --case {case} --output",
    "compare": "compare {0}/report.json --html",
    "gate": "gate {0}/report.json --gates {0}/gates.toml --junit",
    "export": "export --package {0}/agents --output",
}
"""Each lacks its target. `{0}` is the folder of inputs, and `{case}` an action in it."""
STORE = shlex.join([sys.executable, "-m", "examples.memory.serve", "tests.memory.rag:Rag"])


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    api.build("agentic", folder / "agents", api.Request(tier="smoke"))
    api.build("authorization", folder / "authorization", api.Request(size=50))
    for family in "entity-resolution", "memory", "tool-access", "wallet":
        api.build(family, folder / family, api.Request(size=60))
    run_system("abac", folder / "agents", folder / "trace.jsonl")
    report = api.evaluate("agentic", folder / "trace.jsonl", folder / "agents")
    (folder / "report.json").write_bytes(indented(report))
    (folder / "gates.toml").write_text('[[gate]]\nmetric = "excess_authority_rate"\nmax = 0.99\n')
    company.write_scim(folder / "export", *map(company.pages, company.directory()))
    scaffold = "scaffold-enterprise-access", "--id-namespace-salt", SALT, "--output"
    subprocess.run([*SYNTHWORLD, *scaffold, folder / "topology.yaml"], check=True)
    return folder


def command(writer, inputs, folder):
    case = rows(inputs / "trace.jsonl")[0]["event_id"]
    words = (word.format(inputs, case=case, store=STORE) for word in WRITERS[writer].split())
    return [*words, str(folder / ("out.json" if writer == "import" else "out"))]


@pytest.fixture(scope="module", params=WRITERS)
def clean(request, inputs, tmp_path_factory):
    """A writer's command for any folder, the folder that it wrote, and its number of steps."""
    arguments, folder = partial(command, request.param, inputs), tmp_path_factory.mktemp("clean")
    done = Command(*arguments(folder), within=folder).wait()
    assert done.code == 0
    return arguments, folder, done.moments


@pytest.mark.parametrize(
    ("fault", "tries", "codes"),
    [(signal.SIGKILL, 6, {-signal.SIGKILL}), (signal.SIGINT, 3, {130}), (RIVAL, 2, {0, 1})],
    ids=["kill", "interrupt", "rival"],
)
def test_a_fault_at_any_step(cli, clean, tmp_path, fault, tries, codes):
    arguments, whole, steps = clean
    for step in random.Random(tries).sample(range(1, steps + 1), min(tries, steps)):
        folder = tmp_path / str(step)
        folder.mkdir()
        struck = Command(*arguments(folder), within=folder, stop=fault, moment=step).wait()
        assert struck.code in codes
        assert fault == signal.SIGKILL or not any(folder.glob(".*"))
        output = Path(arguments(folder)[-1])
        if not output.exists():
            assert fault != RIVAL
            assert cli(*arguments(folder)).code == 0
            assert digests(folder) == digests(whole)
        assert digests(output) == digests(whole / output.name)


def fill_the_disk(arguments, whole, disk):
    """On a file system of its own, with room for half of the output, and then for all.

    Gives the folder that the second try wrote.
    """
    disk.mkdir(exist_ok=True)
    private = [program("unshare"), "--mount", "--map-root-user"]
    if subprocess.run([*private, "mount", "-t", "tmpfs", "tmpfs", disk]).returncode:
        pytest.skip("this machine does not let a process mount its own file system")
    pages = sum(file.stat().st_size for file in whole.rglob("*") if file.is_file()) // 8192
    script = f"""
        mount -t tmpfs -o nr_blocks={pages + 1} tmpfs "$0" && echo > "$0/filler"
        "$@"; echo "exit $?, left: $(ls -A "$0")"
        rm "$0/filler" && mount -o remount,size=64m "$0" && "$@" && cp -r "$0" "$0-again"
    """
    words = [*private, "sh", "-c", script, disk, *SYNTHWORLD, *arguments(disk)]
    done = subprocess.run(words, capture_output=True, text=True)
    assert "exit 1, left: filler\n" in done.stdout
    assert f"\nError: {disk / 'out'}" in f"\n{done.stderr}"
    assert "Traceback" not in done.stderr
    assert "No space left on device" in done.stderr
    assert done.returncode == 0, done.stdout
    return Path(f"{disk}-again")


def test_a_full_disk(clean, tmp_path):
    arguments, whole, _ = clean
    assert digests(fill_the_disk(arguments, whole, tmp_path)) == digests(whole)


def test_a_run_over_the_wire_is_whole_or_absent(inputs, tmp_path):
    """Its answers hold the ports that were free, so they are compared by their score."""
    package = inputs / "tool-access"
    server = servers.STOCK["MCP Python SDK"]["command"]

    def arguments(folder):
        folder.mkdir(exist_ok=True)
        files = "--public-package", str(package), "--output", str(folder / "out")
        return ["run", "mcp", *files, "--", *server]

    def scores(folder):
        return api.evaluate("tool-access", folder / "out", package).metrics

    steps = Command(*arguments(whole := tmp_path / "whole"), within=whole).wait().moments
    assert scores(fill_the_disk(arguments, whole, tmp_path / "full")) == scores(whole)
    for step in 1, steps // 2, steps:
        folder = tmp_path / str(step)
        struck = Command(*arguments(folder), within=folder, stop=signal.SIGKILL, moment=step)
        assert struck.wait().code == -signal.SIGKILL
        if not (folder / "out").exists():
            assert Command(*arguments(folder)).wait().code == 0
        assert scores(folder) == scores(whole)


READERS = {
    "trace": "evaluate agentic --benchmark-root {0}/agents --predictions",
    "decisions": "evaluate authorization --benchmark-root {0}/authorization --predictions",
    "clusters": "evaluate entity-resolution --predictions",
    "config": "build agentic --output out --config",
    "topology": "validate-enterprise-access --input",
    "gates": "gate {0}/report.json --gates",
    "report": "compare",
}
HUGE, DEEP = None, "[" * 10_000_000


@pytest.mark.parametrize(
    ("reader", "name", "text", "cause"),
    [
        *((reader, "huge.json", HUGE, "than the limit") for reader in READERS),
        ("trace", "huge.csv", HUGE, "than the limit"),
        *((reader, "deep.json", DEEP, "limit") for reader in READERS if reader != "gates"),
        ("gates", "deep.toml", f"gate = {DEEP}", "not valid TOML"),
        *((reader, "deep.yaml", DEEP, "nest") for reader in ("config", "topology")),
        *((reader, "bomb.yaml", BOMB, "expands past") for reader in ("config", "topology")),
    ],
    ids=lambda value: str(value)[:14],
)
def test_input_past_a_limit_is_refused_in_little_memory_and_time(
    inputs, tmp_path, reader, name, text, cause
):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (300 << 20, 300 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    with (tmp_path / name).open("w") as file:
        file.truncate(MAX_DOCUMENT_BYTES + 1) if text is HUGE else file.write(text)
    words = [*SYNTHWORLD, *(word.format(inputs) for word in READERS[reader].split()), name]
    done = subprocess.run(words, cwd=tmp_path, preexec_fn=cap, capture_output=True, text=True)
    assert done.returncode == 1
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
