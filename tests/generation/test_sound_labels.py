import pytest
import spacy
from spacy.tokens import Doc

from adventure_allennlp import Augmenter, Label, Pair
from adventure_allennlp.generation.edits import substitute
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION


@pytest.mark.parametrize(
    ("sentence", "word", "hypernym", "forward", "backward"),
    [
        ("The farmer keeps a dog.", "dog", "animal", E, N),
        ("The baker did not feed a dog.", "dog", "animal", N, E),
        ("The man isn't washing a van.", "man", "person", E, N),
        ("The man never walks with a dog.", "dog", "animal", N, E),
        ("No dogs are barking.", "dog", "animal", N, E),
        ("No boy is feeding a dog.", "dog", "animal", N, E),
        ("Nobody is feeding a dog.", "dog", "animal", N, E),
        ("Few dogs are barking.", "dog", "animal", N, E),
        ("A few dogs are barking.", "dog", "animal", E, N),
        ("Every dog is barking.", "dog", "animal", N, E),
        ("Every dog is sprinting.", "sprint", "run", E, N),
        ("A man without a hat is singing.", "hat", "headwear", N, E),
        ("A man without a hat sings.", "man", "person", E, N),
        ("The man refuses to buy a dog.", "dog", "animal", N, E),
        ("No man lives without a dog.", "dog", "animal", E, N),
        ("Dogs have four legs.", "dog", "animal", N, E),
        ("If a dog is barking, the boy wakes.", "dog", "animal", N, E),
    ],
)
def test_polarity(with_lexicon, sentence, word, hypernym, forward, backward):
    first, second = with_lexicon((word, hypernym, "hypernym"))(sentence)
    assert (first.premise, first.label) == (sentence, forward)
    assert (second.premise, second.hypothesis) == (first.hypothesis, sentence)
    assert second.label == backward


@pytest.mark.parametrize(
    ("sentence", "word", "hypernym"),
    [
        # Another sense, a compound, a phrasal verb, a name
        ("A man eats a hot dog.", "dog", "canine"),
        ("A boy swings a bat.", "bat", "mammal"),
        ("A girl holds a toy gun.", "gun", "weapon"),
        ("A man sits in a dog park.", "dog", "animal"),
        ("A man takes off his hat.", "take", "acquire"),
        ("A man visits Dog Island.", "dog", "animal"),
        # Unclear polarity
        ("Most dogs are barking.", "dog", "animal"),
        ("Only a dog is barking.", "dog", "animal"),
        ("The tallest dog is barking.", "dog", "animal"),
        ("The baker did not feed the dog.", "dog", "animal"),
        ("A dog is a good friend.", "dog", "animal"),
        ("In dogs, digestion takes a day.", "dog", "animal"),
        ("An enzyme breaks down starch.", "enzyme", "protein"),
        ("Is a dog barking?", "dog", "animal"),
    ],
)
def test_abstains(with_lexicon, sentence, word, hypernym):
    row = (word, hypernym, "hypernym")
    assert with_lexicon(row, mode="paper")(sentence)
    assert with_lexicon(row)(sentence) == []


def test_a_misread_verb_gives_no_false_entailment(with_lexicon, rewrites):
    augmenter = with_lexicon(("hat", "headwear", "hypernym"))
    assert E not in rewrites(augmenter, "A man without a hat sings.").values()


def test_polarity_of_a_hand_built_parse():
    doc = Doc(
        spacy.blank("en").vocab,
        words=["Boys", "did", "not", "feed", "cats", "in", "the", "yard"],
        tags=["NNS", "VBD", "RB", "VB", "NNS", "IN", "DT", "NN"],
        heads=[3, 3, 3, 3, 3, 3, 7, 5],
        deps=["nsubj", "aux", "neg", "ROOT", "dobj", "prep", "det", "pobj"],
    )
    sentence = Sentence(doc.text, doc)
    words = [sentence.words[i] for i in (0, 3, 4, 7)]
    marks = [[e.relation for e in substitute(sentence, w, "x", Relation.ENTAILED)] for w in words]
    assert marks == [[Relation.ENTAILED], [Relation.ENTAILING], [Relation.ENTAILING], []]


