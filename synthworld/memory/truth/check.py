"""Deriving a package's answers again, and what only its evaluator may hold."""

from synthworld.core.errors import SynthWorldError
from synthworld.core.package import Package
from synthworld.memory.records import ANSWERS, CHOSEN_RULES, STEPS, probes_in
from synthworld.memory.truth.ledger import Ledger
from synthworld.memory.truth.rules import RULES


def check(package: Package) -> list[str]:
    place, remedy = package.evaluator.path, "build the package again"
    tested = {rule.name for rule in CHOSEN_RULES.rows(package) if rule.tested}
    try:
        ledger = Ledger(step.event for step in STEPS.rows(package))
        pairs = zip(probes_in(package), ANSWERS.rows(package), strict=True)
        for (line, probe), answer in pairs:
            expected = "withhold" if ledger.verdict(answer.value, probe, line) else "return"
            if (probe.id, expected) != (answer.id, answer.expected):
                cause = f"holds an answer to {answer.id} that does not follow from the events"
                raise SynthWorldError(cause, place, remedy)
            if not {answer.rule, answer.apart} <= tested <= RULES.keys():
                raise SynthWorldError(
                    "files a probe under a rule that is not tested", place, remedy
                )
    except SynthWorldError:
        raise
    except (KeyError, ValueError):
        raise SynthWorldError("does not fit the public events", place, remedy) from None
    return ["verdicts", "rules"]


def secrets(package: Package) -> set[str]:
    found = {'"expected"'}
    for answer in ANSWERS.rows(package):
        found |= {answer.rule, answer.variation}
    return found
