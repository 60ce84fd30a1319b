"""Twins about disclosures and digests, and valid presentations that are hard to process."""

import json
from base64 import b64encode, urlsafe_b64encode
from collections.abc import Callable
from typing import Any

from synthworld.wallet.generate import edits as e
from synthworld.wallet.generate.drafts import Draft, Recipe
from synthworld.wallet.generate.edits import SOUND, Edit, noted, twins, unusual
from synthworld.wallet.generate.issuing import ABSENT, Hidden, Writing, salt, spelt
from synthworld.wallet.truth.processing import digest, joined
from synthworld.worlds.tokens.encoding import base64url, from_base64url
from synthworld.worlds.tokens.jws import encoded

Hide = Callable[..., Hidden]
Fragment = Callable[[Hide], Any]
"""Makes members of an object, given the function that hides a value."""

_WIDE = "Zoë ????>>>> 李 🌍"
"""Its base64 has characters in which the two alphabets differ, however it is aligned."""


def _edit(fragment: Fragment) -> Edit:
    return noted(lambda draft: fragment(draft.scene.hidden))


def _flaws(rule: str, good: Fragment, flaws: dict[str, Fragment]) -> list[Recipe[Draft]]:
    return twins(rule, {text: _edit(each) for text, each in flaws.items()}, good=_edit(good))


def _odd(rule: str, oddities: dict[str, Fragment]) -> list[Recipe[Draft]]:
    return unusual(rule, {text: _edit(each) for text, each in oddities.items()})


def _property(written: Writing = encoded, value: Any = "none") -> Fragment:
    return lambda hide: {"remark": hide(value, written)}


def _element(written: Writing = encoded) -> Fragment:
    return lambda hide: {"remarks": [hide("none", written)]}


def _parts(change: Callable[[list[Any]], Any]) -> Writing:
    return lambda parts: encoded(change(parts))


def _named(name: object) -> Writing:
    return _parts(lambda parts: [parts[0], name, parts[2]])


def _bytes(change: Callable[[bytes], bytes]) -> Writing:
    return lambda parts: base64url(change(from_base64url(encoded(parts))))


def _padded(parts: list[Any]) -> str:
    data = from_base64url(encoded(parts))
    return urlsafe_b64encode(data if len(data) % 3 else data + b" ").decode()


def _other_alphabet(parts: list[Any]) -> str:
    return b64encode(from_base64url(encoded(parts))).decode().rstrip("=")


def _decoy(hide: Hide) -> str:
    return digest(hide(None).salt)


def _repeated(
    text: str, shape: Callable[[Any, Any], Any], make: Callable[[Hide], Any], **others: Any
) -> Recipe[Draft]:
    """The good twin has two digests where the bad one has the same one twice."""
    good = _edit(lambda hide: shape(make(hide), make(hide)))
    bad = _edit(lambda hide: shape(same := make(hide), same))
    return Recipe("digest.unique", (SOUND, text), bad, good, **others)


def _beside(text: str, taken: Callable[[Hide], Any]) -> Recipe[Draft]:
    """The bad twin's disclosure takes the name of its neighbour."""
    bad = _edit(lambda hide: {"status_note": taken(hide), "x": hide("new", _named("status_note"))})
    good = _edit(lambda hide: {"status_note": taken(hide), "status_date": hide("new")})
    return Recipe("disclosure.collision", (SOUND, text), bad, good)


def _appended(*parts: Any) -> Edit:
    return lambda d: e.sent(lambda sent: [*sent, encoded([salt(d.scene.draws), *parts])])(d)


def _altered(disclosures: list[str]) -> list[str]:
    return [
        *disclosures[:-1],
        _bytes(lambda data: data.replace(b"none", b"paid"))(_last(disclosures)),
    ]


def _last(disclosures: list[str]) -> Any:
    return json.loads(from_base64url(disclosures[-1]))


def _quoted(draft: Draft) -> None:
    """A verifier that searches the payload's text finds this digest."""
    disclosure = encoded([salt(draft.scene.draws), "remark", "none"])
    draft.main.credential.claims["checksum"] = digest(disclosure)
    draft.main.sent = lambda sent: [*sent, disclosure]


def _listed_twice(hide: Hide) -> Any:
    return dict.fromkeys("ab", hide("none", _named("remark")))


def _joined(join: Callable[[str, list[str]], str]) -> Edit:
    return e.setting("main", joined=join)


def _nothing_hidden(draft: Draft) -> None:
    draft.main.ask()
    draft.main.credential.claims |= draft.scene.holder.facts[draft.main.kind]


_REMARK = e.claims(remark=lambda d: d.scene.hidden("none"))

