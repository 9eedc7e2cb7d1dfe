"""Tagged sentences on disk, in SQLite, whose transactions survive interruption."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.srl.frames import TaggedSentence
from adventure_allennlp.srl.identity import TaggerId

# Raise it when the tables change, and when the same tagger would give other words or frames.
FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"SRLc")


class TagCache:
    """One tagger's output. It holds no open file between calls, so workers can share it."""

    def __init__(self, path: StrPath, tagger: TaggerId | None = None) -> None:
        """Open an existing cache. If `tagger` is given, the cache must be that tagger's."""
        self.path = Path(path)
        with _transaction(self.path) as database:
            if _pragma(database, "application_id") != _APPLICATION_ID:
                raise _not_a_cache(self.path)
            if (version := _pragma(database, "user_version")) != FORMAT_VERSION:
                raise InputError(
                    f"{path} is a tag cache of format {version}, and this release reads format "
                    f"{FORMAT_VERSION}. Make a new one with `adventure srl-tag`."
                )
            self.tagger = TaggerId(*database.execute("SELECT path, sha256 FROM tagger").fetchone())
        if tagger is not None and tagger != self.tagger:
            raise InputError(
                f"{path} holds the tags of another tagger: it was made by {self.tagger}, "
                f"not {tagger}. Use that tagger, or name another file as the cache."
            )

    @classmethod
    def open_or_create(cls, path: StrPath, tagger: TaggerId) -> "TagCache":
        path = Path(path)
        if path.is_file() and path.stat().st_size == 1:  # SQLite would take it for an empty file.
            raise _not_a_cache(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        with _transaction(path, create=True) as database:
            database.execute("BEGIN IMMEDIATE")
            if path.stat().st_size == 0:
                database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                database.execute("CREATE TABLE tagger (path TEXT, sha256 TEXT)")
                database.execute("INSERT INTO tagger VALUES (?, ?)", (tagger.path, tagger.sha256))
                database.execute(
                    "CREATE TABLE sentences (sentence TEXT PRIMARY KEY, words TEXT, frames TEXT)"
                )
        return cls(path, tagger)

    def get(self, sentences: Iterable[str]) -> dict[str, TaggedSentence]:
        """Those of `sentences` that are in the cache."""
        query = "SELECT words, frames FROM sentences WHERE sentence = ?"
        with _transaction(self.path) as database:
            database.execute("BEGIN")  # One lock for all the look-ups.
            return {
                sentence: TaggedSentence(json.loads(words), json.loads(frames))
                for sentence in sentences
                for words, frames in database.execute(query, (sentence,))
            }

    def missing(self, sentences: Iterable[str]) -> list[str]:
        """Those of `sentences` that are not."""
        with _transaction(self.path) as database:
            present = {
                sentence for (sentence,) in database.execute("SELECT sentence FROM sentences")
            }
        return [sentence for sentence in sentences if sentence not in present]

    def add(self, tagged: Mapping[str, TaggedSentence]) -> None:
        """Store all of `tagged`, or none of it."""
        rows = ((text, json.dumps(t.words), json.dumps(t.frames)) for text, t in tagged.items())
        with _transaction(self.path) as database:
            database.executemany("INSERT OR IGNORE INTO sentences VALUES (?, ?, ?)", rows)


@contextmanager
def _transaction(path: Path, create: bool = False) -> Iterator[sqlite3.Connection]:
    # Readers open for writing too, where they may, to roll back after a killed writer.
    address = f"{path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=60)) as database, database:
            yield database
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            raise _not_a_cache(path) from None
        raise InputError(
            f"{path}: the tag cache cannot be used: {error}. "
            "Check the path, or make a new one with `adventure srl-tag`."
        ) from None


def _pragma(database: sqlite3.Connection, name: str) -> int:
    return database.execute(f"PRAGMA {name}").fetchone()[0]


def _not_a_cache(path: Path) -> InputError:
    return InputError(
        f"{path} is not a tag cache. Name one that `adventure srl-tag` wrote, or a new file."
    )
