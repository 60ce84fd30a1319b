"""The published rule that says what a pair's evidence justifies, and the checks that apply it."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from operator import attrgetter
from typing import Literal

from synthworld.ambiguity.generate.scenarios import SCENARIOS
from synthworld.ambiguity.records import EVIDENCE, PAIRS, VERDICTS, Disposition
from synthworld.core.package import Package, Tree
from synthworld.core.report import Audit
from synthworld.scoring import shortcuts
from synthworld.scoring.joins import Alongside, by_position
from synthworld.worlds.population import memberships
from synthworld.worlds.population.identity import IDENTITIES, IdentityRecord
from synthworld.worlds.population.names import folded
from synthworld.worlds.population.packages import require

Features = Callable[[IdentityRecord, IdentityRecord], dict[str, Hashable]]

Comparison = Literal["agrees", "differs", "absent"]


def _plain(kind: str, value: str) -> str:
    return re.sub(r"\D", "", value) if kind == "phone" else folded(value).casefold()


def _given_name(record: IdentityRecord) -> str:
    """The first word of the name, after the family name where that comes first."""
    name = _plain("name", record.display_name)
    family = _plain("name", record.fields.get("family_name", ""))
    if not name.endswith(f" {family}"):
        name = name.removeprefix(family).lstrip()
    return name.partition(" ")[0]


def _given_names(left: IdentityRecord, right: IdentityRecord) -> Comparison:
    one, other = _given_name(left), _given_name(right)
    if one.endswith(".") or other.endswith("."):
        one, other = one[:1], other[:1]
    return "agrees" if one == other else "differs"


def compared(left: IdentityRecord, right: IdentityRecord) -> dict[str, Comparison]:
    """Each field's comparison, whatever the letter case, diacritics or a phone's punctuation."""
    found: dict[str, Comparison] = {"given_name": _given_names(left, right)}
    one, other = left.fields, right.fields
    for kind in EVIDENCE:
        if kind not in one or kind not in other:
            found[kind] = "absent"
        else:
            same = _plain(kind, one[kind]) == _plain(kind, other[kind])
            found[kind] = "agrees" if same else "differs"
    return found


def disposition(left: IdentityRecord, right: IdentityRecord) -> Disposition:
    found = compared(left, right)
    if found["given_name"] == "differs" or found["email"] == found["phone"] == "differs":
        return "separate"
    agreeing = sum(found[kind] == "agrees" for kind in EVIDENCE)
    return "merge" if agreeing >= 2 and found["date_of_birth"] != "differs" else "insufficient"


def record_pairs(public: Tree) -> Iterator[tuple[IdentityRecord, IdentityRecord]]:
    position = memberships.roster(public).position
    with by_position(IDENTITIES.rows(public)) as record_at:
        for pair in PAIRS.rows(public):
            yield (
                record_at(position[pair.left_record_id]),
                record_at(position[pair.right_record_id]),
            )


def fits(package: Package) -> None:
    position = memberships.roster(package.public).position
    verdicts, asked = Alongside(VERDICTS.rows(package), attrgetter("key")), []
    cause = "does not answer exactly the public pairs"
    for pair in PAIRS.rows(package):
        require(verdicts.take(pair.key), cause, package)
        ends = sorted(position.get(id, -1) for id in pair.key)
        require(ends[0] >= 0, "has a pair of unknown records", package)
        asked.append(ends[0] << 32 | ends[1])
    require(asked and not verdicts.count_untaken(), cause, package)
    require(len(set(asked)) == len(asked), "has a pair twice", package)


def secrets(package: Package) -> list[str]:
    return ["same_entity", "entity_id", *SCENARIOS]


def check(package: Package) -> Iterable[str]:
    memberships.fits(package)
    fits(package)
    entities = memberships.entities(package)
    verdicts = Alongside(VERDICTS.rows(package), attrgetter("key"))
    for left, right in record_pairs(package.public):
        stored = verdicts[left.id, right.id]
        derived = disposition(left, right), entities[left.id] == entities[right.id]
        cause = f"the pair of {left.id} is not what the rule and the memberships give"
        require(derived == (stored.disposition, stored.same_entity), cause, package)
    return ["references", "truth"]


def _surface(left: IdentityRecord, right: IdentityRecord) -> dict[str, Hashable]:
    """What is no evidence."""
    return {
        "the start of an id": left.id[0],
        "the end of an id": right.id[-1],
        "a record's source": left.source_type,
        "whether the sources agree": left.source_type == right.source_type,
    }


def _evidence(left: IdentityRecord, right: IdentityRecord) -> dict[str, Hashable]:
    """What a rule that looks at one field alone can see."""
    return {
        **compared(left, right),
        "family_name": left.fields.get("family_name") == right.fields.get("family_name"),
        "display_name": left.display_name == right.display_name,
        "the number of attributes": len(left.attributes) + len(right.attributes),
    }


def _guessed(
    cases: list[tuple[IdentityRecord, IdentityRecord, Hashable]], features: Features
) -> dict[str, shortcuts.Guesses]:
    """From each pair of records and its answer."""
    columns = defaultdict(list)
    for left, right, _ in cases:
        for name, value in features(left, right).items():
            columns[name].append(value)
    return shortcuts.learnt(columns, [answer for _, _, answer in cases])


def audit(package: Package) -> Audit:
    """Evidence may tell a disposition. Nothing may tell whose an insufficient pair is."""
    verdicts = {verdict.key: verdict for verdict in VERDICTS.rows(package)}
    decided: list[tuple[IdentityRecord, IdentityRecord, Hashable]] = []
    unknowable: list[tuple[IdentityRecord, IdentityRecord, Hashable]] = []
    for left, right in record_pairs(package.public):
        verdict = verdicts[left.id, right.id]
        decided.append((left, right, verdict.disposition))
        if verdict.disposition == "insufficient":
            unknowable.append((left, right, verdict.same_entity))
    tried = {f"dispositions by {name}": each for name, each in _guessed(decided, _surface).items()}
    for name, each in (_guessed(unknowable, _surface) | _guessed(unknowable, _evidence)).items():
        tried[f"insufficient pairs' memberships by {name}"] = each
    field, best = max(_guessed(decided, _evidence).items(), key=lambda item: item[1].right)
    note = (
        f"As a baseline, the best single field, {field}, gives dispositions an accuracy of"
        f" {best.right / best.total:.3f}."
    )
    return shortcuts.audit("ambiguity", tried, note)
