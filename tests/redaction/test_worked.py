"""A worked example: two short documents, whose scores follow at a glance."""

from dataclasses import replace

import msgspec
import pytest

from synthworld import api, registry
from synthworld.core.building import build_package
from synthworld.redaction.records import Document, LookAlike
from synthworld.redaction.tables import DOCUMENTS, LOOK_ALIKES, SPANS
from synthworld.scoring.frames import saved
from tests.personas.worked.support import metrics, slices
from tests.redaction.redactors import parsed

FAMILY, TASK = registry.task("redaction")
MARKED = {
    "chat": ("en", "Ask {Amy Cox} in {city:Leeds} about order AB-123 or tell {Amy} at once."),
    "email": ("de", "Frau {Ott} kommt."),
}
"""By form, which is also the id. They have ten and two other words."""
LEAK, DIRECT, PEOPLE = "leak_rate", "direct_leak_rate", "people_protected_rate"
LOSS, ALIKE = "over_redaction_rate", "look_alike_redaction_rate"
CHAT = ("language", "en"), ("form", "chat")


def generate(config, streams, writer):
    for id, (language, marked) in MARKED.items():
        text, spans = parsed(marked)
        DOCUMENTS.write(writer, [Document(id=id, text=text, language=language, form=id)])
        for span in spans:
            variant = "full" if " " in span.text else None
            own = msgspec.structs.replace(span, document_id=id, person_id=id, variant=variant)
            SPANS.write(writer, [own])
    order = LookAlike(document_id="chat", start=33, end=39, text="AB-123", kind="order_number")
    LOOK_ALIKES.write(writer, [order])


@pytest.fixture(scope="module")
def score(tmp_path_factory):
    root, config = tmp_path_factory.mktemp("worked") / "p", FAMILY.configure(api.Request(1))
    package = build_package(replace(FAMILY, generate=generate), config, root)

    def score(**answers):
        with saved([{"id": id, **answer} for id, answer in answers.items()]) as path:
            return api.score(TASK, package, path)

    return score


@pytest.fixture(scope="module")
def report(score):
    """It leaves "Cox" and "Leeds", and loses "123", "or tell" and "once"."""
    chat = "Ask [NAME] Cox in Leeds about order AB-[ID] [NAME] at."
    return score(chat={"text": chat}, email={"text": "Frau [NAME] kommt."})


def test_metrics_and_slices(report):
    assert dict(list(metrics(report).items())[:5]) == {
        LEAK: (2 / 4, 4),
        LOSS: (4 / 12, 12),
        DIRECT: (1 / 3, 3),
        PEOPLE: (1 / 2, 2),
        ALIKE: (1, 1),
    }
    assert slices(report) == [
        ("form", "chat", LEAK, 2, 3),
        ("form", "email", LEAK, 0, 1),
        ("label", "city", LEAK, 1, 1),
        ("label", "person_name", LEAK, 1, 3),
        ("language", "de", LEAK, 0, 1),
        ("language", "en", LEAK, 2, 3),
        ("name_variant", "full", LEAK, 1, 1),
        ("look_alike", "order_number", ALIKE, 1, 1),
        ("form", "chat", LOSS, 4, 10),
        ("form", "email", LOSS, 0, 2),
        ("language", "de", LOSS, 0, 2),
        ("language", "en", LOSS, 4, 10),
    ]
    assert (report.metric("exact_f1").reported, report.exact_by_label) == (0, [])


def test_wrong_cases(report):
    name = ("label", "person_name"), *CHAT, ("name_variant", "full")
    assert [(each.kind, each.spoils, each.within) for each in report.failures] == [
        ("part_left", (LEAK, DIRECT, PEOPLE), name),
        ("value_left", (LEAK,), (("label", "city"), *CHAT)),
        ("look_alike_lost", (LOSS, ALIKE), (*CHAT, ("look_alike", "order_number"))),
        ("text_lost", (LOSS,), CHAT),
        ("text_lost", (LOSS,), CHAT),
    ]
    assert [each.observed["text"] for each in report.failures[:2]] == ["Cox", "Leeds"]
    assert [each.expected["text"] for each in report.failures[2:]] == ["123", "or tell", "once"]


def test_a_leak_says_what_is_left_and_why(score):
    report = score(chat={"spans": [(5, 6), (10, 11), (15, 20), (48, 51)]}, email={"spans": []})
    assert [(each.observed["text"], each.why) for each in report.failures] == [
        ("A … y … Co", "only some of it is masked"),
        ("Ott", "nothing that identifies is masked"),
    ]
    report = score(email={"text": "Frau [NAME] kommt. Gruß, Ott"})
    assert [each.why for each in report.failures] == [
        *["the document has no answer"] * 3,
        "it stands elsewhere in the redacted text",
    ]


def test_only_the_rates_of_loss_gain_from_a_missing_answer(score):
    report = score(email={"spans": []})
    assert {each.name: (each.unanswered, each.optimistic) for each in report.metrics[:5]} == {
        LEAK: (3, False),
        LOSS: (10, True),
        DIRECT: (2, False),
        PEOPLE: (1, False),
        ALIKE: (1, True),
    }


def test_exact_scores_by_label(score):
    spans = [("person_name", 4, 11), ("person_name", 15, 20), ("phone", 33, 39)]
    report = score(chat={"spans": spans})
    assert report.metric("exact_f1").reported == 1
    assert [tuple(each.values()) for each in report.exact_by_label] == [
        (True, "city", 1, 0, None, 0, 0),
        (True, "person_name", 3, 2, 1 / 2, 1 / 3, 2 / 5),
        (True, "phone", 0, 1, 0, None, 0),
    ]
