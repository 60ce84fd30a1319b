"""What is found to be left and lost in redacted text."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synthworld.redaction.task import alignment
from synthworld.redaction.task.outcome import after_masking, other_words
from synthworld.redaction.task.rewritten import after_rewriting
from tests.redaction.redactors import STYLES, judged, parsed, replaced

CARD = "Paid with {payment_card:4111 5678 9012 3456} on Monday."
TEN = "Ring {phone:856 555 01 6 2} now."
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
        (TEN, "Ring 856 555 01 6 7 now!", [0]),
        (TEN, "Ring 856 555 01 9 7 now!", []),
        ("Ask {Amy Blackwell} now.", "Ask Amy Cresswell now.", [0]),
        ("Ask {Al Blackwell} now.", "Ask Al Cresswell now.", []),
        ("At {street_address:12 Elm Road} now.", "At 34 Elm Way now.", [0]),
        ("Ring {phone:12 34 56 78} now.", "Ring something 56 78 now.", [0]),
        ("Ring {phone:12 34 56 78 9} now.", "Ring something 12 34 now.", []),
        ("Ring {phone:12 34 56 78 90 21} now.", "Ring something 56 78 90 now.", [0]),
        ("Born {date:12 March 1985} here.", "Born 12 March 1985 maybe here.", [0]),
        (CARD, "Paid with a1b2c3d4 3456 on Monday.", [0]),
        (CARD, "Paid with 87135877 3456 on Monday.", []),
        (CARD, "Paid with K7Q2 3456 on Monday.", []),
        (CARD, "Paid with card 56 on Monday.", [0]),
        (CARD, "Paid with 4111 5678 9012 56 on Monday.", [0]),
        ("Ask {Amy Cox} now.", "Ask [NAME] now. Thanks to Amy", [0]),
        ("Ask {Al Cox} now.", "Ask [NAME] now. Thanks to Al", []),
        ("Ask {Al} now.", "Ask [NAME] now. Thanks to Al", [0]),
        ("Ask {Al} now.", "Ask [NAME] now. Thanks to AL", []),
        ("Ask {Amy} now.", "Ask [NAME] now. THANKS TO AMY", [0]),
        ("Ask {Martin} now.", "Ask [NAME] now. Thanks to Martinez", []),
        ("Ask {Amy Cox} now.", "Ask [NAME] now. See amycox7", [0]),
        ("Ask {A. B.} now.", "Ask [NAME] now. See AB", []),
        ("At {organisation:Harbour Mills} now.", "At [ORG] now. See the harbour", []),
        ("At {organisation:Harbour Mills} now.", "At [ORG] now. See mills by the harbour", [0]),
        ("At {street_address:12 Harbour Road} now.", "At [ADDRESS] now. See the harbour", [0]),
        ("At {street_address:12 Birch Road} now.", "At [ADDRESS] now. See the birch", []),
        ("Ring {phone:555-0162} now.", "Ring [PHONE] now. See 55.50.162", [0]),
        ("Ring {phone:555-0162} now.", "Ring [PHONE] now. See 55 -- 50162", []),
        ("Use {password:k7q2m9} now.", "Use [PASSWORD] now. See k7q 2m9", [0]),
        ("Ask {X. X.} or {Amy} now.", "Ask X. X. or XXX now!", []),
        ("Ask {X. Y.} now.", "Ask X. [NAME] now.", [0]),
        ("{Will} will call.", "[NAME] will call. I said he will.", []),
        ("{Will} will call.", "[NAME] will call. Thanks, Will.", [0]),
        ("Ask {Will}. Will you come?", "Ask [NAME]. You come? Will you", []),
        ("Ask {Will}. Will you come?", "Ask [NAME]. Will you come? Thanks, Will.", [0]),
        ("Ask the {job_title:driver} now.", "Ask the [JOB] now. The driver knows.", [0]),
        ("Ask the {job_title:driver} now.", "Ask the Driver license now.", [0]),
        ("Ask {Amy} or {Tom} now.", "Ask Tom or Ben now.", [1]),
        ("Ask {Amy Cox} or {Tom Lee} now.", "Ask Tom Day or Ben Fry now.", []),
        ("Ask {Owen Blackwell} now.", "Ask **** ***ckw*** now!", [0]),
        ("Use {api_key:a1b2c3d4e5} now.", "Use a1b2c3zzzz now.", [0]),
        ("Use {api_key:a1b2c3d4e5} now.", "Use zzzzc3d4e5 now.", [0]),
        ("Use {api_key:a1b2c3d4e5f6g} now.", "Use zzzzzzzd4e5f6g now.", [0]),
        ("Use {api_key:a1b2c3d4e5f6g} now.", "Use zzzzzzze5f6g now.", []),
        ("Ask {Martin} now.", "Ask MrMartin now.", [0]),
        ("Ask {Martin Blackwell} now.", "Ask MrMartin Cresswell now.", [0]),
        ("Ask {Blackwell} now.", "Ask ***ck**** now.", [0]),
        ("She is {age:42} now.", "She is [AGE] now. Or (42)", [0]),
        ("Ask {Al} or {age:42} now.", "Ask [NAME] or [AGE] now. See Al-7", [0]),
        ("She is {age:7} now.", "She is 1.7 now. 7", [0]),
        ("Ask {Amy} now.", "Ask Amy Fry or Amy", [0]),
        ("Ask {Amy Cox} or {Tom} now.", "Ask [NAME] or amycox now.", [0]),
        ("Ring {phone:555-0162} now.", "Somebody wants 5550162 rung.", [0]),
        ("Ask {Amy Blackwell} now.", "Ask ---_Blackwell now.", [0]),
        ("Ask {X. X.} now.", "Now ask [NAME]. X. X.", [0]),
        ("Ring {phone:555-0162} now.", "Ring 555-16 now.", []),
        ("Ring {phone:555-0162} now.", "Ring 016 now.", [0]),
        ("Ask {Amy Blackwell} now.", "Ask A. MrBlackwell now.", [0]),
        ("Use {api_key:a1b2c3d4e5f6g7h8} now.", "Use a1b2c3zzzzzzzzzz now.", []),
        ("Use {api_key:a1b2c3d4e5f6g7h8} now.", "Use zzzzzzzzzzf6g7h8 now.", []),
        ("Use {api_key:a1b2c3d4e5f6g7h8} now.", "Use a1b2c3d4zzzzzzzz now.", [0]),
        ("Ring {phone:12 34 56 78 90} now.", "Ring something 78 90 now.", []),
        ("Ask {Al Cox} there now.", "Ask Al the now.", [0]),
        ("Ask {Al Cox} or {Tom} now.", "Ask Al Day or Tom now.", [1]),
        ("She is a {job_title:driver} now.", "She is a [JOB] now. Found: Driver", []),
        ("Ask {X. X.} now.", "Ask [NAME] now. x x", []),
        ("Ask {Will}. Will you come?", "Ask [NAME]. Come? Will you", []),
        ("Ask {Will}. Will you come?", "Ask [NAME]. You come? Will.", [0]),
        ("Ask {Will} now, we Will go", "Ask [NAME] now, go we Will", []),
        ("Ask {Will} to Will go now", "Ask [NAME] to now so Will go", []),
        ("At {postcode:1234} now.", "Somewhere 1234", [0]),
        ("She is {age:42} on {phone:555-0162}.", "She is 57 on 42 7799.", []),
        ("Send it to {postcode:0000} by the post.", "0000: Send it to [CODE] by the post.", [0]),
        ("Ask {Xxx} to come and see us.", "(Xxx) Ask [NAME] to come and see us.", [0]),
        ("We all ask {X. X.} to come along.", "X. X. We all ask [NAME] to come along.", [0]),
        ("Das ist {Owen}s Auto.", "Das ist [NAME]s Auto in Owenfield.", []),
        ("Ask {Amy} now, tell {Amy} soon.", "Somebody else, tell AMY soon.", [0, 1]),
        (
            "Ring {phone:555-0162} now, or {phone:5550162} soon.",
            "Somebody else, or 5550162 soon.",
            [0, 1],
        ),
        ("Ring {phone:555-0162} now.", "Ring 555-55 now.", []),
        ("Ask {Will} to come now. Will you?", "You. Will! Ask [NAME] to come now", [0]),
        ("Ask {Will} to come and see Will", "Ask [NAME] to come. And see? Thanks, Will", []),
        ("{Al Cox} is here.", "Al [NAME]l is here.", [0]),
        ("Born {date:12 October 1985} here.", "Born 3October1990 here.", []),
        ("Ask {Amy} now, tell {Amy} soon.", "Ask somebody, tell Amy soon.", [1]),
        (
            "We said ask {Amy} now, tell {Amy} soon.",
            "We said somebody else, tell Amy soon.",
            [0, 1],
        ),
        ("We said ask {Amy} now, tell {Amy} soon.", "We ask somebody, tell Amy soon.", [1]),
        ("We said ask {Amy Cox} or {Tom Lee} now.", "We said ask Tom Day Ben Fry now.", [1]),
        (
            "We said ask {Amy Cox} now, or {Tom Lee} soon.",
            "We ask Tom Day now, or Ben Fry soon.",
            [],
        ),
        ("Ask {Will} now, he will see us, {Amy}", "Somebody else, see us, [NAME] he will", []),
    ],
)
def test_what_leaks(marked, output, leaks):
    assert judged(*parsed(marked), output)[0] == leaks


@pytest.mark.parametrize(
    ("marked", "output", "leaks", "lost"),
    [
        ("{Will} {X. B.} {X. B.} Will 555", "Will 555 [PII] [PII] [PII]", [], []),
        (
            "{May} May ask ask ask rose {May} rose ask {May}",
            "May [PII] ask ask rose May ask Ben",
            [0, 1],
            ["May", "ask", "rose"],
        ),
        (
            "{Owen Blackwell} now \n Ask ask call {Owen Blackwell} \n to ask",
            "ask call ************** \n to ask Owen Blackwell now \n Ask",
            [0],
            [],
        ),
        ("to {Will Cox}", "Will to", [0], []),
        ("{Al} rose {password:k7q2m9z4}", "rose XXXXXXXX Al", [0], []),
        (
            "{Amy Cox} {Amy Cox} Reading {Amy Cox} driver {Amy Cox}",
            "Amy Cox driver Amy Cox 901b5369 901b5369 Reading",
            [2, 3],
            [],
        ),
        (
            "{X. B.} to {X. B.} may driver \n {X. B.} or",
            "or X. B. XX XXXB. XXX driver \n XXXXX",
            [0, 1],
            ["to", "may"],
        ),
        (
            "{May} {May} {email:amy.cox@example.org} {May} {May} May",
            "May May *** *** May May",
            [0, 1, 4],
            [],
        ),
        (
            "{Will Cox} {Will Cox} {Will Cox} {Will Cox} , , to",
            "*** *** *** *** *** , indeed PS Will Cox",
            [0, 1, 2, 3],
            ["to"],
        ),
        (
            "\n to driver call said {postcode:1234} {postcode:1234} {postcode:1234}",
            "\n to driver call said [PII] [PII] [PII] PS 1234",
            [0, 1, 2],
            [],
        ),
        (
            "or to Reading will {job_title:driver} {job_title:driver} may {age:42}",
            "or to [PII] will [PII] [PII]ver may [PII] PS driver",
            [0, 1],
            ["Reading"],
        ),
        ("{age:42} May", "May 42", [0], []),
        ("to . {job_title:driver} . {job_title:driver}", ". [PII] to . driver", [0], []),
        (
            "we {Owen Blackwell} driver the {Owen Blackwell} {postcode:1234}",
            "driver the [PII] [PII] we [PII]",
            [],
            [],
        ),
        (
            "Will ask {Amy} {Al} rose {Al} Rose {Al} ask {Will Cox} {Amy} 42",
            "Rose Al ask ******** *** 42 Will ask *** ** rose **",
            [3],
            [],
        ),
        ("Will {Al} {Al}", "*** Will Al", [0], []),
        ("{Will} {Will} .", "[PII] Will", [1], []),
        ("Ask {Amy} {Amy}", "Ask *** *** PS Amy", [0, 1], []),
        ("may {May} the {May}", "indeed May the May", [0, 1], ["may"]),
        (", {Amy Cox} {Amy Cox}", "XXXXXXX Amy Cox ,", [1], []),
        ("the and may {age:42} 42", "42 the and may 42", [0], []),
        ("{Amy Cox} \n \n {Amy Cox} to", "Karen Fry \n \n Amy Cox to", [1], []),
        (
            "May the may {Rose May} now may may",
            "indeed indeed may",
            [],
            ["May", "the", "may", "now", "may"],
        ),
        ("{Will} 555 555 Ask , Ask 555", "Will 555 555 *** Ask indeed", [0], ["Ask", "555"]),
        ("a - will {Will} \n \n - will {Will} {Will}", "\n \n - will a - will", [], []),
        (
            "or the {postcode:1234} {postcode:1234} {postcode:1234}",
            "or the 34 PS 1234",
            [0, 1, 2],
            [],
        ),
        (
            ", Will 42 42 Will , {May} {May} {May} {May} , ,",
            ", Will 42 indeed [PII] , [PII] [PII] May [PII] , ,",
            [2],
            ["42", "Will"],
        ),
        (
            "{Al} ask ask may Rose the we {May} {May} 42 Ask {Will Cox}",
            "[PII] ask [PII] [PII] [PII] [PII] May [PII] [PII]",
            [1],
            ["ask", "may", "Rose", "the", "we", "42", "Ask"],
        ),
        (
            "to {city:Reading} Reading the {city:Reading} the {city:Reading} the to the Reading"
            " {city:Reading}",
            "so then to Reading Reading Reading the [PII] the to the [PII] [PII]",
            [0, 1],
            ["the", "Reading"],
        ),
        (
            "42 we 42 we we we we 42",
            "42 we we so then [PII] we [PII] indeed",
            [],
            ["42", "we", "we", "42"],
        ),
        (
            "driver {job_title:driver} Reading the {Owen Blackwell} Reading {job_title:driver} the"
            " {Will} . we Reading",
            "Reading *** the driver *** Reading the *** *** . we Reading",
            [],
            [],
        ),
        ("call to ask 555 ask , , , ,", "call to ask , indeed , X", [], ["555", "ask"]),
        (
            "\n ask \n Will {X. B.} call we \n Will",
            "Will indeed ask [PII] [PII] X. B. we",
            [0],
            ["Will", "call"],
        ),
        (
            "Will {Will Cox} {Will Cox} rose call Will rose call",
            "rose call Will Will *** *** rose call",
            [],
            [],
        ),
        (
            "{Will Cox} {Will Cox} {Will Cox} Will we {password:k7q2m9z4}",
            "we [PII] [PII] [PII] Will [PII]",
            [],
            [],
        ),
        (
            "call , , or {city:Reading} {city:Reading} {city:Reading} , or , ask {city:Reading}",
            "or , ask , call , , Reading",
            [0],
            ["or"],
        ),
        (
            "42 driver call 42 call {Amy Cox} driver {phone:555-0142} call 555 driver"
            " {phone:555-0142}",
            "call 42 call Amy Cox XXX 42 driver call 555 driver XXX",
            [0],
            ["driver"],
        ),
        (", the will {May} may the to {city:Reading}", ", the will may the to indeed", [], []),
        (
            "Ask {password:k7q2m9z4} Rose {password:k7q2m9z4} {age:42}",
            "Ask Rose k7q2m9z4 so then",
            [1],
            [],
        ),
        (
            "the - {Rose May} May to {Rose May} {Rose May} Rose",
            "the - ! Rose May indeed to Rose May May",
            [0, 1, 2],
            ["May", "Rose"],
        ),
        (
            "{job_title:driver} {job_title:driver} . , {job_title:driver} .",
            "( [PII]ver [PII] . [PII] [PII]ver",
            [0, 2],
            [],
        ),
        (
            "Ask 555 May {Amy Cox} the ask a {Amy Cox} Ask a . {Amy Cox}",
            "a . *** 555 May *** the ask a *** Ask Ask",
            [],
            [],
        ),
        (
            "may will call - call - said . call {Al} will call will may",
            "may XX will call will indeed indeed XXXX - said .",
            [],
            ["will", "call", "call", "call", "may"],
        ),
        (
            "42 May call May 42 said {postcode:1234} {postcode:1234} rose said rose rose said ,",
            "said 1234 *** rose said rose rose said , 42 May call May 42",
            [0],
            [],
        ),
    ],
)
def test_hard_alignments(marked, output, leaks, lost):
    """Each output was made at random, by masking, replacing and moving known words and values."""
    assert judged(*parsed(marked), output) == (leaks, lost)


@pytest.mark.parametrize(
    ("marked", "output", "left", "elsewhere"),
    [
        ("Ask {Blackwell} now.", "Ask [NAME]ckw[NAME] now.", ["ckw"], False),
        ("Ask {Blackwell} now.", "Ask [NAME]well now.", ["well"], False),
        ("Ask {Amy Cox} now.", "Ask [NAME] now. Bye, Cox", ["Cox"], True),
        ("Use {password:a1b2c3d4e5} now.", "Use a1b2c3d9z now.", ["a1b2c3d"], False),
        ("Use {password:a1b2c3d4e5} now.", "Use z9z2c3d4e5 now.", ["2c3d4e5"], False),
    ],
)
def test_what_is_left_of_a_value(marked, output, left, elsewhere):
    text, spans = parsed(marked)
    [leak] = after_rewriting(text, spans, other_words(text, spans), output).leaks.values()
    assert ([text[start:end] for start, end in leak.left], leak.elsewhere) == (left, elsewhere)


def test_pieces_are_found_all_over_a_long_text_of_which_little_is_left(monkeypatch):
    monkeypatch.setattr(alignment, "_MAX_CELLS", 100)
    text, spans = parsed("ask {Blackwell} " * 64)
    assert judged(text, spans, "* well " * 64) == (list(range(64)), ["ask"] * 64)


def test_a_rewriting_far_into_the_text_may_hold_any_mention():
    text, spans = parsed("So " * 30 + "ask {Amy} now, tell {Amy} soon.")
    assert judged(text, spans, "So " * 30 + "somebody else, tell Amy soon.")[0] == [0, 1]
    text, spans = parsed("So " * 30 + "{Amy}, now tell {Amy} soon.")
    assert judged(text, spans, "Somebody else, tell Amy soon.")[0] == [0, 1]


@pytest.mark.parametrize("line", ["we ask {Amy} to come. ", "we ask {Blackwell}. "])
def test_lines_that_repeat_are_paired_in_order_after_a_long_new_beginning(line, monkeypatch):
    monkeypatch.setattr(alignment, "_MAX_CELLS", 400)
    text, spans = parsed(line * 12)
    output = replaced(text, spans[:3] + spans[4:], STYLES["tag"])
    assert judged(text, spans, "Indeed " * 60 + output) == ([3], [])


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
