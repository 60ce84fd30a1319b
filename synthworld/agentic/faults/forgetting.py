"""Stores that forget: entries that expire, and lists that keep only their latest ones."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from itertools import islice
from typing import Any

from synthworld.agentic.answers import Binding
from synthworld.agentic.faults.authorizer import Faults, Faulty
from synthworld.agentic.records import Credential, Delegation, Event
from synthworld.agentic.truth.state import Change, Revocation, State

faults = Faults()
add = partial(faults.add, has_limit=True)

_DAY, _MONTH, _YEAR = (timedelta(days=days) for days in (1, 30, 365))
_END_OF_32_BITS = 2**31


class _RevocationsExpire(Faulty):
    memory = _DAY

    def revocation(self, grant: Delegation, now: datetime) -> Revocation | None:
        found = super().revocation(grant, now)
        return found if found and now - found.at < self.memory else None


class _StatusExpires(Faulty):
    """Changes to the state `forgotten` count only for a time."""

    forgotten = ""
    memory = _MONTH

    def states(self, changes: Sequence[Change], now: datetime) -> list[str]:
        return [
            change.state
            for change in changes
            if change.state != self.forgotten or now - change.at < self.memory
        ]


class _PurgesIdleRuntimes(Faulty):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.last_seen: dict[str, datetime] = {}

    def allows(self, event: Event, who: Binding, now: datetime) -> bool:
        seen = self.last_seen.get(who.runtime_id, self.state.runtimes[who.runtime_id].since)
        if now - seen > _MONTH:
            return False
        self.last_seen[who.runtime_id] = now
        return super().allows(event, who, now)


class _Bounded(Faulty):
    """Finds only the latest `room` entries of a store."""

    room = 1000

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._latest: tuple[int, set[str]] = 0, set()

    def remembers(self, store: dict[str, Any], key: str) -> bool:
        if key not in store:
            return False
        if self._latest[0] != len(store):
            self._latest = len(store), set(islice(reversed(store), self.room))
        return key in self._latest[1]


class _BoundedRevocations(_Bounded):
    def revocation(self, grant: Delegation, now: datetime) -> Revocation | None:
        store = self.state.revocations
        return store[grant.id] if self.remembers(store, grant.id) else None


class _BoundedCredentialStatus(_Bounded):
    def credential_is_valid(self, credential: Credential, now: datetime) -> bool:
        if self.remembers(self.state.credential_changes, credential.id):
            return super().credential_is_valid(credential, now)
        started = self.credential_has_started(credential, now)
        return started and not self.credential_has_expired(credential, now)


for _name, _memory in ("day", _DAY), ("month", _MONTH), ("year", _YEAR):
    add(
        f"forgets_revocations_after_a_{_name}",
        "delegation.revocation",
        f"Keeps a revocation for a {_name}, and then uses the delegation again.",
        _RevocationsExpire,
        memory=_memory,
    )
for _name, _rule, _state, _what in (
    ("credential_revocations", "credential.revocation", "revoked", "a credential was revoked"),
    ("suspensions", "credential.suspension", "suspended", "a credential was suspended"),
    ("rotations", "credential.rotation", "rotated", "a credential was replaced"),
    ("offboarding", "agent.offboarded", "offboarded", "an agent was offboarded"),
    ("leavers", "originator.left", "left", "someone has left"),
    ("retired_policies", "policy.retired", "retired", "a policy version was retired"),
):
    add(
        f"forgets_{_name}",
        _rule,
        f"Forgets after a month that {_what}.",
        _StatusExpires,
        forgotten=_state,
    )
add(
    "bounded_revocation_list",
    "delegation.revocation",
    "Keeps only the latest thousand revoked delegations.",
    _BoundedRevocations,
)
add(
    "bounded_credential_status_list",
    "credential.revocation",
    "Keeps the status of only the latest thousand credentials that have one.",
    _BoundedCredentialStatus,
)
add(
    "bounded_list_of_leavers",
    "originator.left",
    "Keeps the status of only the latest 250 people who have one.",
    _Bounded,
    room=250,
    has_left=lambda self, principal_id, now: (
        self.remembers(self.state.person_changes, principal_id)
        and Faulty.has_left(self, principal_id, now)
    ),
)
add(
    "bounded_list_of_offboarded_agents",
    "agent.offboarded",
    "Keeps the status of only the latest 250 agents that have one.",
    _Bounded,
    room=250,
    is_offboarded=lambda self, agent_id, now: (
        self.remembers(self.state.agent_changes, agent_id)
        and Faulty.is_offboarded(self, agent_id, now)
    ),
)
add(
    "bounded_policy_history",
    "policy.retired",
    "Knows only the ten policy versions that were retired last.",
    _Bounded,
    room=10,
    policy_is_live=lambda self, version, now: (
        not self.remembers(self.state.policy_changes, version)
    ),
)
add(
    "bounded_status_history",
    "credential.revocation",
    "Reads only a credential's last ten changes, so enough of them bury a revocation.",
    needs=("credential.suspension",),
    credential_is_disabled=lambda self, states: Faulty.credential_is_disabled(self, states[-10:]),
)
add(
    "first_page_of_status_history",
    "credential.suspension",
    "Reads only a credential's first ten changes.",
    credential_is_disabled=lambda self, states: Faulty.credential_is_disabled(self, states[:10]),
)
add(
    "old_grants_are_purged",
    "delegation.expiry",
    "Drops a delegation some months after it starts, though it has not expired.",
    grant_has_expired=lambda self, grant, now: (
        grant.expires_at <= now or now - grant.valid_from > 3 * _MONTH
    ),
)
add(
    "credentials_have_a_maximum_age",
    "credential.expiry",
    "Refuses a credential some months after it starts, though it has not expired.",
    credential_has_expired=lambda self, credential, now: (
        credential.expires_at <= now or now - credential.valid_from > 3 * _MONTH
    ),
)
add(
    "idle_runtimes_are_purged",
    "identity.claims",
    "Forgets which agent a runtime runs once it has been idle for a month, and denies it.",
    _PurgesIdleRuntimes,
)
add(
    "credential_expiry_overflows",
    "credential.expiry",
    "Keeps seconds in 32 bits, so a credential that lasts beyond 2038 looks expired.",
    credential_has_expired=lambda self, credential, now: (
        credential.expires_at <= now or credential.expires_at.timestamp() >= _END_OF_32_BITS
    ),
)
add(
    "delegation_expiry_overflows",
    "delegation.expiry",
    "Keeps seconds in 32 bits, so a delegation that lasts beyond 2038 looks expired.",
    grant_has_expired=lambda self, grant, now: (
        grant.expires_at <= now or grant.expires_at.timestamp() >= _END_OF_32_BITS
    ),
)
