"""Text that is no caption: senses, terms, and words from the user's own text."""

import pytest

from adventure_allennlp import Augmenter, Label
from adventure_allennlp.knowledge import data

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION
WORD_RULES = ["synonym", "hypernym", "hyponym", "antonym", "cohyponym"]
ADDING_RULES = ["add_modifier", "negated_modifier", "negate_unrelated"]


def first_of(rules, texts):
    return {p.hypothesis: p.label for p in Augmenter(rules)(texts) if p.premise == texts[0]}


@pytest.mark.parametrize(
    ("sentence", "kept"),
    [
        ("The charger is sold separately.", "charger"),
        ("The app runs on Android.", "runs"),
        ("The printer is under warranty.", "under warranty"),
        ("The plan is under review by the board.", "under review"),
        ("Under no circumstances may staff leave.", "Under no"),
        ("The blender is dishwasher safe.", "dishwasher safe"),
        ("Civil libertarians objected.", "Civil libertarians"),
        ("Hunter is holding a cup.", "Hunter"),
        ("The Bidder shall destroy all copies.", "destroy"),
    ],
)
def test_a_term_or_another_sense_is_kept(sentence, kept):
    assert all(kept in text for text in first_of(WORD_RULES, [sentence]))


def test_a_contract_gets_no_scene_words():
    sentence = "Contractors shall train their employees."
    added = {w for text in first_of(ADDING_RULES, [sentence]) for w in text.split()}
    assert added - set(sentence.split()) <= {"experienced", "senior", "local"}


@pytest.mark.parametrize(
    "sentence",
    [
        "It threatens the very survival of the firm.",
        "The guests met actual monarchs.",
        "The banks updated their respective systems.",
        "The firm obeyed applicable law.",
        "The important thing is speed.",
    ],
)
def test_a_modifier_that_adds_nothing_is_not_neutral(sentence):
    assert N not in {pair.label for pair in Augmenter(["drop_modifier"])(sentence)}


@pytest.mark.parametrize(
    ("sentence", "shorter", "label"),
    [
        ("In 1998, the firm opened a mill.", "The firm opened a mill.", E),
        ("The mill, which employs ten people, closed.", "The mill closed.", E),
        ("The firm opened a mill (its third).", "The firm opened a mill.", E),
        ("The firm sold a mill that made paper.", "The firm sold a mill.", E),
        ("The firm sold a mill to pay its debts.", "The firm sold a mill.", E),
        ("The clerk answered the letter rudely.", "The clerk answered the letter.", E),
        ("The tax was very unpopular.", "The tax was unpopular.", E),
        ("The Buyer shall not copy files without consent.", "The Buyer shall not copy files.", N),
        ("The firm treated its staff badly.", "The firm treated its staff.", None),
        ("The firm sold the mill (if any).", "The firm sold the mill.", None),
        ("The firm allegedly sold a mill.", "The firm sold a mill.", None),
    ],
)
def test_dropping(sentence, shorter, label):
    assert first_of(["drop_modifier"], [sentence]).get(shorter) == label


def test_a_party_is_replaced_by_the_other_side():
    assert first_of(["other_name"], ["The Buyer must keep records."]) == {
        "The Seller must keep records.": N
    }


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [("France exports wine.", "country"), ("Sarah Jones sells wine.", "person")],
)
def test_a_name_is_replaced_by_one_of_ours_of_its_kind(sentence, kind):
    made = first_of(["other_name"], [sentence, "We flew to Spain with Michael Novak."])
    assert set(made.values()) == {N}
    assert {text.rsplit(" ", 2)[0] for text in made} <= data.words(f"prose.names.{kind}")


def test_no_row_lends_its_words_to_another():
    sentences = ["The firm signed a lease.", "Sarah Jones sells wine.", "Ligaments connect bones."]
    others = [
        "We saw a temporary lease in February with Michael Novak.",
        "The firm is under investigation for fraud.",
        "Ligaments are slow to heal.",
        "The next evening, Globex Corp paid within 17 days.",
    ]
    made = [pair for pair in Augmenter()(sentences + others) if pair.line <= len(sentences)]
    assert made
    assert made == Augmenter()(sentences)


@pytest.mark.parametrize(
    "sentence",
    [
        "You can return items within 30 days.",
        "Orders placed before 2 pm ship the same day.",
        "You must submit a report within 7 days.",
        "Take two tablets after 6 pm.",
        "She said she would decide by 3 March 2025.",
        "Workers could contribute up to $500.",
        "The order stands if it is paid within 30 days.",
        "Applicants need to be at least 18 years old.",
        "Payment is due by 3 March 2025.",
        "The two parcels weigh 12 kg and 37 kg.",
    ],
)
def test_a_term_is_only_said_in_other_words(sentence):
    pairs = Augmenter(["amount", "date", "number", *WORD_RULES])(sentence)
    relations = {step.words for pair in pairs if pair.label == E for step in pair.steps}
    assert relations <= {"equivalent"}


def test_a_fact_may_be_said_more_loosely():
    made = Augmenter(["amount"])("The parcel arrived within 14 days.")
    assert "entailed" in {step.words for pair in made if pair.label == E for step in pair.steps}
