"""Each rule makes the pairs that it is known by."""

from pathlib import Path

import pytest

from adventure_allennlp import Augmenter, Label, Pair

LINES = Path(__file__).with_name("examples.tsv").read_text().splitlines()
EXAMPLES = [line.split("\t") for line in LINES]


@pytest.mark.parametrize(("rule", "premise", "hypothesis", "label"), EXAMPLES)
def test_example(rule, premise, hypothesis, label):
    negates_both = rule in ("under_negation", "outside_negation")
    sentence = premise.replace(" not", "") if negates_both else premise
    sentence = (
        hypothesis if premise.endswith(hypothesis[1:]) and rule in ("wrap", "hedge") else sentence
    )
    text = [sentence, "The Seller is a firm."] if rule == "other_name" else sentence
    assert Pair(premise, hypothesis, Label(label)) in Augmenter([rule])(text)
