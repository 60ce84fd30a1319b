"""Spans on a report page."""

import pytest

from synthworld.core.report import Failure
from synthworld.explorer.figures import Excerpt
from synthworld.explorer.items import Item, Names
from synthworld.extraction.view import ExtractionView
from synthworld.redaction.view import RedactionView

TEXT = "Ask Owen Blackwell now."
NAMES = Names([Item(("page", "p"), "A page", {"content": TEXT})], ["p"])


def test_a_span_that_is_off_by_one_reads_differently_from_the_truth():
    true, said = (
        {"data_class": "employer", "start": 4, "end": e, "text": TEXT[4:e]} for e in (8, 7)
    )
    note = ExtractionView().note(Failure(id="p", expected=true, observed=said, why=""), NAMES)
    assert (note.observed, note.expected) == ("employer “Owe”", "employer “Owen”")


def test_a_leak_shows_what_was_removed_and_what_is_left():
    left = {"label": "person_name", "start": 4, "end": 18, "text": "well", "left": [[14, 18]]}
    case = Failure(id="p", kind="part_left", expected="removed", observed=left, why="")
    note = RedactionView().note(case, NAMES)
    assert note.observed == "left “well”"
    assert note.figure == Excerpt.of(TEXT, range(4, 18), range(4, 14))


@pytest.mark.slow
def test_a_mark_after_arabic_is_drawn_in_one_piece(site, tab):
    tab.goto(site("extraction").report.as_uri())
    pieces = tab.evaluate(
        """() => {
          const line = document.createElement("p");
          line.className = "prose excerpt";
          line.innerHTML = 'Note: مرحبا بكم <mark class="true">12 Elm Street</mark>, then';
          document.body.append(line);
          const boxes = [...line.querySelector("mark").getClientRects()];
          return boxes.filter((box) => box.width > 0).length;
        }"""
    )
    assert pieces == 1
