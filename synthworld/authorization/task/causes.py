"""A submission's wrong final decisions in words, by rule and, in own names, by group."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from synthworld.authorization.filing import Filing, label
from synthworld.authorization.own_names.findings import Findings
from synthworld.authorization.task.prediction import Answers
from synthworld.core.report import Slice
from synthworld.scoring.wrong_cases import WrongCase
from synthworld.worlds.organisation.engine.decisions import Engine
from synthworld.worlds.organisation.records import Verdict
from synthworld.worlds.organisation.world import World

_COUNTED = {
    "final_decision_accuracy": ("allow", "deny"),
    "false_allow_rate": ("deny",),
    "false_deny_rate": ("allow",),
}
"""The metrics that a gate can count by rule, and the true decisions of their cells."""
_MECHANISMS = {"rbac": "roles", "abac": "attribute rules", "rebac": "relationship rules"}
_OUTCOMES = {
    "allow": "allow it",
    "deny": "deny it",
    "unknown": "lack a fact",
    "not_applicable": "say nothing",
}
_BINDINGS = {
    "matches_canonical": "the account is held by its owner",
    "mismatch": "the account is not held by its owner",
    "missing": "the account has no holder",
    "not_applicable": "the subject is no account",
}
_SEPARATED = {"ssd_violation": "the subject holds", "dsd_violation": "the request activates"}


def cause(verdict: Verdict, field: str) -> str:
    """Why a field has its true value, as far as the verdict tells."""
    if field in _SEPARATED:
        roles = "roles" if getattr(verdict, field) else "no roles"
        return f"{_SEPARATED[field]} {roles} that must be kept apart"
    if field == "intended_decision":
        return f"the intended directory and rules {_OUTCOMES[verdict.intended_decision]}"
    binding = _BINDINGS[verdict.binding_status]
    lifecycle = f"the subject's status is {verdict.lifecycle_status.replace('_', ' ')}"
    if field in ("binding_status", "lifecycle_status"):
        return binding if field == "binding_status" else lifecycle
    outcomes = ((name, getattr(verdict, code)) for code, name in _MECHANISMS.items())
    said = " and ".join(f"the {name} {_OUTCOMES[each]}" for name, each in outcomes if each)
    if field != "final_decision" or verdict.final_decision == verdict.effective_decision:
        return said
    is_unbound = verdict.binding_status in ("mismatch", "missing")
    return f"{said}, but {binding if is_unbound else lifecycle}"


class ByRule:
    """Files cells as their verdicts come, in the cells' order. A peer's package has no `world`."""

    def __init__(self, world: World | None) -> None:
        self._filing = Filing(Engine(world)) if world else None
        self._cells = iter(world.cells if world else ())
        self._counts: Counter[tuple[str, str, str | None]] = Counter()

    def filed(self, verdict: Verdict, said: str | None) -> str | None:
        if self._filing is None:
            return None
        rule = label(self._filing.rules(next(self._cells), verdict))
        self._counts[rule, verdict.final_decision, said] += 1
        return rule

    def slices(self) -> Iterator[Slice]:
        for metric, truths in _COUNTED.items():
            support, wrong, unanswered = Counter[str](), Counter[str](), Counter[str]()
            for (rule, true, said), times in self._counts.items():
                if true in truths:
                    support[rule] += times
                    wrong[rule] += 0 if said == true else times
                    unanswered[rule] += 0 if said else times
            for rule in sorted(support):
                yield Slice(
                    dimension="rule",
                    value=rule,
                    outcome=metric,
                    count=wrong[rule],
                    support=support[rule],
                    unanswered=unanswered[rule],
                )


class ByGroup:
    """The group that each wrong decision is blamed on. Without own names, none is."""

    def __init__(self, world: World | None, answers: Mapping[str, Answers]) -> None:
        self.slices: list[Slice] = []
        self._blamed: dict[str, tuple[str, str]] = {}
        self._plainest: dict[str, int] = {}
        if world is None or world.names is None:
            return
        findings = Findings(Engine(world), answers)
        for rank, alike in enumerate(findings.by_holders()):
            first, name = alike[0], findings.named(alike[0].holders)
            self._plainest[first.cells[0].cell_id] = rank
            for finding in alike:
                ids = (cell.cell_id for cell in finding.cells)
                self._blamed |= dict.fromkeys(ids, (name, findings.sentence([finding])))
            self.slices.append(
                Slice(
                    dimension="group",
                    value=name,
                    outcome="false_allow" if first.allowed else "false_deny",
                    count=sum(len(each.cells) for each in alike),
                    support=findings.support(first),
                )
            )

    def named(self, cases: Iterable[WrongCase]) -> Iterable[WrongCase]:
        """The cases with their groups, led by the plainest case of each group."""
        if not self._blamed:
            return cases
        ordered = sorted(cases, key=lambda case: self._plainest.get(case.id, len(self._plainest)))
        return map(self._with_group, ordered)

    def _with_group(self, case: WrongCase) -> WrongCase:
        if case.id not in self._blamed:
            return case
        name, why = self._blamed[case.id]
        outcome = "false_allow" if case.observed == "allow" else "false_deny"
        within = *case.within, ("group", name), ("outcome", outcome)
        return case._replace(kind=name, why=why, within=within)
