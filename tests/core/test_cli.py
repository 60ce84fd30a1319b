"""The frame of the command line, and what holds for every registered family."""

import subprocess
import sys
from functools import partial

import pytest

from synthworld import api, registry
from synthworld.cli.commands import COMMANDS
from synthworld.core.errors import SynthWorldError
from synthworld.core.records import Record
from synthworld.systems.run import run_system


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, command):
    result = cli(command, "--help")
    assert result.code == 0
    assert f"Usage: synthworld {command}" in result.out


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("nothing", 2, "No such command"),
        ("build agentik --output x", 2, "did you mean 'agentic'"),
        ("build agentic", 2, "--output"),
        ("evaluate nothing --predictions t", 2, "unknown task"),
        ("evaluate agentic --predictions nowhere.jsonl", 1, "nowhere.jsonl: No such file"),
        ("evaluate agentic --predictions .", 1, "is not a file"),
        ("evaluate agentic --predictions t --public .", 1, "which benchmark"),
        ("evaluate generated-enterprise-agentic --predictions .", 1, "--benchmark-root"),
        ("build agentic --tier smok --output x", 2, "did you mean 'smoke'"),
        ("evaluate agentic --predictions t --benchmark-root . --public .", 2, "which benchmark"),
        ("validate risk --predictions t --public t --persona-count 9", 2, "which benchmark"),
        ("verify . --public-only --regenerate", 2, "leave out --public-only"),
        ("explain . --benchmark-root x --case 1", 2, "one package"),
        ("explain .", 2, "--case or --predictions"),
        ("generate-enterprise-agentic --profile fixed --output x", 2, "generate-agentic"),
    ],
)
def test_mistakes_get_their_exit_code(cli, tmp_path, monkeypatch, arguments, code, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t").touch()
    result = cli(*arguments.split())
    assert result.code == code
    assert message in result.err
    assert list(tmp_path.iterdir()) == [tmp_path / "t"]


def test_a_broken_outside_family_is_named_and_spares_the_others(monkeypatch):
    outside = {"broken": "json:NOTHING", "agentic2": registry.BUILT_IN["agentic"]}
    monkeypatch.setattr(registry, "_targets", lambda: outside)
    monkeypatch.setattr(registry, "BUILT_IN", {})
    with pytest.raises(SynthWorldError, match="family broken: cannot load json:NOTHING"):
        registry.task("other")
    outside["agentic"] = outside["agentic2"]
    assert registry.task("agentic")[1].name == "agentic"


def test_a_topology_is_no_config_of_agents(cli, tmp_path):
    (tmp_path / "t.yaml").write_text("blueprint: {}")
    result = cli("build", "agentic", "--config", tmp_path / "t.yaml", "--output", tmp_path / "x")
    assert (result.code, "--topology" in result.err) == (1, True)


def test_running_out_of_memory_is_an_error_like_any_other(cli, monkeypatch):
    monkeypatch.setattr(api, "audit", lambda root: bytearray(2**62))
    result = cli("audit", ".")
    assert (result.code, result.err.splitlines()[0]) == (1, "Error: ran out of memory")


def test_help_and_evaluate_import_nothing_heavy(tmp_path):
    api.build("agentic", tmp_path / "package", api.Request(tier="smoke"))
    run_system("rbac", tmp_path / "package", tmp_path / "trace.jsonl")
    code = """
import sys
from functools import partial
from synthworld.cli import run
assert run(["--help"]) == 0 and "pydantic" not in sys.modules
assert run("evaluate agentic --benchmark-root package --predictions trace.jsonl --summary".split()) == 0
assert not {"dagster", "pyarrow", "datasets", "jinja2", "numpy"} & set(sys.modules)
"""  # noqa: E501
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 0


def test_no_help_imports_a_family():
    code = """
import sys
from synthworld.cli import run
from synthworld.cli.commands import COMMANDS
assert run(["--help"]) == 0 and "synthworld.registry" not in sys.modules
own = [name for name, (module, _) in COMMANDS.items() if not module.startswith("peer")]
assert not any(run([name, "--help"]) for name in own)
from synthworld.registry import BUILT_IN
assert not {target.partition(".family")[0] for target in BUILT_IN.values()} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", registry.family_names())
def test_every_family_keeps_the_contract(tmp_path, name):
    family = registry.family(name)
    request = partial(api.Request, size=40 if family.tasks else None)
    built = api.build(name, tmp_path / "one", request(seed=5))
    assert api.build(name, tmp_path / "two", request(seed=5)).checksums == built.checksums
    assert api.build(name, tmp_path / "other", request(seed=6)).checksums != built.checksums
    package = api.verify(tmp_path / "one")
    public = b"".join(file.read_bytes() for file in package.public.files.values())
    assert not [secret for secret in family.secrets(package) if secret.encode() in public]
    for table in family.tables():
        assert issubclass(table.record, Record)
        assert all(
            type(row) is table.record for row in table.rows(getattr(package, table.visibility))
        )
    for task in family.tasks:
        for system in task.baselines:
            output = tmp_path / f"{task.name}-{system}{task.suffix}"
            run_system(system, package.public, output, task=task.name)
            assert task.validate(package.public, output).valid
            report = api.score(task, package, output)
            assert set(task.headline) <= {metric.name for metric in report.metrics}
            assert report.system == system


@pytest.mark.parametrize(
    ("family", "file", "flags", "said"),
    [
        ("risk", '{"size": 9}', ("--size", -5), "options: size: "),
        ("risk", '{"size": 9}', ("--tier", "smoke"), "options: tier: "),
        ("risk", '{"size": -5}', ("--seed", 1), "mine.json: size: "),
        ("authorization", '{"size": 90}', ("--size", -5), "options: size: "),
        ("authorization", '{"sise": 90}', ("--size", 90), "mine.json: sise: "),
        ("agentic", '{"tier": "adversarial"}', ("--size", 200_000), "options: actions must be"),
        ("agentic", '{"tier": "stress", "x": 1}', ("--size", 200_000), "mine.json: x: "),
        ("agentic", '{"tier": "smoke"}', ("--size", 5), "options: actions: "),
        ("agentic", '{"actions": 50}', ("--tier", "smoke"), "mine.json: actions: "),
        ("agentic", '{"tier": "smok"}', (), "mine.json: unknown tier"),
    ],
)
def test_a_bad_value_is_blamed_on_where_it_came_from(cli, tmp_path, family, file, flags, said):
    (config := tmp_path / "mine.json").write_text(file)
    refused = cli("build", family, "--config", config, *flags, "--output", tmp_path / "out")
    assert (refused.code, said in refused.err) == (1, True), refused.err
