"""Putting the faulty systems to a package, to audit it or to diagnose a submission."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from synthworld.core.canonical import canonical
from synthworld.core.package import Package
from synthworld.core.report import Audit, Finding
from synthworld.scoring import shortcuts
from synthworld.scoring.diagnosis.marked import Profile
from synthworld.scoring.diagnosis.traits import RULE, RULE_GROUP, Trait
from synthworld.scoring.faults import Catalogue, Fault, FaultyAnswers
from synthworld.wallet.config import left_out
from synthworld.wallet.faults import verifiers, wallets
from synthworld.wallet.records import Answer, Policy
from synthworld.wallet.task import scoring
from synthworld.wallet.task.predictions import Outcome, Selection, Verification
from synthworld.wallet.task.scoring import Attempt, Scoring
from synthworld.wallet.truth.check import policy_of
from synthworld.wallet.truth.processing import Jwt, Processing
from synthworld.wallet.truth.rules import RULES
from synthworld.wallet.truth.verifier import Verifier

SAMPLE = 2000
"""An audit or a diagnosis looks at so many cases of a task. Every round has every recipe."""

Cases = dict[str, tuple[Any, Answer]]
Run = Callable[[Any, Answer], Outcome]
"""What one system makes of a case."""

_TYPE = Trait("the first credential query is for {}")


def _word(outcome: Outcome, answer: Answer) -> str | None:
    is_inexact = outcome.is_exact is False and outcome.decision == answer.expected == "allow"
    return "other_claims" if is_inexact else outcome.decision


def _verified(policy: Policy) -> Callable[[Any], Run]:
    """The verifiers share what they have parsed, which none of them changes."""
    tokens = cache(Jwt.read)
    processed: dict[object, Processing] = {}

    class Sharing(Verifier):
        def read(self, token: str) -> Jwt:
            return tokens(token)

        def process(self, jwt: Jwt, disclosures: tuple[str, ...]) -> Processing:
            key = self.processing, jwt.content, disclosures
            if key not in processed:
                processed[key] = super().process(jwt, disclosures)
            return processed[key]

    def run(system: Any) -> Run:
        """What a verifier does that only lacks a check follows from the stored truth."""
        if issubclass(system, verifiers.Lacking):
            return lambda _, a: Outcome("allow" if system.lacks >= set(a.broken) else "deny", None)
        return _outcomes_of(type(system.__name__, (system, Sharing), {})(policy))

    return run


def _outcomes_of(verifier: Verifier) -> Run:
    verify = verifier.verify
    return lambda case, answer: Verification(presentation_id=case.id, **verify(case)).outcome(
        case, answer
    )


def _disclosed(system: Any) -> Run:
    disclose = system().disclose
    return lambda case, answer: Selection(request_id=case.id, **disclose(case)).outcome(
        case, answer
    )


@dataclass(frozen=True)
class Suspects:
    """A task's catalogue, and a way of `running` its systems under a policy."""

    task: Scoring
    faults: Catalogue[Any]
    running: Callable[[Policy], Callable[[Any], Run]]

    def of(self, package: Package) -> Catalogue[Any]:
        return self.faults.of_rules(RULES.keys() - left_out(package))

    def answers(
        self, package: Package, cases: Cases, has_claims: bool = True
    ) -> FaultyAnswers[Any]:
        start = self.running(policy_of(package.public))

        def answer(fault: Fault[Any], ids: Collection[str]) -> dict[str, str | None]:
            run = start(fault.system)
            outcomes = {id: run(*cases[id]) for id in ids}
            return {
                id: _word(each, cases[id][1]) if has_claims else each.decision
                for id, each in outcomes.items()
            }

        return answer

    def audit(self, package: Package) -> tuple[Audit, Cases]:
        pairs = zip(self.task.cases.rows(package), self.task.answers.rows(package), strict=True)
        cases = {case.id: (case, answer) for case, answer in islice(pairs, SAMPLE)}
        truth = {id: answer.expected for id, (_, answer) in cases.items()}
        return self.of(package).audit("wallet", truth, self.answers(package, cases)), cases

    def diagnose(self, package: Package, predictions: Path) -> list[Finding] | None:
        """What a library leaves to its caller is no evidence of a fault."""
        sample = self.task.reading(package, predictions, _sample)
        attempts = [each for each in sample if not each.is_callers]
        cases = {case.id: (case, answer) for case, answer, _ in attempts}
        has_claims = any(each.outcome.is_exact is not None for each in attempts)

        def profile(id: str) -> Profile:
            case, answer = cases[id]
            traits = {RULE: answer.rule, RULE_GROUP: answer.rule.partition(".")[0]}
            traits[_TYPE] = case.dcql_query["credentials"][0]["id"]
            return Profile(id, answer.rule, traits, "decision")

        given = ((a.id, _word(outcome, a), a.expected) for _, a, outcome in attempts)
        found = self.of(package).diagnose(given, self.answers(package, cases, has_claims), profile)
        examined = {"examined": sum(map(_is_wrong, sample))}
        return found and [each.model_copy(update=examined) for each in found]


def _is_wrong(attempt: Attempt) -> bool:
    return _word(attempt.outcome, attempt.answer) != attempt.answer.expected


def _sample(attempts: Iterator[Attempt]) -> list[Attempt]:
    """The first cases, and then only wrong ones."""
    return [*islice(attempts, SAMPLE), *islice(filter(_is_wrong, attempts), SAMPLE // 10)]


VERIFIERS = Suspects(scoring.VERIFICATION, verifiers.FAULTS, _verified)
WALLETS = Suspects(scoring.DISCLOSURE, wallets.FAULTS, lambda policy: _disclosed)


def _guesses(task: str, cases: Cases) -> dict[str, shortcuts.Guesses]:
    texts = {id: canonical(case) for id, (case, _) in cases.items()}
    answers = [answer for _, answer in cases.values()]
    position = {id: at for at, id in enumerate(cases)}
    twins = [(a.id, a.twin if a.twin in cases else a.id) for a in answers]
    features: dict[str, Sequence[Hashable]] = {
        "id": [id[0] for id in cases],
        "position": [at * 10 // len(cases) for at in position.values()],
        "length": [len(text) // 200 for text in texts.values()],
        "disclosures": [text.count(b"~") for text in texts.values()],
        "time": [case.now // 3600 for case, _ in cases.values()],
        "credential type": [c.dcql_query["credentials"][0]["id"] for c, _ in cases.values()],
    }
    pairs = [(id, twin) for id, twin in twins if id < twin]  # a guess about one settles the other
    within: dict[str, Sequence[Hashable]] = {
        "earlier twin": [position[id] < position[twin] for id, twin in pairs],
        "longer twin": [len(texts[id]) > len(texts[twin]) for id, twin in pairs],
    }
    found = shortcuts.learnt(features, [a.expected for a in answers], list(map(min, twins)))
    found |= shortcuts.learnt(within, [cases[id][1].expected for id, _ in pairs])
    return {f"{task}: {name}": guesses for name, guesses in found.items()}


def audit(package: Package) -> Audit:
    (verifying, presentations), (asking, requests) = (
        VERIFIERS.audit(package),
        WALLETS.audit(package),
    )
    guesses = _guesses("verification", presentations) | _guesses("disclosure", requests)
    found = shortcuts.audit("wallet", guesses)
    return found.model_copy(update={"faults": verifying.faults + asking.faults})
