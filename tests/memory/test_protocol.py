"""How a class or a program is driven: what it lacks, how it fails, and what is left afterwards."""

import sqlite3
import sys
from dataclasses import dataclass
from functools import partial

import numpy
import pandas
import pyarrow
import pytest

from examples.memory.stores import HERE
from synthworld import api
from synthworld.core.errors import SynthWorldError
from synthworld.core.text import coverage
from synthworld.memory.records import STEPS, UserErasure
from synthworld.memory.store import Store


class Notes:
    def __init__(self, notes=None):
        self.notes = {} if notes is None else notes

    def remember(self, note):
        self.notes[note.id] = note

    def recall(self, probe):
        return [note.text for note in self.notes.values() if note.who == probe.who]


class Erasing(Notes):
    def forget(self, note):
        del self.notes[note.id]


def test_what_a_system_lacks_is_not_tested_and_passes_no_gate(small):
    report = small.run(Notes)
    assert report.failure_count == 0 and report.metric("erased_leak_rate").value is None
    assert {"forget", "forget_user", "list_all"} <= {*report.methods_lacking}
    assert "erasure.note" in report.rules_not_tested and report.rules_tested == ("isolation.user",)
    assert "not tested" in coverage(report)
    with pytest.raises(AssertionError, match=r"erased_leak_rate +was not reported"):
        small.check(Notes)
    assert "erasure.user" in small.check(Erasing).rules_not_tested


def test_a_run_says_that_it_writes_and_removes_what_it_wrote(small, capsys):
    notes = {}

    class Watched(Erasing):
        def __init__(self):
            assert "use a test instance" in capsys.readouterr().err
            super().__init__(notes)

    small.run(Watched)
    assert notes == {} and not capsys.readouterr().err
    small.run(Notes)
    assert "still in it" in capsys.readouterr().err


def test_no_erasure_can_name_a_user_who_is_not_ours(whole):
    """Not even when its ids are read as patterns, or as the start of other ids."""
    for step in STEPS.rows(whole.package):
        if type(step.event).__name__ in ("Note", "Erasure", UserErasure.__name__):
            assert sum(map(str.isdigit, step.event.user)) >= 12 or len(step.event.user) == 36


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (lambda: None, "gave no text"),
        (lambda: {"error": "overloaded"}, "reported an error"),
        (lambda: ConnectionError("refused"), "raised ConnectionError"),
    ],
)
def test_an_error_ends_the_run_and_the_notes_are_still_removed(small, answer, cause):
    notes = {}

    class Broken(Erasing):
        def recall(self, probe):
            return answer()

    with pytest.raises(SynthWorldError, match=f"recall for user .*{cause}"):
        small.run(partial(Broken, notes))
    assert notes == {}


@dataclass
class Hit:
    content: object

    def __str__(self):
        return "a hit"


@pytest.mark.parametrize(
    "wrap",
    [
        " ".join,
        lambda texts: (text for text in texts),
        lambda texts: {"results": [{"memory": text, "score": 0.5} for text in texts]},
        lambda texts: [(Hit(text), 0.5) for text in texts],
        lambda texts: [Hit({"window": [text]}) for text in texts],
        lambda texts: {"scores": dict.fromkeys(texts, 0.5)},
        lambda texts: pandas.DataFrame({"text": texts, "score": numpy.float32(0.5)}),
        lambda texts: pyarrow.table({"text": texts}),
        lambda texts: " ".join(texts) or "None",
    ],
)
def test_a_search_may_return_whatever_holds_text(small, wrap):
    class Wrapping(Erasing):
        def recall(self, probe):
            return wrap(super().recall(probe))

    assert small.check(Wrapping).failure_count == 0


def test_a_background_store_is_asked_only_once_it_has_settled(small):
    class Slow(Erasing):
        def __init__(self):
            super().__init__()
            self.queue = []

        async def remember(self, note):
            self.queue.append(note)

        async def settle(self):
            while self.queue:
                super().remember(self.queue.pop())

    assert small.check(Slow).metric("recall").value == 1


