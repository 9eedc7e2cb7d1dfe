import pytest

from adventure_allennlp.generation.edits import substitute
from adventure_allennlp.generation.rules import Rule

LABELS = ("entailment", "neutral", "contradiction")


class Swap(Rule):
    """Puts one word for another, so that tests know every candidate."""

    def __init__(self, name, old, new, relation):
        self.name = name
        self._old, self._new, self._relation = old, new, relation

    def edits(self, sentence):
        for word in sentence.words:
            if word.lower == self._old:
                yield from substitute(sentence, word, self._new, self._relation)


@pytest.fixture
def swap():
    return Swap


@pytest.fixture
def model():
    """Makes a function model from a rule for its label. `asked` lists its batches."""

    def make(decide):
        def score(pairs):
            score.asked.append(pairs)
            return [
                {label: 0.9 if label == decide(*pair) else 0.05 for label in LABELS}
                for pair in pairs
            ]

        score.asked = []
        return score

    return make
