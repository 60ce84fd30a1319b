"""Validating and scoring an identity-fabric prediction."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain, zip_longest
from pathlib import Path

from synthworld.core.package import Package, Tree
from synthworld.core.report import Metric, Report, Slice, Validation
from synthworld.identity_fabric import peer
from synthworld.identity_fabric.records import (
    QUERY_LISTS,
    AccessAnswer,
    AccountAnswer,
    MembershipAnswer,
    Place,
    RbacCell,
    RoleAnswer,
)
from synthworld.identity_fabric.task.metrics import (
    FIELDS,
    MARKED,
    MEASURES,
    Traits,
    marks,
    values,
    world_rates,
)
from synthworld.identity_fabric.task.prediction import reader
from synthworld.identity_fabric.truth.answers import Fabric, Sheets
from synthworld.identity_fabric.truth.files import read_fabric, read_truth
from synthworld.scoring.measures import ListTally, Tally, spoiled
from synthworld.scoring.reports import report
from synthworld.scoring.wrong_cases import WrongCase, WrongCases
from synthworld.worlds.organisation.engine.decisions import Engine
from synthworld.worlds.organisation.peer import report_keys
from synthworld.worlds.organisation.world import grouped

_ACCUMULATION = "privilege_accumulation_detection"
_AFFIRMS: dict[bool | str, bool] = {True: True, False: False, "allow": True, "deny": False}
_WAYS = {
    "direct_role_assignment": "by assignment",
    "group_derived_role": "through a group",
    "hierarchy_inherited_role": "from a senior role",
}


def validate(public: Tree, path: Path) -> Validation:
    return reader(lambda: read_fabric(public)).validate(public, path)


def score(package: Package, path: Path) -> Report:
    load = cache(lambda: read_truth(package))
    given = reader(lambda: load()[0]).accepted(package.public, path)
    fabric, truth = load()
    metrics = [*_metrics(truth, given, package.of_peer), *_world_metrics(fabric, truth)]
    reported = reported_fields(given)
    counts = {place: 0 for place in truth if reported[place[1]] or place[1] in QUERY_LISTS}
    cases = (_wrong_cases(place, truth, given, reported[place[1]]) for place in counts)
    wrong = WrongCases()
    for case in filter(None, chain.from_iterable(zip_longest(*cases))):  # the lists take turns
        wrong.add(case)
        counts[case.scope, str(case.kind)] += 1
    return report(
        package,
        sorted(metrics, key=lambda metric: metric.scope or ""),
        wrong,
        task="identity-fabric",
        slices=tuple(_slices(truth, counts)),
        **report_keys(package.public, peer.universe_of),
    )


def _slices(truth: Sheets, wrong: Mapping[Place, int]) -> Iterator[Slice]:
    groups: dict[str, dict[str, list[Place]]] = {"case_kind": {}, "checkpoint": {}}
    for checkpoint, name in wrong:
        groups["case_kind"].setdefault(name, []).append((checkpoint, name))
        if checkpoint:
            groups["checkpoint"].setdefault(checkpoint, []).append((checkpoint, name))
    for dimension, by_value in groups.items():
        for value, places in by_value.items():
            yield Slice(
                dimension=dimension,
                value=value,
                outcome="wrong",
                count=sum(wrong[place] for place in places),
                support=sum(len(truth[place]) for place in places),
            )


def reported_fields(given: Sheets) -> dict[str, list[str]]:
    """For each list, the scored fields that some row gives."""
    rows: dict[str, list[object]] = {name: [] for name in FIELDS}
    for (_, name), sheet in given.items():
        rows[name] += sheet.values()
    return {
        name: [f for f in fields if any(getattr(row, f) is not None for row in rows[name])]
        for name, fields in FIELDS.items()
    }


def _wrong_cases(
    place: Place, truth: Sheets, given: Sheets, reported: list[str]
) -> Iterator[WrongCase]:
    checkpoint, name = place
    when = f"at {checkpoint}" if checkpoint else "between checkpoints"
    for key, row in truth[place].items():
        other = given[place].get(key)
        for field in reported if other and reported else FIELDS[name]:
            true, said = getattr(row, field), getattr(other, field, None)
            if true != said:
                spoils = _spoiled(name, row, other, reported if other else [])
                details = true, said, f"{when}, {_cause(row)}", None, checkpoint, spoils
                yield WrongCase(key, name, field, *details, _direction(field, said))
                break


def _direction(field: str, said: object) -> tuple[tuple[str, str], ...]:
    """Whether a question with two answers was wrongly affirmed or denied, for the glossary."""
    is_yes = _AFFIRMS.get(said) if isinstance(said, bool | str) else None
    return () if is_yes is None else (("outcome", f"{field}.{'yes' if is_yes else 'no'}"),)


def _cause(row: object) -> str:
    """What the row itself tells. The pages and `explain` have every step."""
    if isinstance(row, MembershipAnswer):
        how = "directly" if row.direct_member else "only through a nested group"
        return (
            f"the subject is a member {how}" if row.effective_member else "the subject is no member"
        )
    if isinstance(row, RoleAnswer):
        ways = [way for name, way in _WAYS.items() if getattr(row, name)]
        held = f"the subject has the role {' and '.join(ways) or 'from its holder'}"
        return held if row.effective_role else "nothing gives the subject this role"
    if isinstance(row, AccountAnswer):
        states = f"its binding is {row.binding_status} and its status {row.lifecycle_status}"
        return states.replace("_", " ")
    if isinstance(row, AccessAnswer | RbacCell):
        decisions = row.effective_decision, row.intended_decision, row.final_decision
        return "the policy says {}, the intent {}, and the final decision is {}".format(*decisions)
    return "as `synthworld explain --case` shows step by step"


def _spoiled(name: str, row: object, said: object, reported: list[str]) -> tuple[str, ...]:
    true = values(name, row)
    unreported = set(FIELDS[name]).difference(reported) if reported else set()
    marked = zip(true, marks(true, values(name, said)), strict=True)
    wrong = {field for field, is_right in marked if not is_right} - unreported
    findings = frozenset(field for field, value in true.items() if value is True)
    names = spoiled(MEASURES[name], Traits(None, findings), wrong)
    if "accumulated_cell_ids" in wrong:
        return *names, f"{_ACCUMULATION}_recall", f"{_ACCUMULATION}_precision"
    return names


def _metrics(truth: Sheets, given: Sheets, of_peer: bool) -> Iterator[Metric]:
    """Each over all checkpoints together, and for each one with that scope."""
    tallies = {name: Tally[Traits](fields, of_peer=of_peer) for name, fields in MARKED.items()}
    accumulated = ListTally(of_peer=of_peer)
    for (checkpoint, name), rows in truth.items():
        for key, row in rows.items():
            true, said = values(name, row), values(name, given[checkpoint, name].get(key))
            findings = frozenset(field for field, value in true.items() if value is True)
            tallies[name].add(Traits(checkpoint, findings), marks(true, said))
            if name == "accumulation":
                cells = said["accumulated_cell_ids"]
                accumulated.add(
                    set(row.accumulated_cell_ids), None if cells is None else set(cells)
                )
    for name, tally in tallies.items():
        yield from map(tally.metric, MEASURES[name])
    for checkpoint, name in truth:
        if checkpoint:
            parts = tallies[name].parts(lambda row: row.checkpoint)
            part = parts.get(checkpoint, Tally(MARKED[name]))
            yield from (part.metric(measure, checkpoint) for measure in MEASURES[name])
    stem, family = _ACCUMULATION, "accumulation"
    yield accumulated.recall(f"{stem}_recall", family=family, support_meaning="true findings")
    meaning = "predicted findings"
    yield accumulated.precision(f"{stem}_precision", family=family, support_meaning=meaning)


def _world_metrics(fabric: Fabric, truth: Sheets) -> Iterator[Metric]:
    """Likewise, pooled and scoped."""
    scoped = []
    for scope, world in fabric.checkpoints.items():
        rates = world_rates(Engine(world), truth[scope, "directory_rbac.cells"])
        for family, name, meaning, cases in rates:
            about = {
                "family": family,
                "support_meaning": meaning,
                "lower_is_better": True,
                "of_world": True,
            }
            scoped.append(Metric.proportion(name, sum(cases), len(cases), scope=scope, **about))
    for name, parts in grouped(scoped, "name").items():
        about = parts[0].model_dump(
            include={"family", "support_meaning", "lower_is_better", "of_world"}
        )
        totals = sum(part.numerator for part in parts), sum(part.support for part in parts)
        yield Metric.proportion(name, *totals, **about)
    yield from scoped
