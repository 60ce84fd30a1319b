"""No gate passes whatever the system does, and the gates that we ship stop every known fault."""

import re
import tomllib
from pathlib import Path

import pytest

from synthworld import api, registry
from synthworld.agentic.faults import faults_of
from synthworld.agentic.faults.running import wrong_decisions
from synthworld.agentic.files.loading import load_benchmark
from synthworld.core.report import Report
from synthworld.scoring.gates import Gate, Gates, judge, perfect
from synthworld.systems.fixture import Trial
from tests.scoring.documents import answers_of, report_of
from tests.systems import reports

ROOT = Path(__file__).parents[2]
TASKS = [(family.name, task) for family in registry.families() for task in family.tasks]


@pytest.mark.parametrize(("family", "task"), TASKS, ids=[task.name for _, task in TASKS])
def test_a_gate_that_cannot_fail_is_refused_for_every_metric(package_of, tmp_path, family, task):
    package = package_of(family)
    system = "reference" if "reference" in task.baselines else next(iter(task.baselines))
    report = report_of(
        answers_of(system, task.name, package, tmp_path), task.name, package, tmp_path
    )
    for metric in (each for each in report.metrics if each.value is not None):
        top = metric.highest
        assert top and 0 <= metric.value <= top
        named = {"metric": metric.name, "family": metric.family, "scope": metric.scope}

        def passes(baseline=None, named=named, **bounds):
            return judge(report, Gates(gate=[Gate(**named, **bounds)]), baseline)[-1].passed

        can_be_worse = metric.value != (top if metric.lower_is_better else 0)
        assert passes(report) == passes(report, max=top) == (can_be_worse and not metric.of_world)
        assert not passes(min=0) and not passes(max=top) and not passes(min=0, max=top)
        assert not passes(max=top + 1) and not passes(min=-1)
        assert not passes(report, tolerance=top) and not passes(report, tolerance=2 * top)


def published_gates():
    for path in sorted(ROOT.glob("examples/**/*.toml")):
        yield path.name, path.read_text()
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        for title, text in re.findall(r"^```toml(.*)\n((?s:.*?))^```", page.read_text(), re.M):
            if "[[gate]]" in text and "partial" not in title:
                yield page.name, text


@pytest.mark.slow
def test_no_catalogued_fault_passes_a_gates_file_for_a_complete_system(tmp_path):
    package = api.build("agentic", tmp_path / "world")
    files = {
        name: Gates(**tomllib.loads(text))
        for name, text in published_gates()
        if "authorization_decision" in text
    }
    assert files.keys() == {"gates.toml", "gates.md", "tour.md"}
    fields = "event_id", "decision", "decision_at_audit"
    right = [
        {name: row[name] for name in fields}
        for row in answers_of("reference", "agentic", package, tmp_path)
    ]
    sound = report_of(right, "agentic", package, tmp_path)
    files["the fixture's"] = perfect(sound, registry.task("agentic")[1].headline)
    assert all(each.passed for gates in files.values() for each in judge(sound, gates))
    benchmark = load_benchmark(package)
    ids = {row["event_id"] for row in right}
    faults = wrong_decisions(benchmark, ids, faults_of(benchmark.public))
    assert len(faults) > 100
    for fault, slots in faults.items():
        rows = {row["event_id"]: dict(row) for row in right}
        for id, at_audit in slots:
            field = fields[1 + at_audit]
            rows[id][field] = "deny" if rows[id][field] == "allow" else "allow"
        report = report_of(list(rows.values()), "agentic", package, tmp_path)
        for name, gates in files.items():
            assert not all(each.passed for each in judge(report, gates)), (fault, name)


@pytest.mark.parametrize("family", ["authorization", "identity-fabric"])
def test_the_fixture_waives_a_metric_that_the_benchmark_has_no_case_for(cli, tmp_path, family):
    import yaml

    cli("scaffold-enterprise-access", "--output", tmp_path / "full.yaml")
    topology = yaml.safe_load((tmp_path / "full.yaml").read_text())
    for section in topology.values():
        if isinstance(section, dict):
            section |= {name: [] for name in section if "account" in name}
    (tmp_path / "bare.yaml").write_text(yaml.safe_dump(topology))
    package = api.build(family, tmp_path / "w", api.Request(size=100, file=tmp_path / "bare.yaml"))
    folders = (tmp_path / name for name in "ab")
    trial = Trial(package, lambda: next(folders))
    report = trial.check("reference")
    assert 0 in [report.metric(name).support for name in registry.task(family)[1].headline]
    with pytest.raises(AssertionError):
        trial.check("naive")


def test_the_fixture_fails_a_system_that_skips_the_audit(package_of, tmp_path):
    package = package_of("agentic")
    right = {row["event_id"]: row for row in answers_of("reference", "agentic", package, tmp_path)}

    class Silent:
        def __init__(self, snapshot): ...
        def observe(self, event): ...

        def decide(self, event, now):
            return right[event.id]["decision"]

        def audit(self, event, now):
            return {"decision": None}

    with pytest.raises(AssertionError, match=r"audit_decision_accuracy +was not reported"):
        Trial(package, lambda: tmp_path).check(Silent)


def test_the_fixture_fails_a_fabric_system_that_flags_everything(package_of, tmp_path):
    package, task = package_of("identity-fabric"), registry.task("identity-fabric")[1]
    document = answers_of("reference", task.name, package, tmp_path)
    for checkpoint in document["checkpoints"]:
        checkpoint["access"] = [row | {"outside_intent": True} for row in checkpoint["access"]]
    report = report_of(document, task.name, package, tmp_path)
    failed = [
        each.name for each in judge(report, perfect(report, task.headline)) if not each.passed
    ]
    assert [name for name in failed if report.metric(name).support] == [
        "outside_intent_detection_precision"
    ]


def test_the_fixture_fails_edges_that_cite_too_much(package_of, tmp_path):
    package, task = package_of("relationship"), registry.task("relationship")[1]
    edges = answers_of("reference", task.name, package, tmp_path)["edges"]
    every = [id for edge in edges for id in edge["evidence_association_ids"]]
    greedy = [edge | {"evidence_association_ids": every} for edge in edges]
    report = report_of(greedy, task.name, package, tmp_path)
    failed = [
        each.name for each in judge(report, perfect(report, task.headline)) if not each.passed
    ]
    assert failed == ["citation_precision"]
    assert (report.slices[-1].outcome, report.slices[-1].count) == ("miscited_edge", len(edges))


@pytest.mark.parametrize(("reported", "passes"), [(2000, True), (1000, False)])
def test_a_stored_report_with_uncounted_gaps_passes_no_gate(reported, passes):
    metrics = [
        {
            "name": "decision_accuracy",
            "value": reported / 2000,
            "support": 2000,
            "reported": reported,
        },
        {"name": "excess_rate", "value": 0, "support": 1000, "reported": reported},
    ]
    stored = Report(**reports.report(*metrics, failures=[]))
    assert judge(stored, Gates(gate=[Gate(metric="excess_rate", max=0)]))[0].passed is passes
    assert stored.names_every_failure is passes
