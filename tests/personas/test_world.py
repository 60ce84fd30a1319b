import re
import unicodedata
from collections import Counter
from dataclasses import replace as changed
from datetime import date

import phonenumbers
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from synthworld import personas
from synthworld.entity_resolution.config import Noise
from synthworld.entity_resolution.generate.noise import NOISE
from synthworld.personas import documents, selfchecks
from synthworld.worlds.population import identifiers, names
from synthworld.worlds.population.checks import number_of
from synthworld.worlds.population.config import MAX_PEOPLE
from synthworld.worlds.population.cultures import CULTURES
from synthworld.worlds.population.people import residents
from synthworld.worlds.population.towns import TODAY, towns
from tests.personas.helpers import seeds

RESERVED_PHONE = re.compile(
    r"\+(1[2-9]\d\d55501\d\d|442079460\d{3}|441134960\d{3}|493023125\d{3}|3319900\d{4}"
    r"|61[2378](5550|7010)\d{4})"
)


def degrees(world):
    ends = Counter(
        e for tie in world.relationships for e in (tie.source_person_id, tie.target_person_id)
    )
    return [ends[person.id] for person in world.personas]


def values(people, field):
    return [each.value for person in people for each in getattr(person, field)]


@given(seeds, st.integers(2, 150))
def test_lives_are_coherent(seed, count):
    world = personas.generate_world(seed, count)
    assert len(world.personas) == count
    for person in world.personas:
        born, graduated = person.date_of_birth, person.education[0].graduation_year
        assert date(1930, 1, 1) < born <= TODAY.replace(year=TODAY.year - 16)
        assert 18 <= graduated - born.year <= 22
        if person.employment:
            assert graduated < TODAY.year and TODAY.year - born.year <= 67
        changes = {change.kind: change for change in person.changes}
        assert all(born < change.on <= TODAY for change in person.changes)
        assert ("move" in changes) == (len(set(person.addresses)) == 2)
        if "job_change" in changes:
            assert changes["job_change"].on.year > graduated
            assert changes["job_change"].previous == person.employment[1].organization
        if "name_change" in changes:
            assert changes["name_change"].on.year - born.year >= 19
            assert changes["name_change"].previous != person.family_name


@given(seeds, st.integers(2, 150))
def test_ties_are_true_of_both_people(seed, count):
    world = personas.generate_world(seed, count)
    people = {person.id: person for person in world.personas}
    keys = {
        (frozenset((t.source_person_id, t.target_person_id)), t.kind) for t in world.relationships
    }
    assert len(keys) == len(world.relationships)
    for tie in world.relationships:
        one, other = people[tie.source_person_id], people[tie.target_person_id]
        home, other_home = one.addresses[0], other.addresses[0]
        assert one is not other
        assert {
            "family": (one.family_name, home) == (other.family_name, other_home),
            "colleague": one.employment and one.employment[:1] == other.employment[:1],
            "classmate": one.education == other.education,
            "neighbor": home.street == other_home.street and home != other_home,
            "social": True,
        }[tie.kind]


@settings(max_examples=10)
@given(seeds, st.sampled_from([50, 4001, 200_000, MAX_PEOPLE]))
def test_identifiers_are_reserved_and_unique_across_towns(seed, count):
    every = towns(seed, count)
    people = [person for town in {every[0], every[-1]} for person in residents(town)]
    for field in ("emails", "usernames", "phones", "national_ids"):
        assert 0 < len(values(people, field)) == len(set(values(people, field)))
    assert all(
        re.fullmatch(r"[\w.-]+@(\w+\.)?example\.(com|net|org)", e, re.A)
        for e in values(people, "emails")
    )
    assert all(RESERVED_PHONE.fullmatch(each.replace("-", "")) for each in values(people, "phones"))
    assert all(
        re.fullmatch(r"9\d\d-4[0-8]-(?!0000)\d{4}", each) for each in values(people, "national_ids")
    )


