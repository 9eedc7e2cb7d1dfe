"""What it takes to augment a file of any size in flat memory, on several cores."""

import pickle
import signal
import sqlite3
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from hashlib import blake2b
from tempfile import TemporaryFile
from typing import Any, Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Spool(Generic[T]):
    """A queue in a temporary file, so that even a pipe can be gone through twice."""

    def __init__(self) -> None:
        self._file = TemporaryFile()  # noqa: SIM115
        self._count = 0

    def append(self, item: T) -> None:
        pickle.dump(item, self._file)
        self._count += 1

    def __iter__(self) -> Iterator[T]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))

    def close(self) -> None:
        self._file.close()


class Seen:
    """The pairs so far, whatever their case, as hashes in a temporary database."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE seen (hash INTEGER PRIMARY KEY)")

    def is_new(self, premise: str, hypothesis: str) -> bool:
        """Record a pair, and say whether this is its first time."""
        text = f"{premise}\0{hypothesis}".lower().encode(errors="surrogatepass")
        key = int.from_bytes(blake2b(text, digest_size=8).digest(), signed=True)
        return self._database.execute("INSERT OR IGNORE INTO seen VALUES (?)", (key,)).rowcount == 1

    def close(self) -> None:
        self._database.close()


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
