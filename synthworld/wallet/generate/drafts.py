"""A plain and valid presentation as a draft, and the recipes that make twins of it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from synthworld.core.draws import Draws
from synthworld.wallet.generate import issuing
from synthworld.wallet.generate.issuing import Hidden, StatusList, Token, Writing
from synthworld.wallet.generate.world import DAY, HOUR, REVOCABLE, Holder, Trust, seconds, vct
from synthworld.wallet.records import Json, Presentation
from synthworld.wallet.truth.claims import FORMAT
from synthworld.wallet.truth.processing import digest, joined
from synthworld.worlds.population.towns import TODAY
from synthworld.worlds.tokens import jws

D = TypeVar("D")

_VERIFIERS = "bank", "library", "lettings", "pharmacy", "rail", "university"


def unchanged(draft: object) -> None:
    pass


@dataclass(frozen=True)
class Recipe(Generic[D]):
    """Twins. Each gets the edit `both`, and then its own: `good` or `bad`.

    `texts` describe the good twin, with `{}` for the other's text, and the bad one. `needs` are
    kinds of credential or change that the holder must have, and `uses` other rules on which the
    twins' verdicts rest.
    """

    rule: str
    texts: tuple[str, str]
    bad: Callable[[D], object]
    good: Callable[[D], object] = unchanged
    both: Callable[[D], object] = unchanged
    needs: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    bad_rule: str | None = None
    """Where the bad twin is filed, if not under `rule`."""


@dataclass
class Scene:
    """What twins start from. They get equal `draws`, so they are equal but for their edits."""

    trust: Trust
    people: Sequence[Holder]
    rules: Collection[str]
    round: int
    draws: Draws
    needs: tuple[str, ...]
    holder: Holder = field(init=False)
    now: int = field(init=False)

    def __post_init__(self) -> None:
        self.holder = self.draws.choice(self.people)
        self.now = seconds(TODAY) + DAY // 2 + self.draws.below(8 * HOUR)

    def hidden(self, value: Any, written: Writing = jws.encoded, shown: bool = True) -> Hidden:
        return Hidden(value, issuing.salt(self.draws), shown, written)

    def issue(self, kind: str, holder: Holder, facts: Json) -> Token:
        return issuing.credential(self.trust.authorities[kind], holder, facts, self.now, self.draws)


def query_for(kind: str, *paths: Sequence[Any]) -> Json:
    query = {"id": kind, "format": FORMAT, "meta": {"vct_values": [vct(kind)]}}
    return query | ({"claims": [{"path": list(path)} for path in paths]} if paths else {})


class Showing:
    """One credential of a presentation, with the query that it answers and its key binding."""

    def __init__(self, draft: "Draft", kind: str, holder: Holder) -> None:
        scene, draws = draft.scene, draft.scene.draws
        self.kind, self.authority = kind, scene.trust.authorities[kind]
        self.credential = scene.issue(kind, holder, issuing.concealed(holder.facts[kind], draws))
        self.status = StatusList(self.authority, scene.now, draws) if kind in REVOCABLE else None
        if self.status:
            self.credential.claims["status"] = {"status_list": self.status.pointer}
        bound = {"iat": scene.now - draws.between(1, 30), "aud": draft.client_id}
        self.binding = Token({"alg": "ES256", "typ": "kb+jwt"}, bound, holder.device)
        self.binding.claims["nonce"] = draft.nonce
        self.is_bound, self.hash_claim = True, "sd_hash"
        self.sent: Callable[[list[str]], list[str]] = lambda disclosures: disclosures
        self.hashed: Callable[[str, list[str]], str] = self.digest_of
        self.joined: Callable[[str, list[str]], str] = joined
        paths = [
            path
            for name, value in holder.facts[kind].items()
            for path in ([(name, key) for key in value] if isinstance(value, dict) else [(name,)])
        ]
        self.ask(*draws.sample(paths, draws.between(1, 3)))

    def ask(self, *paths: Sequence[str]) -> None:
        """Has the verifier ask for just these claims, and the holder show them."""
        self.query = query_for(self.kind, *paths)
        issuing.show(self.credential.claims, False)
        for path in paths:
            issuing.show(self.claim(path))

    def claim(self, path: Sequence[str]) -> Any:
        found: Any = self.credential.claims
        for name in path:
            found = found[name]
        return found

    def digest_of(self, jwt: str, disclosures: list[str]) -> str:
        return digest(joined(jwt, disclosures), self.credential.claims["_sd_alg"])

    def text(self) -> str:
        jwt, disclosures = issuing.sealed(self.credential)
        disclosures = self.sent(disclosures)
        if not self.is_bound:
            return self.joined(jwt, disclosures)
        claims = {self.hash_claim: self.hashed(jwt, disclosures)} | self.binding.claims
        return self.joined(jwt, disclosures) + self.binding.text(claims)


class Draft:
    """Most recipes change `main`, the first credential that is shown."""

    def __init__(self, scene: Scene, nonce: str) -> None:
        self.scene, self.nonce, self.now = scene, nonce, scene.now
        self.client_id = f"x509_san_dns:{scene.draws.choice(_VERIFIERS)}.example.net"
        kinds = [need for need in scene.needs if need in scene.holder.facts]
        kinds = kinds or [scene.draws.choice(list(scene.holder.facts))]
        self.showings = [Showing(self, kind, scene.holder) for kind in kinds]
        self.main = self.showings[0]
        self.unanswered: list[Json] = []

    def case(self, id: str) -> Presentation:
        lists = (each.status for each in self.showings if each.status)
        return Presentation(
            id=id,
            now=self.now,
            client_id=self.client_id,
            nonce=self.nonce,
            dcql_query={"credentials": [each.query for each in self.showings] + self.unanswered},
            vp_token={each.kind: [each.text()] for each in self.showings},
            status_lists={each.pointer["uri"]: each.text() for each in lists if each.is_served},
        )
