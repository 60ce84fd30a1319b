"""What someone gains on one package by looking things up in the other packages' public sides.

Each lookup takes packages by name, and gives a figure for each package that it applies to.
"""

import re
from collections import Counter, defaultdict

import msgspec
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.metrics.cluster import pair_confusion_matrix

from synthworld import registry

UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Side(dict):
    """A tree's rows as plain data, by table. A table that it lacks is empty."""

    def __init__(self, package, visibility):
        self.family = registry.family_of(package.public)
        for table in self.family.tables():
            if table.visibility == visibility:
                rows = table.rows(getattr(package, visibility))
                self[table.name] = msgspec.to_builtins(list(rows))
        self.rows = [texts(row) for rows in self.values() for row in rows]
        self.rows_with = defaultdict(list)
        for row in self.rows:
            for value in row:
                self.rows_with[value].append(row)

    def __missing__(self, name):
        return []


def texts(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return set().union(*map(texts, value))
    return {value} if isinstance(value, str) else set()


def found_in(sides, wanted):
    return set().union(*(side.rows_with.keys() & wanted for side in sides))


def pairwise_f1(groups, entities):
    """Of the clusters that come from joining the records of each group."""
    index = {record: at for at, record in enumerate(entities)}
    ends = [(index[group[0]], index[record]) for group in groups for record in group]
    links = coo_array(([1] * len(ends), tuple(zip(*ends, strict=True))), (len(index),) * 2)
    found = connected_components(links, directed=False)[1]
    (_, false), (missed, right) = pair_confusion_matrix(list(entities.values()), found)
    return 2 * right / (2 * right + false + missed)


def records_in_a_directory(public, evaluator, others):
    """The pairwise F1 that looking each record up adds to linking on an equal identifier."""
    entities = {row["record_id"]: row["entity_id"] for row in evaluator["record_memberships"]}
    if len(set(entities.values())) == len(entities):
        return None
    owners = defaultdict(set)
    for number, side in enumerate(others):
        for person in side["personas"]:
            for value in texts(person) | {f"{person['given_name']} {person['family_name']}"}:
                owners[value].add((number, person["id"]))
    alone, looked_up = defaultdict(list), defaultdict(list)
    for record in public["identity_records"]:
        for each in record["attributes"]:
            if each["kind"] in ("email", "phone", "username"):
                alone[each["value"]].append(record["id"])
        votes = Counter(owner for value in texts(record) for owner in sorted(owners[value]))
        for owner, count in votes.most_common(1):
            if count >= 2:
                looked_up[owner].append(record["id"])
    both = [*alone.values(), *looked_up.values()]
    return pairwise_f1(both, entities) - pairwise_f1(alone.values(), entities)


def emails_in_a_directory(public, evaluator, others):
    """The share of the plainly written true email addresses that another package lists."""
    if public.family.name != "extraction":
        return None
    spans = [span for row in evaluator["answers"] for span in row["answer_key"]["spans"]]
    emails = [s["text"] for s in spans if (s["data_class"], s["style"]) == ("email", "plain")]
    known = found_in(others, set(emails))
    return sum(email in known for email in emails) / len(emails) if emails else None


def pages_among_observations(public, evaluator, others):
    """The share of pages whose classes of data an observation with the same id gives."""
    if public.family.name != "extraction":
        return None
    observed = {row["id"] for side in others for row in side["observations"]}
    pages = [page["source_record_id"] in observed for page in public["pages"]]
    return sum(pages) / len(pages)


def owners_in_provisioning(public, evaluator, others):
    """The share of accounts whose owner another package's provisioning history names."""
    owners = [
        (row["account_id"], row["principal_id"])
        for row in evaluator["bindings"]
        if "account_id" in row
    ]
    known = {(r["account_id"], r["principal_id"]) for side in others for r in side["provisioning"]}
    return sum(each in known for each in owners) / len(owners) if owners else None


def join_on_any_id(public, evaluator, others):
    """The share of the package's ids, on either side, that another public side has too."""
    ids = set(filter(UUID.fullmatch, [*public.rows_with, *evaluator.rows_with]))
    return len(found_in(others, ids)) / len(ids) if ids else None


def join_on_any_value(public, evaluator, others):
    """The share of answer rows of which a join tells more than the package's own public side.

    A join starts from a value that only this answer row has, and brings a further value of it.
    It never starts from a bare date, since a release has nearly every day in it somewhere.
    """
    only_one = {value for value, rows in evaluator.rows_with.items() if len(rows) == 1}
    keys = {key for key in found_in(others, only_one) if not DATE.fullmatch(key)}

    def beside(key, sides):
        return set().union(*(row for side in sides for row in side.rows_with.get(key, ())))

    def is_helped(row):
        return any(
            (beside(key, others) & row) - beside(key, [public]) - {key} for key in row & keys
        )

    return sum(map(is_helped, evaluator.rows)) / len(evaluator.rows)


LOOKUPS = (
    records_in_a_directory,
    emails_in_a_directory,
    pages_among_observations,
    owners_in_provisioning,
    join_on_any_id,
    join_on_any_value,
)


def gains(packages):
    """Each lookup's figure, by its name and the package's."""
    publics = {name: Side(package, "public") for name, package in packages.items()}
    found = {}
    for name, package in packages.items():
        others = [side for other, side in publics.items() if other != name]
        evaluator = Side(package, "evaluator")
        for lookup in LOOKUPS:
            if (gain := lookup(publics[name], evaluator, others)) is not None:
                found[lookup.__name__, name] = float(gain)
    return found
