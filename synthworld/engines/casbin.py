"""Casbin, in process."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from synthworld.engines.policy import PolicyFile, about, extra

MAX_LINKS = 600
"""By default Casbin silently cuts a path at its tenth link."""
_KEPT_EXPRESSIONS = 1024

Roles = Callable[[str], Iterable[str] | None]
"""The roles that a name is directly linked to, if any."""


def sortable(number: int) -> str:
    """Rows hold only text, so numbers are given one width."""
    return f"{number:020}"


def _as_object(value: object) -> object:
    """At each mention of a dict, Casbin's evaluator walks all of it. An object it only reads."""
    if not isinstance(value, dict):
        return value
    return SimpleNamespace(**{name: _as_object(each) for name, each in value.items()})


def _require(model: Any, definitions: Iterable[str]) -> None:
    if missing := [name for name in definitions if name not in (model[name[0]] or ())]:
        raise ValueError(f"it has no {', '.join(missing)}")


def _parse_once(enforcer: Any) -> None:
    """Casbin would search the matcher for `eval` and parse it for each request, with no setting
    against that. So a matcher without `eval` is replaced by its name, and each text is parsed once.
    """
    texts = {}
    for name, matcher in enforcer.model["m"].items():
        if "eval(" not in matcher.value:
            texts[name], matcher.value = matcher.value, name
    parse, functions = enforcer._get_expression, enforcer.fm.get_functions()
    parsed = lru_cache(_KEPT_EXPRESSIONS)(lambda text: parse(texts.get(text, text), functions))

    def expression(text: str, _: object) -> object:
        found = parsed(text)
        found._max_count = 0  # the steps of comprehensions are limited for each request
        return found

    enforcer._get_expression = expression


class _LinksOnDemand:
    """Gives one of Casbin's role managers the links that lead from a name, when asked about it."""

    def __init__(self, manager: Any) -> None:
        self._manager = manager
        manager.max_hierarchy_level = MAX_LINKS
        self.replace(None)

    def replace(self, roles: Roles | None) -> None:
        self._roles = roles
        self._linked: set[str] = set()
        self._manager.clear()

    def has_link(self, name: str, *role_and_domain: str) -> bool:
        waiting = [name]
        for member in waiting:
            if self._roles and member not in self._linked:
                self._linked.add(member)
                for role in self._roles(member) or ():
                    self._manager.add_link(member, role)
                    waiting.append(role)
        return bool(self._manager.has_link(name, *role_and_domain))


class Casbin:
    """A Casbin model is what we call its policy. Its rows and links are facts."""

    def __init__(self, policy: PolicyFile, sections: Sequence[str] = ("",)) -> None:
        """`sections` are those that `allows` will be asked about."""
        casbin = extra("casbin", "casbin")
        self._context = casbin.core_enforcer.EnforceContext
        self.about = about("pycasbin", policy)
        try:
            model = casbin.Enforcer.new_model(text=policy.text)
            _require(model, ["r", *(f"p{s}" for s in sections), "e", *(f"m{s}" for s in sections)])
            self._enforcer = casbin.Enforcer(model)
        except Exception as error:  # it has no error type of its own
            raise policy.refused("Casbin", f"{error}; give a model, and no CSV of rules") from None
        self._enforcer.logger.disabled = True
        self._links = {name: _LinksOnDemand(each) for name, each in self._enforcer.rm_map.items()}
        for name, links in self._links.items():
            model["g"][name].rm = links
        _parse_once(self._enforcer)

    def link(self, roles: Mapping[str, Roles]) -> None:
        """Replaces the links of each role definition that the model has."""
        for name, links in self._links.items():
            links.replace(roles.get(name))

    def allows(self, rows: Iterable[list[str]], *request: object, section: str = "") -> bool:
        """Asks the matcher `m` about these `p` rows; with the section "2", `m2` about `p2` rows."""
        self._enforcer.model["p"][f"p{section}"].policy = list(rows)
        context = self._context("r", f"p{section}", "e", f"m{section}")
        return bool(self._enforcer.enforce(context, *map(_as_object, request)))
