"""Presidio itself, and the token classifiers."""

import json
from pathlib import Path

import pytest

from examples.redactors import results
from synthworld import api
from synthworld.core.errors import SynthWorldError
from synthworld.engines import presidio
from synthworld.redaction.tables import DOCUMENTS
from synthworld.systems.fixture import Trial
from tests.agentic.worlds import rows
from tests.support import missing

PIPELINE = Path(__file__).parents[2] / ".tools" / "en_core_web_sm"
PAST_ONE_WINDOW = 3_000
"""Characters, which in these documents are well over 512 tokens."""


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    request = api.Request(5, size=25, settings={"languages": "en"})
    package = api.build("redaction", tmp_path_factory.mktemp("redaction") / "package", request)
    return Trial(package, lambda: tmp_path_factory.mktemp("run"))


@pytest.mark.slow
def test_presidio_leaks_less_than_patterns_and_all_without_its_anonymizer(trial, monkeypatch):
    if not PIPELINE.exists():
        missing("spaCy's small English pipeline")
    monkeypatch.setenv("SYNTHWORLD_SPACY_MODEL", str(PIPELINE))
    loaded = presidio.analyzer()
    monkeypatch.setattr(presidio, "analyzer", lambda: loaded)
    report = trial.run("presidio")
    leaks = report.metric("leak_rate").value
    assert 0.1 < leaks < trial.run("regex").metric("leak_rate").value - 0.2
    assert report.notes == ()

    rows = [
        {"id": each.id, "spans": [found.to_dict() for found in loaded[0].analyze(each.text, "en")]}
        for each in DOCUMENTS.rows(trial.package)
    ]
    own = api.evaluate("redaction", json.loads(json.dumps(rows)), trial.root)
    assert own.metric("exact_f1") == report.metric("exact_f1")
    assert own.metric("leak_rate").value == pytest.approx(leaks, abs=0.005)

    monkeypatch.setattr("presidio_anonymizer.anonymizer_engine.DEFAULT", "keep")
    assert trial.run("presidio").metric("leak_rate").value == 1


@pytest.mark.slow
def test_a_model_finds_names_to_the_end_of_long_documents_and_helps_presidio(tmp_path):
    if not results.TOOLS.exists():
        pytest.skip("`make redactors` installs PyTorch and the models, and runs this test")
    request = api.Request(7, size=8, settings={"languages": "en"})
    package = api.build("redaction", tmp_path / "package", request)
    names = "Presidio", "Presidio with BERT", "Transformers"
    alone, helped, model = (
        results.report_of(results.SYSTEMS[name], package, tmp_path) for name in names
    )
    assert helped.metric("leak_rate").value < alone.metric("leak_rate").value
    assert model.metric("over_redaction_rate").value < 0.1
    assert max(starts_in(*tmp_path.glob("*-transformers.jsonl"))) > PAST_ONE_WINDOW


def starts_in(submission):
    return [span["start"] for row in rows(submission) for span in row["spans"]]


def test_a_token_classifier_needs_a_name_and_its_libraries(trial, monkeypatch):
    with pytest.raises(SynthWorldError, match="give --model"):
        trial.run("transformers")
    monkeypatch.setattr("synthworld.engines.token_classifier.find_spec", lambda name: None)
    with pytest.raises(SynthWorldError, match="pip install transformers torch"):
        trial.run("transformers", model="dslim/bert-base-NER")
