"""The hard and link-only tiers of entity resolution."""

import csv
import json
import os
from collections import Counter, defaultdict
from itertools import combinations

import pytest

from synthworld import api, registry
from synthworld.core.errors import SynthWorldError
from synthworld.entity_resolution import faults, flat
from synthworld.entity_resolution.ceiling import ceiling
from synthworld.entity_resolution.cleaning import cleaned, repaired
from synthworld.entity_resolution.config import HardNoise
from synthworld.entity_resolution.probes import ONE_PERSON, probes
from synthworld.entity_resolution.slices import MISLEADING
from synthworld.scoring import pairs
from synthworld.worlds.population import identifiers, standard
from synthworld.worlds.population.identity import IDENTITIES, MEMBERSHIPS
from synthworld.worlds.population.linking import clusters_of
from synthworld.worlds.population.memberships import entities
from synthworld.worlds.population.safety import is_safe_email
from tests.personas.helpers import ran, root, scored

NAME = "entity-resolution"
FAMILY, TASK = registry.task(NAME)
SEEDS = range(7000, 7000 + int(os.environ.get("SYNTHWORLD_TEST_SEEDS", "2")))
SILENT = dict.fromkeys(HardNoise.model_fields, 0)


def build(folder, tier="hard", size=100, seed=1, **settings):
    return api.build(NAME, folder / "p", api.Request(seed, tier, size, settings=settings))


@pytest.fixture(scope="module")
def hard(tmp_path_factory):
    return build(tmp_path_factory.mktemp("hard"), size=1000)


def by_person(package, read):
    true, found = entities(package), defaultdict(list)
    for record in IDENTITIES.rows(package):
        found[true[record.id]].append(read(record))
    return found.values()


def test_every_kind_of_noise_is_a_slice_and_a_perfect_answer_has_no_errors(hard, tmp_path):
    report = scored(NAME, hard, tmp_path / "c.json", clusters_of(entities(hard).items()))
    for outcome, kinds in ("isolated", HardNoise.model_fields), ("false_merge", MISLEADING):
        sliced = {s.value for s in report.slices if (s.dimension, s.outcome) == ("noise", outcome)}
        assert sliced == set(kinds)
    assert {metric.value for metric in report.metrics} == {1}
    assert not any(each.count for each in report.slices)


@pytest.mark.parametrize("kind", HardNoise.model_fields)
def test_each_rate_turns_on_its_own_kind_alone(kind, tmp_path):
    package = build(tmp_path, size=40, noise=SILENT | {kind: 1}, largest_cluster=8)
    assert {name for each in MEMBERSHIPS.rows(package) for name in each.noise} == {kind}


def test_formats_lose_nothing_and_wrong_columns_can_be_sorted_out(tmp_path):
    reversible = "name_format", "date_format", "phone_format", "address_format", "placeholder"
    noise = SILENT | dict.fromkeys((*reversible, "wrong_column"), 1)
    package = build(tmp_path, noise=noise)
    for records in by_person(package, repaired):
        assert len({frozenset((each.given, each.family)) for each in records}) == 1
        for field in "born", "phone", "address", "employer", "school", "username":
            assert len({getattr(each, field) for each in records} - {""}) <= 1
    assert any(cleaned(each) != repaired(each) for each in IDENTITIES.rows(package))


def test_a_copied_error_is_the_same_in_two_sources(tmp_path):
    package = build(tmp_path, noise=SILENT | {"copied_error": 1})
    copied = {each.record_id for each in MEMBERSHIPS.rows(package) if each.noise}
    for records in by_person(package, lambda record: record):
        if wrong := [each for each in records if each.id in copied]:
            assert len({each.source_type for each in wrong}) == 2
            assert len({frozenset(cleaned(each)[:2]) for each in wrong}) == 1


def test_values_stay_in_their_safe_ranges(hard):
    reserved = {standard.phone(identifiers.phone(at)) for at in range(42_000)}
    values = [value for record in IDENTITIES.rows(hard) for value in record.fields.values()]
    assert all(is_safe_email(value) for value in values if "@" in value)
    assert set(map(standard.phone, values)) - {""} <= reserved


