"""Putting the faulty desks to one district, to audit a package or to diagnose a submission."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from synthworld.core.package import Package
from synthworld.core.report import Audit, Finding
from synthworld.displacement.faults.catalogue import FAULTS
from synthworld.displacement.records import Description, District, districts
from synthworld.displacement.task import duplicates, matching
from synthworld.displacement.truth.desk import Desk
from synthworld.scoring import shortcuts
from synthworld.scoring.clusters import Labels, pairs
from synthworld.scoring.diagnosis.marked import Profile
from synthworld.scoring.diagnosis.traits import RULE, Trait
from synthworld.scoring.faults import Fault, FaultyAnswers

Answers = Mapping[str, object]
"""By the id of a report or a registration."""

_HAS_NAME = Trait("the record has {}")
_RELATIVES = Trait("the record names {} relatives", amount=str, bounds=("at least", "at most"))
_AGE = Trait("the age is {}", amount=str, bounds=("at least", "at most"))


def _clusters(labels: Labels, sizes: Mapping[Hashable, int] | None = None) -> Answers:
    """Each registration's cluster, as its first id and its size, which are quick to compare."""
    firsts: dict[Hashable, str] = {}
    sizes = sizes or Counter(labels.values())
    return {id: (firsts.setdefault(label, id), sizes[label]) for id, label in labels.items()}


def _true_clusters(district: District) -> Answers:
    return _clusters({each.registration_id: each.person for each in district.identities})


def _true_matches(district: District) -> Answers:
    return {each.report_id: each.expected for each in district.answers}


def _faulty_answers(district: District) -> FaultyAnswers[type[Desk]]:
    @cache
    def answers_of(name: str) -> Answers:
        desk = FAULTS[name].system(district.registrations)
        matches = {report.id: desk.match(report) for report in district.reports}
        return {**matches, **_clusters(desk.people.labels())}

    def answer(fault: Fault[type[Desk]], cases: Collection[str]) -> Answers:
        return answers_of(fault.name)

    return answer


def _features(records: Sequence[Description]) -> dict[str, Sequence[Hashable]]:
    features: dict[str, Callable[[Description], Hashable]] = {
        "id": lambda each: each.id[0],  # which orders the rows
        "day": lambda each: each.day,
        "shelter": lambda each: each.shelter,
        "length of the name": lambda each: len(each.name or "") // 2,
        "age": lambda each: each.age // 10,
    }
    return {f"a match from the {name}": list(map(read, records)) for name, read in features.items()}


def _guesses(district: District) -> dict[str, shortcuts.Guesses]:
    """Tells twins apart where just one has a match, and who has registered more than once."""
    matched = Counter(each.pair for each in district.answers if each.outcome == "match")
    twins = [
        each
        for each in zip(district.reports, district.answers, strict=True)
        if matched[each[1].pair] == 1
    ]
    features = _features([report for report, _ in twins])
    has_match = [answer.outcome == "match" for _, answer in twins]
    guesses = shortcuts.learnt(features, has_match, [answer.pair for _, answer in twins])
    people = [each.person for each in district.identities]
    beside = sum(one == other for one, other in pairwise(people))
    chance = pairs(Counter(people).values()) / pairs([len(people)])
    name = "a double registration from the next row"
    return guesses | {name: shortcuts.Guesses(beside, len(people) - 1, chance)}


def audit(package: Package) -> Audit:
    district = next(districts(package))
    truth = {**_true_matches(district), **_true_clusters(district)}
    note = (
        f"It covers both tasks in the first district: {len(district.reports):,} reports and "
        f"{len(district.registrations):,} registrations."
    )
    return FAULTS.audit("displacement", truth, _faulty_answers(district), _guesses(district), note)


def _diagnose(
    district: District, given: Answers, truth: Answers, field: str
) -> list[Finding] | None:
    records = {each.id: each for each in (*district.registrations, *district.reports)}
    rules = {each.registration_id: each.rule for each in district.identities}
    rules |= {each.report_id: each.rule for each in district.answers}

    def profile(id: str) -> Profile:
        record = records[id]
        traits = {
            RULE: rules[id],
            _HAS_NAME: "a name" if record.name else "no name",
            _RELATIVES: len(record.relatives),
            _AGE: record.age,
        }
        return Profile(id, rules[id], traits, field)

    cases = ((id, given[id], true) for id, true in truth.items())
    return FAULTS.diagnose(cases, _faulty_answers(district), profile)


def _in_first_wrong(findings: Iterable[list[Finding] | None]) -> list[Finding] | None:
    """One district's errors are enough, however large the package."""
    return next((each for each in findings if each is not None), None)


def diagnose_matches(package: Package, predictions: Path) -> list[Finding] | None:
    given = matching.READER.accepted(package.public, predictions)
    return _in_first_wrong(
        _diagnose(each, given, _true_matches(each), "match") for each in districts(package)
    )


def diagnose_clusters(package: Package, predictions: Path) -> list[Finding] | None:
    labels = duplicates.READER.accepted(package.public, predictions)
    sizes = Counter[Hashable](labels.values())

    def given(district: District) -> Answers:
        return _clusters({each.id: labels[each.id] for each in district.registrations}, sizes)

    return _in_first_wrong(
        _diagnose(each, given(each), _true_clusters(each), "cluster_id")
        for each in districts(package)
    )
