import json
import os
import sys
from codecs import BOM_UTF8
from urllib.parse import urlsplit

import dagster as dg
import pytest

from synthworld import api
from synthworld.core.canonical import sha256
from synthworld.core.receipt import receipt_path
from synthworld.systems.run import run_system
from synthworld_assets.inbox import ATTEMPTS, inbox_sensor, score_submission
from synthworld_assets.resources import EvaluatorStore

SMOKE = "agentic.smoke.1"


class Inbox:
    def __init__(self, output, quiet_seconds=0):
        package = api.build("agentic", output / SMOKE / "package", api.Request(1, "smoke"))
        run_system("rbac", package.public, output / "trace.jsonl")
        self.trace = (output / "trace.jsonl").read_bytes()
        self.folder = output / "inbox" / SMOKE
        self.resources = {"evaluator_store": EvaluatorStore(root=str(output))}
        self.sensor, self.cursor = inbox_sensor(output, quiet_seconds), None
        self.history, self.keys = dg.DagsterInstance.ephemeral(), set()
        assert not self.tick()

    def tick(self):
        """The runs that Dagster would launch: it leaves out a key that it has seen."""
        context = dg.build_sensor_context(self.history, self.cursor)
        result = self.sensor(context)
        self.cursor = result.cursor
        requests = [each for each in result.run_requests if each.run_key not in self.keys]
        self.keys |= {each.run_key for each in requests}
        return requests

    def run(self, request):
        return score_submission.execute_in_process(
            request.run_config,
            instance=self.history,
            resources=self.resources,
            tags={"dagster/run_key": request.run_key},
            raise_on_error=False,
        )

    def accuracy(self):
        """Of the one run that is due."""
        (request,) = self.tick()
        (made,) = self.run(request).asset_materializations_for_node("score_arrival")
        return made.metadata["scores/agentic"].records[0].data["inbox-mine"]


def test_a_trace_is_scored_once_and_unfinished_files_never(tmp_path):
    inbox = Inbox(tmp_path)
    for name in "mine.jsonl", ".hidden", "a.TMP", "a.receipt.json", "~$a.csv", "Thumbs.db", "a~":
        (inbox.folder / name).write_bytes(inbox.trace)
    (request,) = inbox.tick()
    assert not inbox.tick()
    (made,) = inbox.run(request).asset_materializations_for_node("score_arrival")
    assert made.metadata["scores/agentic"].records[0].data["inbox-mine"] == "0.5714"
    assert list(tmp_path.glob(f"{SMOKE}/evaluator-output/reports/agentic/inbox-mine-*.json"))
    assert request.tags == {"benchmark": SMOKE, "file": "mine.jsonl"}
    assert made.metadata[f"{SMOKE}/mine.jsonl: authorization_decision_accuracy"].value == 4 / 7
    report, explorer = (made.metadata[each].url for each in ("Report", "Evaluator Explorer"))
    assert explorer.rpartition("/")[2] in (tmp_path / urlsplit(report).path[1:]).read_text()
    assert str(tmp_path / "inbox") in inbox.sensor.description


def test_a_drop_for_another_benchmark_is_told_to_move(tmp_path):
    inbox = Inbox(tmp_path)
    other = api.build("agentic", tmp_path / "other", api.Request(2, "smoke"))
    run_system("rbac", other.public, inbox.folder / "mine.jsonl")
    said = inbox.run(*inbox.tick()).failure_data_for_node("score_arrival").error.message
    assert ("move it to the inbox folder" in said, "--" in said.partition("Remedy")[2]) == (
        True,
        False,
    )


def test_a_trace_as_windows_saves_it_gets_the_same_scores(tmp_path):
    inbox = Inbox(tmp_path)
    rows = inbox.trace.replace(b'"allow"', b'" ALLOW"').splitlines()
    (inbox.folder / "lines (2).JSONL").write_bytes(BOM_UTF8 + b"\r\n\r\n".join(rows))
    (inbox.folder / "list.json").write_bytes(b"[%b]" % b",\r\n".join(rows))
    for request, column in zip(inbox.tick(), ["inbox-lines__2_", "inbox-list"], strict=True):
        (made,) = inbox.run(request).asset_materializations_for_node("score_arrival")
        assert made.metadata["scores/agentic"].records[0].data[column] == "0.5714"


