"""Progress on a terminal, for work that turns out to be long."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from time import monotonic
from typing import TypeVar

T = TypeVar("T")
Total = int | Callable[[], int] | None

QUIET_SECONDS = 1.0


def track(items: Iterable[T], description: str, total: Total = None) -> Iterable[T]:
    """Yields `items`, showing a bar on standard error once they have taken a second.

    With a `total`, or items that have a length, the bar says how much time is left. A total that
    is costly to find can be a function, which is called only when the bar appears.
    """
    if total is None and isinstance(items, Sized):
        total = len(items)
    is_seen = sys.stderr.isatty() and not _in_worker()
    return _tracked(iter(items), description, total) if is_seen else items


def _in_worker() -> bool:
    """Its parent shows the progress of the whole."""
    processes = sys.modules.get("multiprocessing")
    return processes is not None and processes.parent_process() is not None


def _tracked(items: Iterator[T], description: str, total: Total) -> Iterator[T]:
    deadline, done = monotonic() + QUIET_SECONDS, 0
    for item in items:
        yield item
        done += 1
        if monotonic() > deadline:
            break
    else:
        return
    from rich.console import Console
    from rich.progress import Progress

    total = (total() or None) if callable(total) else total
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        yield from bar.track(items, total, completed=done, description=description)