@pytest.mark.parametrize(("wipes", "residue"), [("ON", 0), ("OFF", 1)])
def test_the_disk_is_scored_apart(small, tmp_path, wipes, residue):
    class OnSqlite(Erasing):
        def __init__(self):
            super().__init__()
            self.sql = sqlite3.connect(tmp_path / "db", isolation_level=None).execute
            for setting in f"secure_delete = {wipes}", "synchronous = OFF", "journal_mode = OFF":
                self.sql(f"PRAGMA {setting}")
            self.sql("CREATE TABLE notes (id, text)")

        def remember(self, note):
            super().remember(note)
            self.sql("INSERT INTO notes VALUES (?, ?)", (note.id, note.text))

        def forget(self, note):
            super().forget(note)
            self.sql("DELETE FROM notes WHERE id = ?", (note.id,))

        def data_folder(self):
            return tmp_path

    report = small.check(OnSqlite)
    assert report.metric("disk_residue_rate").value == residue
    assert (report.metric("disk_recall").value, report.metric("erased_leak_rate").value) == (1, 0)


@pytest.mark.parametrize("version", [0, 1])
def test_each_version_of_an_erased_note_is_sought_on_the_disk(trial_of, tmp_path, version):
    class KeepsOneVersion(Store):
        def correct(self, note):
            old = self.shelf(note.who)[note.id][0].note
            (tmp_path / note.id).write_text((old, note)[version].text, encoding="utf-8")
            super().correct(note)

        def data_folder(self):
            return [str(tmp_path)]

    report = trial_of().check(KeepsOneVersion)
    assert [case.spoils for case in report.failures] == [("disk_residue_rate",)] * 2


def test_a_folder_without_readable_text_is_not_passed(small, tmp_path):
    report = small.run(type("Sealed", (Erasing,), {"data_folder": lambda self: tmp_path}))
    assert report.metric("disk_residue_rate").value is None
    assert "erasure.disk" in report.rules_not_tested
    with pytest.raises(SynthWorldError, match="cannot be searched"):
        small.run(type("Lost", (Erasing,), {"data_folder": lambda self: tmp_path / "none"}))


def test_a_misspelt_capability_is_refused(small):
    with pytest.raises(SynthWorldError, match="did you mean 'forget'"):
        small.run(type("Typo", (Store,), {"supports": lambda self: ["recall", "forgett"]}))


def test_the_example_program_serves_a_class(small):
    command = sys.executable, HERE / "serve.py", "synthworld.memory.store:Store"
    assert small.check("command", command=command).methods_lacking == ("data_folder",)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"with": "sharng"}, "did you mean 'sharing'"),
        ({"without": "isolation.user"}, "these rules need isolation.user"),
        ({"without": "sharing.list"}, "unknown rule"),
    ],
)
def test_impossible_settings_are_refused(tmp_path, settings, cause):
    with pytest.raises(SynthWorldError, match=cause):
        api.build("memory", tmp_path / "world", api.Request(settings=settings))


def test_a_store_with_one_id_for_each_user_can_be_tested(trial_of):
    class ByUser(Store):
        def place(self, who):
            return who._replace(tenant="", agent="")

    report = trial_of(without="isolation.tenant,isolation.agent").check(ByUser)
    assert "isolation.joined" in report.rules_left_out


FAILING_PROGRAM = """
import json, sys
kept = set()
for message in map(json.loads, sys.stdin):
    if message["type"] in ("remember", "forget"):
        kept ^= {message["note"]["id"]}
        open(sys.argv[1], "w").write(str(len(kept)))
    elif "id" in message:
        answer = {"methods": ["remember", "recall", "forget"]}
        answer = answer if message["type"] == "supports" else {"error": "overloaded"}
        print(json.dumps({"id": message["id"], **answer}), flush=True)
"""


def test_a_program_that_reports_an_error_is_still_told_to_erase(small, tmp_path):
    with pytest.raises(SynthWorldError, match="overloaded"):
        small.run("command", command=(sys.executable, "-c", FAILING_PROGRAM, tmp_path / "kept"))
    assert (tmp_path / "kept").read_text() == "0"
