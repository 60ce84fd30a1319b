"""A release's public side answers nothing."""

import shutil
import tarfile
from itertools import combinations, count

import pytest
from synthworld_assets.exports.goldens import Golden, registered

from synthworld import api
from synthworld.core.config import DEFAULT_SEED
from synthworld.core.errors import SynthWorldError
from synthworld.core.package import open_public
from synthworld_assets import exports
from tests.exports.lookups import LOOKUPS, gains
from tests.personas.helpers import FAMILIES
from tests.test_stored_formats import ARCHIVES

COINCIDENCES = 0.02
"""Every world has a persona-0007, and two strangers may pick one handle for their email. So a
lookup of a single value is now and then right by luck.
"""
OF_ONE_VALUE = "join_on_any_value", "emails_in_a_directory"


@pytest.fixture
def build(tmp_path):
    numbers = count()

    def built(family, seed, size=None, tier=None, file=None, key=None):
        root = tmp_path / f"{family}-{next(numbers)}"
        api.build(family, root, api.Request(seed, tier, size, file), key=key)
        return root

    return built


def refused(*roots):
    try:
        exports.require_independent({root.name: open_public(root) for root in roots})
    except SynthWorldError as error:
        assert sum(root.name in error.cause for root in roots) >= 2
        return True
    return False


def test_a_lookup_in_the_whole_release_gains_nothing_on_any_golden(golden_packages):
    found = gains(golden_packages)
    assert {name for _, name in found} == golden_packages.keys()
    assert {lookup for lookup, _ in found} == {lookup.__name__ for lookup in LOOKUPS}
    for (lookup, name), gain in found.items():
        assert gain <= (COINCIDENCES if lookup in OF_ONE_VALUE else 0), (lookup, name)
    assert not refused(*(package.public.path.parent for package in golden_packages.values()))


def test_every_lookup_gains_on_goldens_of_one_seed(tmp_path):
    """As those of release v1 were."""
    names = "core-world", "exposure", "extraction", "entity-resolution", "enterprise-access"
    packages = {
        each.name: Golden(each.name, each.family, {**each.settings, "seed": DEFAULT_SEED}).build(
            tmp_path / each.name
        )
        for each in registered([*names, "authorization"])
        if each.name == each.family.test_goldens[0]
    }
    helped = {lookup for (lookup, _), gain in gains(packages).items() if gain > 0.2}
    assert helped == {lookup.__name__ for lookup in LOOKUPS}


def test_export_names_both_packages_and_the_remedy_and_writes_nothing(build, cli, tmp_path):
    people, records = build("core-world", 7), build("entity-resolution", 7)
    done = cli("export", "--package", people, "--package", records, "--output", tmp_path / "out")
    assert done.code == 1
    assert f"{people.name} and {records.name}" in done.err and "--seed" in done.err
    assert sorted(tmp_path.iterdir()) == [people, records]
    other = build("entity-resolution", 8)
    done = cli("export", "--package", people, "--package", other, "--output", tmp_path / "out")
    assert done.code == 0


@pytest.mark.parametrize("size", [10, 200])
def test_persona_packages_of_one_seed_and_size_are_refused(build, size):
    """A risk case names nobody: it shares only its breaches' ids, and only with two families."""
    roots = {family: build(family, 3, size) for family in FAMILIES}
    for pair in combinations(roots, 2):
        shares = "risk" not in pair or bool({"exposure", "extraction"} & set(pair))
        assert refused(*map(roots.get, pair)) == shares, pair


def test_other_noise_on_the_same_people_is_refused(build, tmp_path):
    (noise := tmp_path / "noise.toml").write_text("[noise]\ntypo = 0.9\n")
    assert refused(build("entity-resolution", 3), build("entity-resolution", 3, file=noise))


def test_enterprise_packages_with_one_directory_are_refused(build, cli, tmp_path):
    small = build("authorization", 3, 50)
    assert refused(small, build("authorization", 3, 80))
    assert refused(small, build("enterprise-access", 3))
    assert refused(small, build("identity-fabric", 3, 50))
    assert not refused(small, build("authorization", 4, 50), build("enterprise-access", 5))

    cli("scaffold-enterprise-access", "--output", own := tmp_path / "topology.yaml")
    assert refused(build("enterprise-access", 1, file=own), build("authorization", 2, 50, file=own))
    (config := tmp_path / "agents.toml").write_text(f"topology_file = '{own}'\n")
    assert refused(*(build("agentic", 1, 40, tier, config) for tier in ("adversarial", "stress")))


@pytest.mark.parametrize(("family", "tier"), [("agentic", "asteria"), ("parity", None)])
def test_a_renamed_copy_is_refused_even_without_opaque_ids(family, tier, toy, build, tmp_path):
    root = build(family, 1, tier=tier)
    assert refused(root, shutil.copytree(root, tmp_path / "renamed"))


def test_packages_that_an_earlier_version_stored_are_judged_too(tmp_path):
    with tarfile.open(ARCHIVES[0]) as archive:
        archive.extractall(tmp_path, filter="data")
    for name in "core-world", "exposure", "enterprise-access", "authorization", "smoke":
        (tmp_path / "benchmarks" / name / "package").rename(tmp_path / name)
    assert refused(tmp_path / "core-world", tmp_path / "exposure")
    assert refused(tmp_path / "enterprise-access", tmp_path / "authorization")
    assert not refused(tmp_path / "core-world", tmp_path / "authorization", tmp_path / "smoke")


def test_independent_packages_are_accepted(build):
    seeds = [build(family, seed, 300) for seed, family in enumerate(FAMILIES * 2)]
    sizes = [build("core-world", 0, size) for size in (299, 301)]
    keys = [build(family, 0, 300, key=b"k" * 32) for family in FAMILIES]
    tiers = [build("agentic", 0, tier=tier) for tier in ("smoke", "standard", "longitudinal")]
    assert not refused(*seeds, *sizes, *keys, *tiers)


@pytest.mark.slow
@pytest.mark.parametrize(("family", "size"), [("core-world", 50_000), ("extraction", 10_000)])
def test_large_worlds_are_accepted_though_phone_numbers_and_decoys_recur(family, size, build):
    assert not refused(build(family, 1, size), build(family, 2, size), build("ambiguity", 3, 10))