def test_beyond_the_capacity_people_have_no_phone():
    town = towns(1, 1_000_000)[7]
    assert len(values(residents(town), "phones")) in (
        identifiers.PHONE_CAPACITY // 500 + n for n in (0, 1)
    )


def test_every_range_holds_numbers_that_a_detector_takes_for_real():
    for index in range(0, identifiers.PHONE_CAPACITY, 100):
        number = identifiers.phone(index + index // 100 % 100)
        assert RESERVED_PHONE.fullmatch(number.replace("-", ""))
        assert phonenumbers.is_valid_number(phonenumbers.parse(number)), number


def test_seeds_change_the_structure_of_a_graph_with_hubs_and_loners():
    found = [degrees(personas.generate_world(seed, 1000)) for seed in (7, 11, 42)]
    assert len({tuple(sorted(each)) for each in found}) == 3
    assert all(max(each) >= 10 and min(each) == 0 for each in found)


@pytest.mark.parametrize("seed", [7, 11, 42])
def test_identifiers_do_not_hold_their_owners_position(seed):
    people = personas.generate_world(seed, 1000).personas
    for field in ("emails", "usernames"):
        held = [
            str(n) in each for n, person in enumerate(people, 1) for each in values([person], field)
        ]
        assert sum(held) / len(held) < 0.01


def test_names_are_skewed_and_come_in_several_scripts():
    people = personas.generate_world(3, 2000).personas
    scripts = {unicodedata.name(person.family_name[0]).split()[0] for person in people}
    assert scripts >= {"LATIN", "CYRILLIC", "ARABIC", "DEVANAGARI", "CJK", "HANGUL"}
    counts = sorted(Counter(person.given_name for person in people).values())
    assert counts[-1] >= 5 * counts[len(counts) // 2]


def test_every_name_has_a_plain_spelling():
    every = [name for culture in CULTURES for each in names.names_of(culture) for name in each]
    assert all(re.fullmatch("[a-z]+", names.slug(native)) for native, _, _ in every)


def test_towns_are_linked_and_their_ids_never_meet():
    world = personas.generate_world(1, 4500)
    assert len({tie.id for tie in world.relationships}) == len(world.relationships)
    ends = ((tie.source_person_id, tie.target_person_id) for tie in world.relationships)
    joined = [{(number_of(each) - 1) // 1500 for each in pair} for pair in ends]
    assert {town for pair in joined if len(pair) == 2 for town in pair} == {0, 1, 2}


def test_a_town_does_not_depend_on_the_others():
    first = towns(1, 4500)[0]
    assert residents(changed(first, index=2)) == list(
        personas.generate_world(1, 4500).personas[3000:]
    )


def test_every_kind_of_noise_has_a_rate():
    assert list(NOISE) == list(Noise.model_fields)


def test_self_checks_notice_false_evidence_and_false_exposures():
    corpus = documents.generate_exposure_corpus(1, 60)
    strangers = tuple(replace(each, family_name=each.id) for each in corpus.world.personas)
    world = replace(corpus.world, personas=strangers)
    assert selfchecks.world_metrics(world)["relationship_evidence_integrity"] < 1
    assert (
        selfchecks.corpus_metrics(replace(corpus, world=world))["exposure_reference_integrity"] < 1
    )
    assert selfchecks.corpus_metrics(replace(corpus, exposure_scripts=()))["script_coverage"] == 0


@pytest.mark.parametrize(
    ("given_name", "family_name", "written"),
    [
        ("Mary", "Smith", "Mary Smith"),
        ("Олена", "Бойко", "Олена Бойко"),
        ("Wei", "Wang", "Wang Wei"),
        ("伟", "王", "王伟"),
        ("민준", "김", "김민준"),
        ("さくら", "佐藤", "佐藤さくら"),
        ("Dũng", "Nguyễn", "Nguyễn Dũng"),
        ("Dung", "Nguyen", "Nguyen Dung"),
        ("Robert", "Wang", "Robert Wang"),
    ],
)
def test_a_full_name_follows_the_order_of_its_culture(given_name, family_name, written):
    assert names.full_name(given_name, family_name) == written
