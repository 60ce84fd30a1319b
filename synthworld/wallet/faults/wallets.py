"""Wallets that send too little, too much, or the wrong thing."""

from collections.abc import Collection

from synthworld.scoring.faults import Catalogue
from synthworld.wallet.records import Json, Request
from synthworld.wallet.truth.holder import Held, Matches, Wallet, sets_of
from synthworld.wallet.truth.processing import Path

FAULTS = Catalogue[type[Wallet]]()
fault = FAULTS.fault


@fault("dcql.claims")
class SendsEveryDisclosure(Wallet):
    """Sends the whole of a matching credential."""

    def needed(self, held: Held, paths: list[Path]) -> list[str]:
        return list(held.places)


@fault("dcql.no-claims")
class SendsAllUnlessTold(Wallet):
    """Takes a query without `claims` as one for every claim."""

    def needed(self, held: Held, paths: list[Path]) -> list[str]:
        return super().needed(held, paths or [()])


@fault("dcql.claims")
class SendsWhatItHas(Wallet):
    """Answers with some of the requested claims where it lacks the others."""

    def is_whole(self, option: list[list[Path]]) -> bool:
        return not option or any(option)


@fault("dcql.type")
class MatchesFirstType(Wallet):
    """Looks only at the first of `vct_values`."""

    def has_type(self, held: Held, query: Json) -> bool:
        return bool(held.claims["vct"] == query["meta"]["vct_values"][0])


@fault("dcql.nested")
class SendsSiblings(Wallet):
    """Sends the whole of an object or array of which a part is requested."""

    def serves(self, place: Path, path: Path) -> bool:
        return place[0] == path[0]


@fault("dcql.nested")
class OmitsParents(Wallet):
    """Sends a nested disclosure without those that lead to it."""

    def serves(self, place: Path, path: Path) -> bool:
        return place[: len(path)] == path


@fault("dcql.nested")
class OmitsChildren(Wallet):
    """Sends a requested object without the claims in it."""

    def serves(self, place: Path, path: Path) -> bool:
        return place == path[: len(place)]


@fault("dcql.arrays")
class TakesFirstElement(Wallet):
    """Takes null in a path for the first element."""

    def paths(self, held: Held, claim: Json) -> list[Path]:
        return super().paths(held, claim)[:1]


@fault("dcql.values")
class IgnoresValues(Wallet):
    """Sends a claim whatever `values` says."""

    def has_value(self, value: object, claim: Json) -> bool:
        return True


@fault("dcql.values")
class ComparesValuesAsText(Wallet):
    """Takes a number and its digits for the same value."""

    def has_value(self, value: object, claim: Json) -> bool:
        return "values" not in claim or str(value) in map(str, claim["values"])


@fault("dcql.preference")
class SendsEveryOption(Wallet):
    """Sends the claims of all the options that it can satisfy."""

    def option(self, options: list[list[str]]) -> list[str]:
        return list(dict.fromkeys(each for option in options for each in option))


@fault("dcql.all-or-none")
class AnswersInPart(Wallet):
    """Sends the credentials that it has, though a required one is missing."""

    def chosen(self, query: Json, answerable: Collection[str]) -> list[str]:
        return super().chosen(query, answerable) or list(answerable)


@fault("dcql.credential-sets")
class DemandsOptionalSets(Wallet):
    """Declines a request for want of an optional credential."""

    def required(self, query: Json) -> list[Json]:
        return sets_of(query)


@fault("dcql.single")
class SendsEveryMatch(Wallet):
    """Sends all the credentials that match a query."""

    def picked(self, matches: Matches) -> list[str]:
        return list(matches)


@fault("dcql.binding")
class OffersUnboundCredentials(Wallet):
    """Answers with a credential that it cannot bind to a key."""

    def fits(self, held: Held, query: Json) -> bool:
        return super().fits(held, query | {"require_cryptographic_holder_binding": False})


@fault("dcql.current")
class OffersExpiredCredentials(Wallet):
    """Does not look at `exp`."""

    def offers(self, held: Held, request: Request) -> bool:
        return True