FLAWED = [
    *twins(
        "format.compact",
        {"A tilde is doubled before the key binding JWT": e.sent(lambda sent: [*sent, ""])},
    ),
    *twins(
        "format.compact",
        {
            "The last tilde is missing": _joined(lambda jwt, ds: joined(jwt, ds)[:-1]),
            "A disclosure is empty": _joined(lambda jwt, ds: joined(jwt, ["", *ds])),
            "The JWT has a fourth part": _joined(lambda jwt, ds: joined(f"{jwt}.e30", ds)),
        },
        both=e.each(_REMARK, e.unbound),
        uses=("support.unbound",),
    ),
    *twins(
        "format.compact",
        {"It is a bare JWT, without a tilde": _joined(lambda jwt, ds: jwt)},
        both=e.each(lambda d: d.main.ask(), e.unbound),
        uses=("support.unbound", "claims.none"),
    ),
    *twins(
        "digest.algorithm",
        {
            f"_sd_alg is {json.dumps(name)}": e.claims(_sd_alg=name)
            for name in ("md5", "sha-1", "sha-256-32", "SHA-256", "unknown", 256)
        },
    ),
    *_flaws(
        "digest.top-level",
        lambda hide: {"remark": {"hash": "sha-256"}},
        {"A nested object has _sd_alg": lambda hide: {"remark": {"_sd_alg": "sha-256"}}},
    ),
    *_flaws(
        "digest.list",
        lambda hide: {"remark": {"_sd": [_decoy(hide)]}},
        {
            "_sd is a string": lambda hide: {"remark": {"_sd": _decoy(hide)}},
            "_sd holds a number": lambda hide: {"remark": {"_sd": [_decoy(hide), 7]}},
        },
    ),
    *_flaws(
        "digest.placeholder",
        lambda hide: {"remarks": [{"...": _decoy(hide)}]},
        {
            "A placeholder has a second key": lambda h: {"remarks": [{"...": _decoy(h), "a": 1}]},
            "A placeholder holds an array": lambda h: {"remarks": [{"...": [_decoy(h)]}]},
        },
    ),
    _repeated("One digest is twice in an _sd", lambda a, b: {"remark": {"_sd": [a, b]}}, _decoy),
    _repeated(
        "One disclosure fills two objects",
        lambda a, b: {"old": {"remark": a}, "new": {"remark": b}},
        lambda hide: hide("none"),
    ),
    _repeated(
        "One disclosure fills two elements", lambda a, b: {"remarks": [a, b]}, lambda h: h(1)
    ),
    _repeated(
        "One digest is in an _sd and in an array",
        lambda a, b: {"remark": {"_sd": [a]}, "remarks": [{"...": b}]},
        _decoy,
    ),
    *_flaws("digest.unique", _property(), {"A disclosed digest is twice in an _sd": _listed_twice}),
    _repeated(
        "A digest recurs within a disclosure",
        lambda a, b: {"remark": {"_sd": [a]}, "annex": Hidden({"_sd": [b]}, a[:22])},
        _decoy,
        uses=("claims.recursive",),
    ),
    *_flaws(
        "disclosure.base64url",
        _property(value="????>>>>"),
        {
            "A disclosure is padded": _property(_padded, "????>>>>"),
            "A disclosure is in standard base64": _property(_other_alphabet, "????>>>>"),
        },
    ),
    *_flaws(
        "disclosure.json",
        _property(),
        {
            "A disclosure's JSON is cut short": _property(_bytes(lambda data: data[:-1])),
            "A disclosure's JSON has text after it": _property(_bytes(lambda data: data + b"x")),
            "A disclosure is not UTF-8": _property(_bytes(lambda data: data[:-3] + b'\xff"]')),
        },
    ),
    *_flaws(
        "disclosure.shape",
        _property(),
        {
            "A property's disclosure has two parts": _property(_parts(lambda p: p[:2])),
            "A property's disclosure has four parts": _property(_parts(lambda p: [*p, 1])),
            "A disclosure is an object": _property(
                _parts(lambda p: dict(zip("012", p, strict=True)))
            ),
            "A disclosure is a string of three letters": _property(_parts(lambda p: p[0][:3])),
        },
    ),
    *_flaws(
        "disclosure.shape",
        _element(),
        {
            "An element's disclosure has three parts": _element(_parts(lambda p: [*p, "x"])),
            "An element's disclosure has one part": _element(_parts(lambda p: p[:1])),
        },
    ),
    *_flaws(
        "disclosure.strings",
        _property(),
        {
            "A salt is a number": _property(_parts(lambda p: [10**15, *p[1:]])),
            "A name is a number": _property(_named(7)),
        },
    ),
    *_flaws(
        "disclosure.reserved",
        _property(value=["none"]),
        {f"A disclosure is named {n}": _property(_named(n), ["none"]) for n in ("_sd", "...")},
    ),
    _beside("A disclosure has a plain claim's name", lambda hide: "old"),
    _beside("A disclosure has the name of a claim that is null", lambda hide: None),
    _beside("Two disclosures have one name", lambda hide: hide("old")),
    *twins(
        "disclosure.referenced",
        {
            "A property is made up": _appended("remark", "none"),
            "An element is made up": _appended("none"),
            "A digest is only an ordinary claim's value": _quoted,
        },
    ),
    *twins(
        "disclosure.referenced", {"A disclosed value is altered": e.sent(_altered)}, both=_REMARK
    ),
    *twins(
        "disclosure.referenced",
        {"A disclosure is sent without its parent": e.sent(lambda sent: sent[:-1])},
        both=e.claims(remark=lambda d: d.scene.hidden({"text": d.scene.hidden("none")})),
        uses=("claims.recursive",),
    ),
    *twins(
        "disclosure.referenced",
        {"A credential without digests gets a disclosure": _appended("remark", "none")},
        both=e.each(_nothing_hidden, e.claims(_sd_alg=ABSENT)),
        uses=("claims.none", "support.optional"),
    ),
    *twins(
        "disclosure.once",
        {"A disclosure is sent twice": e.sent(lambda sent: [*sent, sent[-1]])},
    ),
]

