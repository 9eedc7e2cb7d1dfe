"""Temporary files that hold what would otherwise grow in memory with the input."""

import pickle
import sqlite3
from collections.abc import Iterator
from hashlib import blake2b
from tempfile import TemporaryFile
from typing import Generic, TypeVar

T = TypeVar("T")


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
