"""Reading the text of a grammar.

`== name` starts a rule, and each line under it is one wording. An indented line continues the
wording on a new line, and a line that starts with `# ` is a comment. After the name may come:

- `shared`: every split has all the wordings. Otherwise each wording belongs to one split.
- `list`: the lines hold entries with `, ` between them.
- `: one two`: a wording has several parts, a line each, which a document takes together.
"""

from typing import Literal, NamedTuple
from zlib import crc32

Split = Literal["train", "validation", "test"]
Wording = tuple[str, ...]
"""Its parts. Most have one."""

_DEAL: tuple[Split, ...] = ("test", "train", "validation", "test", "train", "test")


class Rule(NamedTuple):
    wordings: list[Wording]
    parts: list[str]
    shared: bool


def read_rules(text: str, split: Split | None = None) -> dict[str, Rule]:
    """The rules by name, with the wordings of one split, or with all."""
    rules: dict[str, Rule] = {}
    for block in f"\n{text}".split("\n== ")[1:]:
        header, *lines = block.replace("\n  ", "\\n").split("\n")
        name, rule = _rule(header, [line for line in lines if line and line[:2] != "# "], split)
        if name in rules:
            raise ValueError(f"{name} is defined twice")
        rules[name] = rule
    return rules


def _rule(header: str, lines: list[str], split: Split | None) -> tuple[str, Rule]:
    title, _, named_parts = header.partition(":")
    (name, *options), parts = title.split(), named_parts.split() or [""]
    if len(lines) % len(parts):
        raise ValueError(f"the last wording of {name} lacks a part")
    if "list" in options:
        wordings: list[Wording] = [(entry,) for line in lines for entry in line.split(", ")]
        # An entry goes by its spelling, so that it has the same split in every list that holds it.
        places = [crc32(entry.encode()) for (entry,) in wordings]
    else:
        wordings = [tuple(lines[at : at + len(parts)]) for at in range(0, len(lines), len(parts))]
        places = list(range(len(wordings)))
    if split and "shared" not in options:
        dealt = zip(wordings, places, strict=True)
        wordings = [wording for wording, place in dealt if _DEAL[place % len(_DEAL)] == split]
    if not wordings:
        raise ValueError(f"{name} has no wording for {split or 'any split'}")
    return name, Rule(wordings, parts, "shared" in options)
