import multiprocessing
import os
import signal
import sqlite3
from contextlib import closing

import pytest

from adventure_allennlp.errors import InputError
from adventure_allennlp.srl.cache import TagCache
from adventure_allennlp.srl.frames import TaggedSentence
from adventure_allennlp.srl.tagger import Tagger

TAGGED = {"Zoë's here": TaggedSentence(["Zoë", "'s", "here"], [["B-ARG1", "B-V", "B-ARG2"]])}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new" / "tags? #1%20.sqlite"


@pytest.fixture
def open_cache(tmp_path, path):
    def open_cache(name="first.tar.gz", content="weights"):
        (tmp_path / name).write_text(content)
        return TagCache(path, Tagger(tmp_path / name))

    open_cache().add(TAGGED)
    return open_cache


def test_a_renamed_tagger_finds_its_sentences(open_cache):
    assert dict(open_cache("moved.tar.gz").get([*TAGGED, "other"])) == TAGGED


def test_a_killed_writer_loses_only_its_last_addition(open_cache, path):
    class Doomed:
        def items(self):
            for number in range(500):  # More than SQLite keeps in memory.
                yield str(number), TaggedSentence(["word" * 5000], [])
            os.kill(os.getpid(), signal.SIGKILL)

    writer = multiprocessing.get_context("fork").Process(target=open_cache().add, args=[Doomed()])
    writer.start()
    writer.join()
    assert writer.exitcode == -signal.SIGKILL and path.stat().st_size > 1_000_000
    assert dict(open_cache().get([*TAGGED, "0"])) == TAGGED


def test_another_tagger_is_refused(open_cache):
    with pytest.raises(InputError, match=r"made by first\.tar\.gz .* not .*second\.tar\.gz"):
        open_cache("second.tar.gz", "other weights")


@pytest.mark.parametrize(
    ("pragma", "message"), [("user_version", "of format 99"), ("application_id", "not a tag cache")]
)
def test_another_format_is_refused(open_cache, path, pragma, message):
    with closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA {pragma} = 99")
    with pytest.raises(InputError, match=message):
        open_cache()


@pytest.mark.parametrize("text", ["x", "My only copy.\n" * 100])
def test_another_file_is_left_as_it_is(open_cache, path, text):
    path.write_text(text)
    with pytest.raises(InputError, match="not a tag cache"):
        open_cache()
    assert path.read_text() == text
