"""The changes that recipes make to a draft. A value may be a function of the draft."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from synthworld.wallet.generate.drafts import Draft, Recipe
from synthworld.wallet.generate.issuing import ABSENT, Token
from synthworld.wallet.generate.world import Authority, Signer, new_key
from synthworld.worlds.tokens.curves import SeededKey
from synthworld.worlds.tokens.jws import Jws

Edit = Callable[[Draft], object]

CREDENTIAL, BINDING, LIST = "main.credential", "main.binding", "main.status.token"
SOUND = "It is sound, unlike its twin ({})"
WITH_STATUS, WITHOUT_STATUS = {"needs": ("identity",)}, {"needs": ("education",)}
TOGETHER = {"needs": ("identity", "employment")}


def twins(rule: str, flaws: dict[str, Edit], **shared: Any) -> list[Recipe[Draft]]:
    """A recipe for each way of breaking a rule."""
    return [Recipe(rule, (SOUND, text), bad, **shared) for text, bad in flaws.items()]


def unusual(rule: str, oddities: dict[str, Edit], **shared: Any) -> list[Recipe[Draft]]:
    """Valid presentations. The twin of each is the same with a spoilt signature."""
    shared |= {"bad": forged(CREDENTIAL, flipped), "bad_rule": "issuer.signature"}
    spoilt = "A bit of the signature is flipped"
    return [Recipe(rule, (text, spoilt), both=odd, **shared) for text, odd in oddities.items()]


def each(*edits: Edit) -> Edit:
    return lambda draft: [edit(draft) for edit in edits]


def _made(value: Any, draft: Draft) -> Any:
    return value(draft) if callable(value) else value


def _members(place: str) -> Callable[..., Edit]:
    def edit(**members: Any) -> Edit:
        return lambda d: attrgetter(place)(d).update({k: _made(v, d) for k, v in members.items()})

    return edit


header, claims = _members(f"{CREDENTIAL}.header"), _members(f"{CREDENTIAL}.claims")
binding_header, binding = _members(f"{BINDING}.header"), _members(f"{BINDING}.claims")
list_header, list_claims = _members(f"{LIST}.header"), _members(f"{LIST}.claims")
reference = _members("main.status.pointer")
query = _members("main.query")


def setting(place: str, **values: Any) -> Edit:
    """Sets attributes. A function is stored as it is."""
    return lambda draft: vars(attrgetter(place)(draft)).update(values)


def after(seconds: float) -> Callable[[Draft], float]:
    return lambda draft: draft.now + seconds


def forged(token: str, forge: Callable[[Jws, SeededKey], object]) -> Edit:
    return setting(token, forge=forge)


def flipped(signed: Jws, key: SeededKey) -> Jws:
    return signed.with_a_bit_flipped()


def signed_anyway(signed: Jws, key: SeededKey) -> Jws:
    return signed._replace(signature=key.sign(signed.content.encode()))


def signature(make: Callable[[bytes], bytes]) -> Callable[[Jws, SeededKey], Jws]:
    return lambda signed, key: signed._replace(signature=make(signed.signature))


def signed_by(token: str, signer: Callable[[Draft], Signer]) -> Edit:
    return lambda draft: attrgetter(token)(draft).sign_with(signer(draft))


def signed_by_a_stranger(place: str, offers_key: bool = False) -> Edit:
    def edit(draft: Draft) -> None:
        token: Token = attrgetter(place)(draft)
        token.key = new_key(draft.scene.draws)
        if offers_key:
            token.header["jwk"] = token.key.jwk

    return edit


def another_issuer(draft: Draft) -> Authority:
    authorities = draft.scene.trust.authorities.values()
    return next(other for other in authorities if other is not draft.main.authority)


def noted(fragment: Callable[[Draft], Any]) -> Edit:
    """Adds an object's members: to the payload, to a plain array or within two disclosures.

    The rounds take turns at these places, since verifiers often check only one of them.
    """

    def edit(draft: Draft) -> None:
        scene, members = draft.scene, fragment(draft)
        match scene.round % (3 if "claims.recursive" in scene.rules else 2):
            case 1:
                members = {"notes": [members]}
            case 2:
                members = {"notes": scene.hidden([scene.hidden(members)])}
        draft.main.credential.claims.update(members)

    return edit


def sent(change: Callable[[list[str]], list[str]]) -> Edit:
    return setting("main", sent=change)


def hashed(make: Callable[[str, list[str]], str]) -> Edit:
    return setting("main", hashed=make)


waived = query(require_cryptographic_holder_binding=False)
unbound = each(waived, setting("main", is_bound=False))
keyless = claims(cnf=ABSENT)


def claim_text(name: str, ending: str = "") -> Any:
    return lambda d: f"{d.main.credential.claims[name]}{ending}"


def disclosed(name: str, value: Any = None) -> Edit:
    """Moves a claim into a disclosure, with a new value if one is given."""
    return claims(
        **{name: lambda d: d.scene.hidden(value(d) if value else d.main.credential.claims[name])}
    )
