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


def test_a_forked_process_does_not_move_our_place_in_wordnet():
    file = load_wordnet()._data_file("n")
    file.seek(1740)
    child = multiprocessing.get_context("fork").Process(target=file.read)
    child.start()
    child.join()
    assert child.exitcode == 0
    assert file.readline().startswith("00001740 03 n 01 entity")
