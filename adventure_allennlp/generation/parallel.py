"""Sharing jobs among processes, with the results in order.

The standard pools share one pipe among their workers, so they wait for ever on one that is killed
while it writes, and their workers outlive a killed parent. Here each worker has a pipe of its own.
"""

import multiprocessing
import os
import signal
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")


def ordered_map(function: Callable[[T], R], jobs: Iterable[T], workers: int) -> Iterator[R]:
    """`map` on several processes. It reads only one job ahead for each."""
    if workers == 1:
        yield from map(function, jobs)
        return
    busy: deque[_Worker] = deque()
    try:
        for job in jobs:
            results = []
            if len(busy) < workers:
                busy.append(_Worker(function))
            else:
                results.append(busy[0].result(busy))
                busy.rotate(-1)
            busy[-1].send(job)
            yield from results
        while busy:
            result = busy[0].result(busy)
            busy.popleft().stop()
            yield result
    finally:
        for worker in busy:
            worker.stop()


class _Worker:
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        # The function goes once, not with each job: it may hold all of PPDB.
        self._process = multiprocessing.Process(target=_serve, args=(function, theirs), daemon=True)
        self._process.start()
        theirs.close()

    def send(self, job: object) -> None:
        try:
            self._pipe.send(job)
        except OSError:
            raise self._died() from None

    def result(self, everyone: Sequence["_Worker"]) -> Any:
        """Wait for this worker's answer, or for the death of any."""
        ready = wait([self._pipe, *(worker._process.sentinel for worker in everyone)])
        for worker in everyone:
            if worker._process.sentinel in ready:
                raise worker._died()
        try:
            value, error = self._pipe.recv()
        except (EOFError, OSError):
            raise self._died() from None
        if error is not None:
            raise error
        return value

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def _died(self) -> ChildProcessError:
        self._process.join(1)
        status = self._process.exitcode or 0
        how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        return ChildProcessError(f"A worker process {how}. If memory ran out, use fewer --workers.")


def _serve(function: Callable[[Any], Any], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):  # The parent has gone.
        while True:
            job = pipe.recv()
            try:
                answer: tuple[Any, Exception | None] = function(job), None
            except Exception as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                answer = None, error
            pipe.send(answer)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
