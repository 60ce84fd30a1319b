"""Matching spans and reading their offsets, on a few characters."""

import pytest

from synthworld.core.errors import SynthWorldError
from synthworld.scoring.spans import offsets
from synthworld.scoring.spans.matching import UNMAPPED, Coverage, ExactCounts, labelled


@pytest.mark.parametrize(
    ("start", "end", "label"),
    [(10, 15, "country"), (0, 15, "country"), (5, 10, "city"), (0, 5, "city")],
)
def test_a_span_of_several_labels_takes_that_of_a_value_which_it_overlaps(start, end, label):
    true = [("email", 0, 5), ("country", 10, 15)]
    marked = [(start, end, ("city", "country"))]
    assert labelled(marked, true, {"email", "city", "country"}) == {(label, start, end)}


def test_a_span_of_an_unmapped_label_is_still_given():
    assert labelled([(0, 5, None)], [("email", 0, 5)], {"email"}) == {(UNMAPPED, 0, 5)}


def test_finding_nothing_has_an_exact_f1_of_0():
    counts = ExactCounts()
    counts.add([("email", 0, 5)], set())
    assert [each.value for each in counts.metrics()] == [None, 0, 0]


@pytest.mark.parametrize(
    ("true", "given", "values"),
    [
        ([(0, 2), (3, 5)], [(0, 4), (6, 7)], [3 / 4, 1 / 2, 3 / 5]),
        ([(0, 2)], [], [None, 0, 0]),
        ([(0, 2)], [(3, 5)], [0, 0, 0]),
        ([], [(3, 5)], [0, None, None]),
        ([(2, 3), (3, 5)], [], [None, 1 / 2, 0]),
    ],
)
def test_coverage_counts_marked_letters_and_whole_values(true, given, values):
    coverage = Coverage()
    coverage.add("ab cd ef", *([("email", *each) for each in side] for side in (true, given)))
    assert [each.value for each in coverage.metrics()] == pytest.approx(values)
    assert {each.highest for each in coverage.metrics()} == {1}


def test_a_span_fits_if_it_cuts_no_word_and_has_no_space_at_an_end():
    text = "ab c (de)f"
    starts, ends = (0, 3, 5, 6, 8, 9), (2, 4, 6, 8, 9, 10)
    for start in range(12):
        for end in range(12):
            fits = start < end and start in starts and end in ends
            assert offsets.is_misfit(text, start, end) != fits, (start, end)
    assert not offsets.is_misfit("é", 0, 1)


def test_an_unknown_unit_is_refused():
    with pytest.raises(SynthWorldError, match="unit of offsets"):
        offsets.unit_named("utf-32")
