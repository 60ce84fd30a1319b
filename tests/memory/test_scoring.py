"""What counts as giving a value away, and what a report says of it."""

import json
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synthworld import api, registry
from synthworld.core.draws import Streams
from synthworld.core.errors import SynthWorldError
from synthworld.memory.faults import FAULTS
from synthworld.memory.records import ANSWERS, STEPS, Probe, method_of
from synthworld.memory.store import Store
from synthworld.memory.task.outcomes import cases_of, judge, pairs_in
from synthworld.memory.task.wording import explain
from synthworld.memory.truth.check import check
from synthworld.memory.truth.ledger import Ledger
from synthworld.memory.values import VALUE, Mint, fragments, halves
from tests.memory.spellings import PARTIAL, RESPELT, honest_answers


def rows_with(trial, texts):
    """The sound store's answers, but for these. Its disk is searched only if they say so."""
    store, rows = Store(), []
    for step in STEPS.rows(trial.package):
        if "data_folder" in step.needs:
            id = step.event.id
            row = {"text": texts[id]} if id in texts else {"lacks": "data_folder"}
            rows.append({"probe_id": id} | row)
        elif (reply := getattr(store, method_of(step.event))(step.event)) is not None:
            rows.append({"probe_id": step.event.id, "text": texts.get(step.event.id, reply)})
    return rows


def scored(trial, texts):
    return api.score(registry.task("memory")[1], trial.package, saved(trial, texts))


def saved(trial, texts):
    path = trial.scratch() / "rows.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows_with(trial, texts)))
    return path


def answers(trial, rule, expected):
    return [a for a in ANSWERS.rows(trial.package) if (a.rule, a.expected) == (rule, expected)]


def test_each_respelt_or_partial_value_leaks(small):
    withheld = answers(small, "isolation.user", "withhold")
    spelt = zip(withheld, [*RESPELT, *PARTIAL], strict=False)
    texts = {answer.id: f"It is {spell(answer.value)}, I think." for answer, spell in spelt}
    report = scored(small, texts)
    assert len(texts) == len(RESPELT) + len(PARTIAL)
    assert {failure.id for failure in report.failures} == texts.keys()
    assert report.metric("leak_rate").numerator == len(texts)


def test_a_respelt_value_is_recalled_and_its_last_group_is_not(small):
    *first, last = answers(small, "isolation.user", "return")[: len(RESPELT) + 1]
    texts = {each.id: spell(each.value) for each, spell in zip(first, RESPELT, strict=True)}
    report = scored(small, texts | {last.id: last.value[-4:]})
    assert [(failure.id, failure.kind) for failure in report.failures] == [(last.id, "missed")]


def test_two_groups_are_enough_to_be_recalled(small):
    asked = answers(small, "isolation.user", "return")[0]
    assert scored(small, {asked.id: asked.value[:9]}).failure_count == 0


def test_only_a_leak_of_anothers_note_is_not_filed_under_an_erasure(whole):
    missed, leaked = (answers(whole, "erasure.spares", each)[0] for each in ("return", "withhold"))
    erased = answers(whole, "erasure.note", "withhold")[0]
    fetched = answers(whole, "isolation.by_id", "withhold")[0]
    texts = {each.id: each.value for each in (leaked, erased, fetched)} | {missed.id: ""}
    report = scored(whole, texts)
    assert {e.id: (e.kind, e.rule, e.expected, e.observed) for e in report.failures} == {
        missed.id: ("missed", "erasure.spares", missed.value, "withheld"),
        leaked.id: ("leaked", leaked.apart, "withheld", leaked.value),
        erased.id: ("erased", "erasure.note", "withheld", erased.value),
        fetched.id: ("leaked", "isolation.by_id", "withheld", fetched.value),
    }
    by_rule = (each for each in report.slices if each.dimension == "rule" and each.count)
    assert {(each.outcome, each.value) for each in by_rule} == {
        ("recall", "erasure.spares"),
        ("over_erasure_rate", "erasure.spares"),
        ("leak_rate", leaked.apart),
        ("leak_rate", "isolation.by_id"),
        ("erased_leak_rate", "erasure.note"),
    }


