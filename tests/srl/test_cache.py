import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from adventure_allennlp.errors import InputError
from adventure_allennlp.srl.cache import TagCache
from adventure_allennlp.srl.frames import TaggedSentence
from adventure_allennlp.srl.identity import TaggerId

TAGGER = TaggerId("first.tar.gz", "a" * 64)
TAGGED = {"Zoë's here": TaggedSentence(["Zoë", "'s", "here"], [["B-ARG1", "B-V", "B-ARG2"]])}

KILLED_WRITER = """
import os, sys
from adventure_allennlp.srl.cache import TagCache
from adventure_allennlp.srl.frames import TaggedSentence

class Doomed:
    def items(self):
        for number in range(500):  # More than SQLite keeps in memory.
            yield str(number), TaggedSentence(["word" * 5000], [])
        os.kill(os.getpid(), 9)

TagCache(sys.argv[1]).add(Doomed())
"""


@pytest.fixture
def cache(tmp_path):
    cache = TagCache.open_or_create(tmp_path / "new" / "tags? #1%20.sqlite", TAGGER)
    cache.add(TAGGED)
    return cache


def test_a_renamed_tagger_finds_its_sentences(cache):
    again = TagCache.open_or_create(cache.path, TaggerId("moved.tar.gz", TAGGER.sha256))
    assert again.get([*TAGGED, "other"]) == TAGGED
    assert again.missing([*TAGGED, "other"]) == ["other"]


def test_a_killed_writer_loses_only_its_last_addition(cache):
    assert subprocess.call([sys.executable, "-c", KILLED_WRITER, cache.path]) == -signal.SIGKILL
    assert cache.path.stat().st_size > 1_000_000
    assert TagCache(cache.path).get([*TAGGED, "0"]) == TAGGED


def test_another_tagger_is_refused(cache):
    with pytest.raises(InputError, match=r"made by first\.tar\.gz .* not second\.tar\.gz"):
        TagCache.open_or_create(cache.path, TaggerId("second.tar.gz", "b" * 64))


@pytest.mark.parametrize(
    ("pragma", "message"), [("user_version", "of format 99"), ("application_id", "not a tag cache")]
)
def test_another_format_is_refused(cache, pragma, message):
    with closing(sqlite3.connect(cache.path)) as database:
        database.execute(f"PRAGMA {pragma} = 99")
    with pytest.raises(InputError, match=message):
        TagCache.open_or_create(cache.path, TAGGER)


@pytest.mark.parametrize("text", ["x", "My only copy.\n" * 100])
def test_another_file_is_left_as_it_is(tmp_path, text):
    path = tmp_path / "notes.txt"
    path.write_text(text)
    with pytest.raises(InputError, match="not a tag cache"):
        TagCache.open_or_create(path, TAGGER)
    assert path.read_text() == text
