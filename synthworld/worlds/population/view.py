"""What the views of people's families share: records, the values in them, and who is who."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import combinations, pairwise

from synthworld.core.package import Package, Tree
from synthworld.core.report import Failure
from synthworld.explorer.family_view import Note
from synthworld.explorer.figures import Records
from synthworld.explorer.graph import Kind, counted
from synthworld.explorer.items import VALUE, Item, ItemView, Link, Names, Truth
from synthworld.scoring.clusters import MAX_SHOWN
from synthworld.worlds.population.identity import IDENTITIES, MEMBERSHIPS
from synthworld.worlds.population.records import PERSONAS, TIES

PERSON = Kind("person", "Person", "People", 1)
SHARED_VALUE = Kind(VALUE, "Shared value", "Shared values", 2)
_IDENTIFYING = {"date_of_birth", "email", "full_address", "phone", "social_profile", "username"}
_UNCOMPARED = {"summary", "source_url"}


def readable(value: str) -> str:
    return value.replace("|", ", ")


def value_link(kind: str, value: str) -> Link:
    return Link(kind, (VALUE, readable(value)))


def true_ties(ties: Iterable[tuple[str, str, str]], ids: Collection[str]) -> Iterator[Truth]:
    """From each tie's two ends and its kind."""
    others: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for one, other, kind in ties:
        for near, far in (one, other), (other, one):
            if near in ids:
                others[near][kind].append(far)
    for id, by_kind in others.items():
        yield Truth(id, "True ties", sum(map(len, by_kind.values())), by_kind)


class EvidenceView(ItemView):
    profile = "public-evidence-v1"

    def caption(self, public: Tree) -> str:
        return "Lines are public evidence, as it is written. None is an inference."


class PeopleView(EvidenceView):
    """People, with what they have in common and their true ties."""

    kinds: tuple[Kind, ...] = (PERSON, SHARED_VALUE)

    def items(self, public: Tree) -> Iterator[Item]:
        for person in PERSONAS.rows(public):
            shared = {
                "address": [address.text for address in person.addresses],
                "employer": [job.organization for job in person.employment],
                "school": [school.text for school in person.education],
            }
            facts: dict[str, object] = {
                name: list(map(readable, values)) for name, values in shared.items()
            }
            for name in "emails", "usernames", "phones", "national_ids":
                facts[name] = [each.value for each in getattr(person, name)]
            facts["summary"] = f"born {person.date_of_birth}"
            links = [value_link(name, value) for name in shared for value in shared[name]]
            yield Item(("person", person.id), person.name, facts, links)

    def truth(self, package: Package, ids: Collection[str]) -> Iterator[Truth]:
        ties = TIES.rows(package.evaluator)
        return true_ties(((t.source_person_id, t.target_person_id, t.kind) for t in ties), ids)


class RecordsView(EvidenceView):
    """Identity records, with the values that they share and the person behind each."""

    kinds: tuple[Kind, ...] = (Kind("record", "Record", "Records", 1), SHARED_VALUE)

    def items(self, public: Tree) -> Iterator[Item]:
        for record in IDENTITIES.rows(public):
            facts: dict[str, str] = {each.kind: readable(each.value) for each in record.attributes}
            facts |= {"summary": f"{record.source_type} record", "source_url": record.source_url}
            item = Item(("record", record.id), record.display_name, facts)
            meant = self.meant(item).items()
            links = [value_link(kind, str(value)) for kind, value in meant if kind in _IDENTIFYING]
            yield item._replace(links=links)

    def meant(self, record: Item) -> dict[str, object]:
        """A record's name and values, in the form in which they are linked and compared."""
        return _compared([record])[0]

    def truth(self, package: Package, ids: Collection[str]) -> Iterator[Truth]:
        memberships = MEMBERSHIPS.rows(package.evaluator)
        shown = [each for each in memberships if each.record_id in ids]
        records: dict[str, list[str]] = {each.entity_id: [] for each in shown}
        for each in memberships:
            if each.entity_id in records:
                records[each.entity_id].append(each.record_id)
        for each in shown:
            others = [id for id in records[each.entity_id] if id != each.record_id]
            facts = {"records": others, "noise": each.noise}
            yield Truth(each.record_id, "Same person", counted(len(others), "other record"), facts)

    def note(self, failure: Failure, names: Names) -> Note:
        if failure.field == "clusters":
            return _clusters_note(failure, names, self.meant)
        ids = failure.id.split(" ")  # a pair's id is those of its two records
        pair = [names.items[id] for id in ids if id in names.items]
        headings = [str(item.facts["summary"]).capitalize() for item in pair]
        return (
            super()
            .note(failure, names)
            ._replace(
                title=" and ".join(names.of(ids)),
                case=failure.id if failure.id in names.items else ids[0],
                figure=Records.of(headings, _compared(pair)) if len(pair) > 1 else None,
            )
        )


def _clusters_note(
    failure: Failure, names: Names, meant: Callable[[Item], dict[str, object]]
) -> Note:
    """A false merge or split, with the records that are most alike across its groups."""
    merged = len(failure.expected) > 1
    groups, noun = (failure.expected, "Person") if merged else (failure.observed, "Cluster")
    sides = {id: number for number, ids in enumerate(groups, 1) for id in ids}
    records = {id: meant(names.items[id]) for id in sides}
    shown = sorted(_closest(sides, records), key=sides.__getitem__)
    figure = Records.of(
        [f"{noun} {sides[id]}" for id in shown],
        _compared(names.items[id] for id in shown),
        has_more=len(sides) > len(shown),
        sides=[sides[id] for id in shown],
        meant=[records[id] for id in shown],
    )
    count = f"at least {MAX_SHOWN}" if len(groups) == MAX_SHOWN else len(groups)
    several = f"{count} people"
    expected, observed = (several, "one person") if merged else ("one person", several)
    return Note(names.of(failure.id), expected, observed, case=failure.id, figure=figure)


def _closest(sides: Mapping[str, int], records: Mapping[str, Mapping[str, object]]) -> list[str]:
    """The pair from two sides that shares most identifiers, and the pair with the nearest names.

    A report does not say what misled a linker, and these are the likeliest.
    """
    values = {id: set(record.items()) for id, record in records.items()}
    letters = {id: set(pairwise(f" {record['name']} ".lower())) for id, record in records.items()}

    def likeness(one: str, other: str) -> tuple[int, float, int]:
        shared = values[one] & values[other]
        name = len(letters[one] & letters[other]) / len(letters[one] | letters[other])
        return sum(field in _IDENTIFYING for field, _ in shared), name, len(shared)

    pairs = {p: likeness(*p) for p in combinations(sides, 2) if sides[p[0]] != sides[p[1]]}
    by_identifiers = max(pairs, key=pairs.__getitem__)
    by_name = max(pairs, key=lambda pair: pairs[pair][1:])
    return list(dict.fromkeys([*by_identifiers, *by_name]))


def _compared(records: Iterable[Item]) -> list[dict[str, object]]:
    return [
        {"name": record.label} | {k: v for k, v in record.facts.items() if k not in _UNCOMPARED}
        for record in records
    ]
