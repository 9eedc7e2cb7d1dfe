"""No rule makes a misleading entailment of a policy's or a contract's sentences."""

from pathlib import Path

from adventure_allennlp import Augmenter, Label

LINES = Path(__file__).with_name("policies.txt").read_text("utf-8").splitlines()[1:]
ROWS = [line.replace("\\n", "\n").split(" | ") for line in LINES]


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
