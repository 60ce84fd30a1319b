"""The words that say what a value is and whose, from `wordings.txt`."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from synthworld.core.draws import Draws
from synthworld.worlds.grammar.draft import Draft, Node
from synthworld.worlds.grammar.rules import read_rules
from synthworld.worlds.grammar.templates import Grammar
from synthworld.worlds.population.exposure_records import SpanClass


class Party(NamedTuple):
    """Somebody on a page, with the part that they play there."""

    name: str
    given_name: str
    role: str


class _Wordings(Grammar):
    def slot(self, name: str) -> Node:
        """Left for `str.format`."""
        return f"{{{name}}}"


@cache
def _grammar() -> Grammar:
    return _Wordings(read_rules(Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")))


@cache
def _rule(name: str) -> Node:
    return _grammar().call(f">{name}")


def _said(rule: str, draws: Draws) -> str:
    draft: Draft[None] = Draft(draws)
    draft.write((_rule(rule),))
    return draft.text


@cache
def _roles() -> list[str]:
    return _grammar().entries("role")


def roles(draws: Draws, count: int) -> list[str]:
    """Any role is as likely to be the page's own person's as another's."""
    return draws.sample(_roles(), count)


def worded(data_class: SpanClass, owner: Party | None, draws: Draws) -> tuple[str, str]:
    """A label for a value, and a sentence with `{}` in its place. It may have no owner."""
    if owner is None:
        label = _said(f"{data_class}_site", draws)
        return label, _said("sentence", draws).format(value="{}", label=label)
    kind = _said(f"{data_class}_label", draws)
    who = draws.choice((owner.name, owner.given_name, f"the {owner.role}"))
    label = draws.choice((f"{kind} of {who}", f"{kind} for {who}", f"{owner.role} {kind}"))
    sentence = _said(draws.choice(("sentence", f"{data_class}_said")), draws)
    return label, sentence.format(value="{}", label=label, who=who, Who=who[0].upper() + who[1:])
