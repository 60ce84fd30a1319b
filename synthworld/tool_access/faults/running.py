"""Putting the faulty servers to a package, to audit it or to diagnose a submission."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from msgspec import structs

from synthworld.core.canonical import canonical
from synthworld.core.package import Package
from synthworld.core.report import Audit, Finding, Suspect
from synthworld.scoring import shortcuts
from synthworld.scoring.diagnosis.marked import Profile
from synthworld.scoring.diagnosis.traits import RULE, RULE_GROUP, Trait
from synthworld.scoring.faults import Catalogue, Fault, FaultyAnswers
from synthworld.tool_access.faults import FAULTS
from synthworld.tool_access.placeholders import deployment_of
from synthworld.tool_access.records import CURRENT, PREVIOUS, REQUESTS, TOOLS, Request, Token, Tool
from synthworld.tool_access.task.checks import Benchmark, Check
from synthworld.tool_access.task.prediction import READER, Observation
from synthworld.tool_access.task.scoring import own_errors
from synthworld.tool_access.truth.rules import REPORTED, group_of, is_gated, reported_in
from synthworld.tool_access.truth.server import Server

Key = tuple[str, str]
"""A request's id, and a rule that is checked on it."""

_TOOL = Trait("the tool is {}")
_REVISION = Trait("the protocol revision is {}")


def _truth(check: Check) -> object:
    """A decision can be wrong in several ways. Any other check is only kept or not."""
    return check.expected if check.field == "decision" else True


def _outcomes(checks: Iterable[Check]) -> dict[Key, object]:
    """None if unanswered. An error that follows from another says nothing, so is None too."""
    checks = list(checks)
    outcomes = {(each.id, each.rule): _truth(each) if each.right else None for each in checks}
    for each in own_errors(checks):
        outcomes[each.id, each.rule] = each.observed if each.field == "decision" else each.right
    return outcomes


def _faulty_answers(
    package: Package, benchmark: Benchmark, own_tools: Iterable[Tool] = ()
) -> FaultyAnswers[type[Server]]:
    """A faulty server may remember, so it always gets every request."""
    deployment, tools = deployment_of(package.public), [*TOOLS.rows(package), *own_tools]

    @cache
    def errors_of(name: str) -> dict[Key, object]:
        server = FAULTS[name].system(deployment, tools)
        rows = {
            id: Observation(request_id=id, **server.answer(request))
            for id, request in benchmark.requests.items()
        }
        found = _outcomes(check for check in benchmark.checks(rows) if not check.right)
        return {key: outcome for key, outcome in found.items() if outcome is not None}

    def answer(fault: Fault[type[Server]], cases: Collection[Key]) -> dict[Key, object]:
        return errors_of(fault.name)

    return answer


def _guesses(package: Package, benchmark: Benchmark) -> dict[str, shortcuts.Guesses]:
    """Among variations only, since the plain request that they follow is always allowed."""
    placed = [(n, each) for n, each in enumerate(REQUESTS.rows(package)) if each.follows]
    requests = [request for _, request in placed]
    features: dict[str, Sequence[Hashable]] = {
        "id": [each.id[0] for each in requests],
        "position": [number * 10 // len(benchmark.requests) for number, _ in placed],
        "turn": [
            n > 0 and each.follows == requests[n - 1].follows for n, each in enumerate(requests)
        ],
        "tool": [each.tool for each in requests],
        "revision": [each.protocol for each in requests],
        "person": [canonical(each.token and each.token.claims.get("sub")) for each in requests],
    }
    answers = [benchmark.answers[each.id].expected for each in requests]
    return shortcuts.learnt(features, answers, [each.follows for each in requests])


def audit(package: Package) -> Audit:
    benchmark = Benchmark.of(package)
    silent = {id: Observation(request_id=id) for id in benchmark.requests}
    truth = {(each.id, each.rule): _truth(each) for each in benchmark.checks(silent)}
    answer, guesses = _faulty_answers(package, benchmark), _guesses(package, benchmark)
    return FAULTS.of_rules(benchmark.rules).audit("tool-access", truth, answer, guesses)


def _tool_called(row: Observation) -> Tool | None:
    if row.tool is None or row.tool_scope is None:
        return None
    return Tool(name=row.tool, scopes=tuple(row.tool_scope.split()))


def _with_scope(token: Token | None, scope: str | None) -> Token | None:
    if token is None or "scope" not in token.claims:
        return token
    return structs.replace(token, claims=token.claims | {"scope": scope or ""})


def _as_sent(request: Request, row: Observation) -> Request:
    """Which requests a fault gets wrong depends on the server's own tools and revisions."""
    if tool := _tool_called(row):
        request = structs.replace(
            request,
            tool=tool.name,
            token=_with_scope(request.token, row.token_scope),
            session_token=_with_scope(request.session_token, row.tool_scope),
        )
    if row.protocol is None:
        return request
    return structs.replace(request, protocol=CURRENT if row.protocol == CURRENT else PREVIOUS)


def _has_second_guard(request: Request) -> bool:
    """A transport may refuse it whatever the token, so its refusal clears a server of no fault."""
    return request.names_other_tool or request.session_token is not None


def diagnose(package: Package, predictions: Path) -> list[Finding] | None:
    """The gated rules come first. Each reported group then adds what explains its own errors."""
    benchmark, rows = Benchmark.of(package), READER.accepted(package.public, predictions)
    checks = {(each.id, each.rule): each for each in benchmark.checks(rows)}
    as_sent = {id: _as_sent(request, rows[id]) for id, request in benchmark.requests.items()}
    own_tools = filter(None, map(_tool_called, rows.values()))
    answer = _faulty_answers(package, replace(benchmark, requests=as_sent), own_tools)
    outcomes = _outcomes(checks.values())
    faults = FAULTS.of_rules(benchmark.rules)

    def profile(key: Key) -> Profile:
        (id, rule), row = key, rows[key[0]]
        request = as_sent[id]
        tool, revision = row.tool or request.tool, request.protocol
        traits = {RULE: rule, RULE_GROUP: group_of(rule), _TOOL: tool, _REVISION: revision}
        is_lucky = bool(checks[key].right) and _has_second_guard(request) and is_gated(rule)
        return Profile(id, rule, traits, checks[key].field, is_lucky)

    def among(keys: Iterable[Key], catalogue: Catalogue[type[Server]]) -> list[Finding] | None:
        cases = ((key, outcomes[key], _truth(checks[key])) for key in keys)
        return catalogue.diagnose(cases, answer, profile)

    parts = [among((key for key in checks if is_gated(key[1])), faults)]
    named = [faults[each.fault] for each in parts[0] or () if isinstance(each, Suspect)]
    if not named and parts[0] is not None:
        return parts[0]  # a fault of a reported group must not seem to explain these errors
    explained = {key for fault in named for key in answer(fault, ())}
    for group in REPORTED:
        keys = [key for key in checks if reported_in(key[1]) == group and key not in explained]
        parts.append(among(keys, faults.of_rules({rule for _, rule in keys})))
    if all(part is None for part in parts):
        return None
    return [finding for part in parts for finding in part or ()]
