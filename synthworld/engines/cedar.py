"""Cedar, in process."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

import msgspec

from synthworld.engines.policy import PolicyFile, about, extra
from synthworld.engines.watch import Misbehaviour

Uid = dict[str, str]

_KEPT_ENTITY_SETS = 8192


def uid(kind: str, id: str) -> Uid:
    return {"type": kind, "id": id}


def ref(kind: str, id: str) -> dict[str, Uid]:
    """An entity as the value of an attribute."""
    return {"__entity": uid(kind, id)}


def entity(kind: str, id: str, attrs: Mapping[str, Any], parents: Iterable[Uid] = ()) -> Any:
    return {"uid": uid(kind, id), "attrs": attrs, "parents": list(parents)}


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Cedar:
    def __init__(self, policy: PolicyFile) -> None:
        self._cedar = extra("cedar", "cedarpy")
        self.about = about("cedarpy", policy)
        self._allow, self._undecided = self._cedar.Decision.Allow, self._cedar.Decision.NoDecision
        self._parse = lru_cache(_KEPT_ENTITY_SETS)(self._cedar.Entities.from_json_str)
        try:
            self._policies = self._cedar.PolicySet.from_str(policy.text)
        except ValueError as error:
            raise policy.refused("Cedar", error) from None

    def entities(self, entities: list[Any]) -> object:
        return self._parse(_json(entities))

    def allows(
        self, principal: Uid, action: Uid, resource: Uid, context: object, entities: object
    ) -> bool:
        return self.asking(principal, action, context)(resource, entities)

    def asking(self, principal: Uid, action: Uid, context: object) -> Callable[[Uid, object], bool]:
        """Asks the same about any resource, among its entities."""
        request = {"principal": principal, "action": action, "context": _json(context)}
        return lambda resource, entities: self._allows(request | {"resource": resource}, entities)

    def _allows(self, request: object, entities: object) -> bool:
        """Cedar skips a policy that errs, a `forbid` too. So any error ends the run."""
        [result] = self._cedar.is_authorized_batch([request], self._policies, entities)
        decision = result.decision
        if result.diagnostics.errors or decision is self._undecided:
            cause = f"met a policy error: {'; '.join(result.diagnostics.errors)}"
            raise Misbehaviour(cause, "mend the policy; guard an optional attribute with `has`")
        return decision is self._allow