def test_a_file_that_changed_lately_waits(tmp_path):
    inbox = Inbox(tmp_path, quiet_seconds=3600)
    (inbox.folder / "mine.jsonl").write_bytes(inbox.trace)
    assert not inbox.tick()
    assert not inbox.tick()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
def test_a_file_that_its_writer_still_holds_waits(tmp_path):
    inbox = Inbox(tmp_path)
    with (inbox.folder / "mine.jsonl").open("wb", 0) as file:
        file.write(inbox.trace[:100])
        assert not inbox.tick()
        file.write(inbox.trace[100:])
    (request,) = inbox.tick()
    assert inbox.run(request).success


def test_each_bad_file_fails_its_own_run_with_the_reason(tmp_path):
    inbox = Inbox(tmp_path)
    (inbox.folder / "a.jsonl").write_text("not JSON\n")
    (inbox.folder / "b.jsonl").write_bytes(inbox.trace)
    (inbox.folder.parent / "c.jsonl").write_bytes(inbox.trace)
    bad, good, astray = map(inbox.run, inbox.tick())
    assert good.success
    assert not inbox.tick()
    assert "line 1" in str(bad.failure_data_for_node("score_arrival").error)
    assert f"one of: {SMOKE}" in str(astray.failure_data_for_node("score_arrival").error)


def test_a_file_that_changes_before_its_run_fails_that_run(tmp_path):
    inbox = Inbox(tmp_path)
    (inbox.folder / "mine.jsonl").write_bytes(inbox.trace)
    (request,) = inbox.tick()
    (inbox.folder / "mine.jsonl").write_bytes(inbox.trace + b"\n")
    assert "changed after" in str(inbox.run(request).failure_data_for_node("score_arrival").error)
    assert not list(tmp_path.rglob("inbox-mine-*"))
    (again,) = inbox.tick()
    assert inbox.run(again).success


def test_the_latest_drop_is_scored_even_if_its_bytes_and_date_were_there_before(tmp_path):
    inbox = Inbox(tmp_path)
    run_system("abac", api.verify(tmp_path / SMOKE / "package").public, tmp_path / "b.jsonl")
    a, b = (inbox.trace, "0.5714"), ((tmp_path / "b.jsonl").read_bytes(), "0.8571")
    for trace, accuracy in a, b, a, a:
        (inbox.folder / "mine.jsonl").write_bytes(trace)
        os.utime(inbox.folder / "mine.jsonl", (0, 0))  # as `cp -p` would
        assert inbox.accuracy() == accuracy
    newest = max(tmp_path.rglob("inbox-mine-*.json"), key=lambda path: path.stat().st_mtime_ns)
    assert json.loads(newest.read_text())["predictions_sha256"] == sha256(inbox.trace)


def test_a_drop_is_scored_when_its_benchmark_comes(tmp_path):
    inbox = Inbox(tmp_path)
    (tmp_path / SMOKE).rename(tmp_path / "away")
    (inbox.folder / "mine.jsonl").write_bytes(inbox.trace)
    (early,) = inbox.tick()
    assert "materialize that" in str(inbox.run(early).failure_data_for_node("score_arrival").error)
    assert not inbox.tick()
    (tmp_path / "away").rename(tmp_path / SMOKE)
    assert inbox.accuracy() == "0.5714"


def test_a_drop_is_scored_when_its_receipt_is_mended(tmp_path):
    inbox = Inbox(tmp_path)
    (inbox.folder / "mine.jsonl").write_bytes(inbox.trace)
    (receipt := receipt_path(inbox.folder / "mine.jsonl")).write_text("{")
    assert not inbox.run(*inbox.tick()).success
    receipt.unlink()
    assert inbox.accuracy() == "0.5714"


def test_a_drop_whose_run_was_killed_gets_a_few_more(tmp_path):
    inbox = Inbox(tmp_path)
    (inbox.folder / "mine.jsonl").write_bytes(inbox.trace)
    for _ in range(ATTEMPTS):
        (request,) = inbox.tick()
        tags = {"dagster/run_key": request.run_key}
        run = inbox.history.add_run(dg.DagsterRun(score_submission.name, tags=tags))
        assert not inbox.tick()
        inbox.history.report_run_failed(run)
    assert not inbox.tick()
