import pytest

from adventure_allennlp.dataset_readers.word_relations import Relation, relate_words


def relations(code):
    return {relation for relation in Relation if code >> relation & 1}


@pytest.mark.parametrize(
    ("left", "right", "present", "absent"),
    [
        ("poodles", "dog", Relation.HYPERNYM, Relation.HYPONYM),
        ("dog", "poodles", Relation.HYPONYM, Relation.HYPERNYM),
        ("sofa", "couch", Relation.SYNONYM, Relation.SAME_LEMMA),
        ("ran", "running", Relation.SAME_LEMMA, Relation.SAME_WORD),
        ("red", "green", Relation.SIBLING, Relation.SYNONYM),
        ("tiny", "large", Relation.ANTONYM, Relation.SYNONYM),
        ("swimmer", "swims", Relation.DERIVED, Relation.SAME_LEMMA),
        ("qzx", "qzx", Relation.SAME_WORD, Relation.SYNONYM),
        ("the", "the", Relation.SAME_WORD, Relation.SAME_LEMMA),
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
    negated = [Relation.PREMISE_WORD_NEGATED in relations(code) for code in codes[:, 0]]
    assert negated == [False, False, True, True, False, False, False]
