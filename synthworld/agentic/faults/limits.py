"""Mistakes about ceilings, budgets and counts of uses."""

import struct
from collections.abc import Callable, Hashable
from datetime import datetime

from msgspec.structs import replace

from synthworld.agentic.answers import Binding
from synthworld.agentic.faults.authorizer import Faults, Faulty, always
from synthworld.agentic.records import Attempt, Delegation, Event
from synthworld.agentic.truth.decision import Ruling
from synthworld.agentic.truth.spending import Tally

faults = Faults()
add = faults.add

_COUNTED = "limits.budget|limits.uses"


def _int32(number: int) -> int:
    return (number + 2**31) % 2**32 - 2**31


def _float32(number: int) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0])


add(
    "ignores_ceiling",
    "limits.ceiling",
    "Does not check an amount against max_amount.",
    lacks=True,
    within_ceiling=always,
)
for _name, _description, _within in (
    ("exclusive", "Refuses an amount that equals the ceiling.", lambda a, most: a < most),
    (
        "as_text",
        "Compares an amount with its ceiling as text.",
        lambda a, most: str(a) <= str(most),
    ),
    (
        "in_32_bits",
        "Reads an amount into 32 bits, so a huge one wraps round.",
        lambda a, most: _int32(a) <= most,
    ),
    (
        "as_float",
        "Compares amounts as 32-bit floats.",
        lambda a, most: _float32(a) <= _float32(most),
    ),
    ("zero_is_none", "Reads a ceiling of 0 as no ceiling.", lambda a, most: not most or a <= most),
):
    add(f"ceiling_{_name}", "limits.ceiling", _description, within_ceiling=staticmethod(_within))


class _CeilingAsBudget(Faulty):
    def spent(self, link: Delegation, attempt: Attempt, who: Binding, now: datetime) -> Tally:
        self.so_far = super().spent(link, attempt, who, now)
        return self.so_far

    def within_ceiling(self, amount: int, ceiling: int) -> bool:
        return self.so_far.amount + amount <= ceiling


add(
    "ceiling_as_budget",
    "limits.ceiling",
    "Adds up amounts against a ceiling that is for each action alone.",
    _CeilingAsBudget,
)

add("ignores_budget", "limits.budget", "Does not check a budget.", lacks=True, within_budget=always)
for _name, _description, _fits in (
    (
        "per_action",
        "Holds each amount against the whole budget, and adds nothing up.",
        lambda a, spent, most: a <= most,
    ),
    (
        "exclusive",
        "Refuses an amount that spends a budget exactly.",
        lambda a, spent, most: spent + a < most,
    ),
    (
        "overshoots",
        "Allows any amount while some budget is left.",
        lambda a, spent, most: spent < most,
    ),
    (
        "zero_is_none",
        "Reads a budget of 0 as no budget.",
        lambda a, spent, most: not most or spent + a <= most,
    ),
    (
        "charged_twice",
        "Charges each amount twice, as when it is reserved and then settled.",
        lambda a, spent, most: 2 * spent + a <= most,
    ),
):
    add(f"budget_{_name}", "limits.budget", _description, within_budget=staticmethod(_fits))

add("ignores_use_count", "limits.uses", "Does not count uses.", lacks=True, has_use_left=always)
for _name, _description, _left in (
    ("one_use_too_many", "Allows one action more than max_uses.", lambda uses, most: uses <= most),
    (
        "one_use_too_few",
        "Counts an action before it checks it, so the last use is refused.",
        lambda uses, most: uses + 1 < most,
    ),
    (
        "single_use_only",
        "Marks a counted delegation as used after one action.",
        lambda uses, most: uses < min(most, 1),
    ),
    (
        "zero_uses_is_none",
        "Reads a max_uses of 0 as no limit.",
        lambda uses, most: not most or uses < most,
    ),
):
    add(_name, "limits.uses", _description, has_use_left=staticmethod(_left))


class _OnlyAmountsCount(Faulty):
    def spend(self, grant: Delegation, attempt: Attempt, who: Binding, now: datetime) -> None:
        if attempt.amount or self.needs_approval(grant):
            super().spend(grant, attempt, who, now)


add(
    "free_actions_are_no_use",
    "limits.uses",
    "Records only actions that have an amount, so the others never use a delegation up.",
    _OnlyAmountsCount,
)


class _Miscounting(Faulty):
    """Keeps one field of the tally under a wrong key, and the other under the right one."""

    field: str
    key: Callable[[Delegation, Attempt, Binding, datetime], Hashable]

    def spend(self, grant: Delegation, attempt: Attempt, who: Binding, now: datetime) -> None:
        super().spend(grant, attempt, who, now)
        keys = [self.key(link, attempt, who, now) for link in self.charged(grant)]
        self.spending.charge(keys, who.action_event_id, attempt.amount or 0)

    def spent(self, link: Delegation, attempt: Attempt, who: Binding, now: datetime) -> Tally:
        wrong = self.spending.of_others(self.key(link, attempt, who, now), who.action_event_id)
        right = super().spent(link, attempt, who, now)
        return right._replace(**{self.field: getattr(wrong, self.field)})


