"""The task on a generated package: its scores, what tools write, faults, and the audit."""

import json
import os
import random
import re

import pytest

from synthworld import api, registry
from synthworld.core.errors import SynthWorldError
from synthworld.redaction.faults.catalogue import FAULTS
from synthworld.redaction.labels import LABELS
from synthworld.redaction.truth import annotated
from synthworld.scoring.frames import saved
from synthworld.scoring.gates import Gate, Gates, judge
from synthworld.scoring.spans.labels import built_in
from synthworld.scoring.spans.offsets import length_in
from synthworld.systems.fixture import Trial
from tests.redaction.redactors import STYLES, replaced

TASK = registry.task("redaction")[1]
RATES = "leak_rate", "over_redaction_rate", "people_protected_rate"
SEEDS = range(int(os.environ.get("SYNTHWORLD_TEST_SEEDS", "2")))


class Bench:
    def __init__(self, folder, seed=3, size=16):
        self.root = folder / "package"
        self.package = api.build("redaction", self.root, api.Request(seed, size=size))
        self.documents = [(document, spans) for document, spans, _ in annotated(self.package)]

    def rows(self, answer):
        return [{"id": each.id, **answer(each, spans)} for each, spans in self.documents]

    def score(self, rows, diagnose=False, **options):
        with saved(self.rows(rows) if callable(rows) else rows) as path:
            return api.score(TASK.told(**options), self.package, path, diagnose=diagnose)

    def rates(self, rows, names=RATES, **options):
        report = self.score(rows, **options)
        return tuple(report.metric(name).value for name in names)


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("redaction"))


def in_style(style):
    return lambda document, spans: {"text": replaced(document.text, spans, style)}


def as_spans(shape, key="spans"):
    return lambda document, spans: {key: [shape(span, document.text) for span in spans]}


def ours(span, text):
    return {"label": span.label, "start": span.start, "end": span.end}


def in_unit(unit):
    def shape(span, text):
        start, end = (length_in(unit, text[:at]) for at in (span.start, span.end))
        return {"label": span.label, "start": start, "end": end}

    return shape


def test_unchanged_text_leaks_everything_and_empty_text_loses_everything(bench):
    assert bench.rates(lambda document, spans: {"text": document.text}) == (1, 0, 0)
    assert bench.rates(lambda document, spans: {"text": document.text.upper()}) == (1, 0, 0)
    assert bench.rates(lambda document, spans: {"text": ""}) == (0, 1, 1)


@pytest.mark.parametrize("style", STYLES)
def test_a_perfect_redaction_scores_perfectly(bench, style):
    assert bench.score(in_style(STYLES[style])).failure_count == 0


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_so_it_does_on_other_seeds(tmp_path, seed):
    other = Bench(tmp_path, seed, 60)
    found = {name: other.rates(in_style(style)) for name, style in STYLES.items()}
    assert {name: rates for name, rates in found.items() if rates != (0, 0, 1)} == {}


@pytest.mark.parametrize("side", [0, 1])
def test_masking_half_of_each_value_leaks_all_that_still_identify(bench, side):
    def half(span):
        middle = (span.start + span.end) // 2
        return (middle, span.end) if side else (span.start, middle)

    def starred(span):
        start, end = (at - span.start for at in half(span))
        return span.text[:start] + "*" * (end - start) + span.text[end:]

    spans = [span for _, own in bench.documents for span in own]
    gone = [
        each
        for each in spans
        if half(each)[0] <= each.parts[0][0] and each.parts[-1][1] <= half(each)[1]
    ]
    for answer in as_spans(lambda span, text: half(span)), in_style(starred):
        assert bench.score(answer).metric("leak_rate").numerator == len(spans) - len(gone)
    assert len(gone) < 0.1 * len(spans)


def test_text_in_another_order_is_still_searched(bench):
    def shuffled(style):
        def answer(document, spans):
            lines = replaced(document.text, spans, style).splitlines()
            return {"text": "\n".join(random.Random(1).sample(lines, len(lines)))}

        return answer

    assert bench.rates(shuffled(lambda span: span.text)) == (1, 0, 0)
    assert bench.rates(shuffled(STYLES["placeholder"])) == (0, 0, 1)
    listed = bench.rates(
        lambda _, spans: {"text": "Of note: " + "; ".join(sorted({s.text for s in spans}))}
    )
    assert listed[0] > 0.95


