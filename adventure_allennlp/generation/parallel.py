"""Sharing jobs among processes, with the results in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from typing import Any

_function: Callable[[Any], Any]


def ordered_map(
    function: Callable[[Any], Any], jobs: Iterable[Any], workers: int
) -> Generator[Any, None, None]:
    """`map` on several processes. `Executor.map` would read every job ahead, and keep them all."""
    if workers == 1:
        yield from map(function, jobs)
        return
    waiting: deque[Future[Any]] = deque()
    # The function goes once, not with each job: it may hold all of PPDB.
    with ProcessPoolExecutor(workers, initializer=_start, initargs=(function,)) as pool:
        try:
            for job in jobs:
                waiting.append(pool.submit(_work, job))
                if len(waiting) > workers:
                    yield waiting.popleft().result()
            yield from (each.result() for each in waiting)
        except BrokenExecutor:
            advice = "If memory ran out, use fewer --workers."
            raise ChildProcessError(f"A worker process was killed. {advice}") from None


def _start(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _work(job: object) -> Any:
    return _function(job)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
