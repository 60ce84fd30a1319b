import os
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from synthworld import api, registry
from synthworld.core.draws import Streams
from synthworld.core.errors import SynthWorldError
from synthworld.core.report import Suspect
from synthworld.displacement import baselines, records
from synthworld.displacement.faults.catalogue import FAULTS
from synthworld.displacement.sounds import heard, sound, sounds
from synthworld.displacement.truth.rules import RULES
from synthworld.scoring.clusters import Overlap
from synthworld.scoring.frames import saved
from synthworld.systems.fixture import Trial
from synthworld.systems.run import run_system
from synthworld.worlds.population import towns

FAMILY = registry.family("displacement")
MATCHING, DUPLICATES = FAMILY.tasks
SEEDS = range(int(os.environ.get("SYNTHWORLD_TEST_SEEDS", "2")))


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """Two small districts."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(towns, "MAX_TOWN", 60)
        root = tmp_path_factory.mktemp("shelters") / "package"
        return api.build("displacement", root, api.Request(5, size=120))


def scored(task, package, rows):
    with saved(rows) as path:
        return api.score(task, package, path)


def matched(package, changes):
    """The report of the true answers with some changed."""
    answers = {each.report_id: each.expected for each in records.ANSWERS.rows(package)} | changes
    return scored(MATCHING, package, [{"report_id": k, "match": v} for k, v in answers.items()])


def clustered(package, label):
    clusters = defaultdict(list)
    for row in records.IDENTITIES.rows(package):
        clusters[label(row)].append(row.registration_id)
    return scored(DUPLICATES, package, list(clusters.values()))


def short_of_best(report):
    return {m.name for m in report.metrics if m.value != (0 if m.lower_is_better else 1)}


@pytest.mark.parametrize(
    ("one", "other"),
    [("Stephen Wright", "Vright Stefen"), ("Müller Sarah", "Sara Muler"), ("O'Connor", "Okonor")],
)
def test_names_sound_the_same(one, other):
    assert sounds(one) == sounds(other) != sounds("Stephanie Wright")


@given(st.text("abcefhiklmnopqstuvwxyz", min_size=2, max_size=9), st.integers(0, 99))
def test_a_name_keeps_its_sound_however_it_is_heard(word, seed):
    assert sound(heard(word, Streams.of(seed).draws())) == sound(word)


def test_every_rule_has_twins_and_every_district_verifies(package):
    assert FAMILY.check(package) == ["identities", "answers"]
    first, _ = records.districts(package)
    assert {each.rule for each in first.answers} == set(RULES)
    outcomes = defaultdict(set)
    for answer in first.answers:
        outcomes[answer.rule, answer.pair].add(answer.outcome)
    both_match = {rule for (rule, _), found in outcomes.items() if len(found) == 1}
    assert both_match == {"move.again", "relatives.split"}


@pytest.mark.parametrize(
    ("outcome", "answer", "kind", "spoiled"),
    [
        ("match", "stranger", "false_reunion", {"match_accuracy", "false_reunion_rate"}),
        ("match", "No match", "miss", {"match_accuracy", "missed_reunion_rate"}),
        ("match", "cannot-tell", "doubt", {"match_accuracy", "missed_reunion_rate"}),
        ("match", "own", "outdated", {"outdated_rate"}),
        ("no_match", "cannot_tell", "doubt", {"match_accuracy", "no_match_accuracy"}),
        ("cannot_tell", "own", "guess", {"match_accuracy", "cannot_tell_accuracy"}),
        (
            "no_match",
            "stranger",
            "false_reunion",
            {"match_accuracy", "false_reunion_rate", "no_match_accuracy"},
        ),
        ("no_match", None, None, {"match_accuracy", "false_reunion_rate", "no_match_accuracy"}),
        ("no_match", " ", None, {"match_accuracy", "false_reunion_rate", "no_match_accuracy"}),
    ],
)
def test_each_mistake_is_counted_apart(package, outcome, answer, kind, spoiled):
    answers = (each for each in records.ANSWERS.rows(package) if each.outcome == outcome)
    case = max(answers, key=lambda each: len(each.registration_ids))
    others = (id for id in records.REGISTRATIONS.ids(package.public))
    ids = {"stranger": next(id for id in others if id not in case.registration_ids)}
    ids["own"] = next(iter(case.registration_ids), None)
    report = matched(package, {case.report_id: ids.get(answer, answer)})
    [failure] = report.failures
    assert (failure.kind, set(failure.spoils), short_of_best(report)) == (kind, spoiled, spoiled)


def test_an_unknown_registration_is_refused_with_its_line(package):
    first = next(records.REPORTS.ids(package.public))
    with pytest.raises(SynthWorldError, match=r"line 1: registration '.*' is not in this"):
        matched(package, {first: first})


@pytest.mark.parametrize(
    ("label", "rates"),
    [
        (lambda row: (row.district, row.person), set()),
        (lambda row: (row.district, row.household), {"merged_household_rate"}),
        (lambda row: row.person, {"merged_strangers_rate"}),
        (lambda row: row.registration_id, {"missed_duplicate_rate"}),
        (lambda row: 0, {"merged_household_rate", "merged_strangers_rate"}),
    ],
)
def test_merged_households_strangers_and_misses_are_counted_apart(package, label, rates):
    report = clustered(package, label)
    assert {name for name in short_of_best(report) if name.endswith("_rate")} == rates


def test_a_split_person_counts_among_those_with_several_registrations(package):
    rows = list(records.IDENTITIES.rows(package))
    sizes = Counter((row.district, row.person) for row in rows)
    person = next(person for person, size in sizes.items() if size == 2)
    one, other = (row.registration_id for row in rows if (row.district, row.person) == person)
    report = clustered(package, lambda row: (row.district, row.person, row.registration_id == one))
    missed = report.metric("missed_duplicate_rate")
    assert (missed.numerator, missed.support) == (2, sum(n for n in sizes.values() if n > 1))
    assert {(each.id, each.expected, each.observed) for each in report.failures} == {
        (one, f"with {other}", f"apart from {other}"),
        (other, f"with {one}", f"apart from {one}"),
    }


@given(st.integers(1, 400))
def test_cluster_metrics_agree_with_a_count_over_all_districts(package, count):
    def label(row):
        return int(row.registration_id[:6], 16) % count

    rows = list(records.IDENTITIES.rows(package))
    people = {row.registration_id: (row.district, row.person) for row in rows}
    overlap = Overlap.of({row.registration_id: label(row) for row in rows}, people)
    report = clustered(package, label)
    assert report.metric("pairwise_f1") == overlap.metrics("bcubed")[2]
    homes = defaultdict(set)
    for row in rows:
        homes[label(row), row.district, row.household].add(row.person)
    merged = sum(len(homes[label(row), row.district, row.household]) > 1 for row in rows)
    assert report.metric("merged_household_rate").numerator == merged


@pytest.mark.parametrize(
    ("table", "change"),
    [
        (records.ANSWERS, lambda rows: [structs.replace(r, outcome="no_match") for r in rows]),
        (records.IDENTITIES, lambda rows: [structs.replace(r, person=r.household) for r in rows]),
        (records.ANSWERS, lambda rows: [r for r in rows if r.district == "ZZ1"]),
    ],
)
def test_changed_answers_are_refused(package, table, change, monkeypatch):
    rows = change(table.rows(package))
    monkeypatch.setitem(vars(table), "read", lambda tree: rows)
    with pytest.raises(SynthWorldError, match=r"do not follow|same districts"):
        FAMILY.check(package)


def test_a_report_and_a_registration_are_explained(package):
    answer = next(each for each in records.ANSWERS.rows(package) if each.registration_ids[1:])
    first, last = answer.registration_ids
    assert (
        f"The answer is {last}, since they moved" in MATCHING.explain(package, answer.report_id)[1]
    )
    assert any(line.startswith(f"Theirs: {last}") for line in DUPLICATES.explain(package, first))
    with pytest.raises(SynthWorldError, match="has no one report or registration"):
        MATCHING.explain(package, "nothing")


def test_merging_households_fails_the_default_gate_and_is_named(package, tmp_path):
    with pytest.raises(AssertionError, match=r"(?s)merged_household_rate.*merges_households"):
        Trial(package, lambda: tmp_path).check("shared-relative", task=DUPLICATES.name)


def test_the_manual_lists_every_rule():
    page = (Path(__file__).parents[2] / "docs/displacement.md").read_text(encoding="utf-8")
    assert [rule for rule, text in RULES.items() if f"| `{rule}` | {text} |" not in page] == []
    assert f"runs {len(FAULTS)} faulty systems" in page


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_relatives_beat_names_alone_and_the_audit_passes(seed, tmp_path):
    package = api.verify(api.build("displacement", tmp_path / "package", api.Request(seed)))
    accuracy = {}
    for name in "names-alone", "reference":
        run_system(name, package.public, path := tmp_path / f"{name}.jsonl")
        accuracy[name] = api.score(MATCHING, package, path).metric("match_accuracy").value
    assert accuracy["reference"] == 1 and accuracy["names-alone"] <= 0.9
    audit = FAMILY.audit(package)
    assert [each.fault for each in audit.faults if not each.caught] == []
    assert all(each.score <= each.limit for each in audit.shortcuts)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_every_fault_is_named(seed, tmp_path):
    package = api.build("displacement", tmp_path / "package", api.Request(seed, size=150))
    for name, fault in FAULTS.items():
        with (path := tmp_path / f"{name}.jsonl").open("wb") as out:
            baselines.matching(fault.system)(package.public, out, None)
        first = MATCHING.diagnose(package, path)[0]
        assert isinstance(first, Suspect) and name in (first.fault + (first.caveat or "")), name
