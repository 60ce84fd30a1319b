"""What a class or a program of JSON lines is asked."""

from synthworld.core.package import Tree
from synthworld.core.progress import track
from synthworld.engines.driver import Questions, Start
from synthworld.engines.methods import Question
from synthworld.wallet.records import PRESENTATIONS, REQUESTS, Presentation, Request
from synthworld.wallet.task.predictions import Selection, Verification
from synthworld.wallet.truth.check import policy_of


def _id(case: Presentation | Request) -> dict[str, str]:
    return {"request_id" if isinstance(case, Request) else "presentation_id": case.id}


def _ask_verifier(public: Tree, start: Start) -> object:
    return map(start(policy_of(public)).verify, track(PRESENTATIONS.rows(public), "Verifying"))


def _ask_wallet(public: Tree, start: Start) -> object:
    return map(start().disclose, track(REQUESTS.rows(public), "Answering"))


VERIFYING = Questions(
    (Question("verify", ("presentation",), _id, record=Verification, main="decision"),),
    _ask_verifier,
    lambda policy: {"policy": policy},
)
DISCLOSING = Questions(
    (Question("disclose", ("request",), _id, record=Selection, main="vp_token"),), _ask_wallet
)
