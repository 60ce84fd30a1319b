"""Deriving a package's answers again, and what only its evaluator may hold."""

from synthworld.core.package import Package
from synthworld.core.progress import track
from synthworld.displacement.records import ANSWERS, TABLES, District, districts
from synthworld.displacement.truth.desk import Desk
from synthworld.displacement.truth.rules import RULES
from synthworld.worlds.population.linking import clusters_of
from synthworld.worlds.population.packages import require


def _check_district(district: District, package: Package) -> None:
    registrations, reports, identities, answers = district
    desk = Desk(registrations)
    people = clusters_of((each.registration_id, each.person) for each in identities)
    require(
        desk.clusters() == people, "has identities that do not follow from the records", package
    )
    derived = [(report.id, desk.match(report)) for report in reports]
    own = {frozenset(), *map(frozenset, people)}
    follows = all(
        frozenset(each.registration_ids) in own
        and bool(each.registration_ids) == (each.outcome != "no_match")
        for each in answers
    )
    follows = follows and derived == [(each.report_id, each.expected) for each in answers]
    require(follows, "has answers that do not follow from the records", package)
    rules = {each.rule for each in identities} | {each.rule for each in answers}
    require(rules <= RULES.keys(), "files a case under an unknown rule", package)


def check(package: Package) -> list[str]:
    """The generator states who is who, and the desk must find the same in the records."""
    checked = 0
    for district in track(districts(package), "Checking districts"):
        _check_district(district, package)
        checked += 2 * (len(district.registrations) + len(district.reports))  # each has an answer
    stored = 0
    for table in TABLES:
        with package.tree(table.visibility).file(table.file).open("rb") as lines:
            stored += sum(1 for _ in lines)
    require(checked == stored, "does not have the same districts in every table", package)
    return ["identities", "answers"]


def secrets(package: Package) -> set[str]:
    return {'"outcome"', '"household"', *RULES, *(each.reason for each in ANSWERS.rows(package))}