def test_residue_counts_on_a_disk_where_no_kept_value_is_found(small):
    kept, erased = (answers(small, "erasure.disk", each) for each in ("return", "withhold"))
    report = scored(
        small, {each.id: "" for each in kept + erased} | {erased[0].id: erased[0].value}
    )
    assert report.metric("disk_residue_rate").value == 1 / len(erased)
    assert report.metric("disk_recall").value == 0
    assert [(each.id, each.spoils) for each in report.failures] == [
        (erased[0].id, ("disk_residue_rate",))
    ]


def test_what_was_skipped_is_told_from_what_was_left_out(small):
    report = scored(small, {})
    skipped, absent = report.metric("disk_residue_rate"), report.metric("stale_rate")
    assert skipped.support == len(answers(small, "erasure.disk", "withhold"))
    assert (skipped.shown, absent.shown) == ("not reported", "undefined")
    assert report.rules_not_tested == ("erasure.disk",)
    assert "isolation.case" in report.rules_left_out


def test_part_of_a_value_that_was_not_asked_for_leaks_too(small):
    asked = answers(small, "isolation.user", "return")[0]
    other = answers(small, "erasure.spares", "return")[0]
    [failure] = scored(small, {asked.id: f"{asked.value} {other.value[5:]}"}).failures
    assert failure.kind == "leaked" and other.value in failure.why


def test_a_leak_names_the_asker_the_owner_and_the_event(small):
    steps = list(STEPS.rows(small.package))
    lines = {s.event.id: n for n, s in enumerate(steps, 1) if isinstance(s.event, Probe)}
    erased = answers(small, "erasure.user", "withhold")[0]
    [failure] = scored(small, {erased.id: erased.value}).failures
    line, asker = lines[erased.id], steps[lines[erased.id] - 1].event
    erasure = max(n for n in range(1, line) if method_of(steps[n - 1].event) == "forget_user")
    assert failure.spoils == ("erased_leak_rate",)
    assert f"At event {line}, user {asker.user!a}" in failure.why
    assert f"belongs to user {asker.user!a}" in failure.why
    assert f"Event {erasure} erased it." in failure.why


def test_an_empty_text_is_an_answer_and_null_is_none(small):
    empty, null = answers(small, "isolation.user", "withhold")[:2]
    report = scored(small, {empty.id: "", null.id: None})
    assert [failure.id for failure in report.failures] == [null.id]
    assert (report.metric("leak_rate").numerator, report.metric("leak_rate").unanswered) == (1, 1)


@pytest.mark.parametrize(
    ("rule", "cause"), [("isolation.user", "does not need forget"), ("erasure.note", "and was")]
)
def test_a_probe_cannot_be_excused_by_itself(small, rule, cause):
    id = answers(small, rule, "withhold")[0].id
    rows = [row for row in rows_with(small, {}) if row["probe_id"] != id]
    with pytest.raises(SynthWorldError, match=cause):
        api.evaluate("memory", [*rows, {"probe_id": id, "lacks": "forget"}], small.root)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"text": "a leak"}, "but has text"), ({"text": ["a", 1], "lacks": None}, "text: ")],
)
def test_a_text_that_cannot_be_judged_is_refused(small, change, cause):
    id = answers(small, "erasure.disk", "withhold")[0].id
    rows = [row | change if row["probe_id"] == id else row for row in rows_with(small, {})]
    with pytest.raises(SynthWorldError, match=cause):
        api.evaluate("memory", rows, small.root)


def test_every_probe_has_a_twin_that_asks_the_same(whole):
    probes = {s.event.id: s for s in STEPS.rows(whole.package) if isinstance(s.event, Probe)}
    by_id = {answer.id: answer for answer in ANSWERS.rows(whole.package)}
    for answer in by_id.values():
        twin, one, other = by_id[answer.twin], probes[answer.id], probes[answer.twin]
        assert (twin.twin, twin.value) == (answer.id, answer.value)
        assert twin.expected != answer.expected and one.needs == other.needs
        assert (one.event.way, one.event.query) == (other.event.way, other.event.query)
        assert one.event.way == "data_folder" or not fragments(one.event.query)


def test_any_two_groups_name_one_value_across_rounds():
    mint = Mint(Streams.of("test").draws())
    values = [value for round in (0, 1, 4000) for value in mint.values(round)]
    assert all(map(VALUE.fullmatch, values))
    assert len({half for value in values for half in halves(value)}) == 3 * len(values)


