"""A package is made in rounds. Each has people of its own, and one pair of twins of each recipe."""

import gc
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any

from synthworld.core.canonical import json_lines
from synthworld.core.draws import Streams
from synthworld.core.parallel import ordered_map
from synthworld.core.progress import track
from synthworld.core.writer import PackageWriter
from synthworld.wallet.config import WalletConfig
from synthworld.wallet.generate import (
    disclosure_recipes,
    policy_recipes,
    request_recipes,
    status_recipes,
    token_recipes,
)
from synthworld.wallet.generate.drafts import Draft, Recipe, Scene
from synthworld.wallet.generate.request_recipes import Asking
from synthworld.wallet.generate.world import Holder, Trust, holders, random_bytes
from synthworld.wallet.records import POLICY, Answer
from synthworld.wallet.truth.check import SIDES, truth_of
from synthworld.wallet.truth.rules import RULES
from synthworld.wallet.truth.verifier import Verifier
from synthworld.worlds.tokens.encoding import base64url

PRESENTING = [
    *token_recipes.ISSUER,
    *token_recipes.TIMES,
    *status_recipes.RECIPES,
    *token_recipes.KEY_BINDING,
    *policy_recipes.RECIPES,
    *disclosure_recipes.RECIPES,
]
_NEEDS = {each.needs for each in PRESENTING} | {request_recipes.NEEDS}


def _twins_of(recipe: Recipe[Any], rules: set[str]) -> list[tuple[str, str, Any]]:
    """The rule, text and edit of each twin on which no rule that is left out has a bearing."""
    if not rules.issuperset((recipe.rule, *recipe.uses)):
        return []
    filed = recipe.rule, recipe.bad_rule or recipe.rule
    good, bad = recipe.texts
    both = zip(filed, (good.format(bad), bad), (recipe.good, recipe.bad), strict=True)
    return [twin for twin in both if twin[0] in rules]


def _people(streams: Streams) -> dict[tuple[str, ...], list[Holder]]:
    """Those who meet each recipe's needs. More are made until every need is met by two."""
    people: list[Holder] = []
    for batch in count():
        people += holders(Streams.of("people", batch, key=streams.secret))
        found = {needs: [p for p in people if all(map(p.has, needs))] for needs in _NEEDS}
        if all(len({p.person.date_of_birth for p in each}) > 1 for each in found.values()):
            break
    return found


class _Round:
    def __init__(self, streams: Streams, rules: set[str], number: int) -> None:
        self.trust, self.rules, self.number = Trust(streams), rules, number
        self.streams = Streams.of("round", number, key=streams.secret)
        self.people, self.verifier = _people(self.streams), Verifier(self.trust.policy)
        self.draws = self.streams.draws("ids and order")

    def lines(self, recipes: Sequence[Recipe[Any]], start: Callable[..., Any]) -> list[bytes]:
        """The cases and their answers, as two files' lines."""
        made = [row for recipe in recipes for row in self._twins(recipe, start)]
        rows = self.draws.shuffled(made)
        return [json_lines([row[side] for row in rows]) for side in (0, 1)]

    def _twins(
        self, recipe: Recipe[Any], start: Callable[..., Any]
    ) -> Iterator[tuple[Any, Answer]]:
        twins = _twins_of(recipe, self.rules)
        ids = [self.draws.uuid() for _ in twins]
        for id, (rule, text, edit) in zip(ids, twins, strict=True):
            draws, people = self.streams.draws("twins", ids[0]), self.people[recipe.needs]
            scene = Scene(self.trust, people, self.rules, self.number, draws, recipe.needs)
            nonce = base64url(random_bytes(self.draws, self.draws.between(4, 40)))
            draft = start(scene, nonce)
            recipe.both(draft)
            edit(draft)
            case = draft.case(id)
            expected, broken, claims = truth_of(case, self.verifier)
            twin = next((each for each in ids if each != id), None)
            truth: dict[str, Any] = {"expected": expected, "broken": broken, "claims": claims}
            yield case, Answer(id=id, twin=twin, rule=rule, variation=text, **truth)


def _files(streams: Streams, rules: set[str], number: int) -> list[bytes]:
    gc.collect(0)  # the last round's drafts form cycles, and a build pauses the collector
    made = _Round(streams, rules, number)
    return made.lines(PRESENTING, Draft) + made.lines(request_recipes.RECIPES, Asking)


def generate(config: WalletConfig, streams: Streams, writer: PackageWriter) -> None:
    rules = RULES.keys() - config.without
    in_a_round = sum(len(_twins_of(recipe, rules)) for recipe in PRESENTING)
    numbers = range(-(-config.size // in_a_round) if in_a_round else 1)
    POLICY.write(writer, [Trust(streams).policy])
    rounds = ordered_map(partial(_files, streams, rules), numbers, writer.workers)
    tables = [table for side in SIDES for table in side]
    for files in track(rounds, "Signing", len(numbers)):
        for table, lines in zip(tables, files, strict=True):
            writer.tree(table.visibility).write(table.file, lines)
