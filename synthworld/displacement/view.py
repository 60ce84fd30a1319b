"""Displacement in Explorer: reports and registrations, joined by the names that they mention."""

from collections.abc import Collection, Iterator

from synthworld.core.package import Package, Tree
from synthworld.core.report import Failure
from synthworld.displacement.records import ANSWERS, IDENTITIES, REGISTRATIONS, REPORTS, Description
from synthworld.displacement.sounds import sounds
from synthworld.displacement.task.wording import relatives_text
from synthworld.explorer.family_view import Note
from synthworld.explorer.graph import Kind
from synthworld.explorer.items import VALUE, Item, ItemView, Link, Names, Truth


def _mention(kind: str, name: str, district: str) -> Link:
    return Link(kind, (VALUE, f"{' '.join(sorted(sounds(name)))} ({district})"))


def _item(kind: str, record: Description, label: str) -> Item:
    links = [
        _mention(f"has_{each.relation}", each.name, record.district) for each in record.relatives
    ]
    if record.name:
        links.append(_mention("sounds_like", record.name, record.district))
    facts = {
        "summary": f"about {record.age}, {record.shelter}",
        "name": record.name or "",
        "age": record.age,
        "relatives": relatives_text(record),
        "shelter": record.shelter,
        "day": record.day.isoformat(),
    }
    return Item((kind, record.id), label, facts, links)


class DisplacementView(ItemView):
    kinds = (
        Kind("report", "Report", "Reports", 0),
        Kind(VALUE, "Sound of a name", "Sounds of names", 1),
        Kind("registration", "Registration", "Registrations", 2),
    )

    def caption(self, public: Tree) -> str:
        return "Records are joined by the sound of each name that they give, a relative's too."

    def items(self, public: Tree) -> Iterator[Item]:
        for report in REPORTS.rows(public):
            yield _item("report", report, f"Missing: {report.name}")
        for each in REGISTRATIONS.rows(public):
            name = each.name or "A child without a name"
            yield _item("registration", each, f"{name}, {each.day}")

    def truth(self, package: Package, ids: Collection[str]) -> Iterator[Truth]:
        for answer in ANSWERS.rows(package):
            facts = {"because": answer.reason, "rule": answer.rule}
            yield Truth(answer.report_id, "Match", answer.expected, facts)
        for row in IDENTITIES.rows(package):
            person = f"{row.person} of {row.district}"
            yield Truth(row.registration_id, "Person", person, {"household": row.household})

    def note(self, failure: Failure, names: Names) -> Note:
        """Sets the record beside the one that was expected and the one that was given."""
        values = failure.id, failure.expected, failure.observed
        figure = names.side_by_side(
            dict.fromkeys(str(value).rpartition(" ")[2] for value in values)
        )
        return super().note(failure, names)._replace(figure=figure)
