"""Each case pairs a sentence that must not give an edit with a like one that must."""

import re

import pytest

from adventure_allennlp import Augmenter, Label, Pair
from adventure_allennlp.knowledge import everyday, senses
from adventure_allennlp.language.grammar import inflect


def new_texts(rule, sentence):
    return [pair.hypothesis for pair in Augmenter([rule])(sentence) if pair.premise == sentence]


@pytest.mark.parametrize(
    ("relation", "word", "other", "edited", "left_alone"),
    [
        ("antonym", "run", "stop", "A boy is running.", "A creek is running."),
        ("synonym", "full", "packed", "The bus is full.", "The bus is full of boxes."),
        ("antonym", "tall", "short", "The tree is tall.", "The tree is six feet tall."),
        ("antonym", "day", "night", "He slept for a day.", "He slept for two days."),
        ("cohyponym", "red", "green", "I see red paint cans.", "I see red blood cells."),
        ("hypernym", "daughter", "person", "A daughter is waving.", "Their daughter is waving."),
        ("cohyponym", "cat", "dog", "I am feeding a cat.", "I own a cat."),
        ("cohyponym", "beach", "forest", "He is near a beach.", "He is on a beach."),
        ("hypernym", "baseball", "sport", "He is playing baseball.", "He is holding a baseball."),
        ("hypernym", "dog", "animal", "The boy is near a dog.", "The boy is as tall as a dog."),
        ("hypernym", "dog", "animal", "He is cooking for dogs.", "The food is good for dogs."),
        (
            "hypernym",
            "dog",
            "animal",
            "The heart is beating in dogs.",
            "In dogs, the heart is big.",
        ),
    ],
)
def test_context_stops_any_replacement(with_lexicon, relation, word, other, edited, left_alone):
    augmenter = with_lexicon((word, other, relation))
    assert augmenter(edited)
    assert with_lexicon((word, other, relation), mode="paper")(left_alone)
    assert augmenter(left_alone) == []


@pytest.mark.parametrize(
    ("rule", "new", "gives", "does_not"),
    [
        ("hypernym", "person", "A woman is waving.", "A woman is waving her hand."),
        ("hypernym", "person", "A daughter is waving.", "Their daughter is waving."),
        ("hypernym", "person", "I talk to a waitress.", "I work as a waitress."),
        ("hypernym", "person", "A happy boy is waving.", "An older boy is waving."),
        ("hypernym", "people", "I see men.", "I see men and women."),
        ("hypernym", "vehicle", "He is leaning on a car.", "Cars are passing the man in a car."),
        ("antonym", "sitting", "He is walking in a park.", "He is walking toward a park."),
        ("antonym", "woman", "A man is singing.", "A man is also singing."),
        ("antonym", "cold", "The water is hot.", "It melts when the water is hot."),
        ("antonym", "woman", "I am greeting a man.", "I know a man."),
        ("antonym", "women", "I am talking to men.", "I am afraid of men."),
        ("antonym", "on top of", "It is under a table.", "It is under 5 tables."),
        ("cohyponym", "forest", "He is standing near a beach.", "He is standing on a beach."),
        ("cohyponym", "beach", "He is standing near a forest.", "He is standing in a forest."),
        ("drop_modifier", "A ", "A young woman is singing.", "A young boy is singing."),
        ("move_adjective", "woman", "A bald man greets a woman.", "A black man greets a woman."),
        ("move_adjective", "man", "A tall girl greets a man.", "A pregnant girl greets a man."),
        ("negate", "not", "The girls stand with a dog.", "A vegetables stand with a cloth."),
        (
            "negate",
            "not",
            "Two men pose for the camera.",
            "A recently married couple pose for the camera.",
        ),
        (
            "move_adjective",
            "a married",
            "A married man greets a woman.",
            "A married man holds a baby.",
        ),
        ("negate", "not", "The knife is very sharp.", "The knife is pretty sharp."),
        ("reorder", " and ", "It holds water and carbon.", "It holds water and carbon monoxide."),
        (
            "reorder",
            ", a ",
            "A boy is eating cake at a table.",
            "A boy is throwing cake at a wall.",
        ),
        ("reorder", ", a ", "A boy is singing in a park.", "A boy is engaging in a game."),
        ("passive", "A cat is", "A dog is chasing a cat.", "A dog is chasing a cat in a collar."),
    ],
)
def test_rule_needs_its_context(rule, new, gives, does_not):
    assert any(new in text for text in new_texts(rule, gives))
    assert not any(new in text for text in new_texts(rule, does_not))


