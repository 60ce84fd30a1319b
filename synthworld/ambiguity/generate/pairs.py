"""One pair of records for every two residents, in a mix of scenarios that the seed chooses."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from itertools import cycle, islice
from typing import get_args

from synthworld.ambiguity.generate.scenarios import SCENARIOS, FullName, Scenario, Some
from synthworld.ambiguity.records import EVIDENCE, PAIRS, VERDICTS, Disposition, Pair, Verdict
from synthworld.core.draws import Draws
from synthworld.worlds.population import places
from synthworld.worlds.population.identifiers import any_phone
from synthworld.worlds.population.identity import (
    IDENTITIES,
    MEMBERSHIPS,
    Fields,
    IdentityRecord,
    Kind,
    Membership,
    SourceType,
    fields_of,
    identity_record,
    renamed,
)
from synthworld.worlds.population.names import full_name, is_family_first, joined
from synthworld.worlds.population.people import residents
from synthworld.worlds.population.records import Persona
from synthworld.worlds.population.towns import TODAY, TableRows, Town

_INVENTED: dict[Kind, Callable[[str, Draws], str]] = {
    "date_of_birth": lambda like, draws: str(TODAY - timedelta(draws.between(7000, 25000))),
    "email": lambda like, draws: like.replace("@", f"{draws.below(10)}@"),
    "employer": lambda like, draws: places.workplace(draws)[0].organization,
    "full_address": lambda like, draws: f"{draws.between(1, 200)}|{like.partition('|')[2]}",
    "phone": lambda like, draws: any_phone(draws),
    "school_year": lambda like, draws: f"{places.college(draws)}|{like[-4:]}",
    "username": lambda like, draws: f"{like}{draws.below(10)}",
}
"""A further value of each kind, given one that it should resemble."""


def _mix(town: Town, count: int) -> Iterator[str]:
    """Dispositions take turns, so that none is rare. Within each, scenarios have random weights."""
    weights, draws = town.streams.draws("scenario mix"), town.draws("scenarios")
    pools: dict[Disposition, list[str]] = {each: [] for each in get_args(Disposition)}
    for name, scenario in SCENARIOS.items():
        pools[scenario.disposition] += [name] * weights.between(1, 5)
    turns = weights.shuffled([each for each in pools for _ in range(weights.between(4, 5))])
    return (draws.choice(pools[each]) for each in islice(cycle(turns), count))


def _complete(person: Persona, name: FullName, unlike: Fields, draws: Draws) -> Fields:
    """A value for every kind of evidence, none of which is the one in `unlike`."""
    fields = fields_of(renamed(person, *name, draws))
    for kind in EVIDENCE:
        while fields.get(kind) in (None, unlike.get(kind)):
            fields[kind] = _INVENTED[kind](fields.get(kind, ""), draws)
    return fields


def _chosen(some: Some, taken: list[Kind], draws: Draws) -> list[Kind]:
    free = [kind for kind in some.kinds if kind not in taken]
    return draws.sample(free, min(len(free), draws.between(some.least, some.most)))


def _record(display: str, family: str, fields: Fields, tidy: bool, draws: Draws) -> IdentityRecord:
    """Unless it is `tidy`, a source may have its own habits of case and punctuation."""
    if not tidy and draws.chance(0.15):
        display = display.upper()
    if not tidy and "phone" in fields and draws.chance(0.4):
        fields["phone"] = fields["phone"].replace("-", draws.choice(("", " ")))
    if not tidy and "email" in fields and draws.chance(0.2):
        fields["email"] = fields["email"].capitalize()
    source = draws.choice(get_args(SourceType))
    return identity_record(draws.uuid(), source, display, fields | {"family_name": family})


def _records(
    scenario: Scenario, one: Persona, other: Persona, draws: Draws
) -> list[IdentityRecord]:
    first, second = scenario.naming((one.given_name, one.family_name), draws)
    own = _complete(one, first, {}, draws)
    foreign = _complete(other, second, own, draws)
    agree = _chosen(scenario.agree, [], draws)
    differ = _chosen(scenario.differ, agree, draws)
    left = {kind: own[kind] for kind in agree + differ}
    right = {kind: own[kind] for kind in agree} | {kind: foreign[kind] for kind in differ}
    for kind in EVIDENCE:
        if not scenario.identical and kind not in left and draws.chance(0.4):
            if draws.chance(0.5):
                left[kind] = own[kind]
            else:
                right[kind] = (foreign if scenario.disposition == "separate" else own)[kind]
    given = f"{second[0][0]}." if scenario.initial else second[0]
    display = joined(given, second[1], is_family_first(*second))
    return [
        _record(full_name(*first), first[1], left, scenario.identical, draws),
        _record(display, second[1], right, scenario.identical, draws),
    ]


def _is_one_person(disposition: Disposition, draws: Draws) -> bool:
    """Without enough evidence a coin decides, once the records are made, so they cannot tell."""
    return draws.chance(0.5) if disposition == "insufficient" else disposition == "merge"


def town_rows(town: Town) -> TableRows:
    draws, people = town.draws("ambiguous pairs"), residents(town)
    records, memberships, pairs, verdicts = [], [], [], []
    for name in _mix(town, len(people) // 2):
        scenario = SCENARIOS[name]
        both = _records(scenario, people.pop(), people.pop(), draws)
        left, right = sorted(record.id for record in both)
        entity, same_entity = draws.uuid(), _is_one_person(scenario.disposition, draws)
        records += both
        memberships += [
            Membership(record_id=left, entity_id=entity),
            Membership(record_id=right, entity_id=entity if same_entity else draws.uuid()),
        ]
        pairs.append(Pair(left_record_id=left, right_record_id=right))
        verdict = Verdict(
            left_record_id=left,
            right_record_id=right,
            disposition=scenario.disposition,
            scenario=name,
            same_entity=same_entity,
        )
        verdicts.append(verdict)
    return {IDENTITIES: records, PAIRS: pairs, MEMBERSHIPS: memberships, VERDICTS: verdicts}
