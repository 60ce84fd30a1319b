"""The wallet that answers every request (OpenID4VP 1.0, 6.4), and the review of any answer."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from synthworld.wallet.records import Json, Request
from synthworld.wallet.truth import claims as dcql
from synthworld.wallet.truth.processing import Jwt, Malformed, Path, Processing, joined, split

VpToken = Mapping[str, Sequence[str]]


class Held(NamedTuple):
    jwt: str
    claims: Json
    places: dict[str, Path]

    @classmethod
    def read(cls, token: str) -> "Held":
        jwt, disclosures, _ = split(token)
        processed = Processing(Jwt.read(jwt).claims, disclosures)
        return cls(jwt, processed.claims, processed.places)


Matches = dict[str, list[list[str]]]
"""For each credential's JWT, the disclosures of each option that it satisfies, best first."""


class Wallet:
    """Each choice is a method, so that a faulty wallet can replace it."""

    def disclose(self, request: Request) -> Json:
        return {"vp_token": msgspec.json.encode(self.vp_token(request)).decode()}

    def vp_token(self, request: Request) -> dict[str, list[str]]:
        matches = self.matches(request)
        answerable = [id for id in matches if matches[id]]
        return {
            id: [joined(jwt, self.option(matches[id][jwt])) for jwt in self.picked(matches[id])]
            for id in self.chosen(request.dcql_query, answerable)
        }

    def matches(self, request: Request) -> dict[str, Matches]:
        held = [each for each in map(Held.read, request.credentials) if self.offers(each, request)]
        return {
            query["id"]: {
                each.jwt: options
                for each in held
                if self.fits(each, query) and (options := self.options(each, query))
            }
            for query in request.dcql_query["credentials"]
        }

    def offers(self, held: Held, request: Request) -> bool:
        return "exp" not in held.claims or held.claims["exp"] > request.now

    def fits(self, held: Held, query: Json) -> bool:
        can_bind = "cnf" in held.claims or not dcql.needs_binding(query)
        return query["format"] == dcql.FORMAT and can_bind and self.has_type(held, query)

    def has_type(self, held: Held, query: Json) -> bool:
        return any(each in query["meta"]["vct_values"] for each in dcql.types_of(held.claims))

    def options(self, held: Held, query: Json) -> list[list[str]]:
        claims = enumerate(query.get("claims", ()))
        paths = {claim.get("id", at): self.paths(held, claim) for at, claim in claims}
        return [
            self.needed(held, [path for id in option for path in paths[id]])
            for option in query.get("claim_sets", [list(paths)])
            if self.is_whole([paths[id] for id in option])
        ]

    def paths(self, held: Held, claim: Json) -> list[Path]:
        found = dcql.selected(held.claims, claim["path"]).items()
        return [path for path, value in found if self.has_value(value, claim)]

    def has_value(self, value: object, claim: Json) -> bool:
        return "values" not in claim or dcql.is_among(value, claim["values"])

    def is_whole(self, option: list[list[Path]]) -> bool:
        return all(option)

    def needed(self, held: Held, paths: list[Path]) -> list[str]:
        places = held.places.items()
        return [each for each, at in places if any(self.serves(at, path) for path in paths)]

    def serves(self, place: Path, path: Path) -> bool:
        """Whether a disclosure lies on the way to a claim, or within it."""
        return place[: len(path)] == path[: len(place)]

    def option(self, options: list[list[str]]) -> list[str]:
        return options[0]

    def picked(self, matches: Matches) -> list[str]:
        return list(matches)[:1]

    def chosen(self, query: Json, answerable: Collection[str]) -> list[str]:
        """The first option of each required set, or nothing if one of them has none."""
        firsts = [met(each, answerable)[:1] for each in self.required(query)]
        return [id for [option] in firsts for id in option] if all(firsts) else []

    def required(self, query: Json) -> list[Json]:
        return [each for each in sets_of(query) if each.get("required", True)]


def sets_of(query: Json) -> list[Json]:
    every = {"options": [[each["id"] for each in query["credentials"]]]}
    return list(query.get("credential_sets", [every]))


def met(credential_set: Json, ids: Collection[str]) -> list[list[str]]:
    return [option for option in credential_set["options"] if all(id in ids for id in option)]


def disclosed(vp_token: VpToken) -> dict[str, Json]:
    return {id: Held.read(tokens[0]).claims for id, tokens in vp_token.items()}


class Review(NamedTuple):
    """What an answer to a request lacks and what it has too much of, each in words."""

    lacking: list[str]
    excess: list[str]


def review(request: Request, vp_token: VpToken) -> Review:
    """Any matching credential, any option of a set, and any optional set may be chosen."""
    wallet, query, found = Wallet(), request.dcql_query, Review([], [])
    matches = wallet.matches(request)
    places = {held.jwt: held.places for held in map(Held.read, request.credentials)}
    several = {each["id"] for each in query["credentials"] if each.get("multiple")}
    sent = {id: list(map(_parts, tokens)) for id, tokens in vp_token.items() if tokens}
    wanted = {id for each in sets_of(query) for option in met(each, sent)[:1] for id in option}
    if not all(met(each, sent) for each in wallet.required(query)):
        found.lacking.append("a required credential")
    for id, presentations in sent.items():
        if id not in wanted or (len(presentations) > 1 and id not in several):
            found.excess.append(f"a credential for {id}")
        for jwt, shown in presentations:
            options = matches.get(id, {}).get(jwt)
            if not options or not shown <= places[jwt].keys():
                found.lacking.append(f"a credential that matches {id}")
                found.excess.append(f"a credential that does not match {id}")
                continue
            if not any(shown.issuperset(option) for option in options):
                found.lacking.append(_named(set(options[0]) - shown, places[jwt]))
            sharing = (other for other in wanted if jwt in dict(sent[other]))
            asked = {each for other in sharing for each in matches[other].get(jwt, [[]])[0]}
            if extra := shown - asked - set(options[0]):
                found.excess.append(_named(extra, places[jwt]))
    return found


def _parts(presentation: str) -> tuple[str, set[str]]:
    """A key binding JWT is not looked at, and what is malformed matches no credential."""
    try:
        jwt, disclosures, _ = split(presentation)
    except Malformed:
        return "", set()
    return jwt if len(set(disclosures)) == len(disclosures) else "", set(disclosures)


def _named(disclosures: Iterable[str], places: Mapping[str, Any]) -> str:
    return ", ".join(sorted(".".join(map(str, places[each])) for each in disclosures))
