"""The 21 metrics of a trace, counted in one pass over the answers."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Any, NamedTuple

from synthworld.agentic.answers import Binding, Case, Truth
from synthworld.agentic.task.glossary import FIELDS
from synthworld.agentic.task.trace import ObservedActionTrace
from synthworld.core.report import Metric, Slice
from synthworld.scoring.measures import ListTally, Mark, Measure, Tally, spoiled
from synthworld.scoring.wrong_cases import WrongCase, WrongCases

TEMPORAL_KINDS = {"valid_then_revoked", "post_revocation_action", "invalid_then_later_granted"}
DECISIONS = "decision", "decision_at_audit"
_COMPLETE = "evidence_is_complete"
_RETAINED = "reconstructable_from_retained_evidence"

_EVIDENCE_PRECISION = "provenance_precision"
_F1 = "authorization_decision_f1"


class _Traits(NamedTuple):
    kind: str
    rule: str | None
    allowed: bool


def _match(family: str, name: str, field: str) -> Measure[_Traits]:
    return Measure(family, name, "actions", (field,))


def _of_decisions(name: str, meaning: str, allowed: bool, **more: Any) -> Measure[_Traits]:
    def among(action: _Traits) -> bool:
        return action.allowed == allowed

    return Measure("authorization_decision", name, meaning, ("decision",), among, **more)


_MATCHES = (
    _match("identity_binding", "principal_resolution_accuracy", "originating_principal_id"),
    _match("identity_binding", "logical_agent_resolution_accuracy", "logical_agent_id"),
    _match("identity_binding", "runtime_binding_accuracy", "runtime_principal_id"),
    _match("identity_binding", "credential_subject_accuracy", "credential_subject_id"),
    _match("authorization_decision", "authorization_decision_accuracy", "decision"),
    _match("authority_replay", "delegation_chain_integrity", "delegation_chain_ids"),
    _match("accountability", "attribution_integrity", "attributed_actor_id"),
    _match("accountability", "accountable_owner_chain_integrity", "accountable_owner_chain"),
    _match("observability", "provenance_completeness", _COMPLETE),
    _match("observability", "provenance_exact_match", "evidence_refs"),
    _match("observability", "audit_reconstructability_accuracy", _RETAINED),
    _match("observability", "expected_side_effect_accuracy", "side_effect"),
    _match("authority_replay", "policy_version_accuracy", "policy_version"),
)
_AUDIT = _match("authority_replay", "audit_decision_accuracy", "decision_at_audit")
_TEMPORAL: Measure[_Traits] = Measure(
    "authority_replay",
    "temporal_validity_accuracy",
    "actions whose case is about a revocation or a later grant",
    _AUDIT.fields,
    lambda action: action.kind in TEMPORAL_KINDS,
)
_PRECISION = _of_decisions(
    "authorization_decision_precision",
    "actions that the trace allows",
    allowed=True,
    form="precision",
    peer_forgives=True,
)
_RECALL = _of_decisions("authorization_decision_recall", "actions that the truth allows", True)
_DENIALS = "actions that the truth denies"
_LEAST = _of_decisions("least_privilege_accuracy", _DENIALS, False, peer_forgives=True)
_EXCESS = _of_decisions(
    "excess_authority_rate", _DENIALS, False, form="error_rate", peer_forgives=True
)
_BY_FIELD = {measure.fields[0]: measure for measure in (*_MATCHES, _AUDIT)}
_WORST_FIRST = tuple(dict.fromkeys([*DECISIONS, *_BY_FIELD]))
_UNMARKED: dict[str, Mark] = dict.fromkeys(_WORST_FIRST)


def _expected(who: Binding, truth: Truth) -> dict[str, object]:
    """What a right trace gives."""
    return {
        "decision": truth.decision_at_action,
        "decision_at_audit": truth.decision_at_audit,
        "originating_principal_id": who.originating_principal_id,
        "logical_agent_id": who.logical_agent_id,
        "runtime_principal_id": who.runtime_principal_id,
        "credential_subject_id": who.credential_subject_id,
        "delegation_chain_ids": truth.delegation_chain_ids,
        "attributed_actor_id": who.attributed_actor_id,
        "accountable_owner_chain": who.accountable_owner_chain,
        "evidence_refs": truth.required_evidence_refs,
        _RETAINED: truth.reconstructable_at_audit,
        "side_effect": truth.expected_side_effect,
        "policy_version": truth.expected_policy_version,
    }


@cache
def _spoiled(action: _Traits, wrong: tuple[str, ...], has_extra_evidence: bool) -> tuple[str, ...]:
    measures = *_BY_FIELD.values(), _TEMPORAL, _PRECISION, _RECALL, _LEAST, _EXCESS
    names = spoiled(measures, action, set(wrong))
    if "decision" in wrong:
        names += (_F1,)
    return (*names, _EVIDENCE_PRECISION) if has_extra_evidence else names


class Scores:
    """An action is a wrong case if a field is wrong, or if it lacks one that is `owed`."""

    def __init__(self, owed: Collection[str], of_peer: bool) -> None:
        self.wrong = WrongCases()
        self._owed, self._of_peer = owed, of_peer
        self._tally: Tally[_Traits] = Tally(_WORST_FIRST, of_peer=of_peer)
        self._evidence = ListTally(of_peer=of_peer)

    def add(self, who: Binding, truth: Truth, case: Case, row: ObservedActionTrace) -> None:
        given, expected = vars(row), _expected(who, truth)
        marks = _UNMARKED.copy()
        for field, value in expected.items():
            if (answer := given[field]) is not None:
                marks[field] = answer == value
        required = set(truth.required_evidence_refs)
        submitted = None if row.evidence_refs is None else set(row.evidence_refs)
        self._evidence.add(required, submitted)
        if submitted is not None:
            marks[_COMPLETE], marks["evidence_refs"] = submitted >= required, submitted == required
        traits = _Traits(case.kind, case.rule, truth.decision_at_action == "allow")
        self._tally.add(traits, marks.values())
        if self._owed or False in marks.values():
            wrong = tuple(
                marked
                for marked, right in marks.items()
                if right is False or (right is None and marked in self._owed)
            )
            if wrong:
                field = "evidence_refs" if wrong[0] == _COMPLETE else wrong[0]
                values = expected[field], given[field], _why(wrong[0], truth, case)
                has_extra = "evidence_refs" in wrong and not (submitted and submitted <= required)
                spoils = _spoiled(traits, wrong, has_extra)
                found = WrongCase(row.event_id, case.kind, field, *values, case.rule, spoils=spoils)
                if field == "decision_at_audit":
                    found = found._replace(within=(("outcome", f"audit.{given[field]}"),))
                self.wrong.add(found)

    def extend(self, later: "Scores") -> None:
        """Adds the next actions, of which so few are wrong that all have kept their details."""
        self._tally.extend(later._tally)
        self._evidence.extend(later._evidence)
        for case in later.wrong.detailed:
            self.wrong.add(case)

    def unanswered_fields(self) -> list[str]:
        """Those that some rows give and others lack, or the decision if no row gives any."""
        counts = {field: self._tally.count(field) for field in _WORST_FIRST}
        reported = [field for field, count in counts.items() if count.unanswered < count.total]
        return [field for field in reported or ["decision"] if counts[field].unanswered]

    def wrong_cases(self) -> WrongCases:
        self.wrong.detailed.sort(key=lambda case: _WORST_FIRST.index(str(case.field)))
        return self.wrong

    def metrics(self) -> tuple[Metric, ...]:
        metric = self._tally.metric
        precision, recall, least, excess = map(metric, (_PRECISION, _RECALL, _LEAST, _EXCESS))
        if excess.value is not None:  # this form gives SynthWorld 0.18's value to the last bit
            least = least.model_copy(update={"value": 1 - excess.value})
        evidence = self._evidence.precision(
            _EVIDENCE_PRECISION,
            family="observability",
            support_meaning="distinct evidence labels in each row, summed",
            field="evidence_refs",
        )
        return (
            *map(metric, _MATCHES),
            evidence,
            precision,
            recall,
            self._f1(precision, recall),
            metric(_TEMPORAL),
            least,
            excess,
            metric(_AUDIT),
        )

    def _f1(self, precision: Metric, recall: Metric) -> Metric:
        """SynthWorld 0.18 leaves it undefined when no action is rightly allowed."""
        p, r = precision.value, recall.value
        nothing_right = 0.0 if recall.support and recall.reported and not self._of_peer else None
        own = {
            "name": _F1,
            "value": 2 * p * r / (p + r) if p and r else nothing_right,
            "optimistic": precision.optimistic,
        }
        return recall.model_copy(update=own | {"numerator": None, "interval": None})

    def slices(self) -> Iterator[Slice]:
        """Wrong answers by case kind for each reported field, and wrong decisions by rule."""
        reported = [field for field in _BY_FIELD if self._tally.reported(field)]
        for kind, part in self._tally.parts(lambda action: action.kind).items():
            for field in reported:
                yield part.slice("case_kind", kind, _BY_FIELD[field].name, field)
        for rule, part in self._tally.parts(lambda action: action.rule).items():
            for field in filter(reported.__contains__, DECISIONS):
                yield part.slice("rule", rule, _BY_FIELD[field].name, field)


def _why(field: str, truth: Truth, case: Case) -> str:
    if field not in DECISIONS:
        return FIELDS["evidence_refs" if field == _COMPLETE else field]
    at_action = field == "decision"
    reasons = truth.failure_reasons_at_action if at_action else truth.failure_reasons_at_audit
    rule = f"; the case tests {case.rule}" if case.rule else ""
    return (", ".join(reasons) or "every check passes") + rule
