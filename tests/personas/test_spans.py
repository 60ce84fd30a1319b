"""Extraction's spans as real tools write them, and its coverage."""

import re

import pytest

from synthworld import api
from synthworld.core.errors import SynthWorldError
from synthworld.extraction.records import ANSWERS, PAGES
from synthworld.scoring.spans.learners import by_value_alone
from synthworld.scoring.spans.offsets import length_in

PRESIDIO = {"email": "EMAIL_ADDRESS", "phone": "PHONE_NUMBER", "employer": "ORGANIZATION"}


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    """The report on what a function makes of each true span and its page."""
    package = api.build("extraction", tmp_path_factory.mktemp("x") / "p", api.Request(3, size=20))
    texts = {page.key: page.content for page in PAGES.rows(package)}

    def score(spans_of, **options):
        rows = [
            {"source_type": each.source_type, "source_record_id": each.source_record_id}
            | {
                "spans": [
                    s for true in each.answer_key.spans for s in spans_of(true, texts[each.key])
                ]
            }
            for each in ANSWERS.rows(package)
        ]
        return api.evaluate("extraction", rows, package.public.path.parent, **options)

    return score


def values(report, *names):
    return [report.metric(name).value for name in names]


def test_pieces_cover_a_value_and_half_of_it_does_not(scored):
    def words(span, text):
        found = (word.span() for word in re.finditer(r"\S+", span.text))
        return [(span.data_class, span.start + start, span.start + end) for start, end in found]

    exact, coverage = values(scored(words), "exact_f1", "coverage_f1")
    assert exact < 0.9 and coverage == 1
    halves = scored(lambda s, text: [(s.data_class, s.start, (s.start + s.end + 1) // 2)])
    assert values(halves, "relaxed_f1", "coverage_f1") == [1, 0]


def test_marking_a_whole_page_covers_all_and_is_imprecise(scored):
    report = scored(lambda span, text: [("email", 0, len(text))])
    recall, precision = values(report, "coverage_recall", "coverage_precision")
    assert recall == 1 and precision < 0.5


def test_presidios_labels_and_a_subset_of_classes(scored):
    def found(span, text):
        own = {"start": span.start, "end": span.end, "score": 1, "analysis_explanation": None}
        labels = "PERSON", PRESIDIO.get(span.data_class)
        return [own | {"entity_type": label} for label in labels if label]

    precision, recall = values(scored(found), "exact_precision", "exact_recall")
    assert precision == 1 and recall < 0.7
    report = scored(found, labels=["email", "phone"])
    assert values(report, "exact_f1", "coverage_f1") == [1, 1]
    assert "no class here: PERSON" in report.notes[-1]
    with pytest.raises(SynthWorldError, match="the nearest is EMAIL_ADDRESS in the map presidio"):
        scored(lambda span, text: [("EMAIL_ADRESS", 0, 1)])


def test_utf16_offsets_are_told_and_can_be_declared(scored):
    def found(span, text):
        return [(span.data_class, *(length_in("utf-16", text[:at]) for at in span.found[1:]))]

    assert values(scored(found, offsets="utf-16"), "exact_f1") == [1]
    try:
        told = scored(found).notes[0]
    except SynthWorldError as error:
        told = str(error)
    assert "fit utf-16 better" in told


def test_the_learner_of_values_finds_decoys_that_stand_out():
    def houses(first):
        return [("address", f"{number} Elm Street") for number in range(first, first + 100)]

    true, decoys = houses(100), houses(300)
    guesses = by_value_alone((true[::2], decoys[::2]), (true[1::2], decoys[1::2]))
    assert guesses.right == guesses.total == 100