@pytest.mark.parametrize(
    ("rule", "sentence", "hypothesis", "label"),
    [
        ("synonym", "The house is big.", "The house is large.", E),
        ("synonym", "A girl is sitting beside a tree.", "A girl is sitting next to a tree.", E),
        ("hypernym", "A boy is playing a violin.", "A boy is playing an instrument.", E),
        ("hyponym", "The man is in a coat.", "The man is in a parka.", N),
        ("antonym", "An old man is singing.", "A young man is singing.", C),
        ("antonym", "He is driving an old car.", "He is driving a new car.", C),
        ("antonym", "The boys are playing inside.", "The boys are playing outdoors.", C),
        ("cohyponym", "The boy is swimming in a lake.", "The boy is swimming in an ocean.", C),
        ("number", "Two dogs are running.", "2 dogs are running.", E),
        ("negate", "A dog is running.", "No dog is running.", C),
        ("negate_related", "The towel is wet.", "The towel is not dry.", E),
        ("negate_related", "The baker fed a dog.", "The baker did not feed an animal.", C),
        ("negate_related", "The girl bought a coat.", "The girl did not buy a parka.", N),
        ("drop_modifier", "An old man is singing.", "A man is singing.", E),
        ("drop_modifier", "No old man is singing.", "No man is singing.", N),
        ("drop_modifier", "A man in a hat is singing.", "A man is singing.", E),
        ("drop_modifier", "A man is singing in a park.", "A man is singing.", E),
        ("move_adjective", "A tall man greets a woman.", "A man greets a tall woman.", N),
        (
            "swap",
            "A woman is pulling a child on a sled.",
            "A child is pulling a woman on a sled.",
            C,
        ),
        ("swap", "Two dogs are chasing an owl.", "An owl is chasing two dogs.", C),
        (
            "swap_preposition",
            "The red box is in the blue box.",
            "The blue box is in the red box.",
            C,
        ),
        ("reorder", "The cup is next to the plate.", "The plate is next to the cup.", E),
        ("reorder", "A man meets a woman.", "A woman meets a man.", E),
        ("reorder", "A cat and an owl are resting.", "An owl and a cat are resting.", E),
        ("reorder", "A man is singing in a park.", "In a park, a man is singing.", E),
        ("passive", "A dog is chasing two cats.", "Two cats are being chased by a dog.", E),
        ("passive", "A dog chased two cats.", "A dog was chased by two cats.", C),
    ],
)
def test_rule(rewrites, rule, sentence, hypothesis, label):
    assert rewrites(Augmenter([rule]), sentence).get(hypothesis) == label


@pytest.mark.parametrize(
    ("rule", "sentence"),
    [
        ("drop_modifier", "A girl holds a toy gun."),
        ("drop_modifier", "The former mayor speaks."),
        ("drop_modifier", "A man eats a hot dog."),
        ("drop_modifier", "A man puts a cup on the table."),
        ("drop_modifier", "He wears an all black outfit."),
        ("hypernym", "It is a hot dog."),
        ("hypernym", "It is a bat."),
        ("hypernym", "It is a small elephant."),
        ("cohyponym", "The flag is red and white."),
        ("cohyponym", "The flag is not red."),
        ("cohyponym", "Some flags are red."),
        ("antonym", "The woman waves her hand."),
        ("number", "At least two dogs are running."),
        ("number", "About ten dogs are running."),
        ("swap", "A man meets a woman."),
        ("swap", "A man watches a woman."),
        ("swap", "A dog is chasing a dog."),
        ("swap_preposition", "The cup is next to the plate."),
        ("swap_preposition", "A man is standing in front of a woman."),
    ],
)
def test_rule_abstains(rule, sentence):
    assert Augmenter([rule])(sentence) == []


@pytest.mark.parametrize("sentence", ["A man meets a woman.", "A man watches a woman."])
def test_no_rule_calls_a_two_way_swap_a_contradiction(rewrites, sentence):
    swapped = sentence.replace("woman", "man").replace("A man", "A woman")
    assert rewrites(Augmenter(), sentence).get(swapped) != C


def test_another_number_or_ordinal_contradicts(rewrites):
    for sentence in ("Two dogs are running.", "She lives on the third floor."):
        labels = sorted(rewrites(Augmenter(["number"]), sentence).values())
        assert labels == [C, C, C, E]


def test_added_modifier_is_neutral_and_its_reverse_entails():
    sentence = "An owl is resting."
    pairs = Augmenter(["add_modifier"])(sentence)
    assert {(pair.premise == sentence, pair.label) for pair in pairs} == {(True, N), (False, E)}


def test_labels_flip_under_negation():
    pairs = Augmenter(["under_negation"])("A dog is chasing a bird.")
    for specific, general in [
        ("A dog is not chasing a bird.", "A dog is not chasing an animal."),
        ("No dog is chasing a bird.", "No animal is chasing a bird."),
    ]:
        assert Pair(specific, general, N) in pairs
        assert Pair(general, specific, E) in pairs


def test_negation_predicts_no_label_on_either_side():
    pairs = Augmenter()("The man is holding a red coat.")
    seen = {(" not " in pair.premise, " not " in pair.hypothesis, pair.label) for pair in pairs}
    assert {(False, True, label) for label in (E, N, C)} <= seen
    assert {(True, False, N), (True, False, C), (True, True, E), (True, True, N)} <= seen
