"""Text that is not plain, names that look like words, and fragments."""

import pytest

from adventure_allennlp import Augmenter, Label, Pair
from adventure_allennlp.language.parsing import parse
from adventure_allennlp.logic.explaining import explain_pairs


def explained(premise, hypothesis):
    [found] = explain_pairs([Pair(premise, hypothesis)])
    return found.label


def written(text):
    return {side for pair in Augmenter()(text) for side in (pair.premise, pair.hypothesis)}


@pytest.mark.parametrize(
    "denial",
    [
        *("did <b>not</b>", "did **not**", "did _not_", "did `not`", "did [not](a.html)"),
        *(
            "did [b]not[/b]",
            "did {{not}}",
            r"did \emph{not}",
            "did ¬",
            "did ❌",
            "did~not",
            "did ~~not~~",
        ),
        *("didn&#39;t", "didn&apos;t", "did&nbsp;not", "didn&#x27;t", "didn%27t", r"didn\'t"),
        *("didnâ€™t", "didn\ufffdt", "didn?t", 'didn"t', "didÂ\xa0not", "didn t", "did.not"),
        *("did\u200bnot", "did n\u200dot", "did\u2060not", "did n\u03bft", "did n\u043et"),
        *("did ｎｏｔ", "did nót", "did n0t", "didnot", "did nto", "did n o t", "DIDNOT"),
    ],
)
def test_what_is_not_understood_may_be_an_operator(denial):
    premise = f"The man {denial} buy a truck."
    assert explained(premise, premise.replace("truck", "vehicle")) is None
    assert written(premise) == set()


@pytest.mark.parametrize("denial", ["did\xa0not", "didn’t", "didn´t", "did NOT", "didnt"])
def test_what_is_understood_is_read(denial):
    premise = f"The man {denial} buy a vehicle."
    assert explained(premise, premise.replace("vehicle", "truck")) is Label.ENTAILMENT


@pytest.mark.parametrize("denial", ["did (not)", 'did "not"', "did -not-", "did-not", "did/not"])
def test_a_negation_among_marks_is_not_passed_over(denial):
    premise = f"The man {denial} buy a truck."
    hypothesis = premise.replace("truck", "vehicle")
    assert explained(premise, hypothesis) is not Label.ENTAILMENT
    assert Pair(premise, hypothesis, Label.ENTAILMENT) not in Augmenter()(premise)


def test_no_sentence_is_taken_from_what_is_struck_out():
    assert written("<del>Rain fell. The goat ate hay. The shop closed.</del>") == set()


@pytest.mark.parametrize(
    ("marked", "shorter"),
    [
        ("Cook is reading [The Old Man and the Sea].", "The Old Man"),
        ("Cook is reading [The Old Man and the Sea].", "The Sea"),
        ("The girl bought [The Cat in the Hat].", "The Cat"),
        ("The girl is watching [Romeo and Juliet].", "Romeo"),
        ("The girl bought [War and Peace].", "Peace"),
        ("A man is reading [Great Expectations].", "Expectations"),
        ('A man bought "[Alice in Wonderland]".', "Alice"),
        ("[Pride and Prejudice] is popular.", "Prejudice"),
    ],
)
def test_a_title_is_one_name(marked, shorter):
    before, title, after = marked.replace("]", "[").split("[")
    sentence = before + title + after
    assert explained(sentence, before + shorter + after) is not Label.ENTAILMENT
    texts = written(sentence)
    assert texts
    assert all(title in text or title.split()[-1] not in text for text in texts)
    assert before + shorter + after not in texts


def test_two_names_are_no_title():
    assert explained("The firm hired Ann and Jo.", "The firm hired Jo.") is Label.ENTAILMENT


@pytest.mark.parametrize("name", ["Hunter", "Baker", "Cook", "Rose", "Hope", "Mason", "Fox"])
def test_a_name_that_is_also_a_word_keeps_its_capital(name):
    texts = written(f"{name} is holding a cup.")
    assert f"A cup is being held by {name}." in texts
    assert not [text for text in texts if name.lower() in text]


@pytest.mark.parametrize("word", ["Someone", "Man"])
def test_an_opening_word_that_is_no_name_loses_its_capital(word):
    [sentence] = parse([f"{word} is holding a cup."])
    assert sentence.phrase(sentence.words[0]) == word.lower()


@pytest.mark.parametrize(
    "text",
    [
        *("- Accidental drops", "1. Accidental drops.", "* Water damage claims", "Shipping costs"),
        *("# Limited warranty", "## The shop is closed", "Limited warranty", "Late Fees Apply"),
        *("- Damage that is caused by misuse", "Refund policy for damaged items"),
        *("- Accidental drops.\n- Liquid spills.", "Limited warranty\n\nShipping costs"),
    ],
)
def test_a_fragment_gets_no_edit(text):
    assert written(text) == set()


@pytest.mark.parametrize("text", ["- The fee is high", "Acme bought a mill", "a dog is running"])
def test_a_clause_needs_no_stop(text):
    assert written(text)
