from collections import Counter
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synthworld.core.draws import Streams
from synthworld.worlds.population import formats, names, slips, standard
from synthworld.worlds.population.households import households
from synthworld.worlds.population.people import residents
from synthworld.worlds.population.safety import is_safe_email, is_safe_phone
from synthworld.worlds.population.towns import towns

PEOPLE = residents(towns(3, 500)[0])


def test_every_format_of_a_value_standardises_to_one_that_is_its_own():
    phones, homes = set(), set()
    for person in PEOPLE:
        born = person.date_of_birth
        for name, write in formats.DATE_FORMATS.items():
            assert standard.date(write(born), month_first=name == "month_first") == str(born)
        [home] = {
            standard.address(write(person.addresses[0]))
            for write in (*formats.ADDRESS_FORMATS.values(), lambda home: f"{home.text}|ZZ")
        }
        homes.add(home)
        for number in person.phones:
            [phone] = {standard.phone(f(number.value)) for f in formats.PHONE_FORMATS.values()}
            phones.add(phone)
        parts = person.given_name, person.family_name
        wanted = standard.given_name(parts[0]), standard.family_name(parts[1])
        assert "".join(wanted).isascii()
        for write in formats.NAME_FORMATS.values():
            written = write(*parts, names.is_family_first(*parts))
            found = standard.given_name(written.given), standard.family_name(written.family)
            assert found == wanted
    assert len(phones) == sum(len(person.phones) for person in PEOPLE)
    assert len(homes) == len(households(PEOPLE))


def test_placeholders_and_values_of_another_kind_give_nothing():
    assert standard.date("1/1/1900") == standard.date("amy@example.com") == ""
    assert standard.phone("999-999-9999") == standard.phone("19840327") == ""
    assert standard.email("NOEMAIL@example.com") == standard.email("201.555.0134") == ""
    assert standard.address("No fixed address") == standard.text("Unknown") == ""


@pytest.mark.parametrize(
    ("full", "parts"),
    [
        ("Amy Cox", ("Amy", "Cox")),
        ("COX, AMY", ("AMY", "COX")),
        ("王秀英", ("秀英", "王")),
        ("佐藤翔太", ("翔太", "佐藤")),
    ],
)
def test_a_full_name_is_parted(full, parts):
    assert standard.name_parts(full) == parts


@settings(derandomize=True, max_examples=60)
@given(st.sampled_from([each for each in PEOPLE if each.phones]), st.integers())
def test_a_slip_is_small_and_safe(person, seed):
    draws, born = Streams.of(seed).draws(), person.date_of_birth
    for slip in names.mistyped, slips.misread:
        assert standard.is_close(slip(person.family_name, draws), person.family_name)
        assert is_safe_email(slips.wrong_email(person.emails[0].value, slip, draws))
    phone = slips.wrong_phone(person.phones[0].value, draws)
    assert is_safe_phone(phone) and phone != person.phones[0].value
    assert slips.wrong_date(born, draws) != born
    assert slips.day_for_month(date(1990, 3, 7)) == date(1990, 7, 3)
    assert not standard.is_close("marta", "mirka")


def test_households_hold_everybody_once_and_their_relations_are_mutual():
    found = households(PEOPLE)
    assert sorted(each.id for home in found for each in home.members) == [p.id for p in PEOPLE]
    assert all(len(home.adults) <= 2 for home in found)
    relations = Counter(
        relation for home in found for one in home.members for relation, _ in home.relatives(one)
    )
    assert relations["parent"] == relations["child"] > 0
    assert relations["partner"] and relations["sibling"]
