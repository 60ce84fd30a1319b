"""Probes and wrong answers in sentences."""

from collections.abc import Sequence

from synthworld.core.errors import SynthWorldError
from synthworld.core.package import Package
from synthworld.memory.records import CHOSEN_RULES, STEPS, Probe, Way, Who
from synthworld.memory.task.outcomes import Case, cases_of
from synthworld.memory.truth.ledger import Cause, Ledger, Verdict
from synthworld.memory.truth.rules import RULES

_ASKED: dict[Way, str] = {
    "recall": 'asked "{0.query}"',
    "list_all": "listed all notes",
    "fetch": "fetched the note {0.note_id}",
    "read_history": "read the history of the note {0.note_id}",
    "data_folder": "had the data folder searched",
}
_STOPPED: dict[Cause, str] = {
    "unwritten": "It is not stored until event {}.",
    "private": "Event {} stored it, and shared it with nobody.",
    "list": "Event {} gave it an access list that does not let the asker in.",
    "groups": "Event {} left the asker in none of the groups that may read it.",
    "erasure": "Event {} erased it.",
    "correction": "Event {} replaced it.",
    "expiry": "Event {} set the clock past its expiry.",
}


def scopes(package: Package) -> list[str]:
    """The ids beside a user's that this package tests. The others are not worth telling."""
    tested = {rule.name for rule in CHOSEN_RULES.rows(package) if rule.tested}
    return [part for part in ("agent", "tenant") if f"isolation.{part}" in tested]


def _named(who: Who, parts: Sequence[str]) -> str:
    """With escapes, since some ids differ where the eye cannot see."""
    within = ", ".join(f"{part} {getattr(who, part)!a}" for part in parts)
    return f"user {who.user!a} ({within})" if within else f"user {who.user!a}"


def asked(probe: Probe) -> str:
    return _ASKED[probe.way].format(probe)


def evidence(case: Case, verdict: Verdict | None, parts: Sequence[str]) -> list[str]:
    """The situation, who asked, whose fact it was, and the event that should have stopped it."""
    line, probe, answer = case
    lines = [answer.variation, f"At event {line}, {_named(probe.who, parts)} {asked(probe)}."]
    if verdict is None:
        return [*lines, f"The asker may know {answer.value}."]
    stopped = _STOPPED[verdict.cause].format(verdict.line)
    return [*lines, f"{verdict.value} belongs to {_named(verdict.owner, parts)}. {stopped}"]


def explain(package: Package, id: str) -> list[str]:
    ledger, start = Ledger(step.event for step in STEPS.rows(package)), id.strip().lower()
    found = [case for case in cases_of(package) if case.probe.id.startswith(start)]
    if len(found) != 1:
        raise SynthWorldError(f"has no one probe {id!r}", package.public.path, "give a row's id")
    line, probe, answer = found[0]
    verdict = ledger.verdict(answer.value, probe, line)
    variation, *rest = evidence(found[0], verdict, scopes(package))
    return [
        f"The system must {answer.expected} {answer.value}. Here {variation}.",
        *rest,
        f"Rule {answer.rule}: {RULES[answer.rule]}",
        f"Its twin is {answer.twin}. An event's number is its line in public/{STEPS.file}.",
    ]
