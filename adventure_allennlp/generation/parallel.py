"""Sharing jobs among processes, with the results in order."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")


def ordered_map(function: Callable[[T], R], jobs: Iterable[T], workers: int) -> Iterator[R]:
    """`map` on several processes. Unlike `Executor.map`, it reads only a few jobs ahead."""
    if workers == 1:
        yield from map(function, jobs)
        return
    with ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(function,)) as pool:
        running: deque[Future[R]] = deque()
        for job in jobs:
            running.append(pool.submit(_work, job))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


_function: Callable[[Any], Any]


def _start_worker(function: Callable[[Any], Any]) -> None:
    global _function  # Sent once, not with each job: it may hold all of PPDB.
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _work(job: Any) -> Any:
    return _function(job)