_VALUES: tuple[Any, ...] = False, 0, None, [], {}, -1.5, "0", [None]

VALID = [
    *unusual(
        "claims.none",
        {"Every disclosure is withheld": lambda d: d.main.ask(), "It has no _sd": _nothing_hidden},
    ),
    *unusual(
        "claims.order",
        {
            "The disclosures are reversed": e.each(
                _edit(lambda hide: {"remarks": [hide(1), hide(2), hide(3)]}),
                e.sent(lambda sent: sent[::-1]),
            )
        },
    ),
    *_odd(
        "claims.recursive",
        {
            "Objects are disclosed four deep": lambda h: {
                "a": h({"b": h({"c": h({"d": h(1), "e": h(2, shown=False)})})})
            },
            "Disclosed elements hold arrays and objects": lambda h: {
                "a": h([h([h(1), h(2, shown=False), [h(3)]]), h({"b": h([h(4)])})])
            },
        },
    ),
    *_odd(
        "claims.arrays",
        {
            "An array mixes plain, shown and withheld elements": lambda h: {
                "a": [h(1, shown=False), 2, h(3), {"...": _decoy(h)}, h(3), h(4, shown=False)]
            },
            "Plain arrays in arrays hold digests": lambda h: {"a": [[h(1), [h(2)]], [{"b": h(3)}]]},
        },
    ),
    *_odd(
        "claims.cleanup",
        {
            "An object and an array are left empty": lambda h: {
                "a": {"b": h(1, shown=False)},
                "c": [h(2, shown=False)],
                "d": {"_sd": []},
            }
        },
    ),
    *_odd(
        "claims.values",
        {
            "Properties are false, 0, null or empty": lambda h: {
                f"v{at}": h(value) for at, value in enumerate(_VALUES)
            },
            "Elements are false, 0, null or empty": lambda h: {"a": list(map(h, _VALUES))},
            "Plain claims are false, 0, null or empty": lambda h: {"a": list(_VALUES), "b": None},
        },
    ),
    *_odd(
        "claims.text",
        {
            "A value has letters of several scripts": _property(value=_WIDE),
            "A value is written with escapes": _property(spelt(), f'{_WIDE} "~" \\ /'),
            "A disclosure has line breaks": _property(spelt(indent=1)),
        },
    ),
    *_odd(
        "claims.names",
        {
            "Names have dots, tildes and accents": lambda h: {
                "a.b": h(1),
                "a": {"b": h(2)},
                "~é/0": h(3),
                "_sd_note": h(4),
            },
            "Nested claims are named like registered ones": lambda h: {
                "permit": {"exp": h(1), "iss": h("town hall"), "status": h("lapsed")}
            },
            "A name is empty": lambda h: {"a": {"": h(1)}},
        },
    ),
    *_odd(
        "claims.built-in-names",
        {
            "Claims are named constructor and __proto__": lambda h: {
                "constructor": h(1),
                "__proto__": h(2),
            }
        },
    ),
    *unusual(
        "support.hashes", {f"_sd_alg is {n}": e.claims(_sd_alg=n) for n in ("sha-384", "sha-512")}
    ),
]

RECIPES = [*FLAWED, *VALID]
