"""The mistakes that matchers make. Each faulty matcher is right but for the pairs that it picks."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path

from synthworld.core.package import Package
from synthworld.core.report import Audit, Finding
from synthworld.entity_resolution import submissions
from synthworld.entity_resolution.probes import ONE_PERSON, Probe, is_placeholder, probes
from synthworld.scoring.clusters import Labels
from synthworld.scoring.diagnosis.marked import Profile, Side
from synthworld.scoring.diagnosis.traits import Trait
from synthworld.scoring.faults import Catalogue, Fault
from synthworld.scoring.shortcuts import Guesses
from synthworld.worlds.population.memberships import entities

Picks = Callable[[Probe], object]
Key = tuple[str, str]

FAULTS: Catalogue[Picks] = Catalogue()
APART, TOGETHER = "keep_apart", "put_together"
"""The two rules. A fault of the first merges the pairs that it picks; of the second, splits."""


def _share(probe: Probe, *kinds: str) -> bool:
    real = (kind for kind, value in probe.equal.items() if not is_placeholder(kind, value))
    return set(real).issuperset(kinds)


def _share_name(probe: Probe) -> bool:
    return probe.one.display_name == probe.other.display_name


def _agree(probe: Probe, *fields: str) -> bool:
    one, other = probe.clean
    return all(getattr(one, field) == getattr(other, field) != "" for field in fields)


def _differ(probe: Probe, field: str) -> bool:
    one, other = (getattr(each, field) for each in probe.clean)
    return bool(one and other and one != other)


@FAULTS.fault(APART)
def trusts_email(probe: Probe) -> bool:
    """Takes an equal email address as proof, though a household may share one."""
    return _share(probe, "email")


@FAULTS.fault(APART)
def trusts_phone(probe: Probe) -> bool:
    """Takes an equal phone number as proof, though numbers are shared and recycled."""
    return _share(probe, "phone")


@FAULTS.fault(APART)
def trusts_name(probe: Probe) -> bool:
    """Takes an equal name as proof, though people have namesakes."""
    return _share_name(probe)


@FAULTS.fault(APART)
def matches_placeholders(probe: Probe) -> bool:
    """Matches on an email address or phone number that only fills a required field."""
    return any(is_placeholder(k, v) for k, v in probe.equal.items() if k in ("email", "phone"))


@FAULTS.fault(APART)
def merges_households(probe: Probe) -> bool:
    """Takes a family name with an address as one person, and so merges a household."""
    return _share(probe, "family_name", "full_address")


@FAULTS.fault(APART)
def merges_generations(probe: Probe) -> bool:
    """Takes a name with an address as proof, though a child may have a parent's name."""
    return _agree(probe, "given", "family", "address")


@FAULTS.fault(APART)
def merges_twins(probe: Probe) -> bool:
    """Takes a family name with a birth date as proof, though twins share both."""
    return _agree(probe, "family", "born")


@FAULTS.fault(TOGETHER)
def needs_name_as_written(probe: Probe) -> bool:
    """Links only records whose names are written alike, though sources have their own formats."""
    return not _share_name(probe)


@FAULTS.fault(TOGETHER)
def needs_equal_name(probe: Probe) -> bool:
    """Links only records with equal names, though names are mistyped, shortened and changed."""
    return _differ(probe, "given") or _differ(probe, "family")


@FAULTS.fault(TOGETHER)
def needs_one_script(probe: Probe) -> bool:
    """Never links a name in Latin letters to the same name in another script."""
    one, other = probe.clean
    return one.family.isascii() != other.family.isascii()


@FAULTS.fault(TOGETHER)
def needs_equal_birth_date(probe: Probe) -> bool:
    """Takes unequal birth dates as proof of two people, though dates are mistyped."""
    return _differ(probe, "born")


@FAULTS.fault(TOGETHER)
def needs_equal_address(probe: Probe) -> bool:
    """Takes unequal addresses as proof of two people, though people move."""
    return _differ(probe, "address")


@FAULTS.fault(TOGETHER)
def needs_identifier(probe: Probe) -> bool:
    """Links only on an email address, phone number or username that is written alike."""
    return probe.equal.keys().isdisjoint(("email", "phone", "username"))


@FAULTS.fault(TOGETHER)
def compares_as_written(probe: Probe) -> bool:
    """Standardises nothing, and so misses records that have no value written alike."""
    return not probe.equal and not _share_name(probe)


def _answers(
    found: Mapping[Key, Probe], fault: Fault[Picks], cases: Collection[Key]
) -> dict[Key, bool]:
    """Whether the faulty matcher puts two records together, where that is wrong."""
    merges = fault.rule == APART
    at_risk = (case for case in cases if (found[case].kind != ONE_PERSON) == merges)
    return {case: merges for case in at_risk if fault.system(found[case])}


def audit(package: Package, guesses: Mapping[str, Guesses], *notes: str) -> Audit:
    found = probes(package, entities(package))
    truth = {case: probe.kind == ONE_PERSON for case, probe in found.items()}
    return FAULTS.audit("entity-resolution", truth, partial(_answers, found), guesses, *notes)


_SHARING = Trait("the records share {}")
_DIFFERING = {
    field: Trait(f"their {words} {{}}")
    for field, words in {
        "given": "given names",
        "family": "family names",
        "born": "birth dates",
        "address": "addresses",
        "email": "email addresses",
        "phone": "phone numbers",
    }.items()
}


def _traits(probe: Probe) -> dict[Trait, str]:
    traits = {} if probe.kind == ONE_PERSON else {_SHARING: probe.kind}
    one, other = probe.clean
    for field, trait in _DIFFERING.items():
        values = getattr(one, field), getattr(other, field)
        if all(values):
            traits[trait] = "are equal" if values[0] == values[1] else "differ"
    return traits


def _wording(side: Side) -> str:
    return "Splits two records of one person" if side.true else "Merges two people"


def _first_records(labels: Labels) -> dict[object, str]:
    """A wrong cluster or a split person is reported under the least of its records' ids."""
    return {labels[record]: record for record in sorted(labels, reverse=True)}


def diagnose(package: Package, path: Path, threshold: float | None = None) -> list[Finding]:
    predicted = submissions.accepted(package.public, path, threshold).clusters
    true = entities(package)
    found, of_cluster, of_person = probes(package, true), *map(_first_records, (predicted, true))

    def profile(case: Key) -> Profile:
        probe, record = found[case], case[0]
        is_one = probe.kind == ONE_PERSON
        id = of_person[true[record]] if is_one else of_cluster[predicted[record]]
        return Profile(id, probe.kind, _traits(probe), field="clusters")

    cases = (
        ((one, other), predicted[one] == predicted[other], true[one] == true[other])
        for one, other in found
    )
    return FAULTS.diagnose(cases, partial(_answers, found), profile, _wording) or []
