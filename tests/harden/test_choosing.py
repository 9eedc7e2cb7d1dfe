import numpy as np
import pytest

from adventure_allennlp import Label, Pair
from adventure_allennlp.classifiers import load_classifier
from adventure_allennlp.harden.choosing import Judge

LABELS = [Label.ENTAILMENT, Label.NOT_ENTAILMENT]


def choose(rounds, label=Label.ENTAILMENT):
    """Each round is how many of 100 originals it gets right, and of 100 generated pairs."""

    def load(number):
        right = dict(zip(("original", "generated"), rounds[number - 1], strict=True))
        return load_classifier(
            lambda pairs: [[1, 0] if int(h) < right[p] else [0, 1] for p, h in pairs], labels=LABELS
        )

    originals = [Pair("original", str(n), label) for n in range(100)]
    generated = [Pair("generated", str(n), Label.ENTAILMENT) for n in range(100)]
    source = np.array([[1, 0]] * 90 + [[0, 1]] * 10)
    judge = Judge(originals, source, LABELS, generated, max_drop=0.01, min_agreement=0.95)
    return judge.choose(range(1, len(rounds) + 1), load)[0]


@pytest.mark.parametrize(
    ("rounds", "kept"),
    [
        ([(95, 60), (89, 80), (88, 99)], 2),
        ([(90, 70), (90, 70)], 2),
        ([(88, 70), (50, 99)], None),
    ],
)
def test_the_best_round_within_the_drop_is_kept(rounds, kept):
    assert choose(rounds) == kept


def test_with_no_labels_agreement_decides():
    assert choose([(90, 60), (85, 70), (84, 80), (96, 90)], label=None) == 2
