"""Splink and Presidio themselves, on seeds that nothing was tuned to."""

import socket
from pathlib import Path

import pytest

from synthworld import api, registry
from synthworld.core.errors import SynthWorldError
from synthworld.entity_resolution.audit import single_fields
from tests.personas.helpers import ran
from tests.support import missing

pytestmark = pytest.mark.slow

PIPELINE = Path(__file__).parents[2] / ".tools" / "en_core_web_sm"


@pytest.fixture(autouse=True)
def no_connections(monkeypatch):
    """Fails on any attempt, even one whose error a library swallows."""
    attempts = []

    def refuse(*arguments, **options):
        attempts.append(arguments)
        raise OSError("this test is offline")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    yield
    assert attempts == []


def test_splink_beats_every_single_field_and_leaves_room(tmp_path):
    package = api.build("entity-resolution", tmp_path / "p", api.Request(8101, size=10_000))
    f1 = ran("entity-resolution", "splink", package, tmp_path).metric("pairwise_f1").value
    assert registry.family("entity-resolution").audit(package).weaknesses == []
    assert max(0.75, max(single_fields(package).values()) + 0.15) < f1 < 0.97


def test_splink_says_when_it_cannot_be_trained(tmp_path):
    package = api.build("entity-resolution", tmp_path / "p", api.Request(1, size=10))
    with pytest.raises(SynthWorldError, match="too few matching records"):
        ran("entity-resolution", "splink", package, tmp_path)


@pytest.mark.parametrize("with_model", [True, False])
def test_presidio_finds_plain_values_and_misses_the_rest(with_model, tmp_path, monkeypatch, capsys):
    if with_model and not PIPELINE.exists():
        missing("spaCy's small English pipeline")
    monkeypatch.setenv("SYNTHWORLD_SPACY_MODEL", str(PIPELINE) if with_model else "")
    monkeypatch.setattr("synthworld.engines.presidio.PIPELINES", ("absent",))
    package = api.build("extraction", tmp_path / "p", api.Request(8102, size=60))
    report = ran("extraction", "presidio", package, tmp_path)
    found = {each.value: 1 - each.count / each.support for each in report.slices}
    assert found["email:plain"] >= 0.9 and found["phone:plain"] >= 0.9
    assert found["email:obfuscated"] < 0.5 and 0.3 < report.metric("exact_f1").value < 0.9
    assert (found["date_of_birth"] > 0) == with_model
    spurious = [each.observed for each in report.failures if each.observed]
    assert spurious and not any(each["text"].startswith("203.0.113.") for each in spurious)
    assert (
        ("patterns alone" in capsys.readouterr().err)
        == ("no model" in report.system_version)
        != with_model
    )


def test_presidio_does_not_fetch_a_missing_pipeline(built, tmp_path, monkeypatch):
    monkeypatch.setenv("SYNTHWORLD_SPACY_MODEL", str(tmp_path / "absent"))
    with pytest.raises(SynthWorldError, match="is not a spaCy pipeline"):
        ran("extraction", "presidio", built("extraction"), tmp_path)