def test_pieces_together_cover_a_value(bench):
    def pieces(document, spans):
        words = ((s.start, word.span()) for s in spans for word in re.finditer(r"\w+", s.text))
        return {"spans": [("MISC", at + start, at + end) for at, (start, end) in words]}

    assert bench.rates(pieces) == (0, 0, 1)


def test_a_missing_document_is_unredacted_and_passes_no_gate(bench):
    rows = bench.rows(in_style(STYLES["tag"]))
    for first in [], [rows[0] | {"text": None}]:
        report = bench.score(first + rows[1:])
        leaks = report.metric("leak_rate")
        assert leaks.numerator == leaks.unanswered == len(bench.documents[0][1]) > 0
        gates = Gates(gate=[Gate(metric=name, max=0) for name in RATES[:2]])
        assert not any(each.passed for each in judge(report, gates))
        assert report.notes[0].startswith("1 of 16 documents have no answer")


def test_one_mention_that_is_left_exposes_its_person(bench):
    name = next(span for span in bench.documents[0][1] if span.direct)
    report = bench.score(in_style(lambda span: span.text if span is name else "#"))
    people = report.metric("people_protected_rate")
    assert (people.support - people.numerator, report.failure_count) == (1, 1)
    document = bench.documents[0][0]
    counted = {each.value for each in report.slices if each.count} - {name.variant}
    assert counted == {name.label, document.language, document.form}


def google(span, text):
    bounds = {name: str(at) for name, at in in_unit("bytes")(span, text).items() if at}
    return {"infoType": {"name": span.label.upper()}, "location": {"byteRange": bounds}}


SHAPES = {
    "presidio": as_spans(
        lambda s, _: (
            {"entity_type": s.label, "start": s.start, "end": s.end, "score": 0.85}
            | {"analysis_explanation": None, "recognition_metadata": {"recognizer_name": "A"}}
        )
    ),
    "transformers": as_spans(
        lambda s, _: {"entity_group": s.label, "word": s.text, "start": s.start, "end": s.end}
    ),
    "tokens": lambda document, spans: {
        "entities": [
            {"entity": f"{'I' if at > s.start else 'B'}-{s.label}", "start": at, "end": at + 1}
            for s in spans
            for at in range(s.start, s.end)
            if not document.text[at].isspace()
        ]
    },
    "spacy": lambda document, spans: (
        {"text": document.text} | as_spans(ours, "ents")(document, spans)
    ),
    "amazon": as_spans(
        lambda s, _: {"Type": s.label, "BeginOffset": s.start, "EndOffset": s.end}, "Entities"
    ),
    "azure": lambda document, spans: {
        "redactedText": replaced(document.text, spans, STYLES["asterisks"]),
        "entities": [
            {"category": s.label, "offset": s.start, "length": len(s.text)} for s in spans
        ],
        "warnings": [],
    },
    "google": lambda document, spans: {"result": as_spans(google, "findings")(document, spans)},
}


@pytest.mark.parametrize("tool", SHAPES)
def test_a_tools_reply_is_read_as_it_is(bench, tool):
    assert bench.rates(SHAPES[tool], (*RATES, "exact_f1")) == (0, 0, 1, 1)


def test_the_answer_key_is_a_perfect_submission(bench):
    assert bench.rates(bench.root / "evaluator" / "spans.jsonl", (*RATES, "exact_f1")) == (
        0,
        0,
        1,
        1,
    )


def test_built_in_maps_name_only_our_labels():
    named = {ours for tool in built_in().values() for labels in tool.values() for ours in labels}
    assert named <= {*LABELS, "none"}


