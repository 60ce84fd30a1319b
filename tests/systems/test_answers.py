"""The forms in which a system may answer, and what it is told when it answers in no such form."""

import json
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pandas as pd
import pytest

from examples.systems.authorizer import Authorizer
from synthworld import api
from synthworld.core.errors import SynthWorldError, UsageError
from synthworld.engines import driver, program
from synthworld.risk.truth import assess
from synthworld.systems.fixture import Trial
from synthworld.worlds.population.linking import clusters_of
from tests.systems.support import is_perfect, score, shipped


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    folder, built = tmp_path_factory.mktemp("answers"), {}

    def of(family):
        if family not in built:
            built[family] = api.build(family, folder / family, api.Request(3, size=40))
        return Trial(built[family], lambda: Path(mkdtemp(dir=folder)))

    return of


def system(**functions):
    methods = {name: staticmethod(function) for name, function in functions.items()}
    return type("System", (), {"__init__": lambda self, *given: None, **methods})


def names(records):
    return [record.display_name for record in records]


def by_id(records):
    return {record.id: record.display_name for record in records}


def table(records):
    return pd.DataFrame(by_id(records).items(), columns=["record_id", "cluster_id"])


@pytest.mark.parametrize(
    "cluster",
    [
        names,
        by_id,
        lambda records: pd.Series(by_id(records)).sort_values(),
        lambda records: pd.Series(names(records)).sort_values(),
        lambda records: table(records).sort_values("cluster_id"),
        lambda records: table(records).groupby("cluster_id")["record_id"].agg(list),
        lambda records: np.unique(names(records), return_inverse=True)[1],
        lambda records: map(set, clusters_of(by_id(records).items())),
        lambda records: {
            "clusters": [np.array(ids) for ids in clusters_of(by_id(records).items())]
        },
        lambda records: ({"record_id": r.id, "cluster_id": r.display_name} for r in records),
    ],
)
def test_clusters_come_in_any_usual_form(trial, cluster):
    records = trial("entity-resolution")
    expected = records.run("exact-name").predictions_sha256
    assert records.run(system(cluster=cluster)).predictions_sha256 == expected


@dataclass
class Span:
    data_class: str
    start: int
    end: int


def test_spans_come_as_tuples_or_objects_and_may_be_yielded(trial):
    def extract(page):
        yield "Email", np.int64(0), np.int32(4)
        yield Span("phone", 1, 2)
        yield {"data_class": np.str_("email"), "start": 0, "end": 4}

    plain = system(extract=lambda page: [("email", 0, 4), ("phone", 1, 2)])
    assert trial("extraction").run(system(extract=extract)) == trial("extraction").run(plain)


def test_a_band_alone_is_an_answer(trial):
    report = trial("risk").check(system(assess=lambda case: assess(case).band))
    assert report.metric("brier").reported == 0


@pytest.mark.parametrize("wrap", [np.bool_, lambda allowed: {"decision": np.bool_(allowed)}])
def test_a_numpy_boolean_is_a_decision(smoke, wrap):
    class Wrapping(Authorizer):
        def decide(self, event, now):
            return wrap(super().decide(event, now))

    assert is_perfect(score(Wrapping, smoke))


def both_ways(records, associations):
    one, other = records[0].id, records[1].id
    return [(one, other, "social"), (other, one, "social")]


