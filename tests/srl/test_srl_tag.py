import pytest

from adventure_allennlp.commands import main
from adventure_allennlp.srl.cache import TagCache
from adventure_allennlp.srl.tagger import Tagger

SOUP, BALL, KITE = "The soup is cold.", "A red ball.", "The girl is holding a kite."


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "tags.sqlite"


@pytest.fixture
def srl_tag(tmp_path, cache):
    pairs = tmp_path / "pairs.csv"
    pairs.write_text(f"premise,hypothesis\n{SOUP},{BALL}\n{SOUP},{KITE}\n{KITE},{BALL}\n")
    return lambda tagger: main(["srl-tag", str(pairs), "--tagger", str(tagger), "-o", str(cache)])


def test_each_sentence_is_tagged_once_across_an_interruption(
    srl_tag, cache, tagger_archive, monkeypatch, capsys
):
    calls, tag = [], Tagger.tag

    def interrupted_once(self, sentences):
        calls.append(sentences)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return tag(self, sentences)

    monkeypatch.setattr(Tagger, "tag", interrupted_once)
    monkeypatch.setattr("adventure_allennlp.srl.cache.SENTENCES_PER_COMMIT", 2)
    assert srl_tag(tagger_archive) == 130
    assert srl_tag(tagger_archive.parent) == 0
    assert "tagged 1, and found 2 in the cache" in capsys.readouterr().err
    assert srl_tag(tagger_archive) == 0
    assert calls == [[SOUP, BALL], [KITE], [KITE]]
    [(_, soup)] = TagCache(cache, Tagger(tagger_archive)).get([SOUP])
    assert soup.frames == [["B-ARG1", "I-ARG1", "B-V", "B-ARG2", "O"]]


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent.tar.gz", "tagger is not at"), ("pairs.csv", "not a sound model archive")],
)
def test_a_bad_tagger_leaves_no_cache(srl_tag, cache, tmp_path, capsys, name, message):
    assert srl_tag(tmp_path / name) == 1
    assert message in capsys.readouterr().err
    assert not cache.exists()


def test_a_cache_holds_one_taggers_tags(srl_tag, tagger_archive, other_tagger, capsys):
    assert srl_tag(tagger_archive) == 0
    assert srl_tag(other_tagger) == 1
    assert "holds the tags of another tagger" in capsys.readouterr().err
