"""Invented towns, streets, workplaces and schools."""

from synthworld.core.draws import Draws
from synthworld.worlds.population.records import Address, Employment
from synthworld.worlds.population.towns import Town


def words(text: str) -> list[str]:
    """A word list, in which `_` stands for a space."""
    return [word.replace("_", " ") for word in text.split()]


STREET_TYPES = {
    "Street": "St",
    "Road": "Rd",
    "Avenue": "Ave",
    "Lane": "Ln",
    "Drive": "Dr",
    "Court": "Ct",
    "Terrace": "Ter",
    "Crescent": "Cres",
}
"""Each with its usual abbreviation."""

_STREETS = words(
    "Alder Birch Cedar Clover Copper Elm Fennel Foundry Garnet Harbour Hazel Heron Juniper Kestrel "
    "Lantern Larch Linnet Maple Meadow Mill Orchard Osprey Pebble Quarry Rowan Saffron Sorrel "
    "Tanner Thistle Willow Yarrow Old_Kiln North_Ferry Long_Acre Bell_Tower Salt_Marsh"
)
_OPENINGS = words(
    "Ael Brav Cael Drov Elm Fenn Gald Hesp Isk Jor Kelv Lum Mirr Norv Osk Pell Quor Rav Selk Tarn "
    "Ulv Vey Wren Yest Zeph"
)
_MIDDLES = words("a e i o an el in or um ar")
_TOWN_ENDINGS = words("wick mere stead haven holme gate combe ford minster vale")
_BRAND_ENDINGS = words("dex vane tis quin lith mont nova rix sted dyne")
_TRADES = {
    "Logistics": "Driver Dispatcher Warehouse_Lead",
    "Health": "Nurse Physiotherapist Receptionist",
    "Software": "Developer Support_Engineer Product_Manager",
    "Foods": "Baker Buyer Line_Operator",
    "& Partners": "Paralegal Accountant Office_Manager",
    "Energy": "Technician Surveyor Analyst",
    "Builders": "Carpenter Electrician Site_Manager",
    "Media": "Editor Designer Producer",
    "Insurance": "Claims_Handler Underwriter Actuary",
    "Labs": "Lab_Assistant Chemist Statistician",
    "Retail": "Cashier Stock_Clerk Store_Manager",
    "Transit": "Conductor Mechanic Planner",
}
_SCHOOLS = ("{} High School", "{} Academy", "{} Secondary School")
_COLLEGES = ("{} University", "University of {}", "{} College", "{} Institute of Technology")


def _invented(draws: Draws, endings: list[str]) -> str:
    return draws.choice(_OPENINGS) + draws.choice(_MIDDLES) + draws.choice(endings)


def workplace(draws: Draws) -> list[Employment]:
    """The jobs at a new employer."""
    trade = draws.choice(list(_TRADES))
    name = f"{_invented(draws, _BRAND_ENDINGS)} {trade}"
    return [Employment(organization=name, role=role) for role in words(_TRADES[trade])]


def town_name(draws: Draws) -> str:
    return _invented(draws, _TOWN_ENDINGS)


def school(draws: Draws) -> str:
    return draws.choice(_SCHOOLS).format(_invented(draws, _TOWN_ENDINGS))


def college(draws: Draws) -> str:
    return draws.choice(_COLLEGES).format(_invented(draws, _TOWN_ENDINGS))


def street(draws: Draws) -> str:
    return f"{draws.choice(_STREETS)} {draws.choice(list(STREET_TYPES))}"


class Streets:
    """A town's streets. No house is given out twice, and no postal code names two streets."""

    def __init__(self, town: Town, draws: Draws) -> None:
        count = len(town.numbers) // 24 + 1
        kinds = list(STREET_TYPES)
        self._names = [
            f"{_STREETS[each // len(kinds)]} {kinds[each % len(kinds)]}"
            for each in draws.sample(range(len(_STREETS) * len(kinds)), count)
        ]
        self._codes = [
            f"ZZ{town.index + 1} {code}" for code in draws.sample(range(100, 1000), count)
        ]
        self._last_houses = [draws.below(120) for _ in range(count)]
        self._city = _invented(draws, _TOWN_ENDINGS)
        self._word = draws.word

    def new_home(self) -> Address:
        word = self._word()
        at = (word >> 1) % len(self._names)
        self._last_houses[at] = house = self._last_houses[at] + 1 + (word & 1)
        return Address(
            house_number=house,
            street_name=self._names[at],
            city=self._city,
            postal_code=self._codes[at],
        )
