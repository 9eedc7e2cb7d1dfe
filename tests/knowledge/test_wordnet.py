"""Our reader against NLTK's."""

import zipfile
from functools import cache

import nltk
import pytest
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.rules.paper import relatives
from adventure_allennlp.knowledge import wordnet
from adventure_allennlp.knowledge.wordnet import base_forms, named, read_file, senses_of, uses


class EnglishWordNet(WordNetCorpusReader):
    def map_wn(self, version="wordnet"):
        """NLTK spends most of its loading time here, for the sake of other languages."""


@cache
def nltk_wordnet():
    with pytest.warns(UserWarning, match="multilingual"):
        return EnglishWordNet(nltk.data.find("corpora/wordnet"), omw_reader=None)


def lemmas(word, pos):
    return nltk_wordnet().lemmas(word.replace(" ", "_"), pos)


def spelled(lemma):
    return lemma.name().replace("_", " ")


@pytest.mark.parametrize(
    ("word", "pos"),
    [
        *[(noun, "n") for noun in ("dog", "man", "berlin", "hot dog", "buttocks")],
        *[(adjective, "a") for adjective in ("big", "galore", "asleep")],
        ("rise", "v"),
        ("quickly", "r"),
    ],
)
def test_senses_are_nltks(word, pos):
    theirs = list(dict.fromkeys(lemma.synset() for lemma in lemmas(word, pos)))
    assert theirs
    for sense, synset in zip(senses_of(word, pos), theirs, strict=True):
        assert (sense.offset, sense.lexname) == (synset.offset(), synset.lexname())
        assert sense.words == tuple(map(spelled, synset.lemmas()))
        assert {s.offset for s in sense.hypernyms()} == {s.offset() for s in synset.hypernyms()}
        assert {(own, other, its.offset) for own, other, its in sense.antonyms()} == {
            (spelled(own), spelled(other), other.synset().offset())
            for own in synset.lemmas()
            for other in own.antonyms()
        }


@pytest.mark.parametrize("name", ["dog.n.01", "vehicle.n.01", "river.n.01", "pug.n.01"])
def test_names_under_a_sense_are_those_of_nltks_closure(name):
    kinds = nltk_wordnet().synset(name).closure(lambda each: each.hyponyms())
    assert named(name).names_under() == {spelled(kind.lemmas()[0]) for kind in kinds}


@pytest.mark.parametrize(("word", "pos"), [("dog", "n"), ("high school", "n"), ("huge", "a")])
def test_uses_are_nltks_counts(word, pos):
    ours = [uses(word, pos, sense.offset) for sense in senses_of(word, pos)]
    assert ours == [lemma.count() for lemma in lemmas(word, pos)]
    assert any(ours)


@pytest.mark.parametrize(
    ("word", "pos"), [("man", "n"), ("boss", "n"), ("rise", "v"), ("buy", "v")]
)
def test_the_papers_relatives_are_nltks(word, pos):
    own = lemmas(word, pos)
    theirs = {
        "synonym": [other for each in own for other in each.synset().lemmas()],
        "hypernym": [o for each in own for up in each.synset().hypernyms() for o in up.lemmas()],
        "antonym": [other for each in own for other in each.antonyms()],
    }
    for link, found in theirs.items():
        names = {name for name in map(spelled, found) if name.lower() != word}
        assert relatives(link, word, pos) == tuple(sorted(names))


@pytest.mark.parametrize("pos", "nvar")
def test_words_and_their_forms_are_found_where_nltk_finds_them(pos):
    theirs = nltk_wordnet()
    entries = list(theirs.all_lemma_names(pos))[::100]
    forms = [word + ending for word in entries for ending in ("", "s", "es", "ed", "ing", "er")]
    for word in (*forms, *theirs._exception_map[pos]):
        ours = [sense.offset for form in base_forms(word, pos) for sense in senses_of(form, pos)]
        assert ours == [synset.offset() for synset in theirs.synsets(word, pos)], word


@pytest.mark.parametrize("word", ["", " ", "1", "dogg", "do g", "zzzz", "café", "dog\n"])
def test_what_is_not_a_verb_has_no_senses(word):
    assert senses_of(word, "v") == ()


@pytest.mark.parametrize("name", ["index.sense", "noun.exc", "verb.exc", "adj.exc", "adv.exc"])
def test_a_file_is_sorted_as_its_search_assumes(name):
    keys = [line.split()[0] + b" " for line in read_file(name).splitlines()]
    assert keys == sorted(keys)


def test_wordnet_may_be_zipped_anywhere_on_nltks_path(tmp_path, monkeypatch):
    monkeypatch.setattr(wordnet, "NLTK_FOLDER", tmp_path / "absent")
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    with pytest.raises(InputError, match=r"WordNet is not installed\. Run `adventure setup"):
        read_file.__wrapped__("lexnames")
    (tmp_path / "corpora").mkdir()
    with zipfile.ZipFile(tmp_path / "corpora/wordnet.zip", "w") as archive:
        archive.writestr("wordnet/lexnames", "00 adj.all 3")
    assert read_file.__wrapped__("lexnames") == b"00 adj.all 3"