def test_the_flat_table_has_every_record_as_it_is(hard, cli, tmp_path):
    with hard.public.file("records.csv").open(encoding="utf-8", newline="") as file:
        rows = [{name: cell for name, cell in row.items() if cell} for row in csv.DictReader(file)]
    assert rows == [
        {"unique_id": r.id, "source_dataset": r.source_type, "display_name": r.display_name}
        | r.fields
        | {"synthetic": "true"}
        for r in IDENTITIES.rows(hard)
    ]
    cli("project", "csv", "--public-package", hard.public.path, "--output", tmp_path / "flat")
    assert (tmp_path / "flat/records.csv").read_bytes() == flat.as_csv(hard.public)["records.csv"]
    assert [row.entity_id for row in TASK.flat.rows(hard)] == [
        row.entity_id for row in MEMBERSHIPS.rows(hard)
    ]


def test_a_link_only_job_has_two_sources_without_duplicates(tmp_path):
    package = build(tmp_path, "link-only")
    people = Counter(tuple(sorted(each)) for each in by_person(package, lambda r: r.source_type))
    assert people.keys() == {("broker",), ("directory",), ("broker", "directory")}
    assert api.verify(root(package)).checks[-1] == "regeneration"


def test_tiers_are_named(built, tmp_path):
    assert build(tmp_path, "standard", 200, 5).public.digest == built(NAME).public.digest
    with pytest.raises(SynthWorldError, match="did you mean 'link-only'"):
        build(tmp_path, "link_only")


def test_unrelated_packages_share_no_fingerprint_and_tiers_of_one_seed_do(hard, tmp_path):
    own = set(FAMILY.fingerprints(hard.public))
    assert own.isdisjoint(FAMILY.fingerprints(build(tmp_path / "a", size=300, seed=2).public))
    assert own.intersection(FAMILY.fingerprints(build(tmp_path / "b", "standard", 1000).public))


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_the_default_size_is_strong_and_leaves_room(seed, tmp_path):
    package = api.build(NAME, tmp_path / "p", api.Request(seed, "hard"))
    assert FAMILY.audit(package).weaknesses == []
    f1 = {n: ran(NAME, n, package, tmp_path).metric("pairwise_f1").value for n in TASK.baselines}
    best = f1.pop("households")
    assert max(f1.values()) + 0.2 < best < ceiling(package) < 1


@pytest.mark.slow
@pytest.mark.parametrize("name", faults.FAULTS)
def test_each_fault_is_named(name, hard, tmp_path):
    """The faulty matcher is made from the fault's own test of a pair, and clusters as any would."""
    fault, true = faults.FAULTS[name], entities(hard)
    found = probes(hard, true)
    picked = {case for case, probe in found.items() if fault.system(probe)}
    links = {case for ids in clusters_of(true.items()) for case in combinations(ids, 2)}
    if fault.rule == faults.APART:
        links |= {case for case in picked if found[case].kind != ONE_PERSON}
    else:
        links -= picked
    labels = pairs.components(pairs.Scored.of(true.roster, [(*case, 1.0) for case in links]), 0.5)
    (tmp_path / "c.json").write_text(json.dumps(clusters_of(labels.items())))
    report = api.score(TASK, hard, tmp_path / "c.json", diagnose=True)
    assert report.suspects[0].fault == name
    assert report.suspects[0].ids <= {failure.id for failure in report.failures}


@pytest.mark.parametrize(
    ("system", "wanted"),
    [
        ("shared-identifier", {"needs_identifier", "trusts_email", "trusts_phone"}),
        ("exact-name", {"needs_name_as_written", "trusts_name"}),
    ],
)
def test_the_simple_rules_are_diagnosed(system, wanted, hard, tmp_path):
    ran(NAME, system, hard, tmp_path)
    report = api.score(TASK, hard, tmp_path / system, diagnose=True)
    assert wanted <= {suspect.fault for suspect in report.suspects}


def test_the_view_links_records_by_a_value_in_any_format(hard):
    links = {item.key[1]: item.links for item in FAMILY.view().items(hard.public)}
    days = defaultdict(set)
    for record in IDENTITIES.rows(hard):
        if born := cleaned(record).born:
            days[born] |= {link for link in links[record.id] if link.kind == "date_of_birth"}
    assert {len(each) for each in days.values()} == {1}
