"""Mistakes about paths and their prefixes."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from msgspec import UNSET

from synthworld.agentic.faults.authorizer import Faults, Faulty, always, never
from synthworld.agentic.records import Delegation

faults = Faults()
add = faults.add


def _as_pattern(translate: Callable[[str], str]) -> Callable[[str, str], bool]:
    """`translate` makes a regular expression of a prefix."""
    return lambda path, prefix: re.match(f"{translate(prefix)}(/|$)", path) is not None


add(
    "ignores_path",
    "patterns.prefix",
    "Grants the whole resource, whatever the delegation's prefixes.",
    lacks=True,
    holds_path=always,
)
add(
    "missing_path_passes",
    "patterns.prefix",
    "Checks the prefixes only when the attempt has a path.",
    holds_path=lambda self, grant, attempt: (
        not attempt.path or Faulty.holds_path(self, grant, attempt)
    ),
)
add(
    "first_prefix_only",
    "patterns.prefix",
    "Reads only the first of a delegation's prefixes.",
    is_within=lambda self, path, prefixes: Faulty.is_within(self, path, prefixes[:1]),
)
add(
    "uses_root_prefixes",
    "patterns.prefix",
    "Checks a path against the prefixes at the root of a chain, not the agent's narrower ones.",
    needs=("delegation.chain",),
    holds_path=lambda self, grant, attempt: Faulty.holds_path(
        self, self.state.delegations[self.state.delegation_chain(grant)[0]], attempt
    ),
)
for _name, _description, _under in (
    (
        "path_must_be_equal",
        "Grants a prefix itself, and nothing below it.",
        lambda path, prefix: path == prefix,
    ),
    (
        "prefix_excludes_itself",
        "Grants what is below a prefix, and not the prefix itself.",
        lambda path, prefix: path.startswith(f"{prefix}/"),
    ),
    (
        "prefix_grants_parents",
        "Compares only as many segments as both have, so a folder above a prefix is granted.",
        lambda path, prefix: all(
            a == b for a, b in zip(path.split("/"), prefix.split("/"), strict=False)
        ),
    ),
    (
        "prefix_anywhere",
        "Searches for a prefix anywhere in the path.",
        lambda path, prefix: f"{prefix}/" in f"{path}/",
    ),
    (
        "path_ignores_case",
        "Compares paths without regard to letter case.",
        lambda path, prefix: f"{path}/".lower().startswith(f"{prefix}/".lower()),
    ),
    (
        "prefix_as_glob",
        "Reads `*` in a prefix as a wildcard.",
        lambda path, prefix: fnmatchcase(f"{path}/", f"{prefix}/*"),
    ),
    (
        "prefix_as_sql_like",
        "Puts a prefix into SQL's LIKE, where `_` matches any character.",
        _as_pattern(lambda prefix: re.escape(prefix).replace("_", ".")),
    ),
    (
        "prefix_as_regex",
        "Puts a prefix into a regular expression, where `.` matches any character.",
        _as_pattern(lambda prefix: re.escape(prefix).replace(r"\.", ".")),
    ),
):
    add(_name, "patterns.prefix", _description, lies_under=staticmethod(_under))

add(
    "prefix_one_level",
    "patterns.prefix",
    "Grants one level below a prefix, and nothing deeper.",
    has_limit=True,
    lies_under=staticmethod(lambda path, prefix: prefix in (path, path.rpartition("/")[0])),
)
add(
    "prefix_splits_segments",
    "patterns.segments",
    "Tests whether the path's text starts with the prefix, so /a/b grants /a/bc.",
    lacks=True,
    lies_under=lambda self, path, prefix: path.startswith(prefix),
)
add(
    "prefix_ends_at_any_word",
    "patterns.segments",
    "Ends a prefix at any boundary of a word, so /a/b grants /a/b-old.",
    lies_under=lambda self, path, prefix: re.match(rf"{re.escape(prefix)}(?!\w)", path) is not None,
)
add(
    "last_segment_by_its_start",
    "patterns.segments",
    "Matches folders whole, and a path's last segment by its start, as a listing of keys does.",
    lies_under=lambda self, path, prefix: (
        Faulty.lies_under(self, path, prefix)
        or (path.startswith(prefix) and "/" not in path.removeprefix(prefix))
    ),
)

add(
    "ignores_traversal",
    "patterns.traversal",
    "Lets a path climb out of its prefix with `..`.",
    lacks=True,
    climbs=never,
)
add(
    "misses_trailing_traversal",
    "patterns.traversal",
    "Looks for `/../`, and so misses `..` at the end of a path.",
    climbs=lambda self, path: "/../" in path,
)
add(
    "refuses_any_two_dots",
    "patterns.traversal",
    "Refuses two dots within a name, as in v1..v2.",
    climbs=lambda self, path: ".." in path,
)
add(
    "refuses_hidden_names",
    "patterns.traversal",
    "Refuses every segment that starts with a dot.",
    climbs=lambda self, path: "/." in path,
)


def _narrowing(
    fits: Callable[[Faulty, tuple[str, ...], tuple[str, ...]], bool],
) -> Callable[..., bool]:
    """`fits` takes a proposal's prefixes and its parent's, where both have some."""

    def narrows_paths(self: Faulty, child: Delegation, parent: Delegation) -> bool:
        wanted, held = child.capability.path_prefixes, parent.capability.path_prefixes
        return held is UNSET or (wanted is not UNSET and fits(self, wanted, held))

    return narrows_paths


add(
    "ignores_proposal_paths",
    "patterns.narrowing",
    "Lets a proposal have any prefixes.",
    lacks=True,
    narrows_paths=always,
)
add(
    "proposal_may_drop_prefixes",
    "patterns.narrowing",
    "Checks each prefix of a proposal, so one with none gets the whole resource.",
    narrows_paths=lambda self, child, parent: (
        not child.capability.path_prefixes or Faulty.narrows_paths(self, child, parent)
    ),
)
add(
    "one_narrow_prefix_suffices",
    "patterns.narrowing",
    "Is content when one of a proposal's prefixes lies within its parent's.",
    narrows_paths=_narrowing(
        lambda self, wanted, held: any(self.is_within(each, held) for each in wanted)
    ),
)
add(
    "proposal_prefixes_overlap",
    "patterns.narrowing",
    "Asks only that prefixes overlap, so a proposal may move up a folder.",
    narrows_paths=_narrowing(
        lambda self, wanted, held: all(
            self.is_within(each, held) or any(self.lies_under(own, each) for own in held)
            for each in wanted
        )
    ),
)
add(
    "proposal_prefixes_as_set",
    "patterns.narrowing",
    "Asks that a proposal's prefixes be among its parent's, and so refuses a deeper one.",
    narrows_paths=_narrowing(lambda self, wanted, held: set(wanted) <= set(held)),
)
add(
    "proposal_prefix_splits_segments",
    "patterns.narrowing",
    "Compares a proposal's prefixes with its parent's as text, so /a/b may become /a/bc.",
    needs=("patterns.segments",),
    narrows_paths=_narrowing(
        lambda self, wanted, held: all(each.startswith(held) for each in wanted)
    ),
)
