import pickle

import pytest

from adventure_allennlp import Label, Pair
from adventure_allennlp.dataset_readers.logic_features.links import LogicLink
from adventure_allennlp.dataset_readers.logic_features.marks import MARKS
from adventure_allennlp.dataset_readers.logic_features.verdicts import Verdict, support
from adventure_allennlp.dataset_readers.nli import NliReader
from adventure_allennlp.errors import InputError

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION
READER = NliReader(word_relations=True, logic_features=True)


def place(instance, side, word):
    return [token.text for token in instance[side]].index(word)


def scalar(premise, hypothesis, field):
    return int(READER.text_to_instance(premise, hypothesis)[field].tensor)


@pytest.mark.parametrize("typed", ["DIDN'T", "didn´t", "didn’t", "did NOT"])
def test_a_negation_reads_the_same_however_it_is_typed(typed):
    plain, odd = (
        READER.text_to_instance(f"The bank {words} approve the loan.", "The bank lent money.")
        for words in ("did not", typed)
    )
    assert [t.text for t in odd["premise"]] == [t.text for t in plain["premise"]]
    for field in ("relations", "premise_marks", "logic_links"):
        assert odd[field].tensor.equal(plain[field].tensor)


@pytest.mark.parametrize(
    ("sentence", "word", "mark"),
    [
        ("The clerk sent a parcel.", "parcel", ("polarity", "upward")),
        ("The clerk never sent a parcel.", "parcel", ("polarity", "downward")),
        ("Every clerk sent a parcel.", "clerk", ("polarity", "downward")),
        ("The clerk refused to send a parcel.", "send", ("clause", "false")),
        ("If the clerk sent a parcel, it arrived.", "sent", ("clause", "open")),
        ("The clerk sent three parcels.", "three", ("kind", "quantity")),
    ],
)
def test_marks(sentence, word, mark):
    instance = READER.text_to_instance(sentence, "It rained.")
    assert MARKS.index(mark) in instance["premise_marks"].tensor[place(instance, "premise", word)]


@pytest.mark.parametrize(
    ("premise", "hypothesis", "words", "link"),
    [
        ("Jo sold a violin.", "Jo sold an instrument.", "violin instrument", "FOLLOWS"),
        ("Nobody sold a violin.", "Nobody sold an instrument.", "violin instrument", "SAYS_MORE"),
        ("It took 14 days.", "It took 2 weeks.", "14 2", "SAME_QUANTITY"),
        ("It cost $40.", "It cost $75.", "40 75", "RIVAL_QUANTITY"),
        ("It is a tiny room.", "It is a small room.", "tiny small", "SIMILAR_ADJECTIVE"),
        ("Jo signed it.", "Jo did not sign it.", "signed sign", "OPPOSITE_CLAUSES"),
        ("Jo hopes that Al signed.", "Al signed.", "signed signed", "CLAUSE_NOT_ASSERTED"),
        ("The cook paid the maid.", "The maid was paid by the cook.", "cook cook", "SAME_ROLE"),
        ("The cook paid the maid.", "The maid paid the cook.", "cook cook", "MISPLACED_ARGUMENT"),
        ("The cook is singing.", "The cook is sleeping.", "singing sleeping", "REPLACED"),
    ],
)
def test_links(premise, hypothesis, words, link):
    instance = READER.text_to_instance(premise, hypothesis)
    old, new = words.split()
    cell = place(instance, "premise", old), place(instance, "hypothesis", new)
    assert instance["logic_links"].tensor[cell] >> LogicLink[link] & 1


@pytest.mark.parametrize(
    ("premise", "hypothesis", "verdict"),
    [
        ("Is it raining?", "is it raining?", Verdict.SAME_WORDS),
        ("The baker did not sell a pastry.", "The baker did not sell a pie.", Verdict.ENTAILMENT),
        ("The baker sold a pie.", "The baker did not sell a pie.", Verdict.CONTRADICTION),
        ("The baker is not whistling.", "The baker is reading.", Verdict.DENIES_ANOTHER_THING),
        ("The baker is whistling.", "Business is good.", Verdict.NONE),
    ],
)
def test_verdicts_are_given_except_in_training(premise, hypothesis, verdict):
    assert scalar(premise, hypothesis, "verdict") == verdict
    [instance] = READER.to_training_instances([Pair(premise, hypothesis)])
    assert int(instance["verdict"].tensor) == Verdict.NONE


def test_a_verdict_speaks_in_the_models_own_labels():
    assert support(Verdict.CONTRADICTION, [N, C, E]) == [0, 1, 0]
    assert support(Verdict.CONTRADICTION, [N, E]) == [1, 0]
    assert support(Verdict.NEUTRAL, [E, Label.NOT_ENTAILMENT]) == [0, 1]


@pytest.mark.parametrize(
    ("hypothesis", "is_near"),
    [
        ("The old cook paid the maid in a shop.", True),
        ("The cook paid the maid in a bank.", True),
        ("In a shop, the maid was paid by the cook.", True),
        ("The maid got her wages.", False),
    ],
)
def test_near_copies(hypothesis, is_near):
    assert scalar("The cook paid the maid in a shop.", hypothesis, "near_copy") == is_near


@pytest.mark.parametrize("text", ["•", "\u200b", "x" * 3000, "It costs $5 a day. " * 40, "你好"])
def test_any_text_gives_fields_of_matching_shapes(text):
    reader = NliReader(word_relations=True, logic_features=True, max_tokens=20)
    [instance] = reader.to_instances([Pair(text, "It costs $5.")])
    size = len(instance["premise"])
    assert 0 < size <= 20
    assert len(instance["premise_marks"].tensor) == size
    assert instance["logic_links"].tensor.shape == (size, len(instance["hypothesis"]))


def test_the_reader_can_go_to_another_process():
    copy = pickle.loads(pickle.dumps(READER))
    assert "verdict" in copy.text_to_instance("It rained.", "It poured.").fields


def test_the_features_come_with_word_relations_and_two_fields():
    instance = NliReader(logic_features=True).text_to_instance("It rained.", "It poured.")
    assert list(instance) == ["premise", "hypothesis"]
    with pytest.raises(InputError, match="combine_input_fields"):
        NliReader(word_relations=True, logic_features=True, combine_input_fields=True)
