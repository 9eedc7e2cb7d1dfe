import pandas as pd
import pytest

from adventure_allennlp import Augmenter, Label, Pair
from adventure_allennlp.language.paragraphs import parts_of

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("- A dog is running", ["- A dog is running"]),
        ("Dr. Lee met J. Ross at 3 p.m. Monday.", ["Dr. Lee met J. Ross at 3 p.m. Monday."]),
        ("Rain fell. However, the shop opened.", ["Rain fell.", "The shop opened."]),
        ("Jo met Ann. She bought a pie.", ["Jo met Ann."]),
        ("4. Late Fees. The Buyer shall pay them.", ["The Buyer shall pay them."]),
        ("2.1 Term: The lease lasts five (5) years.", ["The lease lasts five (5) years."]),
        (
            "Secrets do not include data that: (a) is public; or (b) was known; or",
            ["Secrets do not include data that is public, or was known."],
        ),
        (
            "The deal ends if: (a) the Buyer is late. (b) The Seller closes.",
            ["The deal ends if the Buyer is late."],
        ),
        ("The fee in clause (b) is due.", ["The fee in clause (b) is due."]),
        (
            "The Buyer shall pay; the Seller shall deliver.",
            ["The Buyer shall pay.", "The Seller shall deliver."],
        ),
        (
            "Staff must not copy files. Notwithstanding the foregoing, staff may keep backups.",
            ["Staff may keep backups."],
        ),
        ('Jo wrote, "The sky fell. The sea rose. We ran." Ann laughed.', ["Ann laughed."]),
        ("You must:\n1. keep the receipt,\n2. use the box, or\n3. pay a fee.", []),
        ("These are not covered:\n- water damage", []),
        ("Suppose that a firm fails. The staff lose their jobs.", []),
    ],
)
def test_parts(text, parts):
    assert [part.text for part in parts_of(text)] == parts


def test_the_whole_premise_meets_one_sentence():
    text = "Rain fell all day. " * 100 + "The goat ate hay."
    pairs = Augmenter(["negate"])(text)
    assert Pair(text, "The goat did not eat hay.", C) in pairs
    assert Pair(text.replace("ate", "did not eat"), "The goat ate hay.", C) in pairs


def test_another_sentence_may_settle_a_neutral_pair(with_lexicon):
    augmenter = with_lexicon(("dog", "poodle", "hyponym"))
    open_, settled = "Jo bought a dog. Rain fell.", "Jo bought a dog. The poodle slept."
    assert Pair(open_, "Jo bought a poodle.", N) in augmenter(open_)
    assert N not in {pair.label for pair in augmenter(settled)}


def test_denying_one_sentence_is_not_denying_the_paragraph():
    original = Pair("The goat ate hay. Rain fell.", "The goat ate hay in a drought.", C)
    made = Augmenter(["negate"])(original)
    assert made
    assert not [p for p in made if p.premise == original.hypothesis and p.label == E]


@pytest.mark.parametrize("row", ["See https://example.org/" + "a" * 1100, "今天下雨了。" * 300])
def test_a_row_that_is_no_sentence_is_left_unedited(row, caplog):
    assert {pair.line for pair in Augmenter(["negate"])([row, "The goat ate hay."])} == {2}
    assert "Left 1 text" in caplog.text


@pytest.mark.parametrize("wrap", [dict, lambda row: [row], lambda row: pd.DataFrame([row])])
def test_pairs_come_from_python_objects_with_the_columns_asked_for(wrap):
    row = {"premise": "The goat ate hay.", "hypothesis": "Hay.", "category": "farm", "team": "a"}
    pair, _ = Augmenter(["negate"])(wrap(row | {"id": 7}))
    assert (pair.pair_id, pair.line, pair.category, pair.extras) == (7, 1, None, {})
    pair, _ = Augmenter(["negate"], keep_columns=["category", "team"])(wrap(row))
    assert pair.hypothesis == "The goat did not eat hay."
    assert (pair.category, pair.extras) == ("farm", {"team": "a"})
