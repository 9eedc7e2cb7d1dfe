import random
from pathlib import Path

import pytest

from adventure_allennlp import Label, Pair
from adventure_allennlp.knowledge.lexicon import Entry
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.logic.explaining import explain_pairs

LINES = Path(__file__).with_name("explained.txt").read_text("utf-8").splitlines()
ROWS = [line.split(" | ") for line in LINES if not line.startswith("#")]


@pytest.mark.parametrize(("premise", "hypothesis", "label"), ROWS)
def test_label(explained, premise, hypothesis, label):
    found = explained(premise, hypothesis)
    assert (found.label or "none") == label
    assert bool(found.steps) == bool(found.label) != bool(found.why)


@pytest.mark.parametrize(
    ("premise", "hypothesis", "why"),
    [
        ("You can cancel within 3 days.", "You can cancel within 6 days.", "states its limit"),
        ("You must wear a hat on site.", "You must wear a hat.", "may say when a rule applies"),
        ("Ed hated to buy a dog.", "Ed hated to buy an animal.", "under 'hate'"),
        ("Ed sold a car.", "Ed sold a piano.", "no relation is known between 'car' and 'piano'"),
        ("Ed sold the car.", "Ed will sell the car.", "the tense changes"),
        ("Did Ed buy a dog?", "Ed bought a dog.", "a question"),
    ],
)
def test_it_says_why_it_abstains(explained, premise, hypothesis, why):
    assert why in explained(premise, hypothesis).why


def test_a_step_names_the_edit_its_operators_and_its_reason(explained):
    [step] = explained("The baker did not sell a pastry.", "The baker did not sell a pie.").steps
    assert step.to_record() == {
        "from": "pastry",
        "to": "pie",
        "words": "entailing",
        "operators": ["a", "not", "the"],
        "sentences": "entailed",
        "reason": "pie is a kind of pastry; 'not' turns that round",
    }


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        ("A boy is swimming in a lake.", "A boy is swimming in an ocean."),
        ("A dog is barking.", "A dog is not barking."),
        ("Five dogs are barking.", "Three dogs are barking."),
        ("A dog is chasing a cat.", "A cat is chasing a dog."),
    ],
)
def test_strict_leaves_out_what_rests_on_one_scene(explained, premise, hypothesis):
    found = explained(premise, hypothesis)
    assert found.label == Label.CONTRADICTION
    assert "one_scene" in [step.rests_on for step in found.steps]
    assert explained(premise, hypothesis, strict=True).label is None


def test_strict_keeps_what_logic_alone_gives(explained):
    assert explained("The towel is wet.", "The towel is dry.", strict=True).label == "contradiction"
    assert explained("No dog barked.", "A poodle barked.", strict=True).label == "contradiction"


def test_a_lexicon_relates_phrases_in_both_directions(explained):
    pair = "We did not ship a power supply.", "We did not ship a wall charger."
    lexicon = [Entry("wall charger", "power supply", Relation.ENTAILED)]
    assert explained(*pair).label is None
    assert explained(*pair, lexicon=lexicon).label == Label.ENTAILMENT
    assert explained(*pair[::-1], lexicon=lexicon).label == Label.NEUTRAL


@pytest.mark.parametrize("times", [14, 60, 3_000])
def test_depth_and_length_past_the_limits_give_no_answer(explained, times):
    opening = "Ed knew that Jo said that " * times
    assert explained(opening + "a dog barked.", opening + "an animal barked.").label in (
        [None] if times > 14 else [None, Label.ENTAILMENT]
    )


def test_shuffled_words_raise_nothing():
    rng = random.Random(0)
    words = [word for row in ROWS for word in row[0].split()] + [",", "(", "%", "'", "-", "\n", "é"]
    pairs = []
    for _ in range(400):
        premise = rng.choices(words, k=rng.randint(1, 14))
        hypothesis = [w for w in premise if rng.random() < 0.85] + rng.choices(
            words, k=rng.randint(0, 1)
        )
        pairs.append(Pair(" ".join(premise), " ".join(hypothesis) or "-"))
    assert [found.pair for found in explain_pairs(pairs)] == pairs
