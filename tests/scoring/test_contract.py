"""What every registered task promises about its submissions. No test here names a family."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from synthworld import api, registry
from synthworld.core import inputs
from synthworld.core.errors import SynthWorldError
from synthworld.core.family import Task
from synthworld.core.package import Package
from synthworld.core.report import Report
from synthworld.scoring.frames import saved
from synthworld.scoring.predictions import required_fields
from synthworld.systems.run import run_system
from tests.scoring import tools
from tests.scoring.documents import listed_rows

TASKS = [task.name for family in registry.families() for task in family.tasks]
SIZE = 20


@dataclass
class Sample:
    """The best baseline's submission as flat rows, which all have the same keys."""

    task: Task
    package: Package
    rows: list
    report: Report

    def score(self, predictions):
        with saved(predictions) as path:
            return api.score(self.task, self.package, path)

    def assert_scores_as_the_clean_file(self, predictions):
        found, clean = self.score(predictions), self.report
        assert (found.metrics, found.slices) == (clean.metrics, clean.slices)

    def command(self, cli, path):
        root = self.package.public.path.parent
        return cli("validate", self.task.name, "--predictions", path, "--public", root, "--json")


def flat(entry, position, record):
    """An entry of a document's list as one or more rows of a table."""
    if isinstance(entry, list):
        member, label = (name for name, each in record.model_fields.items() if each.is_required())
        return [{member: each, label: position} for each in entry]
    for name, columns in record.form.parts.items():
        if (items := entry.pop(name, None)) and isinstance(items[0], dict):
            return [entry | item for item in items]
        entry |= dict(zip(columns, (value for _, value in items or ()), strict=False))
    return [entry]


def flat_rows(task, path):
    record = task.prediction
    if path.suffix == ".jsonl":
        entries = [json.loads(line) for line in path.read_text().splitlines()]
    elif isinstance(entries := json.loads(path.read_text()), dict):
        key = record.form.list_key
        entries = entries[key] if key else listed_rows(entries)
    rows = [row for position, entry in enumerate(entries) for row in flat(entry, position, record)]
    blank = dict.fromkeys(name for row in rows for name in row) | {"synthetic": True}
    return [blank | row for row in rows]


@pytest.fixture(scope="module", params=TASKS)
def sample(request, tmp_path_factory):
    family, task = registry.task(request.param)
    folder = tmp_path_factory.mktemp(task.name)
    package = api.build(family.name, folder / "package", api.Request(3, size=SIZE))
    system = "reference" if "reference" in task.baselines else list(task.baselines)[-1]
    path = folder / f"clean{task.suffix}"
    run_system(system, package.public, path, task=task.name)
    return Sample(task, package, flat_rows(task, path), api.score(task, package, path))


@pytest.mark.parametrize("name", tools.FILES)
def test_each_form_of_file_scores_as_the_clean_one(sample, name, tmp_path):
    tools.FILES[name](sample.rows, tmp_path / name)
    sample.assert_scores_as_the_clean_file(tmp_path / name)


@pytest.mark.parametrize("name", tools.OBJECTS)
def test_frames_and_rows_score_as_the_clean_file(sample, name, tmp_path):
    sample.assert_scores_as_the_clean_file(tools.OBJECTS[name](sample.rows, tmp_path))


def test_the_api_takes_records(sample):
    records = [sample.task.prediction.model_validate(row) for row in sample.rows]
    root = sample.package.public.path.parent
    assert api.validate(sample.task.name, iter(records), root).valid
    assert api.evaluate(sample.task.name, records, root).metrics == sample.report.metrics


def wrong_answers(report):
    """Their number may fall, since a row that is left out takes its false findings along."""
    return {
        (each.id, each.field, str(each.expected), str(each.observed)) for each in report.failures
    }


@pytest.mark.parametrize("share", [0, 0.5])
def test_rows_that_are_left_out_are_refused_or_count_as_wrong(sample, share):
    rows = sample.rows[: int(share * len(sample.rows))]
    with saved(rows) as path:
        validation = sample.task.validate(sample.package.public, path)
    if validation.valid:
        report = sample.score(rows)
        assert wrong_answers(report) - wrong_answers(sample.report)
        headline = [(report.metric(n), sample.report.metric(n)) for n in sample.task.headline]
        assert any(part.value < whole.value for part, whole in headline if part.value is not None)
    else:
        assert all(issue.code.startswith("missing") for issue in validation.issues)
        with pytest.raises(SynthWorldError, match=r"^predictions: .*(no prediction|has no row)"):
            sample.score(rows)


def workbook(sample, path):
    tools.frame(sample.rows[:3]).astype(str).to_excel(path, engine="openpyxl")


def table_of_a_release(sample, path):
    table = registry.family_of(sample.package.public).tables()[0]
    row = dict.fromkeys(table.record.__struct_fields__, "x")
    if set(required_fields(sample.task.prediction)) <= row.keys():
        pytest.skip("the task's input has the form of a submission")
    tools.FILES["arrow.parquet"]([row], path)


def written(make):
    return lambda sample, path: path.write_bytes(make(tools.lines(sample.rows[:50]).encode()))


MALFORMED = {
    "sheet.xlsx": (workbook, "workbook"),
    "release.parquet": (table_of_a_release, "column"),
    "cut.jsonl": (written(lambda text: text[:-9]), "not JSON"),
    "cut.json": (written(lambda text: b"[" + text[:9]), "not valid JSON"),
    "cut.jsonl.gz": (written(lambda text: gzip.compress(text)[:-9]), "not a whole gzip file"),
    "large.jsonl.gz": (written(lambda text: gzip.compress(b"\n" * (3 << 20))), "the limit"),
    "cut.parquet": (written(lambda text: b"PAR1" + text), "not a readable Parquet file"),
    "wide.json": (written(lambda text: text.decode().encode("utf-16")), "UTF-16"),
    "latin.csv": (written(lambda text: b"caf\xe9"), "not UTF-8"),
    "empty.csv": (written(lambda text: b""), "column"),
    "other.csv": (written(lambda text: b"colour,size\nred,1\n"), "column"),
}


@pytest.mark.parametrize("name", MALFORMED)
def test_a_malformed_file_gets_its_cause(sample, name, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(inputs, "MAX_DOCUMENT_BYTES", 2 << 20)
    (write, cause), path = MALFORMED[name], Path(tmp_path, name)
    write(sample, path)
    result = sample.command(cli, path)
    issues = json.loads(result.out)["issues"]
    assert result.code == 1 and any(cause in issue["message"] for issue in issues)
    with pytest.raises(SynthWorldError, match=cause) as refused:
        sample.score(path)
    assert refused.value.place == path


def test_a_wrong_case_spoils_only_metrics_that_fall_short(sample, tmp_path):
    for name in sample.task.baselines:
        path = tmp_path / f"{name}{sample.task.suffix}"
        run_system(name, sample.package.public, path, task=sample.task.name)
        report = sample.score(path)
        spoiled = {each for case in (*report.failures, *report.unlisted) for each in case.spoils}
        short = {m.name for m in report.metrics if m.value != (0 if m.lower_is_better else 1)}
        assert spoiled <= short, name
