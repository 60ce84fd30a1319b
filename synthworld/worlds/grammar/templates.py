r"""Turning the wordings of rules into templates.

| In a wording | Gives |
|---|---|
| `{one|two|}` | One of the branches, which may nest or be empty |
| `{>rule}`, `{>rule.part}` | A wording of that rule |
| `{>rule*1-3}` | One to three, each after a space. `/` gives each a line, `//` a paragraph |
| `{#4}`, `{#8 hex}`, `{#1-99}` | Four digits, eight of an alphabet, a number in a range |
| `\n`, `\t`, `\{`, `\}`, `\|`, `\\` | That character. `\s` is a space at the end of a line |

Anything else in braces is a slot, such as `{a.city}`, or has a head, such as `{a?he|she}`,
`{a.city=Leeds}` or `{!upper text}`. A family gives those their meaning.
"""

import re
import string
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any

from synthworld.worlds.grammar.draft import Draft, Node, Template
from synthworld.worlds.grammar.rules import Rule

_TOKEN = re.compile(r"\{(?:[a-z]\?|!\w+ |[a-z]+\.\w+=)?|[|}]|(?:[^{|}\\]|\\.)+")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "t": "\t", "s": " "}
_CALL = re.compile(r">(\w+)(?:\.(\w+))?(?:([*]|//?)(\d+)-(\d+))?")
_SEPARATORS = {"*": " ", "/": "\n", "//": "\n\n"}
_DIGITS_IN_A_WORD = 7
"""Up to so many, 32 random bits give every number about equally often."""
_ALPHABETS = {
    "": string.digits,
    "hex": "0123456789abcdef",
    "letters": "BCDFGHJKLMNPRSTVWXZ",
    "base62": string.digits + string.ascii_letters,
}


class Grammar(ABC):
    """Compiles each rule when it is first called for."""

    def __init__(self, rules: Mapping[str, Rule]) -> None:
        self.rules = rules
        self._compiled: dict[str, list[tuple[Template, ...]]] = {}

    @abstractmethod
    def slot(self, name: str) -> Node:
        """What writes `{name}`."""

    def headed(self, head: str, branches: list[Template]) -> Node:
        """What writes braces that start with this head."""
        raise ValueError(f"unknown head {head}")

    def entries(self, name: str) -> list[str]:
        """Those of a list, in order."""
        return [entry for (entry,) in self.rules[name].wordings]

    def template(self, wording: str) -> Template:
        tokens = iter(_TOKEN.findall(wording))
        try:
            return self._sequence(tokens, ends=("",))[0]
        except (ValueError, KeyError) as error:
            error.add_note(f"in the wording {wording}")
            raise

    def _sequence(self, tokens: Iterator[str], ends: tuple[str, ...]) -> tuple[Template, str]:
        """The nodes up to one of `ends`, and which it was. Outside braces `|` is plain text."""
        nodes: list[Node] = []
        while (token := next(tokens, "")) not in ends:
            if token in ("", "}"):
                raise ValueError("the braces do not match")
            if token[0] == "{":
                nodes.append(self._braces(token[1:], tokens))
            else:
                nodes.append(_ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), token))
        return tuple(nodes), token

    def _braces(self, head: str, tokens: Iterator[str]) -> Node:
        branches, end = [], "|"
        while end == "|":
            branch, end = self._sequence(tokens, ends=("|", "}"))
            branches.append(branch)
        if head:
            return self.headed(head, branches)
        match branches:
            case [(str(name),)] if name[0] == ">":
                return self.call(name)
            case [(str(name),)] if name[0] == "#":
                return _random(name[1:])
            case [(str(name),)]:
                return self.slot(name)
        return _one_of(branches)

    def call(self, text: str) -> Node:
        """What writes `{>rule}` and its like."""
        if not (found := _CALL.fullmatch(text)):
            raise ValueError(f"cannot read {text}")
        name, part, separator, least, most = found.groups("")
        rule = self.rules[name]
        if name not in self._compiled:
            self._compiled[name] = [tuple(map(self.template, each)) for each in rule.wordings]
        wordings, at = self._compiled[name], rule.parts.index(part)
        if part:
            return _part(name, wordings, at)
        if rule.shared:
            once = _one_of([template for (template,) in wordings])
        else:
            once = _unrepeated(name, wordings)
        if separator:
            return _several(name, once, _SEPARATORS[separator], int(least), int(most))
        return once


def _one_of(templates: list[Template]) -> Node:
    count = len(templates)
    if count == 1 and len(templates[0]) == 1:
        return templates[0][0]
    if all(isinstance(node, str) for template in templates for node in template):
        texts = ["".join(map(str, template)) for template in templates]
        return lambda draft: draft.pieces.append(texts[draft.word() * count >> 32])
    return lambda draft: draft.write(templates[draft.word() * count >> 32])


def _take(draft: Draft[Any], name: str, every: list[tuple[Template, ...]]) -> tuple[Template, ...]:
    """A wording that the text has not had, until it has had them all."""
    unused = draft.unused.get(name)
    if not unused:
        unused = draft.unused[name] = every.copy()
    return unused.pop(draft.word() * len(unused) >> 32)


def _unrepeated(name: str, wordings: list[tuple[Template, ...]]) -> Node:
    return lambda draft: draft.write(_take(draft, name, wordings)[0])


def _part(name: str, wordings: list[tuple[Template, ...]], at: int) -> Node:
    def write(draft: Draft[Any]) -> None:
        if name not in draft.chosen:
            draft.chosen[name] = _take(draft, name, wordings)
        draft.write(draft.chosen[name][at])

    return write


def _several(name: str, once: Node, separator: str, least: int, most: int) -> Node:
    """It stops early rather than say something twice."""
    each = separator, once

    def write(draft: Draft[Any]) -> None:
        for _ in range(draft.draws.between(least, most)):
            if draft.unused.get(name) == []:
                break
            draft.write(each)

    return write


def _random(kind: str) -> Node:
    if "-" in kind:
        low, high = map(int, kind.split("-"))
        return lambda draft: draft.pieces.append(str(draft.draws.between(low, high)))
    length, _, named = kind.partition(" ")
    if not named and int(length) <= _DIGITS_IN_A_WORD:
        layout, limit = f"%0{length}d", 10 ** int(length)
        return lambda draft: draft.pieces.append(layout % (draft.word() % limit))
    places, alphabet = range(int(length)), _ALPHABETS[named]

    def write(draft: Draft[Any]) -> None:
        word, size = draft.word, len(alphabet)
        draft.pieces.append("".join([alphabet[word() % size] for _ in places]))

    return write
