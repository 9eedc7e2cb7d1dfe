"""No rule makes a misleading entailment of a policy's or a contract's sentences."""

import re
from pathlib import Path

from adventure_allennlp import Augmenter, Label, Pair
from adventure_allennlp.logic.explaining import explain_pairs

LINES = Path(__file__).with_name("policies.txt").read_text("utf-8").splitlines()[1:]
ROWS = [line.replace("\\n", "\n").split(" | ") for line in LINES]
MISLEADING = Path(__file__).with_name("misleading.txt").read_text("utf-8").splitlines()
CHOICE = re.compile(r"\[(.*?)[|>](.*?)\]")


def test_an_entailment_keeps_the_terms_or_says_the_same():
    made = Augmenter()([sentence for sentence, _ in ROWS])
    assert [pair for pair in made if ROWS[pair.line - 1][1] == "-"] == []
    entailed = [pair for pair in made if pair.label == Label.ENTAILMENT]
    assert len(entailed) > 200
    misleading = [
        (pair.premise, pair.hypothesis)
        for pair in entailed
        if ROWS[pair.line - 1][1].lower() not in pair.hypothesis.lower()
        and any(step.sentences != "equivalent" for step in pair.steps)
    ]
    assert misleading == []


def test_neither_explain_nor_a_rule_proves_what_would_mislead():
    pairs = []
    for row in (row for row in MISLEADING if not row.startswith("#")):
        old, new = CHOICE.sub(r"\1", row), CHOICE.sub(r"\2", row)
        pairs += [(old, new), (new, old)] if "|" in row else [(old, new)]
    found = explain_pairs(Pair(*pair) for pair in pairs)
    proved = [each.pair for each in found if each.label == Label.ENTAILMENT]
    made = Augmenter()([premise for premise, _ in pairs])
    proved += [
        p for p in made if p.label == Label.ENTAILMENT and (p.premise, p.hypothesis) in pairs
    ]
    assert proved == []
