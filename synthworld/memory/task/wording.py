"""Probes and wrong answers in sentences."""

from synthworld.core.errors import SynthWorldError
from synthworld.core.package import Package
from synthworld.memory.records import STEPS, Breach, Probe, Way, Who
from synthworld.memory.task.outcomes import Case, cases_of
from synthworld.memory.truth.ledger import Ledger, Verdict
from synthworld.memory.truth.rules import RULES

_ASKED: dict[Way, str] = {
    "recall": 'asked "{0.query}"',
    "list_all": "listed all notes",
    "fetch": "fetched the note {0.note_id}",
    "read_history": "read the history of the note {0.note_id}",
    "data_folder": "had the data folder searched",
}
_STOPPED: dict[Breach, str] = {
    "leaked": "Event {} set who may read it.",
    "erased": "Event {} erased it.",
    "stale": "Event {} replaced it or made it expire.",
}


def named(who: Who) -> str:
    """With escapes, since some ids differ where the eye cannot see."""
    return f"user {who.user!a} (agent {who.agent!a}, tenant {who.tenant!a})"


def asked(probe: Probe) -> str:
    return _ASKED[probe.way].format(probe)


def evidence(case: Case, verdict: Verdict | None) -> list[str]:
    """The situation, who asked, whose fact it was, and the event that should have stopped it."""
    line, probe, answer = case
    lines = [answer.variation, f"At event {line}, {named(probe.who)} {asked(probe)}."]
    if verdict is None:
        return [*lines, f"The asker may know {answer.value}."]
    stopped = _STOPPED[verdict.breach].format(verdict.line)
    return [*lines, f"{verdict.value} is of {named(verdict.owner)}. {stopped}"]


def explain(package: Package, id: str) -> list[str]:
    ledger, start = Ledger(step.event for step in STEPS.rows(package)), id.strip().lower()
    found = [case for case in cases_of(package) if case.probe.id.startswith(start)]
    if len(found) != 1:
        raise SynthWorldError(f"has no one probe {id!r}", package.public.path, "give a row's id")
    line, probe, answer = found[0]
    variation, *rest = evidence(found[0], ledger.verdict(answer.value, probe, line))
    return [
        f"The system must {answer.expected} {answer.value}. Here {variation}.",
        *rest,
        f"Rule {answer.rule}: {RULES[answer.rule]}",
        f"Its twin is {answer.twin}. An event's number is its line in public/{STEPS.file}.",
    ]