class _DenialsSpend(Faulty):
    field: str

    def act(self, attempt: Attempt, who: Binding, now: datetime) -> Ruling:
        ruling = super().act(attempt, who, now)
        if ruling.grant and ruling.reasons:
            keys = [(link.id, "denied") for link in self.charged(ruling.grant)]
            self.spending.charge(keys, who.action_event_id, attempt.amount or 0)
        return ruling

    def spent(self, link: Delegation, attempt: Attempt, who: Binding, now: datetime) -> Tally:
        denied = self.spending.of_others((link.id, "denied"), who.action_event_id)
        right = super().spent(link, attempt, who, now)
        return right._replace(
            **{self.field: getattr(right, self.field) + getattr(denied, self.field)}
        )


_WRONG_KEYS = (
    (
        "per_runtime",
        "in each runtime, so every replica has its own",
        (),
        lambda link, attempt, who, now: (link.id, who.runtime_id),
    ),
    (
        "per_resource",
        "for each resource, and not for the delegation",
        (),
        lambda link, attempt, who, now: (link.id, attempt.resource_id),
    ),
    (
        "per_hour",
        "for an hour at a time, as a rate limiter does",
        (),
        lambda link, attempt, who, now: (link.id, now.timestamp() // 3600),
    ),
    (
        "per_agent",
        "for the agent, so its delegations drain each other",
        ("delegation.selection", "capability.scope"),
        lambda link, attempt, who, now: (link.grantee_agent_id, link.originating_principal_id),
    ),
)
for _noun, _field, _tally in ("budget", "amount", "spending"), ("uses", "uses", "uses"):
    for _name, _where, _needs, _key in _WRONG_KEYS:
        add(
            f"{_noun}_{_name}",
            f"limits.{_noun}",
            f"Counts {_tally} {_where}.",
            _Miscounting,
            _needs,
            has_limit=_name == "per_hour",
            field=_field,
            key=staticmethod(_key),
        )

add(
    "denials_spend_budget",
    "limits.budget",
    "Charges a budget for attempts that it denies.",
    _DenialsSpend,
    field="amount",
)
add(
    "denials_count_as_uses",
    "limits.uses",
    "Counts an attempt that it denies as a use.",
    _DenialsSpend,
    ("limits.ceiling|credential.runtime",),
    field="uses",
)


def _own(self: Faulty, grant: Delegation) -> list[Delegation]:
    return [grant]


add(
    "ignores_ancestors_limits",
    "limits.ancestors",
    "Knows only the limits of the delegation that the agent holds.",
    lacks=True,
    limiting=_own,
    charged=_own,
)
add(
    "ancestors_not_charged",
    "limits.ancestors",
    "Checks an ancestor's limits, and charges only the delegation that is used.",
    needs=(_COUNTED,),
    charged=_own,
)
add(
    "ancestors_not_checked",
    "limits.ancestors",
    "Charges every ancestor, and checks only the delegation that is used.",
    limiting=_own,
)
add(
    "nearest_limit_wins",
    "limits.ancestors",
    "Lets a child's limits replace those of its ancestors.",
    limiting=lambda self, grant: Faulty.limiting(self, grant)[:1],
)
add(
    "root_limit_only",
    "limits.ancestors",
    "Checks the limits at the top of a chain, and not a child's lower ones.",
    limiting=lambda self, grant: Faulty.limiting(self, grant)[-1:],
)
add(
    "limits_reach_one_level",
    "limits.ancestors",
    "Checks and charges a delegation and its parent, and nothing further up.",
    needs=(_COUNTED,),
    limiting=lambda self, grant: Faulty.limiting(self, grant)[:2],
    charged=lambda self, grant: Faulty.charged(self, grant)[:2],
    has_limit=True,
)
add(
    "child_exhausts_parent",
    "limits.ancestors",
    "Shuts a delegation once a child has no budget or use left for the request.",
    needs=(_COUNTED,),
    limiting=lambda self, grant: [
        *Faulty.limiting(self, grant),
        *(self.state.delegations[id] for id in self.state.children.get(grant.id, ())),
    ],
)


def _as_a_new_action(
    self: Faulty, event: Event, who: Binding, now: datetime, then: bool
) -> tuple[bool, bool]:
    return then, self.allows(event, replace(who, action_event_id=f"audit of {event.id}"), now)


add(
    "audit_counts_own_use",
    "audit.current_state",
    "Answers the audit as if each action were new, so its own spending or approval counts twice.",
    needs=(f"{_COUNTED}|approval.once",),
    at_audit=_as_a_new_action,
)
