"""One row of the table."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Setup(NamedTuple):
    """`system` and `options` are those of `synthworld run`."""

    label: str
    system: str
    options: Mapping[str, Any]


class Bug(NamedTuple):
    """With the bug, `metric` must be less than perfect, and with the fix it must be perfect."""

    text: str
    report: str
    """The address of its public report, on GitHub."""
    metric: str
    faulty: Setup
    fixed: Setup
    rules: tuple[str, ...] = ()
    """If there are any, that must hold on the cases of each, whatever happens on the others."""
