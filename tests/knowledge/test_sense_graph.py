import pytest

from adventure_allennlp.knowledge.sense_graph import named, senses_of, uses
from adventure_allennlp.knowledge.wordnet import lemmas, spelled
from adventure_allennlp.resources import load_wordnet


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
    kinds = load_wordnet().synset(name).closure(lambda each: each.hyponyms())
    assert named(name).names_under() == {spelled(kind.lemmas()[0]) for kind in kinds}


@pytest.mark.parametrize(("word", "pos"), [("dog", "n"), ("high school", "n"), ("huge", "a")])
def test_uses_are_nltks_counts(word, pos):
    ours = [uses(word, pos, sense.offset) for sense in senses_of(word, pos)]
    assert ours == [lemma.count() for lemma in lemmas(word, pos)]
    assert any(ours)
