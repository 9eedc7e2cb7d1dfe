import numpy as np
import pytest

from adventure_allennlp.pairs import Label


class Scripted:
    """A model that gives the label named by the hypothesis's first word, with probability 0.8."""

    def __init__(self, *labels):
        self.labels = [Label(label) for label in labels]
        self.seen = []
        self.revision, self.windowed = None, 0

    def probabilities(self, pairs):
        self.seen += pairs
        self.windowed += sum(pair.premise.startswith("Long") for pair in pairs)
        table = np.full((len(pairs), len(self.labels)), 0.2 / (len(self.labels) - 1))
        for row, pair in zip(table, pairs, strict=True):
            word = pair.hypothesis.split()[0]
            row[self.labels.index(word) if word in self.labels else 0] = 0.8
        return table


@pytest.fixture
def scripted():
    return Scripted
