"""An identity fabric in Explorer: its first checkpoint, and the queries with their answers."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from msgspec.structs import asdict

from synthworld.core.package import Package, Tree
from synthworld.core.report import Failure
from synthworld.explorer.family_view import Note
from synthworld.explorer.graph import Kind, words
from synthworld.explorer.items import Item, Link, Truth
from synthworld.identity_fabric.records import Place, Queries
from synthworld.identity_fabric.task.glossary import ASKED, GLOSSARY
from synthworld.identity_fabric.task.metrics import FIELDS
from synthworld.identity_fabric.truth.answers import Answerer, Fabric
from synthworld.identity_fabric.truth.explanation import reasons
from synthworld.identity_fabric.truth.files import QUERIES, read_fabric, read_truth, state_file
from synthworld.worlds.organisation.view import OrganisationView

_QUESTIONS = {
    "membership_queries": "Is {subject_id} a member of {group_id}?",
    "role_queries": "Does {subject_id} hold {role_id}?",
    "account_queries": "Whose is {account_id}, and is it active?",
    "access_queries": "{cell_id}",
    "accumulation_queries": "What access does {subject_id} accumulate?",
}


class FabricView(OrganisationView):
    """A package of SynthWorld 0.18 has no file of queries, and shows its universe alone."""

    kinds = (
        *OrganisationView.kinds,
        Kind("session", "Session", "Sessions", 8),
        Kind("query", "Query", "Queries", 9),
    )
    first_kind = "query"
    moment = " at the first checkpoint"

    def state_file(self, public: Tree) -> str:
        if QUERIES not in public.files:
            return super().state_file(public)
        return state_file(public.read(QUERIES, Queries).checkpoint_ids[0])

    def items(self, public: Tree) -> Iterator[Item]:
        by_id = {item.key[1]: item for item in super().items(public)}
        yield from by_id.values()
        if QUERIES in public.files:
            queries = public.read(QUERIES, Queries)
            for name, question in _QUESTIONS.items():
                yield from (_query(question, each, by_id) for each in getattr(queries, name))
            yield from _sessions(read_fabric(public), by_id)

    def truth(self, package: Package, ids: Collection[str]) -> Iterator[Truth]:
        yield from super().truth(package, ids)
        if QUERIES not in package.public.files:
            return
        fabric, sheets = read_truth(package)
        answerer = Answerer(fabric)
        found: dict[str, dict[Place, Any]] = defaultdict(dict)
        for place, rows in sheets.items():
            for id in rows.keys() & ids:
                found[id][place] = rows[id]
        for id, own in found.items():
            steps = reasons(answerer, next(iter(own)), id) if len(own) == 1 else ()
            lines = self.lines(package.public, steps, "final_decision")
            yield Truth(id, "Answers", "", {"table": tuple(_table(own)), "steps": lines})

    def notes(self, package: Package, failures: Collection[Failure]) -> Iterator[Note]:
        answerer = Answerer(read_fabric(package.public))
        for failure, note in zip(failures, super().notes(package, failures), strict=True):
            place = failure.scope, str(failure.kind)
            if failure.id in answerer.fabric.asked.get(place, ()):
                steps = reasons(answerer, place, failure.id)
                yield note._replace(why=self.lines(package.public, steps, failure.field), remark="")
            else:
                yield note


def _table(rows: Mapping[Place, Any]) -> Iterator[str]:
    """A row for each field of each list, and a column for each checkpoint."""
    checkpoints = dict.fromkeys(checkpoint for checkpoint, _ in rows)
    names = dict.fromkeys(name for _, name in rows)
    yield "\t".join(["Question", *(each or "Between checkpoints" for each in checkpoints)])
    for name in names:
        if len(names) > 1:
            yield GLOSSARY.heading(name)
        for field in FIELDS[name]:
            values = (getattr(rows.get((each, name)), field, None) for each in checkpoints)
            yield "\t".join([ASKED[field].capitalize(), *map(_cell, values)])


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (", ".join(value) if isinstance(value, tuple) else words(str(value or ""))) or "none"


def _query(question: str, query: Any, items: Mapping[str | None, Item]) -> Item:
    facts = asdict(query)
    del facts["synthetic"], facts["query_id"]
    named = {name: items[facts.pop(name)] for name in list(facts) if facts[name] in items}
    facts["summary"] = facts.pop("checkpoint_id", "between checkpoints")
    label = question.format(**{name: item.label for name, item in named.items()})
    links = [Link("about", item.key) for item in named.values()]
    return Item(("query", query.query_id), label, facts, links)


def _sessions(fabric: Fabric, items: Mapping[str | None, Item]) -> Iterator[Item]:
    worlds = fabric.checkpoints.values()
    sessions = {each.activation_request_id: each for world in worlds for each in world.sessions}
    for id, session in sessions.items():
        subject = items[session.subject_id]
        roles = [Link("asks_for", items[role].key) for role in session.requested_role_ids]
        links = [Link("of", subject.key), *roles]
        yield Item(("session", id), f"Session of {subject.label}", {}, links)