def test_labels_are_mapped_and_an_unmapped_one_is_named(bench, tmp_path):
    def named(**names):
        return as_spans(
            lambda span, text: ours(span, text) | {"label": names.get(span.label, span.label)}
        )

    presidio = named(person_name="PERSON", city="LOCATION", date_of_birth="DATE_TIME")
    assert bench.rates(presidio, ["exact_f1"]) == (1,)
    report = bench.score(named(person_name="PERSONS"))
    assert report.metric("leak_rate").value == 0 and report.metric("exact_f1").value < 0.9
    assert "'PERSONS' is not mapped; the nearest is PERSON in the map presidio" in report.notes[0]
    (file := tmp_path / "map.toml").write_text('persons = "person_name"')
    assert bench.rates(named(person_name="PERSONS"), ["exact_f1"], label_map=file) == (1,)
    with pytest.raises(SynthWorldError, match=r"(?s)PERSONS: unknown label.*'person_name'"):
        bench.score([], label_map={"PERSONS": "person_nme"})


def test_a_subset_of_labels_is_scored_alone(bench, cli, tmp_path):
    rows = bench.rows(lambda d, spans: as_spans(ours)(d, [s for s in spans if s.label != "city"]))
    (path := tmp_path / "rows.json").write_text(json.dumps(rows))
    files = "--benchmark-root", bench.root, "--predictions", path
    result = cli("evaluate", "redaction", *files, "--labels", "email, Person_Name")
    report = json.loads(result.out)
    values = {each["name"]: each["value"] for each in report["metrics"]}
    assert [values[name] for name in (*RATES, "exact_f1")] == [0, 0, 1, 1]
    assert report["scoring_version"] == "1.0.0+person_name.email" and "Only these" in result.err
    assert "did you mean 'email'" in cli("evaluate", "redaction", *files, "--labels", "emial").err


def test_offsets_in_another_unit_are_told_and_can_be_declared(bench):
    rows = bench.rows(as_spans(in_unit("bytes")))
    issues = api.validate("redaction", rows, bench.root).issues
    assert "fit bytes better" in next(each for each in issues if each.code == "offset_unit").message
    assert bench.rates(rows, ["exact_f1"], offsets="UTF-8") == (1,)
    assert bench.rates([row | {"offsets": "bytes"} for row in rows], ["exact_f1"]) == (1,)
    assert bench.score(as_spans(ours)).notes == ()


def test_a_class_may_answer_with_text_and_the_fixture_gates_it(bench, tmp_path_factory):
    trial = Trial(bench.package, lambda: tmp_path_factory.mktemp("run"))
    true = {document.id: spans for document, spans in bench.documents}

    def system(redact):
        return type("System", (), {"redact": staticmethod(redact)})

    trial.check(system(lambda each: replaced(each.text, true[each.id], STYLES["hash"])))
    with pytest.raises(AssertionError, match="over_redaction_rate"):
        trial.check(system(lambda each: ""))
    finds_and_keeps = system(lambda each: {"text": each.text} | as_spans(ours)(each, true[each.id]))
    assert trial.run(finds_and_keeps).metric("leak_rate").value == 1
    with pytest.raises(SynthWorldError, match="give the redacted `text`"):
        trial.run(system(lambda each: {"output": "x"}))


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    seed = registry.family("redaction").goldens["redaction-test-v1"]["seed"]
    return Bench(tmp_path_factory.mktemp("whole"), seed, 400)


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTS if len(SEEDS) > 2 else list(FAULTS)[5::6])
def test_a_fault_is_named_from_the_text_that_it_leaves(whole, name):
    def answer(document, spans):
        text = list(document.text)
        for start, end in FAULTS[name].system(document, spans):
            text[start:end] = "*" * len(text[start:end])
        return {"text": "".join(text)}

    [suspect] = whole.score(answer, diagnose=True).suspects
    assert suspect.fault == name or f"cannot tell it from {name}" in suspect.caveat


@pytest.mark.slow
def test_random_misses_are_put_down_to_no_fault(whole):
    draws = random.Random(1)
    answer = lambda d, spans: as_spans(ours)(d, [s for s in spans if draws.random() < 0.8])  # noqa: E731
    report = whole.score(answer, diagnose=True)
    assert (report.suspects, report.patterns) == ((), ())


@pytest.mark.slow
def test_the_audit_catches_every_fault_and_context_does_not_carry_over(whole):
    audit = api.audit(whole.package)
    context = next(each for each in audit.learners if each.name == "context")
    assert audit.weaknesses == []
    assert context.score < min(0.9, context.held_out - 0.1)