@pytest.mark.parametrize(
    "sentence", ["It melts within two days.", "Two people, a man and a woman, are singing."]
)
def test_a_bound_or_listed_number_is_only_respelled(rewrites, sentence):
    assert list(rewrites(Augmenter(["number"]), sentence).values()) == [Label.ENTAILMENT]


def test_no_noun_is_both_a_synonym_and_a_kind_of_another():
    for (where, word), synonyms in everyday.SYNONYMS.items():
        related = {*everyday.HYPERNYMS.get((where, word), ())}
        related |= {*everyday.HYPONYMS.get((where, word), ())}
        if where == "noun":
            related |= {*senses.hypernyms(word), *senses.hyponyms(word)}
        assert related.isdisjoint(synonyms), word


def test_every_counted_kind_has_a_plural():
    kinds = {kind for noun in everyday.SENSES for kind in senses.hyponyms(noun)}
    unchanged = {kind for kind in kinds if inflect(kind, "NNS") == kind}
    assert unchanged - everyday.MASS_NOUNS - everyday.PLURAL_NOUNS <= {"deer", "fish", "sheep"}


def test_a_narrow_category_has_no_kinds():
    assert "poodle" in senses.hyponyms("dog")
    assert senses.hyponyms("flag") == ()
    assert "flag" not in senses.hypernyms("banner")


def test_negation_scope_ends_at_the_first_noun():
    pairs = Augmenter(["under_negation"])("A dog is chasing a bird near a car.")
    assert any("animal near" in pair.hypothesis for pair in pairs)
    assert all(pair.hypothesis.endswith("a car.") for pair in pairs)


def test_labels_stay_outside_a_negation():
    pairs = Augmenter(["outside_negation"])("A dog is barking.")
    specific, general = "A dog is not barking.", "An animal is not barking."
    assert Pair(specific, general, Label.ENTAILMENT) in pairs
    assert Pair(general, specific, Label.NEUTRAL) in pairs


@pytest.mark.parametrize("rule", ["negated_modifier", "negate_unrelated"])
def test_only_a_particular_person_gets_an_unsettled_state(rewrites, rule):
    augmenter = Augmenter([rule])
    assert set(rewrites(augmenter, "A man is singing.").values()) == {Label.NEUTRAL}
    for sentence in ("A bell is ringing.", "No man is singing.", "Every man is singing."):
        assert augmenter(sentence) == []


@pytest.mark.parametrize(
    ("opening", "state"),
    [
        ("A left-handed man is writing", "left-handed"),
        ("A man is hurrying", "in a hurry"),
        ("A wealthy man is smiling", "rich"),
        ("A starving man is begging", "hungry"),
    ],
)
def test_a_state_that_the_sentence_settles_is_not_denied(opening, state):
    def denials(start):
        sentences = [f"{start} in room {number}." for number in range(100, 200)]
        return [
            p for p in Augmenter(["negate_unrelated"])(sentences) if state + "." in p.hypothesis
        ]

    assert denials("A man is singing")
    assert denials(opening) == []


@pytest.mark.parametrize(
    ("sentence", "pattern"),
    [
        ("The mother, daughter, and granddaughter are sitting in a park.", " are not "),
        ("A man with white tennis shoes and an orange jacket, is sitting in a chair.", " is not "),
        ("A man is singing.\n", r"\w\.\n$"),
    ],
)
def test_an_unrelated_denial_keeps_agreement_and_the_full_stop(sentence, pattern):
    texts = new_texts("negate_unrelated", sentence)
    assert texts
    assert all(re.search(pattern, text) for text in texts)


@pytest.mark.parametrize(
    "sentence",
    ['"A man is singing."', "“A man is singing.”", "(A man is singing.)", "A man happily sings."],
)
def test_an_unrelated_denial_strands_nothing(sentence):
    assert new_texts("negate_unrelated", sentence) == []
