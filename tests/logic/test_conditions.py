import pytest

from adventure_allennlp.knowledge import data
from adventure_allennlp.language.parsing import parse
from adventure_allennlp.logic.constructions.conditions import words_that


def found(condition):
    [sentence] = parse(["The tall Buyer did not pay the rent."])
    return [word.text for word in words_that(sentence, condition)]


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("is:VB*", ["did", "pay"]),
        ("is:VB* -label:aux", ["pay"]),
        ("before:the|tall", ["tall", "Buyer", "rent"]),
        ("is:@actions form:did_not_VB nsubj.party", ["pay"]),
        ("label:amod narrows head.head.denied", ["tall"]),
    ],
)
def test_a_condition_picks_words(condition, words):
    assert found(condition) == words


def test_every_condition_can_be_read_and_a_misspelt_one_cannot():
    for name in data.entry("constructions.conditions"):
        found(name)
    with pytest.raises(KeyError, match="'hed' is no step"):
        found("hed.denied")
