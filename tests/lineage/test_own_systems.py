import dagster as dg
import pytest

from synthworld_assets import instance
from synthworld_assets.own_systems import OwnSystem, read_systems

SYSTEMS = """
[[system]]
name = "gateway"
run = "gateway.py:Gateway"
gates = "gates.toml"
"""
GATES = '[[gate]]\nmetric = "excess_authority_rate"\nmax = 0\n'
RISK_SYSTEM = """
[[system]]
name = "scorer"
run = "severity-only"
task = "risk"
"""
GATEWAY = """
class Gateway:
    def __init__(self, snapshot): pass
    def observe(self, event): pass
    def decide(self, event, now): return {}
"""


@pytest.mark.usefixtures("no_history")
def test_a_system_gets_a_report_and_its_gates_decide_the_exit_code(cli, tmp_path):
    (tmp_path / "systems.toml").write_text(SYSTEMS)
    (tmp_path / "gates.toml").write_text(GATES)
    output = tmp_path / "out"
    flags = "--tier", "smoke", "--systems", tmp_path / "systems.toml"
    command = "materialize", *flags, "--output", output

    (tmp_path / "gateway.py").write_text(GATEWAY.format("True"))
    lax = cli(*command)
    assert lax.code == 1
    assert "report/gateway, check gates: excess_authority_rate 1 is above 0" in lax.out
    assert "reference  gateway" in lax.out

    (tmp_path / "gateway.py").write_text(GATEWAY.format("not True"))
    assert cli(*command).code == 0
    assert len(list(output.glob("*/evaluator-output/reports/agentic/gateway-*.json"))) == 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("windows.toml", '\ufeff[[system]]\r\n\r\nname = "ours"\r\nrun = "cedar"\r\n'),
        ("typed.toml", '[system]\nname = " Ours"\nrun = "Cedar "\ntask = "AGENTIC"'),
        ("systems.yaml", "system:\n- {name: ours, run: cedar, timeout: '30'}"),
    ],
)
def test_a_systems_file_is_read_as_people_save_it(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_systems(tmp_path / name) == [OwnSystem(name="ours", run="cedar")]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("system = []", "at least 1 item"),
        (SYSTEMS * 2, "two systems have one name"),
        (SYSTEMS.replace('"gateway"', '"rbac"'), "rbac is a baseline"),
        (SYSTEMS.replace('"gateway"', '"../x"'), "system.0.name"),
        (SYSTEMS, "gates.toml: No such file"),
        (SYSTEMS + "polcy = 1", "polcy: is not a known field"),
        (SYSTEMS + 'policy = "mine.cedar"', "mine.cedar: No such file"),
        (SYSTEMS + 'task = "agentik"', "system.0.task: unknown task"),
        (SYSTEMS + 'run = "opa"', "Cannot overwrite a value"),
        (SYSTEMS + "# \udcfc", "line 6: is not UTF-8"),
        ("system = " + "[" * 5000, "is not valid TOML"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_faulty_systems_file_is_refused_before_the_run(cli, tmp_path, text, said):
    (tmp_path / "systems.toml").write_bytes(text.encode(errors="surrogateescape"))
    refused = cli("materialize", "--systems", tmp_path / "systems.toml", "--output", tmp_path / "o")
    assert (refused.code, said in refused.err) == (1, True)
    assert not (tmp_path / "o").exists()


def test_a_run_in_which_no_listed_system_would_run_is_refused(cli, tmp_path):
    (tmp_path / "systems.toml").write_text(SYSTEMS)
    (tmp_path / "gates.toml").write_text(GATES)
    flags = "--systems", tmp_path / "systems.toml", "--family", "authorization"
    refused = cli("materialize", *flags, "--output", tmp_path / "out")
    assert (refused.code, "gateway has the task agentic" in refused.err) == (1, True)
    assert 'task = "authorization"' in refused.err
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_skipped_system_is_named_and_its_failed_gates_stay_failed(cli, tmp_path):
    (tmp_path / "systems.toml").write_text(SYSTEMS + RISK_SYSTEM)
    (tmp_path / "gates.toml").write_text(GATES)
    (tmp_path / "gateway.py").write_text(GATEWAY.format("True"))
    command = "materialize", "--systems", tmp_path / "systems.toml", "--output", tmp_path / "out"
    agents = cli(*command, "--tier", "smoke", "--seed", 1)
    risk = cli(*command, "--family", "risk", "--size", 10)
    assert (agents.code, "Skipped scorer: its task, risk," in agents.out) == (1, True)
    assert (risk.code, "Skipped gateway: its task, agentic," in risk.out) == (0, True), risk.err
    with instance.opened(tmp_path / "out") as history:
        gates = dg.AssetCheckKey(dg.AssetKey(["report", "gateway"]), "gates")
        records = history.event_log_storage.get_asset_check_execution_history(gates, 10)
    assert [(each.partition.split(".")[0], each.status.value) for each in records] == [
        ("risk", "PLANNED"),  # which the UI shows as skipped, once the run has ended
        ("agentic", "FAILED"),
    ]
