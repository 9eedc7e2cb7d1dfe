import pytest

from adventure_allennlp.dataset_readers.word_relations import WordLink, relate_words


def relations(code):
    return {relation for relation in WordLink if code >> relation & 1}


@pytest.mark.parametrize(
    ("left", "right", "present", "absent"),
    [
        ("poodles", "dog", WordLink.HYPERNYM, WordLink.HYPONYM),
        ("dog", "poodles", WordLink.HYPONYM, WordLink.HYPERNYM),
        ("sofa", "couch", WordLink.SYNONYM, WordLink.SAME_LEMMA),
        ("ran", "running", WordLink.SAME_LEMMA, WordLink.SAME_WORD),
        ("red", "green", WordLink.SIBLING, WordLink.SYNONYM),
        ("tiny", "large", WordLink.ANTONYM, WordLink.SYNONYM),
        ("swimmer", "swims", WordLink.DERIVED, WordLink.SAME_LEMMA),
        ("qzx", "qzx", WordLink.SAME_WORD, WordLink.SYNONYM),
        ("the", "the", WordLink.SAME_WORD, WordLink.SAME_LEMMA),
    ],
)
def test_relates_two_words(left, right, present, absent):
    found = relations(relate_words([left], [right])[0, 0])
    assert present in found
    assert absent not in found


def test_function_words_take_no_wordnet_sense():
    assert not relate_words(["a", "in"], ["vitamin", "inch"]).any()


def test_negation_reaches_the_end_of_its_clause():
    codes = relate_words(["he", "is", "not", "here", "but", "she", "is"], ["qzx"])
    negated = [WordLink.PREMISE_WORD_NEGATED in relations(code) for code in codes[:, 0]]
    assert negated == [False, False, True, True, False, False, False]
