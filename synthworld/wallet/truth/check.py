"""Deriving a case's truth from its bytes, when a package is built and when it is verified."""

from typing import Any, Literal

from synthworld.core.errors import SynthWorldError
from synthworld.core.package import RESTORE, Package, Tree
from synthworld.core.progress import track
from synthworld.core.tables import Table
from synthworld.wallet import records
from synthworld.wallet.records import Answer, Policy, Presentation, Request
from synthworld.wallet.truth.claims import as_text
from synthworld.wallet.truth.holder import Wallet, disclosed
from synthworld.wallet.truth.processing import Malformed
from synthworld.wallet.truth.rules import RULES
from synthworld.wallet.truth.verifier import Verifier

Truth = tuple[Literal["allow", "deny"], tuple[str, ...], str]
"""The fields `expected`, `broken` and `claims` of an `Answer`."""

SIDES: tuple[tuple[Table[Any], Table[Answer]], ...] = (
    (records.PRESENTATIONS, records.VERDICTS),
    (records.REQUESTS, records.SELECTIONS),
)
_UNREADABLE = AttributeError, LookupError, Malformed, RecursionError, TypeError, ValueError


def policy_of(public: Tree) -> Policy:
    for policy in records.POLICY.rows(public):
        return policy
    raise SynthWorldError("has no policy", public.path, RESTORE)


def truth_of(case: Presentation | Request, verifier: Verifier) -> Truth:
    if isinstance(case, Presentation):
        broken, claims = verifier.judge(case)
        return "deny" if broken else "allow", broken, as_text(claims)
    vp_token = Wallet().vp_token(case)
    return "allow" if vp_token else "deny", (), as_text(disclosed(vp_token))


def check(package: Package) -> list[str]:
    verifier = Verifier(policy_of(package.public))
    try:
        follows = all(
            (answer.id, answer.rule in RULES) == (case.id, True)
            and (answer.expected, answer.broken, answer.claims) == truth_of(case, verifier)
            for cases, answers in SIDES
            for case, answer in track(
                zip(cases.rows(package), answers.rows(package), strict=True), "Verifying"
            )
        )
    except SynthWorldError:
        raise
    except _UNREADABLE:
        follows = False
    if not follows:
        cause = "holds answers that do not follow from the cases"
        raise SynthWorldError(cause, package.evaluator.path, RESTORE)
    return ["verdicts", "selections"]


def secrets(package: Package) -> set[str]:
    answers = (answer for _, table in SIDES for answer in table.rows(package))
    return {'"expected"', *(text for each in answers for text in (each.rule, each.variation))}
