import json
import os
from collections import Counter
from pathlib import Path

import pytest
from msgspec import structs

from synthworld import api, registry
from synthworld.broker_removal import records
from synthworld.broker_removal.faults.catalogue import FAULTS
from synthworld.broker_removal.generate.stories import TWINS
from synthworld.broker_removal.questions import QUESTIONS
from synthworld.broker_removal.task import scoring
from synthworld.broker_removal.truth.rules import RULES
from synthworld.broker_removal.truth.tracker import Tracker
from synthworld.core.errors import SynthWorldError
from synthworld.core.report import Suspect
from synthworld.scoring.frames import saved
from synthworld.scoring.gates import judge, perfect
from synthworld.systems.fixture import Trial
from synthworld.systems.run import run_system

FAMILY, TASK = registry.task("broker-removal")
SEEDS = range(int(os.environ.get("SYNTHWORLD_TEST_SEEDS", "2")))


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """Each pair of twins once."""
    root = tmp_path_factory.mktemp("brokers") / "package"
    return api.build("broker-removal", root, api.Request(5, size=len(TWINS)))


def true_rows(package):
    return [
        {"visit_id": id, "subscriber_id": listing.owner, "state": state}
        for listing in records.LISTINGS.rows(package)
        for id, state in listing.visits()
    ]


def scored(package, rows):
    with saved(rows) as path:
        return api.score(TASK, package, path)


def test_twins_share_their_days_and_differ_in_their_answers(package):
    listings = list(records.LISTINGS.rows(package))
    assert {rule for each in listings for rule in (each.owner_rule, each.state_rule)} == set(RULES)
    for pair in {each.pair for each in listings}:
        one, other = ([e for e in listings if (e.pair, e.twin) == (pair, n)][-1] for n in (0, 1))
        assert one.first_checkpoint == other.first_checkpoint
        assert (one.owner, one.states) != (other.owner, other.states)


def test_a_driven_system_never_sees_a_later_day_before_it_answers(package, tmp_path):
    seen = []

    class Watching(Tracker):
        def note(self, message):
            seen.append(message.day)

        def assess(self, visit):
            seen.append(visit.day)
            return super().assess(visit)

    run_system(Watching, package.public, tmp_path / "answers.jsonl")
    evidence = [*records.MESSAGES.rows(package), *records.VISITS.rows(package)]
    assert seen == sorted(each.day for each in evidence)


def test_no_public_file_holds_a_later_day_or_listing(package):
    """So a reader of the folders can keep to the order of time."""
    listings = list(records.LISTINGS.rows(package))
    for name, path in package.public.files.items():
        checkpoint = int(name.split("/")[1]) if "/" in name else 0
        text = path.read_text()
        days = [json.loads(line).get("day", "") for line in text.splitlines()]
        assert all(day <= records.day_of(checkpoint).isoformat() for day in days)
        assert not [e for e in listings if e.first_checkpoint > checkpoint and e.id in text]


@pytest.mark.parametrize(
    ("baseline", "metric", "fault"),
    [
        ("believes-confirmations", "false_removed_rate", "believes_confirmations"),
        ("name-alone", "false_match_rate", "matches_by_name_alone"),
    ],
)
def test_a_known_mistake_fails_the_default_gate_and_is_named(
    package, tmp_path, baseline, metric, fault
):
    with pytest.raises(AssertionError, match=rf"(?s){metric}.*{fault}"):
        Trial(package, lambda: tmp_path).check(baseline)


@pytest.mark.parametrize(
    ("answer", "failing"),
    [
        ({"state": "live"}, {"missed_removal_rate", "state_accuracy", "days_to_notice_return"}),
        ({"state": "removed"}, {"false_removed_rate", "state_accuracy", "days_to_notice_return"}),
        ({"state": "back"}, {"missed_removal_rate", "state_accuracy"}),
        ({"subscriber_id": "nobody"}, {"missed_listing_rate"}),
        ({"subscriber_id": None, "state": None}, set(TASK.headline)),
    ],
)
def test_one_answer_to_everything_fails(package, answer, failing):
    report = scored(package, [row | answer for row in true_rows(package)])
    metrics = map(report.metric, TASK.headline)
    assert {m.name for m in metrics if m.value != (0 if m.lower_is_better else 1)} == failing


def test_a_return_that_is_noticed_two_visits_late_takes_28_days(package):
    rows, seen = true_rows(package), Counter()
    listing = next(e for e in records.LISTINGS.rows(package) if e.states.count("back") > 2)
    late = [id for id, state in listing.visits() if state == "back"][:2]
    for row in rows:
        seen[row["visit_id"].partition("@")[0]] |= row["state"] == "back"
        if row["visit_id"] in late:
            row["state"] = "removed"
    report = scored(package, rows)
    delay = report.metric("days_to_notice_return")
    assert (delay.value, delay.support) == (28 / seen.total(), seen.total())
    assert report.metric("false_removed_rate").numerator == 2
    assert [(each.id, each.kind) for each in report.failures] == [
        (id, "false_removed") for id in late
    ]