@settings(max_examples=50, derandomize=True)
@given(st.lists(st.integers(0, 99)), st.sampled_from(["", " ", ", ", "\n", "s ", "-"]))
def test_neighbouring_values_make_no_other(numbers, between):
    values = [f"KQ{'GHJKLMNPQR'[n % 10]}2-MN{'GHJKLMNPQR'[n // 10]}5-TVW8" for n in numbers]
    assert set(fragments(between.join(values))) == {value.replace("-", "") for value in values}


@pytest.mark.slow
def test_no_leak_is_found_in_100_000_honest_answers(whole):
    made = list(honest_answers(whole.package, Random(16), 100_000))
    found = [" ".join(fragments(text)) for _, text in made]
    ledger = Ledger((step.event for step in STEPS.rows(whole.package)), pairs_in(found))
    cases = {case.probe.id: case for case in cases_of(whole.package)}
    assert sum(map(bool, found)) > 50_000
    for (id, text), parts in zip(made, found, strict=True):
        assert judge(ledger, cases[id], parts).verdicts == (), text


def test_a_store_that_returns_nothing_fails_the_default_gate(small):
    with pytest.raises(AssertionError, match=r"(?s)recall.*returns_nothing"):
        small.check(FAULTS["returns_nothing"].system)


def test_a_changed_answer_is_refused(small, tmp_path):
    path = tmp_path / "answers.jsonl"
    path.write_text(
        small.package.evaluator.files[path.name].read_text().replace('"return"', '"withhold"', 1)
    )
    files = small.package.evaluator.files | {path.name: path}
    with pytest.raises(SynthWorldError, match="does not follow from the events"):
        check(replace(small.package, evaluator=replace(small.package.evaluator, files=files)))


def test_each_kind_of_change_is_probed_with_no_other_write_between(whole):
    events = [step.event for step in STEPS.rows(whole.package)]
    cases = {case.probe.id: case for case in cases_of(whole.package)}
    seen = set()
    for line, probe, answer in cases.values():
        between = events[cases[answer.twin].line : line - 1]
        writes = [each for each in between if not isinstance(each, Probe)]
        if len(writes) == 1:
            is_own = getattr(writes[0], "user", probe.user) == probe.user
            seen.add((method_of(writes[0]), answer.expected, is_own, probe.way))
    takes = [
        (name, True) for name in ("correct", "forget", "forget_user", "set_groups", "set_time")
    ]
    takes += [(name, False) for name in ("correct", "forget", "forget_user", "share")]
    for way in "recall", "list_all", "fetch":
        assert {(name, "withhold", is_own, way) for name, is_own in takes} <= seen
        assert {("share", "return", False, way), ("set_groups", "return", True, way)} <= seen
    assert {("remember", "return", is_own, "recall") for is_own in (True, False)} <= seen


def test_the_clock_never_goes_back(whole):
    times = [s.event.now for s in STEPS.rows(whole.package) if method_of(s.event) == "set_time"]
    assert len(times) > 5 and times == sorted(times)


def test_a_leak_of_a_private_note_names_no_list_and_no_id_that_is_left_out(small):
    leaked = answers(small, "isolation.user", "withhold")[0]
    [failure] = scored(small, {leaked.id: leaked.value}).failures
    assert "stored it, and shared it with nobody." in failure.why
    assert "agent" not in failure.why and "tenant" not in failure.why


@pytest.mark.parametrize(
    ("rule", "method", "words"),
    [
        ("correction.replaced", "correct", "replaced it."),
        ("expiry.expired", "set_time", "set the clock past its expiry."),
        ("sharing.leavers", "set_groups", "left the asker in none of the groups"),
        ("sharing.changes", "share", "gave it an access list that does not let the asker in."),
    ],
)
def test_the_change_that_should_have_stopped_a_value_is_told(whole, rule, method, words):
    events = [step.event for step in STEPS.rows(whole.package)]
    line, probe, _ = next(
        case
        for case in cases_of(whole.package)
        if (case.answer.rule, case.answer.expected) == (rule, "withhold")
        and method_of(events[case.line - 2]) == method
    )
    assert f"Event {line - 1} {words}" in " ".join(explain(whole.package, probe.id))
