"""What is found to be left and lost in redacted text."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synthworld.redaction.task import alignment
from synthworld.redaction.task.outcome import after_masking, other_words
from tests.redaction.redactors import STYLES, judged, parsed, replaced

CARD = "Paid with {payment_card:4111 5678 9012 3456} on Monday."
CALL = "Please ring {Owen Blackwell} on {phone:+1-856-555-0162} or tell {Owen} at once."


@pytest.mark.parametrize(
    ("marked", "output", "leaks"),
    [
        (CARD, "Paid with **** **** **** 3456 on Monday.", [0]),
        (CARD, "Paid with XXXXXXXXXXXX3456 on Monday.", [0]),
        (CARD, "Paid with 0000 0000 0000 3456 on Monday.", [0]),
        (CARD, "Paid with the card ending in 3456 on Monday.", [0]),
        (CARD, "Paid with 4111567890123456 on Monday.", [0]),
        (CARD, "Paid with 4111 0871 3358 7719 on Monday.", []),
        (CALL, "Please ring [NAME] on +1-212-555-0199 or tell [NAME] at once.", []),
        (CALL, "Please ring Karen Cresswell on [PHONE_2] or tell Karen at once.", []),
        (CALL, "Please ring James Blackwell on [PHONE] or tell James at once.", [0]),
        (CALL, "Please ring O. B. on +1-[PHONE] or tell [NAME] at once.", [0]),
        (CALL, "Please ring [NAME]l on [PHONE] or tell REDACTEDen at once.", [0, 2]),
        (CALL, "Please ring [NAME] on [PHONE] or tell O**n at once.", [2]),
        (CALL, "Please ring [OWEN BLACKWELL] on [PHONE] or tell [NAME] at once.", [0]),
        (CALL, "Please ring [NAME] on [PHONE] or tell O w e n at once.", [2]),
        (CALL, "Please ring [A] on [B] or tell [A] at once.\nA = Owen Blackwell", [0, 2]),
        (CALL, "Blackwell wants a call. His number is (856) 555 0162.", [0, 1]),
        (CALL, "Somebody wants a call, in an hour or 2.", []),
        ("Write to {email:amy.lee@example.org} now.", "Write to ***@example.org now.", []),
        ("Write to {email:amy.lee@example.org} now.", "Write to amy.***@***.org now.", [0]),
        ("Frau {Müller} kommt.", "FRAU MULLER KOMMT.", [0]),
        ("Das ist {Owen}s Auto.", "Das ist [NAME]s Auto.", []),
        ("Das ist {Owen}s Auto.", "Das ist Owens Auto!", [0]),
        ("Born {date:12 March 1985}, here.", "Born 3 March 1990, here.", []),
        ("She is a {job_title:driver} now.", "She is a <DRIVER_LICENSE> now.", []),
        ("{Will} will call. Will you ask {Will}?", " will call. Will you ask ?", []),
        ("{Will} will call. Will you ask {Will}?", "Will you ask [X]? [X] will call.", []),
        ("{Will} will call. Will you ask {Will}?", "Will you ask Will? [X] will call.", [1]),
    ],
)
def test_what_leaks(marked, output, leaks):
    assert judged(*parsed(marked), output)[0] == leaks


def test_masking_the_ordinary_word_in_place_of_the_name_is_both_mistakes():
    text, spans = parsed("In May {May} left.")
    assert judged(text, spans, "In [NAME] May left.") == ([0], ["May"])
    assert judged(text, spans, "In May [NAME] left.") == ([], [])


def test_a_placeholder_does_not_stand_in_for_a_lost_word():
    text, spans = parsed("The person is {Amy}.")
    assert judged(text, spans, "The <PERSON> is <PERSON>.") == ([], ["person"])


VALUES = ["{Will}", "{May}", "{Rose May}", "{age:42}", "{phone:555-0142}", "{city:Reading}"]
WORDS = ["Will", "will", "May", "may", "Rose", "42", "555", "Reading", "the", "a", ",", ".", "\n"]
pieces = st.lists(st.sampled_from(VALUES + WORDS), min_size=1, max_size=30)
quickly = settings(max_examples=80, derandomize=True, deadline=None)


@quickly
@given(pieces, st.sampled_from(sorted(STYLES.keys() - {"same shape"})))
def test_a_perfect_redaction_is_perfect_though_the_values_are_ordinary_words_too(items, style):
    text, spans = parsed(" ".join(items))
    assert judged(text, spans, replaced(text, spans, STYLES[style])) == ([], [])


@quickly
@given(pieces, st.randoms(use_true_random=False), st.sampled_from(["placeholder", "asterisks"]))
def test_exactly_the_mentions_that_are_left_leak(items, draws, style):
    text, spans = parsed(" ".join(items))
    left = [at for at in range(len(spans)) if draws.random() < 0.4]
    masked = [span for at, span in enumerate(spans) if at not in left]
    assert judged(text, spans, replaced(text, masked, STYLES[style])) == (left, [])


@quickly
@given(st.sets(st.integers(0, len(CALL)), max_size=2))
def test_text_and_spans_agree_wherever_the_masks_lie(cuts):
    text, spans = parsed(CALL)
    ranges = list(zip(sorted(cuts)[::2], sorted(cuts)[1::2], strict=False))
    output = "".join("*" if any(a <= at < b for a, b in ranges) else c for at, c in enumerate(text))
    output = re.sub(r"\*+", "[PII]", output)
    outcome = after_masking(text, spans, other_words(text, spans), ranges)
    assert judged(text, spans, output) == (
        sorted(outcome.leaks),
        [text[a:b] for a, b in outcome.lost],
    )


@pytest.mark.parametrize("change", ["repeated", "shuffled", "unrelated"])
def test_the_work_grows_with_the_text(change, monkeypatch):
    def comparisons(times):
        text, spans = parsed(" ".join([CALL] * times))
        words = replaced(text, spans, STYLES["placeholder"]).split()
        if change != "repeated":
            random.Random(1).shuffle(words)
        output = (
            " ".join(word[::-1] for word in words) if change == "unrelated" else " ".join(words)
        )
        calls.clear()
        assert judged(text, spans, output)[0] == []
        return len(calls)

    calls, worth = [], alignment.Alignment._worth
    monkeypatch.setattr(alignment, "_MAX_CELLS", 400)
    monkeypatch.setattr(
        alignment.Alignment, "_worth", lambda *each: calls.append(1) or worth(*each)
    )
    assert comparisons(80) < 7 * comparisons(20)
