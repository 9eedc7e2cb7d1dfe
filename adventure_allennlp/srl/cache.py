"""Tagged sentences on disk, in SQLite, whose transactions survive interruption."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from more_itertools import chunked

from adventure_allennlp.display import progress_bar
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.srl.frames import TaggedSentence
from adventure_allennlp.srl.tagger import Tagger

# Raise it when the tables change, and when the same tagger would give other words or frames.
FORMAT_VERSION = 1
# The most that an interruption can lose.
SENTENCES_PER_COMMIT = 2000
_APPLICATION_ID = int.from_bytes(b"SRLc")
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE IF NOT EXISTS tagger (path TEXT, sha256 TEXT);
    CREATE TABLE IF NOT EXISTS sentences (sentence TEXT PRIMARY KEY, words TEXT, frames TEXT);
"""


class TagCache:
    """One tagger's output. It holds no open file between calls, so workers can share it."""

    def __init__(self, path: StrPath, tagger: Tagger) -> None:
        """The file need not exist. If it does, it must be this tagger's, unless that is missing."""
        self._path, self._tagger, self.sha256 = Path(path), tagger, tagger.sha256
        if self._is_new():
            return
        with self._transaction() as database:
            query = "SELECT * FROM pragma_application_id, pragma_user_version"
            application, version = database.execute(query).fetchone()
            if application != _APPLICATION_ID:
                raise sqlite3.DatabaseError("another kind of file")
            if version != FORMAT_VERSION:
                raise sqlite3.DatabaseError(f"it is of format {version}, not {FORMAT_VERSION}")
            maker, self.sha256 = database.execute("SELECT path, sha256 FROM tagger").fetchone()
        if tagger.sha256 not in (None, self.sha256):
            raise InputError(
                f"{path} holds the tags of another tagger: it was made by {maker} (SHA-256 "
                f"{self.sha256!s:.12}), not {tagger}. Use that tagger, or another cache."
            )

    def get(self, sentences: Iterable[str]) -> Iterator[tuple[str, TaggedSentence]]:
        """Those of `sentences` that are in the cache."""
        if self._is_new():
            return
        query = "SELECT words, frames FROM sentences WHERE sentence = ?"
        with self._transaction() as database:
            database.execute("BEGIN")  # One lock for all the look-ups.
            for sentence in sentences:
                for columns in database.execute(query, [sentence]):
                    yield sentence, TaggedSentence(*map(json.loads, columns))

    def add(self, tagged: Mapping[str, TaggedSentence]) -> None:
        """Store all of `tagged`, or none of it."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        rows = ((text, *map(json.dumps, each)) for text, each in tagged.items())
        with self._transaction() as database:
            database.executescript(_SCHEMA)
            if not database.execute("SELECT * FROM tagger").fetchone():
                maker = self._tagger.archive.name, self.sha256
                database.execute("INSERT INTO tagger VALUES (?, ?)", maker)
            database.executemany("INSERT OR IGNORE INTO sentences VALUES (?, ?, ?)", rows)

    def fill(self, sentences: Iterable[str]) -> tuple[int, int]:
        """Tag the distinct sentences that the cache lacks. Return how many it lacked and had."""
        distinct = dict.fromkeys(sentences)
        present = {sentence for sentence, _ in self.get(distinct)}
        missing = [sentence for sentence in distinct if sentence not in present]
        for chunk in chunked(progress_bar(missing, unit="sentences"), SENTENCES_PER_COMMIT):
            self.add(self._tagger.tag(chunk))
        return len(missing), len(present)

    def _is_new(self) -> bool:
        return not self._path.exists() or not self._path.stat().st_size

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
                yield database
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"{self._path} is not a tag cache that can be used ({error}). Name one that "
                "`adventure srl-tag` wrote, or a new file."
            ) from None
