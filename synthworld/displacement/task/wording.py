"""The tasks' codes, records and answers in plain words."""

from synthworld.core.errors import SynthWorldError
from synthworld.core.glossary import Glossary
from synthworld.core.package import Package
from synthworld.displacement.records import Description, District, districts
from synthworld.displacement.truth.rules import RULES

GLOSSARY = Glossary(
    meanings={
        **RULES,
        "match_accuracy": "How often the system found the right person, or rightly found none or "
        "could not tell.",
        "false_reunion_rate": "How often a report was matched to somebody else.",
        "missed_reunion_rate": "How often a person whom the records identify was not found.",
        "outdated_rate": "How often the right person was found at a shelter that they had left.",
        "no_match_accuracy": "How often the system said so when the person never registered.",
        "cannot_tell_accuracy": "How often the system said so when a report fits two people.",
        "merged_household_rate": "How often a registration was merged with a relative's.",
        "merged_strangers_rate": "How often a registration was merged with a stranger's.",
        "missed_duplicate_rate": "How often a person's registrations were not all put together.",
        "pairwise_f1": "The balance of precision and recall over pairs of registrations.",
        "pairwise_precision": "Of the pairs that were put together, the share of one person.",
        "pairwise_recall": "Of the pairs of one person, the share that was put together.",
    },
    mistakes={
        "false_reunion": "Matched a report to somebody else",
        "guess": "Chose between two people who fit equally",
        "miss": "Found no match for a person who is registered",
        "doubt": "Could not tell, although the records settle it",
        "outdated": "Found a person at a shelter that they had left",
        "merged_household": "Merged two members of a household",
        "merged_strangers": "Merged people of different households",
        "missed_duplicate": "Missed a double registration",
    },
    labels={"cluster_id": "cluster", "no_match": "no match", "cannot_tell": "cannot tell"},
)


def relatives_text(record: Description) -> str:
    return ", ".join(f"{each.relation} {each.name}" for each in record.relatives)


def _line(record: Description) -> str:
    who = f"{record.name or 'no name'}, {record.age}; {relatives_text(record) or 'no relatives'}"
    return f"{record.id}  {record.day} at {record.shelter}: {who}"


def _explained(district: District, start: str) -> list[list[str]]:
    """The lines about each report or registration whose id has this start."""
    lines = {each.id: _line(each) for each in (*district.registrations, *district.reports)}
    found = []
    for answer in district.answers:
        if answer.report_id.startswith(start):
            verdict = f"The answer is {answer.expected}, since {answer.reason}."
            own = (f"Theirs: {lines[id]}" for id in answer.registration_ids)
            found.append([lines[answer.report_id], verdict, _rule(answer.rule), *own])
    for row in district.identities:
        if row.registration_id.startswith(start):
            others = (
                f"{'Theirs' if each.person == row.person else 'A relative'}: "
                f"{lines[each.registration_id]}"
                for each in district.identities
                if each.household == row.household and each is not row
            )
            found.append([lines[row.registration_id], _rule(row.rule), *others])
    return found


def _rule(name: str) -> str:
    return f"Rule {name}: {RULES[name]}"


def explain(package: Package, id: str) -> list[str]:
    found = [each for part in districts(package) for each in _explained(part, id.strip().lower())]
    if len(found) != 1:
        cause = f"has no one report or registration {id!r}"
        raise SynthWorldError(cause, package.public.path, "give a row's id")
    return found[0]
