"""Spreading shards over processes without changing their order."""

import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, Protocol, TypeVar

from synthworld.core.errors import SynthWorldError

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
R = TypeVar("R")

MIN_SHARDS_A_WORKER = 4
"""With fewer, starting a process costs more than it saves."""


class Shards(Protocol[T_co]):
    """Their number is known, though each may be made only when it is reached."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[T_co]: ...


def ordered_map(
    work: Callable[[T], R], shards: Shards[T], workers: int
) -> Generator[R, None, None]:
    """`map(work, shards)`, holding only a few results at a time.

    `work` must be picklable. Each process uses one copy of it, which may keep what it has read.
    """
    workers = min(workers, len(shards) // MIN_SHARDS_A_WORKER)
    if workers < 2:
        yield from map(work, shards)
        return
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from multiprocessing import get_context

    running: deque[Future[R]] = deque()
    pickled = pickle.dumps(work)
    try:
        with ProcessPoolExecutor(workers, get_context("spawn"), _follow_parent) as pool:
            for shard in shards:
                with _ctrl_c_held():
                    running.append(pool.submit(_call, pickled, shard))
                if len(running) > 2 * workers:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
    except BrokenExecutor:
        raise SynthWorldError("a worker process died", remedy="use fewer workers") from None


_unpickled = cache(pickle.loads)


def _call(work: bytes, shard: object) -> Any:
    return _unpickled(work)(shard)


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A worker that starts now inherits this, and so prints no traceback while it imports."""
    with ExitStack() as restoring:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            restoring.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and ends when the parent does."""
    from multiprocessing import parent_process

    def wait() -> None:
        parent = parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
