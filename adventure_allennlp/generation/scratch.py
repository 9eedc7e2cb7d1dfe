"""A temporary database for what would otherwise grow in memory with the input."""

import pickle
import sqlite3
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

from adventure_allennlp.pairs import Pair


class Scratch:
    """The input's batches, so that even a pipe can be gone through again, and the pairs so far."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE batches (batch BLOB)")
        self._database.execute("CREATE TABLE seen (hash INTEGER PRIMARY KEY)")
        self.close = self._database.close

    def append(self, batch: object) -> None:
        self._database.execute("INSERT INTO batches VALUES (?)", [pickle.dumps(batch)])

    def __iter__(self) -> Iterator[Any]:
        rows = self._database.execute("SELECT batch FROM batches ORDER BY rowid")
        return (pickle.loads(batch) for [batch] in rows)

    def is_new(self, pair: Pair) -> bool:
        """Record a pair, and say whether this is its first time, in any case."""
        text = f"{pair.premise}\0{pair.hypothesis}".lower().encode(errors="surrogatepass")
        key = int.from_bytes(blake2b(text, digest_size=8).digest(), signed=True)
        return self._database.execute("INSERT OR IGNORE INTO seen VALUES (?)", [key]).rowcount == 1
