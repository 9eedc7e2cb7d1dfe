"""What the rules make of sentences on which a list of exceptions goes wrong."""

import logging
import random
from pathlib import Path

import pytest

from adventure_allennlp import Augmenter, Label, Pair
from adventure_allennlp.generation.rules import choose_rules
from adventure_allennlp.knowledge.lexicon import read_lexicon
from adventure_allennlp.logic.explaining import explain_pairs

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION


def labels(sentence):
    return {(pair.premise, pair.hypothesis): pair.label for pair in Augmenter()(sentence)}


@pytest.mark.parametrize(
    ("sentence", "old", "new", "forward", "backward"),
    [
        ("It is false that the man bought a dog.", "a dog", "an animal", N, E),
        ("The man declined to buy a dog.", "a dog", "an animal", N, E),
        ("Sad employees get 20 days of leave.", "Sad e", "E", N, E),
        ("The server returns a 500 error when blond users upload large files.", "large ", "", N, E),
        ("The box weighs under five pounds.", "five", "seven", E, N),
        ("The shop opened in May.", "opened", "did not open", C, C),
        ("The shop opened in June.", "opened", "did not open", C, C),
        ("A dog runs.", "runs", "does not run", C, C),
        ("- A dog is running.", "A dog", "An animal", E, N),
        ("(b) A dog is running;", "A dog", "An animal", E, N),
        ("A\xa0dog\xa0is running.", "A\xa0dog", "An\xa0animal", E, N),
        ("a dog is running", "a dog", "an animal", E, N),
        ("The man DIDN'T buy a car.", "car", "vehicle", N, E),
        ("THE MAN DIDN'T BUY A CAR.", "CAR", "VEHICLE", N, E),
        *[
            (f"The man {word} buy a car.", "car", "vehicle", N, E)
            for word in (
                "doesn't",
                "doesn’t",
                "doesn´t",
                "doesn`t",
                "doesn‘t",
                "doesn ' t",
                "does  NOT",
            )
        ],
    ],
)
def test_both_directions(sentence, old, new, forward, backward):
    found, other = labels(sentence), sentence.replace(old, new)
    assert (found.get((sentence, other)), found.get((other, sentence))) == (forward, backward)


def test_a_permission_is_not_upward():
    sentence = "The firm may share the data with its happy employees."
    assert labels(sentence).get((sentence, sentence.replace("happy ", ""))) is None


def test_a_bound_is_no_place():
    assert not any("top of" in new for _, new in labels("The box weighs under five pounds."))


def test_respectively_keeps_its_order():
    sentence = "Ed and Jo got 18 days and 21 days, respectively."
    for other in ("Ed and Jo got 21 days and 18 days", "Jo and Ed got 18 days and 21 days"):
        assert labels(sentence).get((sentence, f"{other}, respectively.")) in (None, C)


def test_two_subjects_can_do_the_same():
    made = Augmenter(["cohyponym"])("The stadium employs 500 people.")
    assert made == []
    assert Augmenter(["cohyponym"])("A dog is barking.")


@pytest.mark.parametrize(
    "text", ["Is the man playing a guitar", "Can a dog chase a cat", "Why is the man feeding a dog"]
)
def test_a_question_without_its_mark_gives_nothing(text):
    assert Augmenter()(text) == []


def test_other_languages_give_nothing_and_are_counted(caplog):
    with caplog.at_level(logging.WARNING):
        assert Augmenter()(["Der Mann spielt Gitarre im Park.", "El perro come carne."]) == []
    assert "2 text(s) that are not plain English" in caplog.text


def test_every_pair_has_steps_that_lead_to_its_label():
    given = Pair("A tall man is feeding a dog in a park.", "A man is feeding an animal.", E)
    made = Augmenter()(given)
    assert all(pair.steps for pair in made)
    assert all((p.steps[0].rests_on == "gold_label") == (p.order == 2) for p in made)
    names = {"equivalent": E, "entailed": E, "exclusive": C, "negated": C}
    for pair in made:
        if len(pair.steps) == 1:
            assert names.get(pair.steps[0].sentences, N) == pair.label


def test_paper_mode_has_no_steps():
    made = Augmenter(mode="paper")("The goat ate hay.")
    assert made
    assert {pair.steps for pair in made} == {None}


# On each of these, the rules and `explain` once gave one pair two labels.
DISPUTED = [
    "Ed bought a car from Jo.",
    "The Buyer bought the mill from the Seller.",
    "The buyer hires the seller.",
    "The agent paid the buyer.",
    "Ed was building a house.",
    "A pirate boards the spaceship.",
    "Two boys are going for a swim in the water.",
    "Two men are dancing.",
    "He rarely drinks alcohol.",
    "The dog barked at no cat.",
    "Jo is an inspiring teacher.",
    "I love basketball and football.",
    "The Recipient shall not disclose the data.",
    "The data can be in any form (e.g. digital or oral).",
    "She can't play any instrument.",
    "All tenants, who pay rent, left.",
]


def test_explain_never_contradicts_a_generated_pair(tmp_path):
    lexicon = tmp_path / "lexicon.csv"
    lexicon.write_text("source,target,relation\nbuyer,seller,swap\n")
    augmenter = Augmenter([*choose_rules(), *choose_rules("lexicon", lexicon=lexicon)])
    rows = Path(__file__).with_name("explained.txt").read_text("utf-8").splitlines()
    others = [row.split(" | ")[0] for row in rows if not row.startswith("#")]
    made = augmenter(DISPUTED) + random.Random(0).sample(augmenter(others), 600)
    for entries in ([], read_lexicon(lexicon)):
        answered = [found for found in explain_pairs(made, lexicon=entries) if found.label]
        assert len(answered) > len(made) / 2
        assert [found for found in answered if found.label not in found.pair.right_labels] == []
        made = [pair for pair in made if pair.rule == "lexicon"]


def test_explain_never_contradicts_an_inherited_label():
    lines = Path(__file__).with_name("explained.txt").read_text("utf-8").splitlines()
    rows = [line.split(" | ") for line in lines if not line.startswith("#")]
    given = [Pair(old, new, Label(label)) for old, new, label in rows if label in (E, N, C)]
    given.append(Pair("It was always a part of me.", "It was a portion of me at all times.", E))
    answered = [e for e in explain_pairs(p for p in Augmenter()(given) if p.order == 2) if e.label]
    assert len(answered) > 200
    assert [found for found in answered if found.label not in found.pair.right_labels] == []
