"""A large world is replayed in parts and scored in batches, with the results of the whole."""

import json
import shutil
from functools import reduce
from io import BytesIO

import msgspec
import pytest

from synthworld import api
from synthworld.agentic.family import FAMILY
from synthworld.agentic.files import cutting, loading
from synthworld.agentic.generate import twins
from synthworld.agentic.records import Event
from synthworld.agentic.task import batches, scoring
from synthworld.agentic.truth.independence import names_in
from synthworld.agentic.view.projection import project
from synthworld.agentic.view.truth import annotate, notes
from synthworld.core import parallel
from synthworld.core.errors import SynthWorldError
from synthworld.core.package import open_package
from synthworld.core.report import Failure
from synthworld.core.system import Options
from tests.agentic.worlds import rows
from tests.core.resigning import resign

[TASK] = FAMILY.tasks
EVENTS, CHANGES = "public/public_events.jsonl", "public/lifecycle_events.jsonl"
SCENARIO, TRUTH = "public/scenarios/stress.json", "evaluator/authority_truth.jsonl"
BLOCK = 60


@pytest.fixture(scope="module")
def stress(tmp_path_factory):
    """Three small blocks, with every optional rule."""
    root = tmp_path_factory.mktemp("parts") / "package"
    settings = {"with": "approval,limits,patterns,presented"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(twins, "BLOCK_ACTIONS", BLOCK)
        patch.setattr(twins, "LONGEST_LIST", twins.MODEST_SIZE)
        patch.setattr(twins, "add_churn", lambda block: None)
        patch.setattr(twins, "RECIPES", [each for each in twins.RECIPES if not each.size])
        api.build("agentic", root, api.Request(5, "stress", 3 * BLOCK, settings=settings))
    return root


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(cutting, "MIN_PART_BYTES", 1)
    monkeypatch.setattr(batches, "BATCH_ACTIONS", 50)


def trace_of(package, system="reference"):
    out = BytesIO()
    TASK.baselines[system](package.public, out, Options())
    return out.getvalue()


def outcomes(package):
    found = []
    for work in loading.check, trace_of:
        try:
            found.append(work(package))
        except SynthWorldError as error:
            found.append(str(error))
    return found


def whole(work, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cutting, "MIN_PART_BYTES", 1 << 60)
        patch.setattr(scoring, "scores_in_batches", lambda *given: None)
        return work(*arguments)


def forbid_the_whole(monkeypatch):
    monkeypatch.setattr(loading.jsonl_layout, "read_world", None)
    monkeypatch.setattr(scoring, "observations", None)


@pytest.mark.parametrize("system", TASK.baselines)
def test_a_baseline_writes_the_same_trace_in_parts(stress, monkeypatch, system):
    package = open_package(stress)
    expected = whole(trace_of, package, system)
    forbid_the_whole(monkeypatch)
    assert trace_of(package, system) == expected


def test_workers_change_nothing(stress, monkeypatch, tmp_path):
    package, trace = open_package(stress), tmp_path / "trace.jsonl"
    trace.write_bytes(whole(trace_of, package, "rebac"))
    expected = whole(TASK.score, package, trace)
    assert expected.failure_count
    forbid_the_whole(monkeypatch)
    monkeypatch.setattr(parallel, "MIN_SHARDS_A_WORKER", 1)
    package = package.afresh(2)
    assert loading.check(package) == ["replay"]
    assert trace_of(package, "rebac") == trace.read_bytes()
    assert TASK.score(package, trace) == expected


def test_a_verified_package_is_explained_from_its_parts(stress, monkeypatch):
    package, ids = open_package(stress), [row["action_event_id"] for row in rows(stress / TRUTH)]
    chosen = ids[::23]
    projection = project(package.public, None, ())
    failures = [
        Failure(id=id, kind="", field="decision", expected="", observed="", why="") for id in chosen
    ]

    def told():
        explained = [TASK.explain(package, id) for id in chosen]
        return explained, list(annotate(projection, package)), list(notes(package, failures))

    expected = told()
    loading.check(package)
    forbid_the_whole(monkeypatch)
    assert told() == expected
    with pytest.raises(SynthWorldError, match="has no action"):
        TASK.explain(package, "unknown")


class Forgery:
    """A copy of the package, to edit as text."""

    def __init__(self, root):
        self.root, self.events = root, rows(root / EVENTS)
        package = open_package(root)
        self.parts = list(cutting.Cuts(package.public, package.evaluator))

    def of_part(self, number, table="events"):
        return list(map(json.loads, self.parts[number].lines[table].read().splitlines()))

    def made(self, number, field):
        payloads = (event["payload"] for event in self.of_part(number))
        return next(each[field] for each in payloads if field in each)

    def replace(self, old, new, *names):
        for path in [self.root / name for name in names] or self.root.rglob("*.json*"):
            path.write_text(path.read_text().replace(old, new))

    def write(self, name, found):
        lines = (json.dumps(row, separators=(",", ":")) + "\n" for row in found)
        (self.root / name).write_text("".join(lines))

    def edit(self, name, line, change):
        found = rows(self.root / name)
        change(found[line])
        self.write(name, found)

    def shift(self, name, field, first):
        """Leaves a gap in the numbers before this one."""
        found = rows(self.root / name)
        for row in found[first - 1 :]:
            row[field] += 1
        self.write(name, found)


def shares(field):
    return lambda f: f.replace(f.made(2, field)["id"], f.made(0, field)["id"])


def shares_row(table, position=0):
    return lambda f: f.replace(*(f.of_part(part, table)[position]["id"] for part in (1, 0)))


def retires_an_earlier_policy(f):
    change = {"event_type": "policy_activated", "policy_version": "policy-new"}
    change["previous_policy_version"] = f.made(0, "attempt")["policy_version"]
    policy = '"policies": [{"id": "new", "version": "policy-new"},'
    f.replace('"policies": [', policy, "public/organisation.json")
    last = rows(f.root / CHANGES)[-1]
    with (f.root / CHANGES).open("a") as file:
        print(
            json.dumps(last | {"sequence_index": last["sequence_index"] + 1, "payload": change}),
            file=file,
        )


def discards_earlier_evidence(f):
    truth = next(row for row in rows(f.root / TRUTH) if row["reconstructable_at_audit"])
    labels = truth["required_evidence_refs"][:1]
    discard = {"event_type": "evidence_discarded", "evidence_refs": labels}
    audit = f.events[-1]
    new = audit | {"id": "new", "evidence_refs": labels, "payload": discard}
    new["occurred_at"] = audit["occurred_at"].replace("Z", "+00:01")
    f.edit(EVENTS, -1, lambda event: event.update(new))
    with (f.root / EVENTS).open("a") as file:
        print(json.dumps(audit | {"event_index": len(f.events) + 1}), file=file)


def starts_at_the_end_of_the_part_before(f):
    last = f.of_part(0)[-1]
    at = f.of_part(1)[0]["occurred_at"]
    f.edit(EVENTS, last["event_index"] - 1, lambda event: event.update(occurred_at=at))


def audits_early(f):
    action = next(each for each in f.of_part(0)[::-1] if "attempt" in each["payload"])
    audit = {"payload": f.events[-1]["payload"]}
    f.edit(EVENTS, action["event_index"] - 1, lambda event: event.update(audit))


def jumps_ahead_in_time(f):
    line = f.of_part(0)[-2]["event_index"] - 1
    f.edit(EVENTS, line, lambda event: event.update(occurred_at=f.events[-1]["occurred_at"]))


def drops_a_comma_between_parts(f):
    last = f.of_part(0, "cases")[-1]["action_event_id"]
    f.replace(f'"{last}",', f'"{last}"', SCENARIO)


def lists_the_actions_again(f):
    again = f'"action_event_ids": ["{f.of_part(0, "cases")[0]["action_event_id"]}"],'
    f.replace('"audit_event_id"', f'{again} "audit_event_id"', SCENARIO)


def has_a_further_truth(f):
    with (f.root / TRUTH).open("a") as file:
        print(json.dumps(rows(f.root / TRUTH)[0]), file=file)


FORGERIES = {
    **{f"shares a {kind}": shares(kind) for kind in ("runtime", "credential", "delegation")},
    "shares an approval": shares("approval"),
    **{f"shares {table}": shares_row(table) for table in ("events", "principals", "agents")},
    "shares resources": shares_row("resources"),
    "gives the audit an earlier id": lambda f: f.replace(f.events[-1]["id"], f.events[0]["id"]),
    "skips an event": lambda f: f.shift(EVENTS, "event_index", f.of_part(1)[0]["event_index"]),
    "skips the first event": lambda f: f.shift(EVENTS, "event_index", 1),
    "skips to the audit": lambda f: f.shift(EVENTS, "event_index", len(f.events)),
    "skips a change": lambda f: f.shift(
        CHANGES, "sequence_index", f.of_part(1, "lifecycle_events")[0]["sequence_index"]
    ),
    "has a stray department": lambda f: f.replace(
        '"departments": [',
        '"departments": [{"id": "a", "organisation_id": "b", "display_name": "c"},',
    ),
    "has a wrong truth": lambda f: f.edit(
        TRUTH, -1, lambda row: row.update(expected_side_effect="")
    ),
    "has a broken line": lambda f: f.edit(EVENTS, -9, lambda event: event.pop("id")),
    **{
        each.__name__: each
        for each in (
            retires_an_earlier_policy,
            discards_earlier_evidence,
            starts_at_the_end_of_the_part_before,
            audits_early,
            jumps_ahead_in_time,
            drops_a_comma_between_parts,
            lists_the_actions_again,
            has_a_further_truth,
        )
    },
}


@pytest.mark.parametrize("forge", FORGERIES.values(), ids=FORGERIES)
def test_a_forged_package_fares_as_it_would_whole(stress, tmp_path, forge):
    root = shutil.copytree(stress, tmp_path / "package")
    forge(Forgery(root))
    resign(root)
    package = open_package(root)
    expected = whole(outcomes, package)
    assert expected[0] != ["replay"]
    assert outcomes(package) == expected


def test_an_approval_that_another_part_gives_is_found(stress, tmp_path):
    forgery = Forgery(shutil.copytree(stress, tmp_path / "package"))
    truths = rows(stress / TRUTH)[BLOCK:]
    lacking = next(row for row in truths if "approval_missing" in row["failure_reasons_at_action"])
    line = [event["id"] for event in forgery.events].index(lacking["action_event_id"])
    named = {"approval_id": forgery.made(0, "approval")["id"]}
    forgery.edit(EVENTS, line, lambda event: event["payload"]["attempt"].update(named))
    resign(forgery.root)
    package = open_package(forgery.root)
    with pytest.raises(SynthWorldError, match="is not what replay gives"):
        loading.check(package)


@pytest.mark.parametrize(
    "path",
    [
        *(f"{kind}.id" for kind in ("runtime", "credential", "delegation", "approval")),
        "delegation.policy_version",
        "attempt.policy_version",
        "attempt.presented_delegation_id",
        "attempt.proposed_delegation.policy_version",
    ],
)
def test_a_name_counts_without_evidence_about_it(stress, path):
    *outer, field = path.split(".")
    for event in rows(stress / EVENTS):
        if record := reduce(lambda found, key: found and found.get(key), outer, event["payload"]):
            record[field] = "the name"
            break
    assert "the name" in names_in((), [msgspec.convert(event, Event)], ())


TRACES = {
    "shuffled": lambda lines: lines[::-1],
    "swapped at the end": lambda lines: [*lines[:-2], lines[-1], lines[-2]],
    "short": lambda lines: lines[:-1],
    "long": lambda lines: [*lines, lines[0]],
    "with a blank line": lambda lines: [*lines, b"\n"],
    "broken": lambda lines: [*lines[:-1], lines[-1][:-9]],
    "padded": lambda lines: [*lines[:-1], b" " * (1 << 20) + lines[-1]],
    "partly silent": lambda lines: [line.replace(b'"none"', b"null") for line in lines],
}


@pytest.mark.parametrize("change", TRACES.values(), ids=TRACES)
def test_any_trace_is_scored_as_it_would_be_whole(stress, tmp_path, change):
    package, trace = open_package(stress), tmp_path / "trace.jsonl"
    trace.write_bytes(b"".join(change(trace_of(package).splitlines(keepends=True))))

    def scored():
        try:
            return TASK.score(package, trace)
        except SynthWorldError as error:
            return str(error)

    assert scored() == whole(scored)


def test_verifying_an_open_package_reads_its_files_again(smoke, tmp_path):
    package = api.verify(shutil.copytree(smoke, tmp_path / "package"))
    path = package.evaluator.file("truth.json")
    path.write_bytes(path.read_bytes().replace(b'"read_recorded"', b'"none"'))
    with pytest.raises(SynthWorldError, match="is not what replay gives"):
        api.verify(package)
