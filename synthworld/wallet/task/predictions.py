"""One row of a submission to each task, and what it amounts to beside the truth."""

import json
from typing import Annotated, Any, NamedTuple

import msgspec
from pydantic import BeforeValidator, Field

from synthworld.core.rules import names_in
from synthworld.scoring.predictions import Decision, Form, PredictionRow
from synthworld.wallet.records import Answer, Presentation, Request
from synthworld.wallet.truth.claims import as_text
from synthworld.wallet.truth.holder import review

_WORDS = {"accept": "allow", "reject": "deny"}
_SHOWN = 400
"""Characters of a system's text in a report."""


def _json_text(shape: Any, example: str) -> Any:
    """An object, kept as JSON text, which tables and data frames carry unharmed."""

    def as_json(given: object) -> str:
        try:
            text = given if isinstance(given, str) else msgspec.json.encode(given).decode()
            msgspec.json.decode(text, type=shape)
        except (TypeError, ValueError, RecursionError):
            raise ValueError(f"must be an object by query id, such as {example}") from None
        return text

    return BeforeValidator(as_json, json_schema_input_type=str | dict[str, Any])


def _decision(given: object) -> object:
    return _WORDS.get(given.strip().lower(), given) if isinstance(given, str) else given


class Outcome(NamedTuple):
    """None is unanswered. `is_exact` is about the claims: the true ones, or no more than needed."""

    decision: str | None
    is_exact: bool | None
    remark: str = ""
    left_to_caller: tuple[str, ...] = ()


class Verification(PredictionRow):
    form = Form(noun="presentation", id_field="presentation_id", aliases={"id": "presentation_id"})

    presentation_id: str
    decision: Annotated[Decision, BeforeValidator(_decision)] | None = Field(
        default=None, description="`accept` and `reject` mean the same. Null after a crash."
    )
    claims: Annotated[str, _json_text(dict[str, dict[str, Any]], '{"age": {...}}')] | None = Field(
        default=None, description="If it is accepted: each processed payload, by query id."
    )
    reason: str | None = Field(default=None, description="The verifier's words. Never scored.")
    left_to_caller: str | None = Field(
        default=None,
        description="The rules that a library does not set out to check, with commas and "
        "wildcards. Their errors count, and are filed as left to the caller.",
    )

    def outcome(self, case: Presentation, answer: Answer) -> Outcome:
        is_exact, remark = None, (self.reason or "")[:_SHOWN]
        if self.claims and self.decision == answer.expected == "allow":
            given = json.loads(self.claims, parse_float=_number)
            if answer.rule != "claims.cleanup":  # so that this slip hides no other
                for payload in given.values():
                    payload.pop("_sd_alg", None)
            is_exact = (text := as_text(given)) == answer.claims
            if not is_exact:
                remark = f"It gave {text[:_SHOWN]} for {answer.claims[:_SHOWN]}."
        return Outcome(self.decision, is_exact, remark, tuple(names_in(self.left_to_caller)))


def _number(text: str) -> float:
    """Some languages write 2 as 2.0."""
    value = float(text)
    return int(value) if value.is_integer() else value


class Selection(PredictionRow):
    form = Form(noun="request", id_field="request_id", aliases={"id": "request_id"})

    request_id: str
    vp_token: (
        Annotated[str, _json_text(dict[str, list[str] | str], '{"age": ["ey...~"]}')] | None
    ) = Field(default=None, description="The SD-JWTs for each query id. `{}` declines the request.")

    def outcome(self, case: Request, answer: Answer) -> Outcome:
        if self.vp_token is None:
            return Outcome(None, None)
        given = json.loads(self.vp_token).items()
        sent = {id: [each] if isinstance(each, str) else each for id, each in given if each}
        if not sent:
            return Outcome("deny", True)
        lacking, excess = review(case, sent)
        told = [f"It lacks {each}." for each in lacking]
        told += [f"It discloses {each} needlessly." for each in excess]
        is_useless = bool(lacking) and answer.expected == "allow"
        return Outcome("deny" if is_useless else "allow", not excess, " ".join(told)[:_SHOWN])