@pytest.mark.parametrize(
    ("family", "methods", "message"),
    [
        ("extraction", {"extract": lambda page: None}, "page .* answered None, which is no list"),
        ("extraction", {"extract": lambda page: [(0, 4, "emial")]}, "the nearest is our own email"),
        ("extraction", {"extract": lambda page: ["text"]}, r"give \(data_class, start, end\)"),
        ("extraction", {"extract": lambda page: [object()]}, "what JSON can hold"),
        ("extraction", {"extrcat": lambda page: []}, r"give it extract\(self, page\)"),
        ("extraction", {"extract": lambda page: [("email", 0, 10**6)]}, "invalid answer"),
        ("risk", {"assess": lambda case: 7}, "case .* invalid answer: band"),
        ("risk", {"assess": lambda case: {"band": "low", "case_id": "x"}}, "field 'case_id'"),
        ("entity-resolution", {"cluster": lambda records: [1, 2]}, "gave 2 labels for"),
        ("entity-resolution", {"cluster": lambda r: [-1] * len(r)}, "may mean no cluster"),
        ("entity-resolution", {"cluster": lambda r: [[r[0].id]]}, "invalid answer: .*records"),
        ("entity-resolution", {"cluster": lambda r: [["nobody"]]}, "(?s)invalid answer.*nobody"),
        ("relationship", {"infer": both_ways}, "invalid answer: .*twice"),
        ("identity-fabric", {}, r"membership\(self, query\) or roles"),
        ("identity-fabric", {"access": lambda query: True}, "answer with an object"),
        ("identity-fabric", {"access": print, "role": lambda query: {}}, "role, which is never"),
    ],
)
def test_a_wrong_answer_or_class_is_explained(trial, family, methods, message):
    with pytest.raises(SynthWorldError, match=message):
        trial(family).run(system(**methods))


def test_a_class_may_answer_only_some_lists_of_a_fabric(trial):
    nobody = system(membership=lambda query: {"direct_member": False, "effective_member": False})
    nobody.roles = {"data": "under the name of a method"}
    mine, baseline = (trial("identity-fabric").run(each) for each in (nobody, "deny-all"))
    assert mine.metric("effective_role_accuracy").reported == 0
    name = "effective_membership_accuracy"
    assert mine.metric(name) == baseline.metric(name)


def test_a_class_picks_its_task_by_its_methods_and_a_program_must_be_told(trial, tmp_path):
    pairs = trial("ambiguity")
    (file := tmp_path / "mine.py").write_text(
        "class Mine:\n  def cluster(self, r): return range(len(r))"
    )
    assert pairs.run(f"{file}:Mine").task_name == "ambiguity-memberships"
    both = system(cluster=names, compare=lambda left, right: "merge")
    assert pairs.run(both, task="ambiguity-dispositions").task_name == "ambiguity-dispositions"
    for unclear in both, system(), "command":
        with pytest.raises(UsageError, match="give --task ambiguity-dispositions"):
            pairs.run(unclear)


def test_an_answer_about_everybody_has_time_and_room_for_its_records(trial, monkeypatch):
    records = trial("entity-resolution")
    singles = """import json
input(); message = json.loads(input())
print(json.dumps({"id": message["id"], "clusters": [[r["id"]] for r in message["records"]]}))"""
    command = sys.executable, "-S", "-c", singles
    slow = system(cluster=lambda records: time.sleep(0.4) or names(records))
    monkeypatch.setattr(program, "MAX_ANSWER_BYTES", 100)
    monkeypatch.setattr(driver, "RECORDS_AN_ANSWER", 1)
    assert records.run("command", command=command).metric("pairwise_recall").value == 0
    assert records.run(slow, timeout=0.2).metric("pairwise_recall").value > 0
    monkeypatch.setattr(driver, "RECORDS_AN_ANSWER", 10_000)
    with pytest.raises(SynthWorldError, match="limit of 100 bytes"):
        records.run("command", command=command)
    with pytest.raises(SynthWorldError, match="in cluster: the system did not finish"):
        records.run(slow, timeout=0.2)


def test_a_program_of_a_fabric_starts_with_its_checkpoints(trial, tmp_path):
    keeping = f"open({str(tmp_path / 'start')!r}, 'w').write(input())"
    with pytest.raises(SynthWorldError, match="exited with 0"):
        trial("identity-fabric").run("command", command=(sys.executable, "-S", "-c", keeping))
    fabric = json.loads((tmp_path / "start").read_text())["fabric"]
    assert fabric.keys() == {"checkpoints", "benchmark", "benchmark_digest"}
    assert fabric["checkpoints"]["checkpoint-0"]["cells"]


@pytest.mark.parametrize("text", [" ", "permit nothing"])
def test_a_bad_policy_points_to_the_one_that_ships(run, tmp_path, text):
    (tmp_path / "mine.cedar").write_text(text)
    assert str(shipped("agentic.cedar")) in run("cedar", "--policy", tmp_path / "mine.cedar").err
