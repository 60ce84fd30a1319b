"""Twins about a credential's status, and the list that gives it."""

from typing import Any

from synthworld.wallet.generate import edits as e
from synthworld.wallet.generate.drafts import Draft, Recipe
from synthworld.wallet.generate.edits import (
    LIST,
    WITH_STATUS,
    after,
    twins,
)
from synthworld.wallet.generate.issuing import ABSENT, LIST_BYTES, concealed, stored
from synthworld.wallet.generate.world import CHANGED_BY, DAY, HOUR, new_key, seconds
from synthworld.worlds.tokens.encoding import base64url

_ZEROS, _EMPTY_LIST = base64url(bytes(LIST_BYTES)), base64url(stored(bytes(LIST_BYTES)))


def _marked(status: int, bits: int = 2, index: int | None = None) -> dict[str, Any]:
    """Twins share a list. The bad one's entry lies where a reader from the top bit looks."""

    def both(d: Draft) -> None:
        listed = d.main.status
        assert listed
        marked = listed.index if index is None else index
        listed.bits, listed.index = bits, marked ^ max(8 // bits - 1, 1)
        listed.statuses = {marked: status, listed.index: 0}
        listed.pointer["idx"] = listed.index

    return {"both": both, "bad": e.reference(idx=lambda d: next(iter(d.main.status.statuses)))}


def _replaced(change: str, text: str) -> Recipe[Draft]:
    """The credential from before a change in the holder's life, and the one that replaced it."""

    def outdated(d: Draft) -> None:
        holder, claims = d.scene.holder, d.main.credential.claims
        if change in CHANGED_BY:
            day = next(each.on for each in holder.person.changes if each.kind == change)
            claims |= concealed(holder.facts_before(d.main.kind, day), d.scene.draws)
            claims["iat"] = claims["nbf"] = seconds(day) - DAY
            d.main.ask(*(each["path"] for each in d.main.query["claims"]))
        else:
            d.main.binding.key = new_key(d.scene.draws)
            claims["cnf"] = {"jwk": d.main.binding.key.jwk}
            claims["iat"] = claims["nbf"] = claims["iat"] - HOUR

    edits = _marked(1)
    needs = (CHANGED_BY[change], change) if change in CHANGED_BY else ("identity",)
    texts = f"It was issued anew after {text}", f"It was revoked after {text}"
    bad = e.each(edits["bad"], outdated)
    return Recipe("status.revoked", texts, bad, both=edits["both"], needs=needs)


def _status(rule: str, text: str, edits: dict[str, Any]) -> Recipe[Draft]:
    return Recipe(rule, (e.SOUND, text), needs=("identity",), **edits)


def _own_list(d: Draft) -> None:
    """Where twins' lists differ, so do their addresses, since a verifier may cache a list."""
    listed = d.main.status
    assert listed
    listed.pointer["uri"] = listed.token.claims["sub"] = f"{listed.pointer['uri']}-{d.nonce[:8]}"


_OWN_LIST: dict[str, Any] = {"both": _own_list, **WITH_STATUS}

RECIPES = [
    _replaced("move", "a move"),
    _replaced("name_change", "a change of name"),
    _replaced("job_change", "a change of job"),
    _replaced("lost_device", "the loss of a device"),
    _status("status.revoked", "It is revoked, at index 0", _marked(1, index=0)),
    _status("status.suspended", "It is suspended", _marked(2)),
    _status("status.suspended", "Its status is 3", _marked(3)),
    _status(
        "status.suspended", "Its status is 128", _marked(128, 8) | {"uses": ("status.widths",)}
    ),
    *(
        _status("status.widths", f"It is revoked in a list of width {bits}", _marked(1, bits))
        for bits in (1, 4, 8)
    ),
    *twins(
        "status.available",
        {"The list cannot be fetched": e.setting("main.status", is_served=False)},
        **_OWN_LIST,
    ),
    *twins(
        "status.signature",
        {
            "The list's signature is spoilt": e.forged(LIST, e.flipped),
            "The list's signature has bytes after it": e.forged(
                LIST, e.signature(lambda each: each * 2)
            ),
            "A stranger signed the list, with their key in its header": e.signed_by_a_stranger(
                LIST, True
            ),
            "The list's alg is none": e.list_header(alg="none"),
            "Another issuer signed the list": e.signed_by(
                LIST, lambda d: e.another_issuer(d).current
            ),
        },
        **_OWN_LIST,
    ),
    *twins(
        "status.form",
        {
            "The list's typ is JWT": e.list_header(typ="JWT"),
            "The list has no iat": e.list_claims(iat=ABSENT),
            "The list is not compressed": e.list_claims(status_list={"bits": 2, "lst": _ZEROS}),
            "The list has 3 bits an entry": e.list_claims(
                status_list={"bits": 3, "lst": _EMPTY_LIST}
            ),
        },
        **_OWN_LIST,
    ),
    *twins(
        "status.subject",
        {
            "It is the issuer's list for another address": e.list_claims(
                sub=e.claim_text("iss", "/status/0")
            ),
            "The list has no sub": e.list_claims(sub=ABSENT),
        },
        **_OWN_LIST,
    ),
    *twins("status.expiry", {"The list has expired": e.list_claims(exp=after(-HOUR))}, **_OWN_LIST),
    *twins(
        "status.index",
        {
            "idx is just past the end": e.reference(idx=LIST_BYTES * 4),
            "idx is -1": e.reference(idx=-1),
            "idx is a word": e.reference(idx="first"),
        },
        both=lambda d: d.main.status.statuses.update({LIST_BYTES * 4 - 1: 0}),
        good=e.reference(idx=LIST_BYTES * 4 - 1),
        **WITH_STATUS,
    ),
]
