import pytest

from synthworld.core.draws import Streams
from synthworld.worlds.grammar.draft import Draft
from synthworld.worlds.grammar.rules import read_rules
from synthworld.worlds.grammar.templates import Grammar

RULES = """
# A comment.
== letter
a
b
c
d
e
f
== pair shared: left right
1
one
2
two
== verse shared
first
  second
== name list
Ann, Bo, Cy, Di, Ed, Flo, Gus, Hal, Ida, Jo, Kit, Lu
"""


class Marking(Grammar):
    def slot(self, name):
        return lambda draft: draft.write_marked(name.upper(), name)


def drafts(wording, split=None):
    template = Marking(read_rules(RULES, split)).template(wording)
    draws = Streams.of("grammar").draws()
    for _ in range(200):
        draft = Draft(draws)
        draft.write(template)
        yield draft


def texts(wording, split=None):
    return {draft.text for draft in drafts(wording, split)}


@pytest.mark.parametrize(
    ("wording", "expected"),
    [
        ("{x|y{1|2}|}!", {"x!", "y1!", "y2!", "!"}),
        (r"a|b \{\} \|\t\s", {"a|b {} |\t "}),
        ("{>pair.left}={>pair.right}", {"1=one", "2=two"}),
        ("{>verse}", {"first\nsecond"}),
        ("{#3-5}", {"3", "4", "5"}),
        ("{#1}", set("0123456789")),
        ("{#1 hex}", set("0123456789abcdef")),
    ],
)
def test_a_wording_gives_all_that_it_can_and_nothing_else(wording, expected):
    assert texts(wording) == expected


@pytest.mark.parametrize("rule", ["letter", "name"])
def test_each_wording_belongs_to_one_split(rule):
    dealt = [texts(f"{{>{rule}}}", split) for split in ("train", "validation", "test")]
    assert all(dealt)
    assert sorted(text for some in dealt for text in some) == sorted(texts(f"{{>{rule}}}"))


def test_a_repetition_stops_before_it_says_something_twice():
    assert {tuple(sorted(text.split())) for text in texts("{>letter*9-9}")} == {tuple("abcdef")}


def test_marks_follow_their_pieces():
    for draft in drafts("{é😀|}{who} and {>letter} {what}"):
        found = [(draft.text[start:][: len(text)], mark) for start, text, mark in draft.marked()]
        assert found == [("WHO", "who"), ("WHAT", "what")]


@pytest.mark.parametrize("wording", ["{a|b", "a}", "{>absent}", "{>pair}", "{!what x}"])
def test_a_broken_wording_is_refused_and_quoted(wording):
    with pytest.raises((ValueError, KeyError)) as refused:
        texts(wording)
    assert wording in refused.value.__notes__[0]
