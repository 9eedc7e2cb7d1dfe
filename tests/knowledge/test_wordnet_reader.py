import multiprocessing

import pytest

from adventure_allennlp.resources import load_wordnet


@pytest.mark.parametrize(
    ("word", "pos"),
    [("dog", "n"), ("Boss", "n"), ("hot_dog", "n"), ("saw", "v"), ("red", "a"), ("xqz", "n")],
)
def test_exact_lemmas_are_nltks(word, pos):
    wordnet = load_wordnet()
    ours, nltks = wordnet.exact_lemmas(word, pos), wordnet.lemmas(word, pos)
    assert [lemma.key() for lemma in ours] == [lemma.key() for lemma in nltks]


@pytest.mark.parametrize("name", ["dog.n.01", "vehicle.n.01", "river.n.01", "pug.n.01"])
def test_names_under_a_sense_are_those_of_nltks_closure(name):
    sense = load_wordnet().synset(name)
    kinds = sense.closure(lambda each: each.hyponyms())
    assert load_wordnet().names_under(sense) == {kind.lemma_names()[0] for kind in kinds}


def test_a_forked_process_does_not_move_our_place_in_wordnet():
    file = load_wordnet()._data_file("n")
    file.seek(1740)
    child = multiprocessing.get_context("fork").Process(target=file.read)
    child.start()
    child.join()
    assert child.exitcode == 0
    assert file.readline().startswith("00001740 03 n 01 entity")
