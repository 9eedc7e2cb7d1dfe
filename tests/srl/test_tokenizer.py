import pytest
from allennlp.data import Token, Vocabulary

from adventure_allennlp.dataset_readers.tokenizer import QuickSpacyTokenizer
from adventure_allennlp.errors import InputError
from adventure_allennlp.srl.cache import TagCache
from adventure_allennlp.srl.frames import TaggedSentence
from adventure_allennlp.srl.tagger import Tagger
from adventure_allennlp.srl.tokenizer import RoleIndexer, SrlTokenizer


@pytest.fixture
def cache(tmp_path, tagger_archive):
    """Its one sentence has a tag that the tagger does not know."""
    cache = TagCache(tmp_path / "tags.sqlite", Tagger(tagger_archive))
    cache.add({"Go": TaggedSentence(["Go"], [["B-CACHED"]])})
    return tmp_path / "tags.sqlite"


def test_roles_come_from_the_cache_and_then_the_tagger(tagger_archive, cache):
    before = cache.read_bytes()
    sentences = SrlTokenizer(tagger_archive, cache).batch_tokenize(["The soup is cold.", "Go"] * 2)
    roles = [" ".join(token.role for token in tokens) for tokens in sentences]
    assert roles == ["B-ARG1 I-ARG1 B-V B-ARG2 O", "B-CACHED"] * 2
    assert cache.read_bytes() == before


def test_the_tagger_is_needed_only_outside_the_cache(cache):
    tokenizer = SrlTokenizer("absent.tar.gz", cache)
    assert tokenizer.tokenize("Go")[0].role == "B-CACHED"
    with pytest.raises(InputError, match=r"tagger is not at absent\.tar\.gz"):
        tokenizer.tokenize("Stop")


def test_the_cache_must_be_the_taggers(other_tagger, cache):
    with pytest.raises(InputError, match="holds the tags of another tagger"):
        SrlTokenizer(other_tagger, cache).tokenize("Go")


def test_words_are_those_of_the_default_tokenizer(tagger_archive):
    text = " Mr. O’Neil doesn’t\tpay $4.50 (cash) for a well-made  café hat. "
    words = [token.text for token in SrlTokenizer(tagger_archive).tokenize(text)]
    assert words == [token.text for token in QuickSpacyTokenizer().tokenize(text)]


def test_the_indexer_asks_for_its_tokenizer():
    with pytest.raises(InputError, match="found no role on the token 'dog'"):
        RoleIndexer().tokens_to_indices([Token("dog")], Vocabulary())