def test_a_return_is_unanswered_if_its_first_visit_is(package):
    listing = next(e for e in records.LISTINGS.rows(package) if e.states.count("back") > 2)
    first, _, third, *_ = (id for id, state in listing.visits() if state == "back")
    rows = [
        r | {"state": None} if r["visit_id"] in (first, third) else r for r in true_rows(package)
    ]
    report = scored(package, rows)
    delay = report.metric("days_to_notice_return")
    assert (delay.value, delay.unanswered, delay.highest) == (14 / delay.support, 1, 12 * 14)
    assert {e.id: delay.name in e.spoils for e in report.failures} == {first: True, third: False}


def test_each_wrong_owner_has_its_kind_and_counts_once(package, monkeypatch):
    monkeypatch.setattr(scoring, "_RUNS_HELD", 3)  # as in a large package
    rows = true_rows(package)
    strangers = next(row for row in rows if row["subscriber_id"] == "nobody")
    theirs = [row for row in rows if row["subscriber_id"] != "nobody"][:4]
    owners = {row["subscriber_id"] for row in theirs}
    other = next(id for id in records.SUBSCRIBERS.ids(package.public) if id not in owners)
    changed = strangers, *theirs
    for row, given in zip(changed, (other, other, "nobody", None, " "), strict=True):
        row["subscriber_id"] = given
    report = scored(package, rows)
    kinds = {each.id: each.kind for each in report.failures}
    expected = ["false_match", "wrong_subscriber", "missed_listing", None, None]
    assert [kinds[row["visit_id"]] for row in changed] == expected
    missed = report.metric("missed_listing_rate")
    assert (report.failure_count, missed.numerator, missed.unanswered) == (5, 4, 2)


def test_the_state_of_another_persons_listing_is_not_scored(package):
    rows = [
        r | {"state": None} if r["subscriber_id"] == "nobody" else r for r in true_rows(package)
    ]
    assert scored(package, rows).failure_count == 0


def test_an_unknown_subscriber_is_refused_with_its_line(package):
    rows = true_rows(package)
    rows[2]["subscriber_id"] = "someone"
    with pytest.raises(SynthWorldError, match="line 3: subscriber 'someone' is not in this"):
        scored(package, rows)


@pytest.mark.parametrize("change", [{"owner": "nobody"}, {"first_checkpoint": 9}, {"id": "other"}])
def test_a_changed_answer_is_refused(package, change, monkeypatch):
    listings = list(records.LISTINGS.rows(package))
    at = next(at for at, each in enumerate(listings) if each.owner != "nobody")
    listings[at] = structs.replace(listings[at], **change)
    monkeypatch.setitem(vars(records.LISTINGS), "read", lambda tree: listings)
    with pytest.raises(SynthWorldError, match="does not follow"):
        FAMILY.check(package)


def test_a_visit_is_explained_without_later_evidence(package):
    listing = next(e for e in records.LISTINGS.rows(package) if "false" in e.state_reason)
    id = records.visit_id(listing.id, 7)
    text = "\n".join(TASK.explain(package, id))
    assert "the confirmation is false" in text and "confirmation: " in text
    assert str(records.day_of(7)) in text and str(records.day_of(8)) not in text
    with pytest.raises(SynthWorldError, match="has no one visit"):
        TASK.explain(package, f"{listing.id}@13")


def test_the_manual_lists_every_rule():
    page = (Path(__file__).parents[2] / "docs/broker-removal.md").read_text(encoding="utf-8")
    assert [rule for rule, text in RULES.items() if f"| `{rule}` | {text} |" not in page] == []
    assert f"runs {len(FAULTS)} faulty services" in page


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_every_fault_fails_the_default_gate_and_is_named(seed, tmp_path):
    """Even where each pair of twins occurs only once."""
    request = api.Request(seed, size=len(TWINS))
    package = api.verify(api.build("broker-removal", tmp_path / "package", request))
    audit = FAMILY.audit(package)
    assert [each.fault for each in audit.faults if not each.caught] == []
    assert all(each.score <= each.limit for each in audit.shortcuts)
    for name, fault in FAULTS.items():
        with (path := tmp_path / f"{name}.jsonl").open("wb") as out:
            QUESTIONS.baseline(fault.system)(package.public, out, None)
        report = api.score(TASK, package, path)
        assert not all(each.passed for each in judge(report, perfect(report, TASK.headline))), name
        first = TASK.diagnose(package, path)[0]
        assert isinstance(first, Suspect) and first.fault == name
