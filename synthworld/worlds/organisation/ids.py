"""Compiled ids. They equal SynthWorld 0.18's, because topologies name them."""

from collections.abc import Callable

from synthworld.core.uuids import encoded, uuid5_after

_WORLD = "b90f6f38-9346-5d77-a05c-f6a5463f5b6e"
_NAMESPACES = {
    "tenant": "1c7e4678-4d5b-5ecf-a811-f1f40f109bda",
    "organisation": "57eb1b7f-18b5-505b-bc67-b3760eb84d73",
    "unit": "ca096205-d237-51fe-bbd2-790435cd0cd1",
    "group": "40561413-dd6f-592b-b9c6-7d4660c23a98",
    "role": "b5777045-d82c-5b37-89a3-4cf5420287f3",
    "principal": "50fe6e3c-f4cc-5001-b9d6-eeb9aa265a2a",
    "target": "5ba286e5-a133-5a31-b082-b41c7f31e910",
    "account": "595caa50-f1b8-5b82-af6f-f588ab50a65b",
    "permission": "f5ffb93a-332d-5474-80a3-c7ee32af86b7",
    "atom": "6650da98-7fb1-5236-bb2a-26e1ad5de0f2",
    "anchor": "a4741778-b97e-5484-a706-21755fa88b63",
    "rule": _WORLD,
}


class Ids:
    """The ids of one salt."""

    def __init__(self, salt: str) -> None:
        self._world = uuid5_after(_WORLD)(encoded("1.0.0", salt))

    def maker(self, kind: str, *parts: object) -> Callable[[str], str]:
        """Makes ids that start with `parts`, given the rest already `encoded`."""
        return uuid5_after(_NAMESPACES[kind], encoded(self._world, *parts))

    def of(self, kind: str, *parts: object) -> str:
        return self.maker(kind, *parts)("")

    def slots(self, kind: str, key: str, count: int) -> list[str]:
        """The principals of a population, or the targets of a resource set."""
        make = self.maker(kind, key)
        return [make(f"{len(slot)}:{slot}") for slot in map(str, range(count))]

    def ranking_salt(self, seed: int, population: str, rule: str) -> str:
        """What a rule hashes before each member's slot, to rank its population."""
        return encoded("1.0.0", seed, self._world, population, rule)
